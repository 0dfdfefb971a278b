//! The first route that any search finds.
//!
//! The searches take turns by counts of states and never by the clock, so the route is the same on any threads.

use super::portfolio::{Outcome, Portfolio};
use super::routes::search_routes;
use super::scoreboard::Scoreboard;
use std::ops::ControlFlow::{Break, Continue};
use std::time::Duration;
use unmaze_search::{Answer, Error, Limit, Status, Want};

/// The effort of the search for routes after which an exact search first has a turn.
const FIRST_TURN: Duration = Duration::from_millis(250);
/// Each turn is this many times as long as the last.
const GROWTH: u32 = 4;
/// An exact search has one state for each so many nanoseconds of that effort, and two more for each step of its moves.
/// That comes to about a tenth of the time.
const NANOS_PER_STATE: u64 = 800;
/// A route that comes early is shortened until this effort, or until so many times the effort that found it.
const MAX_TIDY_EFFORT: Duration = Duration::from_millis(500);
const TIDY_FACTOR: u32 = 8;
/// The search for routes has the memory limit divided by this.
const MEMORY_DIVISOR: u64 = 2;

impl<'p> Portfolio<'p> {
    /// Goes on from a breadth-first search that was cut short.
    pub(super) fn first_route(mut self, first: Answer<'p>) -> Result<Outcome<'p>, Error> {
        let (program, mut options) = (self.program, self.limits.options_for(u64::MAX));
        let board = Scoreboard::new(&options);
        let _entered = board.scope().enter();
        board.prove(first.none_within);
        options.progress = Some(board.reporter());
        self.limits = unmaze_planning::SharedLimits::start(&options);
        let (mut next_turn, mut exact) = (FIRST_TURN, None);
        let known_route = self.known_route.take();
        let found = search_routes(program, &options.limits, MEMORY_DIVISOR, &board, known_route.as_ref(), |search| {
            if search.best().is_none() && search.effort() >= next_turn {
                let states = next_turn.as_nanos() as u64 / (NANOS_PER_STATE + 2 * program.move_steps() as u64);
                exact = self.exact_turn(states.max(1)).transpose();
                next_turn *= GROWTH;
            }
            let is_tidy = search
                .found_after()
                .is_some_and(|effort| search.effort() >= (effort * TIDY_FACTOR).min(MAX_TIDY_EFFORT));
            if is_tidy || exact.is_some() { Break(()) } else { Continue(()) }
        });
        found.check()?;
        let limit = found.route.as_ref().map(|_| Limit::FirstRoute).or(found.limit);
        let answer = match (exact, limit.filter(|limit| !matches!(limit, Limit::Memory(_)))) {
            (Some(answer), _) => answer?,
            (None, Some(limit)) => {
                Answer::without_route(Status::Limit(limit), first.none_within, first.states, Vec::new())
            }
            (None, None) => {
                self.notes.push("the searches for a route have found none, so an exact search goes on".to_owned());
                self.prove(Want::Any, first)?
            }
        };
        Ok(Outcome::with_route(self.finish(answer), found))
    }

    /// The answer, if bidirectional or breadth-first search has it within `max_states`.
    fn exact_turn(&mut self, max_states: u64) -> Result<Option<Answer<'p>>, Error> {
        if let Some(answer) = self.deduce(self.grounding_effort()) {
            return Ok(Some(answer));
        }
        let notes = self.notes.len();
        let mut answer = self.bidirectional(Want::One, Some(max_states));
        if answer.is_none() && !self.is_reversible {
            let mut options = self.limits.options_for(max_states);
            options.limits.disk = Some(0);
            answer = Some(self.breadth_first(Want::One, &options)?);
        }
        self.notes.truncate(notes);
        if let Some(answer) = &answer {
            self.keep_bound(answer);
        }
        Ok(answer.filter(|answer| {
            !matches!(answer.status, Status::Limit(Limit::States | Limit::Memory(_) | Limit::Disk(_)))
        }))
    }
}
