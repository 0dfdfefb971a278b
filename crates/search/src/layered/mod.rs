//! The search by layers: breadth-first, or Dijkstra's when moves have costs.
//!
//! - A *layer* is all the states at one [`Distance`](crate::distance::Distance) from the start.
//! - The *frontier* is the last layer, and the means to make the next.
//! - The *history* is the layers so far. No state has a pointer to its parent.
//! - A state is *useful* if a shortest route to the target passes through it. They are *traced* back from the target
//!   through the history, and routes are then *walked* forward through them.

mod explore;
mod frontier;
mod history;
mod hits;
mod layer_store;
mod pending;
mod solve;
mod trace;
mod useful;
mod walk;

pub use explore::explore;
pub use layer_store::{Cursor, LayerStore};
pub use solve::solve;

/// Why going over a layer again cannot fail.
const TRIED: &str = "these moves were made once without a fault";
