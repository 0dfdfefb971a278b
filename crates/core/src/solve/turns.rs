//! The anytime search where there is only one thread, as in a browser.
//!
//! The search for routes can pause between its steps, but a proof cannot. So the proof is restarted in each pause, with
//! twice the time of the last (Luby, Sinclair and Zuckerman, "Optimal Speedup of Las Vegas Algorithms", 1993).

use super::portfolio::Portfolio;
use super::routes::{Found, MEMORY_DIVISOR, effort_growth, needs_route, search_routes};
use super::scoreboard::Scoreboard;
use std::ops::ControlFlow;
use std::time::Duration;
use unmaze_limits::Scope;
use unmaze_search::{Answer, Error, Limits, Want};

const FIRST_TURN: Duration = Duration::from_millis(100);
/// The proof has all the time once the effort has grown by this factor since the last shorter route.
const STALL_FACTOR: u32 = 32;
/// Its turn is as many times longer than the effort so far as that has grown, up to this.
const MAX_TURN_FACTOR: u32 = 4;

impl<'p> Portfolio<'p> {
    /// The proof's answer and, unless that needs none, the best route.
    pub(super) fn take_turns(
        &mut self,
        want: Want,
        first: Answer<'p>,
        limits: &Limits,
        board: &Scoreboard,
    ) -> (Result<Answer<'p>, Error>, Option<Found>) {
        let (known_route, mut next_pause, mut ended) = (self.known_route.take(), FIRST_TURN, None);
        let found = search_routes(self.program, limits, MEMORY_DIVISOR, board, known_route.as_ref(), |search| {
            let growth = if search.best().is_some() { effort_growth(search) } else { 1 };
            if ended.is_none() && search.effort() >= next_pause && growth < STALL_FACTOR {
                next_pause = 2 * search.effort();
                ended = self.try_proof(want, search.effort() * growth.min(MAX_TURN_FACTOR));
            }
            let is_answered = ended.as_ref().is_some_and(|proof| !needs_route(proof));
            if is_answered || growth >= STALL_FACTOR { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let proof = ended.unwrap_or_else(|| self.prove(want, first));
        let found = needs_route(&proof).then_some(found);
        (proof, found)
    }

    /// How a proof ends, unless its turn ends first. Then only its bound is kept.
    fn try_proof(&mut self, want: Want, turn: Duration) -> Option<Result<Answer<'p>, Error>> {
        let scope = Scope::new(Some(turn), None, None);
        let _entered = scope.enter();
        let mut attempt = Portfolio::new(self.program, &self.limits.options_for(u64::MAX));
        (attempt.symmetry, attempt.deduced) = (self.symmetry.clone(), self.deduced);
        let result = attempt.prove_afresh(want).map(|answer| attempt.finish(answer));
        if scope.check().is_ok() {
            return Some(result);
        }
        result.iter().for_each(|answer| self.keep_bound(answer));
        None
    }
}
