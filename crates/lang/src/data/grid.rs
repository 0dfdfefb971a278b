//! Grids, their cells and their isometries.

use super::directions::DIRECTIONS;
use super::tiling::{HOLE, Tiling};
use crate::limits;
use std::collections::HashMap;

/// The size of a grid. Its cells are numbered from 0 in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GridShape {
    /// The number of columns.
    pub width: i64,
    /// The number of rows.
    pub height: i64,
    /// The form of its cells.
    pub tiling: Tiling,
}

impl GridShape {
    pub(crate) fn new(width: usize, height: usize) -> Result<GridShape, String> {
        if (width as u64).saturating_mul(height as u64) > limits::ELEMENTS {
            return Err(format!("this grid is {width} by {height}, over the limit of {} cells", limits::ELEMENTS));
        }
        Ok(GridShape { width: width as i64, height: height as i64, tiling: Tiling::Squares })
    }

    /// The number of cells.
    pub fn area(self) -> i64 {
        self.width * self.height
    }

    /// The cell that lies so many rows down and columns right of `cell`, if it is on the grid.
    pub fn step(self, cell: i64, rows: i64, columns: i64) -> Option<i64> {
        let (row, column) = ((cell / self.width).checked_add(rows)?, (cell % self.width).checked_add(columns)?);
        ((0..self.height).contains(&row) && (0..self.width).contains(&column)).then(|| row * self.width + column)
    }

    /// A cell's name, as in a spreadsheet: `a1` is the top left.
    pub fn name(self, cell: i64) -> String {
        let (mut letters, mut column) = (String::new(), cell % self.width + 1);
        while column > 0 {
            letters.insert(0, char::from(b'a' + ((column - 1) % 26) as u8));
            column = (column - 1) / 26;
        }
        format!("{letters}{}", cell / self.width + 1)
    }

    /// The cell with this name.
    pub fn cell(self, name: &str) -> Option<i64> {
        let (letters, digits) = name.split_at(name.find(|c: char| !c.is_ascii_lowercase())?);
        let add = |column: i64, letter: u8| column.checked_mul(26)?.checked_add(i64::from(letter - b'a') + 1);
        self.step(0, i64::from(digits.parse::<u32>().ok()?) - 1, letters.bytes().try_fold(0, add)? - 1)
    }
}

/// A grid of symbols, perhaps with thin walls.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Grid {
    /// Its size.
    pub shape: GridShape,
    /// What each cell shows: a number, or the key of a text.
    pub symbols: Vec<i64>,
    /// For each cell, one bit for each `Dir` that has a wall. Empty where the grid is drawn without thin walls.
    pub walls: Vec<u8>,
}

impl Grid {
    /// The numbers of its cells, without any holes.
    pub fn cells(&self) -> Vec<i64> {
        let is_cell =
            |cell: &i64| self.shape.tiling == Tiling::Squares || self.symbols.get(*cell as usize) != Some(&HOLE);
        (0..self.shape.area()).filter(is_cell).collect()
    }

    /// Whether a thin wall stands on that side of `cell`.
    pub fn has_wall(&self, cell: i64, side: i64) -> bool {
        self.walls.get(cell as usize).is_some_and(|sides| sides >> side & 1 == 1)
    }

    /// Adds or removes a thin wall, in both of the cells that it separates.
    pub fn set_wall(&mut self, cell: i64, side: i64, is_present: bool) {
        self.walls.resize(self.symbols.len(), 0);
        let (_, rows, columns) = DIRECTIONS[side as usize];
        let neighbour = self.shape.step(cell, rows, columns).map(|neighbour| (neighbour, side ^ 1));
        for (cell, side) in [(cell, side)].into_iter().chain(neighbour) {
            let sides = &mut self.walls[cell as usize];
            *sides = *sides & !(1 << side) | u8::from(is_present) << side;
        }
    }
}

/// A way to map a board onto itself.
#[derive(Clone, Debug)]
pub struct Isometry {
    /// Whether it first mirrors left and right.
    pub is_reflection: bool,
    /// How far it then turns, clockwise.
    pub degrees: u32,
    /// The image of each cell. A hole stays where it is.
    pub images: Vec<i64>,
}

impl GridShape {
    /// The row and the column of a cell, from 0.
    pub fn place(self, cell: i64) -> (i64, i64) {
        (cell / self.width, cell % self.width)
    }

    /// The cell that is next in a direction, if it is on the grid. It may be a hole.
    pub fn neighbour(self, cell: i64, direction: usize) -> Option<i64> {
        let (rows, columns) = self.tiling.offset(direction, self.tiling.points_up(self.place(cell)))?;
        self.step(cell, rows, columns)
    }

    /// The isometries of the board that has these cells, about its centroid. The identity is first, and the rotations
    /// follow in order.
    pub fn isometries(self, cells: &[i64]) -> Vec<Isometry> {
        let centres: Vec<[f64; 2]> = cells.iter().map(|&cell| self.tiling.centre(self.place(cell))).collect();
        let centroid = [0, 1].map(|axis| centres.iter().map(|it| it[axis]).sum::<f64>() / cells.len() as f64);
        let offsets: Vec<[f64; 2]> = centres.iter().map(|it| [it[0] - centroid[0], it[1] - centroid[1]]).collect();
        // No two centres are within a fiftieth, and the shift keeps them off the edges between buckets.
        let key = |point: [f64; 2]| point.map(|part| (part * 50.0 + 0.123).floor() as i64);
        let by_key: HashMap<[i64; 2], i64> = offsets.iter().copied().map(key).zip(cells.iter().copied()).collect();
        let isometry = |is_reflection: bool, degrees: u32| {
            let ((sine, cosine), mut images) =
                (f64::from(degrees).to_radians().sin_cos(), Vec::from_iter(0..self.area()));
            for (&cell, &[x, y]) in cells.iter().zip(&offsets) {
                let x = if is_reflection { -x } else { x };
                images[cell as usize] = *by_key.get(&key([x * cosine - y * sine, x * sine + y * cosine]))?;
            }
            Some(Isometry { is_reflection, degrees, images })
        };
        let turns = (0..360).step_by(if self.tiling == Tiling::Squares { 90 } else { 60 });
        [false, true]
            .into_iter()
            .flat_map(|is_reflection| turns.clone().filter_map(move |it| isometry(is_reflection, it)))
            .collect()
    }
}
