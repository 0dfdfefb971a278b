//! What a picture needs on paper that it does not on a screen.

use crate::{CELL, Colour, Label, Outline, Point, Scene, Shape};
use unmaze_lang::{Figure, Tiling};

const COORDINATE_SIZE: f64 = 30.0;

/// Draws each square of the floor by itself, so that it gets an outline. White lines on pale grey hardly print.
pub(super) fn with_outlined_cells(scene: Scene) -> Scene {
    let mut shapes = Vec::new();
    for shape in &scene.shapes {
        match (shape.figure, shape.colour) {
            (Figure::Grid, Colour::FAINT) if shape.tiling == Tiling::Squares => {
                let square = Outline::rectangle(Point::new(CELL, CELL), 0.0);
                let floor = |&cell| Shape::new(Figure::Grid, Point::of_cell(cell), square.clone(), Colour::FAINT);
                shapes.extend(shape.cells.iter().map(floor));
            }
            (Figure::Line, Colour::PAPER) if shapes.last().is_some_and(|it| it.figure == Figure::Grid) => {}
            _ => shapes.push(shape.clone()),
        }
    }
    Scene { shapes, ..scene }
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
