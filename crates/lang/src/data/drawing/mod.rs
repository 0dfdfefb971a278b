//! What all drawings share: their styles, and the splitting of their text into rows.

mod cells;
mod graph;
mod grid;
mod maze;
mod thin_walls;
mod tiled;
mod with_legend;

use super::{Grid, GridShape, Legend, Texts, Value};
use crate::setting::Setting;
use std::collections::BTreeSet;

/// How a drawn value is written. Each style is the word before the quotes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Style {
    /// One character a cell.
    Grid,
    /// Like `Grid`, or with thin walls between the cells.
    Maze,
    /// One number a cell, with spaces between.
    Numbers,
    /// One word a cell, with spaces between.
    Words,
    /// Named places and the links between them.
    Graph,
    /// Hexagons, one character each, with a space between them and each row shifted by one.
    Hexes,
    /// Triangles, one character each.
    Triangles,
}

/// What a model and its settings say about how to read a drawing.
pub(crate) struct DrawingContext<'a> {
    pub legend: Option<&'a Legend>,
    /// The symbols that the model names in its text.
    pub quoted_symbols: &'a BTreeSet<char>,
    /// The drawing that this one replaces, if this one is a setting.
    pub default: Option<&'a str>,
    /// The values of the settings, some of which may be names of cells.
    pub settings: &'a [Setting],
}

/// What is wrong with a drawing, and on which of its bytes.
pub(crate) struct DrawingError {
    pub range: std::ops::Range<usize>,
    pub message: String,
    pub hints: Vec<String>,
}

/// A line of a drawing, and the byte at which it starts.
#[derive(Clone, Copy)]
struct Row<'a> {
    start: usize,
    text: &'a str,
}

impl Row<'_> {
    fn error(self, message: impl Into<String>) -> DrawingError {
        DrawingError { range: self.start..self.start + self.text.len(), message: message.into(), hints: Vec::new() }
    }
}

/// The shape of a grid. If it is too large, the error points at the `first` row.
fn shape_of(width: usize, height: usize, first: Row) -> Result<GridShape, DrawingError> {
    let shape = GridShape::new(width, height).map_err(|message| first.error(message))?;
    let cells = width * height;
    unmaze_limits::grow(4 * cells, || size_of::<i64>() * cells)
        .map_err(|_| first.error("a limit leaves no room for this"))?;
    Ok(shape)
}

impl Style {
    pub(crate) const ALL: [Style; 7] =
        [Style::Grid, Style::Maze, Style::Numbers, Style::Words, Style::Graph, Style::Hexes, Style::Triangles];

    pub(crate) fn from_name(word: &str) -> Option<Style> {
        Style::ALL.into_iter().find(|style| style.name() == word)
    }

    /// Whether its cells are not squares, so that a space is no cell.
    pub fn has_holes(self) -> bool {
        matches!(self, Style::Hexes | Style::Triangles)
    }

    /// The word before the quotes.
    pub fn name(self) -> &'static str {
        ["grid", "maze", "numbers", "words", "graph", "hexes", "triangles"][self as usize]
    }

    pub(crate) fn parse(self, drawing: &str, context: &DrawingContext, texts: &Texts) -> Result<Value, DrawingError> {
        let rows = self.rows(drawing);
        if rows.is_empty() {
            return Err(Row { start: 0, text: drawing }.error(format!("this {} is empty", self.name())));
        }
        if self == Style::Graph {
            return graph::parse(&rows, texts);
        }
        if self.has_holes() {
            return Ok(Value::Grid(tiled::parse(self, &rows, context.legend, texts)?.into()));
        }
        let parse = |rows: &[Row]| match context.legend {
            Some(legend) => with_legend::parse(self, rows, legend, texts),
            None => Grid::parse(self, rows, texts),
        };
        let grid = if self == Style::Maze { maze::parse(&rows, context, parse) } else { parse(&rows) }?;
        Ok(Value::Grid(grid.into()))
    }

    /// The rows, without blank ones at either end or the indent that all share. On one line, `/` separates them.
    fn rows(self, drawing: &str) -> Vec<Row<'_>> {
        let on_one_line = !drawing.contains('\n');
        let separator = match (on_one_line, self) {
            (false, _) => "\n",
            // A graph's notes may hold a slash, as in `/2`.
            (true, Style::Graph) => " / ",
            (true, _) => "/",
        };
        let mut start = 0;
        let mut rows: Vec<Row> = Vec::new();
        for text in drawing.split(separator) {
            rows.push(Row { start, text: text.trim_end() });
            start += text.len() + separator.len();
        }
        rows.truncate(rows.iter().rposition(|row| !row.text.is_empty()).map_or(0, |last| last + 1));
        rows.drain(..rows.iter().position(|row| !row.text.is_empty()).unwrap_or(0));
        let indent_of = |row: &Row| row.text.len() - row.text.trim_start_matches([' ', '\t']).len();
        let indent = rows.iter().filter(|row| !row.text.is_empty()).map(indent_of).min().unwrap_or(0);
        // In `ab / cd` the spaces belong to the slashes.
        let is_spaced = on_one_line && rows.len() > 1 && drawing.matches(" / ").count() == rows.len() - 1;
        for (position, row) in rows.iter_mut().enumerate() {
            let cut = if is_spaced { usize::from(position > 0) } else { indent }.min(indent_of(row));
            *row = Row { start: row.start + cut, text: &row.text[cut..] };
        }
        rows
    }
}
