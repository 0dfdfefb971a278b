//! One command's work on one level.

use super::Exit;
use super::args::OutputArgs;
use super::terminal::{self, BOLD};
use crate::error::Result;
use crate::levels::Level;
use crate::puzzle::Puzzle;
use crate::text::{clean, shortened, size};
use serde_json::{Map, Value};
use std::io::Write;
use std::path::Path;
use unmaze_search::{Extent, Limit, Options};

const LONGEST_TITLE: usize = 60;

/// A command that answers a question about each level.
pub(super) trait Task: Sync {
    /// The fields of its JSON, after `status`. A level that has an error gives null for each.
    const FIELDS: &[&str];

    /// Writes the answer for one level.
    fn run(&self, job: &Job, out: &mut dyn Write) -> Result<Outcome>;

    /// Whether an answer may be too long to keep until the levels before it are printed.
    fn is_endless(&self) -> bool {
        false
    }

    /// The folder in which its search is saved.
    fn checkpoint(&self) -> Option<&Path> {
        None
    }
}

/// What a [`Task`] is given.
pub(super) struct Job<'a> {
    pub puzzle: &'a Puzzle,
    pub options: &'a Options,
    pub output: OutputArgs,
    /// The level, unless the model runs with its own params.
    pub level: Option<&'a Level>,
    /// Whether other levels run too, so that this one's answer should take one line.
    pub is_one_of_many: bool,
}

/// How a [`Task`] ended.
#[derive(Clone, Copy, Debug)]
pub(super) struct Outcome {
    /// The `status` of the JSON.
    pub status: &'static str,
    pub exit: Exit,
    pub limit: Option<Limit>,
}

impl Outcome {
    pub const ERROR: Outcome = Outcome { status: "error", exit: Exit::Error, limit: None };

    pub fn answered(status: &'static str) -> Outcome {
        Outcome { status, exit: Exit::Answered, limit: None }
    }

    pub fn failed(status: &'static str) -> Outcome {
        Outcome { status, exit: Exit::Failed, limit: None }
    }

    /// The outcome of visiting every state.
    pub fn of_extent(extent: Extent) -> Outcome {
        match extent {
            Extent::Complete => Outcome::answered("complete"),
            Extent::Partial => Outcome::answered("partial"),
            Extent::Limit(limit) => Outcome::stopped(limit),
        }
    }

    pub fn stopped(limit: Limit) -> Outcome {
        Outcome { status: "limit", exit: Exit::Limit, limit: Some(limit) }
    }
}

/// A level's number, and its title if that says more.
pub(super) fn level_name(level: &Level) -> String {
    match level.title.as_deref().filter(|title| *title != level.number.to_string()) {
        Some(title) => format!("level {} ({})", level.number, clean(&shortened(title, LONGEST_TITLE))),
        None => format!("level {}", level.number),
    }
}

impl Job<'_> {
    /// What an answer starts with: the puzzle's title, or the level, or both.
    pub fn heading(&self) -> String {
        let title = clean(self.puzzle.title());
        match self.level {
            Some(level) if self.is_one_of_many => format!("{BOLD}{}{BOLD:#}", level_name(level)),
            Some(level) if level.number > 1 || level.title.is_some() => {
                format!("{BOLD}{title}, {}{BOLD:#}", level_name(level))
            }
            _ => format!("{BOLD}{title}{BOLD:#}"),
        }
    }

    /// A line of JSON: the level, the status, and then the fields of the object `fields`.
    pub fn json(&self, outcome: Outcome, fields: Value) -> String {
        json_line(self.level, outcome, fields)
    }

    /// With `-v`, says how the search was done.
    pub fn explain(&self, notes: &[String]) {
        notes.iter().filter(|_| self.output.verbose).for_each(|note| self.remark(note));
    }

    /// Says something on standard error that is no part of the answer.
    pub fn remark(&self, note: &str) {
        match self.level.filter(|_| self.is_one_of_many) {
            Some(level) => terminal::note(&format!("level {}: {note}", level.number)),
            None => terminal::note(note),
        }
    }
}

pub(super) fn json_line(level: Option<&Level>, outcome: Outcome, fields: Value) -> String {
    let mut object = Map::new();
    object.insert("level".into(), level.map(|level| level.number).into());
    object.insert("title".into(), level.and_then(|level| level.title.clone()).into());
    object.insert("status".into(), outcome.status.into());
    object.insert("limit".into(), outcome.limit.map(Limit::name).into());
    if let Value::Object(fields) = fields {
        object.extend(fields);
    }
    terminal::json(&Value::Object(object))
}

/// Why a search stopped, with the option that would let it go on.
pub(super) fn stopped_by(limit: Limit) -> String {
    let name = limit.name();
    match limit {
        Limit::Cancelled => name.to_owned(),
        Limit::Length | Limit::States => format!("stopped at --max-{name}"),
        Limit::Memory(bytes) | Limit::Disk(bytes) => format!("stopped at --{name} ({})", size(bytes)),
        _ => format!("stopped at --{name}"),
    }
}
