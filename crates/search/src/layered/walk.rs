//! Walks forward from the start through the useful states, lowest move first.

use super::TRIED;
use super::history::History;
use super::useful::Useful;
use crate::checkpoint::unfounded;
use crate::context::Context;
use crate::distance::Distance;
use crate::index::{Index, same};
use crate::{Edge, Edges, Route, Space, Stop};

/// The first route, and the state at its end. It reads each layer of `useful` once, so they may be on disk.
pub(super) fn first_route(context: &Context, useful: &History) -> Result<(Route, Vec<u64>), Stop> {
    let (mut state, mut distance, words) = (context.space.start(), Distance::ZERO, context.words);
    let (mut route, mut found) = (Route::default(), Edges::default());
    while distance != useful.distance(0) {
        found.clear();
        context.space.moves(&state, &mut found).map_err(|_| unfounded(context, TRIED))?;
        let targets = Useful::of(context, found.targets.clone())?;
        // The cost that was last looked into, and the useful targets at that cost.
        let mut known: Option<(u32, Vec<u64>)> = None;
        let mut step = None;
        for (edge, target) in found.edges.iter().zip(found.targets.chunks_exact(words)) {
            if known.as_ref().is_none_or(|(cost, _)| *cost != edge.cost) {
                let layer = useful.find_descending(distance.after(edge.cost)).and_then(|at| useful.layer(context, at));
                known = Some((edge.cost, layer.map_or(Ok(Vec::new()), |layer| targets.among(context, &layer))?));
            }
            if known.as_ref().is_some_and(|(_, onward)| onward.chunks_exact(words).any(|it| same(it, target))) {
                step = Some((edge, target));
                break;
            }
        }
        let (edge, target) = step.ok_or_else(|| unfounded(context, "a useful state has a move to another"))?;
        state.copy_from_slice(target);
        distance = distance.after(edge.cost);
        route.moves.push(edge.id);
    }
    route.length = distance.length;
    Ok((route, state))
}

/// Every route through the useful states, in order.
pub(super) struct AllRoutes<'a> {
    space: &'a dyn Space,
    /// Each useful state, followed by the two words of its distance.
    useful: Index,
    end: Distance,
    /// The moves still to try, last first: how many moves precede each, its number, and where it leads.
    stack: Vec<(usize, u32, u32)>,
    moves: Vec<u32>,
    found: Edges,
}

fn tagged(key: &mut Vec<u64>, state: &[u64], distance: Distance) {
    key.clear();
    key.extend_from_slice(state);
    key.extend([distance.length, distance.free]);
}

impl<'a> AllRoutes<'a> {
    pub fn new(space: &'a dyn Space, context: &Context, layers: &History) -> Result<Self, Stop> {
        let (mut useful, mut key) = (Index::new(context.words + 2), Vec::new());
        for number in 0..layers.len() {
            layers.layer(context, number).unwrap_or_default().read(context, |batch| {
                for state in batch.chunks_exact(context.words) {
                    tagged(&mut key, state, layers.distance(number));
                    useful.add(&key);
                }
                Ok(context.budget.afford(useful.bytes())?)
            })?;
        }
        tagged(&mut key, &space.start(), Distance::ZERO);
        let stack = vec![(0, 0, useful.add(&key))];
        Ok(AllRoutes { space, useful, end: layers.distance(0), stack, moves: Vec::new(), found: Edges::default() })
    }
}

impl Iterator for AllRoutes<'_> {
    type Item = Route;

    fn next(&mut self) -> Option<Route> {
        let mut key = Vec::new();
        loop {
            // `moves[0]` stands for arriving at the start.
            let (before, id, number) = self.stack.pop()?;
            self.moves.truncate(before);
            self.moves.push(id);
            let (state, &[length, free]) = self.useful.state(number).split_last_chunk()?;
            let distance = Distance { length, free };
            if distance == self.end {
                return Some(Route { length, moves: self.moves[1..].to_vec() });
            }
            self.found.clear();
            self.space.moves(state, &mut self.found).expect(TRIED);
            let onward = self.found.edges.iter().zip(self.found.targets.chunks_exact(state.len()));
            for (&Edge { id, cost, .. }, target) in onward.rev() {
                tagged(&mut key, target, distance.after(cost));
                self.stack.extend(self.useful.find(&key).map(|next| (before + 1, id, next)));
            }
        }
    }
}
