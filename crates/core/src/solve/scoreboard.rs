//! The progress of a search for a proof and of one for routes, as one report.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use unmaze_limits::{Instant, Scope};
use unmaze_search::{Options, Progress, Reporter};

const REPORT_INTERVAL: Duration = Duration::from_millis(100);

pub(super) struct Scoreboard {
    /// The length of the best route, or `u64::MAX`.
    pub upper_bound: Arc<AtomicU64>,
    pub route_states: AtomicU64,
    reporter: Option<Reporter>,
    began: Instant,
    /// The proof's latest figures, with the greatest depth that any of its searches has reached.
    proof: Mutex<Progress>,
}

impl Scoreboard {
    pub fn new(options: &Options) -> Arc<Scoreboard> {
        let (upper_bound, reporter) = (Arc::new(u64::MAX.into()), options.reporter());
        Arc::new(Scoreboard {
            upper_bound,
            route_states: 0.into(),
            reporter,
            began: Instant::now(),
            proof: Mutex::default(),
        })
    }

    /// Takes the reports of the proof's searches.
    pub fn reporter(self: &Arc<Self>) -> Reporter {
        let board = self.clone();
        let keep = move |progress: &Progress| {
            let mut proof = board.proof.lock().unwrap_or_else(PoisonError::into_inner);
            *proof = Progress { depth: progress.depth.max(proof.depth), elapsed: proof.elapsed, ..*progress };
        };
        Arc::new(keep)
    }

    /// Records that no solution is this short or shorter.
    pub fn prove(&self, none_within: Option<u64>) {
        let mut proof = self.proof.lock().unwrap_or_else(PoisonError::into_inner);
        proof.depth = proof.depth.max(none_within.map_or(0, |within| within + 1));
    }

    /// No solution is shorter.
    pub fn lower_bound(&self) -> u64 {
        self.proof.lock().unwrap_or_else(PoisonError::into_inner).depth
    }

    /// A scope, inside the thread's, whose polls make the reports.
    pub fn scope(self: &Arc<Self>) -> Scope {
        let board = std::panic::AssertUnwindSafe(self.clone());
        let report = move || {
            board.report_if_due();
            false
        };
        Scope::new(None, None, self.reporter.is_some().then(|| Box::new(report) as _))
    }

    fn report_if_due(&self) {
        let (elapsed, Some(report), Ok(mut proof)) = (self.began.elapsed(), &self.reporter, self.proof.try_lock())
        else {
            return;
        };
        if elapsed >= proof.elapsed + REPORT_INTERVAL {
            proof.elapsed = elapsed;
            let best_length = Some(self.upper_bound.load(Relaxed)).filter(|&length| length != u64::MAX);
            report(&Progress { best_length, states: proof.states + self.route_states.load(Relaxed), ..*proof });
        }
    }
}
