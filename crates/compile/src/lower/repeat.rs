//! Loops that stay loops, because the state decides how many turns they take.

use super::{Halt, Lowerer, Lowering};
use crate::ir::{Binary, FALSE, Facts, Inst, Loop, LoopVariable, Node, TRUE};
use crate::layout::{Layout, Site, low_bits};
use unmaze_lang::tree::{Expr, Form, Slot};
use unmaze_lang::{Type, limits};

/// Turns of a `while` that are unrolled, as long as its condition is known.
const MOST_KNOWN_TURNS: usize = 256;

impl Lowerer<'_> {
    /// One turn of a `while`. It gives whether there is another.
    fn turn(&mut self, condition: &Expr, body: &Expr) -> Lowering<Node> {
        self.effects += 1;
        self.env.while_turns = self.graph.with(Binary::Add, self.env.while_turns, 1);
        let is_allowed = self.graph.with(Binary::AtMost, self.env.while_turns, limits::WHILE_TURNS);
        self.fault_unless(is_allowed)?;
        self.eval(body)?;
        self.truth(condition)
    }

    pub(super) fn repeat(&mut self, condition: &Expr, body: &Expr) -> Lowering<()> {
        let mut goes_on = self.truth(condition)?;
        for _ in 0..MOST_KNOWN_TURNS {
            if goes_on != TRUE {
                break;
            }
            goes_on = self.turn(condition, body)?;
        }
        if goes_on == FALSE {
            return Ok(());
        }
        // States that never get here must not loop: what they hold may be nonsense.
        let goes_on = self.graph.all(self.guards.clone().into_iter().chain([goes_on]));
        let changed = self.changed_by([condition, body])?;
        let mut first = vec![(goes_on, 1), (TRUE, 1), (FALSE, 1), (self.env.while_turns, u64::MAX)];
        first.extend(self.codes_of(&changed)?);
        let last = self.looped(&first, |lowerer, current| lowerer.loop_body(condition, body, &changed, current))?;
        self.take_codes(&changed, &last[3..]);
        self.fault_if(last[2])?;
        self.require(last[1])
    }

    /// The next values of a `while`'s variables: going on, available, faulted, turns, and then what it changes.
    fn loop_body(
        &mut self,
        condition: &Expr,
        body: &Expr,
        changed: &[(Slot, Site)],
        current: &[Node],
    ) -> Lowering<Vec<Node>> {
        let (env, guards, actions) =
            (self.env.clone(), std::mem::replace(&mut self.guards, vec![current[0]]), self.actions.len());
        self.take_codes(changed, &current[3..]);
        let turn = self.turn(condition, body).and_then(|goes_on| Ok((goes_on, self.codes_of(changed)?)));
        let required = std::mem::replace(&mut self.guards, guards);
        let turns = std::mem::replace(&mut self.env, env).while_turns;
        let faults = self.actions.split_off(actions);
        let has_faulted = faults.into_iter().fold(FALSE, |any, fault| {
            let is_met = self.graph.all(fault.guards);
            self.graph.or(any, is_met)
        });
        match turn {
            Ok((goes_on, codes)) => {
                let (is_open, is_sound) = (self.graph.all(required), self.graph.not(has_faulted));
                let flags = [self.graph.all([goes_on, is_open, is_sound]), is_open, has_faulted, turns];
                Ok(flags.into_iter().chain(codes.into_iter().map(|(code, _)| code)).collect())
            }
            Err(Halt::Dead) => Ok([&[FALSE, FALSE, has_faulted], &current[3..]].concat()),
            Err(unsupported) => Err(unsupported),
        }
    }

    /// Builds a loop from the first value of each variable and a mask of its low bits, and gives their last values.
    pub(super) fn looped(
        &mut self,
        first: &[(Node, u64)],
        next: impl FnOnce(&mut Self, &[Node]) -> Lowering<Vec<Node>>,
    ) -> Lowering<Vec<Node>> {
        let depth = self.loop_depth;
        if self.target.is_split || depth >= Facts::MOST_LEVELS {
            return Err(Halt::Unsupported("it has loops that cannot be unrolled"));
        }
        let carried = |(index, &(_, largest))| self.graph.add(Inst::Carried { depth, index: index as u32, largest });
        let current: Vec<Node> = first.iter().enumerate().map(carried).collect();
        self.loop_depth += 1;
        let next = next(self, &current);
        self.loop_depth -= 1;
        let variable = |((current, &(first, largest)), next)| {
            // The mask keeps nonsense within the facts.
            let [first, next] = [first, next].map(|value| self.graph.with(Binary::And, value, largest as i64));
            LoopVariable { current, first, next }
        };
        let variables = current.into_iter().zip(first).zip(next?).map(variable).collect();
        Ok(self.graph.run_loop(Loop { depth, variables }))
    }

    /// The slots in scope that some code stores to, each with a layout of its own.
    fn changed_by(&self, code: [&Expr; 2]) -> Lowering<Vec<(Slot, Site)>> {
        let mut changed: Vec<(Slot, Type)> = Vec::new();
        let mut note = |expr: &Expr| {
            if let Form::Store(place, _) = &expr.form
                && !matches!(place.slot, Slot::Local(local) if self.env.locals[local].is_none())
                && changed.iter().all(|(slot, _)| *slot != place.slot)
            {
                changed.push((place.slot, place.ty.clone()));
            }
        };
        code.iter().for_each(|expr| expr.walk(&mut note));
        let laid_out = |(slot, ty): (Slot, Type)| match ty.bits() {
            Some(..=limits::STATE_BITS) => Ok((slot, Layout::site_of(&ty))),
            _ => Err(Halt::Unsupported("a `while` changes a value of no fixed size")),
        };
        changed.into_iter().map(laid_out).collect()
    }

    /// The code of every field of the slots, with the largest that it can be.
    fn codes_of(&mut self, slots: &[(Slot, Site)]) -> Lowering<Vec<(Node, u64)>> {
        let mut stores = Vec::new();
        for (slot, site) in slots {
            let value = self.slot(*slot).clone();
            self.store(site, &value, TRUE, &mut stores)?;
        }
        Ok(stores.into_iter().map(|(field, code)| (code, low_bits(field.bits))).collect())
    }

    /// The inverse of [`Lowerer::codes_of`], after the count of turns.
    fn take_codes(&mut self, slots: &[(Slot, Site)], codes: &[Node]) {
        self.env.while_turns = codes[0];
        let mut codes = codes[1..].iter().copied();
        for (slot, site) in slots {
            *self.slot(*slot) = self.load(site, &mut |_, _, _| codes.next().unwrap_or(FALSE));
        }
    }
}
