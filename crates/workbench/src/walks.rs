//! Where the player can walk from a state. `web/walking.js` finds the way to a cell in it.

use crate::moves::{Step, WalkStep};
use serde::Serialize;
use std::collections::HashSet;
use unmaze_core::{Result, State};
use unmaze_render::Walk;

/// A tap walks to one of this many nearest cells.
const MAX_STATES: usize = 10_000;

/// A move of a walk, and the number of the state that it leads to, unless the walk ends there.
#[derive(Serialize)]
pub struct WalkEdge {
    #[serde(flatten)]
    step: Step,
    walk: WalkStep,
    target: Option<usize>,
}

/// The edges from each state of a breadth-first tree, whose root is number 0.
pub fn walks(root: &State) -> Result<Vec<Vec<WalkEdge>>> {
    let (mut states, mut seen) = (vec![root.clone()], HashSet::from([root.values().to_vec()]));
    let mut tree = Vec::new();
    while let Some(state) = states.get(tree.len()).cloned() {
        let mut edges = Vec::new();
        for next in state.moves()? {
            let Some(walk) = Walk::between(&state, &next.to) else { continue };
            if seen.contains(next.to.values()) {
                continue;
            }
            let target = (walk.goes_on && states.len() < MAX_STATES).then_some(states.len());
            edges.push(WalkEdge { step: Step::new(&next, &[]), walk: walk.into(), target });
            if target.is_some() {
                seen.insert(next.to.values().to_vec());
                states.push(next.to);
            }
        }
        tree.push(edges);
    }
    Ok(tree)
}
