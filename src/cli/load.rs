//! From the arguments PUZZLE and LEVELS to puzzles. The model is parsed once, and checked once for each level.

use super::args::PuzzleArgs;
use crate::error::{Error, ErrorKind, Result};
use crate::levels::{self, Level, Source};
use crate::puzzle::LevelPlace;
use crate::puzzle::Puzzle;
use crate::puzzle::Rules;
use crate::puzzle::catalog;
use std::path::Path;
use unmaze_lang::Model;

/// What a command is to work on.
pub(super) struct Input {
    /// The model with each `--set`, and no level.
    pub rules: Rules,
    /// The chosen levels. There is at least one.
    pub entries: Vec<Entry>,
    after: Option<String>,
    options: unmaze_compile::Options,
}

pub(super) enum Entry {
    /// No level was given, so the model runs with its own params.
    Own(Model),
    Level(LevelPlace),
}

impl Entry {
    pub fn level(&self) -> Option<&Level> {
        if let Entry::Level(place) = self { Some(place.level()) } else { None }
    }
}

impl Input {
    /// Checks the model with one level.
    pub fn puzzle(&self, entry: &Entry) -> Result<Puzzle> {
        let puzzle = match entry {
            Entry::Own(model) => Puzzle::new(self.rules.clone(), model.clone(), self.options.clone()),
            Entry::Level(level) => self.rules.with_level(level.clone())?.compile(self.options.clone())?,
        };
        let Some(moves) = &self.after else { return Ok(puzzle) };
        let starts = puzzle.starts_at(&puzzle.state_after("--after", moves)?);
        puzzle.rules().with_settings(&starts).compile(self.options.clone())
    }
}

/// The puzzle of a command that works on one level at a time.
pub(super) fn one_puzzle(args: &PuzzleArgs) -> Result<Puzzle> {
    let input = input(args)?;
    let [entry] = &input.entries[..] else {
        let error = Error::input(format!("this command takes one level, but there are {}", input.entries.len()));
        return Err(error.hint("choose one, as in `--level 1`"));
    };
    input.puzzle(entry)
}

pub(super) fn input(args: &PuzzleArgs) -> Result<Input> {
    let (puzzle, levels) = sources(&args.puzzle, args.levels.as_deref(), args.level.is_some())?;
    let rules = args.set.iter().fold(rules(puzzle)?, |rules, (name, value)| rules.set(name, value));
    let (own, reader) = (rules.model(), rules.reader()?);
    let entries = match levels {
        None => vec![Entry::Own(own?)],
        Some(source) => {
            let chosen = reader.read_chosen(&source, args.level.as_ref());
            let chosen = chosen.map_err(|error| own.clone().err().unwrap_or(error.into()))?;
            let levels: Vec<LevelPlace> = LevelPlace::all(source, chosen).collect();
            // A mistake in the model or in a `--set` is told once, unless it is only that they need a level.
            if let Err(error) = own
                && !levels.iter().take(3).any(|level| rules.with_level(level.clone()).and_then(|it| it.model()).is_ok())
            {
                return Err(error);
            }
            levels.into_iter().map(Entry::Level).collect()
        }
    };
    Ok(Input { rules, entries, after: args.after.clone(), options: args.compile_options() })
}

/// The model's name, and the levels. A file of levels may stand alone, if its extension names its puzzle.
pub(super) fn sources<'a>(puzzle: &'a Path, levels: Option<&str>, picks: bool) -> Result<(&'a Path, Option<Source>)> {
    match (levels, levels::puzzle_for(puzzle)) {
        (Some(levels), _) => Ok((puzzle, Some(Source::open(levels)?))),
        (None, Some(name)) => Ok((Path::new(name), Some(Source::file(puzzle)?))),
        (None, None) if picks => Err(Error::input("`--level` chooses from a file of levels, but none is given")),
        (None, None) => Ok((puzzle, None)),
    }
}

/// The model that the argument PUZZLE names.
pub(super) fn rules(puzzle: &Path) -> Result<Rules> {
    let (file, source) = source(puzzle)?;
    Rules::parse(&file, &source).map_err(|error| {
        if puzzle.extension().is_none_or(|extension| extension == "maze") {
            return error;
        }
        let first = Error::of(error.kind(), error.mistakes().iter().take(1).cloned().collect());
        first.hint(format!("if these are levels, name their puzzle first, as in `unmaze solve PUZZLE {file}`"))
    })
}

/// The file name and the text of a model. A bundled name wins over a file of that name, which `./` can still reach.
pub(super) fn source(puzzle: &Path) -> Result<(String, String)> {
    let name = puzzle.to_string_lossy();
    if let Some(source) = catalog::source(&name) {
        return Ok((format!("{name}.maze"), source.to_owned()));
    }
    if puzzle.try_exists().unwrap_or(true) {
        return Ok((name.to_string(), levels::read_text(puzzle)?));
    }
    let beside = puzzle.with_extension("maze");
    let stem = puzzle.file_stem().unwrap_or_default().to_string_lossy();
    let bundled = catalog::source(&stem).map(|_| &*stem).or_else(|| catalog::suggestion(&stem));
    let meant = if beside.is_file() { beside.to_str() } else { bundled };
    let error = Error::new(ErrorKind::UnknownPuzzle, format!("`{name}` is neither a file nor a bundled puzzle"));
    Err(error.hints(meant.map(|meant| format!("did you mean `{meant}`?"))).hint("`unmaze list` names the bundled ones"))
}
