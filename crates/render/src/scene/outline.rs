//! The outlines of shapes, as SVG paths in each shape's own coordinates.

use crate::geometry::Rounded;
use crate::{Bounds, CELL, Cell, Point};
use std::collections::BTreeSet;
use std::fmt::Write;
use unmaze_lang::Tiling;

/// A path that is filled or stroked.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outline {
    /// The `d` of an SVG path. It is empty for a bare text.
    pub path: String,
    /// The width of its line, if it is not filled.
    pub stroke: Option<f64>,
    /// Its bounding box.
    pub(crate) bounds: Bounds,
    /// Whether it is a circle about the origin, whose bounds do not change when it rotates.
    pub(crate) is_round: bool,
}

/// The control point and the end of a quadratic Bézier curve from the origin.
fn curve(end: Point, bend: f64) -> [Point; 2] {
    [end * 0.5 + end.normalized().left_normal() * (2.0 * bend), end]
}

/// The midpoint of a line from the origin that bows `bend` to its left.
pub fn middle(end: Point, bend: f64) -> Point {
    end * 0.5 + end.normalized().left_normal() * bend
}

fn circle(radius: f64) -> String {
    let (r, d) = (Rounded(radius), Rounded(2.0 * radius));
    format!("M0 -{r}a{r} {r} 0 0 0 0 {d}a{r} {r} 0 0 0 0 -{d}z")
}

/// A closed path through `corners`, each rounded off over as much as `radius`.
fn write_rounded(corners: &[Point], radius: f64, path: &mut String) {
    for (position, &corner) in corners.iter().enumerate() {
        let neighbours = [position + corners.len() - 1, position + 1].map(|at| corners[at % corners.len()] - corner);
        let cut = radius.min(neighbours[0].length() / 2.0).min(neighbours[1].length() / 2.0);
        let [from, to] = neighbours.map(|heading| corner + heading.normalized() * cut);
        let _ = write!(path, "{}{from}", if position == 0 { 'M' } else { 'L' });
        if cut > 0.0 {
            let _ = write!(path, "Q{corner} {to}");
        }
    }
    path.push('z');
}

impl Outline {
    fn round(path: String, radius: f64) -> Outline {
        Outline { path, stroke: None, bounds: Bounds::default().inflated(radius), is_round: true }
    }

    /// Any stroked path.
    pub(crate) fn strokes(path: String, width: f64, bounds: Bounds) -> Outline {
        Outline { path, stroke: Some(width), bounds: bounds.inflated(width / 2.0), is_round: false }
    }

    pub(crate) fn polygon(corners: &[Point], radius: f64) -> Outline {
        let mut outline = Outline { bounds: Bounds::around(corners.iter().copied()), ..Outline::default() };
        if !corners.is_empty() {
            write_rounded(corners, radius, &mut outline.path);
        }
        outline
    }

    pub(crate) fn rectangle(size: Point, radius: f64) -> Outline {
        let signs = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
        Outline::polygon(&signs.map(|(x, y)| Point::new(x * size.x, y * size.y)), radius)
    }

    pub(crate) fn disc(radius: f64) -> Outline {
        Outline::round(circle(radius), radius)
    }

    pub(crate) fn ring(radius: f64, width: f64) -> Outline {
        Outline { stroke: Some(width), ..Outline::round(circle(radius), radius + width / 2.0) }
    }

    pub(crate) fn star(radius: f64) -> Outline {
        let corner = |n: i32| Point::polar(if n % 2 == 0 { radius } else { radius * 0.48 }, f64::from(n) * 36.0);
        Outline::polygon(&(0..10).map(corner).collect::<Vec<_>>(), radius * 0.14)
    }

    /// A part of a ring, clockwise from `start` to `end`, with square ends.
    pub(crate) fn arc(radius: f64, width: f64, start: f64, end: f64) -> Outline {
        let sweep = if end < start { (end - start).rem_euclid(360.0) } else { (end - start).min(360.0) };
        let (outer, inner) = (radius + width / 2.0, (radius - width / 2.0).max(0.0));
        let at = |radius: f64, fraction: f64| Point::polar(radius, start + sweep * fraction);
        let (o, i) = (Rounded(outer), Rounded(inner));
        let mut path = format!("M{}A{o} {o} 0 0 1 {}A{o} {o} 0 0 1 {}", at(outer, 0.0), at(outer, 0.5), at(outer, 1.0));
        let _ = write!(path, "L{}A{i} {i} 0 0 0 {}A{i} {i} 0 0 0 {}z", at(inner, 1.0), at(inner, 0.5), at(inner, 0.0));
        let samples = (0..=24).flat_map(|step| [outer, inner].map(|radius| at(radius, f64::from(step) / 24.0)));
        Outline { path, bounds: Bounds::around(samples), ..Outline::default() }
    }

    /// A line from the origin that bows `bend` to its left.
    pub(crate) fn line(end: Point, width: f64, bend: f64) -> Outline {
        let [control, end] = curve(end, bend);
        let path = if bend == 0.0 { format!("M0 0L{end}") } else { format!("M0 0Q{control} {end}") };
        Outline::strokes(path, width, Bounds::around([Point::ZERO, middle(end, bend), end]))
    }

    /// A line with a head.
    pub(crate) fn arrow(end: Point, width: f64, bend: f64) -> Outline {
        let back = (curve(end, bend)[0] - end).normalized() * (5.0 + 1.7 * width);
        let [left, right] = [-33.0, 33.0].map(|degrees| end + back.rotated(degrees));
        let line = Outline::line(end, width, bend);
        let bounds = Bounds::union([line.bounds, Bounds::around([left, right]).inflated(width / 2.0)]);
        Outline { path: format!("{}M{left}L{end}L{right}", line.path), bounds, ..line }
    }

    /// Hexagons or triangles, each `inset` within its edges, relative to the centre of `origin`. `joins` fills the gaps
    /// between neighbours.
    pub(crate) fn tiles(tiling: Tiling, cells: &[Cell], origin: Cell, inset: f64, joins: bool) -> Outline {
        let (inside, apothem): (BTreeSet<Cell>, f64) = (cells.iter().copied().collect(), CELL / 2.0 - inset);
        let (sides, mut path, mut all) = (if tiling == Tiling::Hexes { 6 } else { 3 }, String::new(), Vec::new());
        let half_angle = 180.0 / f64::from(sides);
        let centre_of = |cell: Cell| Point::of_tile(tiling, cell) - Point::of_tile(tiling, origin);
        for &cell in cells {
            let (centre, points_up) = (centre_of(cell), tiling.points_up(cell));
            let first = if points_up || sides == 6 { 0.0 } else { 180.0 };
            let corner = |n: i32| {
                centre + Point::polar(apothem / half_angle.to_radians().cos(), first + 2.0 * half_angle * f64::from(n))
            };
            let corners: Vec<Point> = (0..sides).map(corner).collect();
            write_rounded(&corners, 6.0, &mut path);
            all.extend(corners);
            let neighbours = tiling
                .sides()
                .filter_map(|side| tiling.offset(side, points_up))
                .map(|by| (cell.0 + by.0, cell.1 + by.1));
            for other in neighbours.filter(|other| joins && *other > cell && inside.contains(other)) {
                let along = (centre_of(other) - centre).normalized();
                let (middle, across) = (
                    centre + along * (CELL / 2.0),
                    along.left_normal() * (apothem * half_angle.to_radians().tan() - 4.0),
                );
                let reach = along * (inset + 1.0);
                let bridge = [
                    middle - reach + across,
                    middle + reach + across,
                    middle + reach - across,
                    middle - reach - across,
                ];
                write_rounded(&bridge, 0.0, &mut path);
            }
        }
        Outline { path, bounds: Bounds::around(all), ..Outline::default() }
    }

    /// Traces the contour of some cells, `inset` within their edges, relative to the centre of the cell `origin`.
    pub(crate) fn cells(cells: &[Cell], origin: Cell, inset: f64, radius: f64) -> Outline {
        // Right, down, left and up. An edge leaves a cell's corner with the cell on its right.
        const STEPS: [Cell; 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];
        const CORNERS: [Cell; 4] = [(0, 0), (0, 1), (1, 1), (1, 0)];
        let add = |a: Cell, b: Cell| (a.0 + b.0, a.1 + b.1);
        let inside: BTreeSet<Cell> = cells.iter().copied().collect();
        let mut edges = BTreeSet::new();
        for &cell in &inside {
            let exposed = (0..4).filter(|heading| !inside.contains(&add(cell, STEPS[(heading + 3) % 4])));
            edges.extend(exposed.map(|heading| (add(cell, CORNERS[heading]), heading)));
        }
        let inward =
            |heading: usize| Point::new(STEPS[(heading + 1) % 4].1 as f64, STEPS[(heading + 1) % 4].0 as f64) * inset;
        let shift = Point::of_cell(origin) + Point::new(CELL, CELL) * 0.5;
        let mut path = String::new();
        while let Some(&first) = edges.first() {
            let (mut corners, (mut at, mut heading)) = (Vec::new(), first);
            loop {
                at = add(at, STEPS[heading]);
                // Turning right first keeps apart two cells that touch only at a corner.
                let onward =
                    [1, 0, 3].map(|turn| (heading + turn) % 4).into_iter().find(|&next| edges.remove(&(at, next)));
                let Some(next) = onward else { break };
                if next != heading {
                    corners.push(Point::of_cell(at) - shift + inward(heading) + inward(next));
                }
                heading = next;
                if (at, heading) == first {
                    break;
                }
            }
            write_rounded(&corners, radius, &mut path);
        }
        let centres = Bounds::around(cells.iter().map(|&cell| Point::of_cell(cell) - Point::of_cell(origin)));
        Outline { path, bounds: centres.inflated(CELL / 2.0 - inset), ..Outline::default() }
    }
}
