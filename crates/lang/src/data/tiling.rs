//! Squares, hexagons and triangles.
//!
//! Every grid is stored as a rectangle with a cell for each character of its drawing. Hexagons stand in every second
//! column, as in the *doubled coordinates* of Patel's "Hexagonal Grids", and triangles point up and down in turn. On
//! those two, a space is a *hole*: it has a number and a name, but is no cell of the board.

use super::directions::DIRECTIONS;
use std::ops::Range;

/// The symbol of a hole.
pub const HOLE: i64 = ' ' as i64;
const SQRT_3: f64 = 1.732_050_807_568_877_2;

/// The form of a grid's cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tiling {
    /// Four sides.
    #[default]
    Squares,
    /// Six sides, with a corner at the top.
    Hexes,
    /// Three sides.
    Triangles {
        /// A triangle points up if its row and its column add up to this, modulo 2.
        up_parity: u8,
    },
}

impl Tiling {
    /// The positions in [`DIRECTIONS`] that `Dir` has: those of the sides of its cells.
    pub fn sides(self) -> Range<usize> {
        if self == Tiling::Hexes { 2..8 } else { 0..4 }
    }

    /// Whether the cell in a row and a column, from 0, is a triangle that points up.
    pub fn points_up(self, (row, column): (i64, i64)) -> bool {
        self == Tiling::Triangles { up_parity: ((row + column) % 2) as u8 }
    }

    /// The rows and columns of a step in a direction, if a cell has a side that way. On triangles, steps in one
    /// diagonal direction follow a strip.
    pub fn offset(self, direction: usize, points_up: bool) -> Option<(i64, i64)> {
        let (_, rows, columns) = DIRECTIONS[direction];
        match self {
            Tiling::Squares => Some((rows, columns)),
            Tiling::Hexes => (columns != 0).then_some((rows, if rows == 0 { 2 * columns } else { columns })),
            Tiling::Triangles { .. } if rows == if points_up { 1 } else { -1 } => Some((rows, 0)),
            Tiling::Triangles { .. } => (columns != 0).then_some((0, columns)),
        }
    }

    /// The centre of a cell, as `[x, y]` from that of the first. Neighbours are 1 apart.
    pub fn centre(self, (row, column): (i64, i64)) -> [f64; 2] {
        let (x, y) = (column as f64, row as f64);
        match self {
            Tiling::Squares => [x, y],
            Tiling::Hexes => [x / 2.0, y * SQRT_3 / 2.0],
            Tiling::Triangles { .. } => {
                [x * SQRT_3 / 2.0, y * 1.5 + if self.points_up((row, column)) { 0.5 } else { 0.0 }]
            }
        }
    }
}
