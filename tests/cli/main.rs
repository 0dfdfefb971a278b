//! Tests that drive the `unmaze` binary. Each module covers a command or a concern.

mod harness;
mod large;
mod solve;
