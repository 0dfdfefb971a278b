//! Pictures of puzzles.
//!
//! - A [`Scene`] is the picture of one state: a list of [`Shape`]s, from back to front. A grid's cell is [`CELL`] units
//!   wide. A [`SceneBuilder`] makes it from the model's `view`, or else from the types of its variables.
//! - [`formats`] write a scene: as SVG, PNG, GIF or PDF, or for a terminal. The feature `raster` enables those that need pixels.
//! - [`diagrams`] show more than one state: a route, the move map, the census and the state graph.
//! - `book` lays out a collection of puzzles for print. It needs the feature `pdf`.
//! - `graph_layout` places the nodes of any graph.
//! - [`Controls`] say which keys, taps and drags on a scene make each move.

#[cfg(feature = "pdf")]
pub mod book;
mod colour;
mod controls;
pub mod diagrams;
pub mod formats;
mod geometry;
mod graph_layout;
mod scene;
#[cfg(test)]
mod tests;

pub use colour::Colour;
pub use controls::{Controls, Curve, Drag, Gesture, InputMatch, Spin, Walk, stated_direction};
pub use geometry::{Bounds, CELL, Cell, Point, Pose};
pub use scene::{Label, Outline, Scene, SceneBuilder, Shape, Swatch, cell_of};
