//! Slices and ends of arrays and lists. A *position* counts from 0, whatever the array is indexed by.

use super::{Checker, build};
use crate::diagnostic::Span;
use crate::limits;
use crate::syntax::ast::{self, Node};
use crate::tree::{Expr, Op};
use crate::types::{Domain, Kind, Type};

/// The ends of a slice, as they are written.
#[derive(Clone, Copy)]
pub(super) struct Ends<'a> {
    low: Option<&'a ast::Expr>,
    high: Option<&'a ast::Expr>,
    inclusive: bool,
}

impl Ends<'_> {
    /// The ends of `index`, if it is a range.
    pub fn of(index: &ast::Expr) -> Option<Ends<'_>> {
        match &index.node {
            Node::Range { low, high, inclusive } => {
                Some(Ends { low: Some(low), high: Some(high), inclusive: *inclusive })
            }
            Node::OpenRange { low, high, inclusive } => {
                Some(Ends { low: low.as_deref(), high: high.as_deref(), inclusive: *inclusive })
            }
            _ => None,
        }
    }
}

/// The elements of `whole` from the position `low` up to, but without, `high`.
pub(super) fn between(whole: Expr, [low, high]: [Expr; 2], span: Span) -> Expr {
    let ty = Type::list(whole.ty.part(0).clone());
    build::apply(Op::Slice, [whole, low, high], ty, span)
}

impl Checker<'_> {
    pub(super) fn slice(&mut self, whole: Expr, ends: Ends, span: Span) -> Expr {
        let cut = |checker: &mut Self, whole: Expr| match checker.positions(&whole, ends, span) {
            Some(ends) => between(whole, ends, span),
            None => checker.broken(span),
        };
        if ends.high.is_some() { cut(self, whole) } else { self.with(whole, span, cut) }
    }

    /// The positions that `ends` stand for. An open upper end works `whole` out once more.
    pub(super) fn positions(&mut self, whole: &Expr, ends: Ends, span: Span) -> Option<[Expr; 2]> {
        let first = match &whole.ty {
            Type::Array(array)
                if let Some(Domain { kind: Kind::Int, low, listed: None, .. }) = array.index.domain() =>
            {
                *low
            }
            Type::List(..) => 0,
            _ => {
                self.mismatch("a list, or an array indexed by a range", whole);
                return None;
            }
        };
        let mut position = |end: &ast::Expr, shift: i64| {
            build::arithmetic(Op::Subtract, self.expect(end, &Type::INT), build::int(shift, span), span)
        };
        let low = ends.low.map_or_else(|| build::int(0, span), |low| position(low, first));
        let high = ends.high.map(|high| position(high, first.saturating_sub(ends.inclusive.into())));
        Some([low, high.unwrap_or_else(|| build::length(whole.clone()))])
    }

    /// `whole` with `part` in place of what lies between two positions. Each operand is worked out several times.
    pub(super) fn spliced(&mut self, whole: Expr, [low, high]: [Expr; 2], part: Expr, span: Span) -> Expr {
        let mut statements = Vec::new();
        let room = build::length(between(whole.clone(), [low.clone(), high.clone()], span));
        let (room, given) = (self.keep(room, &mut statements), build::length(part.clone()));
        let [has, gets] = ["this slice has a length of ", ", but is given "].map(|text| self.literal_text(text, span));
        let excess = build::arithmetic(Op::Subtract, given.clone(), room.clone(), span);
        statements.push(build::bounded(excess, 0..=0, &[has, room, gets, given], span));
        let before = between(whole.clone(), [build::int(0, span), low], span);
        let after = between(whole.clone(), [high, build::length(whole.clone())], span);
        let ty = before.ty.clone();
        let joined = [part, after].into_iter().fold(before, |a, b| build::apply(Op::Concat, [a, b], ty.clone(), span));
        statements.push(self.coerce(joined, &whole.ty));
        build::block(statements, span)
    }

    /// `whole.first`, `whole.last` or `whole.without_last`, as `name` says.
    pub(super) fn at_end(&mut self, whole: Expr, name: &str, span: Span) -> Expr {
        let element = whole.ty.part(0).clone();
        self.with(build::retyped(whole, Type::list(element.clone())), span, |checker, list| {
            let end = if name == "first" { "first" } else { "last" };
            let complaint = checker.literal_text(&format!("this list is empty, so it has no {end} element"), span);
            let length = build::bounded(build::length(list.clone()), 1..=limits::ELEMENTS, &[complaint], span);
            let last = build::arithmetic(Op::Subtract, length, build::int(1, span), span);
            match name {
                "first" => {
                    build::block(vec![last, build::apply(Op::Index, [list, build::int(0, span)], element, span)], span)
                }
                "last" => build::apply(Op::Index, [list, last], element, span),
                _ => between(list, [build::int(0, span), last], span),
            }
        })
    }
}
