//! Hints: from the whole state graph where that is small, and otherwise from a limited search.

use crate::error::Result;
use crate::puzzle::Puzzle;
use crate::state_graph::StateGraph;
use std::cell::OnceCell;
use std::collections::HashMap;
use std::time::Duration;
use unmaze_lang::Value;
use unmaze_search::{Limit, Limits, Status};

/// The largest graph that is written out.
const MOST_STATES: u64 = 100_000;
const GRAPH_TIME: Duration = Duration::from_secs(2);
/// The limits of one search, where the player has given none.
const SEARCH_TIME: Duration = Duration::from_secs(10);
const SEARCH_MEMORY: u64 = 1 << 30;

/// What lies ahead of a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlook {
    /// It is a goal.
    Solved,
    /// A shortest route to a goal has this length, and begins with move number `hint`.
    Open { left: u64, hint: u32 },
    /// It is proved that no goal can be reached.
    Lost,
    /// The search reached its limits, or the model has no goal.
    Unknown,
}

/// Finds outlooks, and remembers them. Nothing is searched until one is asked for.
pub struct Guide<'a> {
    puzzle: &'a Puzzle,
    limits: Limits,
    graph: OnceCell<Option<StateGraph>>,
    known: HashMap<Vec<Value>, Outlook>,
}

impl<'a> Guide<'a> {
    /// The `limits` are those of one search.
    pub fn new(puzzle: &'a Puzzle, mut limits: Limits) -> Guide<'a> {
        limits.time.get_or_insert(SEARCH_TIME);
        limits.memory.get_or_insert(SEARCH_MEMORY);
        limits.disk.get_or_insert(0);
        Guide { puzzle, limits, graph: OnceCell::new(), known: HashMap::new() }
    }

    /// The whole state graph, if it is small and the rules fail nowhere in it. The first call builds it.
    pub fn graph(&self) -> Option<&StateGraph> {
        let build = || {
            let limits = Limits { max_states: Some(MOST_STATES), time: Some(GRAPH_TIME), ..self.limits.clone() };
            StateGraph::of(self.puzzle, &limits.into()).ok().filter(StateGraph::is_complete)
        };
        self.graph.get_or_init(build).as_ref()
    }

    pub fn outlook(&mut self, state: &[Value]) -> Result<Outlook> {
        if self.puzzle.model().goal.is_none() {
            return Ok(Outlook::Unknown);
        } else if self.puzzle.is_goal(state)? {
            return Ok(Outlook::Solved);
        }
        if let Some((number, graph)) = self.graph().and_then(|graph| Some((graph.find(state)?, graph))) {
            let ahead = graph.to_goal(number).zip(graph.hint(number));
            return Ok(ahead.map_or(Outlook::Lost, |(left, link)| Outlook::Open { left, hint: link.id }));
        }
        if !self.known.contains_key(state) {
            self.search(state)?;
        }
        Ok(self.known.get(state).copied().unwrap_or(Outlook::Unknown))
    }

    /// Every state along the route is remembered, so following the hints costs one search.
    fn search(&mut self, from: &[Value]) -> Result<()> {
        let way = self.puzzle.way_on(from, &self.limits.clone().into())?;
        match (way.route, way.status) {
            (Some(route), _) => {
                let mut left = route.length;
                for step in self.puzzle.steps_from(from, &route.moves) {
                    let step = step?;
                    self.known.insert(step.before, Outlook::Open { left, hint: step.id });
                    left -= u64::from(step.cost);
                }
            }
            (None, Status::Limit(Limit::Cancelled)) => {}
            (None, Status::Unsolvable) => _ = self.known.insert(from.to_vec(), Outlook::Lost),
            (None, _) => _ = self.known.insert(from.to_vec(), Outlook::Unknown),
        }
        Ok(())
    }
}
