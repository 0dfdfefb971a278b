//! Params, and the settings that replace their values.

use super::{Checker, build};
use crate::data::{Style, Value};
use crate::diagnostic::{Diagnostic, Origin, Span, shortened};
use crate::limits;
use crate::setting::Setting;
use crate::syntax::ast::{self, Declared, Name, Node, Role};
use crate::syntax::parse_expression;
use crate::tree::Expr;
use crate::types::{Kind, Type};

impl Checker<'_> {
    pub(super) fn check_setting_names(&mut self) {
        let params: Vec<&str> = self.syntax.params().map(|(name, _)| name).collect();
        if let Some(extra) = params.get(limits::PARAMS) {
            let span = self.syntax.declarations[self.names[extra]].span;
            self.error(span, format!("this makes more than the limit of {} params", limits::PARAMS));
            self.has_given_up = true;
        }
        for (position, setting) in self.settings.iter().enumerate() {
            let name = setting.name.as_str();
            if params.contains(&name) {
                continue;
            }
            let span = Span::new(Origin::Setting(position as u32), 0..0);
            if let Some(variable) = Setting::variable(name) {
                if !matches!(self.written(variable), Some(Declared::Value { role: Role::Var, .. })) {
                    self.error(span, format!("this model has no variable `{variable}`"));
                }
                continue;
            }
            let error =
                Diagnostic::new(span, format!("this model has no param `{name}`")).suggest(name, params.clone());
            self.fail(match self.written(name) {
                Some(Declared::Value { role: Role::Const, .. }) => error.hint("it is a `const`; make it a `param`"),
                Some(Declared::Value { role: Role::Var, .. }) => {
                    error.hint(format!("it is a variable; to start it elsewhere, set `var {name}`"))
                }
                _ if params.is_empty() => error.hint("it has no params at all"),
                _ => error.hint(format!("its params are {}", params.join(", "))),
            });
        }
    }

    /// Adds to the first error in each param's setting what the param takes. A drawing's errors say enough.
    pub(super) fn explain_settings(&mut self) {
        for position in 0..self.errors.len() {
            let origin = self.errors[position].span.origin;
            let Origin::Setting(setting) = origin else { continue };
            if let Some(Declared::Value { role: Role::Param, name, ty, value }) =
                self.written(&self.settings[setting as usize].name)
                && !matches!(value.node, Node::Drawing(..))
                && self.errors[..position].iter().all(|earlier| earlier.span.origin != origin)
            {
                let errors = self.errors.len();
                let usage = self.usage(name, ty.as_ref(), value);
                self.errors.truncate(errors);
                self.errors[position].hints.extend(usage);
            }
        }
    }

    fn usage(&mut self, name: &Name, ty: Option<&ast::Expr>, default: &ast::Expr) -> Option<String> {
        let stated = ty.map(|ty| self.ty(ty));
        let (default, uses) = self.apart(|checker| checker.typed_or_not(default, stated.as_ref()));
        let value = self.evaluate(&default, &uses)?;
        let example = shortened(&self.rules.texts.write(&value, &default.ty));
        let ty = self.describe(&stated.unwrap_or_else(|| of_any_length(&default.ty)));
        Some(format!("`{}` takes `{ty}`, written like its default: `{example}`", name.text))
    }

    /// The value of a param: that of its last setting, else its `default`.
    pub(super) fn param_value(&mut self, name: &Name, ty: Option<&Type>, default: &ast::Expr) -> Expr {
        let Some(position) = self.settings.iter().rposition(|setting| setting.name == name.text) else {
            let value = self.typed_or_not(default, ty);
            let widened = ty.cloned().unwrap_or_else(|| value.ty.widened());
            return build::retyped(value, widened);
        };
        if let Some(ty) = ty {
            let given = self.setting(position, default, ty, Self::expect);
            return self.coerce(given, ty);
        }
        let wanted = self.apart(|checker| checker.value(default, None)).0.ty.widened();
        let given = self.setting(position, default, &wanted, |checker, ast, hint| checker.value(ast, Some(hint)));
        if let Some(ty) = resized(&wanted, &given.ty) {
            return build::retyped(given, ty);
        }
        // A default of `none` or `{}` leaves open what it may hold.
        let ty = wanted.join(&given.ty).filter(|_| wanted.is_vague()).unwrap_or(wanted);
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
            (_, Err(errors)) => errors.into_iter().fold(build::none(span), |_, error| self.fail(error)),
        }
    }

    /// The first value of a variable: that of its last setting, else its `own`.
    pub(super) fn variable_value(&mut self, name: &Name, ty: Option<&Type>, own: &ast::Expr) -> Expr {
        let own = self.typed_or_not(own, ty);
        let is_for_it = |setting: &Setting| Setting::variable(&setting.name) == Some(&name.text);
        let Some(position) = self.settings.iter().rposition(is_for_it) else { return own };
        let wanted = ty.cloned().unwrap_or_else(|| own.ty.widened());
        match parse_expression(&self.settings[position].value, Origin::Setting(position as u32)) {
            Ok(written) => build::retyped(self.expect(&written, &wanted), wanted),
            Err(errors) => errors.into_iter().fold(own, |_, error| self.fail(error)),
        }
    }

    pub(super) fn drawing(&mut self, style: Style, text: &str, span: Span) -> Expr {
        match style.read(text, &self.rules.texts) {
            Ok(value) => self.drawn(style, value, span),
            Err(wrong) => {
                let start = span.start as usize;
                self.error(Span::new(span.origin, start + wrong.at.start..start + wrong.at.end), wrong.message)
            }
        }
    }

    /// Pays for a new `value`: short rows are filled out, so a few words can make a large grid.
    pub(super) fn drawn(&mut self, style: Style, value: Value, span: Span) -> Expr {
        self.run(|machine| machine.pay_for_copy(&value, span));
        let ty = Type::drawn(style, &value);
        build::value(value, ty, span)
    }
}

/// What a param without a written type may be set to, if its default is a `ty`.
fn of_any_length(ty: &Type) -> Type {
    if ty.is_list() { Type::list(of_any_length(ty.part(0))) } else { ty.widened() }
}

/// The type of a `default` at the size of what is `given`, if they differ in nothing else.
fn resized(default: &Type, given: &Type) -> Option<Type> {
    if let (Type::Grid(a, _), Type::Grid(b, _)) = (default, given) {
        return (a == b).then(|| given.clone());
    }
    if !default.is_list() || !given.is_list() {
        return None;
    }
    let (usual, found) = (default.part(0), given.part(0));
    let element = if usual.accepts(found) { usual.join(found) } else { resized(usual, found) }?;
    Some(match given {
        Type::List(_, most) => Type::List(element.into(), *most),
        _ => Type::row(given.parts().len(), element),
    })
}
