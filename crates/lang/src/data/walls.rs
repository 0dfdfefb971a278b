//! Mazes with thin walls: `+--+`, `o---o` and box-drawing characters.
//!
//! Lines of posts and lines of cells take turns, and the posts stand at even spaces.

use super::{Grid, Misdrawn, Row, Shape};

const UP: i64 = 0;
const DOWN: i64 = 1;
const LEFT: i64 = 2;
const RIGHT: i64 = 3;

fn is_box(mark: char) -> bool {
    ('\u{2500}'..='\u{257f}').contains(&mark)
}

fn is_level(mark: char) -> bool {
    "-_=─━═┄┅┈┉╌╍".contains(mark)
}

fn is_upright(mark: char) -> bool {
    "|│┃║┆┇┊┋╎╏".contains(mark)
}

fn is_post(mark: char) -> bool {
    "+o·".contains(mark) || is_box(mark) && !is_level(mark)
}

/// Whether a drawing opens with a line of posts and thin walls.
pub(super) fn are_thin(rows: &[Row]) -> bool {
    let top = rows[0].text;
    let has_walls = rows.iter().step_by(2).any(|row| row.text.contains(is_level));
    has_walls && top.contains(is_post) && top.chars().all(|mark| is_post(mark) || is_level(mark) || mark == ' ')
}

fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// Reads the maze out of `drawn`, which has a cell for each character of `rows`.
pub(super) fn read(drawn: &Grid, rows: &[Row]) -> Result<Grid, Misdrawn> {
    let columns = drawn.shape.width as usize;
    let mark =
        |line: usize, column: usize| char::from_u32(drawn.symbols[line * columns + column] as u32).unwrap_or(' ');
    if rows.len().is_multiple_of(2) || rows.len() < 3 {
        return Err(
            rows[rows.len() - 1].error("a maze with thin walls ends with a line of posts, after a line of cells")
        );
    }
    let mut pitch = 0;
    for (line, row) in rows.iter().enumerate() {
        let stands = if line % 2 == 0 { is_post } else { is_upright };
        let here = (0..columns).filter(|&column| stands(mark(line, column))).fold(pitch, gcd);
        if here == 1 {
            return Err(row.error("the posts and walls of this line are out of step with the others"));
        }
        pitch = here;
    }
    if pitch == 0 || !(columns - 1).is_multiple_of(pitch) {
        let widest = rows.iter().find(|row| row.text.chars().count() == columns).unwrap_or(&rows[0]);
        return Err(widest.error("this line does not end at a post or a wall"));
    }
    let shape = Shape { width: ((columns - 1) / pitch) as i64, height: rows.len() as i64 / 2 };
    let mut grid = Grid { shape, symbols: vec![' ' as i64; shape.area() as usize], walls: Vec::new() };
    for cell in 0..shape.area() {
        let (line, left) = ((cell / shape.width) as usize * 2 + 1, (cell % shape.width) as usize * pitch);
        let inside = |line: usize| (left + 1..left + pitch).map(move |column| mark(line, column)).filter(|&c| c != ' ');
        for (side, line) in [(UP, line - 1), (DOWN, line + 1)] {
            if let Some(stray) = inside(line).find(|&c| !is_level(c)) {
                return Err(rows[line].error(format!("`{stray}` stands between two posts, where only a wall can")));
            }
            grid.set_wall(cell, side, inside(line).next().is_some());
        }
        for (side, post) in [(LEFT, mark(line, left)), (RIGHT, mark(line, left + pitch))] {
            if post != ' ' && !is_upright(post) {
                return Err(rows[line].error(format!("`{post}` stands between two cells, where only a wall can")));
            }
            grid.set_wall(cell, side, post != ' ');
        }
        if inside(line).count() > 1 {
            return Err(rows[line].error(format!("cell {} holds more than one symbol", shape.name(cell))));
        }
        grid.symbols[cell as usize] = inside(line).next().unwrap_or(' ') as i64;
    }
    Ok(grid)
}

/// Draws `grid` with `+---+` walls and the given text in each cell.
pub(super) fn draw(grid: &Grid, cells: &[String]) -> Vec<String> {
    let Shape { width, height } = grid.shape;
    let posts = |row: i64, side: i64| {
        let wall = |column| if grid.has_wall(row * width + column, side) { "+---" } else { "+   " };
        (0..width).map(wall).chain(["+"]).collect::<String>()
    };
    let bar = |cell: i64, side: i64| if grid.has_wall(cell, side) { '|' } else { ' ' };
    let mut lines = Vec::new();
    for row in 0..height {
        let row_cells = row * width..(row + 1) * width;
        let inside: String = row_cells.map(|cell| format!("{} {} ", bar(cell, LEFT), cells[cell as usize])).collect();
        lines.extend([posts(row, UP), format!("{inside}{}", bar((row + 1) * width - 1, RIGHT)).trim_end().to_owned()]);
    }
    lines.push(posts(height - 1, DOWN));
    lines
}
