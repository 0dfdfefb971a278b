//! The compiler of unmaze: packed states and native moves.
//!
//! This crate is a part of `unmaze`, and its interface changes with it.

mod layout;
mod program;
mod symmetry;

pub use program::{Engine, Options, Program, Trouble};
pub use symmetry::{Asymmetry, Classes};
