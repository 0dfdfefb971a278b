//! A board as the page paints and stores it. Unlike a drawing, it keeps the blank rows at its edges.

use serde::{Deserialize, Serialize};
use unmaze_core::{Error, Result};
use unmaze_lang::{Grid, GridShape, Legend, Style, Texts, Tiling};

/// Browsers store paintings, so a change to their form needs a new version.
const VERSION: u32 = 1;
/// A larger board is not painted.
pub const MAX_CELLS: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Painting {
    version: u32,
    pub width: usize,
    /// The symbol in each cell, row by row.
    pub cells: Vec<String>,
    /// As in [`Grid::walls`].
    pub walls: Vec<u8>,
}

impl Painting {
    pub fn new(grid: &Grid, style: Style, texts: &Texts) -> Painting {
        let show = |&symbol: &i64| if style == Style::Numbers { symbol.to_string() } else { texts.text(symbol) };
        let (width, cells) = (grid.shape.width as usize, grid.symbols.iter().map(show).collect());
        Painting { version: VERSION, width, cells, walls: grid.walls.clone() }
    }

    pub fn from_json(json: &serde_json::Value) -> Result<Painting> {
        let is_whole = |Painting { version, width, cells, walls }: &Painting| {
            let is_rectangle = (1..=MAX_CELLS).contains(&cells.len()) && cells.len().is_multiple_of(*width);
            *version == VERSION && is_rectangle && [0, cells.len()].contains(&walls.len())
        };
        let painting = Painting::deserialize(json).ok().filter(is_whole);
        painting.ok_or_else(|| Error::input("the painted board cannot be read").hint("reset it, and paint it again"))
    }

    /// A drawing that a param of this style reads as this board.
    pub fn drawing(&self, style: Style, legend: Option<&Legend>) -> Result<String> {
        let is_bad = |cell: &&String| cell.is_empty() || *cell != " " && cell.contains(char::is_whitespace);
        if let Some(cell) = self.cells.iter().find(is_bad) {
            return Err(Error::input(format!("`{cell}` cannot stand in a cell, since it is not one word")));
        }
        // With commas, no blank can be taken for a gap or an indent.
        let has_commas = style == Style::Grid && legend.is_some_and(|legend| !legend.lists(","));
        let takes_words = has_commas || matches!(style, Style::Numbers | Style::Words);
        if let Some(cell) = self.cells.iter().find(|cell| !takes_words && cell.chars().count() > 1) {
            return Err(Error::input(format!("`{cell}` cannot stand in a cell, which holds one character")));
        }
        let rows = if has_commas {
            self.cells.chunks(self.width).map(|row| row.join(",") + ",").collect()
        } else {
            let texts = Texts::default();
            let shape = GridShape {
                width: self.width as i64,
                height: (self.cells.len() / self.width) as i64,
                tiling: Tiling::Squares,
            };
            let symbols = self.cells.iter().map(|cell| texts.key(cell)).collect();
            let style = if style == Style::Numbers { Style::Words } else { style };
            Grid { shape, symbols, walls: self.walls.clone() }.rows(style, &texts)
        };
        Ok(rows.join("\n") + "\n")
    }

    /// Whether a whole row or column at its edge is blank.
    pub fn has_blank_edge(&self) -> bool {
        let (width, count) = (self.width, self.cells.len());
        let edges = [
            (0..width).step_by(1),
            (count - width..count).step_by(1),
            (0..count).step_by(width),
            (width - 1..count).step_by(width),
        ];
        edges.into_iter().any(|mut edge| edge.all(|cell| self.cells[cell] == " "))
    }

    /// The numbers of the cells that hold `symbol`.
    pub fn find(&self, symbol: &str) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(move |&cell| self.cells[cell] == symbol)
    }

    /// Whether the cells that hold `symbol` are all joined, side to side.
    pub fn is_connected(&self, symbol: &str) -> bool {
        let mut rest: Vec<usize> = self.find(symbol).collect();
        let mut reached: Vec<usize> = rest.pop().into_iter().collect();
        while let Some(cell) = reached.pop() {
            let is_beside = |other: usize| other.abs_diff(cell) == 1 && other / self.width == cell / self.width;
            reached.extend(rest.extract_if(.., |other| other.abs_diff(cell) == self.width || is_beside(*other)));
        }
        rest.is_empty()
    }

    /// The same with one more column, which repeats the last.
    pub fn widened(&self) -> Painting {
        let rows = self.cells.chunks(self.width).flat_map(|row| row.iter().chain(row.last()));
        Painting { width: self.width + 1, cells: rows.cloned().collect(), walls: Vec::new(), version: VERSION }
    }
}
