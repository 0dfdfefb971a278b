//! Runs the search for routes under the caller's limits.

use super::scoreboard::Scoreboard;
use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use unmaze_compile::Program;
use unmaze_planning::{RouteLimits, RouteSearch};
use unmaze_search::internal::{default_memory, thread_count};
use unmaze_search::{Answer, Error, FaultSite, Limit, Limits, Route, Stage, Status};

/// Beside a proof, the search for routes has the memory limit divided by this, and the proof has the rest.
pub(super) const MEMORY_DIVISOR: u64 = 8;
/// Less effort than this counts as this much.
const MIN_EFFORT: Duration = Duration::from_millis(250);

/// What a search for routes gave.
#[derive(Default)]
pub(super) struct Found {
    pub route: Option<Route>,
    /// No route is shorter.
    pub lower_bound: u64,
    pub states: u64,
    pub notes: Vec<String>,
    /// The limit that stopped it, if it neither ran out of things to try nor was told to stop.
    pub limit: Option<Limit>,
    /// A state in which the model's `prefer` or `bound` fails.
    faulty_state: Option<Vec<u64>>,
}

impl Found {
    /// Fails if a score of the model's met an error.
    pub fn check(&self) -> Result<(), Error> {
        let Some(state) = self.faulty_state.clone() else { return Ok(()) };
        Err(Error::Fault(FaultSite { route: Route::default(), state, stage: Stage::Goal }))
    }
}

/// Searches, in the memory limit divided by `memory_divisor`, until `after_step` breaks or a limit is met.
pub(super) fn search_routes(
    program: &Program,
    limits: &Limits,
    memory_divisor: u64,
    board: &Scoreboard,
    mut known_route: Option<&Route>,
    mut after_step: impl FnMut(&RouteSearch) -> ControlFlow<()>,
) -> Found {
    let own = RouteLimits {
        threads: thread_count(limits.threads),
        memory: limits.memory.unwrap_or_else(default_memory) / memory_divisor,
        max_length: limits.max_length.unwrap_or(u64::MAX),
    };
    let faulty_state = OnceLock::new();
    let mut search = RouteSearch::new(program, own, &faulty_state);
    let limit = loop {
        let step = match known_route.take() {
            Some(route) => search.adopt(route, "a linear system").map(|()| true),
            None => search.step(),
        };
        let step = step.and_then(|has_more| limits.admit(0, search.states()).map(|()| has_more));
        board.route_states.store(search.states(), Relaxed);
        board.upper_bound.store(search.best().map_or(u64::MAX, |route| route.length), Relaxed);
        board.prove(search.lower_bound().checked_sub(1));
        let is_shortest = search.best().is_some_and(|route| route.length <= search.lower_bound());
        match step {
            Ok(true) if !is_shortest && faulty_state.get().is_none() && after_step(&search).is_continue() => {}
            ended => break ended.err(),
        }
    };
    let (route, states, notes) = (search.best().cloned(), search.states(), search.notes());
    Found { route, lower_bound: search.lower_bound(), states, notes, limit, faulty_state: faulty_state.get().cloned() }
}

/// Whether a limit has left a proof without a route.
pub(super) fn needs_route(proof: &Result<Answer, Error>) -> bool {
    proof
        .as_ref()
        .is_ok_and(|it| it.best.is_none() && matches!(it.status, Status::Limit(limit) if limit != Limit::Length))
}

/// By what factor a search's effort has grown since it last made progress.
pub(super) fn effort_growth(search: &RouteSearch) -> u32 {
    let last_progress = search.found_after().unwrap_or_default().max(MIN_EFFORT);
    (search.effort().as_micros() / last_progress.as_micros()).clamp(1, u32::MAX.into()) as u32
}
