//! The arguments that tie a shape to moves, as in `box(at, tap: pour(from: tube))`.

use super::{Checker, build};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{self, Argument, DeclKind, Node};
use crate::tree::{Expr, Op};
use crate::types::Type;

impl Checker<'_> {
    /// For a move, or each of a list of them, an expression that gives a [`Binding`](crate::Binding).
    pub(super) fn bindings(&mut self, input: usize, ast: &ast::Expr) -> Vec<Expr> {
        // Moves are numbered in the order in which they are checked, so none may go ahead of its turn.
        for (index, declaration) in self.syntax.declarations.iter().enumerate() {
            if matches!(declaration.kind, DeclKind::Move(_)) {
                self.resolve(index, ast.span);
            }
        }
        let moves = if let Node::List(moves) = &ast.node { &moves[..] } else { std::slice::from_ref(ast) };
        let binding = |(position, ast): (usize, &ast::Expr)| {
            let Some(instances) = self.move_instances(ast) else { return self.error_expr(ast.span) };
            let fields = [input, position].map(|field| build::int(field as i64, ast.span));
            build::apply(Op::MakeList, [&fields[..], &instances].concat(), Type::Nothing, ast.span)
        };
        moves.iter().enumerate().map(binding).collect()
    }

    /// The number of a move's first instance, and then the position and the value of each argument that is given.
    fn move_instances(&mut self, ast: &ast::Expr) -> Option<Vec<Expr>> {
        let (callee, arguments) = match &ast.node {
            Node::Call(callee, arguments) => (&**callee, &arguments[..]),
            _ => (ast, &[][..]),
        };
        let Node::Name(name) = &callee.node else {
            let error = Diagnostic::new(ast.span, "expected a move, or a list of moves");
            self.fail(error.hint("write its name and its arguments; one that is left out may have any value"));
            return None;
        };
        let (first, parameters) = self.move_named(name, callee.span)?;
        let (mut fields, mut is_given) = (vec![build::int(first.into(), ast.span)], vec![false; parameters.len()]);
        for (position, Argument { name: label, value }) in arguments.iter().enumerate() {
            let named = label.as_ref().map(|label| parameters.iter().position(|(known, _)| *known == label.text));
            let Some(position) = named.unwrap_or(Some(position)).filter(|&at| is_given.get(at) == Some(&false)) else {
                let names: Vec<&str> = parameters.iter().map(|(name, _)| name.as_str()).collect();
                let error = Diagnostic::new(value.span, format!("the move `{name}` has no parameter left for this"));
                self.fail(error.hint(format!("it is `{name}({})`", names.join(", "))));
                return None;
            };
            is_given[position] = true;
            fields.extend([build::int(position as i64, value.span), self.expect(value, &parameters[position].1)]);
        }
        Some(fields)
    }

    fn move_named(&mut self, name: &str, span: Span) -> Option<(u32, Vec<(String, Type)>)> {
        if let Some(rule) = self.rules.moves.iter().find(|rule| rule.name == name) {
            // A move without instances has the number of the next.
            let first = if rule.count == 0 { u32::MAX } else { rule.first };
            return Some((first, rule.parameters.iter().map(|it| (it.name.clone(), it.ty.clone())).collect()));
        }
        let kinds = self.syntax.declarations.iter().map(|declaration| &declaration.kind);
        let names =
            kinds.filter_map(|kind| if let DeclKind::Move(rule) = kind { Some(&*rule.name.text) } else { None });
        // One that is declared has an error of its own.
        if !names.clone().any(|declared| declared == name) {
            self.fail(Diagnostic::new(span, format!("this model has no move `{name}`")).suggest(name, names));
        }
        None
    }
}
