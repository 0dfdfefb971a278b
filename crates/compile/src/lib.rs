//! The compiler of unmaze: packed states and native moves.
//!
//! ```text
//! model ─ lower ─▶ IR ─ schedule ─▶ code ─▶ interpreter, Cranelift
//!                   └── ground ───▶ rules ─▶ tables, proofs, bounds
//! ```
//!
//! This crate is a part of `unmaze`, and its interface changes with it.

mod bounds;
mod code;
mod compiled;
mod family;
mod ground;
mod ir;
mod layout;
mod lower;
mod program;
mod ranking;
mod reads;
mod reverse;
mod run;
mod schedule;
mod symmetry;

pub use bounds::{Bounds, Guidance, cache_folder};
pub use compiled::Effort;
pub use family::Family;
pub use ground::{Change, Codes, Ground, Rule, Slot, Slots};
pub use program::{Engine, Options, Program, Trouble};
pub use reverse::Reversed;
pub use symmetry::{Asymmetry, Classes};
