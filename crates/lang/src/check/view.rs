//! Views and their drawing statements.

use super::{Checker, Effects, build};
use crate::data::Value;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{self, Argument, DeclKind, FunctionKind, Name, Node};
use crate::tree::{Expr, Op};
use crate::types::{Kind, Type};
use crate::view::{COLOURS, FIGURES, Figure, INPUTS};

const PLACE: &str = "a place: a cell, `[x, y]` or a place of a graph";

fn is_cell(ty: &Type) -> bool {
    matches!(ty.kind(), Some(Kind::Cell(_)))
}

fn is_place(ty: &Type) -> bool {
    let is_pair = matches!(ty, Type::Array(_)) && ty.parts().len() == 2 && ty.part(0).kind() == Some(&Kind::Int);
    is_pair || is_cell(ty) || ty.kind() == Some(&Kind::Text)
}

fn draw(figure: Figure, arguments: Vec<Expr>, span: Span) -> Expr {
    let operands: Vec<Expr> = [build::int(figure as i64, span)].into_iter().chain(arguments).collect();
    build::apply(Op::Draw, operands, Type::Nothing, span)
}

impl Checker<'_> {
    pub(super) fn view(&mut self, ast: &ast::Expr, span: Span) {
        let body = self.body(Effects::default(), |checker| checker.statement(ast)).0;
        let is_second = self.rules.view.replace(body).is_some();
        self.report_if_repeated(is_second, span);
    }

    /// Whether the current declaration is a view, named or not.
    pub(super) fn is_in_view(&self) -> bool {
        let kind = self.context.declaration.map(|declaration| &declaration.kind);
        matches!(kind, Some(DeclKind::View(_) | DeclKind::Function { kind: FunctionKind::View, .. }))
    }

    /// In a view, a colour's name evaluates to itself as a text.
    pub(super) fn colour(&self, name: &str, span: Span) -> Option<Expr> {
        (self.is_in_view() && COLOURS.contains(&name)).then(|| self.literal_text(name, span))
    }

    /// The built-in names that exist only in a view, for suggestions.
    pub(super) fn view_builtins<'w>(&self) -> impl Iterator<Item = &'w str> + use<'w> {
        let is_known = self.is_in_view();
        let words = FIGURES.iter().map(|(_, name, ..)| *name).chain(COLOURS);
        words.filter(move |word| is_known && !word.is_empty()).map(|word| word as &str)
    }

    pub(super) fn draws_outside_view(&mut self, name: &str, span: Span) -> Expr {
        let error = Diagnostic::new(span, format!("`{name}` draws, and only a `view` can draw"));
        self.fail(error.hint("to name a part of a picture, write `view name(…) { … }`"))
    }

    /// A drawing statement, if that is what this call is.
    pub(super) fn figure(&mut self, name: &Name, mut arguments: &[Argument], span: Span) -> Option<Expr> {
        let &(figure, word, required_count, parameters) = FIGURES.iter().find(|(_, word, ..)| *word == name.text)?;
        let block = arguments.last().map(|last| &last.value).filter(|last| matches!(last.node, Node::Block(_)));
        if figure == Figure::At {
            arguments = &arguments[..block.map(|_| arguments.len() - 1)?];
        }
        if !self.is_in_view() {
            return self.is_undeclared(word).then(|| self.draws_outside_view(word, span));
        }
        let (required, optional) = parameters.split_at(required_count);
        let usage = match optional {
            [] => format!("it is `{word}({})`", required.join(", ")),
            _ => format!("it is `{word}({})`, and may also take {}", required.join(", "), optional.join(", ")),
        };
        let (mut given, mut bindings) = (vec![None::<Expr>; parameters.len()], Vec::new());
        for (position, argument) in arguments.iter().enumerate() {
            let named = argument.name.as_ref().map(|name| (name.text.replace("color", "colour"), name.span));
            let input = named.as_ref().and_then(|(name, _)| INPUTS.iter().position(|(_, word)| word == name));
            if let Some(input) = input.filter(|_| figure != Figure::At) {
                bindings.extend(self.bindings(input, &argument.value));
                continue;
            }
            let slot = named.as_ref().map_or(Some(position), |(name, _)| parameters.iter().position(|p| p == name));
            let Some(slot) = slot.filter(|&slot| given.get(slot).is_some_and(Option::is_none)) else {
                let error = match (named, slot) {
                    (Some((name, span)), None) => Diagnostic::new(span, format!("`{word}` has no `{name}`")),
                    (_, Some(slot)) if slot < parameters.len() => {
                        Diagnostic::new(argument.value.span, format!("`{}` is given twice", parameters[slot]))
                    }
                    _ => Diagnostic::new(argument.value.span, format!("`{word}` is given too many arguments")),
                };
                return Some(self.fail(error.hint(usage)));
            };
            given[slot] = Some(self.figure_argument(parameters[slot], &argument.value));
        }
        if let Some(missing) = given[..required_count].iter().position(Option::is_none) {
            let error = Diagnostic::new(span, format!("`{word}` needs `{}`", parameters[missing]));
            return Some(self.fail(error.hint(usage)));
        }
        let given = given.into_iter().map(|argument| argument.unwrap_or_else(|| build::none(span)));
        let command = draw(figure, given.chain(bindings).collect(), span);
        Some(match block {
            Some(block) => {
                build::block(vec![command, self.statement(block), draw(Figure::End, Vec::new(), span)], span)
            }
            None => command,
        })
    }

    fn figure_argument(&mut self, parameter: &str, ast: &ast::Expr) -> Expr {
        let (wanted, fits): (&str, fn(&Type) -> bool) = match parameter {
            "colour" | "label" => ("", |_| true),
            "at" => (PLACE, |ty| is_place(ty) || ty.element().is_some_and(|each| is_place(each.present()))),
            "from" | "origin" => (PLACE, is_place),
            "to" => ("a place or a direction", |ty| is_place(ty) || ty.kind().is_some_and(Kind::is_direction)),
            "corners" => ("a list of places", |ty| ty.element().is_some_and(is_place)),
            "cells" => ("a cell or a set of cells", |ty| is_cell(ty.element().unwrap_or(ty).present())),
            "grid" => ("a grid", |ty| matches!(ty, Type::Grid(..))),
            "graph" => ("a graph", Type::is_graph),
            _ => return self.expect(ast, &Type::INT),
        };
        let expr = self.value(ast, None);
        if fits(expr.ty.present()) {
            expr
        } else if expr.ty.has_unknown() {
            build::value(Value::None, Type::Unknown, ast.span)
        } else {
            self.expected_found(wanted, &expr)
        }
    }
}
