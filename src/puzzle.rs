//! A checked model, ready to search.

use crate::error::{Error, ErrorKind, Result};
use crate::rules::Rules;
use crate::words::{counted, shortened};
use std::fmt;
use std::path::Path;
use std::sync::OnceLock;
use std::time::Instant;
use unmaze_compile::{Program, Trouble};
use unmaze_lang::{Diagnostic, Model, Value};
use unmaze_search::{FaultSite, Options, Stage};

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

    /// Runs any search, again with wider states if it needs them, and puts its faults into words.
    ///
    /// The packed states in the result belong to the program that comes with it.
    pub(crate) fn search<'a, T>(
        &'a self,
        options: &Options,
        mut run: impl FnMut(&'a Program, &Options) -> Result<T, unmaze_search::Error>,
    ) -> Result<(&'a Program, T)> {
        let (began, mut left, mut program) = (Instant::now(), options.clone(), self.program());
        if crate::checkpoint::was_widened(options) {
            program = self.wide.get_or_init(|| self.program.widened());
        }
        loop {
            left.checkpoint = self.checkpoint(options, program, !std::ptr::eq(program, &self.program));
            let site = match run(program, &left) {
                Ok(found) => return Ok((program, found)),
                Err(unmaze_search::Error::Fault(site)) => site,
                Err(other) => {
                    let kind = match &other {
                        unmaze_search::Error::Io { source, .. } => ErrorKind::Io(source.kind()),
                        _ => ErrorKind::Input,
                    };
                    return Err(Error::new(kind, other.to_string()));
                }
            };
            match program.explain(&site.state, site.stage == Stage::Goal) {
                Trouble::Error(id, error) => return Err(self.fault(program, &site, id, error)),
                Trouble::TooNarrow if std::ptr::eq(program, &self.program) => {
                    program = self.wide.get_or_init(|| self.program.widened());
                    left.limits.time = options.limits.time.map(|time| time.saturating_sub(began.elapsed()));
                }
                Trouble::TooNarrow => {
                    let error = Error::new(ErrorKind::Run, "the compiled moves fail where the model does not");
                    let state = self.model().describe(&program.unpack(&site.state));
                    return Err(error.note(format!("state: {state}")).hint("this is a bug; try `--engine evaluator`"));
                }
            }
        }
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

    fn fault(&self, program: &Program, site: &FaultSite, id: Option<u32>, error: Diagnostic) -> Error {
        let state = program.unpack(&site.state);
        let error = self.error_in(&state, id, error);
        // A route between classes of symmetric states need not be a route of the puzzle.
        match self.labels(&site.route.moves) {
            Ok((labels, last)) if last == state => error.note(reached_by(&labels)),
            _ => error,
        }
    }
}

/// The note that says which moves led to a state.
pub(crate) fn reached_by(labels: &[String]) -> String {
    if labels.is_empty() {
        return "this is the first state".to_owned();
    }
    format!("reached by {}: {}", counted(labels.len(), "moves"), shortened(&crate::route::joined(labels), 1_900))
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Puzzle").field("title", &self.title()).finish_non_exhaustive()
    }
}
