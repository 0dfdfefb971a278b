//! The command line. It is no part of the library's interface.
//!
//! Each subcommand is a file with an `Args` and a `run`. One that answers a question about each level implements
//! [`job::Task`] and hands itself to [`batch::run`].

mod args;
mod batch;
mod job;
mod load;
mod solve;
mod steps;
mod terminal;
mod units;

use crate::error::{ErrorKind, Result};
use clap::{Parser, Subcommand};
use std::io;
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  unmaze list                                    the bundled puzzles
  unmaze solve doomsday                          a shortest solution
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

#[derive(Subcommand)]
enum Command {
    /// Find a shortest solution
    Solve(solve::Args),
}

impl Command {
    fn run(&self) -> Result<Exit> {
        match self {
            Command::Solve(args) => solve::run(args),
        }
    }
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

/// Runs the command that this process was given.
pub fn main() -> ExitCode {
    let exit = Cli::parse().command.run().unwrap_or_else(|error| {
        // A reader that has seen enough, as `head` has, is nobody's mistake.
        if error.kind() == ErrorKind::Io(io::ErrorKind::BrokenPipe) {
            return Exit::Answered;
        }
        terminal::report(&error);
        Exit::Error
    });
    terminal::clear_progress();
    ExitCode::from(match exit {
        Exit::Answered => 0,
        Exit::Failed => 1,
        Exit::Error => 2,
        Exit::Limit => 3,
    })
}
