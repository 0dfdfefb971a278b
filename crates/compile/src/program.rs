//! A model as a search space.

use crate::layout::Layout;
use std::sync::Arc;
use unmaze_lang::{Attempt, Diagnostic, Model, Value};
use unmaze_search::{Edges, Fault, Space};

/// What runs the moves. All give the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// The interpreter at first, then whatever is fastest once the search has grown.
    #[default]
    Auto,
    /// The language's own evaluator, on unpacked states.
    Evaluator,
    /// The interpreter of the IR.
    Interpreter,
    /// Machine code from Cranelift.
    Native,
    /// Tables of ground rules, where the model has them; else machine code.
    Tables,
}

/// How to compile.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// What runs the moves.
    pub engine: Engine,
    /// Whether every `int` gets its 64 bits from the start. Without this, see [`Trouble::TooNarrow`].
    pub wide: bool,
    /// The params that [`Program::vary`] may change, as positions among the model's constants.
    pub varied: Vec<usize>,
}

/// Why a state gave a [`Fault`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trouble {
    /// The model has an error: in this move, or else in its goal.
    Error(Option<u32>, Diagnostic),
    /// An `int` has outgrown the bits that it was given. Search again with [`Program::widened`].
    TooNarrow,
}

/// A compiled model. Clones share their code.
#[derive(Clone)]
pub struct Program {
    model: Model,
    options: Options,
    layout: Arc<Layout>,
    start: Vec<u64>,
}

impl Program {
    /// Compiles a model. Costly steps wait until a search needs them.
    pub fn new(model: Model, options: Options) -> Program {
        let is_wide = options.wide || !options.varied.is_empty();
        let layout = Arc::new(if is_wide { Layout::wide(&model) } else { Layout::narrow(&model) });
        let start = layout.pack(model.start()).unwrap_or_default();
        Program { model, options, layout, start }
    }

    /// The same model with 64 bits for every `int`.
    pub fn widened(&self) -> Program {
        let wide = Program::new(self.model.clone(), Options { wide: true, ..self.options.clone() });
        wide.starting_at(&self.unpack(&self.start))
    }

    /// The same rules from another state.
    pub fn starting_at(&self, state: &[Value]) -> Program {
        match self.layout.pack(state) {
            Some(start) => Program { start, ..self.clone() },
            None => self.widened().starting_at(state),
        }
    }

    /// Changes the params named in [`Options::varied`], with no new compile. See [`Model::vary`].
    pub fn vary(&mut self, params: &[(usize, Value)]) -> Result<(), Diagnostic> {
        self.model.vary(params)?;
        self.start = self.layout.pack(self.model.start()).unwrap_or_default();
        Ok(())
    }

    /// The model that was compiled.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The number of bits in a packed state.
    pub fn bits(&self) -> u32 {
        self.layout.bits()
    }

    /// A state's words, unless an `int` in it needs [`Program::widened`].
    pub fn pack(&self, state: &[Value]) -> Option<Vec<u64>> {
        self.layout.pack(state)
    }

    /// The value of each variable.
    pub fn unpack(&self, state: &[u64]) -> Vec<Value> {
        self.layout.unpack(state)
    }

    /// Why `state` gave a fault. With `tests_goal`, the goal is tried before the moves, as `solve` does.
    pub fn explain(&self, state: &[u64], tests_goal: bool) -> Trouble {
        let state = self.unpack(state);
        let in_goal = tests_goal.then(|| self.model.is_goal(&state).err()).flatten();
        let in_move = |id| Some(Trouble::Error(Some(id), self.model.attempt(id, &state).err()?));
        let in_moves = || (0..self.model.move_count()).find_map(in_move);
        in_goal.map(|error| Trouble::Error(None, error)).or_else(in_moves).unwrap_or(Trouble::TooNarrow)
    }

    /// How states are packed and what has run the moves so far, and why.
    pub fn notes(&self) -> Vec<String> {
        vec![format!("state: {} bits", self.bits())]
    }
}

impl Space for Program {
    fn start(&self) -> Vec<u64> {
        self.start.clone()
    }

    fn words(&self) -> usize {
        self.layout.words()
    }

    fn is_weighted(&self) -> bool {
        self.model.has_costs()
    }

    fn moves(&self, state: &[u64], out: &mut Edges) -> Result<(), Fault> {
        let state = self.unpack(state);
        for id in 0..self.model.move_count() {
            if let Attempt::Made { state, cost } = self.model.attempt(id, &state).map_err(|_| Fault)? {
                out.push_costing(id, cost, &self.pack(&state).ok_or(Fault)?);
            }
        }
        Ok(())
    }

    fn is_goal(&self, state: &[u64]) -> Result<bool, Fault> {
        self.model.is_goal(&self.unpack(state)).map_err(|_| Fault)
    }
}
