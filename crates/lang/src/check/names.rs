//! Name resolution: a local, a declaration, an enum value or a built-in, in that order.

use super::scope::Local;
use super::symbols::Symbol;
use super::{BodyContext, Checker, Usage, build};
use crate::data::{GridShape, Value};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{DeclKind, FunctionKind, Name};
use crate::tree::{Expr, Form, Slot};
use crate::types::{Kind, Type};

pub(crate) const TYPE_NAMES: [&str; 6] = ["bool", "int", "text", "Dir", "Compass", "Offset"];

pub(super) fn declared_name(declared: &DeclKind) -> Option<&Name> {
    match declared {
        DeclKind::Value { name, .. }
        | DeclKind::Type { name, .. }
        | DeclKind::Enum { name, .. }
        | DeclKind::Record { name, .. }
        | DeclKind::Function { name, .. } => Some(name),
        _ => None,
    }
}

impl<'a> Checker<'a> {
    pub(super) fn collect_names(&mut self) {
        let declarations = &self.syntax.declarations;
        for (index, declaration) in declarations.iter().enumerate() {
            let Some(name) = declared_name(&declaration.kind) else { continue };
            let first = *self.names.entry(&name.text).or_insert(index);
            if first != index {
                self.report_duplicate(name, declarations[first].span);
                // Its uses could mean either, so they raise no errors of their own.
                (self.symbols[first], self.symbols[index]) = (Symbol::Error, Symbol::Error);
            }
            if let DeclKind::Enum { values, .. } = &declaration.kind {
                for (position, (value, _)) in (0..).zip(values) {
                    if self.enum_positions.insert((&name.text, &value.text), position).is_none() {
                        self.enum_values.entry(&value.text).or_default().push(index);
                    }
                }
            }
        }
        let kinds = declarations.iter().map(|declaration| &declaration.kind);
        self.check_unique(
            kinds.clone().filter_map(|kind| if let DeclKind::Move(rule) = kind { Some(&rule.name) } else { None }),
        );
        self.check_unique(
            kinds.filter_map(|kind| if let DeclKind::Symmetry { name, .. } = kind { Some(name) } else { None }),
        );
    }

    pub(super) fn report_duplicate(&mut self, name: &Name, first: Span) {
        if !self.aborted {
            let line = self.syntax.source[..first.start as usize].matches('\n').count() + 1;
            let error = Diagnostic::new(name.span, format!("`{}` is declared twice", name.text));
            self.fail(error.hint(format!("the first is on line {line}")));
        }
    }

    /// Reports each name that an earlier one repeats.
    pub(super) fn check_unique<'n>(&mut self, names: impl Iterator<Item = &'n Name>) {
        let mut seen = std::collections::HashMap::new();
        for name in names {
            if let Some(first) = seen.insert(&name.text, name.span) {
                self.report_duplicate(name, first);
            }
        }
    }

    /// The declaration at `index`, checked now if it was not yet. It is used at `span`.
    pub(super) fn resolve(&mut self, index: usize, span: Span) -> Symbol {
        let declaration = &self.syntax.declarations[index];
        if matches!(self.symbols[index], Symbol::Unchecked) {
            self.symbols[index] = Symbol::InProgress;
            let context = BodyContext { declaration: Some(declaration), ..BodyContext::default() };
            let outer = std::mem::replace(&mut self.context, context);
            self.symbols[index] = self.nested(span, |checker| checker.declaration(index)).unwrap_or(Symbol::Error);
            self.context = outer;
        }
        if matches!(self.symbols[index], Symbol::InProgress) {
            let name = declared_name(&declaration.kind).map_or("", |name| &name.text);
            self.error(span, format!("`{name}` is defined in terms of itself"));
            return Symbol::Error;
        }
        self.symbols[index].clone()
    }

    /// What the model declares `name` to be, whether or not a local shadows it.
    pub(super) fn declaration_of(&self, name: &str) -> Option<&'a DeclKind> {
        self.names.get(name).map(|&index| &self.syntax.declarations[index].kind)
    }

    /// Whether the check of the declaration of `name` has begun and not ended.
    pub(super) fn is_being_checked(&self, name: &str) -> bool {
        self.names.get(name).is_some_and(|&index| matches!(self.symbols[index], Symbol::InProgress))
    }

    /// The type or function called `name`. Locals do not shadow these.
    pub(super) fn type_or_function(&mut self, name: &str, span: Span) -> Option<Symbol> {
        let is_value = matches!(self.declaration_of(name)?, DeclKind::Value { .. });
        if is_value { None } else { Some(self.resolve(self.names[name], span)) }
    }

    /// Whether `name` is that of a local, a constant or a variable.
    pub(super) fn is_value(&self, name: &str) -> bool {
        self.local(name).is_some() || matches!(self.declaration_of(name), Some(DeclKind::Value { .. }))
    }

    /// The declaration of `name`, unless a local shadows it.
    pub(super) fn resolve_unshadowed(&mut self, name: &str, span: Span) -> Option<Symbol> {
        let index = *self.names.get(name).filter(|_| self.local(name).is_none())?;
        Some(self.resolve(index, span))
    }

    /// Whether `name` is neither a local nor a declaration, so that it may be an enum value or a built-in.
    pub(super) fn is_undeclared(&self, name: &str) -> bool {
        self.local(name).is_none() && !self.names.contains_key(name)
    }

    pub(super) fn name(&mut self, name: &str, span: Span, expected: Option<&Type>) -> Expr {
        let expected_kind = expected.and_then(|expected| expected.present().kind());
        let by_type = expected_kind.and_then(|kind| self.member_named(kind, name, span));
        if !self.is_value(name) {
            let is_taken = self.names.contains_key(name) && !self.enum_values.contains_key(name);
            return by_type.unwrap_or_else(|| {
                if is_taken { self.declared_value(name, span) } else { self.enum_value(name, span, expected) }
            });
        }
        let Some(member) = by_type else { return self.declared_value(name, span) };
        // In `var left: Side = left`, the value cannot be the variable.
        if self.local(name).is_none() && self.is_being_checked(name) {
            return member;
        }
        // A value of an expected user-defined enum wins over a declared name, unless that has the enum's type too.
        let (named, usage) = self.track_usage(|checker| checker.declared_value(name, span));
        if matches!(expected_kind, Some(kind @ Kind::Enum(_)) if !kind.is_direction())
            && named.ty.present().kind() != expected_kind
        {
            return member;
        }
        self.context.usage.add(&usage);
        named
    }

    fn declared_value(&mut self, name: &str, span: Span) -> Expr {
        if let Some(Local { index, ty, .. }) = self.local(name).cloned() {
            let usage = Usage { local: Some((index, span)), has_error: ty == Type::Unknown, ..Usage::default() };
            self.context.usage.add(&usage);
            return build::read_local(index, ty, span);
        }
        match self.resolve_unshadowed(name, span) {
            Some(Symbol::Constant(index)) => {
                let constant = &self.rules.constants[index];
                let params = constant.definition.params.iter().chain(constant.is_param.then_some(&index));
                self.context.usage.params.extend(params);
                Expr { form: Form::Constant(index), ty: constant.ty.clone(), span }
            }
            Some(Symbol::Variable(index)) => {
                let variable = &self.rules.variables[index];
                self.context.usage.state.get_or_insert(span);
                self.context.usage.params.extend(&variable.start.params);
                self.context.usage.has_error |=
                    self.start[index] == Value::None && variable.start.expr.ty == Type::Unknown;
                Expr { form: Form::Read(Slot::Variable(index)), ty: variable.ty.clone(), span }
            }
            Some(Symbol::Type(_)) => self.error(span, format!("`{name}` is a type, but a value is needed here")),
            Some(Symbol::Function(_)) => {
                let message = match self.declaration_of(name) {
                    Some(DeclKind::Function { kind: FunctionKind::Action, .. }) => {
                        format!("`{name}` is an action")
                    }
                    _ => format!("`{name}` is a function, but a value is needed here"),
                };
                let error = Diagnostic::new(span, message);
                self.fail(error.hint(format!("call it: `{name}(…)`")))
            }
            _ => self.error_expr(span),
        }
    }

    pub(super) fn unknown_name(&mut self, name: &str, span: Span, expected: Option<&Type>) -> Expr {
        if TYPE_NAMES.contains(&name) {
            return self.error(span, format!("`{name}` is a type, but a value is needed here"));
        }
        let error = Diagnostic::new(span, format!("unknown name `{name}`"));
        // A name that looks like a cell's has one letter and a row.
        if let Some(Kind::Cell(shape)) = expected.and_then(|expected| expected.present().kind())
            && (GridShape { width: 26, height: 9999, tiling: Default::default() }).cell(name).is_some()
        {
            let last = shape.name(shape.area() - 1);
            return self.fail(error.hint(format!("as a cell, it is outside the grid, which runs from a1 to {last}")));
        }
        if let Some(help) = self.unknown_name_hint(name) {
            return self.fail(error.hint(help));
        }
        let as_cell = self.grids().find_map(|(grid, shape)| Some((grid, shape, shape.cell(name)?)));
        if let Some((grid, shape, cell)) = as_cell.filter(|_| expected.is_none()) {
            let (row, column) = (cell / shape.width + 1, cell % shape.width + 1);
            let help = format!("nothing here says which grid's cell is meant; write `{grid}.at({row}, {column})`");
            return self.fail(error.hint(help));
        }
        let expected_enum = expected.map(Type::present).filter(|ty| matches!(ty.kind(), Some(Kind::Enum(_))));
        let few = expected_enum.filter(|ty| ty.count() <= Some(12));
        let listed = few.map(|ty| ty.values().map(|value| self.rules.texts.write(&value, ty)).collect::<Vec<_>>());
        // Where an enum value is expected, a type's name is no likely meaning.
        let declared = self.names.keys().copied().filter(|name| expected_enum.is_none() || self.is_value(name));
        let own = self.context.scope.names().chain(declared).chain(self.enum_values.keys().copied());
        let mut error = error.suggest(name, own);
        if error.hints.is_empty() {
            error = error
                .suggest(name, ["true", "false", "none"].into_iter().chain(TYPE_NAMES).chain(self.view_builtins()));
        }
        if let Some((ty, values)) = few.zip(listed) {
            if error.hints.is_empty() {
                error = error.suggest(name, values.iter().map(String::as_str));
            }
            error = error.hint(format!("the values of `{}` are {}", self.describe(ty), values.join(", ")));
        }
        self.fail(error)
    }
}
