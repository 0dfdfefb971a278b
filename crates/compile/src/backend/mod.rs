//! The back ends. Execution is tiered: code is interpreted at first, and compiled by the JIT once it is hot.

mod abi;
mod code_size;
mod compile_cost;
#[cfg(not(target_family = "wasm"))]
mod cranelift;
#[cfg_attr(not(target_family = "wasm"), path = "cranelift_host.rs")]
#[cfg_attr(target_family = "wasm", path = "wasm_host.rs")]
mod host;
mod interpreter;
mod native;
mod register_allocation;
mod rule_tables;
#[cfg(target_family = "wasm")]
mod wasm;

use crate::schedule::Code;
use abi::Metering;
use compile_cost::CompileCost;
use interpreter::Interpreter;
use native::{Halt, Native};
pub use rule_tables::RuleTables;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use unmaze_search::{Edge, Fault};

/// Compiling a step takes about as long as interpreting it for this many batches.
const BATCHES_PER_COMPILE: usize = 1000;
/// Small code compiles in about the time that it takes to set Cranelift up.
const BATCHES_PER_SMALL_COMPILE: usize = 200;
const SMALL_CODE: usize = 200;
/// Larger code is compiled only with edges, since they cost it far less than a second compile does.
const LARGE_CODE: usize = 8192;
/// Code larger than this would take seconds to compile.
const MAX_COMPILED_STEPS: usize = 200_000;
/// Code that takes more steps than this for one state polls the limits inside its loops from the start.
const MAX_UNPOLLED_WORK: usize = 1 << 20;
/// Machine code needs room for all the successors that a state might have, and the interpreter only for those it has.
const MAX_RESERVED_WORDS: usize = 1 << 25;
/// Machine code keeps its arrays on the stack, of which a thread has 2 MB.
const MAX_STACK_WORDS: usize = 1 << 15;

/// What runs the moves. All give the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// The interpreter at first, then whatever is fastest once the search has grown.
    #[default]
    Auto,
    /// The reference evaluator, on unpacked states.
    Evaluator,
    /// The interpreter of the IR.
    Interpreter,
    /// Machine code from Cranelift.
    Native,
    /// Rule tables, if the model can be grounded; else machine code.
    Tables,
}

/// Where successors go. Without `edges`, only their states are wanted.
pub(crate) struct Output<'a> {
    pub targets: &'a mut Vec<u64>,
    pub edges: Option<&'a mut Vec<Edge>>,
}

impl Output<'_> {
    /// Calls `run`, and rolls its output back if it fails.
    #[inline]
    pub fn all_or_nothing<E>(&mut self, run: impl FnOnce(Output) -> Result<(), E>) -> Result<(), E> {
        let (targets, edges) = (self.targets.len(), self.edges.as_ref().map_or(0, |edges| edges.len()));
        run(Output { targets: self.targets, edges: self.edges.as_deref_mut() }).inspect_err(|_| {
            self.targets.truncate(targets);
            self.edges.iter_mut().for_each(|all| all.truncate(edges));
        })
    }
}

/// Scheduled code, with the back ends that have been set up for it.
pub(crate) struct Kernel {
    pub code: Code,
    interpreter: OnceLock<Interpreter>,
    /// For each [`Metering`]: without edges, and with them. An error says why there is no machine code.
    native: [[OnceLock<Result<Native, String>>; 2]; 2],
    compile_cost: OnceLock<CompileCost>,
    /// Whether its loops run so long that they must poll the limits.
    has_long_loops: AtomicBool,
    batches: AtomicUsize,
}

impl Kernel {
    pub fn new(code: Code) -> Kernel {
        let (interpreter, native, compile_cost, batches) = Default::default();
        let has_long_loops = AtomicBool::new(code.work > MAX_UNPOLLED_WORK);
        Kernel { code, interpreter, native, compile_cost, has_long_loops, batches }
    }

    /// Gives a fault too if the thread's scope is interrupted.
    pub fn run(&self, engine: Engine, batch: &[u64], data: &[i64], mut out: Output) -> Result<(), Fault> {
        if out.edges.is_none() && self.code.size > LARGE_CODE {
            return self.run(engine, batch, data, Output { edges: Some(&mut Vec::new()), ..out });
        }
        let metering = if self.has_long_loops.load(Ordering::Relaxed) { Metering::Poll } else { Metering::GiveUp };
        let Some(native) = self.native(engine, batch, metering, out.edges.is_some()) else {
            return self.interpreter.get_or_init(|| Interpreter::new(&self.code)).run(&self.code, batch, data, out);
        };
        match out.all_or_nothing(|out| native.run(batch, data, out)) {
            Ok(()) => Ok(()),
            Err(Halt::Fault) => Err(Fault),
            Err(Halt::OutOfFuel) => {
                self.has_long_loops.store(true, Ordering::Relaxed);
                self.run(engine, batch, data, out)
            }
        }
    }

    /// The machine code, if it is to run this batch.
    #[inline]
    fn native(&self, engine: Engine, batch: &[u64], metering: Metering, has_edges: bool) -> Option<&Native> {
        let native = &self.native[metering as usize][usize::from(has_edges)];
        if engine == Engine::Interpreter {
            return None;
        } else if let Some(native) = native.get() {
            return native.as_ref().ok();
        } else if engine == Engine::Auto && !self.is_hot(batch.len() / self.code.words) {
            return None;
        }
        let cost = self.compile_cost.get_or_init(|| CompileCost::of(&self.code));
        let compile = || match (self.code.size, self.code.max_edges * self.code.target_words) {
            _ if code_size::array_words(&self.code.steps) > MAX_STACK_WORDS => {
                Err("its arrays do not fit on the stack".to_owned())
            }
            (..=MAX_COMPILED_STEPS, ..=MAX_RESERVED_WORDS) => Native::new(&self.code, has_edges, metering),
            (..=MAX_COMPILED_STEPS, _) => Err("one state may have too many moves".to_owned()),
            _ => Err("the code is too large".to_owned()),
        };
        if self.code.size > MAX_COMPILED_STEPS || cost.is_affordable() {
            native.get_or_init(compile).as_ref().ok()
        } else {
            None
        }
    }

    fn is_hot(&self, states: usize) -> bool {
        // Its loops are unbounded, and the interpreter is at its worst on a long one.
        if !self.code.bails_out_at.is_empty() && self.code.has_while {
            return true;
        }
        let needed = if self.code.size <= SMALL_CODE { BATCHES_PER_SMALL_COMPILE } else { BATCHES_PER_COMPILE };
        // Code with loops over instances does many batches' worth of steps in one, and some lane takes nearly every branch.
        let batches = states.div_ceil(interpreter::LANES) * (self.code.max_work / (self.code.size + 1)).max(1);
        self.batches.fetch_add(batches, Ordering::Relaxed) >= needed
    }

    /// What has run this code so far.
    pub fn describe(&self) -> String {
        let engine = match self.native.iter().flatten().find_map(OnceLock::get) {
            Some(Ok(_)) => format!("compiled to machine code by {}", host::COMPILER),
            Some(Err(reason)) => format!("interpreted, because {reason}"),
            None if self.compile_cost.get().is_some() => {
                "interpreted, because compiling would take too much time or memory".to_owned()
            }
            None => "interpreted".to_owned(),
        };
        format!("{} steps of IR, {engine}", self.code.size)
    }
}
