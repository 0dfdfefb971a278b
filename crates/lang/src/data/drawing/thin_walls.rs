//! Mazes with thin walls: `+--+`, `o---o` and box-drawing characters.
//!
//! Lines of posts and lines of cells alternate, and the posts are evenly spaced. A drawing in box characters
//! may leave out the lines of cells, since its posts show where the walls between them run.

use super::{DrawingError, Row, shape_of};
use crate::data::{Grid, GridShape};

const UP: i64 = 0;
const DOWN: i64 = 1;
const LEFT: i64 = 2;
const RIGHT: i64 = 3;
const MAX_PITCH: usize = 32;
/// The box characters with an arm that runs down, and those with one that runs up.
const JOINS_DOWN: &str = "│┃║┌┐├┤┬┼╷╭╮┏┓┣┫┳╋╻╔╗╠╣╦╬";
const JOINS_UP: &str = "│┃║└┘├┤┴┼╵╰╯┗┛┣┫┻╋╹╚╝╠╣╩╬";

fn is_box(c: char) -> bool {
    ('\u{2500}'..='\u{257f}').contains(&c)
}

pub(super) fn is_horizontal(c: char) -> bool {
    matches!(c, '-' | '_' | '=' | '─' | '━' | '═' | '┄' | '┅' | '┈' | '┉' | '╌' | '╍')
}

pub(super) fn is_vertical(c: char) -> bool {
    matches!(c, '|' | '│' | '┃' | '║' | '┆' | '┇' | '┊' | '┋' | '╎' | '╏')
}

pub(super) fn is_post(c: char) -> bool {
    matches!(c, '+' | 'o' | '·') || is_box(c) && !is_horizontal(c)
}

/// Whether a drawing opens with a line of posts and thin walls.
pub(super) fn is_thin_walled(rows: &[Row]) -> bool {
    let top = rows[0].text;
    let has_walls = rows.iter().any(|row| row.text.contains(is_horizontal));
    has_walls && top.contains(is_post) && top.chars().all(|c| is_post(c) || is_horizontal(c) || c == ' ')
}

pub(super) fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// The lines of a drawing, one at a time: a large maze has many times more characters than cells.
struct Lines<'a> {
    rows: &'a [Row<'a>],
    columns: usize,
    /// Whether every row is a line of posts.
    is_compact: bool,
}

impl Lines<'_> {
    fn count(&self) -> usize {
        if self.is_compact { self.rows.len() * 2 - 1 } else { self.rows.len() }
    }

    fn row(&self, line: usize) -> Row<'_> {
        self.rows[if self.is_compact { line / 2 } else { line }]
    }

    fn characters(&self, line: usize) -> Vec<char> {
        if self.is_compact && line % 2 == 1 {
            let bar = |(above, below)| if JOINS_DOWN.contains(above) || JOINS_UP.contains(below) { '|' } else { ' ' };
            return self.characters(line - 1).into_iter().zip(self.characters(line + 1)).map(bar).collect();
        }
        let mut characters: Vec<char> = self.row(line).text.chars().collect();
        characters.resize(self.columns, ' ');
        characters
    }

    /// The distance from one post to the next.
    fn pitch(&self) -> Result<usize, DrawingError> {
        let mut pitch = 0;
        for (position, row) in self.rows.iter().enumerate() {
            let is_on_pitch = if self.is_compact || position % 2 == 0 { is_post } else { is_vertical };
            let characters = row.text.chars().enumerate().filter(|&(_, c)| c != ' ' && is_on_pitch(c));
            pitch = characters.fold(pitch, |pitch, (column, _)| gcd(column, pitch));
            if pitch == 1 {
                return Err(row.error("the posts and walls of this line are out of step with the others"));
            }
        }
        if pitch > MAX_PITCH {
            return Err(self.rows[0].error(format!("these posts are over the limit of {MAX_PITCH} columns apart")));
        }
        if pitch == 0 || !(self.columns - 1).is_multiple_of(pitch) {
            let widest = self.rows.iter().find(|row| row.text.chars().count() == self.columns);
            return Err(widest.unwrap_or(&self.rows[0]).error("this line does not end at a post or a wall"));
        }
        Ok(pitch)
    }
}

/// Reads a maze. `word_key` gives the key of several characters, if they may share a cell.
pub(super) fn parse(rows: &[Row], word_key: impl Fn(&str) -> Option<i64>) -> Result<Grid, DrawingError> {
    let columns = rows.iter().map(|row| row.text.chars().count()).max().unwrap_or(0);
    let has_posts = |row: &Row| row.text.contains(|c| is_box(c) && !is_vertical(c));
    let lines = Lines { rows, columns, is_compact: rows.iter().skip(1).step_by(2).any(has_posts) };
    if lines.count().is_multiple_of(2) || lines.count() < 3 {
        return Err(
            rows[rows.len() - 1].error("a maze with thin walls ends with a line of posts, after a line of cells")
        );
    }
    let pitch = lines.pitch()?;
    let (width, height) = ((columns - 1) / pitch, lines.count() / 2);
    let shape = shape_of(width, height, rows[0])?;
    let mut grid = Grid { shape, symbols: vec![' ' as i64; width * height], walls: vec![0; width * height] };
    for line in 0..lines.count() {
        let (characters, first) = (lines.characters(line), ((line / 2).min(height - 1) * width) as i64);
        let fail = |message: String| Err(lines.row(line).error(message));
        for (cell, left) in (first..).zip((0..columns - 1).step_by(pitch)) {
            let mut inside = characters[left + 1..left + pitch].iter().copied().filter(|&c| c != ' ');
            if line % 2 == 0 {
                if let Some(stray) = inside.clone().find(|&c| !is_horizontal(c)) {
                    return fail(format!("`{stray}` stands between two posts, where only a wall can"));
                }
                grid.set_wall(cell, if line / 2 < height { UP } else { DOWN }, inside.next().is_some());
                continue;
            }
            for (side, bar) in [(LEFT, characters[left]), (RIGHT, characters[left + pitch])] {
                if bar != ' ' && !is_vertical(bar) {
                    return fail(format!("`{bar}` stands between two cells, where only a wall can"));
                }
                grid.walls[cell as usize] |= u8::from(bar != ' ') << side;
            }
            let key = match inside.clone().nth(1) {
                None => Some(inside.next().unwrap_or(' ') as i64),
                Some(_) => word_key(&String::from_iter(inside)),
            };
            let Some(key) = key else { return fail(format!("cell {} holds more than one symbol", shape.name(cell))) };
            grid.symbols[cell as usize] = key;
        }
    }
    Ok(grid)
}

/// Draws `grid` with `+---+` walls and the given text in each cell.
pub(super) fn format(grid: &Grid, cells: &[String]) -> Vec<String> {
    let GridShape { width, height, .. } = grid.shape;
    let posts = |row: i64, side: i64| {
        let wall = |column| if grid.has_wall(row * width + column, side) { "+---" } else { "+   " };
        (0..width).map(wall).chain(["+"]).collect::<String>()
    };
    let bar = |cell: i64, side: i64| if grid.has_wall(cell, side) { '|' } else { ' ' };
    let mut lines = Vec::new();
    for row in 0..height {
        let row_cells = row * width..(row + 1) * width;
        let inside: String = row_cells.map(|cell| format!("{} {:<2}", bar(cell, LEFT), cells[cell as usize])).collect();
        lines.extend([posts(row, UP), format!("{inside}{}", bar((row + 1) * width - 1, RIGHT)).trim_end().to_owned()]);
    }
    lines.push(posts(height - 1, DOWN));
    lines
}
