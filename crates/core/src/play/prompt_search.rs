//! A search for someone who is waiting: it gives up the proof once it has a route and has had its time.

use crate::error::Result;
use crate::puzzle::State;
use crate::solve::Continuation;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;
use unmaze_limits::Instant;
use unmaze_search::{Limit, Limits, Observer, Progress, Status, Want};

/// How long a hint tries for a proof, so that it comes within about a second.
pub const PROOF_TIME: Duration = Duration::from_millis(800);

impl State {
    /// A shortest route if that is proved within `proof_time`, and otherwise the best route there is by then.
    /// While there is no route at all, the search goes on until its limits.
    #[doc(hidden)]
    pub fn solve_promptly(&self, proof_time: Duration, limits: &Limits) -> Result<Continuation> {
        let (outer, has_route) = (limits.observer.clone(), AtomicBool::new(false));
        let deadline = Arc::new(ProofDeadline { outer, began: Instant::now(), proof_time, has_route });
        let mut found = self.solve(Want::One, &Limits { observer: Some(deadline.clone()), ..limits.clone() })?;
        if found.status == Status::Limit(Limit::Cancelled) && deadline.has_passed() {
            found.status = Status::Limit(Limit::Time);
        }
        Ok(found)
    }
}

/// A deadline that holds only once a route is known.
struct ProofDeadline {
    outer: Option<Arc<dyn Observer>>,
    began: Instant,
    proof_time: Duration,
    has_route: AtomicBool,
}

impl ProofDeadline {
    fn has_passed(&self) -> bool {
        self.has_route.load(Relaxed) && self.began.elapsed() >= self.proof_time
    }
}

impl Observer for ProofDeadline {
    fn progress(&self, progress: &Progress) {
        self.has_route.fetch_or(progress.best_length.is_some(), Relaxed);
        self.outer.iter().for_each(|outer| outer.progress(progress));
    }

    fn is_cancelled(&self) -> bool {
        self.has_passed() || self.outer.as_ref().is_some_and(|outer| outer.is_cancelled())
    }
}
