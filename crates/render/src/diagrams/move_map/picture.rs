//! The move map as SVG: a box for each cell, a band for each edge, and the shortest route.

use crate::formats::svg;
use crate::{CELL, Colour, Label, Outline, Point, Scene, Shape};
use std::collections::HashSet;
use unmaze_core::map::{EdgeKind, MoveMap};
use unmaze_core::text::counted;
use unmaze_core::{Extent, Puzzle};
use unmaze_lang::Figure;

const CELL_SIZE: f64 = 68.0;
const PASSAGE_WIDTH: f64 = 36.0;
const ROUTE_WIDTH: f64 = 10.0;
const MARKER_RADIUS: f64 = 25.0;
/// How far a edge that wraps around the map extends from its cell.
const WRAP_LENGTH: f64 = 66.0;

struct Drawing<'a> {
    map: &'a MoveMap,
    shapes: Vec<Shape>,
}

/// The map as SVG, with the steps of its shortest route numbered.
///
/// It lacks shapes if the thread's scope is interrupted.
pub fn svg(puzzle: &Puzzle, map: &MoveMap) -> String {
    let mut title = match map.route {
        Some((_, length)) => format!("{}: {}", puzzle.title(), counted(length, puzzle.unit())),
        None => puzzle.title().to_owned(),
    };
    if let Extent::Limit(_) = map.extent {
        title += " (not complete)";
    }
    svg::picture(&scene(map, &title), &title)
}

fn scene(map: &MoveMap, title: &str) -> Scene {
    let (mut drawing, edges) = (Drawing { map, shapes: Vec::new() }, map.edges());
    let cell_colour = |cell: usize| if map.cells[cell].states > 0 { Colour::MUTED } else { Colour::FAINT };
    for edge in edges.iter().filter(|edge| edge.kind != EdgeKind::Jump) {
        for (from, vector) in drawing.segments(edge.from, edge.to) {
            let size = Point::new(vector.x.abs().max(PASSAGE_WIDTH), vector.y.abs().max(PASSAGE_WIDTH));
            drawing.add(from + vector * 0.5, Outline::rectangle(size, 0.0), cell_colour(edge.from));
        }
    }
    for (number, cell) in map.cells.iter().enumerate() {
        let outline = if cell.states > 0 || !cell.moves.is_empty() {
            Outline::rectangle(Point::new(CELL_SIZE, CELL_SIZE), 16.0)
        } else {
            Outline::disc(6.0)
        };
        drawing.add(drawing.centre(number), outline, cell_colour(number));
    }
    for edge in edges.iter().filter(|edge| map.cells[edge.from].states > 0) {
        if edge.kind == EdgeKind::Jump || !edge.is_two_way {
            drawing.line(edge.from, edge.to, !edge.is_two_way, 2.0, Colour::MUTED);
        }
    }
    let route = map.route.as_ref().map_or(vec![map.start], |(cells, _)| cells.clone());
    for pair in route.windows(2).filter(|pair| pair[0] != pair[1]) {
        let is_jump = map.edge_kind(pair[0], pair[1]) == EdgeKind::Jump;
        drawing.line(pair[0], pair[1], is_jump, if is_jump { ROUTE_WIDTH * 0.6 } else { ROUTE_WIDTH }, Colour::BLUE);
    }
    for cell in (0..map.cells.len()).filter(|&cell| map.cells[cell].is_goal) {
        drawing.add(drawing.centre(cell), Outline::star(MARKER_RADIUS), Colour::GREEN);
    }
    let mut seen = HashSet::new();
    for (step, &cell) in route.iter().enumerate().filter(|(_, cell)| seen.insert(**cell)) {
        let colour = if step == 0 {
            Colour::INK
        } else if map.cells[cell].is_goal {
            Colour::GREEN
        } else {
            Colour::BLUE
        };
        let label = Label::new(&step.to_string(), 28.0, colour.contrast()).fit_width(MARKER_RADIUS * 1.7);
        drawing.shapes.push(Shape {
            label: Some(label),
            ..Shape::new(Figure::Disc, drawing.centre(cell), Outline::disc(MARKER_RADIUS), colour)
        });
    }
    drawing.headings(title);
    Scene { shapes: drawing.shapes, ..Scene::default() }.with_keys()
}

impl Drawing<'_> {
    fn add(&mut self, at: Point, outline: Outline, colour: Colour) {
        if unmaze_limits::grow(256, || 0).is_ok() {
            self.shapes.push(Shape::new(Figure::Box, at, outline, colour));
        }
    }

    fn centre(&self, cell: usize) -> Point {
        let (row, column) = self.map.position(cell);
        Point::of_cell((row as i64, column as i64))
    }

    /// The segments of the edge between two cells, each as a start and a vector.
    fn segments(&self, from: usize, to: usize) -> Vec<(Point, Point)> {
        let (start, end) = (self.centre(from), self.centre(to));
        let out = (start - end).normalized() * WRAP_LENGTH;
        if self.map.edge_kind(from, to) == EdgeKind::Wrap {
            vec![(start, out), (end - out, out)]
        } else {
            vec![(start, end - start)]
        }
    }

    fn line(&mut self, from: usize, to: usize, has_head: bool, width: f64, colour: Colour) {
        let is_jump = self.map.edge_kind(from, to) == EdgeKind::Jump;
        for (start, vector) in self.segments(from, to) {
            let trim = vector.normalized() * if has_head || is_jump { MARKER_RADIUS + 4.0 } else { 0.0 };
            let bend = if is_jump { (vector.length() * 0.1).min(CELL / 2.0) } else { 0.0 };
            let draw = if has_head { Outline::arrow } else { Outline::line };
            self.add(start + trim, draw(vector - trim * 2.0, width, bend), colour);
        }
    }

    fn headings(&mut self, title: &str) {
        let (rows, columns) = (&self.map.rows, &self.map.columns);
        let heading_label = |text: &str| Label::new(text, 28.0, Colour::GREY);
        let widest = rows.headings.iter().map(|heading| heading_label(heading).extent().x).fold(0.0, f64::max);
        let middle = Point::new(columns.headings.len() as f64 + 1.0, rows.headings.len() as f64 + 1.0) * (CELL / 2.0);
        let (across, down) = (Label::new(&columns.name, 32.0, Colour::INK), Label::new(&rows.name, 32.0, Colour::INK));
        let mut texts = vec![
            (Point::new(middle.x, -110.0), Label::new(title, 32.0, Colour::INK)),
            (Point::new(middle.x, -40.0), across),
            (Point::new(-10.0 - widest - down.extent().x / 2.0, middle.y), down),
        ];
        for (position, heading) in (1..).zip(&columns.headings) {
            texts.push((Point::new(f64::from(position) * CELL, 6.0), heading_label(heading).fit_width(CELL * 0.95)));
        }
        for (position, heading) in (1..).zip(&rows.headings) {
            texts.push((
                Point::new(16.0 - heading_label(heading).extent().x / 2.0, f64::from(position) * CELL),
                heading_label(heading),
            ));
        }
        self.shapes.extend(texts.into_iter().map(|(at, label)| Shape::text(at, label)));
    }
}
