//! Sliding blocks as a grid of letters: a letter for each piece, `.` for an empty cell and `#` for a wall.

use super::{Drawing, Fault, Format, Line, plain};
use unmaze_lang::Style;

pub const FORMAT: Format = Format {
    name: "letters",
    describes: "grids with a letter for each piece and `.` for an empty cell",
    style: Style::Grid,
    is_row: plain::is_grid_row,
    drawings: |rows| vec![rectangle(rows, "_-·")],
};

/// The cells of a row, if each is one character and has a gap after it, as in `B A A C`.
fn spaced_cells(row: &str) -> Option<String> {
    let cells: Vec<&str> = row.split([' ', '\t', ',', ';']).filter(|cell| !cell.is_empty()).collect();
    (cells.len() > 1 && cells.iter().all(|cell| cell.chars().count() == 1)).then(|| cells.concat())
}

/// Rows of one length, with `.` for a space and for each of the `blanks`.
pub fn rectangle(rows: &[Line], blanks: &str) -> Result<Drawing, Fault> {
    let indent = rows.iter().map(|row| row.text.len() - row.text.trim_start_matches([' ', '\t']).len()).min();
    let spaced: Option<Vec<String>> = rows.iter().map(|row| spaced_cells(row.text)).collect();
    let cells = spaced.unwrap_or_else(|| rows.iter().map(|row| row.text[indent.unwrap_or(0)..].to_owned()).collect());
    let widths: Vec<usize> = cells.iter().map(|row| row.chars().count()).collect();
    let mut sorted = widths.clone();
    sorted.sort_unstable();
    let (usual, mut drawing) = (sorted[sorted.len() / 2], Drawing::default());
    for ((line, row), width) in rows.iter().zip(cells).zip(widths) {
        if width != usual {
            return Err(
                line.fault(format!("this row has {width} cells, but others have {usual}; write `.` for an empty cell"))
            );
        }
        drawing.push(line, &row.replace(|cell| cell == ' ' || blanks.contains(cell), "."));
    }
    Ok(drawing)
}
