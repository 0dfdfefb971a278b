//! What a name stands for: a local, a declaration, an enum value or a built-in, in that order.

use super::{Checker, Frame, Uses, build};
use crate::data::Value;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits;
use crate::syntax::ast::{Declared, Name};
use crate::tree::{Expr, Form, Slot};
use crate::types::{DIRECTIONS, Kind, Type};
use std::rc::Rc;

#[derive(Clone)]
pub(super) struct Local {
    pub name: String,
    pub index: usize,
    pub ty: Type,
    /// Whether `let` made it, so that it may be assigned to.
    pub is_let: bool,
}

/// A declaration, as far as it has been checked.
#[derive(Clone)]
pub(super) enum Global {
    Unchecked,
    Checking,
    Broken,
    /// One that has no name to be used by.
    Done,
    Constant(usize),
    Variable(usize),
    Type(Type),
    Function(Rc<Signature>),
}

pub(super) struct Signature {
    pub index: usize,
    pub parameters: Vec<(String, Type)>,
    /// Absent while a function that does not state it is being checked.
    pub result: Option<Type>,
    /// Absent while the function is being checked.
    pub uses: Option<Uses>,
}

pub(super) const TYPE_NAMES: [&str; 6] = ["bool", "int", "text", "Dir", "Compass", "Offset"];

fn declared_name(declared: &Declared) -> Option<&Name> {
    match declared {
        Declared::Value { name, .. }
        | Declared::Type { name, .. }
        | Declared::Enum { name, .. }
        | Declared::Record { name, .. }
        | Declared::Function { name, .. } => Some(name),
        _ => None,
    }
}

impl<'a> Checker<'a> {
    pub(super) fn collect_names(&mut self) {
        for (index, declaration) in self.syntax.declarations.iter().enumerate() {
            let Some(name) = declared_name(&declaration.kind) else { continue };
            let first = *self.names.entry(&name.text).or_insert(index);
            if first != index {
                self.twice(name, self.syntax.declarations[first].span);
            }
            if let Declared::Enum { values, .. } = &declaration.kind {
                values.iter().for_each(|(value, _)| self.enum_values.entry(&value.text).or_default().push(index));
            }
        }
    }

    pub(super) fn twice(&mut self, name: &Name, first: Span) {
        if !self.has_given_up {
            let line = self.syntax.source[..first.start as usize].matches('\n').count() + 1;
            let error = Diagnostic::new(name.span, format!("`{}` is declared twice", name.text));
            self.fail(error.hint(format!("the first is on line {line}")));
        }
    }

    /// Reports each name that an earlier one repeats.
    pub(super) fn all_differ<'n>(&mut self, names: impl Iterator<Item = &'n Name>) {
        let mut seen = std::collections::HashMap::new();
        for name in names {
            if let Some(first) = seen.insert(&name.text, name.span) {
                self.twice(name, first);
            }
        }
    }

    /// The declaration at `index`, checked now if it was not yet. It is used at `span`.
    pub(super) fn global(&mut self, index: usize, span: Span) -> Global {
        let declaration = &self.syntax.declarations[index];
        if matches!(self.globals[index], Global::Unchecked) {
            self.globals[index] = Global::Checking;
            let outer =
                std::mem::replace(&mut self.frame, Frame { declaration: Some(declaration), ..Frame::default() });
            self.globals[index] = self.nested(span, |checker| checker.declaration(index)).unwrap_or(Global::Broken);
            self.frame = outer;
        }
        if matches!(self.globals[index], Global::Checking) {
            let name = declared_name(&declaration.kind).map_or("", |name| &name.text);
            self.error(span, format!("`{name}` is defined in terms of itself"));
            return Global::Broken;
        }
        self.globals[index].clone()
    }

    /// Goes one level deeper, through expressions and the declarations that they use.
    pub(super) fn nested<T>(&mut self, span: Span, check: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        const DEEPEST: usize = 4 * limits::NESTING;
        if self.depth >= DEEPEST {
            let error = Diagnostic::new(span, format!("declarations wait on each other more than {DEEPEST} deep"));
            self.fail(error.hint("declare each name before it is used"));
            self.has_given_up = true;
        }
        if self.has_given_up {
            return None;
        }
        self.depth += 1;
        let checked = limits::with_stack(|| check(self));
        self.depth -= 1;
        checked
    }

    pub(super) fn new_local(&mut self) -> usize {
        self.frame.locals += 1;
        self.frame.locals - 1
    }

    pub(super) fn declare(&mut self, name: &Name, ty: Type, is_let: bool) -> usize {
        let index = self.new_local();
        self.frame.scope.push(Local { name: name.text.clone(), index, ty, is_let });
        index
    }

    pub(super) fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.scope.len();
        let checked = check(self);
        self.frame.scope.truncate(outer);
        checked
    }

    pub(super) fn local(&self, name: &str) -> Option<&Local> {
        self.frame.scope.iter().rev().find(|local| local.name == name)
    }

    /// The declaration of `name`, unless a local hides it.
    pub(super) fn declared(&mut self, name: &str, span: Span) -> Option<Global> {
        let index = *self.names.get(name).filter(|_| self.local(name).is_none())?;
        Some(self.global(index, span))
    }

    /// Whether the model gives `name` no meaning as a value of its own, so that context decides.
    pub(super) fn is_bare(&self, name: &str) -> bool {
        self.local(name).is_none() && !self.names.contains_key(name)
    }

    pub(super) fn name(&mut self, name: &str, span: Span, hint: Option<&Type>) -> Expr {
        let expected = hint.and_then(|hint| hint.present().kind());
        let by_type = expected.and_then(|kind| member_named(kind, name, span));
        if !self.is_bare(name) {
            let is_open = self.local(name).is_none()
                && !matches!(
                    self.globals[self.names[name]],
                    Global::Unchecked | Global::Constant(_) | Global::Variable(_)
                );
            let (named, uses) = match by_type.is_some() && is_open {
                true => (build::none(span), Uses::default()),
                false => self.apart(|checker| checker.own_name(name, span)),
            };
            // A model's own name yields only to a value of the model's enum that is expected, and only if it is none.
            let yields = matches!(expected, Some(kind @ Kind::Enum(_)) if !kind.is_direction() && named.ty.present().kind() != expected);
            if by_type.is_none() || !(yields || is_open) {
                self.frame.uses.add(&uses);
                return named;
            }
        }
        by_type.unwrap_or_else(|| self.enum_value(name, span, hint))
    }

    fn own_name(&mut self, name: &str, span: Span) -> Expr {
        if let Some(Local { index, ty, .. }) = self.local(name).cloned() {
            self.frame.uses.add(&Uses {
                local: Some((index, span)),
                is_broken: ty == Type::Unknown,
                ..Uses::default()
            });
            return build::read_local(index, ty, span);
        }
        match self.declared(name, span) {
            Some(Global::Constant(index)) => {
                let constant = &self.rules.constants[index];
                self.frame
                    .uses
                    .params
                    .extend(constant.definition.params.iter().chain(constant.is_param.then_some(&index)));
                Expr { form: Form::Constant(index), ty: constant.ty.clone(), span }
            }
            Some(Global::Variable(index)) => {
                let variable = &self.rules.variables[index];
                self.frame.uses.state.get_or_insert(span);
                self.frame.uses.params.extend(&variable.start.params);
                self.frame.uses.is_broken |=
                    self.start[index] == Value::None && variable.start.expr.ty == Type::Unknown;
                Expr { form: Form::Read(Slot::Variable(index)), ty: variable.ty.clone(), span }
            }
            Some(Global::Type(_)) => self.error(span, format!("`{name}` is a type, but a value is needed here")),
            Some(Global::Function(_)) => {
                let error = Diagnostic::new(span, format!("`{name}` is a function, but a value is needed here"));
                self.fail(error.hint(format!("call it: `{name}(…)`")))
            }
            _ => self.broken(span),
        }
    }

    fn enum_value(&mut self, name: &str, span: Span, hint: Option<&Type>) -> Expr {
        let owners = self.enum_values.get(name).cloned().unwrap_or_default();
        match owners[..] {
            [] => member_named(&Kind::direction(), name, span)
                .or_else(|| self.colour(name, span))
                .unwrap_or_else(|| self.unknown(name, span, hint)),
            [owner] => match self.global(owner, span) {
                Global::Type(Type::Scalar(domain)) => member_named(&domain.kind, name, span),
                _ => None,
            }
            .unwrap_or_else(|| self.broken(span)),
            _ if hint == Some(&Type::Unknown) => self.broken(span),
            _ => {
                let owners = owners.iter().filter_map(|&owner| declared_name(&self.syntax.declarations[owner].kind));
                let choices: Vec<String> = owners.map(|owner| format!("`{}.{name}`", owner.text)).collect();
                let error = Diagnostic::new(span, format!("`{name}` is a value of several enums"));
                self.fail(error.hint(format!("write {}", choices.join(" or "))))
            }
        }
    }

    pub(super) fn unknown(&mut self, name: &str, span: Span, hint: Option<&Type>) -> Expr {
        let error = Diagnostic::new(span, format!("unknown name `{name}`"));
        let locals = self.frame.scope.iter().map(|local| local.name.as_str());
        let fixed = ["true", "false", "none"].into_iter().chain(TYPE_NAMES).chain(DIRECTIONS.map(|(name, ..)| name));
        let own = locals.chain(self.names.keys().copied()).chain(self.enum_values.keys().copied());
        let mut error = error.suggest(name, own);
        if error.hints.is_empty() {
            error = error.suggest(name, fixed.chain(self.view_words()));
        }
        if let Some(ty @ Type::Scalar(domain)) = hint.map(Type::present)
            && matches!(domain.kind, Kind::Enum(_))
            && domain.count() <= 12
        {
            let values: Vec<String> = ty.values().map(|value| self.rules.texts.write(&value, ty)).collect();
            error = error.hint(format!("the values of `{}` are {}", self.describe(ty), values.join(", ")));
        }
        self.fail(error)
    }
}

/// The enum value or cell of this kind that is called `name`.
pub(super) fn member_named(kind: &Kind, name: &str, span: Span) -> Option<Expr> {
    let number = match kind {
        Kind::Enum(values) => values.names.iter().position(|known| known == name)? as i64,
        Kind::Cell(shape) => shape.cell(name)?,
        _ => return None,
    };
    let ty = if kind.is_direction() && number < 4 { Type::dir() } else { Type::whole(kind.clone()) };
    Some(build::value(Value::Int(number), ty, span))
}
