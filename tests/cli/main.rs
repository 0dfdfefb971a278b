//! Tests that drive the `unmaze` binary. Each module covers a command or a concern.

mod collections;
mod errors;
mod explore;
mod graph;
mod harness;
mod harness;
mod large;
mod large;
mod map;
mod pictures;
mod play;
mod readme;
mod solve;
mod terminal;
mod verify;
