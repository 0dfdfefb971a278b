//! Parses drawings of hexagons and of triangles.

use super::cells::Separation;
use super::{DrawingError, Row, Style, shape_of, with_legend};
use crate::data::{Grid, HOLE, Legend, Texts, Tiling};

pub(super) fn parse(style: Style, rows: &[Row], legend: Option<&Legend>, texts: &Texts) -> Result<Grid, DrawingError> {
    if let Some(row) = rows.iter().find(|row| row.text.contains('\t')) {
        return Err(row.error("this row has a tab, which could stand for any number of cells; use spaces"));
    }
    let separation = Separation::Graphemes;
    let is_drawn = |cell: &Row| !cell.text.trim().is_empty();
    // Any kind of space may indent all the rows.
    let indent =
        rows.iter().filter_map(|&row| separation.cells(row).position(|cell| is_drawn(&cell))).min().unwrap_or(0);
    let width = rows.iter().map(|&row| separation.cells(row).skip(indent).count()).max().unwrap_or(0);
    let mut grid = Grid { shape: shape_of(width, rows.len(), rows[0])?, symbols: Vec::new(), walls: Vec::new() };
    grid.symbols.resize(width * rows.len(), HOLE);
    let numbered =
        rows.iter().enumerate().flat_map(|(row, &text)| separation.cells(text).skip(indent).zip(row * width..));
    let cells: Vec<(Row, usize)> = numbered.filter(|(cell, _)| is_drawn(cell)).collect();
    let parity = |number: usize| ((number / width + number % width) % 2) as u8;
    let first = cells.first().map_or(0, |&(_, number)| parity(number));
    grid.shape.tiling = if style == Style::Hexes { Tiling::Hexes } else { Tiling::Triangles { up_parity: first } };
    if let Some((cell, _)) = cells.iter().find(|&&(_, number)| style == Style::Hexes && parity(number) != first) {
        let mut error = cell.error(format!("`{}` stands between two hexagons", cell.text));
        error.hints.push("put a space between the cells of a row, and shift each row by one from the last".to_owned());
        return Err(error);
    }
    let gaps =
        || cells.windows(2).filter(|pair| pair[0].1 / width == pair[1].1 / width).map(|pair| pair[1].1 - pair[0].1);
    if style == Style::Triangles && gaps().min().is_some_and(|gap| gap > 1) {
        let mut error = rows[0].error("no two triangles of a row touch");
        error.hints.push("write them without spaces, since a space is a hole in the board".to_owned());
        return Err(error);
    }
    let keys = match legend {
        Some(legend) => with_legend::keys(style, &cells, grid.shape, legend, texts)?,
        None => cells.iter().map(|(cell, _)| texts.key(cell.text)).collect(),
    };
    for (&(cell, number), key) in cells.iter().zip(keys) {
        if key == HOLE {
            return Err(cell.error(format!("the legend reads `{}` as a space, which is no cell here", cell.text)));
        }
        grid.symbols[number] = key;
    }
    Ok(grid)
}
