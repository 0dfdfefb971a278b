//! What a picture needs on paper that it does not on a screen.

use crate::{CELL, Colour, Label, Outline, Point, Scene, Shape};
use unmaze_lang::Figure;

const LINE_WIDTH: f64 = 2.0;
const COORDINATE_SIZE: f64 = 30.0;

/// Outlines each square of the floor in grey, since the grid's white lines hardly print.
pub(super) fn with_outlined_cells(mut scene: Scene) -> Scene {
    for at in 1..scene.shapes.len() {
        let (floor, lines) = (&scene.shapes[at - 1], &scene.shapes[at]);
        if floor.figure == Figure::Grid && (lines.figure, lines.colour) == (Figure::Line, Colour::PAPER) {
            let square =
                |&cell| format!("M{}h{CELL}v{CELL}h-{CELL}z", Point::of_cell(cell) - Point::new(CELL, CELL) * 0.5);
            let outline = Outline::strokes(floor.cells.iter().map(square).collect(), LINE_WIDTH, floor.bounds());
            scene.shapes[at] = Shape::new(Figure::Line, Point::ZERO, outline, Colour::GREY);
        }
    }
    scene
}

/// Letters the columns and numbers the rows, if an answer names any cell.
pub(super) fn add_coordinates(scene: &mut Scene, answer: &str) {
    let Some(shape) = scene.grid.as_ref().map(|grid| grid.shape) else { return };
    if !answer.split(|c: char| !c.is_alphanumeric()).any(|word| shape.cell(word).is_some()) {
        return;
    }
    let corner = scene.bounds().min - Point::new(COORDINATE_SIZE, COORDINATE_SIZE);
    let text = |at: Point, name: &str| Shape::text(at, Label::new(name, COORDINATE_SIZE, Colour::INK));
    for column in 0..shape.width {
        let x = Point::of_tile(shape.tiling, (0, column)).x;
        scene.shapes.push(text(Point::new(x, corner.y), shape.name(column).trim_end_matches('1')));
    }
    for row in 0..shape.height {
        // Triangles that point up and down have their centres at different heights.
        let y = [0, 1].map(|column| Point::of_tile(shape.tiling, (row, column)).y).iter().sum::<f64>() / 2.0;
        scene.shapes.push(text(Point::new(corner.x, y), &(row + 1).to_string()));
    }
}
