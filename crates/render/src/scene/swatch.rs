//! How a scene shows one symbol of its board, for a palette.

use super::{Label, Outline, Scene, Shape};
use crate::{CELL, Cell, Colour, Point, Pose};
use unmaze_lang::{Figure, Tiling};

const TILE_SIDE: f64 = 88.0;
const LABEL_SIZE: f64 = 44.0;

/// The shapes of one cell, centred on the origin.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Swatch(pub Vec<Shape>);

impl Swatch {
    /// A tile of one colour.
    pub fn tile(colour: Colour) -> Swatch {
        Swatch(vec![square(TILE_SIDE, colour)])
    }

    /// The colour of its front shape.
    pub fn colour(&self) -> Option<Colour> {
        self.0.iter().rfind(|shape| !shape.outline.path.is_empty()).map(|shape| shape.colour)
    }

    /// The same with `symbol` written on it, in place of any other text and of lines that would cross it.
    #[must_use]
    pub fn labelled(mut self, symbol: &str) -> Swatch {
        self.0.retain(|shape| !matches!(shape.figure, Figure::Arrow | Figure::Line));
        let solid = self.0.last().filter(|front| front.outline.stroke.is_none() && front.opacity == 1.0);
        let colour = solid.and(self.colour()).map_or(Colour::INK, Colour::contrast);
        self.0.iter_mut().for_each(|shape| shape.label = None);
        self.0.push(Shape::text(Point::ZERO, Label::new(symbol, LABEL_SIZE, colour).fit_width(TILE_SIDE * 0.9)));
        self
    }

    /// Whether it looks just like `other`.
    pub fn looks_same(&self, other: &Swatch) -> bool {
        self.0.len() == other.0.len() && self.0.iter().zip(&other.0).all(|(a, b)| a.looks_same(b))
    }
}

fn square(side: f64, colour: Colour) -> Shape {
    Shape::new(Figure::Box, Point::ZERO, Outline::rectangle(Point::new(side, side), 12.0), colour)
}

impl Scene {
    /// What stands on a cell, without the floor. A shape of many cells is cut down to this one.
    pub fn swatch(&self, cell: Cell) -> Swatch {
        let part = |shape: &Shape| match shape.figure {
            Figure::Grid if shape.colour == Colour::FAINT => None,
            Figure::Grid | Figure::Fill | Figure::Piece if shape.tiling != Tiling::Squares => {
                // A page turns it over for a triangle that points down.
                let upright =
                    if shape.tiling == Tiling::Hexes { shape.tiling } else { Tiling::Triangles { up_parity: 0 } };
                Some(Shape {
                    outline: Outline::tiles(upright, &[(0, 0)], (0, 0), 2.0, false),
                    opacity: shape.opacity,
                    ..square(CELL, shape.colour)
                })
            }
            Figure::Grid | Figure::Fill => Some(Shape { opacity: shape.opacity, ..square(CELL, shape.colour) }),
            Figure::Piece => Some(square(TILE_SIDE, shape.colour)),
            _ if shape.cells.len() > 1 => None,
            _ => Some(Shape { pose: Pose::default(), ..shape.clone() }),
        };
        Swatch(self.shapes.iter().filter(|shape| shape.cells.contains(&cell)).filter_map(part).collect())
    }

    /// Whether anything is drawn on a cell, be it only the floor.
    pub fn covers(&self, cell: Cell) -> bool {
        self.shapes.iter().any(|shape| shape.cells.contains(&cell))
    }

    /// The colour of a filled shape that has this label.
    pub fn colour_labelled(&self, text: &str) -> Option<Colour> {
        let is_filled = |shape: &&Shape| !shape.outline.path.is_empty() && shape.outline.stroke.is_none();
        let has_label = |shape: &&Shape| shape.label.as_ref().is_some_and(|label| label.text == text);
        self.shapes.iter().filter(is_filled).find(has_label).map(|shape| shape.colour)
    }
}
