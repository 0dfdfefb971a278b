//! Calls the code that a JIT has compiled, with room for what it writes.
#![allow(unsafe_code)]

use super::Output;
use super::abi::{Function, Metering, OUT_OF_FUEL};
use super::host::{self, COMPILER, Memory};
use crate::schedule::Code;
use std::sync::Arc;

/// The room that is reserved for one call, in edges, unless one state needs more.
const EDGES_PER_CALL: usize = 1 << 12;

/// The limits are polled between calls, so a call takes no more steps than this unless one state does.
const STEPS_PER_CALL: usize = 1 << 22;

/// Loops may use nearly all their fuel in every call. Counting this much keeps even such calls polled.
const LOOP_WORK_PER_CALL: usize = 1 << 13;

#[derive(Debug)]
pub(super) enum Halt {
    /// The rules fail, or the thread's scope is interrupted.
    Fault,
    /// See [`Metering::GiveUp`].
    OutOfFuel,
}

pub(super) struct Native {
    function: Function,
    has_edges: bool,
    words: usize,
    target_words: usize,
    data_words: usize,
    max_edges: usize,
    states_per_call: usize,
    /// About how many steps a state takes, with one for each word that it may write.
    work: usize,
    /// What a call may take besides, in a `while`.
    loop_work: usize,
    /// The code points into these.
    _tables: Vec<Arc<[i64]>>,
    _memory: Box<Memory>,
}

impl Native {
    /// Compiles code, or says why that cannot be done here.
    pub fn new(code: &Code, has_edges: bool, metering: Metering) -> Result<Native, String> {
        let (function, memory) =
            host::compile(code, has_edges, metering).map_err(|error| format!("{COMPILER} cannot run here: {error}"))?;
        let Code { words, target_words, data_words, max_edges, work, .. } = *code;
        Ok(Native {
            function,
            has_edges,
            words,
            target_words,
            data_words,
            max_edges,
            states_per_call: (EDGES_PER_CALL / max_edges.max(1)).min(STEPS_PER_CALL / work.max(1)).max(1),
            work: work + max_edges * target_words,
            loop_work: if code.has_while { LOOP_WORK_PER_CALL } else { 0 },
            _tables: code.tables.clone(),
            _memory: memory,
        })
    }

    pub fn run(&self, batch: &[u64], data: &[i64], Output { targets, mut edges }: Output) -> Result<(), Halt> {
        assert!(
            data.len() == self.data_words && edges.is_some() == self.has_edges,
            "code is called as it was compiled"
        );
        let per_call = self.states_per_call;
        for (states, first) in batch.chunks(per_call * self.words).zip((0..).step_by(per_call)) {
            let count = states.len() / self.words;
            unmaze_limits::spend(count * self.work + self.loop_work).map_err(|_| Halt::Fault)?;
            // An edge that is not available is written too, just past the last that is.
            let room = count * self.max_edges + 1;
            targets.reserve(room * self.target_words);
            let edge_room = edges.as_mut().map_or(std::ptr::null_mut(), |edges| {
                edges.reserve(room);
                edges.spare_capacity_mut().as_mut_ptr().cast()
            });
            let target_room = targets.spare_capacity_mut().as_mut_ptr().cast();
            // SAFETY: the code reads `count` states, masks every index into its tables and `data`, and writes at most
            // `room` edges and targets.
            let emitted =
                unsafe { (self.function)(states.as_ptr(), count, data.as_ptr(), target_room, edge_room, first) };
            let emitted = usize::try_from(emitted)
                .map_err(|_| if emitted == OUT_OF_FUEL { Halt::OutOfFuel } else { Halt::Fault })?;
            // SAFETY: the code has written that many of each into the spare capacity.
            unsafe {
                targets.set_len(targets.len() + emitted * self.target_words);
                edges.iter_mut().for_each(|edges| edges.set_len(edges.len() + emitted));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::{Binary, Inst};
    use crate::layout::Field;
    use crate::schedule::Operand::{Number, Register};
    use crate::schedule::{Emit, Step};

    /// This many values are live at once, so the frame takes 256 KB.
    const LIVE: u32 = 1 << 15;

    /// Runs code with a large frame on `state`. If that is 0, it skips the values that fill the frame.
    fn run_large_frame(state: u64, stack_size: usize) -> Vec<u64> {
        let binary = |to, op, a, b| Step::Set(to, Inst::Binary(op, Register(a), b));
        let products = (1..=LIVE).map(|at| binary(at, Binary::Multiply, 0, Number(at.into())));
        let sums = (1..LIVE).map(|at| binary(LIVE + at, Binary::Add, LIVE + at - 1, Register(at)));
        let emit = Emit { condition: Number(1), id: Number(0), cost: Number(1), target: vec![Register(2 * LIVE - 1)] };
        let steps = vec![
            Step::Set(0, Inst::Field(Field { word: 0, shift: 0, bits: 1 }, 1)),
            Step::If(Register(0), products.chain(sums).chain([Step::Emit(emit)]).collect()),
        ];
        let code = Code { steps, registers: 2 * LIVE, words: 1, target_words: 1, max_edges: 1, ..Code::default() };
        let native = Native::new(&code, false, Metering::GiveUp).unwrap();
        let run = move || {
            let mut targets = Vec::new();
            native.run(&[state], &[], Output { targets: &mut targets, edges: None }).unwrap();
            targets
        };
        std::thread::Builder::new().stack_size(stack_size).spawn(run).unwrap().join().unwrap()
    }

    #[test]
    fn a_large_frame_that_fits_the_stack_runs() {
        assert_eq!(run_large_frame(1, 1 << 20), [(1..=u64::from(LIVE)).sum::<u64>()]);
    }

    /// An overflow aborts, so this test runs itself in a child process. Without probes the child skips the guard
    /// page, and writes to whatever lies beyond it.
    #[test]
    fn a_frame_larger_than_the_stack_hits_the_guard_page() {
        const IS_CHILD: &str = "UNMAZE_TEST_STACK_OVERFLOW";
        if std::env::var_os(IS_CHILD).is_some() {
            run_large_frame(0, 64 << 10);
            return;
        }
        let mut child = std::process::Command::new(std::env::current_exe().unwrap());
        child.arg("a_frame_larger_than_the_stack").env(IS_CHILD, "1").current_dir(std::env::temp_dir());
        let output = child.output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("has overflowed its stack"), "{output:?}");
    }
}
