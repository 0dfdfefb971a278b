//! The same searches through two general crates.

use super::puzzles::{Census, Puzzle};
use pathfinding::prelude::bfs_reach;
use stateright::{Checker, Model, Property};
use std::hash::{Hash, Hasher};

pub struct Pathfinding;

impl Census for Pathfinding {
    fn count<P: Puzzle>(puzzle: P, depth: Option<u32>) -> usize {
        let successors = |state: u64| {
            let mut all = Vec::with_capacity(16);
            puzzle.successors(state, |found| all.push(found));
            all
        };
        let Some(most) = depth else { return bfs_reach(puzzle.start(), |&state| successors(state)).count() };
        let onward = |&Reached { state, depth }: &Reached| {
            let all = if depth < most { successors(state) } else { Vec::new() };
            all.into_iter().map(move |state| Reached { state, depth: depth + 1 })
        };
        bfs_reach(Reached { state: puzzle.start(), depth: 0 }, onward).count()
    }
}

/// A state with the depth at which it was first met, since `bfs_reach` does not tell. The depth is no part of it.
#[derive(Clone, Eq)]
struct Reached {
    state: u64,
    depth: u32,
}

impl PartialEq for Reached {
    fn eq(&self, other: &Reached) -> bool {
        self.state == other.state
    }
}

impl Hash for Reached {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.state.hash(hasher);
    }
}

pub struct Stateright;

impl Census for Stateright {
    fn count<P: Puzzle>(puzzle: P, depth: Option<u32>) -> usize {
        let checker = match depth {
            // Its depths are exact only on one thread, and it counts the start as depth 1.
            Some(depth) => Checked(puzzle).checker().target_max_depth(depth as usize + 1),
            None => Checked(puzzle).checker().threads(std::thread::available_parallelism().map_or(1, usize::from)),
        };
        checker.spawn_bfs().join().unique_state_count()
    }
}

struct Checked<P>(P);

impl<P: Puzzle> Model for Checked<P> {
    type State = u64;
    /// The state that the move leads to.
    type Action = u64;

    fn init_states(&self) -> Vec<u64> {
        vec![self.0.start()]
    }

    fn actions(&self, state: &u64, actions: &mut Vec<u64>) {
        self.0.successors(*state, |found| actions.push(found));
    }

    fn next_state(&self, _: &u64, action: u64) -> Option<u64> {
        Some(action)
    }

    /// The checker stops once it has nothing left to look for.
    fn properties(&self) -> Vec<Property<Self>> {
        vec![Property::always("keeps going", |_, _| true)]
    }
}
