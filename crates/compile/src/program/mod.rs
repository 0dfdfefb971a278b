//! A model as a search space. Each of its parts runs on the back end that suits it.

mod analysis;
mod code_cache;
mod compiled;
mod evaluate;
mod space;

use crate::backend::{Engine, Output};
use crate::lower::Part;
pub use code_cache::CodeCache;
use code_cache::SharedCode;
pub use compiled::CompileOptions;
use compiled::Compiled;
pub use evaluate::FaultCause;
use std::sync::Arc;
use unmaze_lang::{Diagnostic, Model, Span, Value};
use unmaze_search::{Fault, Space};

/// A compiled model. Clones share their code.
#[derive(Clone)]
pub struct Program {
    model: Model,
    compiled: Arc<Compiled>,
    start: Vec<u64>,
    /// The varied params, as the code reads them.
    data: Vec<i64>,
    shared: Option<Arc<SharedCode>>,
    is_opaque: bool,
}

impl Program {
    /// Compiles a model. Costly steps wait until a search needs them.
    pub fn new(model: Model, options: CompileOptions) -> Program {
        let compiled = Arc::new(Compiled::new(model.clone(), options));
        let (start, mut data) =
            (compiled.layout.pack(model.start()).expect("a layout has room for the start"), Vec::new());
        compiled.data.fill(&model, None, &mut data);
        Program { model, compiled, start, data, shared: None, is_opaque: false }
    }

    /// Like [`Program::new`], for a level that has just been checked. It may share code with others in the cache.
    pub fn with_cache(model: Model, options: CompileOptions, cache: &CodeCache) -> Program {
        let may_share = options.engine == Engine::Auto && options.varied.is_empty();
        let mut program = Program::new(model, options);
        if may_share && !program.has_narrow_ints() {
            program.shared = cache.share(&program.model).map(Arc::new);
        }
        program
    }

    /// The same model with 64 bits for every `int`.
    pub fn widened(&self) -> Program {
        self.widened_at(&self.unpack(&self.start))
    }

    /// The same rules from another state.
    pub fn starting_at(&self, state: &[Value]) -> Program {
        self.pack(state).map_or_else(|| self.widened_at(state), |start| Program { start, ..self.clone() })
    }

    fn widened_at(&self, state: &[Value]) -> Program {
        let wide = Program::new(self.model.clone(), CompileOptions { wide: true, ..self.compiled.options.clone() });
        Program { start: wide.pack(state).expect("a wide layout has room for any state"), ..wide }
    }

    /// Changes the params named in [`CompileOptions::varied`], without recompiling. See [`Model::vary`].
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
        // Where the code bails out, the evaluator may read anything.
        Some(&self.compiled.kernel(Part::Moves)?.code).filter(|code| code.bails_out_at.is_empty())?.reads(state)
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

    /// How states are packed and what has run the moves so far, and why.
    pub fn notes(&self) -> Vec<String> {
        self.compiled.notes().into_iter().chain(self.shared.iter().flat_map(|shared| shared.notes())).collect()
    }

    /// What has made the evaluator run a part of the model and why, if that has taken a noticeable time. Where there
    /// are several places, one of them has.
    pub fn slowdown(&self) -> Option<(Vec<Span>, &'static str)> {
        self.compiled.slowdown()
    }

    /// Gives a fault too if the thread's scope is interrupted.
    pub(crate) fn run(&self, part: Part, batch: &[u64], mut out: Output) -> Result<(), Fault> {
        let states = batch.len() / self.words();
        if part == Part::Moves
            && let Some(tables) = self.compiled.tables(states)
        {
            unmaze_limits::spend(states * (32 + tables.rule_count() / 8)).map_err(|_| Fault)?;
            tables.run(batch, out);
            return Ok(());
        }
        let (kernel, engine, data) = match self.shared.as_ref().and_then(|shared| shared.kernel(part, states)) {
            Some((kernel, data)) => (kernel, Engine::Native, data),
            None if let Some(kernel) = self.compiled.kernel(part) => {
                (kernel, self.compiled.options.engine, &self.data[..])
            }
            None => return self.evaluate(part, batch, out),
        };
        if kernel.code.bails_out_at.is_empty() {
            return kernel.run(engine, batch, data, out);
        }
        out.all_or_nothing(|out| kernel.run(engine, batch, data, out)).or_else(|_| self.evaluate(part, batch, out))
    }
}
