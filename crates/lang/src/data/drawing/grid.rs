//! Parses and prints drawings of grids.

use super::{DrawingError, Row, Style, shape_of, thin_walls};
use crate::data::{Grid, Texts};
use crate::diagnostic::pluralize;

impl Grid {
    /// The rows of a drawing that reads back as this grid.
    pub fn rows(&self, style: Style, texts: &Texts) -> Vec<String> {
        let show = |&symbol: &i64| if style == Style::Numbers { symbol.to_string() } else { texts.text(symbol) };
        let cells: Vec<String> = self.symbols.iter().map(show).collect();
        if !self.walls.is_empty() {
            return thin_walls::format(self, &cells);
        }
        if style.has_holes() {
            return cells.chunks(self.shape.width as usize).map(|row| row.concat().trim_end().to_owned()).collect();
        }
        let gap = if matches!(style, Style::Numbers | Style::Words) { " " } else { "" };
        let width = cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0);
        if gap.is_empty() && width > 1 {
            // Only a legend lets such a grid hold words. The last comma keeps a blank at the end of a row.
            return cells.chunks(self.shape.width as usize).map(|row| row.join(",") + ",").collect();
        }
        let line = |row: &[String]| row.iter().map(|cell| format!("{cell:>width$}")).collect::<Vec<_>>().join(gap);
        cells.chunks(self.shape.width as usize).map(line).collect()
    }

    pub(super) fn parse(style: Style, rows: &[Row], texts: &Texts) -> Result<Grid, DrawingError> {
        if matches!(style, Style::Numbers | Style::Words) {
            return Grid::parse_words(style, rows, texts);
        }
        if let Some(row) = rows.iter().find(|row| row.text.contains('\t')) {
            return Err(row.error("this row has a tab, which could stand for any number of cells; use spaces"));
        }
        let width = rows.iter().map(|row| row.text.chars().count()).max().unwrap_or(0);
        if style == Style::Maze && thin_walls::is_thin_walled(rows) {
            return thin_walls::parse(rows, |_| None);
        }
        let shape = shape_of(width, rows.len(), rows[0])?;
        let mut symbols = Vec::with_capacity(shape.area() as usize);
        for row in rows {
            symbols.extend(row.text.chars().chain(std::iter::repeat(' ')).take(width).map(|symbol| symbol as i64));
        }
        Ok(Grid { shape, symbols, walls: Vec::new() })
    }

    fn parse_words(style: Style, rows: &[Row], texts: &Texts) -> Result<Grid, DrawingError> {
        let is_gap = |c: char| c.is_whitespace() || c == ',' && style == Style::Numbers;
        let words = |row: &Row<'_>| row.text.split(is_gap).filter(|word| !word.is_empty()).count();
        let width = words(&rows[0]);
        let shape = shape_of(width, rows.len(), rows[0])?;
        let mut symbols = Vec::new();
        for row in rows {
            if words(row) != width || width == 0 {
                return Err(
                    row.error(format!("this row has {}, but the first has {width}", pluralize(words(row), "cell")))
                );
            }
            for word in row.text.split(is_gap).filter(|word| !word.is_empty()) {
                symbols.push(match style {
                    Style::Numbers => word.parse().map_err(|_| row.error(format!("`{word}` is not a number")))?,
                    _ => texts.key(word),
                });
            }
        }
        Ok(Grid { shape, symbols, walls: Vec::new() })
    }
}
