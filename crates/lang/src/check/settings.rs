//! Params, and the settings that replace their values.

use super::{Checker, build, tilings};
use crate::data::{DrawingContext, Style, Value};
use crate::diagnostic::{Diagnostic, Origin, Span, truncate_words};
use crate::limits;
use crate::setting::Setting;
use crate::syntax::ast::{self, DeclKind, Name, Node, ValueKind};
use crate::syntax::parse_expression;
use crate::tree::Expr;
use crate::types::{Kind, Type};
use std::sync::Arc;

impl Checker<'_> {
    pub(super) fn check_setting_names(&mut self) {
        let params: Vec<&str> = self.syntax.params().map(|(name, _)| name).collect();
        if let Some(extra) = params.get(limits::PARAMS) {
            let span = self.syntax.declarations[self.names[extra]].span;
            self.error(span, format!("this makes more than the limit of {} params", limits::PARAMS));
            self.aborted = true;
        }
        for (position, setting) in self.settings.iter().enumerate() {
            let name = setting.name.as_str();
            if params.contains(&name) {
                continue;
            }
            let span = Span::new(Origin::Setting(position as u32), 0..0);
            if let Some(variable) = Setting::variable(name) {
                if !matches!(self.declaration_of(variable), Some(DeclKind::Value { role: ValueKind::Var, .. })) {
                    self.error(span, format!("this model has no variable `{variable}`"));
                }
                continue;
            }
            let error =
                Diagnostic::new(span, format!("this model has no param `{name}`")).suggest(name, params.clone());
            self.fail(match self.declaration_of(name) {
                Some(DeclKind::Value { role: ValueKind::Const, .. }) => {
                    error.hint("it is a `const`; make it a `param`")
                }
                Some(DeclKind::Value { role: ValueKind::Var, .. }) => {
                    error.hint(format!("it is a variable; to start it elsewhere, set `var {name}`"))
                }
                _ if params.is_empty() => error.hint("it has no params at all"),
                _ => error.hint(format!("its params are {}", params.join(", "))),
            });
        }
    }

    /// Adds a usage hint to the first error in each param's setting. Errors in drawings need none.
    pub(super) fn explain_settings(&mut self) {
        for position in 0..self.errors.len() {
            let origin = self.errors[position].span.origin;
            let Origin::Setting(setting) = origin else { continue };
            if let Some(DeclKind::Value { role: ValueKind::Param, name, ty, value }) =
                self.declaration_of(&self.settings[setting as usize].name)
                && !matches!(value.node, Node::Drawing(..))
                && self.errors[..position].iter().all(|earlier| earlier.span.origin != origin)
            {
                let errors = self.errors.len();
                let usage = self.param_usage_hint(name, ty.as_ref(), value);
                self.errors.truncate(errors);
                self.errors[position].hints.extend(usage);
            }
        }
    }

    fn param_usage_hint(&mut self, name: &Name, ty: Option<&ast::Expr>, default: &ast::Expr) -> Option<String> {
        let stated = ty.map(|ty| self.ty(ty));
        let (default, usage) = self.track_usage(|checker| checker.expect_or_infer(default, stated.as_ref()));
        let value = self.evaluate(&default, &usage)?;
        let example = truncate_words(&self.rules.texts.write(&value, &default.ty));
        let ty = self.describe(&stated.unwrap_or_else(|| with_any_length(&default.ty)));
        Some(format!("`{}` takes `{ty}`, written like its default: `{example}`", name.text))
    }

    /// The value of a param: that of its last setting, else its `default`.
    pub(super) fn param_value(&mut self, name: &Name, ty: Option<&Type>, default: &ast::Expr) -> Expr {
        let Some(position) = self.settings.iter().rposition(|setting| setting.name == name.text) else {
            let value = self.expect_or_infer(default, ty);
            let widened = ty.cloned().unwrap_or_else(|| value.ty.widened());
            return build::cast(value, widened);
        };
        if let Some(ty) = ty {
            let given = self.setting(position, default, ty, Self::expect);
            return self.coerce(given, ty);
        }
        let wanted = self.track_usage(|checker| checker.value(default, None)).0.ty.widened();
        let given = self.setting(position, default, &wanted, |checker, ast, ty| checker.value(ast, Some(ty)));
        if let Some(ty) = resized(&wanted, &given.ty) {
            return build::cast(given, ty);
        }
        // A default of `none` or `{}` leaves open what it may hold.
        let ty = wanted.join(&given.ty).filter(|_| wanted.has_unknown()).unwrap_or(wanted);
        self.coerce(given, &ty)
    }

    /// Reads the setting at `position`. A drawing or a text needs no quotes; an expression goes to `check`.
    fn setting(
        &mut self,
        position: usize,
        default: &ast::Expr,
        wanted: &Type,
        check: impl FnOnce(&mut Self, &ast::Expr, &Type) -> Expr,
    ) -> Expr {
        let text = &self.settings[position].value;
        let span = Span::new(Origin::Setting(position as u32), 0..text.len());
        // A bare drawing may be huge, and is not worth parsing.
        if let Node::Drawing(style, ..) = default.node
            && !text.contains('"')
            && text.trim() != "none"
        {
            return self.drawing(style, text, span);
        }
        let written = parse_expression(text, span.origin);
        let is_bare = !matches!(written, Ok(ast::Expr { node: Node::Text(_) | Node::Drawing(..) | Node::None, .. }));
        match (&default.node, written) {
            (Node::Drawing(style, ..), _) if is_bare => self.drawing(*style, text, span),
            (Node::Drawing(style, ..), Ok(ast::Expr { node: Node::Text(_), .. })) => {
                let inner = text.trim().trim_matches('"');
                let start = text.find(inner).unwrap_or(0);
                self.drawing(*style, inner, Span::new(span.origin, start..start + inner.len()))
            }
            _ if is_bare && wanted.present().kind() == Some(&Kind::Text) => self.literal_text(text, span),
            (_, Ok(written)) => check(self, &written, wanted),
            (_, Err(_)) if let Some(list) = bare_numbers(text, span, wanted) => check(self, &list, wanted),
            (_, Err(errors)) => errors.into_iter().fold(build::none(span), |_, error| self.fail(error)),
        }
    }

    /// The initial value of a variable: that of its last setting, else the `declared` one.
    pub(super) fn variable_value(&mut self, name: &Name, ty: Option<&Type>, declared: &ast::Expr) -> Expr {
        let declared = self.expect_or_infer(declared, ty);
        let is_for_variable = |setting: &Setting| Setting::variable(&setting.name) == Some(&name.text);
        let Some(position) = self.settings.iter().rposition(is_for_variable) else { return declared };
        let wanted = ty.cloned().unwrap_or_else(|| declared.ty.widened());
        match parse_expression(&self.settings[position].value, Origin::Setting(position as u32)) {
            Ok(written) => build::cast(self.expect(&written, &wanted), wanted),
            Err(errors) => errors.into_iter().fold(declared, |_, error| self.fail(error)),
        }
    }

    pub(super) fn drawing(&mut self, style: Style, text: &str, span: Span) -> Expr {
        if style != Style::Graph && !tilings::suits(style, self.tiling) {
            let error = Diagnostic::new(span, "all the grids of a model must have cells of one form");
            return self.fail(error.hint("draw them all as `hexes`, or all as `triangles`, or none so"));
        }
        let default = match self.context.declaration.map(|declaration| &declaration.kind) {
            Some(DeclKind::Value { value: ast::Expr { node: Node::Drawing(_, default, _), .. }, .. }) => Some(default),
            _ => None,
        };
        let context = DrawingContext {
            legend: self.current_legend().map(Arc::as_ref),
            quoted_symbols: self.syntax.quoted_symbols(),
            default: default.map(String::as_str).filter(|_| span.origin != Origin::Model),
            settings: self.settings,
        };
        match style.parse(text, &context, &self.rules.texts) {
            Ok(value) => self.drawing_literal(style, value, span),
            Err(error) => {
                let start = span.start as usize;
                let span = Span::new(span.origin, start + error.range.start..start + error.range.end);
                self.fail(Diagnostic { span, message: error.message, hints: error.hints })
            }
        }
    }

    /// Charges fuel for `value`: short rows are padded, so a short source can make a large grid.
    pub(super) fn drawing_literal(&mut self, style: Style, value: Value, span: Span) -> Expr {
        self.run(|evaluator| evaluator.charge_for_copy(&value, span));
        let ty = Type::of_drawing(style, &value);
        build::value(value, ty, span)
    }
}

/// `3 1 2` or `3, 1, 2` as a list, if that is `wanted`.
fn bare_numbers(text: &str, span: Span, wanted: &Type) -> Option<ast::Expr> {
    if !matches!(wanted, Type::Array(_) | Type::List(..)) || wanted.part(0).kind() != Some(&Kind::Int) {
        return None;
    }
    let between = |[open, close]: [char; 2]| text.trim().strip_prefix(open)?.strip_suffix(close);
    let inside = between(['[', ']']).or(between(['(', ')'])).unwrap_or(text);
    let words = inside.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty());
    let number = |word: &str| Some(ast::Expr { node: Node::Int(word.parse().ok()?), span });
    let numbers: Vec<ast::Expr> = words.map(number).collect::<Option<_>>()?;
    (numbers.len() > 1).then_some(ast::Expr { node: Node::List(numbers), span })
}

/// What a param without a type annotation may be set to, if its default is a `ty`.
fn with_any_length(ty: &Type) -> Type {
    if ty.is_list() { Type::list(with_any_length(ty.part(0))) } else { ty.widened() }
}

/// The type of a `default` at the size of what is `given`, if they differ in nothing else.
fn resized(default: &Type, given: &Type) -> Option<Type> {
    if let (Type::Grid(a, _), Type::Grid(b, _)) = (default, given) {
        return (a == b).then(|| given.clone());
    }
    if !default.is_list() || !given.is_list() {
        return None;
    }
    let (default_element, given_element) = (default.part(0), given.part(0));
    let element = if default_element.accepts(given_element) {
        default_element.join(given_element)
    } else {
        resized(default_element, given_element)
    }?;
    Some(match given {
        Type::List(_, max) => Type::List(element.into(), *max),
        _ => Type::array_of_length(given.parts().len(), element),
    })
}
