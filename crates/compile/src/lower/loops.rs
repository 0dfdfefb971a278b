//! `for` loops, unrolled. Where the state decides whether a turn is taken, the turn runs under that condition.
//!
//! One between ends that may lie far apart stays a loop, if it gathers no more than a number.

use super::sym::Sym;
use super::{Halt, Lowerer, Lowering};
use crate::ir::{Binary, FALSE, Node, TRUE};
use crate::layout::Site;
use unmaze_lang::Value;
use unmaze_lang::limits::with_stack;
use unmaze_lang::tree::{Clause, Expr, Fold, Slot, Source};

/// The most turns that are unrolled between ends that are not known, where a loop would do.
const MOST_UNSURE_TURNS: i64 = 1024;

struct Gathering<'a> {
    whole: &'a Expr,
    fold: Fold,
    body: &'a Expr,
    /// Whether each turn is taken, and the body's value in it.
    turns: Vec<(Node, Sym)>,
    /// Whether a loop that stops early has not stopped yet.
    goes_on: Node,
    total: Node,
}

/// The numbers from `low` on that are `below` the upper end, by `<` or by `<=`.
#[derive(Clone, Copy)]
struct Span {
    low: Node,
    high: Node,
    below: Binary,
}

impl Lowerer<'_> {
    pub(super) fn fold(&mut self, fold: Fold, clauses: &[Clause], body: &Expr, whole: &Expr) -> Lowering {
        let mut run = Gathering { whole, fold, body, turns: Vec::new(), goes_on: TRUE, total: FALSE };
        self.clauses(clauses, TRUE, &mut run)?;
        let nothing = Sym::Known(Value::None);
        match fold {
            Fold::Each => Ok(nothing),
            Fold::All => Ok(self.scalar(run.goes_on)),
            Fold::Any => {
                let has_stopped = self.graph.not(run.goes_on);
                Ok(self.scalar(has_stopped))
            }
            Fold::Sum => Ok(self.scalar(run.total)),
            Fold::First => {
                run.turns.iter().rev().try_fold(nothing, |rest, (is_taken, value)| self.merge(*is_taken, value, &rest))
            }
            Fold::Min | Fold::Max => {
                self.extreme(if fold == Fold::Min { Binary::Min } else { Binary::Max }, &run.turns)
            }
            Fold::List => self.appended(run.turns),
            Fold::Set => self.set_of(&run.turns, &whole.ty),
            Fold::Union => {
                let empty = Sym::Known(Value::set(Vec::new()));
                run.turns.iter().try_fold(empty.clone(), |all, (is_taken, set)| {
                    let set = self.merge(*is_taken, set, &empty)?;
                    self.union(&all, &set)
                })
            }
        }
    }

    /// Runs the turns that `clauses` lead to. `is_taken` is what the clauses before them ask.
    fn clauses(&mut self, clauses: &[Clause], is_taken: Node, run: &mut Gathering) -> Lowering<()> {
        let Some((clause, rest)) = clauses.split_first() else { return self.gather(is_taken, run) };
        let (local, source) = match clause {
            Clause::For(local, source) => (*local, source),
            Clause::If(condition) => {
                let condition = self.truth(condition)?;
                return self.go_in(condition, rest, is_taken, run);
            }
        };
        let turns = match source {
            Source::Type(ty) => {
                self.spend(ty.count().unwrap_or(0).min(u32::MAX.into()) as usize)?;
                ty.values().map(|value| (TRUE, Sym::Known(value))).collect()
            }
            Source::Range(ends, is_inclusive) => {
                let (low, high) = (self.truth(&ends[0])?, self.truth(&ends[1])?);
                let span = Span { low, high, below: if *is_inclusive { Binary::AtMost } else { Binary::Less } };
                if let Some(changed) = self.changes_if_looped(span, run) {
                    return self.count_through(span, local, rest, &changed, run);
                }
                self.numbers(span)?
            }
            Source::Items(whole) => {
                let whole = self.eval(whole)?;
                if whole.is_set() { self.members(&whole)? } else { self.elements(&whole)? }
            }
        };
        for (condition, value) in turns {
            self.env.locals[local] = Some(value);
            self.go_in(condition, rest, is_taken, run)?;
        }
        self.env.locals[local] = None;
        Ok(())
    }

    /// Runs the turns that `rest` leads to, where `condition` holds and the loop has not stopped.
    fn go_in(&mut self, condition: Node, rest: &[Clause], is_taken: Node, run: &mut Gathering) -> Lowering<()> {
        let (is_taken, runs) = (self.graph.and(is_taken, condition), self.graph.and(run.goes_on, condition));
        self.when(runs, |lowerer| with_stack(|| lowerer.clauses(rest, is_taken, run))).map(drop)
    }

    /// The least and the greatest number that a span may have, and whether its ends are just those.
    fn extent(&self, Span { low, high, .. }: Span) -> (i64, i64, bool) {
        let is_known = self.graph.value(low).and(self.graph.value(high)).is_some();
        (self.graph.facts(low).low, self.graph.facts(high).high, is_known)
    }

    /// Each number that a span may have, and whether it does.
    fn numbers(&mut self, span: Span) -> Lowering<Vec<(Node, Sym)>> {
        let (least, greatest, is_known) = self.extent(span);
        // Between ends that are not known, each turn makes nodes before its body is paid for.
        let price = if is_known { 1 } else { 4 };
        self.spend(greatest.saturating_sub(least).saturating_mul(price).clamp(0, i32::MAX.into()) as usize)?;
        let turn = |number: i64| {
            let node = self.graph.constant(number);
            let below = self.graph.binary(span.below, node, span.high);
            let above = self.graph.binary(Binary::AtMost, span.low, node);
            (self.graph.and(above, below), Sym::Known(Value::Int(number)))
        };
        Ok((least..=greatest).map(turn).collect())
    }

    /// What a loop through the span changes, if that is better than unrolling it and can be done.
    fn changes_if_looped(&self, span: Span, run: &Gathering) -> Option<Vec<(Slot, Site)>> {
        let (least, greatest, is_known) = self.extent(span);
        let is_long = !is_known && greatest.saturating_sub(least) > MOST_UNSURE_TURNS;
        let can_loop = !self.target.is_split && matches!(run.fold, Fold::Each | Fold::All | Fold::Any | Fold::Sum);
        (is_long && can_loop).then(|| self.changed_by(run.whole).ok())?
    }

    /// Runs the turns that `rest` leads to in a loop, with `local` at each number of the span.
    fn count_through(
        &mut self,
        span: Span,
        local: usize,
        rest: &[Clause],
        changed: &[(Slot, Site)],
        run: &mut Gathering,
    ) -> Lowering<()> {
        // Its turns count with those of `while`, whose limit is not the language's for a `for`.
        self.may_give_up = true;
        let ((least, greatest, _), starts) = (self.extent(span), self.graph.binary(span.below, span.low, span.high));
        let last = self.graph.with(Binary::Subtract, span.high, (span.below == Binary::Less).into());
        let own = [(span.low, u64::MAX), (run.goes_on, 1), (run.total, u64::MAX)];
        // The guards hold only where the clauses before this one let a turn be taken.
        let [_, goes_on, total] = self.repeated(starts, changed, own, |lowerer, [number, _, total]| {
            lowerer.count_turn()?;
            lowerer.env.locals[local] = Some(Sym::Scalar(lowerer.graph.clamp(number, least, greatest)));
            (run.goes_on, run.total) = (TRUE, total);
            lowerer.go_in(TRUE, rest, TRUE, run)?;
            let (has_more, next) =
                (lowerer.graph.binary(Binary::Less, number, last), lowerer.graph.with(Binary::Add, number, 1));
            Ok((lowerer.graph.and(has_more, run.goes_on), [next, run.goes_on, run.total]))
        })?;
        (run.goes_on, run.total) = (goes_on, total);
        Ok(())
    }

    fn gather(&mut self, is_taken: Node, run: &mut Gathering) -> Lowering<()> {
        let value = self.eval(run.body)?;
        let stops = match run.fold {
            Fold::Each => return Ok(()),
            Fold::All | Fold::Any => {
                let truth = self.node(&value);
                let decides = if run.fold == Fold::All { self.graph.not(truth) } else { truth };
                self.graph.and(is_taken, decides)
            }
            Fold::Sum => {
                let number = self.node(&value);
                let term = self.graph.select(is_taken, number, FALSE);
                run.total = self.checked(Binary::Add, run.total, term)?;
                return Ok(());
            }
            Fold::First => is_taken,
            _ => FALSE,
        };
        let passes = self.graph.not(stops);
        run.goes_on = self.graph.and(run.goes_on, passes);
        run.turns.push((is_taken, value));
        Ok(())
    }

    fn extreme(&mut self, op: Binary, turns: &[(Node, Sym)]) -> Lowering {
        let (mut has_any, mut best) = (FALSE, None);
        for (is_taken, value) in turns {
            let value = self.node(value);
            let so_far = best.unwrap_or(value);
            let better = self.graph.binary(op, so_far, value);
            let taken = self.graph.select(has_any, better, value);
            best = Some(self.graph.select(*is_taken, taken, so_far));
            has_any = self.graph.or(has_any, *is_taken);
        }
        self.fault_unless(has_any)?;
        best.map(|best| self.scalar(best)).ok_or(Halt::Dead)
    }
}
