//! The model, with a function added at its end for each expression and range in the options.
//!
//! So they see all that the model declares, and the checker reports their mistakes.

use super::figures::{FIGURES, FIRST_HIDDEN_BY_ANY_NAME, Figure};
use crate::error::{Error, ErrorKind, Place, Result};
use crate::generate::options::{GenerateOptions, Objective};
use crate::puzzle::Rules;
use std::ops::Range;
use unmaze_lang::tree::Body;
use unmaze_lang::{Diagnostic, Model, Origin, Setting, Syntax};

/// What an added function stands for. A number is a position in the options.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Condition(usize),
    Score,
    Range(usize),
}

struct AddedFunction {
    role: Role,
    option: &'static str,
    /// The bytes of the whole function, and those of the option's text in it.
    whole: Range<usize>,
    text: Range<usize>,
}

pub(crate) struct ExtendedModel<'a> {
    rules: &'a Rules,
    syntax: Syntax,
    functions: Vec<AddedFunction>,
    /// Whether the options ask for a range of difficulty.
    pub is_graded: bool,
}

impl<'a> ExtendedModel<'a> {
    /// `ranges` are those that are written in the language, by their positions in the options.
    pub fn new(rules: &'a Rules, options: &GenerateOptions, ranges: &[(usize, &str)]) -> Result<ExtendedModel<'a>> {
        let (mut source, mut functions) = (rules.syntax().source().to_owned(), Vec::new());
        let mut add = |role: Role, option: &'static str, [before, text, after]: [&str; 3]| {
            let first = source.len();
            source += &format!("\nfn option_{}_of_generate{before}", functions.len());
            let start = source.len();
            source += &format!("{text}{after}\n");
            functions.push(AddedFunction { role, option, whole: first..source.len(), text: start..start + text.len() });
        };
        let parameter = |(position, figure): (usize, &Figure)| {
            let is_taken = rules.syntax().params().any(|(param, _)| param == figure.name)
                || position >= FIRST_HIDDEN_BY_ANY_NAME && rules.syntax().initializer(figure.name).is_some();
            let prefix = if is_taken { "its_" } else { "" };
            format!("{prefix}{}: {}", figure.name, if figure.is_bool { "bool" } else { "int" })
        };
        let figures = FIGURES.iter().enumerate().map(parameter).collect::<Vec<_>>().join(", ");
        for (position, condition) in options.conditions.iter().enumerate() {
            add(Role::Condition(position), "--where", [&format!("({figures}) -> bool {{\n"), condition, "\n}"]);
        }
        if let Some(objective) = &options.objective {
            let (option, score) = match objective {
                Objective::Maximize(score) => ("--maximize", score),
                Objective::Minimize(score) => ("--minimize", score),
            };
            add(Role::Score, option, [&format!("({figures}) -> int {{\n"), score, "\n}"]);
        }
        for &(position, range) in ranges {
            let is_list = !range.contains("..") && !range.contains('{');
            let (before, after) = if is_list { ("(x: {", "}) { x }") } else { ("(x: ", ") { x }") };
            add(Role::Range(position), "--vary", [before, range, after]);
        }
        let syntax = Syntax::parse(&source).map_err(|errors| placed_error(rules, &source, &functions, &errors[0]))?;
        Ok(ExtendedModel { rules, syntax, functions, is_graded: options.difficulty.is_some() })
    }

    /// Checks the model with the given settings, and then some `changes`.
    pub fn check(&self, changes: Vec<Setting>) -> Result<Model, Diagnostic> {
        let settings = [self.rules.settings().to_vec(), changes].concat();
        Model::check(&self.syntax, &settings).map_err(|mut errors| errors.swap_remove(0))
    }

    /// Places an error of a check without changes.
    pub fn error(&self, error: &Diagnostic) -> Error {
        placed_error(self.rules, self.syntax.source(), &self.functions, error)
    }

    /// The function that has this role.
    pub fn body<'m>(&self, model: &'m Model, role: Role) -> Option<&'m Body> {
        let bytes = &self.functions.iter().find(|added| added.role == role)?.whole;
        let mut bodies = model.functions.iter().rev().filter_map(|function| function.body.as_ref());
        bodies.find(|body| bytes.contains(&body.expr.span.range().start))
    }
}

/// Points an error into the option that caused it, or else into the model.
fn placed_error(rules: &Rules, source: &str, functions: &[AddedFunction], error: &Diagnostic) -> Error {
    let bytes = error.span.range();
    let added = functions.iter().rfind(|added| added.whole.start <= bytes.start);
    let Some(AddedFunction { option, text, role, .. }) = added.filter(|_| error.span.origin == Origin::Model) else {
        return rules.error(error.clone());
    };
    let within = |byte: usize| byte.clamp(text.start, text.end) - text.start;
    let place = Place::new(option, &source[text.clone()], within(bytes.start)..within(bytes.end));
    let message = if bytes.start >= text.end { "this ends too soon" } else { &error.message };
    let names = FIGURES.map(|figure| figure.name).join(", ");
    let scope = (!matches!(role, Role::Range(_))).then(|| format!("this sees the params, and the figures {names}"));
    Error::new(ErrorKind::Input, message).at(place).hints(error.hints.iter().cloned().chain(scope))
}
