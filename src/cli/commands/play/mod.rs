//! `unmaze play`

mod display;
mod game;
mod keys;

use crate::cli::args::{LimitArgs, PuzzleArgs};
use crate::cli::{Exit, load, terminal};
use crate::error::Result;
use game::{Action, Game};
use std::io::{self, BufRead, IsTerminal, Read, Write};

const EXAMPLES: &str = "\
Examples:
  unmaze play cast-disk
  unmaze play sokoban microban.xsb --level 3 --warn
  unmaze play doomsday --moves-left
  printf '%s\\n' +7 /2 hint | unmaze play doomsday

Keys: the arrows or a move's number; h for a hint, u to undo, r to restart, q to quit.
From a pipe, each line is a move's number or label, a direction, a cell, or hint, undo, restart or quit.";

/// The bytes of a line that are read as one command.
const LONGEST_LINE: u64 = 1 << 16;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// Show how far the goal is, after every move
    #[arg(long)]
    moves_left: bool,
    /// Say so as soon as the goal can no longer be reached
    #[arg(long)]
    warn: bool,
    /// Read a line at a time, even from a terminal
    #[arg(long)]
    lines: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let puzzle = load::one_puzzle(&args.puzzle)?;
    let mut game = Game::new(&puzzle, args)?;
    let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    if args.lines || is_dumb || !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        by_lines(&mut game)?;
    } else {
        keys::play(&mut game)?;
    }
    let mut out = terminal::stdout();
    writeln!(out, "{}", game.summary()?)?;
    out.flush()?;
    Ok(Exit::Answered)
}

fn has_colour() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

fn by_lines(game: &mut Game) -> Result<()> {
    let (mut out, mut input, mut has_changed) = (terminal::stdout(), io::stdin().lock(), true);
    loop {
        if has_changed {
            let parts = [vec![game.heading()], game.picture(has_colour()), game.status()?, game.menu(80)];
            parts.concat().iter().try_for_each(|line| writeln!(out, "{line}"))?;
        }
        if !game.message.is_empty() {
            writeln!(out, "{}", game.message)?;
        }
        writeln!(out)?;
        out.flush()?;
        let mut line = Vec::new();
        while line.trim_ascii().is_empty() {
            line.clear();
            if input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? == 0 {
                return Ok(());
            }
        }
        match game.read(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim()) {
            Action::Quit => return Ok(()),
            action => has_changed = game.act(action)?,
        }
    }
}
