//! The difference between the scenes before and after a move.

use crate::{Bounds, Point, Scene, Shape};
use std::collections::HashMap;

/// A shape that shifts or turns less than this stays where it is.
const TOLERANCE: f64 = 0.5;

/// Shapes that shift alike.
pub(super) struct Group<'a> {
    pub shift: Point,
    /// Each before the move, and after it.
    pub shapes: Vec<(&'a Shape, &'a Shape)>,
}

#[derive(Default)]
pub(super) struct Changes<'a> {
    pub shifted: Vec<Group<'a>>,
    /// The shapes that turn with their frame, and by how many degrees.
    pub turned: Vec<(&'a Shape, f64)>,
    /// Every shape that does not stay as it is, as it was.
    pub old: Vec<&'a Shape>,
    /// Every shape that was not there before, as it is.
    pub new: Vec<&'a Shape>,
}

impl<'a> Changes<'a> {
    /// The keys of `after` are matched with those of `before`.
    pub fn between(before: &'a Scene, after: &'a Scene) -> Changes<'a> {
        let mut unmatched: HashMap<&str, &Shape> = before.shapes.iter().map(|shape| (&*shape.key, shape)).collect();
        let (mut changes, mut groups) = (Changes::default(), HashMap::new());
        for new in &after.shapes {
            let old = unmatched.remove(&*new.key);
            if old.is_some_and(|old| old.looks_same(new)) {
                continue;
            }
            changes.new.push(new);
            let Some(old) = old else { continue };
            changes.old.push(old);
            let (shift, turn) = (new.bounds().centre() - old.bounds().centre(), new.pose.turn - old.pose.turn);
            // A level that rises has not gone anywhere, but a block that tips over has.
            let is_resized =
                old.cells.is_empty() && (old.outline.bounds.size() - new.outline.bounds.size()).length() > TOLERANCE;
            if old.pose.origin == new.pose.origin && turn.abs() > TOLERANCE {
                changes.turned.push((old, turn));
            } else if shift.length() > TOLERANCE && !is_resized {
                let group = *groups.entry([shift.x, shift.y].map(|it| it.round() as i64)).or_insert_with(|| {
                    changes.shifted.push(Group { shift, shapes: Vec::new() });
                    changes.shifted.len() - 1
                });
                changes.shifted[group].shapes.push((old, new));
            }
        }
        changes.old.extend(before.shapes.iter().filter(|shape| unmatched.contains_key(&*shape.key)));
        // One shape that gives way to another of its colour elsewhere has gone there, whatever drew it.
        if let ([old], [new], []) = (&changes.old[..], &changes.new[..], &changes.shifted[..])
            && old.colour == new.colour
            && !old.cells.is_empty()
            && old.cells != new.cells
        {
            changes
                .shifted
                .push(Group { shift: new.bounds().centre() - old.bounds().centre(), shapes: vec![(old, new)] });
        }
        changes
    }
}

/// Where some shapes can be touched: their cells, or else their bounding boxes, without those inside an earlier one.
pub(super) fn areas<'a>(shapes: impl IntoIterator<Item = &'a Shape>) -> Vec<Bounds> {
    let mut areas: Vec<Bounds> = Vec::new();
    for shape in shapes {
        let bounds = shape.bounds();
        if !shape.cells.is_empty() {
            areas.extend(shape.cells.iter().map(|&cell| Bounds::of_tile(shape.tiling, cell)));
        } else if !areas.last().is_some_and(|last| last.contains(bounds.min) && last.contains(bounds.max)) {
            areas.push(bounds);
        }
    }
    areas.dedup();
    areas
}
