//! `for` loops, unrolled. Where the state decides whether a turn is taken, the turn runs under that condition.

use super::sym::Sym;
use super::{Halt, Lowerer, Lowering};
use crate::ir::{Binary, FALSE, Node, TRUE};
use unmaze_lang::limits::with_stack;
use unmaze_lang::tree::{Clause, Expr, Fold, Source};
use unmaze_lang::{Type, Value};

struct Unrolled<'a> {
    fold: Fold,
    body: &'a Expr,
    /// Whether each turn is taken, and the body's value in it.
    turns: Vec<(Node, Sym)>,
    /// Whether a loop that stops early has not stopped yet.
    goes_on: Node,
    total: Node,
}

impl Lowerer<'_> {
    pub(super) fn fold(&mut self, fold: Fold, clauses: &[Clause], body: &Expr, ty: &Type) -> Lowering {
        let mut run = Unrolled { fold, body, turns: Vec::new(), goes_on: TRUE, total: FALSE };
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
            Fold::Set => self.set_of(&run.turns, ty),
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
    fn clauses(&mut self, clauses: &[Clause], is_taken: Node, run: &mut Unrolled) -> Lowering<()> {
        let Some((clause, rest)) = clauses.split_first() else { return self.gather(is_taken, run) };
        let go_in = |lowerer: &mut Self, condition: Node, run: &mut Unrolled| {
            let (is_taken, runs) = (lowerer.graph.and(is_taken, condition), lowerer.graph.and(run.goes_on, condition));
            lowerer.when(runs, |lowerer| with_stack(|| lowerer.clauses(rest, is_taken, run))).map(drop)
        };
        match clause {
            Clause::If(condition) => {
                let condition = self.truth(condition)?;
                go_in(self, condition, run)
            }
            Clause::For(local, source) => {
                for (condition, value) in self.source(source)? {
                    self.env.locals[*local] = Some(value);
                    go_in(self, condition, run)?;
                }
                self.env.locals[*local] = None;
                Ok(())
            }
        }
    }

    /// Each value that a source may have, and whether it does.
    fn source(&mut self, source: &Source) -> Lowering<Vec<(Node, Sym)>> {
        let most = |count: u64| count.min(u32::MAX.into()) as usize;
        match source {
            Source::Type(ty) => {
                self.spend(most(ty.count().unwrap_or(0)))?;
                Ok(ty.values().map(|value| (TRUE, Sym::Known(value))).collect())
            }
            Source::Range(ends, inclusive) => {
                let (low, high) = (self.truth(&ends[0])?, self.truth(&ends[1])?);
                let (least, greatest) = (self.graph.facts(low).low, self.graph.facts(high).high);
                // Between ends that are not known, each turn makes nodes before its body is paid for.
                let price = if [low, high].iter().all(|&end| self.graph.value(end).is_some()) { 1 } else { 4 };
                self.spend(if least <= greatest { most(greatest.abs_diff(least).saturating_mul(price)) } else { 0 })?;
                let turn = |number: i64| {
                    let node = self.graph.constant(number);
                    let below = self.graph.binary(if *inclusive { Binary::AtMost } else { Binary::Less }, node, high);
                    let above = self.graph.binary(Binary::AtMost, low, node);
                    (self.graph.and(above, below), Sym::Known(Value::Int(number)))
                };
                Ok((least..=greatest).map(turn).collect())
            }
            Source::Items(whole) => {
                let whole = self.eval(whole)?;
                if whole.is_set() { self.members(&whole) } else { self.elements(&whole) }
            }
        }
    }

    fn gather(&mut self, is_taken: Node, run: &mut Unrolled) -> Lowering<()> {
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
