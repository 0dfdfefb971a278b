//! Stops a search when its time is up or it is cancelled, and reports its progress.
//!
//! The calling thread does this while others work. So a candidate, which may take a microsecond or a minute, need only
//! read a flag. Where there are no threads, the worker does it whenever it reports.

use crate::error::{Error, Result};
use crate::generate::problem::Problem;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;
use unmaze_limits::HAS_THREADS;
use unmaze_search::{Limit, Progress};

const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// A better find is reported at the next poll, without waiting for this.
const REPORT_INTERVAL: Duration = Duration::from_millis(100);

/// The score and length of the best find.
type Best = Option<(i64, i64)>;

pub(super) struct Monitor<'a> {
    pub problem: &'a Problem<'a>,
    /// The number of candidates that will be tried, if it is known.
    total: Option<u64>,
    tried: AtomicU64,
    best: Mutex<Best>,
    /// When the next report is due, and the best find at the last.
    last_report: Mutex<(Duration, Best)>,
    stopped_by: OnceLock<Limit>,
}

impl<'a> Monitor<'a> {
    pub fn new(problem: &'a Problem<'a>, total: Option<u64>) -> Monitor<'a> {
        let (tried, best, stopped_by) = Default::default();
        Monitor { problem, total, tried, best, last_report: Mutex::new((REPORT_INTERVAL, None)), stopped_by }
    }

    pub fn add_tried(&self, candidates: u64) {
        self.tried.fetch_add(candidates, Relaxed);
        if !HAS_THREADS {
            self.poll();
        }
    }

    pub fn add_find(&self, score: i64, length: i64) {
        let mut best = self.best.lock().unwrap();
        *best = (*best).max(Some((score, length)));
    }

    /// Runs `search` to its end, and gives the limit that stopped it, if one did.
    pub fn watch(&self, search: impl FnOnce() + Send) -> Result<Option<Limit>> {
        let limits = &self.problem.scope;
        let search = move || {
            let _entered = limits.enter();
            search();
        };
        if HAS_THREADS {
            let (running, ended) = channel::<()>();
            std::thread::scope(|scope| {
                let thread = std::thread::Builder::new().spawn_scoped(scope, move || {
                    let _running = running;
                    search();
                });
                thread.map_err(|cause| Error::io("start a thread", &cause))?;
                while ended.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) && self.poll() {}
                Ok::<_, Error>(())
            })?;
        } else {
            search();
        }
        Ok(self.stopped_by.get().copied().or(limits.interrupted()))
    }

    /// Reports progress if that is due, or stops the search. It says whether the search goes on.
    fn poll(&self) -> bool {
        let Problem { options, stop, scope: limits, .. } = self.problem;
        if let Err(limit) = limits.check() {
            if !stop.swap(true, Relaxed) {
                self.stopped_by.get_or_init(|| limit);
            }
            return false;
        }
        let (elapsed, best) = (limits.elapsed(), *self.best.lock().unwrap());
        let (next_report, reported_best) = &mut *self.last_report.lock().unwrap();
        if let Some(observer) = &options.limits.observer
            && (elapsed >= *next_report || best != *reported_best)
        {
            (*next_report, *reported_best) = (elapsed + REPORT_INTERVAL, best);
            observer.progress(&Progress {
                elapsed,
                done: self.tried.load(Relaxed),
                total: self.total,
                best_length: best.map(|(_, length)| length as u64),
                best_score: best.and_then(|(score, _)| options.reported_score(score)),
                ..Progress::default()
            });
        }
        true
    }
}
