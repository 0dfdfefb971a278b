//! What the user has typed and chosen, and the puzzle that it makes.

use crate::painting::Painting;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use unmaze_core::{Error, Level, Puzzle, Result, Rules};
use unmaze_lang::Setting;
use unmaze_levels::Source;

/// A model's text, with the params and the level that are chosen for it. It may have mistakes.
///
/// Browsers store drafts, along with a hash of this JSON (see `web/drafts.js`). So the fields, their order and the
/// order of the params must stay as they are.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Draft {
    /// The model's name in error messages.
    pub file: String,
    /// The model's text.
    pub source: String,
    /// For each param that is set, its value as a string or as a painted board. A key may also be `var name`.
    pub params: Map<String, Value>,
    /// The levels to choose from.
    pub levels: Option<LevelFile>,
    /// The chosen level, from 1. A number out of range means the nearest.
    pub level: u64,
}

/// A collection of levels.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct LevelFile {
    file: String,
    text: String,
    #[serde(rename = "isTyped")]
    is_inline: bool,
}

impl From<&Source> for LevelFile {
    fn from(source: &Source) -> LevelFile {
        LevelFile { file: source.name().to_owned(), text: source.text().to_owned(), is_inline: source.is_inline() }
    }
}

impl LevelFile {
    fn source(&self) -> Source {
        match (self.is_inline, self.file.is_empty()) {
            (true, true) => Source::pasted(&self.text),
            (true, false) => Source::inline(&self.text),
            (false, _) => Source::new(&self.file, &self.text),
        }
    }
}

/// A draft whose model has no syntax errors.
pub(crate) struct ParsedDraft {
    /// The model with its default params.
    pub defaults: Rules,
    /// The model with the draft's params.
    pub with_params: Rules,
    pub levels: Result<Vec<Level>>,
    level_index: usize,
    is_painted: bool,
}

impl Draft {
    /// A puzzle's model, with every value that it was given.
    pub(crate) fn of(puzzle: &Puzzle) -> Draft {
        let rules = puzzle.rules();
        let params = rules.settings().iter().map(|it| (it.name.clone(), it.value.clone().into())).collect();
        Draft {
            file: "puzzle.maze".to_owned(),
            source: rules.syntax().source().to_owned(),
            params,
            levels: None,
            level: 1,
        }
    }

    pub(crate) fn parse(&self) -> Result<ParsedDraft> {
        let defaults = Rules::parse(&self.file, &self.source)?;
        let mut rules = defaults.clone();
        // A value for a param that an edit has removed is ignored.
        let syntax = defaults.syntax();
        for (name, style) in syntax.params() {
            match (self.params.get(name), style) {
                (Some(Value::String(value)), _) => rules = rules.set(name, value),
                (Some(painted), Some(style)) => {
                    let legend = syntax.legend(name).map(AsRef::as_ref);
                    rules = rules.set(name, Painting::from_json(painted)?.drawing(style, legend)?);
                }
                _ => {}
            }
        }
        for (name, value) in &self.params {
            if let (Some(variable), Value::String(value)) = (Setting::variable(name), value)
                && syntax.initializer(variable).is_some()
            {
                rules = rules.set(name, value);
            }
        }
        let levels = match &self.levels {
            Some(file) => rules.chosen_levels(file.source(), None),
            None => Ok(Vec::new()),
        };
        let (level_index, is_painted) =
            (self.level.saturating_sub(1) as usize, self.params.values().any(Value::is_object));
        Ok(ParsedDraft { defaults, with_params: rules, levels, level_index, is_painted })
    }
}

impl ParsedDraft {
    /// The model with the draft's params and its level.
    pub fn rules(&self) -> Result<Rules> {
        match self.with_level() {
            // A painting takes the place of a level that cannot be read.
            Err(_) if self.is_painted => Ok(self.with_params.clone()),
            rules => rules,
        }
    }

    fn with_level(&self) -> Result<Rules> {
        let levels = self.levels.as_ref().map_err(Error::clone)?;
        match levels.get(self.level_index).or(levels.last()) {
            Some(level) => self.with_params.with_level(level),
            None => Ok(self.with_params.clone()),
        }
    }

    pub fn puzzle(&self) -> Result<Puzzle> {
        // If the model fails with its own params too, that error is the one to show in the editor.
        self.rules().and_then(|rules| rules.check()).map_err(|error| self.defaults.model().err().unwrap_or(error))
    }
}
