//! Params, and the settings that replace their values.

use super::{Checker, build};
use crate::data::Style;
use crate::diagnostic::{Diagnostic, Origin, Span};
use crate::limits;
use crate::model::Setting;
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
                let kind = self.names.get(variable).map(|&index| &self.syntax.declarations[index].kind);
                if !matches!(kind, Some(Declared::Value { role: Role::Var, .. })) {
                    self.error(span, format!("this model has no variable `{variable}`"));
                }
                continue;
            }
            let error =
                Diagnostic::new(span, format!("this model has no param `{name}`")).suggest(name, params.clone());
            self.fail(match self.names.get(name).map(|&index| &self.syntax.declarations[index].kind) {
                Some(Declared::Value { role: Role::Const, .. }) => error.hint("it is a `const`; make it a `param`"),
                Some(Declared::Value { role: Role::Var, .. }) => {
                    error.hint(format!("it is a variable; to start it elsewhere, set `var {name}`"))
                }
                _ if params.is_empty() => error.hint("it has no params at all"),
                _ => error.hint(format!("its params are {}", params.join(", "))),
            });
        }
    }

    /// The value of a param: that of its last setting, else its `default`.
    pub(super) fn param_value(&mut self, name: &Name, ty: Option<&Type>, default: &ast::Expr) -> Expr {
        let Some(position) = self.settings.iter().rposition(|setting| setting.name == name.text) else {
            let value = self.typed_or_not(default, ty);
            let widened = ty.cloned().unwrap_or_else(|| value.ty.widened());
            return build::retyped(value, widened);
        };
        let text = &self.settings[position].value;
        let span = Span::new(Origin::Setting(position as u32), 0..text.len());
        let wanted = ty.cloned().unwrap_or_else(|| self.apart(|checker| checker.value(default, None)).0.ty.widened());
        // A bare drawing may be huge, and is not worth parsing.
        if let Node::Drawing(style, ..) = default.node
            && !text.contains('"')
            && text.trim() != "none"
        {
            return self.drawing(style, text, span);
        }
        let written = parse_expression(text, span.origin);
        let is_quoted = matches!(written, Ok(ast::Expr { node: Node::Text(_) | Node::Drawing(..) | Node::None, .. }));
        let given = match (&default.node, written) {
            (Node::Drawing(style, ..), _) if !is_quoted => return self.drawing(*style, text, span),
            (Node::Drawing(style, ..), Ok(ast::Expr { node: Node::Text(_), .. })) => {
                let inner = text.trim().trim_matches('"');
                let start = text.find(inner).unwrap_or(0);
                return self.drawing(*style, inner, Span::new(span.origin, start..start + inner.len()));
            }
            _ if !is_quoted && wanted.present().kind() == Some(&Kind::Text) => self.literal_text(text, span),
            (_, Ok(written)) if ty.is_some() => return self.expect(&written, &wanted),
            (_, Ok(written)) => self.value(&written, Some(&wanted)),
            (_, Err(errors)) => return errors.into_iter().fold(build::none(span), |_, error| self.fail(error)),
        };
        match ty {
            None if is_resized(&wanted, &given.ty) => given,
            None if wanted.is_list() && given.ty.parts().len() == 0 && given.ty.is_list() && given.ty.is_vague() => {
                build::retyped(given, Type::row(0, wanted.part(0).clone()))
            }
            // A default of `none` or `{}` leaves open what it may hold.
            None if wanted.is_vague()
                && let Some(both) = wanted.join(&given.ty) =>
            {
                self.coerce(given, &both)
            }
            _ => self.coerce(given, &wanted),
        }
    }

    /// The first value of a variable: that of its last setting, else its `own`.
    pub(super) fn variable_value(&mut self, name: &Name, ty: Option<&Type>, own: &ast::Expr) -> Expr {
        let own = self.typed_or_not(own, ty);
        let is_for_it = |setting: &Setting| Setting::variable(&setting.name) == Some(&name.text);
        let Some(position) = self.settings.iter().rposition(is_for_it) else { return own };
        let wanted = ty.cloned().unwrap_or_else(|| own.ty.widened());
        match parse_expression(&self.settings[position].value, Origin::Setting(position as u32)) {
            Ok(written) => {
                let given = self.expect(&written, &wanted);
                build::retyped(given, wanted)
            }
            Err(errors) => errors.into_iter().fold(own, |_, error| self.fail(error)),
        }
    }

    pub(super) fn drawing(&mut self, style: Style, text: &str, span: Span) -> Expr {
        match style.read(text, &self.rules.texts) {
            Ok((value, ty)) => build::value(value, ty, span),
            Err(wrong) => {
                let start = span.start as usize;
                self.error(Span::new(span.origin, start + wrong.at.start..start + wrong.at.end), wrong.message)
            }
        }
    }
}

/// Whether `given` is like the default in all but size. A param with no written type may change so.
fn is_resized(default: &Type, given: &Type) -> bool {
    match (default, given) {
        (Type::Grid(a, _), Type::Grid(b, _)) => a == b,
        _ if default.is_list() && given.is_list() => {
            let (default, given) = (default.part(0), given.part(0));
            *given != Type::Unknown && (default.accepts(given) || is_resized(default, given))
        }
        _ => false,
    }
}
