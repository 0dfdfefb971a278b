//! The reference evaluator on packed states. It runs what the IR cannot express, and explains faults.

use super::Program;
use crate::backend::Output;
use crate::lower::Part;
use unmaze_lang::{Diagnostic, MoveOutcome, Value};
use unmaze_limits::Instant;
use unmaze_search::{Edge, Fault, Space};

/// Why a state gave a [`Fault`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FaultCause {
    /// The model has an error: in this move, or else in its goal, its bound or a `prefer`.
    Error(Option<u32>, Diagnostic),
    /// An `int` has outgrown the bits that it was given. Search again with [`Program::widened`].
    TooNarrow,
}

impl Program {
    /// Why `state` gave a fault. With `tests_goal`, the goal is tried before the moves, as `solve` does.
    pub fn explain(&self, state: &[u64], tests_goal: bool) -> FaultCause {
        let state = self.unpack(state);
        if tests_goal && let Err(error) = self.model.is_goal(&state) {
            return FaultCause::Error(None, error);
        }
        for id in 0..self.model.move_count() {
            if let Err(error) = self.model.attempt(id, &state) {
                return FaultCause::Error(Some(id), error);
            }
        }
        let mut heuristics = self.model.bound.iter().chain(&self.model.preferences);
        match heuristics.find_map(|body| self.model.evaluate(body, &[], &state).err()) {
            Some(error) => FaultCause::Error(None, error),
            None => FaultCause::TooNarrow,
        }
    }

    pub(super) fn evaluate(&self, part: Part, batch: &[u64], out: Output) -> Result<(), Fault> {
        let began = Instant::now();
        let result = self.evaluate_each(part, batch, out);
        self.compiled.add_evaluator_time(part, began.elapsed());
        result
    }

    fn evaluate_each(&self, part: Part, batch: &[u64], mut out: Output) -> Result<(), Fault> {
        let model = &self.model;
        for (from, state) in (0..).zip(batch.chunks(self.words())) {
            let state = self.unpack(state);
            let mut emit = |id: u32, cost: u32, target: Option<&[Value]>| {
                out.targets.extend(target.map_or(Some(Vec::new()), |target| self.pack(target)).ok_or(Fault)?);
                out.edges.iter_mut().for_each(|edges| edges.push(Edge { from, id, cost }));
                Ok(())
            };
            match part {
                Part::Moves => (0..model.move_count()).try_for_each(|id| {
                    match model.attempt(id, &state).map_err(|_| Fault)? {
                        MoveOutcome::Made { state, cost } => emit(id, cost, Some(&state)),
                        MoveOutcome::Refused(_) => Ok(()),
                    }
                })?,
                Part::Goal if model.is_goal(&state).map_err(|_| Fault)? => emit(0, 1, None)?,
                Part::Goal => {}
                Part::GoalDistance => emit(0, (!model.is_goal(&state).map_err(|_| Fault)?).into(), None)?,
                Part::Bound => model.bound.iter().try_for_each(|bound| {
                    let value = model.evaluate(bound, &[], &state).map_err(|_| Fault)?;
                    emit(0, value.int().clamp(0, i32::MAX.into()) as u32, None)
                })?,
                Part::Preferences => (0..).zip(&model.preferences).try_for_each(|(id, preference)| {
                    let value = model.evaluate(preference, &[], &state).map_err(|_| Fault)?;
                    emit(id, value.int().clamp(i32::MIN.into(), i32::MAX.into()) as u32, None)
                })?,
                Part::Symmetries => (0..).zip(&model.symmetries).try_for_each(|(id, symmetry)| {
                    emit(id, 1, Some(&model.image(symmetry, &state).map_err(|_| Fault)?))
                })?,
            }
        }
        Ok(())
    }
}
