//! From a model's text to something that can be searched, and from what a search finds back to the model's words.
//!
//! - [`Rules`] are a parsed model, with any values given for its params. The [`catalog`] has the bundled ones.
//! - A [`Level`] is values for its params, read from a file.
//! - A [`Puzzle`] is rules that have been checked and compiled. Each question about one is a method in its own folder.
//! - A [`State`] is a position of a puzzle, and a [`Move`] leads from one to another.

mod as_read;
pub mod catalog;
mod checkpoint;
mod level;
mod migration;
mod neighbourhood;
mod params;
pub(crate) mod route;
mod rules;
mod search;
mod state;

use crate::error::{Error, Result};
pub(crate) use checkpoint::search_options;
pub use level::{Level, LevelSource};
pub(crate) use neighbourhood::Neighbourhood;
pub(crate) use params::level_settings;
pub use params::{params, written_params};
pub use route::Solution;
pub use rules::{Rules, Tuning};
pub use state::{Move, State};
use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use unmaze_compile::Program;
use unmaze_lang::{Diagnostic, Model, Setting, Value};
use unmaze_search::{Edges, Space};

/// A model with a value for every param. [`Rules::check`] makes one. Cloning is cheap.
#[derive(Clone)]
pub struct Puzzle(Arc<Compiled>);

struct Compiled {
    rules: Rules,
    program: Program,
    /// The program for a search in which some `int` has outgrown its first width.
    wide: OnceLock<Program>,
}

impl Rules {
    /// Checks the model with its params, and makes it ready to search.
    pub fn check(&self) -> Result<Puzzle> {
        let model = self.model()?;
        Ok(unmaze_limits::attempt(|| Puzzle::new(self.clone(), model))?)
    }
}

impl Puzzle {
    /// The model's title, or else the name of its file.
    pub fn title(&self) -> &str {
        let file = self.rules().file();
        self.model().title.as_deref().or_else(|| Path::new(file).file_stem()?.to_str()).unwrap_or(file)
    }

    /// What the length of a solution counts, in the plural: "moves", unless the model says otherwise.
    pub fn unit(&self) -> &str {
        self.model().unit.as_deref().unwrap_or("moves")
    }
}

#[doc(hidden)]
impl Puzzle {
    /// `model` is what `rules` give when they are checked.
    pub fn new(rules: Rules, model: Model) -> Puzzle {
        let program = Program::with_cache(model, rules.compile_options(), rules.code_cache());
        Puzzle(Arc::new(Compiled { rules, program, wide: OnceLock::new() }))
    }

    /// The same puzzle, with the start that its params give as the only goal. Values for variables do not move that.
    pub fn back_to_start(&self) -> Result<Puzzle> {
        let rules = self.rules();
        let program = Program::new(rules.model_back_to_start()?, rules.compile_options());
        Ok(Puzzle(Arc::new(Compiled { rules: rules.clone(), program, wide: OnceLock::new() })))
    }

    pub fn rules(&self) -> &Rules {
        &self.0.rules
    }

    pub fn model(&self) -> &Model {
        self.0.program.model()
    }

    /// The program that the next search will run.
    pub(crate) fn program(&self) -> &Program {
        self.0.wide.get().unwrap_or(&self.0.program)
    }

    /// The settings that make `state` the start.
    pub(crate) fn starts_at(&self, state: &[Value]) -> Vec<Setting> {
        let model = self.model();
        let starts = model.variables.iter().zip(state).map(|(variable, value)| Setting {
            name: Setting::of_variable(&variable.name),
            value: model.texts.write(value, &variable.ty),
        });
        starts.collect()
    }

    /// A warning that names the line to blame, if the searches so far have been slowed by the evaluator.
    pub fn slowdown(&self) -> Option<String> {
        let (spans, reason) = self.program().slowdown()?;
        let places: Vec<String> = spans.into_iter().map(|span| self.rules().place(span).to_string()).collect();
        Some(format!("{}: the search is slow, because this cannot be compiled: {reason}", places.join(" or ")))
    }

    /// Whether the start has no move at all. That is nearly always a mistake in the model.
    pub fn is_stuck(&self) -> bool {
        let (program, mut found) = (self.program(), Edges::default());
        // A limit only makes the answer no, and does not interrupt the caller.
        let _entered = unmaze_limits::Scope::new(None, None, None).enter();
        program.moves(program.first_state(), &mut found).is_ok() && found.edges.is_empty()
    }

    /// An error that the model met in `state`, in move `id` if it was in a move.
    pub fn error_in(&self, state: &[Value], id: Option<u32>, error: Diagnostic) -> Error {
        let model = self.model();
        let error = self.rules().error(error);
        if error.limit().is_some() {
            return error;
        }
        let error = error.note(format!("state: {}", model.describe(state)));
        match id {
            Some(id) => {
                let label = model.label(id, state).unwrap_or_else(|_| model.instance(id).0.name.clone());
                error.note(format!("move: {label}"))
            }
            None => error,
        }
    }
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Puzzle").field("title", &self.title()).finish_non_exhaustive()
    }
}
