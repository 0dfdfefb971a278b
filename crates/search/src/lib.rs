//! Exact, deterministic, parallel search over packed states.

mod space;

pub use space::{Edge, Edges, Fault, Horizon, Ranking, Space};
