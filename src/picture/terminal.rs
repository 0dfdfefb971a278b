//! Scenes on a grid, as lines of text.
//!
//! The text is a lattice: a place for each cell, and between cells, places for thin walls and the gaps between pieces.

use super::{Cell, Colour, Scene, Shape};
use anstyle::Style;
use std::collections::HashSet;
use unicode_width::UnicodeWidthStr;
use unmaze_lang::{Figure, Grid};

/// A post, by the walls that meet it: up 1, down 2, left 4 and right 8.
const POSTS: [&str; 16] = [" ", "╵", "╷", "│", "╴", "┘", "┐", "┤", "╶", "└", "┌", "├", "─", "┴", "┬", "┼"];
const WIDEST_CELL: usize = 9;

#[derive(Clone, Default)]
struct Spot {
    text: String,
    /// What fills it where there is no colour to.
    shading: Option<&'static str>,
    ink: Option<Colour>,
    ground: Option<Colour>,
}

struct Lattice(Vec<Vec<Spot>>);

impl Lattice {
    fn spot(&mut self, (row, column): Cell, (down, right): Cell) -> Option<&mut Spot> {
        self.0.get_mut((2 * row + 1 + down) as usize)?.get_mut((2 * column + 1 + right) as usize)
    }

    fn walls(&mut self, grid: &Grid) {
        for number in 0..grid.shape.area() {
            let cell = super::board::cell_of(grid.shape, number);
            for (side, &(_, down, right)) in (0..).zip(&unmaze_lang::DIRECTIONS[..4]) {
                if let Some(spot) = self.spot(cell, (down, right)).filter(|_| grid.has_wall(number, side)) {
                    spot.text = if down == 0 { "│" } else { "─" }.to_owned();
                }
            }
        }
        for row in (0..self.0.len()).step_by(2) {
            for column in (0..self.0[row].len()).step_by(2) {
                let around = [
                    (row.wrapping_sub(1), column),
                    (row + 1, column),
                    (row, column.wrapping_sub(1)),
                    (row, column + 1),
                ];
                let stands =
                    around.map(|(r, c)| self.0.get(r).and_then(|row| row.get(c)).is_some_and(|s| !s.text.is_empty()));
                self.0[row][column].text =
                    POSTS[(0..4).map(|side| usize::from(stands[side]) << side).sum::<usize>()].to_owned();
            }
        }
    }

    fn draw(&mut self, shape: &Shape, has_colour: bool) {
        let label = shape.label.as_ref().map(|label| label.text.as_str()).filter(|text| text.width() <= WIDEST_CELL);
        let cells: HashSet<Cell> = shape.cells.iter().copied().collect();
        let solid = |shading| Spot {
            text: String::new(),
            shading,
            ink: Some(shape.colour.contrast()),
            ground: Some(shape.colour),
        };
        for &(row, column) in &shape.cells {
            let is_block = shape.figure == Figure::Grid && shape.colour != Colour::FAINT;
            if is_block || shape.figure == Figure::Piece {
                for (down, right) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                    let is_inside = [(down, 0), (0, right), (down, right)]
                        .iter()
                        .all(|(r, c)| cells.contains(&(row + r, column + c)));
                    if let Some(spot) = self.spot((row, column), (down, right)).filter(|_| is_inside) {
                        *spot = solid(Some(if is_block { "█" } else { "▒" }));
                    }
                }
            }
            let Some(spot) = self.spot((row, column), (0, 0)) else { continue };
            let small = shape.outline.bounds.size().x < 40.0;
            let glyph = match shape.figure {
                Figure::Grid if is_block => continue,
                Figure::Grid => "·",
                Figure::Fill => {
                    *spot = Spot { text: label.unwrap_or("").to_owned(), ..solid(Some("░")) };
                    continue;
                }
                Figure::Piece => label.unwrap_or(""),
                Figure::Box | Figure::Disc if label.is_some() => {
                    let brackets = if shape.figure == Figure::Disc && !has_colour { ["(", ")"] } else { ["", ""] };
                    *spot = Spot { text: [brackets[0], label.unwrap_or(""), brackets[1]].concat(), ..solid(None) };
                    continue;
                }
                Figure::Arrow if spot.text.starts_with(|c| ('←'..='↙').contains(&c)) => {
                    &format!("{}{}", spot.text, label.unwrap_or(""))
                }
                // What stands on a target must not hide it.
                Figure::Box if matches!(spot.text.as_str(), "•" | "○" | "★") => "▣",
                Figure::Box => "■",
                Figure::Disc if small => "•",
                Figure::Disc => "●",
                Figure::Star => "★",
                // A ring marks what is in the cell, and so goes round it.
                Figure::Ring if !matches!(spot.text.as_str(), "" | "·") => &format!("({})", spot.text),
                Figure::Ring => label.unwrap_or("○"),
                _ => label.unwrap_or(&spot.text),
            };
            spot.text = glyph.to_owned();
            spot.ink = Some(
                spot.ground
                    .map_or(if shape.figure == Figure::Grid { Colour::GREY } else { shape.colour }, Colour::contrast),
            );
        }
    }
}

/// Ink and paper are left to the terminal.
fn nearest(colour: Colour) -> Option<anstyle::Color> {
    let is_own = colour.themed().is_some() && colour != Colour::MUTED;
    (!is_own).then(|| super::mosaic::nearest(colour.forms().0))
}

impl Spot {
    fn show(&self, width: usize, has_colour: bool) -> String {
        let ground = self.ground.filter(|_| has_colour).and_then(nearest);
        let padding = match self.text.as_str() {
            "─" => "─",
            _ => self.shading.filter(|_| ground.is_none()).unwrap_or(" "),
        };
        let spare = width.saturating_sub(self.text.width());
        let text = format!("{}{}{}", padding.repeat(spare / 2), self.text, padding.repeat(spare - spare / 2));
        let style = Style::new().fg_color(self.ink.filter(|_| has_colour).and_then(nearest)).bg_color(ground);
        format!("{style}{text}{style:#}")
    }
}

/// The lines of a scene, if it is drawn on a grid. `names_cells` adds the columns' letters and the rows' numbers.
pub fn lines(scene: &Scene, has_colour: bool, names_cells: bool) -> Option<Vec<String>> {
    let grid = scene.grid.as_ref()?;
    let (height, width) = (grid.shape.height as usize, grid.shape.width as usize);
    let mut lattice = Lattice(vec![vec![Spot::default(); 2 * width + 1]; 2 * height + 1]);
    lattice.walls(grid);
    scene.shapes.iter().for_each(|shape| lattice.draw(shape, has_colour));
    let has_gaps = !grid.walls.is_empty() || scene.shapes.iter().any(|shape| shape.figure == Figure::Piece);
    let widest = lattice.0.iter().flatten().map(|spot| spot.text.width()).max().unwrap_or(0);
    let widths = if has_gaps { [1, widest.max(3)] } else { [0, if widest > 1 { (widest + 1).max(3) } else { 2 }] };
    let line = |row: &Vec<Spot>| {
        let spots = row.iter().zip(widths.into_iter().cycle()).filter(|(_, width)| *width > 0);
        spots.map(|(spot, width)| spot.show(width, has_colour)).collect::<String>().trim_end().to_owned()
    };
    let is_shown = |number: usize| match number % 2 {
        1 => true,
        _ => !grid.walls.is_empty() || has_gaps && number != 0 && number != 2 * height,
    };
    let (dim, digits) = (if has_colour { Style::new().dimmed() } else { Style::new() }, height.to_string().len());
    let numbered = |row: usize| match (names_cells, row % 2) {
        (false, _) => line(&lattice.0[row]),
        (true, 0) => format!("{:digits$} {}", "", line(&lattice.0[row])).trim_end().to_owned(),
        (true, _) => format!("{dim}{:digits$}{dim:#} {}", row / 2 + 1, line(&lattice.0[row])),
    };
    let mut lines: Vec<String> = (0..lattice.0.len()).filter(|&row| is_shown(row)).map(numbered).collect();
    if names_cells {
        let [gap, room] = widths;
        let letter = |column: i64| format!("{:gap$}{:^room$}", "", grid.shape.name(column).trim_end_matches('1'));
        let letters: String = (0..grid.shape.width).map(letter).collect();
        lines.insert(0, format!("{:digits$} {dim}{}{dim:#}", "", letters.trim_end()));
    }
    // Texts off the grid follow it, with those at one height on one line.
    let captions: Vec<&Shape> =
        scene.shapes.iter().filter(|shape| shape.cells.is_empty() && shape.label.is_some()).collect();
    for row in captions.chunk_by(|a, b| a.pose.at.y == b.pose.at.y) {
        lines.push(
            row.iter().filter_map(|shape| Some(shape.label.as_ref()?.text.as_str())).collect::<Vec<_>>().join(" "),
        );
    }
    Some(lines)
}
