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
use unmaze_search::{Answer, Error, Limits, Status, Want};

const FIRST_TURN: Duration = Duration::from_millis(100);
/// The proof has all the time once the effort has grown by this factor since the last shorter route.
const STALL_FACTOR: u32 = 32;
/// A turn of the proof is the effort so far, times its growth since the last shorter route or this if that is less.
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
        match result {
            // Once its turn is over, only a whole proof is trusted: an error may be the interruption's doing.
            _ if scope.check().is_ok() => Some(result),
            Ok(answer) if matches!(answer.status, Status::Limit(_)) || answer.tie_break_limit.is_some() => {
                self.keep_bound(&answer);
                None
            }
            Ok(answer) => Some(Ok(answer)),
            Err(_) => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rules;
    use unmaze_search::Options;

    /// The proof's length, its bound, and the length of the route beside it.
    fn lengths(rules: Rules, max_states: Option<u64>) -> [Option<u64>; 3] {
        let (puzzle, options) = (rules.check().unwrap(), Options::from(Limits { max_states, ..Limits::default() }));
        let (mut portfolio, board) = (Portfolio::new(puzzle.program(), &options), Scoreboard::new(&options));
        let first = portfolio.breadth_first(Want::One, &portfolio.limits.options_for(250_000)).unwrap();
        let (proof, found) = portfolio.take_turns(Want::One, first, &options.limits, &board);
        let proof = portfolio.finish(proof.unwrap());
        [proof.best.map(|best| best.length), proof.none_within, found.and_then(|it| it.route).map(|route| route.length)]
    }

    #[test]
    fn turns_give_the_proof_or_else_a_route_and_a_bound() {
        let tiles = |board: &str| Rules::bundled("tiles").unwrap().set("board", board);
        assert_eq!(lengths(tiles("1 3 5 6/0 13 14 9/11 4 8 12/10 7 15 2"), None), [Some(45), None, None]);
        let source = "var n = 0\nvar m = 0\nmove a { n += 1 }\nmove b { m += n }\nmove c { m += 1 }
            goal n * n == 90000\nprefer n";
        let [proved, bound, route] = lengths(Rules::parse("", source).unwrap(), Some(1_000_000));
        assert!(proved.is_none() && route == Some(300) && (Some(1)..route).contains(&bound), "{bound:?} {route:?}");
    }
}
