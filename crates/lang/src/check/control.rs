//! `if` and `match`.

use super::types::range_between;
use super::{Checker, build};
use crate::data::Value;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{self, Arm, Comparison, Node};
use crate::tree::{Expr, Form, Op};
use crate::types::Type;
use std::collections::HashSet;

/// The values that a `match` has arms for.
#[derive(Default)]
struct Covered {
    values: HashSet<Value>,
    ranges: Vec<(i64, i64)>,
}

impl Covered {
    fn first_missing(mut self, ty: &Type) -> Option<Value> {
        if matches!(ty, Type::Optional(_)) && !self.values.contains(&Value::None) {
            return Some(Value::None);
        }
        let ty = ty.present();
        let Some(domain) = ty.domain() else { return ty.values().find(|value| !self.values.contains(value)) };
        let singles = self.values.iter().filter(|value| **value != Value::None);
        self.ranges.extend(singles.map(|value| (value.int(), value.int())));
        self.ranges.sort_unstable();
        let mut next = domain.least_from(i64::MIN)?;
        for (low, high) in self.ranges {
            if low <= next && next <= high {
                next = domain.least_from(high.checked_add(1)?)?;
            }
        }
        Some(Value::Int(next))
    }
}

/// `n % 3` is 0, 1 or 2, so those arms cover it.
fn narrowed(subject: Expr) -> Expr {
    let Form::Apply(Op::Remainder, operands) = &subject.form else { return subject };
    let Form::Value(Value::Int(divisor @ 1..)) = operands[1].form else { return subject };
    build::retyped(subject, Type::range(0, divisor - 1))
}

impl Checker<'_> {
    /// Checks one branch, and widens `common` to hold it.
    fn branch(&mut self, ast: &ast::Expr, hint: Option<&Type>, common: &mut Type) -> Expr {
        let branch = match hint {
            Some(Type::Nothing) => return self.scoped(|checker| checker.statement(ast)),
            _ => self.scoped(|checker| checker.expression(ast, hint.or(Some(&*common).filter(|ty| !ty.is_vague())))),
        };
        let is_empty = *common == Type::Nothing || branch.ty == Type::Nothing;
        *common = if is_empty { Type::Nothing } else { self.joined(common, &branch) };
        branch
    }

    pub(super) fn conditional(
        &mut self,
        condition: &ast::Expr,
        then: &ast::Expr,
        otherwise: Option<&ast::Expr>,
        hint: Option<&Type>,
        span: Span,
    ) -> Expr {
        let condition = self.expect(condition, &Type::BOOL);
        let mut ty = if hint == Some(&Type::Nothing) || otherwise.is_none() { Type::Nothing } else { Type::Unknown };
        let written: Vec<_> = [then].into_iter().chain(otherwise).collect();
        let mut branches = self.settled_first(&written, |checker, ast| checker.branch(ast, hint, &mut ty)).into_iter();
        let [then, otherwise] = [(); 2].map(|()| branches.next().unwrap_or_else(|| build::block(Vec::new(), span)));
        build::branch(condition, then, otherwise, ty, span)
    }

    pub(super) fn choice(&mut self, subject: &ast::Expr, arms: &[Arm], hint: Option<&Type>, span: Span) -> Expr {
        let (subject, mut statements) = (narrowed(self.value(subject, None)), Vec::new());
        let subject = self.keep(subject, &mut statements);
        let mut ty = if hint == Some(&Type::Nothing) { Type::Nothing } else { Type::Unknown };
        let (mut covered, mut cases) = (Some(Covered::default()), Vec::new());
        for (position, arm) in arms.iter().enumerate() {
            if arm.patterns.is_empty() {
                covered = None;
                if let Some(next) = arms.get(position + 1) {
                    self.error(next.body.span, "this arm comes after `_`, so it can never run");
                }
            }
            let tests: Vec<Expr> =
                arm.patterns.iter().map(|pattern| self.pattern(&subject, pattern, &mut covered)).collect();
            cases.push(build::balanced(tests, build::or));
        }
        let bodies: Vec<_> = arms.iter().map(|arm| &arm.body).collect();
        let bodies = self.settled_first(&bodies, |checker, ast| checker.branch(ast, hint, &mut ty));
        let mut cases: Vec<_> = cases.into_iter().zip(bodies).collect();
        if let Some(covered) = covered.filter(|_| subject.ty != Type::Unknown) {
            self.exhaustive(covered, &subject);
        }
        // The arms cover everything, so the last needs no test.
        let last = cases.pop().map_or_else(|| build::block(Vec::new(), span), |(_, body)| body);
        let chain = cases.into_iter().rev().fold(last, |otherwise, (test, body)| {
            build::branch(test.unwrap_or_else(|| build::truth(true, span)), body, otherwise, ty.clone(), span)
        });
        statements.push(chain);
        Expr { ty, ..build::block(statements, span) }
    }

    /// The test for one pattern. After a mistake, `covered` is no longer kept.
    fn pattern(&mut self, subject: &Expr, pattern: &ast::Expr, covered: &mut Option<Covered>) -> Expr {
        let span = pattern.span;
        if subject.ty == Type::Unknown {
            return self.broken(span);
        }
        if let Node::Range { low, high, inclusive } = &pattern.node {
            let test = self.range_pattern(subject, [low, high], *inclusive, span);
            match (&test, covered.as_mut()) {
                (Some((_, range)), Some(covered)) => {
                    covered.ranges.extend(range.domain().map(|range| (range.low, range.high)))
                }
                _ => *covered = None,
            }
            return test.map_or_else(|| self.broken(span), |(test, _)| test);
        }
        let Some((value, ty)) = self.constant(|checker| checker.value(pattern, Some(&subject.ty))) else {
            *covered = None;
            return self.broken(span);
        };
        match covered {
            Some(covered) if subject.ty.join(&ty).is_some() => drop(covered.values.insert(value.clone())),
            _ => *covered = None,
        }
        self.comparison(Comparison::Equal, subject.clone(), build::value(value, ty, span), span)
    }

    /// The test for a range, and the range.
    fn range_pattern(
        &mut self,
        subject: &Expr,
        ends: [&ast::Expr; 2],
        inclusive: bool,
        span: Span,
    ) -> Option<(Expr, Type)> {
        if !Type::INT.accepts(subject.ty.present()) {
            self.error(span, format!("`{}` cannot be compared with a range", self.describe(&subject.ty)));
            return None;
        }
        let [low, high] = self.constant_ends(ends)?;
        let test = self.between(subject.clone(), [low, high].map(|end| build::int(end, span)), inclusive, span);
        Some((test, range_between(low, high, inclusive)))
    }

    fn exhaustive(&mut self, covered: Covered, subject: &Expr) {
        let message = match subject.ty.count() {
            None => format!("this `match` does not cover every `{}`", self.describe(&subject.ty)),
            Some(_) => match covered.first_missing(&subject.ty) {
                Some(missing) => {
                    format!("this `match` has no arm for `{}`", self.rules.texts.write(&missing, &subject.ty))
                }
                None => return,
            },
        };
        self.fail(Diagnostic::new(subject.span, message).hint("add an arm, or `_ => …` for all the rest"));
    }
}
