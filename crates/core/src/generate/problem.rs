//! The options, checked against the model: all that the threads of a search share.

use super::criteria::Criteria;
use super::criteria::extended_model::{ExtendedModel, Role};
use super::criteria::figures::SOLVABLE;
use super::genome::Genome;
use super::genome::encode::{Encoder, Range};
use super::instance::Instance;
use super::options::GenerateOptions;
use crate::error::{Error, Result};
use crate::puzzle::Puzzle;
use crate::text::some_of;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use unmaze_compile::CompileOptions;
use unmaze_lang::{Model, Style, Type, closest};
use unmaze_limits::{Scope, default_memory};
use unmaze_search::internal::thread_count;
use unmaze_search::{Limits, Options};

const DEFAULT_MAX_STATES: u64 = 200_000;
/// About the memory that a state takes in a search for solutions, besides its words.
const BYTES_PER_STATE: u64 = 120;

pub(super) struct Problem<'a> {
    pub options: &'a GenerateOptions,
    pub extended_model: ExtendedModel<'a>,
    pub genome: Genome,
    /// The instance of the given level. Each thread's copy shares its code.
    pub base: Instance,
    /// The options of each candidate's search.
    pub search_options: Options,
    pub compile_options: CompileOptions,
    /// Whether only a candidate with a solution can be a find.
    pub needs_solution: bool,
    /// Whether some type depends on what is varied.
    pub may_change_types: bool,
    /// Whether some gene may be a text of several letters.
    pub has_words: bool,
    /// Stops every thread, even in the middle of a candidate.
    pub stop: Arc<AtomicBool>,
    /// The limits of the whole search. Every thread is in it.
    pub scope: Scope,
    /// As many as are allowed and have room for their largest candidates.
    pub threads: usize,
}

impl<'a> Problem<'a> {
    pub fn new(puzzle: &'a Puzzle, options: &'a GenerateOptions, scope: Scope) -> Result<Problem<'a>> {
        if options.vary.is_empty() {
            return Err(Error::input("there is no param to vary"));
        } else if options.keep == 0 {
            return Err(Error::input("`keep` must be 1 or more"));
        } else if let Some(range) = options.difficulty.as_ref().filter(|range| range.is_empty()) {
            return Err(Error::input(format!(
                "`--difficulty {}..{}` ends below its start",
                range.start(),
                range.end()
            )));
        } else if options.needs_variety() || options.tidy {
            puzzle.require_goal()?;
        }
        let ranges = ranges_to_parse(puzzle.model(), options)?;
        let extended_model = ExtendedModel::new(puzzle.rules(), options, &ranges)?;
        let model = extended_model.check(Vec::new()).map_err(|error| extended_model.error(&error))?;
        let genome = genome(&model, &extended_model, options)?;
        let criteria = Criteria::new(&extended_model, &model);
        let needs_solution = model.goal.is_some() && !criteria.mentions(SOLVABLE);
        let is_varied = |param: &usize| genome.params.contains(param);
        let may_change_types = model.assumptions.iter().any(|it| it.definition.params.iter().any(is_varied));
        let compile_options = puzzle.rules().compile_options();
        let base = Instance::new(model, criteria, genome.params.clone(), Vec::new(), &compile_options);
        let (limits, stop) = (&options.limits, Arc::<AtomicBool>::default());
        let memory = limits.memory.unwrap_or_else(default_memory);
        let states_that_fit = (memory / (BYTES_PER_STATE + u64::from(base.program.bits()))).min(i32::MAX as u64);
        let max_states = limits.max_states.unwrap_or(DEFAULT_MAX_STATES).min(states_that_fit);
        let threads = thread_count(limits.threads).min((states_that_fit / max_states.max(1)).max(1) as usize);
        let search_options = Options::from(Limits {
            max_length: limits.max_length,
            max_states: Some(max_states),
            memory: Some(memory),
            disk: Some(0),
            threads: Some(1),
            cancel: Some(stop.clone()),
            ..Limits::default()
        });
        Ok(Problem {
            options,
            extended_model,
            has_words: genome.has_words(),
            genome,
            base,
            search_options,
            compile_options,
            needs_solution,
            may_change_types,
            stop,
            scope,
            threads,
        })
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.load(Relaxed) || self.scope.interrupted().is_some()
    }
}

/// The ranges that are written in the language, by their positions in the options. The others are a grid's symbols.
fn ranges_to_parse<'a>(model: &Model, options: &'a GenerateOptions) -> Result<Vec<(usize, &'a str)>> {
    let mut ranges = Vec::new();
    for (position, (name, range)) in options.varied_params().enumerate() {
        let ty = &model.constants[param(model, name)?].ty;
        if options.varied_params().take(position).any(|(earlier, _)| earlier == name) {
            return Err(Error::input(format!("`{name}` is named by two `--vary`")));
        }
        let has_symbols = matches!(ty, Type::Grid(style, _) if *style != Style::Numbers);
        if !has_symbols && let Some(range) = range {
            ranges.push((position, range));
        }
    }
    Ok(ranges)
}

/// The position of a param among the constants.
fn param(model: &Model, name: &str) -> Result<usize> {
    model.constants.iter().position(|constant| constant.is_param && constant.name == name).ok_or_else(|| {
        let params: Vec<&str> = model.constants.iter().filter(|it| it.is_param).map(|it| it.name.as_str()).collect();
        Error::input(format!("this model has no param `{name}` to vary")).hint(match closest(name, params.clone()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None if params.is_empty() => "it has no params at all; make a `const` a `param`".to_owned(),
            None => format!("its params are {}", some_of(&params, 20)),
        })
    })
}

fn genome(model: &Model, extended_model: &ExtendedModel, options: &GenerateOptions) -> Result<Genome> {
    let mut genome = Genome::default();
    for (position, (name, text)) in options.varied_params().enumerate() {
        let range = match (text, extended_model.body(model, Role::Range(position))) {
            (None, _) => Range::Absent,
            (Some(text), None) => {
                Range::Symbols(text.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(text))
            }
            (Some(text), Some(body)) => Range::Values(body.expr.ty.domain().cloned().ok_or_else(|| {
                Error::input(format!("`{text}` is no range of values for `{name}`")).hint("write `1..9` or `2,3,5`")
            })?),
        };
        Encoder::encode(model, param(model, name)?, range, &mut genome)?;
    }
    genome.constrain(model, &options.pins, &options.counts)?;
    genome.impose_symmetry(model, &options.symmetric)?;
    Ok(genome)
}
