//! Which keys, taps and drags make each move, for any model.
//!
//! Every rule for that is here, and its result is data: a [`Gesture`] for each move. The terminal and the page only look
//! an input up in it. First they try the *candidates*, which are the moves that the input before may have meant.

mod changes;
mod direction;
mod gesture;
#[cfg(test)]
mod tests;
mod walk;

use crate::{Bounds, Point, Scene, SceneBuilder};
pub use direction::stated_direction;
pub use gesture::{Curve, Drag, Gesture, Spin};
use std::collections::{HashMap, HashSet};
use unmaze_core::{Move, State};
pub use walk::Walk;

/// Scenes are compared only if they have at most this many shapes in all.
const MAX_SHAPES: usize = 200_000;

/// The moves that a key or a click matches, as indices into the available moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InputMatch {
    /// No move.
    None,
    /// Exactly one.
    Unique(usize),
    /// Several. Pass them as the `candidates` of the next key or click.
    Ambiguous(Vec<usize>),
}

impl From<Vec<usize>> for InputMatch {
    fn from(choices: Vec<usize>) -> InputMatch {
        match choices[..] {
            [] => InputMatch::None,
            [only] => InputMatch::Unique(only),
            _ => InputMatch::Ambiguous(choices),
        }
    }
}

/// A gesture for each available move.
pub struct Controls(pub Vec<Gesture>);

impl Controls {
    /// `scene` shows `state`, from which the `choices` are made.
    pub fn new(builder: &mut SceneBuilder, state: &State, scene: &Scene, choices: &[Move]) -> Controls {
        let can_compare = scene.shapes.len() * choices.len() <= MAX_SHAPES;
        let reads_labels = direction::are_labels_directions(choices);
        let gesture = |choice: &Move| {
            let after = if can_compare { builder.scene(&choice.to).ok() } else { None };
            Gesture::new(state, choice, scene, after, reads_labels)
        };
        let mut controls = Controls(choices.iter().map(gesture).collect());
        controls.assign_keys();
        controls.assign_taps();
        controls
    }

    /// Where one declaration takes one piece several distances, the key is for the shortest.
    fn assign_keys(&mut self) {
        let slide = |gesture: &Gesture| {
            let Drag { shift, .. } = gesture.drags.first()?;
            Some(((gesture.rule, gesture.direction, gesture.grabs.first()?.bits()), shift.length().round() as u64))
        };
        let mut shortest = HashMap::new();
        for (piece, length) in self.0.iter().filter_map(slide) {
            shortest.entry(piece).and_modify(|least: &mut u64| *least = length.min(*least)).or_insert(length);
        }
        for gesture in &mut self.0 {
            let is_shortest = slide(gesture).is_none_or(|(piece, length)| shortest[&piece] == length);
            gesture.key = gesture.direction.filter(|_| is_shortest);
        }
    }

    /// A first tap takes what is there to grab, or else the moves that end there. A second takes the move of the grabbed
    /// piece that ends nearest.
    fn assign_taps(&mut self) {
        let mut seen = HashSet::new();
        let grabs = self.0.iter().flat_map(|gesture| &gesture.grabs).filter(|area| seen.insert(area.bits()));
        let grabs: Vec<Bounds> = grabs.copied().collect();
        let is_free =
            |area: &Bounds| !seen.contains(&area.bits()) && !grabs.iter().any(|it| it.contains(area.centre()));
        let distances = |gesture: &Gesture| -> Vec<_> {
            let (piece, end) =
                (gesture.grabs.first().map(|it| it.bits()), Bounds::union(gesture.drops.clone()).centre());
            gesture
                .drops
                .iter()
                .map(|area| ((piece, area.bits()), (area.centre() - end).length().round() as u64))
                .collect()
        };
        let mut nearest = HashMap::new();
        for (place, distance) in self.0.iter().flat_map(distances) {
            nearest.entry(place).and_modify(|least: &mut u64| *least = distance.min(*least)).or_insert(distance);
        }
        for gesture in &mut self.0 {
            let drops = gesture.drops.iter().copied();
            let free = drops.clone().filter(|area| !gesture.needs_drop && is_free(area));
            gesture.first_taps = gesture.grabs.iter().copied().chain(free).collect();
            let own = drops.zip(distances(gesture)).filter(|(_, (place, distance))| nearest[place] == *distance);
            gesture.second_taps = own.map(|(area, _)| area).collect();
        }
    }

    /// An arrow key, as a position in [`DIRECTIONS`](unmaze_lang::DIRECTIONS). `candidates` may be empty.
    pub fn arrow(&self, direction: usize, candidates: &[usize]) -> InputMatch {
        let has_key = |gesture: &Gesture| gesture.key == Some(direction);
        self.look_up(candidates, has_key, has_key)
    }

    /// A tap at a point of the scene. `candidates` may be empty.
    pub fn tap(&self, point: Point, candidates: &[usize]) -> InputMatch {
        let hits = |areas: &[Bounds]| areas.iter().any(|area| area.contains(point));
        self.look_up(candidates, |gesture| hits(&gesture.second_taps), |gesture| hits(&gesture.first_taps))
    }

    fn look_up(
        &self,
        candidates: &[usize],
        second: impl Fn(&Gesture) -> bool,
        first: impl Fn(&Gesture) -> bool,
    ) -> InputMatch {
        let found: Vec<usize> = candidates.iter().copied().filter(|&at| second(&self.0[at])).collect();
        if found.is_empty() { (0..self.0.len()).filter(|&at| first(&self.0[at])).collect() } else { found }.into()
    }
}
