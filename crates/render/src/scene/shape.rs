//! The elements of a scene.

use super::Outline;
use crate::{Bounds, Cell, Colour, Point, Pose};
use std::hash::{DefaultHasher, Hash, Hasher};
use unicode_width::UnicodeWidthStr;
use unmaze_lang::{Figure, Tiling};

/// The approximate width of a bold letter, in ems.
const LETTER_WIDTH: f64 = 0.66;
/// How far the border of a pale shape extends beyond it.
const BORDER_WIDTH: f64 = 2.0;

/// A line of text, which stays upright.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// It has no control characters.
    pub text: String,
    /// The font size. At 0, only the terminal shows it.
    pub size: f64,
    /// The colour of the text.
    pub colour: Colour,
    /// Its centre, from its shape's origin.
    pub offset: Point,
}

impl Label {
    pub(crate) fn new(text: &str, size: f64, colour: Colour) -> Label {
        Label { text: unmaze_core::text::clean(text).into_owned(), size, colour, offset: Point::ZERO }
    }

    /// The same text, made smaller if it is wider than `width`.
    pub(crate) fn fit_width(self, width: f64) -> Label {
        Label { size: self.size.min(self.size * width / self.extent().x.max(1.0)), ..self }
    }

    /// Its estimated width and height.
    pub(crate) fn extent(&self) -> Point {
        Point::new(self.text.width() as f64 * LETTER_WIDTH, 1.1) * self.size
    }
}

/// An outline with its colour, label and position.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// Unique in its scene. In an animation, it identifies a shape from frame to frame.
    pub(crate) key: String,
    /// The source offset of the statement that drew it.
    pub statement: u32,
    pub(crate) figure: Figure,
    /// Its position and rotation.
    pub pose: Pose,
    /// Its path, in its own coordinates.
    pub outline: Outline,
    /// The colour of its fill or stroke.
    pub colour: Colour,
    /// From 0 to 1.
    pub opacity: f64,
    /// The text on it.
    pub label: Option<Label>,
    /// The cells that it covers, if it was placed on a grid. A line has them in order.
    pub(crate) cells: Vec<Cell>,
    /// The form of those cells.
    pub(crate) tiling: Tiling,
}

impl Shape {
    pub(crate) fn new(figure: Figure, at: Point, outline: Outline, colour: Colour) -> Shape {
        let (key, cells, pose) = (String::new(), Vec::new(), Pose { at, ..Pose::default() });
        Shape {
            key,
            statement: 0,
            figure,
            pose,
            outline,
            colour,
            opacity: 1.0,
            label: None,
            cells,
            tiling: Tiling::Squares,
        }
    }

    /// A bare text, centred on `at`.
    pub(crate) fn text(at: Point, label: Label) -> Shape {
        Shape { label: Some(label.clone()), ..Shape::new(Figure::Text, at, Outline::default(), label.colour) }
    }

    /// Its bounding box, label included, in the scene's coordinates.
    pub fn bounds(&self) -> Bounds {
        let Bounds { min, max } = self.outline.bounds;
        let corners = [min, max, Point::new(min.x, max.y), Point::new(max.x, min.y)];
        let body = match self.outline.is_round {
            true => Bounds::centred(self.pose.apply(Point::ZERO), max - min),
            false => Bounds::around(corners.map(|corner| self.pose.apply(corner))),
        };
        let label = self.label.iter().map(|label| Bounds::centred(self.pose.apply(label.offset), label.extent()));
        Bounds::union(label.chain([body]))
    }

    /// The colour and width of a stroke to draw beneath it, if it is too pale to see otherwise.
    pub fn border(&self) -> Option<(Colour, f64)> {
        let colour = self.colour.border().filter(|_| !self.outline.path.is_empty())?;
        Some((colour, self.outline.stroke.unwrap_or(0.0) + 2.0 * BORDER_WIDTH))
    }

    /// How many plain shapes it counts as: one, and more for a long outline or many cells.
    pub(crate) fn weight(&self) -> usize {
        1 + (self.outline.path.len() + size_of_val(&self.cells[..])) / 1_000
    }

    /// A hash of its appearance, without its pose.
    pub fn appearance_hash(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        let label = self.label.as_ref().map(|label| (&label.text, label.size.to_bits()));
        let sizes = (self.outline.stroke.map(f64::to_bits), self.opacity.to_bits());
        (&self.outline.path, self.colour, label, sizes).hash(&mut hasher);
        hasher.finish()
    }

    /// Its pose without the rotation, in a form that can be hashed.
    pub(crate) fn position_bits(&self) -> [u64; 4] {
        let Pose { origin, at, .. } = self.pose;
        [origin.x, origin.y, at.x, at.y].map(|number| (number + 0.0).to_bits())
    }

    /// Whether it has the appearance and the pose of `other`.
    pub(crate) fn looks_same(&self, other: &Shape) -> bool {
        self.position_bits() == other.position_bits()
            && (self.pose.turn - other.pose.turn) % 360.0 == 0.0
            && self.appearance_hash() == other.appearance_hash()
    }
}
