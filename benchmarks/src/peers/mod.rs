//! The programs that unmaze is timed against. To add one, write a file with its `main`, and list it in [`PEERS`].
//!
//! A peer prints a line of JSON for each level, with the field that unmaze has for the same answer.

mod annealer;
mod crates;
mod hash;
mod manhattan;
mod puzzles;
mod rush_hour;

use crate::Result;

/// The first argument that makes this binary a peer.
pub const COMMAND: &str = "peer";

type Main = fn(&[String]) -> Result<()>;

pub const PEERS: &[(&str, Main)] = &[
    ("hash", puzzles::main::<hash::Hash>),
    ("pathfinding", puzzles::main::<crates::Pathfinding>),
    ("stateright", puzzles::main::<crates::Stateright>),
    ("bitboard", rush_hour::main),
    ("manhattan", manhattan::main),
    ("annealer", annealer::main),
];

pub fn run(name: &str, args: &[String]) -> Result<()> {
    let (_, main) =
        PEERS.iter().find(|(known, _)| *known == name).ok_or_else(|| format!("there is no peer `{name}`"))?;
    main(args)
}
