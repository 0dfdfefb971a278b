//! Write a puzzle's rules in a page of text, and solve it at native speed.
//!
//! Parse a model into [`Rules`], set any params, and check it to get a [`Puzzle`]. Then solve it, count its states,
//! or verify a route.
//!
//! ```
//! use unmaze::{Limits, Rules, Verdict, Want};
//!
//! let model = r#"
//!     param target = 100
//!     var n: 1..1000 = 1
//!     move add "+1"    { require n < target; n += 1 }
//!     move double "*2" { require 2 * n <= target; n *= 2 }
//!     goal n == target
//! "#;
//! let puzzle = Rules::parse("doubling.maze", model)?.set("target", 25).check()?;
//!
//! let best = puzzle.solve(Want::One, &Limits::default())?.best.expect("25 can be reached");
//! assert_eq!(best.notation, "+1 +1 *2 *2 *2 +1");
//! assert_eq!(puzzle.explore(&Limits::default())?.states, 25);
//! assert_eq!(puzzle.verify("+1 *2")?.verdict, Verdict::Unfinished);
//!
//! let doomsday = Rules::bundled("doomsday")?.check()?;
//! let answer = doomsday.solve(Want::Count, &Limits::default())?;
//! assert_eq!(answer.best.map(|best| best.length), Some(28));
//! assert_eq!(answer.count, Some(1u32.into()));
//! # Ok::<(), unmaze::Error>(())
//! ```
//!
//! To search a puzzle that is written in Rust, use the `unmaze-search` crate by itself.

mod analyze;
#[doc(hidden)]
pub mod cli;
mod cluster;
mod error;
mod explore;
mod generate;
mod levels;
mod map;
mod page;
mod picture;
mod play;
mod puzzle;
mod serve;
mod solve;
mod state_graph;
mod text;
mod verify;

pub use error::{Error, ErrorKind, Mistake, Place, Result};
pub use explore::Census;
pub use puzzle::catalog::bundled_names;
pub use puzzle::route::Solution;
pub use puzzle::{Puzzle, Rules};
pub use solve::Answer;
pub use unmaze_search::{BigUint, Extent, Layer, Limit, Limits, Status, Want};
pub use verify::{Replay, Verdict};
