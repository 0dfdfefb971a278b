//! Values, and the parsers of values that are drawn as text. Nothing here depends on types.
//!
//! A *drawing* is the text after `grid`, `maze`, `numbers`, `words`, `hexes`, `triangles` or `graph`, and that word is its [`Style`].

mod directions;
mod drawing;
mod grid;
mod legend;
mod texts;
mod tiling;
mod value;

pub use directions::DIRECTIONS;
pub(crate) use drawing::DrawingContext;
pub use drawing::Style;
pub use grid::{Grid, GridShape, Isometry};
pub use legend::{Legend, LegendEntry, Symbols};
pub use texts::Texts;
pub use tiling::{HOLE, Tiling};
pub use value::Value;
