//! The command line. It is no part of the library's interface.
//!
//! `commands` has a file for each command. The other files are what they share.

mod args;
mod batch;
mod cluster;
mod commands;
mod destination;
mod entries;
mod help;
mod in_order;
mod interrupt;
mod invocation;
mod job;
mod likely;
mod load;
mod observer;
mod output_file;
mod progress;
mod reading;
mod server;
mod stopped;
mod terminal;
mod units;

use clap::{CommandFactory, FromArgMatches, Parser};
use commands::Command;
pub use invocation::Hosted;
use std::io::{self, Write};
use std::process::ExitCode;
use unmaze_core::ErrorKind;

const EXAMPLES: &str = "\
Examples:
  unmaze list                                    the bundled puzzles
  unmaze solve doomsday                          a shortest solution
  unmaze solve peg-solitaire --any               the first route that is found
  unmaze solve cast-disk --set assembly=opposite
  unmaze solve hanoi --help                      a puzzle's params
  unmaze show hanoi > mine.maze                  a model to start from

Exit status: 0 answered; 1 unsolvable, or the route fails; 2 bad input; 3 a limit came first.";

/// Solve, map and count puzzles whose rules are written in a page of text.
#[derive(Parser)]
#[command(name = "unmaze", version, after_help = EXAMPLES, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// How a command ended. Over several levels, the greatest stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Answered,
    /// The puzzle is unsolvable, or the route fails.
    Failed,
    Limit,
    Error,
}

/// A level may start with `-`, as run-length Sokoban does. Any word that could be an option is still taken for one.
fn parse() -> Result<Cli, clap::Error> {
    let is_level = |word: &str| {
        let name = word.split('=').next().unwrap_or(word);
        word.starts_with('-') && name.contains(|c: char| !c.is_alphanumeric() && !"-_".contains(c))
    };
    let words = invocation::words();
    Cli::try_parse_from(&words).or_else(|error| {
        let has_level = words.iter().any(|word| is_level(&word.to_string_lossy()));
        if error.kind() != clap::error::ErrorKind::UnknownArgument || !has_level {
            return Err(error);
        }
        let allow = |arg: clap::Arg| if arg.get_id() == "levels" { arg.allow_hyphen_values(true) } else { arg };
        let matches = Cli::command().mut_subcommands(|command| command.mut_args(allow)).try_get_matches_from(&words)?;
        let levels = matches.subcommand().and_then(|(_, own)| own.try_get_one::<String>("levels").ok()?);
        if levels.is_some_and(|levels| is_level(levels)) { Cli::from_arg_matches(&matches) } else { Err(error) }
    })
}

/// Runs the command that this process was given.
pub fn main() -> ExitCode {
    ExitCode::from(run())
}

/// Runs one command in another program's process, which should then end with the status that this gives.
pub fn run_hosted(hosted: Hosted) -> u8 {
    invocation::HOSTED.get_or_init(|| hosted);
    let status = run();
    let _ = io::stdout().flush();
    status
}

fn run() -> u8 {
    output_file::report_size_limit();
    let result = match parse() {
        Ok(cli) => cli.command.run(),
        Err(help) if help.kind() == clap::error::ErrorKind::DisplayHelp => help::run(&help),
        Err(other) => other.exit(),
    };
    let exit = result.unwrap_or_else(|error| {
        // A reader that has seen enough, as `head` has, is nobody's mistake.
        if error.kind() == ErrorKind::Io(io::ErrorKind::BrokenPipe) {
            return Exit::Answered;
        }
        if let Some(limit) = error.limit() {
            terminal::note(&format!("{}; nothing was written", job::stopped_by(limit)));
            error.mistakes().iter().flat_map(|mistake| &mistake.hints).for_each(|hint| terminal::note(hint));
            return Exit::Limit;
        }
        terminal::report(&error);
        Exit::Error
    });
    progress::clear();
    match exit {
        Exit::Answered => 0,
        Exit::Failed => 1,
        Exit::Error => 2,
        Exit::Limit => 3,
    }
}
