//! Hints: from the whole state graph where that is small, and otherwise from a limited search.

use crate::state_graph::{StateGraph, with_room};
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;
use unmaze_compile::{Program, Trouble};
use unmaze_lang::{Attempt, Diagnostic, Value};
use unmaze_search::{Error, Extent, Graph, Limit, Limits, Stage, Status, Want, solve};

/// The largest graph that is written out.
const MOST_STATES: u64 = 100_000;
const GRAPH_TIME: Duration = Duration::from_secs(2);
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

/// Finds outlooks, and remembers them.
pub struct Guide {
    /// The limits of one search.
    pub limits: Limits,
    program: Program,
    /// Unset until it is tried, and then `None` if it is too large.
    graph: Option<Option<Arc<StateGraph>>>,
    known: HashMap<Vec<Value>, Outlook>,
}

impl Guide {
    pub fn new(program: &Program) -> Guide {
        let limits =
            Limits { time: Some(SEARCH_TIME), memory: Some(SEARCH_MEMORY), disk: Some(0), ..Limits::default() };
        Guide { limits, program: program.clone(), graph: None, known: HashMap::new() }
    }

    /// The whole state graph, if it is small and the rules fail nowhere in it. The first call builds it.
    pub fn graph(&mut self) -> Option<Arc<StateGraph>> {
        let build = || {
            let limits = Limits { max_states: Some(MOST_STATES), time: Some(GRAPH_TIME), ..self.limits.clone() };
            let (options, mut program) = (limits.into(), self.program.clone());
            let graph = with_room(&mut program, |program| Graph::build(program, &options)).ok()?;
            (graph.extent() == Extent::Complete).then(|| Arc::new(StateGraph::of(&program, graph)))
        };
        self.graph.get_or_insert_with(build).clone()
    }

    pub fn outlook(&mut self, state: &[Value]) -> Result<Outlook, Diagnostic> {
        let model = self.program.model();
        if model.goal.is_none() || model.is_goal(state)? {
            return Ok(if model.goal.is_none() { Outlook::Unknown } else { Outlook::Solved });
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
    fn search(&mut self, from: &[Value]) -> Result<(), Diagnostic> {
        let (mut program, options) = (self.program.starting_at(from), self.limits.clone().into());
        let search = |program: &Program| solve(program, Want::One, &options).map(|answer| (answer.status, answer.best));
        let route = match with_room(&mut program, search) {
            Ok((_, Some(route))) => route,
            Ok((Status::Limit(Limit::Cancelled), _)) => return Ok(()),
            Ok((status, None)) => {
                let outlook = if status == Status::Unsolvable { Outlook::Lost } else { Outlook::Unknown };
                self.known.insert(from.to_vec(), outlook);
                return Ok(());
            }
            Err(Error::Fault(site)) => match program.explain(&site.state, site.stage == Stage::Goal) {
                Trouble::Error(_, error) => return Err(error),
                Trouble::TooNarrow => return Ok(()),
            },
            Err(_) => return Ok(()),
        };
        let (mut state, mut left) = (from.to_vec(), route.length);
        for hint in route.moves {
            let Attempt::Made { state: next, cost } = program.model().attempt(hint, &state)? else { break };
            self.known.insert(std::mem::replace(&mut state, next), Outlook::Open { left, hint });
            left -= u64::from(cost);
        }
        Ok(())
    }
}
