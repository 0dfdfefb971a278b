//! A model's states and moves, with what a player would want to know of each.

pub mod formats;
pub mod picture;

use crate::picture::{Point, layout};
use unmaze_compile::{Program, Trouble};
use unmaze_lang::Value;
use unmaze_search::{Edges, Error, Extent, Graph, Link, Space, Stage};

/// Runs a search, and again with wider numbers if one outgrew its bits. `program` is left as the one that ran.
pub fn with_room<T>(program: &mut Program, search: impl Fn(&Program) -> Result<T, Error>) -> Result<T, Error> {
    match search(program) {
        Err(Error::Fault(site)) if program.explain(&site.state, site.stage == Stage::Goal) == Trouble::TooNarrow => {
            *program = program.widened();
            search(program)
        }
        outcome => outcome,
    }
}

/// The states that can be reached, numbered from the start, 0, in order of distance.
pub struct StateGraph {
    /// What packed the states.
    pub program: Program,
    pub graph: Graph,
    to_goal: Vec<Option<u64>>,
    hints: Vec<Option<Link>>,
    traps: Vec<bool>,
}

impl StateGraph {
    /// Works out the distances and traps of a graph that was built from `program`.
    pub fn of(program: &Program, graph: Graph) -> StateGraph {
        let (to_goal, hints) = (graph.distances_to_goal(), graph.hints());
        let traps = to_goal.iter().map(|left| left.is_none() && program.model().goal.is_some()).collect();
        let mut whole = StateGraph { program: program.clone(), graph, to_goal, hints, traps };
        if !whole.is_complete() {
            whole.pardon();
        }
        whole
    }

    /// A state that can reach the edge of a partial graph is not proved to be a trap.
    fn pardon(&mut self) {
        let mut arrivals = vec![Vec::new(); self.graph.states()];
        self.links().for_each(|(from, link)| arrivals[link.to as usize].push(from));
        let mut found = Edges::default();
        let is_open = |&state: &u32| {
            found.clear();
            let fails = self.program.moves(self.graph.state(state), &mut found).is_err();
            fails || found.edges.len() > self.graph.links(state).len()
        };
        let mut open: Vec<u32> = self.states().filter(|&state| self.is_trap(state)).filter(is_open).collect();
        while let Some(state) = open.pop() {
            if std::mem::take(&mut self.traps[state as usize]) {
                open.extend(&arrivals[state as usize]);
            }
        }
    }

    pub fn is_complete(&self) -> bool {
        self.graph.extent() == Extent::Complete
    }

    pub fn states(&self) -> std::ops::Range<u32> {
        0..self.graph.states() as u32
    }

    /// Every move, with the state that it leaves.
    pub fn links(&self) -> impl Iterator<Item = (u32, Link)> {
        self.states().flat_map(|from| self.graph.links(from).iter().map(move |&link| (from, link)))
    }

    /// The variables of a state.
    pub fn values(&self, state: u32) -> Vec<Value> {
        self.program.unpack(self.graph.state(state))
    }

    pub fn find(&self, values: &[Value]) -> Option<u32> {
        self.graph.find(&self.program.pack(values)?)
    }

    /// The length of a shortest route to a goal, within this graph.
    pub fn to_goal(&self, state: u32) -> Option<u64> {
        self.to_goal[state as usize]
    }

    /// The first move of that route.
    pub fn hint(&self, state: u32) -> Option<Link> {
        self.hints[state as usize]
    }

    /// Whether it is proved that no goal can be reached from a state.
    pub fn is_trap(&self, state: u32) -> bool {
        self.traps[state as usize]
    }

    /// Whether some shortest solution passes through a state.
    pub fn is_on_route(&self, state: u32) -> bool {
        self.to_goal(state).is_some_and(|left| Some(self.graph.depth(state) + left) == self.to_goal(0))
    }

    /// Whether some shortest solution makes this move.
    pub fn is_route_link(&self, from: u32, link: Link) -> bool {
        let onward = self.to_goal(link.to).map(|left| left + u64::from(link.cost));
        self.is_on_route(from) && !self.graph.is_goal(from) && from != link.to && onward == self.to_goal(from)
    }

    /// A place for each state. A move is about 1 long.
    pub fn layout(&self) -> Vec<Point> {
        layout::place(self.graph.states(), self.links().map(|(from, link)| [from, link.to]))
    }
}
