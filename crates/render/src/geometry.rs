//! Points, boxes and poses. `x` runs right and `y` down; angles are degrees, clockwise from the top.

use std::fmt;
use std::ops::{Add, Mul, Sub};
use unmaze_lang::{DIRECTIONS, Tiling};

/// The side of a grid's cell.
pub const CELL: f64 = 100.0;

/// A row and a column, from 0.
pub type Cell = (i64, i64);

/// Displays a number to one decimal place, without a trailing zero.
pub struct Rounded(pub f64);

impl fmt::Display for Rounded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", (self.0 * 10.0).round() / 10.0 + 0.0)
    }
}

/// A point or a vector.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// Increases to the right.
    pub x: f64,
    /// Increases downward.
    pub y: f64,
}

impl Point {
    pub(crate) const ZERO: Point = Point { x: 0.0, y: 0.0 };

    pub(crate) const fn new(x: f64, y: f64) -> Point {
        Point { x, y }
    }

    /// A cell's centre. That of the top left cell is `[100, 100]`, since the language counts rows from 1.
    pub fn of_cell((row, column): Cell) -> Point {
        Point::new((column + 1) as f64, (row + 1) as f64) * CELL
    }

    /// The centre of a cell of any form.
    pub fn of_tile(tiling: Tiling, cell: Cell) -> Point {
        let [x, y] = tiling.centre(cell);
        Point::new(x + 1.0, y + 1.0) * CELL
    }

    /// The unit vector of a position in [`DIRECTIONS`].
    pub(crate) fn heading(tiling: Tiling, direction: usize) -> Point {
        let (_, rows, columns) = DIRECTIONS[direction];
        let steepness = if tiling == Tiling::Squares { 1.0 } else { 3f64.sqrt() };
        Point::new(columns as f64, rows as f64 * steepness).normalized()
    }

    pub(crate) fn polar(radius: f64, degrees: f64) -> Point {
        Point::new(0.0, -radius).rotated(degrees)
    }

    pub(crate) fn rotated(self, degrees: f64) -> Point {
        let (sine, cosine) = degrees.to_radians().sin_cos();
        Point::new(self.x * cosine - self.y * sine, self.x * sine + self.y * cosine)
    }

    pub(crate) fn length(self) -> f64 {
        (self.x * self.x + self.y * self.y).sqrt()
    }

    /// The cosine of the angle between two vectors.
    pub(crate) fn cosine(self, other: Point) -> f64 {
        let (a, b) = (self.normalized(), other.normalized());
        a.x * b.x + a.y * b.y
    }

    /// The unit vector in this direction, or zero for zero.
    pub(crate) fn normalized(self) -> Point {
        self * (1.0 / self.length().max(1e-9))
    }

    /// The closest point of the segment between two others.
    pub(crate) fn closest_on_segment(self, from: Point, to: Point) -> Point {
        let (segment, offset) = (to - from, self - from);
        from + segment
            * ((offset.x * segment.x + offset.y * segment.y)
                / (segment.x * segment.x + segment.y * segment.y).max(1e-9))
            .clamp(0.0, 1.0)
    }

    /// The vector rotated 90° anticlockwise.
    pub(crate) fn left_normal(self) -> Point {
        Point::new(self.y, -self.x)
    }
}

impl Add for Point {
    type Output = Point;

    fn add(self, other: Point) -> Point {
        Point::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Point;

    fn sub(self, other: Point) -> Point {
        Point::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Point;

    fn mul(self, factor: f64) -> Point {
        Point::new(self.x * factor, self.y * factor)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", Rounded(self.x), Rounded(self.y))
    }
}

/// An axis-aligned bounding box.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// The top left corner.
    pub min: Point,
    /// The bottom right corner.
    pub max: Point,
}

impl Bounds {
    pub(crate) fn centred(centre: Point, size: Point) -> Bounds {
        Bounds { min: centre - size * 0.5, max: centre + size * 0.5 }
    }

    /// A cell's share of the board: a box about its centre that overlaps no other's.
    pub(crate) fn of_tile(tiling: Tiling, cell: Cell) -> Bounds {
        let (width, height) = match tiling {
            Tiling::Squares => (1.0, 1.0),
            Tiling::Hexes => (1.0, 0.86),
            Tiling::Triangles { .. } => (0.86, 1.0),
        };
        Bounds::centred(Point::of_tile(tiling, cell), Point::new(width, height) * CELL)
    }

    /// The smallest box that holds every point.
    pub(crate) fn around(points: impl IntoIterator<Item = Point>) -> Bounds {
        Bounds::union(points.into_iter().map(|point| Bounds { min: point, max: point }))
    }

    /// The smallest box that holds every part. That of no parts is an empty box at the origin.
    pub fn union(parts: impl IntoIterator<Item = Bounds>) -> Bounds {
        let join = |a: Bounds, b: Bounds| Bounds {
            min: Point::new(a.min.x.min(b.min.x), a.min.y.min(b.min.y)),
            max: Point::new(a.max.x.max(b.max.x), a.max.y.max(b.max.y)),
        };
        parts.into_iter().reduce(join).unwrap_or_default()
    }

    /// Its width and height.
    pub fn size(self) -> Point {
        self.max - self.min
    }

    /// Its centre.
    pub fn centre(self) -> Point {
        (self.min + self.max) * 0.5
    }

    /// The box with `margin` added on every side.
    pub fn inflated(self, margin: f64) -> Bounds {
        Bounds::centred(self.centre(), self.size() + Point::new(margin, margin) * 2.0)
    }

    /// The distance to a point; zero if it is inside.
    pub(crate) fn distance_to(self, point: Point) -> f64 {
        let beyond = |at: f64, min: f64, max: f64| (min - at).max(at - max).max(0.0);
        Point::new(beyond(point.x, self.min.x, self.max.x), beyond(point.y, self.min.y, self.max.y)).length()
    }

    /// Its corners, in a form that can be hashed.
    pub(crate) fn bits(self) -> [u64; 4] {
        [self.min.x, self.min.y, self.max.x, self.max.y].map(f64::to_bits)
    }

    pub(crate) fn contains(self, point: Point) -> bool {
        (self.min.x..=self.max.x).contains(&point.x) && (self.min.y..=self.max.y).contains(&point.y)
    }
}

/// The transform of a shape, as in SVG's `translate(origin) rotate(turn) translate(at)`.
///
/// The three are kept apart so that an animation rotates a shape about its frame's origin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// The origin of the shape's frame.
    pub origin: Point,
    /// The rotation of that frame, in degrees.
    pub turn: f64,
    /// The shape's position in that frame.
    pub at: Point,
}

impl Pose {
    /// Maps a point from the shape's coordinates to the scene's.
    pub(crate) fn apply(self, point: Point) -> Point {
        self.origin + (self.at + point).rotated(self.turn)
    }
}
