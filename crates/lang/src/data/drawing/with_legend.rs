//! Parses a drawing that has a legend: finds its cells, and rewrites each to the symbol that the model sees.

use super::cells::{self, Separation};
use super::{DrawingError, Row, Style, shape_of, thin_walls};
use crate::data::legend::{BLANK, Legend, Reading, quoted};
use crate::data::{Grid, GridShape, Texts};
use crate::diagnostic::pluralize;
use std::collections::HashMap;

/// The distinct symbols of a board, in order of appearance.
struct Alphabet<'a> {
    style: Style,
    legend: &'a Legend,
    symbols: Vec<Symbol<'a>>,
    /// The position of each symbol, by its normalized form.
    by_form: HashMap<String, usize>,
    /// The same by a cell's text, and by its only byte, so that a text is normalized once.
    by_text: HashMap<&'a str, usize>,
    by_byte: [Option<usize>; 128],
}

struct Symbol<'a> {
    form: String,
    /// Its first cell, and the number of that cell.
    first: (Row<'a>, usize),
}

impl<'a> Alphabet<'a> {
    fn new(style: Style, legend: &'a Legend) -> Alphabet<'a> {
        let (symbols, by_form, by_text) = Default::default();
        Alphabet { style, legend, symbols, by_form, by_text, by_byte: [None; 128] }
    }

    /// The position of the symbol in `cell`, which has this `number`.
    fn position(&mut self, cell: Row<'a>, number: usize) -> usize {
        let byte = if let &[byte] = cell.text.as_bytes() { Some(usize::from(byte)) } else { None };
        if let Some(known) = byte.map_or_else(|| self.by_text.get(cell.text).copied(), |byte| self.by_byte[byte]) {
            return known;
        }
        let form = match cell.text.parse::<i64>() {
            Ok(number) if self.style == Style::Numbers => number.to_string(),
            _ => self.legend.normalized(cell.text),
        };
        let position = *self.by_form.entry(form.clone()).or_insert(self.symbols.len());
        if position == self.symbols.len() {
            self.symbols.push(Symbol { form, first: (cell, number) });
        }
        match byte {
            Some(byte) => self.by_byte[byte] = Some(position),
            None => _ = self.by_text.insert(cell.text, position),
        }
        position
    }

    /// Replaces each position in `grid` by the symbol that the model sees.
    fn rewrite(&self, grid: &mut Grid, texts: &Texts) -> Result<(), DrawingError> {
        let forms: Vec<&str> = self.symbols.iter().map(|symbol| symbol.form.as_str()).collect();
        let mut keys = Vec::new();
        for (Symbol { form, first: (cell, number) }, reading) in self.symbols.iter().zip(self.legend.read(&forms)) {
            let seen = match reading {
                Reading::Listed(symbol) => Some(symbol),
                Reading::InRange => Some(form.as_str()),
                Reading::Other if self.style == Style::Numbers => Some(form.as_str()),
                Reading::Other => Some(cell.text).filter(|text| self.style == Style::Words || cells::is_name(text)),
                // The cells of a maze with thin walls are blank unless they are marked.
                Reading::Unknown if form == BLANK && !grid.walls.is_empty() => Some(BLANK),
                Reading::Unknown | Reading::Ambiguous(..) => None,
            };
            let key = match self.style {
                Style::Numbers => seen.and_then(|seen| seen.parse().ok()),
                _ => seen.map(|seen| texts.key(seen)),
            };
            match key {
                Some(key) => keys.push(key),
                // Only the `#` that stands for thin walls is in no cell.
                None if *number >= grid.symbols.len() => break,
                None => return Err(self.refusal(*cell, &grid.shape.name(*number as i64), reading)),
            }
        }
        grid.symbols.iter_mut().for_each(|symbol| *symbol = keys[*symbol as usize]);
        Ok(())
    }

    fn refusal(&self, cell: Row, name: &str, reading: Reading) -> DrawingError {
        const MAX_SHOWN_CHARS: usize = 40;
        let symbol = match cell.text.trim() {
            "" => "the blank".to_owned(),
            text => quoted(&text.chars().take(MAX_SHOWN_CHARS).collect::<String>()),
        };
        let mut error = cell.error(match reading {
            Reading::Ambiguous(first, second) => {
                format!("{symbol} at {name} could mean {first} or {second}; write another symbol for it")
            }
            Reading::Other if self.style == Style::Numbers => format!("{symbol} at {name} is not a number"),
            _ => format!("{symbol} at {name} is not a symbol of this board"),
        });
        error.hints = self.legend.lines();
        error
    }
}

pub(super) fn parse(style: Style, rows: &[Row], legend: &Legend, texts: &Texts) -> Result<Grid, DrawingError> {
    if style == Style::Maze && thin_walls::is_thin_walled(rows) {
        let grid = thin_walls::parse(rows, |word| legend.lists(word).then(|| texts.key(word)))?;
        return rewrite_marks(grid, rows, legend, texts);
    }
    let inside = cells::inside_frame(rows, legend);
    let rows = inside.as_deref().unwrap_or(rows);
    let separation = Separation::of(style, rows, legend);
    let has_no_gaps = !matches!(separation, Separation::Words(_) | Separation::Delimited { .. });
    if has_no_gaps && let Some(row) = rows.iter().find(|row| row.text.contains('\t')) {
        return Err(row.error("this row has a tab, which could stand for any number of cells; use spaces"));
    }
    let width = width(style, rows, &separation, legend)?;
    let shape = shape_of(width, rows.len(), rows[0])?;
    let (mut alphabet, mut symbols) = (Alphabet::new(style, legend), Vec::with_capacity(shape.area() as usize));
    for &row in rows {
        let padding = std::iter::repeat(Row { start: row.start + row.text.len(), text: "" });
        for cell in separation.cells(row).chain(padding).take(width) {
            symbols.push(alphabet.position(cell, symbols.len()) as i64);
        }
    }
    let mut grid = Grid { shape, symbols, walls: Vec::new() };
    alphabet.rewrite(&mut grid, texts)?;
    Ok(grid)
}

/// The symbol that the model sees in each of some cells, which come with their numbers.
pub(super) fn keys(
    style: Style,
    cells: &[(Row, usize)],
    shape: GridShape,
    legend: &Legend,
    texts: &Texts,
) -> Result<Vec<i64>, DrawingError> {
    let mut alphabet = Alphabet::new(style, legend);
    let mut grid = Grid { shape, symbols: vec![0; shape.area() as usize], walls: Vec::new() };
    cells.iter().for_each(|&(cell, number)| grid.symbols[number] = alphabet.position(cell, number) as i64);
    alphabet.rewrite(&mut grid, texts)?;
    Ok(cells.iter().map(|&(_, number)| grid.symbols[number]).collect())
}

/// The number of columns. Rows may differ only where the model expects the blanks that would fill them.
fn width(style: Style, rows: &[Row], separation: &Separation, legend: &Legend) -> Result<usize, DrawingError> {
    let widths: Vec<usize> = rows.iter().map(|&row| separation.cells(row).count()).collect();
    let mut sorted = widths.clone();
    sorted.sort_unstable();
    let (usual, widest) = (sorted[sorted.len() / 2], sorted[sorted.len() - 1]);
    if widest == 0 {
        return Err(rows[0].error("this row has no cells"));
    }
    if separation.loses_trailing_blanks() && cells::expects_blanks(style, legend) {
        return Ok(widest);
    }
    let Some(odd) = widths.iter().position(|&width| width != usual) else { return Ok(usual) };
    let mut error =
        rows[odd].error(format!("this row has {}, but others have {usual}", pluralize(widths[odd], "cell")));
    if let Some(blank) = legend.symbol_for(BLANK).filter(|_| widths[odd] < usual && separation.loses_trailing_blanks())
    {
        error.hints.push(format!("spaces at the end of a row are dropped; write `{blank}` there"));
    }
    if odd == 0 && rows[0].text.contains(char::is_alphabetic) {
        error.hints.push("in a file of levels, start a title with `;`".to_owned());
    }
    Err(error)
}

/// Applies the legend to the marks in a maze with thin walls.
fn rewrite_marks(mut grid: Grid, rows: &[Row], legend: &Legend, texts: &Texts) -> Result<Grid, DrawingError> {
    let mut firsts: HashMap<i64, usize> = HashMap::new();
    for (number, &key) in grid.symbols.iter().enumerate() {
        firsts.entry(key).or_insert(number);
    }
    let mut marks: Vec<(usize, i64, String)> = firsts.iter().map(|(&key, &at)| (at, key, texts.text(key))).collect();
    marks.sort_unstable();
    let mut alphabet = Alphabet::new(Style::Maze, legend);
    let mut positions = HashMap::new();
    for (number, key, mark) in &marks {
        // The mark is sought first in the line of its cell, since a post may look the same.
        let own_line = rows.get(number / grid.shape.width as usize * 2 + 1);
        let start = own_line.into_iter().chain(rows).find_map(|row| Some(row.start + row.text.find(mark.as_str())?));
        let cell = Row { start: start.unwrap_or(rows[0].start), text: mark };
        positions.insert(*key, alphabet.position(cell, *number) as i64);
    }
    // This maze has its walls, so no letter in it is a spelling of `#`.
    alphabet.position(Row { start: rows[0].start, text: "#" }, grid.symbols.len());
    grid.symbols.iter_mut().for_each(|symbol| *symbol = positions[symbol]);
    alphabet.rewrite(&mut grid, texts)?;
    Ok(grid)
}
