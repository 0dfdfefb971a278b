//! A condition as a tree of comparisons, with a measure of how far it is from holding.
//!
//! The measure is the branch distance of search-based testing (Korel, "Automated Software Test Data Generation", 1990),
//! on a logarithmic scale: the parts of an `and` add up, and an `or` takes the least.

use super::figures::{FIGURES, Figures};
use crate::generate::log_scale::{log2, signed_log2};
use unmaze_lang::tree::{Body, Expr, Fold, Form, Op, Slot};
use unmaze_lang::{Diagnostic, Kind, Model, Type, Value};

/// The violation of a condition that is false, and is no comparison.
const FALSE_VIOLATION: f64 = 0.5;
/// Is added to the violation of a false comparison, so that it is never 0.
const MIN_VIOLATION: f64 = 0.01;

/// An operand of a condition, or the score.
#[derive(Clone)]
pub(super) enum Term {
    Figure(usize),
    Number(i64),
    Other(Box<Body>),
}

#[derive(Clone)]
pub(super) enum Condition {
    /// Whether the first is less than the second, and whether that is wanted.
    Less(Term, Term, bool),
    Equal(Term, Term),
    /// A `bool`, and the value that is wanted.
    Is(Term, bool),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

/// Where an expression stands: in a function, after some statements.
#[derive(Clone)]
pub(super) struct Scope<'a> {
    body: &'a Body,
    before: Vec<&'a Expr>,
}

impl<'a> Scope<'a> {
    pub fn new(body: &'a Body) -> Scope<'a> {
        Scope { body, before: Vec::new() }
    }

    /// The condition that `expr` is `wanted`.
    pub fn condition(mut self, expr: &'a Expr, wanted: bool) -> Condition {
        let is = |part: &Expr, truth: bool| matches!(&part.form, Form::Value(value) if *value == truth.into());
        let is_number = |part: &Expr| part.ty.kind() == Some(&Kind::Int);
        let both = |a: &'a Expr, b: &'a Expr, is_all: bool| {
            let parts = [a, b].map(|part| unmaze_lang::limits::with_stack(|| self.clone().condition(part, wanted)));
            if is_all { Condition::All(parts.into()) } else { Condition::Any(parts.into()) }
        };
        match &expr.form {
            Form::Block(statements) if let Some((last, before)) = statements.split_last() => {
                self.before.extend(before);
                self.condition(last, wanted)
            }
            // The checker writes `and` and `or` as `if`.
            Form::If(parts) if is(&parts[2], false) => both(&parts[0], &parts[1], wanted),
            Form::If(parts) if is(&parts[1], true) => both(&parts[0], &parts[2], !wanted),
            Form::Apply(Op::Not, parts) => self.condition(&parts[0], !wanted),
            Form::Apply(Op::Less, parts) => Condition::Less(self.term(&parts[0]), self.term(&parts[1]), wanted),
            Form::Apply(Op::Equal, parts) if wanted && parts.iter().all(is_number) => {
                Condition::Equal(self.term(&parts[0]), self.term(&parts[1]))
            }
            Form::Fold(Fold::All, clauses, each) if wanted => {
                let fails = Expr { form: Form::Apply(Op::Not, vec![(**each).clone()]), ..(**each).clone() };
                let failures =
                    Expr { form: Form::Fold(Fold::Sum, clauses.clone(), fails.into()), ty: Type::INT, span: expr.span };
                Condition::Equal(self.term(&failures), Term::Number(0))
            }
            _ => Condition::Is(self.term(expr), wanted),
        }
    }

    pub fn term(&self, expr: &Expr) -> Term {
        match &expr.form {
            Form::Block(only) if only.len() == 1 => self.term(&only[0]),
            Form::Value(value) => Term::Number(value.int()),
            Form::Read(Slot::Local(figure)) if *figure < FIGURES.len() => Term::Figure(*figure),
            _ => {
                let statements = self.before.iter().copied().chain([expr]).cloned().collect();
                let expr = Expr { form: Form::Block(statements), ty: expr.ty.clone(), span: expr.span };
                let Body { locals, params, reads_state, .. } = self.body;
                Term::Other(Body { expr, locals: *locals, params: params.clone(), reads_state: *reads_state }.into())
            }
        }
    }
}

impl Term {
    pub fn value(&self, model: &Model, figures: &Figures) -> Result<i64, Diagnostic> {
        match self {
            Term::Figure(figure) => Ok(figures[*figure]),
            Term::Number(number) => Ok(*number),
            Term::Other(body) => Ok(model.evaluate(body, &figures.map(Value::Int), model.start())?.int()),
        }
    }

    /// A bit for each figure that it reads.
    pub fn figures(&self) -> u64 {
        let mut figures = 0;
        match self {
            Term::Figure(figure) => figures = 1 << figure,
            Term::Number(_) => {}
            Term::Other(body) => body.expr.walk(&mut |part| match part.form {
                Form::Read(Slot::Local(figure)) if figure < FIGURES.len() => figures |= 1 << figure,
                _ => {}
            }),
        }
        figures
    }
}

impl Condition {
    pub fn terms(&self) -> Vec<&Term> {
        match self {
            Condition::Less(a, b, _) | Condition::Equal(a, b) => vec![a, b],
            Condition::Is(term, _) => vec![term],
            Condition::All(parts) | Condition::Any(parts) => parts.iter().flat_map(Condition::terms).collect(),
        }
    }

    /// A bit for each figure that it reads.
    pub fn figures(&self) -> u64 {
        self.terms().into_iter().fold(0, |all, term| all | term.figures())
    }
}

/// Measures the violations of one candidate.
pub(super) struct Violations<'a> {
    pub model: &'a Model,
    pub figures: &'a Figures,
    /// Whether two numbers are as far apart as their difference, rather than their ratio.
    pub is_absolute: bool,
}

impl Violations<'_> {
    /// Adds those of `conditions` to `so_far`.
    pub fn sum(&self, conditions: &[Condition], so_far: f64) -> Result<f64, Diagnostic> {
        // The language's `and` stops at a false part, so an error after one does not count.
        conditions.iter().try_fold(so_far, |sum, condition| match self.of(condition) {
            Err(_) if sum > 0.0 => Ok(sum + FALSE_VIOLATION),
            violation => Ok(sum + violation?),
        })
    }

    fn of(&self, condition: &Condition) -> Result<f64, Diagnostic> {
        let value = |term: &Term| term.value(self.model, self.figures);
        let distance = |holds: bool, a: i64, b: i64| match (holds, self.is_absolute) {
            (true, _) => 0.0,
            (_, true) => MIN_VIOLATION + log2(1.0 + a.abs_diff(b) as f64),
            (_, false) => MIN_VIOLATION + (signed_log2(a) - signed_log2(b)).abs(),
        };
        Ok(match condition {
            Condition::Less(a, b, wanted) => {
                let (a, b) = (value(a)?, value(b)?);
                distance((a < b) == *wanted, a, b.saturating_sub((*wanted).into()))
            }
            Condition::Equal(a, b) => {
                let (a, b) = (value(a)?, value(b)?);
                distance(a == b, a, b)
            }
            Condition::Is(term, wanted) => FALSE_VIOLATION * f64::from((value(term)? != 0) != *wanted),
            Condition::All(parts) => self.sum(parts, 0.0)?,
            Condition::Any(parts) => {
                let mut least = f64::MAX;
                for part in parts {
                    if least > 0.0 {
                        least = self.of(part)?.min(least);
                    }
                }
                least
            }
        })
    }
}
