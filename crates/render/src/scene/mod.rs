//! Scenes: the picture of a state as a list of shapes, independent of any output format.

mod builder;
mod colour_map;
mod default_view;
mod graph;
mod grid;
mod matching;
mod outline;
mod shape;
mod swatch;

use crate::Bounds;
pub use builder::SceneBuilder;
pub use grid::cell_of;
pub use outline::Outline;
pub use shape::{Label, Shape};
use std::collections::HashMap;
use std::sync::Arc;
pub use swatch::Swatch;
use unmaze_lang::{Binding, Grid};

/// One for each of [`unmaze_lang::DIRECTIONS`].
pub const ARROWS: [&str; 8] = ["↑", "↓", "←", "→", "↖", "↗", "↙", "↘"];

/// The picture of a state.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// From back to front.
    pub shapes: Vec<Shape>,
    /// The grid that it is drawn on, if any. One that the view only places shapes on has no symbols or walls.
    pub grid: Option<Arc<Grid>>,
    /// The areas that the view ties to moves.
    pub(crate) bindings: Vec<(Binding, Bounds)>,
}

impl Scene {
    /// The bounding box of its shapes.
    pub fn bounds(&self) -> Bounds {
        Bounds::union(self.shapes.iter().map(Shape::bounds))
    }

    /// Its size, as counted against the limits on shapes. A large shape counts as several.
    pub fn weight(&self) -> usize {
        1 + self.shapes.iter().map(Shape::weight).sum::<usize>()
    }

    /// Keys each shape by its statement and its index among that statement's shapes.
    pub(crate) fn with_keys(mut self) -> Scene {
        let mut counts: HashMap<u32, usize> = HashMap::new();
        for shape in &mut self.shapes {
            let index = counts.entry(shape.statement).or_default();
            shape.key = format!("{}-{index}", shape.statement);
            *index += 1;
        }
        self
    }
}
