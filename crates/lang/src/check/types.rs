//! Resolves type expressions.

use super::Checker;
use super::names::TYPE_NAMES;
use super::symbols::Symbol;
use crate::data::Tiling;
use crate::data::Value;
use crate::diagnostic::{Diagnostic, Span, truncate_words};
use crate::limits;
use crate::syntax::ast::{self, Container, DeclKind, Node, ValueKind};
use crate::types::{Array, Domain, Kind, Type};
use std::sync::Arc;

impl Checker<'_> {
    /// The type that `ast` denotes, or [`Type::Unknown`] after an error.
    pub(super) fn ty(&mut self, ast: &ast::Expr) -> Type {
        self.nested(ast.span, |checker| checker.type_expression(ast)).unwrap_or_else(|| self.error_expr(ast.span).ty)
    }

    fn known_type(&mut self, ast: &ast::Expr) -> Option<Type> {
        Some(self.ty(ast)).filter(|ty| *ty != Type::Unknown)
    }

    fn type_expression(&mut self, ast: &ast::Expr) -> Option<Type> {
        let ty = match &ast.node {
            Node::Range { low, high, inclusive } => {
                let [low, high] = self.constant_bounds([low, high])?;
                range_between(low, high, *inclusive)
            }
            Node::Question(inner) => self.known_type(inner)?.optional(),
            Node::Container(container, index, element) => {
                self.container(*container, index.as_deref(), element, ast.span)?
            }
            Node::Name(name) => match self.lookup_type(name, ast.span) {
                Some(ty) => ty,
                None if self.is_undeclared(name) => {
                    let error = Diagnostic::new(ast.span, format!("unknown type `{name}`"));
                    self.fail(match self.unknown_name_hint(name) {
                        _ if self.enum_values.contains_key(name.as_str()) => {
                            error.hint("it is a value; write the name of its enum")
                        }
                        Some(help) => error.hint(help),
                        None => error.suggest(name, self.names.keys().copied().chain(TYPE_NAMES)),
                    });
                    return None;
                }
                None => self.set_as_type(ast)?,
            },
            Node::List(_) => return self.not_an_array_type(ast.span),
            Node::Index(base, _)
                if self.is_type(base)
                    || ["array", "list"].contains(&self.source_at(base.span))
                        && self.is_undeclared(self.source_at(base.span)) =>
            {
                return self.not_an_array_type(ast.span);
            }
            _ => self.set_as_type(ast)?,
        };
        self.within_limits(&ty, ast.span).then_some(ty)
    }

    fn not_an_array_type(&mut self, span: Span) -> Option<Type> {
        self.fail(Diagnostic::new(span, "this is not a type").hint("an array's type is written `array[0..<3] of T`"));
        None
    }

    /// The type called `name`, in a position where only a type is allowed.
    fn lookup_type(&mut self, name: &str, span: Span) -> Option<Type> {
        match self.type_or_function(name, span) {
            Some(Symbol::Type(ty)) => Some(ty),
            Some(Symbol::Error) => Some(self.error_expr(span).ty),
            None if self.may_be_constant_set(name) => None,
            _ => match name {
                "bool" => Some(Type::BOOL),
                "int" => Some(Type::INT),
                "text" => Some(Type::TEXT),
                "Dir" => Some(Type::sides(self.tiling)),
                "Compass" if self.tiling != Tiling::Squares => Some(Type::sides(Tiling::Hexes)),
                "Compass" => Some(Type::whole(Kind::direction())),
                "Offset" => Some(Type::offset()),
                _ => None,
            },
        }
    }

    /// A constant set is a type too, and shadows the built-in one, except in its own type annotation.
    fn may_be_constant_set(&self, name: &str) -> bool {
        let Some(DeclKind::Value { role: ValueKind::Const | ValueKind::Param, ty, .. }) = self.declaration_of(name)
        else {
            return false;
        };
        let is_set = |ty: &ast::Expr| matches!(ty.node, Node::Container(Container::Set, ..));
        ty.as_ref().is_none_or(|ty| is_set(ty) && !self.is_being_checked(name))
    }

    /// The type that `ast` names, if it is the name of one and not of a value.
    pub(super) fn named_type(&mut self, ast: &ast::Expr) -> Option<Type> {
        if matches!(ast.node, Node::Name(_)) { self.as_type(ast) } else { None }
    }

    /// Whether `ast` is written as a type, and not as a range or a value.
    pub(super) fn is_type(&self, mut ast: &ast::Expr) -> bool {
        while let Node::Question(inner) = &ast.node {
            if matches!(inner.node, Node::Range { .. }) {
                return true;
            }
            ast = inner;
        }
        match &ast.node {
            Node::Container(..) => true,
            Node::Name(name) if self.local(name).is_none() => match self.declaration_of(name) {
                Some(declared) => {
                    matches!(declared, DeclKind::Type { .. } | DeclKind::Enum { .. } | DeclKind::Record { .. })
                }
                None => TYPE_NAMES.contains(&name.as_str()),
            },
            _ => false,
        }
    }

    pub(super) fn is_type_or_range(&self, ast: &ast::Expr) -> bool {
        matches!(ast.node, Node::Range { .. }) || self.is_type(ast)
    }

    /// The type that `ast` denotes, if it [is one](Checker::is_type).
    pub(super) fn as_type(&mut self, ast: &ast::Expr) -> Option<Type> {
        if self.is_type(ast) { Some(self.ty(ast)) } else { None }
    }

    /// The two ends of a range that must be constant.
    pub(super) fn constant_bounds(&mut self, ends: [&ast::Expr; 2]) -> Option<[i64; 2]> {
        let [low, high] = ends.map(|end| self.const_eval(|checker| checker.expect(end, &Type::INT)));
        Some([low?.0.int(), high?.0.int()])
    }

    fn set_as_type(&mut self, ast: &ast::Expr) -> Option<Type> {
        match self.const_eval(|checker| checker.value(ast, None))? {
            (Value::Set(members), ty) => {
                Some(Type::Scalar(Domain::of(ty.part(0).kind().cloned().unwrap_or(Kind::Int), members)))
            }
            (_, ty) => {
                let error =
                    Diagnostic::new(ast.span, format!("expected a type, found a value of `{}`", self.describe(&ty)));
                self.fail(error.hint(match ty.kind() {
                    Some(Kind::Int) => {
                        format!("for that many values, write the range `0..<{}`", self.source_at(ast.span))
                    }
                    _ if ty.element().is_some_and(|element| element.domain().is_some()) => {
                        format!(
                            "a set is a type, so write `{{x for x in {}}}`",
                            truncate_words(self.source_at(ast.span))
                        )
                    }
                    _ => "a type is `bool`, `int`, a range such as `1..7`, a set, or the name of one".to_owned(),
                }));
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
        if let (Container::List, Some(max)) = (container, index) {
            let max = self.const_eval(|checker| checker.expect(max, &Type::range(0, limits::ELEMENTS as i64)))?.0;
            return Some(Type::List(Arc::new(element?), max.int() as u64));
        }
        let index = match index {
            Some(ast) => Some(self.finite_type(ast, "an array's index")?),
            None => None,
        };
        let element = element?;
        if container != Container::Array && element.domain().is_none() {
            self.report_non_scalar_element(&element, of.span, None);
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

    /// Reports that no set can hold a `ty`. `member` is the span of an element of that type, if one is written.
    pub(super) fn report_non_scalar_element(&mut self, ty: &Type, span: Span, member: Option<Span>) {
        let name = self.describe(ty);
        let error = Diagnostic::new(span, format!("a set or a permutation cannot hold `{name}`"));
        if let Some(member) = member.filter(|_| ty.present().domain().is_some()) {
            self.fail(error.hint(self.optional_hint(member)));
        } else if self.errors.iter().any(|earlier| earlier.message == error.message) {
            // One fix serves every set of this type, so it is reported once.
            self.error_expr(span);
        } else {
            let workaround = match ty.count() {
                Some(_) => format!("to say which are in, use `array[{name}] of bool`"),
                None => "put these in a list".to_owned(),
            };
            self.fail(error.hint(format!("it holds numbers, enum values, cells or texts; {workaround}")));
        }
    }

    /// A finite type. An error calls the position that needs it `role`.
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
        let size = ty.size();
        let message = if size.scalars > limits::ELEMENTS {
            format!("this has more than the limit of {} elements", limits::ELEMENTS)
        } else if size.depth > limits::TYPE_NESTING {
            format!("this type is nested deeper than the limit of {}", limits::TYPE_NESTING)
        } else if size.parts > limits::TYPE_PARTS {
            format!("this type, written out in full, has more than the limit of {} parts", limits::TYPE_PARTS)
        } else {
            return true;
        };
        self.error(span, message);
        false
    }
}

pub(super) fn range_between(low: i64, high: i64, inclusive: bool) -> Type {
    high.checked_sub(i64::from(!inclusive)).map_or(Type::range(0, -1), |high| Type::range(low, high))
}
