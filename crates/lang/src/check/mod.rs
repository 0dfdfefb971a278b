//! Name resolution, bidirectional type checking and desugaring: from a syntax tree to a typed tree.
//!
//! Types depend on constants, so checking and constant evaluation are interleaved. A declaration is checked on its
//! first use, so their order is free. An erroneous expression has the type [`Type::Unknown`], which raises no further
//! error.
//!
//! | Word | Meaning |
//! |---|---|
//! | expected type | The type that the context suggests. It resolves enum values and cell names, and is not enforced |
//! | refuse | Make a move unavailable, as a failed `require` does |
//! | effects | What a body may do besides giving a value: store to the state, or refuse the move |
//! | usage | What some code reads and may do. It tells whether the code is constant |

mod bindings;
mod build;
mod builtins;
mod calls;
mod comparisons;
mod const_eval;
mod control;
mod declarations;
mod enums;
mod expression;
mod functions;
mod graphs;
mod grids;
mod heuristics;
mod hints;
mod indexing;
mod inline;
mod legends;
mod loops;
mod moves;
mod names;
mod operators;
mod scope;
mod settings;
mod slices;
mod statement;
mod symbols;
mod tilings;
mod type_errors;
mod types;
mod view;

use crate::data::{GridShape, Texts, Tiling, Value};
use crate::diagnostic::{Diagnostic, Origin, Span};
use crate::limits;
use crate::setting::Setting;
use crate::syntax::{Syntax, ast};
use crate::tree::{Body, Expr, Form, Op, Rules, Slot, Variable};
use crate::types::Type;
use scope::Scope;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use symbols::Symbol;
#[cfg(test)]
pub(crate) use {builtins::all_builtins, names::TYPE_NAMES};

struct Checker<'a> {
    syntax: &'a Syntax,
    settings: &'a [Setting],
    rules: Rules,
    values: Vec<Value>,
    start: Vec<Value>,
    /// The declaration of each name.
    names: HashMap<&'a str, usize>,
    /// The declarations of the enums that have each value.
    enum_values: HashMap<&'a str, Vec<usize>>,
    /// The position of each value, by the name of its enum and its own.
    enum_positions: HashMap<(&'a str, &'a str), i64>,
    /// The set of all cells, for each size of grid. All uses share one allocation.
    all_cells: HashMap<GridShape, Value>,
    /// That of the model's drawn grids, which gives `Dir` its meaning.
    tiling: Tiling,
    state_bits: u64,
    /// The locals of all bodies so far.
    locals: usize,
    symbols: Vec<Symbol>,
    context: BodyContext<'a>,
    errors: Vec<Diagnostic>,
    /// Set once a limit or an `expect` has failed: any later error would only follow from that one.
    aborted: bool,
    steps: u64,
    depth: usize,
}

/// The body being checked.
#[derive(Default)]
struct BodyContext<'a> {
    declaration: Option<&'a ast::Declaration>,
    effects: Effects,
    scope: Scope,
    locals: usize,
    usage: Usage,
    /// Whether it stores to the state where that is not allowed. This suppresses the error that it gives no value.
    has_illegal_store: bool,
}

/// What a body may do besides giving a value.
#[derive(Clone, Copy, Default)]
struct Effects {
    stores: bool,
    refuses: bool,
}

/// What some code depends on, and what it may do.
#[derive(Clone, Default)]
struct Usage {
    params: BTreeSet<usize>,
    /// Where it first reads a variable.
    state: Option<Span>,
    /// The oldest local that it reads or stores, and where.
    local: Option<(usize, Span)>,
    refuses: bool,
    /// Whether it has an error, and so must not run.
    has_error: bool,
}

impl Usage {
    fn add(&mut self, more: &Usage) {
        self.params.extend(&more.params);
        self.state = self.state.or(more.state);
        self.local = self.local.into_iter().chain(more.local).min();
        self.refuses |= more.refuses;
        self.has_error |= more.has_error;
    }
}

/// Rules, with the value of each constant and the initial value of each variable.
pub(crate) struct Checked {
    pub rules: Rules,
    pub values: Vec<Value>,
    pub start: Vec<Value>,
}

pub(crate) fn model(syntax: &Syntax, settings: &[Setting]) -> Result<Checked, Vec<Diagnostic>> {
    let mut checker = Checker::new(syntax, settings);
    // Values go first, so that variables keep the order in which they are declared, wherever they are first used.
    let is_early = |&index: &usize| {
        matches!(syntax.declarations[index].kind, ast::DeclKind::Value { .. } | ast::DeclKind::Expect { .. })
    };
    let all = 0..syntax.declarations.len();
    for declaration in all.clone().filter(is_early).chain(all) {
        checker.resolve(declaration, Span::default());
    }
    checker.explain_settings();
    let Checker { rules, values, start, mut errors, .. } = checker;
    errors.extend(tilings::unlike_outlines(&rules, &values));
    errors.sort_by_key(|error| error.span);
    errors.dedup();
    if errors.is_empty() { Ok(Checked { rules, values, start }) } else { Err(errors) }
}

/// The condition that each variable has its value in `state`.
pub(crate) fn is_state(rules: &Rules, state: &[Value]) -> Body {
    let is_equal = |(index, (variable, value)): (usize, (&Variable, &Value))| {
        let (ty, span) = (variable.ty.clone(), variable.span);
        let read = Expr { form: Form::Read(Slot::Variable(index)), ty: ty.clone(), span };
        build::predicate(Op::Equal, read, build::value(value.clone(), ty, span), span)
    };
    let parts = rules.variables.iter().zip(state).enumerate().map(is_equal).collect();
    let expr = build::balanced(parts, build::and).unwrap_or_else(|| build::boolean(true, Span::default()));
    Body { expr, locals: 0, params: BTreeSet::new(), reads_state: true }
}

/// The value of one constant or param, whatever is wrong elsewhere in the model.
pub(crate) fn constant(syntax: &Syntax, settings: &[Setting], name: &str) -> Option<(Value, Arc<Texts>)> {
    let mut checker = Checker::new(syntax, settings);
    let Symbol::Constant(index) = checker.resolve(*checker.names.get(name)?, Span::default()) else { return None };
    Some((checker.values.swap_remove(index), checker.rules.texts))
}

impl<'a> Checker<'a> {
    fn new(syntax: &'a Syntax, settings: &'a [Setting]) -> Checker<'a> {
        let mut checker = Checker {
            syntax,
            settings,
            rules: Rules::default(),
            values: Vec::new(),
            start: Vec::new(),
            names: HashMap::new(),
            enum_values: HashMap::new(),
            enum_positions: HashMap::new(),
            all_cells: HashMap::new(),
            tiling: tilings::of_model(syntax),
            state_bits: 0,
            locals: 0,
            symbols: vec![Symbol::Unchecked; syntax.declarations.len()],
            context: BodyContext::default(),
            errors: Vec::new(),
            aborted: false,
            steps: 0,
            depth: 0,
        };
        checker.collect_names();
        checker.check_setting_names();
        checker.check_legends();
        checker
    }

    /// Records an error, and returns a placeholder expression.
    fn fail(&mut self, error: Diagnostic) -> Expr {
        let span = error.span;
        if !self.aborted {
            self.errors.push(error);
            self.aborted = self.errors.len() >= limits::ERRORS;
        }
        self.error_expr(span)
    }

    fn error(&mut self, span: Span, message: impl Into<String>) -> Expr {
        self.fail(Diagnostic::new(span, message))
    }

    /// A placeholder for an expression whose error is already recorded, or for an element of `[]`, `{}` or `none`.
    fn error_expr(&mut self, span: Span) -> Expr {
        if self.errors.is_empty() {
            let error = Diagnostic::new(span, "the type of this cannot be told, since it comes from nothing");
            self.errors.push(error.hint("state a type for the `[]`, `{}` or `none` that it comes from"));
        }
        self.context.usage.has_error = true;
        build::value(Value::None, Type::Unknown, span)
    }

    fn describe(&self, ty: &Type) -> String {
        self.rules.texts.describe(ty)
    }

    /// The text at `span`, in the model or in a setting.
    fn source_at(&self, span: Span) -> &'a str {
        match span.origin {
            Origin::Model => &self.syntax.source[span.range()],
            Origin::Setting(position) => &self.settings[position as usize].value[span.range()],
        }
    }

    /// Runs `check` and reports what it used, without adding that to the code around it.
    fn track_usage<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> (T, Usage) {
        let (outer, first_inner_local) = (std::mem::take(&mut self.context.usage), self.context.locals);
        let checked = check(self);
        let mut usage = std::mem::replace(&mut self.context.usage, outer);
        usage.local = usage.local.filter(|(local, _)| *local < first_inner_local);
        (checked, usage)
    }

    /// Checks a body that may use the locals now in scope, which are its parameters.
    fn body(&mut self, effects: Effects, check: impl FnOnce(&mut Self) -> Expr) -> (Body, Usage) {
        let outer = std::mem::replace(&mut self.context.effects, effects);
        let (expr, usage) = self.track_usage(|checker| checker.scoped(check));
        self.context.effects = outer;
        let (params, reads_state) = (usage.params.clone(), usage.state.is_some());
        (Body { expr, locals: self.context.locals, params, reads_state }, usage)
    }

    /// Runs `check` one level deeper. The depth limit spans expressions and the declarations that they use.
    fn nested<T>(&mut self, span: Span, check: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        const MAX_DEPTH: usize = 4 * limits::NESTING;
        if self.depth >= MAX_DEPTH {
            let error = Diagnostic::new(span, format!("declarations wait on each other more than {MAX_DEPTH} deep"));
            self.fail(error.hint("declare each name before it is used"));
            self.aborted = true;
        }
        if !self.aborted && unmaze_limits::grow(64, || 0).is_err() {
            self.error(span, "checking was stopped here by a limit");
            self.aborted = true;
        }
        if self.aborted {
            return None;
        }
        self.depth += 1;
        let checked = limits::with_stack(|| check(self));
        self.depth -= 1;
        checked
    }
}
