//! The links of a graph, followed backward.

use super::{Graph, NONE};
use crate::distance::Distance;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The links that arrive at each state, as linked lists that can grow with the graph.
#[derive(Default)]
pub(super) struct Arrivals {
    /// For each state, the last link that arrives there.
    last: Vec<u32>,
    /// For each link, the state that it leaves and the link before it in its list.
    before: Vec<(u32, u32)>,
    /// Links that did not yet lead anywhere.
    waiting: Vec<u32>,
    states_done: u32,
}

impl Arrivals {
    pub fn catch_up(&mut self, graph: &Graph) {
        self.last.resize(graph.states(), NONE);
        let known = self.before.len() as u32;
        for from in self.states_done..graph.offsets.len() as u32 - 1 {
            self.before.extend(graph.links(from).iter().map(|_| (from, NONE)));
            self.states_done += 1;
        }
        for link in std::mem::take(&mut self.waiting).into_iter().chain(known..self.before.len() as u32) {
            match self.last.get_mut(graph.links[link as usize].to as usize) {
                Some(last) => self.before[link as usize].1 = std::mem::replace(last, link),
                None => self.waiting.push(link),
            }
        }
    }

    /// Dijkstra's algorithm, backward. `improves` records a state's distance, and says if it is the best so far.
    pub fn walk_back(
        &self,
        graph: &Graph,
        goals: impl Iterator<Item = u32>,
        mut improves: impl FnMut(u32, Distance) -> bool,
    ) {
        let mut queue: BinaryHeap<_> = goals.map(|goal| Reverse((Distance::ZERO, goal))).collect();
        while let Some(Reverse((distance, number))) = queue.pop() {
            let mut link = if improves(number, distance) { self.last[number as usize] } else { NONE };
            while let Some(&(from, before)) = self.before.get(link as usize) {
                queue.push(Reverse((distance.after(graph.links[link as usize].cost), from)));
                link = before;
            }
        }
    }
}
