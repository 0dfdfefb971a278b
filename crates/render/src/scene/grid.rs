//! The shapes of a grid: its floor, blocks and walls.

use super::{Outline, Shape};
use crate::{Bounds, CELL, Cell, Colour, Point};
use std::fmt::Write;
use unmaze_lang::{DIRECTIONS, Figure, Grid, Style};

const WALL_WIDTH: f64 = 10.0;
const GRID_LINE_WIDTH: f64 = 4.0;

#[derive(Clone, Copy, PartialEq)]
enum Terrain {
    Floor,
    Block,
    Outside,
}

/// The row and the column of the cell with this number.
pub fn cell_of(shape: unmaze_lang::GridShape, number: i64) -> Cell {
    shape.place(number)
}

/// The cells from `first` to `last`, if those are two cells of one row or one column.
pub fn straight_run(first: Cell, last: Cell) -> Vec<Cell> {
    let (rows, columns) = (last.0 - first.0, last.1 - first.1);
    let cell = |steps: i64| (first.0 + steps * rows.signum(), first.1 + steps * columns.signum());
    if (rows == 0) == (columns == 0) { Vec::new() } else { (0..=(rows + columns).abs()).map(cell).collect() }
}

/// `#` and `█` are blocks. A flood fill from the edge finds the blanks that only pad the drawing.
fn terrains(grid: &Grid, style: Style) -> Vec<Terrain> {
    let is = |cell: usize, symbol: char| style != Style::Numbers && grid.symbols[cell] == symbol as i64;
    let terrain = |cell| if is(cell, '#') || is(cell, '█') { Terrain::Block } else { Terrain::Floor };
    let mut terrains: Vec<Terrain> = (0..grid.symbols.len()).map(terrain).collect();
    let has_blocks = terrains.contains(&Terrain::Block);
    if !grid.walls.is_empty() || !has_blocks && !(0..terrains.len()).any(|cell| is(cell, '.')) {
        return terrains;
    }
    let neighbours = |cell: usize| {
        DIRECTIONS[..4].iter().map(move |direction| grid.shape.step(cell as i64, direction.1, direction.2))
    };
    let mut is_seen = vec![false; terrains.len()];
    for seed in (0..terrains.len()).filter(|&cell| is(cell, ' ') && neighbours(cell).any(|next| next.is_none())) {
        if std::mem::replace(&mut is_seen[seed], true) {
            continue;
        }
        let (mut region, mut done, mut touches_symbol) = (vec![seed], 0, false);
        while let Some(&cell) = region.get(done) {
            done += 1;
            for next in neighbours(cell).flatten().map(|next| next as usize) {
                touches_symbol |= !is(next, ' ') && terrains[next] != Terrain::Block;
                if is(next, ' ') && !std::mem::replace(&mut is_seen[next], true) {
                    region.push(next);
                }
            }
        }
        // In a maze of blocks, blanks that lead from the edge to something are its corridors.
        if !(has_blocks && touches_symbol) {
            region.into_iter().for_each(|cell| terrains[cell] = Terrain::Outside);
        }
    }
    terrains
}

/// The floor and the blocks of hexagons or triangles. The gaps between them stand for the grid's lines.
fn tiled_shapes(grid: &Grid) -> Vec<Shape> {
    let (tiling, is_block) =
        (grid.shape.tiling, |&cell: &i64| ['#', '█'].map(|it| it as i64).contains(&grid.symbols[cell as usize]));
    let (blocks, floor): (Vec<i64>, Vec<i64>) = grid.cells().into_iter().partition(is_block);
    let region = |(numbers, colour): (Vec<i64>, Colour)| {
        let cells: Vec<Cell> = numbers.into_iter().map(|number| grid.shape.place(number)).collect();
        let outline = Outline::tiles(tiling, &cells, (0, 0), GRID_LINE_WIDTH / 2.0, false);
        Shape { cells, tiling, ..Shape::new(Figure::Grid, Point::of_tile(tiling, (0, 0)), outline, colour) }
    };
    [(floor, Colour::FAINT), (blocks, Colour::GREY)]
        .into_iter()
        .filter(|(cells, _)| !cells.is_empty())
        .map(region)
        .collect()
}

pub fn shapes(grid: &Grid, style: Style) -> Vec<Shape> {
    if style.has_holes() {
        return tiled_shapes(grid);
    }
    let (terrains, origin) = (terrains(grid, style), Point::of_cell((0, 0)));
    let region = |terrain: Terrain, colour: Colour| {
        let numbers = (0..grid.shape.area()).filter(|&number| terrains[number as usize] == terrain);
        let cells: Vec<Cell> = numbers.map(|number| cell_of(grid.shape, number)).collect();
        let outline = Outline::cells(&cells, (0, 0), 0.0, 12.0);
        Shape { cells, ..Shape::new(Figure::Grid, origin, outline, colour) }
    };
    let (width, height) = (grid.shape.width, grid.shape.height);
    let corner = |row: i64, column: i64| Point::of_cell((row, column)) - Point::new(CELL, CELL) * 0.5;
    let lines = |path: String, thickness: f64, colour: Colour| {
        let bounds = Bounds { min: corner(0, 0), max: corner(height, width) };
        Shape::new(Figure::Line, Point::ZERO, Outline::strokes(path, thickness, bounds), colour)
    };
    let across = (1..height).map(|row| format!("M{}L{}", corner(row, 0), corner(row, width)));
    let down = (1..width).map(|column| format!("M{}L{}", corner(0, column), corner(height, column)));
    let mut walls = String::new();
    for number in 0..grid.walls.len() as i64 {
        let (row, column) = cell_of(grid.shape, number);
        let sides =
            [(true, 0, 0, 'h'), (row + 1 == height, 1, 0, 'h'), (true, 0, 0, 'v'), (column + 1 == width, 0, 1, 'v')];
        for (side, (is_own, rows, columns, direction)) in sides.into_iter().enumerate() {
            if is_own && grid.has_wall(number, side as i64) {
                let _ = write!(walls, "M{}{direction}{CELL}", corner(row + rows, column + columns));
            }
        }
    }
    let parts = [
        region(Terrain::Floor, Colour::FAINT),
        lines(across.chain(down).collect(), GRID_LINE_WIDTH, Colour::PAPER),
        region(Terrain::Block, Colour::GREY),
        lines(walls, WALL_WIDTH, Colour::INK),
    ];
    parts.into_iter().filter(|shape| !shape.outline.path.is_empty()).collect()
}
