//! Each command is a file with an `Args` and a `run`. One that answers a question about each level implements
//! `job::Task` and hands itself to `batch::run`.

mod analyze;
mod check;
mod completions;
mod draw;
mod explore;
mod generate;
mod graph;
mod list;
mod map;
mod play;
mod serve;
mod show;
mod solve;
mod steps;
mod verify;

use super::Exit;
use clap::Subcommand;
use unmaze_core::Result;

#[derive(Subcommand)]
pub(super) enum Command {
    /// Find a shortest solution, or the best route within the limits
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
    /// Draw a state, a solution, the move map or the census; or write a book or a page to play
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
    pub fn run(&self) -> Result<Exit> {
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
