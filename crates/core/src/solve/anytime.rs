//! A proof, and beside it a search for ever shorter routes. If the proof meets a limit, the best route is the answer.

use super::portfolio::{Outcome, Portfolio};
use super::routes::{Found, MEMORY_DIVISOR, effort_growth, needs_route, search_routes};
use super::scoreboard::Scoreboard;
use super::time_slices::{Side, TimeSlices};
use std::ops::ControlFlow;

use unmaze_compile::Program;
use unmaze_search::internal::default_memory;
use unmaze_search::{Answer, Error, Limit, Limits, Route, Status, Want};

/// The sixteenths of the time that the search for routes may have. The index is the number of `GAPS` that the proof has
/// closed, plus the logarithm to base 4 of the growth in effort since the last shorter route.
const SHARES: [u32; 5] = [14, 8, 4, 2, 1];
const MIN_SHARE_WITHOUT_ROUTE: u32 = 4;
/// How many moves the proved bound is short of the best route.
const GAPS: [u64; 3] = [16, 8, 4];
/// It ends when its effort has grown by this factor since it last found a shorter route.
const STALL_FACTOR: u32 = 256;

impl<'p> Portfolio<'p> {
    /// Goes on from a breadth-first search that was cut short.
    pub(super) fn anytime(mut self, want: Want, first: Answer<'p>) -> Result<Outcome<'p>, Error> {
        let (program, mut options) = (self.program, self.limits.options_for(u64::MAX));
        let (limits, board) = (options.limits.clone(), Scoreboard::new(&options));
        let _entered = board.scope().enter();
        board.prove(first.none_within);
        let memory = limits.memory.unwrap_or_else(default_memory);
        options.limits.memory = Some(memory - memory / MEMORY_DIVISOR);
        options.progress = Some(board.reporter());
        // A `bound` that is too high would make the proof depend on when a route was found.
        options.upper_bound = program.model().bound.is_none().then(|| board.upper_bound.clone());
        self.limits = unmaze_planning::SharedLimits::start(&options);

        let (proof, found) = match unmaze_limits::HAS_THREADS {
            true => self.share_time(want, first, &limits, &board),
            false => self.take_turns(want, first, &limits, &board),
        };
        let mut answer = self.finish(proof?);
        if let Status::Limit(Limit::Memory(bytes)) = &mut answer.status {
            *bytes = memory;
        }
        let Some(found) = found else { return Ok(answer.into()) };
        found.check()?;
        Ok(Outcome::with_route(answer, found))
    }

    /// The proof's answer and, unless that needs none, the best route.
    fn share_time(
        &mut self,
        want: Want,
        first: Answer<'p>,
        limits: &Limits,
        board: &Scoreboard,
    ) -> (Result<Answer<'p>, Error>, Option<Found>) {
        let (program, slices, known_route) = (self.program, TimeSlices::new(SHARES[1]), self.known_route.take());
        let scope = slices.scope(Side::Routes);
        let improve = || {
            let _entered = scope.enter();
            improve(program, limits, known_route.as_ref(), &slices, board)
        };
        std::thread::scope(|threads| {
            let routes = std::thread::Builder::new().spawn_scoped(threads, improve);
            if routes.is_err() {
                slices.stop_sharing();
            }
            let proof = {
                let _entered = slices.scope(Side::Proof).enter();
                self.prove(want, first)
            };
            if !needs_route(&proof) {
                slices.cancel_routes();
                return (proof, None);
            }
            slices.stop_sharing();
            let found = match routes {
                Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                Err(_) => improve(),
            };
            (proof, Some(found))
        })
    }
}

fn improve(
    program: &Program,
    limits: &Limits,
    known_route: Option<&Route>,
    slices: &TimeSlices,
    board: &Scoreboard,
) -> Found {
    let found = search_routes(program, limits, MEMORY_DIVISOR, board, known_route, |search| {
        let best = search.best().map(|route| route.length);
        let growth = effort_growth(search);
        let closed = best.map_or(1, |length| GAPS.iter().filter(|&&gap| length < board.lower_bound() + gap).count());
        let share = SHARES[(closed + growth.ilog(4) as usize).min(SHARES.len() - 1)];
        slices.set_share(if best.is_some() { share } else { share.max(MIN_SHARE_WITHOUT_ROUTE) });
        if best.is_some() && growth >= STALL_FACTOR { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    slices.stop_sharing();
    found
}
