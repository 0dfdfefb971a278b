//! Enum values. One resolves by the type that is expected, else it must be unique, else it is written `Room.left`.

use super::names::declared_name;
use super::symbols::Symbol;
use super::{Checker, build};
use crate::data::Value;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{self, Name, Node};
use crate::tree::{Expr, Form, Op};
use crate::types::{Domain, Kind, Type};

impl Checker<'_> {
    /// The enum value or cell of this kind that is called `name`.
    pub(super) fn member_named(&self, kind: &Kind, name: &str, span: Span) -> Option<Expr> {
        let number = match kind {
            Kind::Enum(values) if kind.is_direction() => values.names.iter().position(|known| known == name)? as i64,
            Kind::Enum(values) => *self.enum_positions.get(&(values.name.as_str(), name))?,
            Kind::Cell(shape) => shape.cell(name)?,
            _ => return None,
        };
        let is_side = kind.is_direction() && self.tiling.sides().contains(&(number as usize));
        let ty = if is_side { Type::sides(self.tiling) } else { Type::whole(kind.clone()) };
        Some(build::value(Value::Int(number), ty, span))
    }

    /// Resolves a name that is not a value of the expected type.
    pub(super) fn enum_value(&mut self, name: &str, span: Span, expected: Option<&Type>) -> Expr {
        let expected_kind = expected.and_then(|expected| expected.present().kind());
        match self.enum_values.get(name).map_or(&[][..], Vec::as_slice) {
            [] => {
                let expects_enum = matches!(expected_kind, Some(Kind::Enum(_)));
                let direction = self.member_named(&Kind::direction(), name, span).filter(|_| !expects_enum);
                let cell =
                    || self.unambiguous_cell(name, span).filter(|_| expected_kind.is_none() || self.is_in_view());
                let builtin = direction.or_else(|| self.colour(name, span)).or_else(cell);
                builtin.unwrap_or_else(|| self.unknown_name(name, span, expected))
            }
            &[owner] => match self.resolve(owner, span) {
                Symbol::Type(Type::Scalar(domain)) => self.member_named(&domain.kind, name, span),
                _ => None,
            }
            .unwrap_or_else(|| self.error_expr(span)),
            _ if expected == Some(&Type::Unknown) && !self.errors.is_empty() => self.error_expr(span),
            owners => {
                let owners = owners.iter().filter_map(|&owner| declared_name(&self.syntax.declarations[owner].kind));
                let choices: Vec<String> = owners.take(8).map(|owner| format!("`{}.{name}`", owner.text)).collect();
                let error = Diagnostic::new(span, format!("`{name}` is a value of several enums"));
                self.fail(error.hint(format!("write {}", choices.join(" or "))))
            }
        }
    }

    /// `Room.left`, where `Room` at `type_span` names `ty`.
    pub(super) fn qualified(&mut self, ty: &Type, type_span: Span, name: &Name) -> Expr {
        let span = type_span.to(name.span);
        let Some(kind @ Kind::Enum(values)) = ty.kind() else {
            return if *ty == Type::Unknown {
                self.error_expr(span)
            } else {
                self.error(type_span, "this type is not an enum")
            };
        };
        let is_own = |member: &Expr| matches!(&member.form, Form::Value(value) if ty.position(value).is_some());
        self.member_named(kind, &name.text, span).filter(is_own).unwrap_or_else(|| {
            let error =
                Diagnostic::new(name.span, format!("`{}` has no value `{}`", self.source_at(type_span), name.text));
            let own = ty.values().map(|value| values.names[value.int() as usize].as_str());
            self.fail(error.suggest(&name.text, own))
        })
    }

    /// `value.next`, `value.previous` or `value.position`, as `name` says. They follow the order of the whole enum.
    pub(super) fn enum_method(&mut self, value: Expr, kind: &Kind, name: &str) -> Expr {
        let (span, last) = (value.span, Domain::whole(kind.clone()).high);
        let position = build::cast(value, Type::range(0, last));
        let (end, step) = match name {
            "next" => (last, 1),
            "previous" => (0, -1),
            _ => return position,
        };
        self.with_temp(position, span, |_, position| {
            let is_at_end = build::predicate(Op::Equal, position.clone(), build::int(end, span), span);
            let (adjacent, ty) =
                (build::arithmetic(Op::Add, position, build::int(step, span), span), Type::whole(kind.clone()));
            build::branch(is_at_end, build::none(span), build::cast(adjacent, ty.clone()), ty.optional(), span)
        })
    }

    /// Whether the meaning of `ast` may depend on the expected type, so that its siblings are checked first.
    pub(super) fn needs_context(&self, ast: &ast::Expr) -> bool {
        const MAX_LEVELS: usize = 6;
        self.is_ambiguous(ast, MAX_LEVELS)
    }

    fn is_ambiguous(&self, ast: &ast::Expr, levels: usize) -> bool {
        let is_ambiguous = |inner: &ast::Expr| levels > 0 && self.is_ambiguous(inner, levels - 1);
        match &ast.node {
            Node::Name(name) => {
                let meanings =
                    self.enum_values.get(name.as_str()).map_or(0, Vec::len) + usize::from(self.is_value(name));
                meanings != 1 || !self.is_value(name) && self.member_named(&Kind::direction(), name, ast.span).is_some()
            }
            Node::Block(statements) => statements.last().is_some_and(is_ambiguous),
            Node::List(items) | Node::Set(items) => items.first().is_some_and(is_ambiguous),
            Node::If(_, then, _) => is_ambiguous(then),
            Node::Match(_, arms) => arms.first().is_some_and(|arm| is_ambiguous(&arm.body)),
            _ => false,
        }
    }

    /// Checks each of `items`, which share a type, with `check`. One that needs no context goes first.
    pub(super) fn check_siblings(
        &mut self,
        items: &[&ast::Expr],
        mut check: impl FnMut(&mut Self, &ast::Expr) -> Expr,
    ) -> Vec<Expr> {
        let is_unambiguous = |item: &&ast::Expr| !self.needs_context(item) && !matches!(item.node, Node::None);
        let anchor = items.first().filter(|first| self.needs_context(first)).and(items.iter().position(is_unambiguous));
        let mut checked_anchor = anchor.map(|position| check(self, items[position]));
        let each = |(position, item): (usize, &&ast::Expr)| {
            checked_anchor.take_if(|_| anchor == Some(position)).unwrap_or_else(|| check(self, item))
        };
        items.iter().enumerate().map(each).collect()
    }
}
