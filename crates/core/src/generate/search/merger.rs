//! Merges the results of numbered jobs in order, so that they do not depend on the threads, and stops the search when
//! they are enough.

use super::worker::Results;
use crate::generate::problem::Problem;
use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;

/// Is shown the results so far, each time that a job ends.
pub(super) type OnMerge<'a> = &'a mut (dyn FnMut(&Results) + Send);

pub(super) struct Merger<'a> {
    problem: &'a Problem<'a>,
    on_merge: OnMerge<'a>,
    max_work: u64,
    /// Whether the search ends once it has all the finds that are wanted.
    ends_when_full: bool,
    /// The jobs that ended before an earlier one.
    pending: BTreeMap<u64, Results>,
    /// `None` once the results are enough.
    next_job: Option<u64>,
    pub results: Results,
}

impl<'a> Merger<'a> {
    pub fn new(problem: &'a Problem<'a>, on_merge: OnMerge<'a>, max_work: u64, ends_when_full: bool) -> Merger<'a> {
        Merger {
            problem,
            on_merge,
            max_work,
            ends_when_full,
            pending: BTreeMap::new(),
            next_job: Some(0),
            results: Results::new(problem),
        }
    }

    pub fn add(&mut self, job: u64, results: Results) {
        self.pending.insert(job, results);
        while let Some(job) = self.next_job
            && let Some(results) = self.pending.remove(&job)
        {
            self.results.merge(results, self.problem);
            let is_enough =
                self.ends_when_full && self.results.is_full(self.problem) || self.results.counts.work >= self.max_work;
            // After a limit has stopped the search, every job that was begun still counts.
            let ends_here = is_enough && !self.problem.is_stopped() && !self.problem.stop.swap(true, Relaxed);
            self.next_job = if ends_here { None } else { Some(job + 1) };
        }
        (self.on_merge)(&self.results);
    }
}
