//! From a model's text to something that can be searched, and from what a search finds back to the model's words.
//!
//! - [`Rules`] are a parsed model, with any values given for its params. The [`catalog`] has the bundled ones.
//! - A [`Puzzle`] is rules that have been checked and compiled. Each question about one is a method in its own folder.

pub(crate) mod catalog;
mod checkpoint;
mod level_place;
mod params;
pub(crate) mod route;
mod rules;
mod search;

use crate::error::{Error, Result};
pub(crate) use level_place::LevelPlace;
pub(crate) use params::{level_settings, params};
pub use rules::Rules;
use std::fmt;
use std::path::Path;
use std::sync::OnceLock;
use unmaze_compile::Program;
use unmaze_lang::{Diagnostic, Model, Setting, Value};
use unmaze_search::{Edges, Space};

/// A model with a value for every param. [`Rules::check`] makes one.
pub struct Puzzle {
    rules: Rules,
    program: Program,
    /// The program for a search in which some `int` has outgrown its first width.
    wide: OnceLock<Program>,
}

impl Puzzle {
    pub(crate) fn new(rules: Rules, model: Model, options: unmaze_compile::Options) -> Puzzle {
        let program = Program::in_family(model, options, rules.family());
        Puzzle { rules, program, wide: OnceLock::new() }
    }

    /// The model's title, or else the name of its file.
    pub fn title(&self) -> &str {
        let file = self.rules.file();
        self.model().title.as_deref().or_else(|| Path::new(file).file_stem()?.to_str()).unwrap_or(file)
    }

    /// What the length of a solution counts, in the plural: "moves", unless the model says otherwise.
    pub fn unit(&self) -> &str {
        self.model().unit.as_deref().unwrap_or("moves")
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.rules
    }

    pub(crate) fn model(&self) -> &Model {
        self.program.model()
    }

    /// The program that the next search will run.
    pub(crate) fn program(&self) -> &Program {
        self.wide.get().unwrap_or(&self.program)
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

    pub(crate) fn is_goal(&self, state: &[Value]) -> Result<bool> {
        self.model().is_goal(state).map_err(|error| self.error_in(state, None, error))
    }

    /// Whether the start has no move at all. That is nearly always a slip in the model.
    pub(crate) fn is_stuck(&self) -> bool {
        let (program, mut found) = (self.program(), Edges::default());
        program.moves(program.first_state(), &mut found).is_ok() && found.edges.is_empty()
    }

    /// An error that the model met in `state`, in move `id` if it was in a move.
    pub(crate) fn error_in(&self, state: &[Value], id: Option<u32>, error: Diagnostic) -> Error {
        let model = self.model();
        let error = self.rules.error(error).note(format!("state: {}", model.describe(state)));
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
