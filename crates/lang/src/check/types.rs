//! Expressions that stand for types.

use super::Checker;
use super::names::{Global, TYPE_NAMES};
use crate::data::Value;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits;
use crate::syntax::ast::{self, Container, Node};
use crate::types::{Array, Domain, Kind, Type};
use std::sync::Arc;

impl Checker<'_> {
    /// The type that `ast` stands for, or [`Type::Unknown`] after a mistake.
    pub(super) fn ty(&mut self, ast: &ast::Expr) -> Type {
        self.nested(ast.span, |checker| checker.written_type(ast)).unwrap_or_else(|| self.broken(ast.span).ty)
    }

    fn known_type(&mut self, ast: &ast::Expr) -> Option<Type> {
        Some(self.ty(ast)).filter(|ty| *ty != Type::Unknown)
    }

    fn written_type(&mut self, ast: &ast::Expr) -> Option<Type> {
        let ty = match &ast.node {
            Node::Range { low, high, inclusive } => self.range_type(low, high, *inclusive)?,
            Node::Question(inner) => self.known_type(inner)?.optional(),
            Node::Container(container, index, element) => {
                self.container(*container, index.as_deref(), element, ast.span)?
            }
            Node::Name(name) if self.is_bare(name) && !TYPE_NAMES.contains(&name.as_str()) => {
                let known = self.names.keys().copied().chain(TYPE_NAMES);
                self.fail(Diagnostic::new(ast.span, format!("unknown type `{name}`")).suggest(name, known));
                return None;
            }
            _ => match self.named_type(ast) {
                Some(ty) => ty,
                None => self.set_as_type(ast)?,
            },
        };
        self.within_limits(&ty, ast.span).then_some(ty)
    }

    /// The type that `ast` names, if it is the name of one.
    pub(super) fn named_type(&mut self, ast: &ast::Expr) -> Option<Type> {
        let Node::Name(name) = &ast.node else { return None };
        match self.declared(name, ast.span) {
            Some(Global::Type(ty)) => Some(ty),
            Some(Global::Broken) => Some(self.broken(ast.span).ty),
            None if self.is_bare(name) && !self.enum_values.contains_key(name.as_str()) => match name.as_str() {
                "bool" => Some(Type::BOOL),
                "int" => Some(Type::INT),
                "text" => Some(Type::TEXT),
                "Dir" => Some(Type::dir()),
                "Compass" => Some(Type::whole(Kind::direction())),
                "Offset" => Some(Type::offset()),
                _ => None,
            },
            _ => None,
        }
    }

    /// The type that `ast` stands for, if it is written as a type and not as a range or a value.
    pub(super) fn plain_type(&mut self, ast: &ast::Expr) -> Option<Type> {
        match &ast.node {
            Node::Container(..) => Some(self.ty(ast)),
            Node::Question(inner) if matches!(inner.node, Node::Range { .. }) => Some(self.ty(ast)),
            Node::Question(inner) => Some(self.plain_type(inner)?.optional()),
            _ => self.named_type(ast),
        }
    }

    fn range_type(&mut self, low: &ast::Expr, high: &ast::Expr, inclusive: bool) -> Option<Type> {
        // `0..6?` is an optional range.
        if let Node::Question(high) = &high.node {
            return Some(self.range_type(low, high, inclusive)?.optional());
        }
        let [low, high] = [low, high].map(|end| self.constant(|checker| checker.expect(end, &Type::INT)));
        Some(range_between(low?.0.int(), high?.0.int(), inclusive))
    }

    fn set_as_type(&mut self, ast: &ast::Expr) -> Option<Type> {
        match self.constant(|checker| checker.value(ast, None))? {
            (Value::Set(members), ty) => {
                Some(Type::Scalar(Domain::of(ty.part(0).kind().cloned().unwrap_or(Kind::Int), members)))
            }
            (_, ty) => {
                let error =
                    Diagnostic::new(ast.span, format!("expected a type, found a value of `{}`", self.describe(&ty)));
                self.fail(error.hint("a type is `bool`, `int`, a range such as `1..7`, a set, or the name of one"));
                None
            }
        }
    }

    fn container(
        &mut self,
        container: Container,
        index: Option<&ast::Expr>,
        of: &ast::Expr,
        span: Span,
    ) -> Option<Type> {
        let element = self.known_type(of);
        if let (Container::List, Some(most)) = (container, index) {
            let most = self.constant(|checker| checker.expect(most, &Type::range(0, limits::ELEMENTS as i64)))?.0;
            return Some(Type::List(Arc::new(element?), most.int() as u64));
        }
        let index = match index {
            Some(ast) => Some(self.finite_type(ast, "an array's index")?),
            None => None,
        };
        let element = element?;
        if container != Container::Array && element.domain().is_none() {
            self.not_scalar(&element, of.span);
            return None;
        }
        if container == Container::Set {
            return Some(Type::set(element));
        }
        let index = index.unwrap_or_else(|| element.clone());
        let is_permutation = container == Container::Permutation;
        if is_permutation && (element.count().is_none() || index.count() != element.count()) {
            self.error(span, "a permutation needs exactly as many values as places");
            return None;
        }
        Some(Type::Array(Arc::new(Array { index, element, is_permutation })))
    }

    pub(super) fn not_scalar(&mut self, ty: &Type, span: Span) {
        let error = Diagnostic::new(span, format!("a set or a permutation cannot hold `{}`", self.describe(ty)));
        self.fail(error.hint("it holds numbers, enum values, cells or texts"));
    }

    /// A type whose values can be counted off, as `role` needs.
    pub(super) fn finite_type(&mut self, ast: &ast::Expr, role: &str) -> Option<Type> {
        let ty = self.known_type(ast)?;
        self.is_finite(&ty, ast.span, role).then_some(ty)
    }

    pub(super) fn is_finite(&mut self, ty: &Type, span: Span, role: &str) -> bool {
        if ty.count().is_none() && *ty != Type::Unknown {
            let message =
                format!("{role} needs a type whose values can be listed, and `{}` is not one", self.describe(ty));
            self.fail(Diagnostic::new(span, message).hint("use a range such as `0..9`, or an enum"));
        }
        ty.count().is_some()
    }

    pub(super) fn within_limits(&mut self, ty: &Type, span: Span) -> bool {
        let (size, depth) = ty.extent();
        if size > limits::ELEMENTS {
            self.error(span, format!("this has more than the limit of {} elements", limits::ELEMENTS));
        } else if depth > limits::TYPE_NESTING {
            self.error(span, format!("this type is nested deeper than the limit of {}", limits::TYPE_NESTING));
        }
        size <= limits::ELEMENTS && depth <= limits::TYPE_NESTING
    }
}

pub(super) fn range_between(low: i64, high: i64, inclusive: bool) -> Type {
    high.checked_sub(i64::from(!inclusive)).map_or(Type::range(0, -1), |high| Type::range(low, high))
}
