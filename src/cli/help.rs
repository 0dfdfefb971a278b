//! The part of `--help` that is about a puzzle: its rules and its params.

use super::terminal::{self, BOLD, DIM};
use super::{Cli, Exit, load};
use clap::CommandFactory;
use std::io::Write;
use std::path::{Path, PathBuf};
use unmaze_core::text::{clean, clean_lines, shortened};
use unmaze_core::{Result, params};
use unmaze_lang::{Kind, Model, Type};

const MAX_VALUE_CHARS: usize = 120;

/// Prints a command's help, and then that of the puzzle on the command line, if there is one.
pub(super) fn run(help: &clap::Error) -> Result<Exit> {
    let mut out = terminal::stdout();
    write!(out, "{}", help.render().ansi())?;
    let described = named_puzzle().map_or(Ok(()), |puzzle| describe(&puzzle, &mut out));
    out.flush()?;
    described.map(|()| Exit::Answered)
}

fn named_puzzle() -> Option<PathBuf> {
    let words = super::invocation::words().into_iter().filter(|word| word != "--help" && word != "-h");
    let matches = Cli::command().ignore_errors(true).try_get_matches_from(words).ok()?;
    matches.subcommand()?.1.try_get_one::<PathBuf>("puzzle").ok()?.cloned()
}

fn describe(puzzle: &Path, out: &mut dyn Write) -> Result<()> {
    let rules = load::rules(unmaze_levels::puzzle_for(puzzle).map_or(puzzle, Path::new))?;
    let puzzle = rules.check()?;
    let model = puzzle.model();
    writeln!(out, "\n{BOLD}{}:{BOLD:#}", clean(puzzle.title()))?;
    for line in clean_lines(&rules.syntax().header()).lines() {
        writeln!(out, "{}", format!("  {line}").trim_end())?;
    }
    let params = params(model);
    let heading = if params.is_empty() { "It has no params." } else { "Its params, for --set NAME=VALUE:" };
    writeln!(out, "\n{BOLD}{heading}{BOLD:#}")?;
    for (param, value) in params {
        let value = match param.ty {
            Type::Grid(..) => model.texts.show(value, &param.ty),
            _ => model.texts.write(value, &param.ty),
        };
        let (value, choices) = (shortened(&value, MAX_VALUE_CHARS), choices(model, &param.ty));
        let choices = shortened(&choices, MAX_VALUE_CHARS);
        writeln!(out, "  {BOLD}{}{BOLD:#} = {}  {DIM}({}){DIM:#}", param.name, clean(&value), clean(&choices))?;
        if !param.comment.is_empty() {
            writeln!(out, "      {}", clean(&param.comment))?;
        }
        for line in param.legend.iter().flat_map(|legend| legend.lines()) {
            writeln!(out, "      {}", clean(&line))?;
        }
    }
    Ok(())
}

/// What a param may be: an enum's values, or else its type.
fn choices(model: &Model, ty: &Type) -> String {
    match ty.kind() {
        Some(Kind::Enum(_)) => ty.values().map(|value| model.texts.write(&value, ty)).collect::<Vec<_>>().join(" or "),
        _ => model.texts.describe(ty),
    }
}
