//! A model as a search space.

use crate::compiled::{Compiled, Effort};
use crate::family::{Family, Shared};
use crate::ground::Ground;
use crate::lower::{Part, Target};
use crate::run::Output;
use std::sync::Arc;
use unmaze_lang::{Attempt, Diagnostic, Model, Value};
use unmaze_search::{Edge, Edges, Fault, Horizon, Ranking, Space};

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
    /// The model has an error: in this move, or else in its goal or its bound.
    Error(Option<u32>, Diagnostic),
    /// An `int` has outgrown the bits that it was given. Search again with [`Program::widened`].
    TooNarrow,
}

/// A compiled model. Clones share their code.
#[derive(Clone)]
pub struct Program {
    model: Model,
    compiled: Arc<Compiled>,
    start: Vec<u64>,
    /// The varied params, as the code reads them.
    data: Vec<i64>,
    shared: Option<Arc<Shared>>,
}

impl Program {
    /// Compiles a model. Costly steps wait until a search needs them.
    pub fn new(model: Model, options: Options) -> Program {
        let compiled = Arc::new(Compiled::new(model.clone(), options));
        let mut program = Program { model, compiled, start: Vec::new(), data: Vec::new(), shared: None };
        program.refresh();
        program
    }

    /// Like [`Program::new`] for a level that has just been checked. It may share code with others of its family.
    pub fn in_family(model: Model, options: Options, family: &Family) -> Program {
        let may_share = options.engine == Engine::Auto && options.varied.is_empty();
        let program = Program::new(model, options);
        let may_share = may_share && program.compiled.layout.narrow_ints.is_none();
        Program { shared: may_share.then(|| family.share(&program.model)).flatten().map(Arc::new), ..program }
    }

    fn refresh(&mut self) {
        self.start = self.pack(self.model.start()).expect("a layout has room for the start");
        self.compiled.data.fill(&self.model, None, &mut self.data);
    }

    /// The same model with 64 bits for every `int`.
    pub fn widened(&self) -> Program {
        let wide = Program::new(self.model.clone(), Options { wide: true, ..self.compiled.options.clone() });
        wide.starting_at(&self.unpack(&self.start))
    }

    /// The same rules from another state.
    pub fn starting_at(&self, state: &[Value]) -> Program {
        match self.compiled.layout.pack(state) {
            Some(start) => Program { start, ..self.clone() },
            None => self.widened().starting_at(state),
        }
    }

    /// Changes the params named in [`Options::varied`], with no new compile. See [`Model::vary`].
    pub fn vary(&mut self, params: &[usize], edit: impl FnOnce(&mut [Value])) -> Result<bool, Diagnostic> {
        if !self.model.vary(params, edit)? {
            return Ok(false);
        }
        if self.model.variables.iter().any(|it| params.iter().any(|param| it.start.params.contains(param))) {
            self.start = self.pack(self.model.start()).expect("a wide layout has room for any start");
        }
        self.compiled.data.fill(&self.model, Some(params), &mut self.data);
        Ok(true)
    }

    /// The varied params and what follows from them, as the words that the moves read.
    pub fn data(&self) -> &[i64] {
        &self.data
    }

    /// The positions in [`Program::data`] on which the moves of `state` may depend, if that can be told.
    pub fn reads(&self, state: &[u64]) -> Option<Vec<usize>> {
        self.compiled.kernel(Part::Moves)?.code.reads(state)
    }

    /// The first state, without the copy that [`Space::start`] makes.
    pub fn first_state(&self) -> &[u64] {
        &self.start
    }

    /// The model that was compiled.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The number of bits in a packed state.
    pub fn bits(&self) -> u32 {
        self.compiled.layout.bits()
    }

    /// A state's words, unless an `int` in it needs [`Program::widened`].
    pub fn pack(&self, state: &[Value]) -> Option<Vec<u64>> {
        self.compiled.layout.pack(state)
    }

    /// The value of each variable.
    pub fn unpack(&self, state: &[u64]) -> Vec<Value> {
        self.compiled.layout.unpack(state)
    }

    /// Why `state` gave a fault. With `tests_goal`, the goal is tried before the moves, as `solve` does.
    pub fn explain(&self, state: &[u64], tests_goal: bool) -> Trouble {
        let state = self.unpack(state);
        let in_goal = tests_goal.then(|| self.model.is_goal(&state).err()).flatten();
        let in_move = |id| Some(Trouble::Error(Some(id), self.model.attempt(id, &state).err()?));
        let in_moves = || (0..self.model.move_count()).find_map(in_move);
        let in_bound = || self.model.evaluate(self.model.bound.as_ref()?, &[], &state).err();
        let outside_moves = |error| Trouble::Error(None, error);
        in_goal
            .map(outside_moves)
            .or_else(in_moves)
            .or_else(|| in_bound().map(outside_moves))
            .unwrap_or(Trouble::TooNarrow)
    }

    /// How states are packed and what has run the moves so far, and why.
    pub fn notes(&self) -> Vec<String> {
        self.compiled.notes().into_iter().chain(self.shared.iter().flat_map(|shared| shared.notes())).collect()
    }

    /// The moves as ground rules, if the model has them. Finding out may take seconds.
    pub fn ground(&self) -> Option<&Ground> {
        self.compiled.ground(Part::Moves, Effort::Thorough)
    }

    /// The goal as rules that change nothing: a state is a goal if one of them applies.
    pub fn ground_goal(&self) -> Option<&Ground> {
        self.compiled.ground(Part::Goal, Effort::Thorough)
    }

    /// The rules of the moves and of the goal, if both can be found with this effort.
    pub(crate) fn grounds(&self, effort: Effort) -> Option<(&Ground, &Ground)> {
        Some((self.compiled.ground(Part::Moves, effort)?, self.compiled.ground(Part::Goal, effort)?))
    }

    /// The moves as ground rules, if they can be found in some milliseconds.
    pub(crate) fn quick_ground(&self) -> Option<&Ground> {
        self.compiled.quick_ground()
    }

    pub(crate) fn target(&self) -> Target<'_> {
        self.compiled.target()
    }

    pub(crate) fn run(&self, part: Part, batch: &[u64], out: Output) -> Result<(), Fault> {
        if part == Part::Moves
            && let Some(tables) = self.compiled.tables(batch.len() / self.words())
        {
            tables.run(batch, out);
            return Ok(());
        }
        if let Some(shared) = &self.shared
            && let Some(kernel) = shared.kernel(part, batch.len() / self.words())
        {
            return shared.run(kernel, batch, out);
        }
        match self.compiled.kernel(part) {
            Some(kernel) => kernel.run(self.compiled.options.engine, batch, &self.data, out),
            None => self.evaluate(part, batch, out),
        }
    }

    fn evaluate(&self, part: Part, batch: &[u64], mut out: Output) -> Result<(), Fault> {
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
                        Attempt::Made { state, cost } => emit(id, cost, Some(&state)),
                        Attempt::Refused(_) => Ok(()),
                    }
                })?,
                Part::Goal if model.is_goal(&state).map_err(|_| Fault)? => emit(0, 1, None)?,
                Part::Goal => {}
                Part::Bound => model.bound.iter().try_for_each(|bound| {
                    let value = model.evaluate(bound, &[], &state).map_err(|_| Fault)?;
                    emit(0, value.int().clamp(0, i32::MAX.into()) as u32, None)
                })?,
                Part::Images => (0..).zip(&model.symmetries).try_for_each(|(id, symmetry)| {
                    emit(id, 1, Some(&model.image(symmetry, &state).map_err(|_| Fault)?))
                })?,
            }
        }
        Ok(())
    }

    /// Calls `read` on an edge from each goal in `batch`, in order.
    fn with_goals<T>(&self, batch: &[u64], read: impl FnOnce(&[Edge]) -> T) -> Result<T, Fault> {
        thread_local! {
            static GOALS: std::cell::RefCell<Vec<Edge>> = const { std::cell::RefCell::new(Vec::new()) };
        }
        GOALS.with_borrow_mut(|goals| {
            goals.clear();
            self.run(Part::Goal, batch, Output { targets: &mut Vec::new(), edges: Some(goals) })?;
            Ok(read(goals))
        })
    }
}

impl Space for Program {
    fn start(&self) -> Vec<u64> {
        self.start.clone()
    }

    fn words(&self) -> usize {
        self.compiled.layout.words()
    }

    fn is_weighted(&self) -> bool {
        self.compiled.is_weighted
    }

    fn moves(&self, state: &[u64], out: &mut Edges) -> Result<(), Fault> {
        let (known, words) = (out.edges.len(), self.words());
        self.edges(state, out)?;
        if !out.edges[known..].is_sorted_by_key(|edge| edge.id) {
            let targets = out.targets.split_off(known * words);
            let mut moves: Vec<(Edge, &[u64])> = out.edges.drain(known..).zip(targets.chunks(words)).collect();
            moves.sort_unstable_by_key(|(edge, _)| edge.id);
            moves.into_iter().for_each(|(edge, target)| out.push_costing(edge.id, edge.cost, target));
        }
        Ok(())
    }

    fn edges(&self, batch: &[u64], out: &mut Edges) -> Result<(), Fault> {
        self.run(Part::Moves, batch, Output { targets: &mut out.targets, edges: Some(&mut out.edges) })
    }

    fn expand(&self, batch: &[u64], out: &mut Vec<u64>) -> Result<(), Fault> {
        self.run(Part::Moves, batch, Output { targets: out, edges: None })
    }

    fn is_goal(&self, state: &[u64]) -> Result<bool, Fault> {
        self.with_goals(state, |goals| !goals.is_empty())
    }

    fn goals(&self, batch: &[u64], out: &mut Vec<u32>) -> Result<(), Fault> {
        self.with_goals(batch, |goals| out.extend(goals.iter().map(|goal| goal.from)))
    }

    fn ranking(&self) -> Option<&dyn Ranking> {
        self.compiled.ranks().map(|ranks| ranks as &dyn Ranking)
    }

    fn horizon(&self) -> Horizon {
        self.compiled.horizon()
    }
}
