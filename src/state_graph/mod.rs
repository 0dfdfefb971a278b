//! A model's states and moves, with what a player would want to know of each.

pub mod formats;
pub mod picture;
mod room;

use crate::analyze::Survey;
use crate::error::Result;
use crate::picture::{Point, layout};
use crate::puzzle::Puzzle;
use std::collections::HashMap;
use unmaze_compile::Program;
use unmaze_lang::Value;
use unmaze_search::{Extent, Graph, Link, Options};

/// The states that can be reached, numbered from the start, 0, in order of distance.
pub struct StateGraph {
    /// What packed the states.
    pub program: Program,
    pub graph: Graph,
    to_goal: Vec<Option<u64>>,
    hints: Vec<Option<Link>>,
    traps: Vec<bool>,
    /// For each state that a shortest solution passes through, the numbers of the moves by which one leaves it.
    routes: HashMap<u32, Vec<u32>>,
}

impl StateGraph {
    /// As much of a puzzle's graph as the limits allow.
    pub fn of(puzzle: &Puzzle, options: &Options) -> Result<StateGraph> {
        let (program, graph) = puzzle.graph(options)?;
        let (survey, has_goal) = (Survey::new(program, &graph), puzzle.model().goal.is_some());
        let to_goal = survey.numbers().map(|number| survey.left(number)).collect();
        let hints = survey.numbers().map(|number| survey.nearer(number).next().copied()).collect();
        let traps = survey.numbers().map(|number| has_goal && survey.is_trap(number)).collect();
        let routes = routes(&survey);
        Ok(StateGraph { program: program.clone(), graph, to_goal, hints, traps, routes })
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
        self.routes.contains_key(&state)
    }

    /// Whether some shortest solution makes this move.
    pub fn is_route_link(&self, from: u32, link: Link) -> bool {
        self.routes.get(&from).is_some_and(|ids| ids.contains(&link.id))
    }

    /// A place for each state. A move is about 1 long.
    pub fn layout(&self) -> Vec<Point> {
        layout::place(self.graph.states(), self.links().map(|(from, link)| [from, link.to]))
    }
}

/// Follows every shortest solution from the start. Of routes of one length, those with the fewest free moves are shortest.
fn routes(survey: &Survey) -> HashMap<u32, Vec<u32>> {
    let (mut routes, mut waiting) = (HashMap::new(), Vec::from_iter(survey.left(0).map(|_| 0)));
    while let Some(state) = waiting.pop() {
        routes.entry(state).or_insert_with(|| {
            waiting.extend(survey.nearer(state).map(|link| link.to));
            survey.nearer(state).map(|link| link.id).collect()
        });
    }
    routes
}
