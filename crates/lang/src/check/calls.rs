//! Resolves `f(x)` and `x.f`, and checks arguments.

use super::symbols::Symbol;
use super::{Checker, build};
use crate::data::Value;
use crate::diagnostic::{Diagnostic, Span, pluralize};
use crate::syntax::ast::{self, Argument, Name, Node};
use crate::tree::{Expr, Form, Op};
use crate::types::Type;

/// A call of a built-in, with its first argument checked.
pub(super) struct MethodCall<'a> {
    pub receiver: Expr,
    pub name: &'a str,
    pub arguments: &'a [Argument],
    pub span: Span,
}

impl Checker<'_> {
    /// `receiver.name`, or `receiver.name(arguments)`.
    pub(super) fn member(&mut self, receiver: &ast::Expr, name: &Name, arguments: &[Argument], span: Span) -> Expr {
        if let Some(ty) = self.named_type(receiver) {
            if !arguments.is_empty() && ty != Type::Unknown {
                let error =
                    Diagnostic::new(span, format!("the type `{}` has nothing to call", self.source_at(receiver.span)));
                return self.fail(error.hint(super::hints::ENUM_MEMBERS));
            }
            return self.qualified(&ty, receiver.span, name);
        }
        let (receiver, usage) = self.track_usage(|checker| checker.value(receiver, None));
        // A grid's size is in its type, so these do not depend on what the grid holds.
        let is_size = matches!((&receiver.ty, &receiver.form), (Type::Grid(style, _), Form::Constant(_)) if !style.has_holes())
            && (["width", "height", "at"].contains(&name.text.as_str())
                || name.text == "cells" && arguments.is_empty());
        if !is_size {
            self.context.usage.add(&usage);
        }
        self.map_optional(receiver, span, |checker, receiver| match field_position(&receiver.ty, &name.text) {
            Some(position) if arguments.is_empty() => Expr { span, ..build::field(receiver, position) },
            _ => checker.method(receiver, name, arguments, span),
        })
    }

    pub(super) fn call(
        &mut self,
        callee: &ast::Expr,
        arguments: &[Argument],
        expected: Option<&Type>,
        span: Span,
    ) -> Expr {
        let name = match &callee.node {
            Node::Member(receiver, name) => return self.member(receiver, name, arguments, span),
            Node::Name(name) => name,
            _ => return self.error(callee.span, "only a function can be called"),
        };
        let is_offset = name == "Offset" && self.is_undeclared(name);
        let symbol =
            if is_offset { Some(Symbol::Type(Type::offset())) } else { self.type_or_function(name, callee.span) };
        match symbol {
            Some(Symbol::Function(signature)) => self.function_call(name, signature, arguments, span),
            Some(Symbol::Error) => self.error_expr(span),
            Some(Symbol::Type(ref ty @ Type::Record(ref record))) => {
                match self.arguments(name, &record.fields, arguments, span) {
                    Some(fields) => build::apply(Op::MakeList, fields, ty.clone(), span),
                    None => self.error_expr(span),
                }
            }
            // A variable called `count` does not shadow the function of that name: it could not be called.
            _ => self.builtin(&Name { text: name.clone(), span: callee.span }, arguments, expected, span),
        }
    }

    /// Checks arguments, which come in order and may be named.
    pub(super) fn arguments(
        &mut self,
        callee: &str,
        parameters: &[(String, Type)],
        arguments: &[Argument],
        span: Span,
    ) -> Option<Vec<Expr>> {
        if arguments.len() != parameters.len() {
            let message = format!(
                "`{callee}` takes {}, but is given {}",
                pluralize(parameters.len(), "argument"),
                arguments.len()
            );
            let wanted: Vec<String> =
                parameters.iter().map(|(name, ty)| format!("{name}: {}", self.describe(ty))).collect();
            self.fail(Diagnostic::new(span, message).hint(format!("it is `{callee}({})`", wanted.join(", "))));
            return None;
        }
        let mut checked = vec![build::value(Value::None, Type::Unknown, span); parameters.len()];
        let mut is_given = vec![false; parameters.len()];
        for (position, argument) in arguments.iter().enumerate() {
            let named = argument.name.as_ref().map(|name| parameters.iter().position(|(known, _)| *known == name.text));
            let Some(position) =
                named.unwrap_or(Some(position)).filter(|&at| !std::mem::replace(&mut is_given[at], true))
            else {
                let names: Vec<&str> = parameters.iter().map(|(name, _)| name.as_str()).collect();
                let place = argument.name.as_ref().map_or(argument.value.span, |name| name.span);
                self.error(place, format!("`{callee}` takes each of these once: {}", names.join(", ")));
                return None;
            };
            checked[position] = self.expect(&argument.value, &parameters[position].1);
        }
        Some(checked)
    }
}

pub(super) fn field_position(ty: &Type, name: &str) -> Option<usize> {
    let Type::Record(record) = ty else { return None };
    record.fields.iter().position(|(field, _)| field == name)
}
