//! The command line. It is no part of the library's interface.
//!
//! Each subcommand is a file with an `Args` and a `run`. One that answers a question about each level implements
//! `job::Task` and hands itself to `batch::run`.

mod analyze;
mod args;
mod batch;
mod check;
mod cluster;
mod completions;
mod destination;
mod draw;
mod explore;
mod generate;
mod graph;
mod help;
mod job;
mod list;
mod load;
mod map;
mod play;
mod serve;
mod show;
mod solve;
mod steps;
mod terminal;
mod units;
mod verify;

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
    /// Replay a route, and say where it breaks
    Verify(verify::Args),
    /// Count every reachable state, by distance from the start
    Explore(explore::Args),
    /// Lay out the moves of every state over two variables
    Map(map::Args),
    /// Judge a puzzle as its designer: ties, traps, dead ends and the hardest start
    Analyze(analyze::Args),
    /// Search the values of params for puzzles that meet your conditions
    Generate(Box<generate::Args>),
    /// Draw a state, a solution, the move map or the census, as SVG or PNG; or write a page to play
    Draw(draw::Args),
    /// Write the state graph as DOT, GraphML, JSON or a picture
    Graph(graph::Args),
    /// Play in the terminal, with hints
    Play(play::Args),
    /// Edit, play and explore in a browser
    Serve(serve::Args),
    /// Look for mistakes in a model and its levels
    Check(check::Args),
    /// List the bundled puzzles
    List(list::Args),
    /// Print a puzzle's model
    Show(show::Args),
    /// Print a script that completes commands in a shell
    Completions(completions::Args),
}

impl Command {
    fn run(&self) -> Result<Exit> {
        match self {
            Command::Solve(args) => solve::run(args),
            Command::Verify(args) => verify::run(args),
            Command::Explore(args) => explore::run(args),
            Command::Map(args) => map::run(args),
            Command::Analyze(args) => analyze::run(args),
            Command::Generate(args) => generate::run(args),
            Command::Draw(args) => draw::run(args),
            Command::Graph(args) => graph::run(args),
            Command::Play(args) => play::run(args),
            Command::Serve(args) => serve::run(args),
            Command::Check(args) => check::run(args),
            Command::List(args) => list::run(args),
            Command::Show(args) => show::run(args),
            Command::Completions(args) => completions::run(args),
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
    let result = match Cli::try_parse() {
        Ok(cli) => cli.command.run(),
        Err(help) if help.kind() == clap::error::ErrorKind::DisplayHelp => help::run(&help),
        Err(other) => other.exit(),
    };
    let exit = result.unwrap_or_else(|error| {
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
