//! Tests that drive the `unmaze` binary. Each module covers a command or a concern.

mod collections;
mod errors;
mod explore;
mod harness;
mod large;
mod map;
mod readme;
mod solve;
mod terminal;
mod verify;
