//! One thread's part in a search.

use super::archive::Archive;
use super::elites::{Described, Elite, Elites};
use super::monitor::Monitor;
use crate::error::Result;
use crate::generate::counts::CandidateCounts;
use crate::generate::criteria::figures::LENGTH;
use crate::generate::evaluate::{Evaluator, Fitness};
use crate::generate::problem::Problem;
use crate::generate::signature::Signature;
use std::convert::Infallible;
use std::ops::RangeInclusive;
use unmaze_search::Limit;
use unmaze_search::internal::{PerThread, for_each};

/// The work after which a worker tells the monitor how far it is.
const WORK_PER_REPORT: u64 = 200_000;

/// What some candidates gave.
pub(super) struct Results {
    pub archive: Archive,
    /// For a varied set, these stand in for the archive: the finds of one job, and those that have been merged.
    described: Vec<Described>,
    pub elites: Elites,
    pub counts: CandidateCounts,
}

impl Results {
    pub fn new(problem: &Problem) -> Results {
        let (described, elites, counts) = Default::default();
        Results { archive: Archive::new(problem.options.keep), described, elites, counts }
    }

    pub fn merge(&mut self, more: Results, problem: &Problem) {
        self.archive.merge(more.archive, &problem.genome);
        more.described.into_iter().for_each(|find| self.elites.insert(find, problem));
        self.counts.add(more.counts);
    }

    pub fn is_full(&self, problem: &Problem) -> bool {
        if problem.options.needs_variety() { self.elites.is_full(problem) } else { self.archive.is_full() }
    }
}

pub(super) struct Worker<'a> {
    monitor: &'a Monitor<'a>,
    evaluator: Evaluator<'a>,
    archive: Archive,
    /// The candidates and the work at the last report.
    reported_tried: u64,
    reported_work: u64,
}

impl<'a> Worker<'a> {
    fn new(monitor: &'a Monitor<'a>, measures_infeasible: bool) -> Worker<'a> {
        let evaluator = Evaluator::new(monitor.problem, measures_infeasible);
        let archive = Archive::new(monitor.problem.options.keep);
        Worker { monitor, evaluator, archive, reported_tried: 0, reported_work: 0 }
    }

    /// `None` once the search has been stopped.
    pub fn evaluate(&mut self, genes: &[i64]) -> Option<Fitness> {
        if self.work() >= self.reported_work + WORK_PER_REPORT {
            self.report();
        }
        self.evaluator.evaluate(genes)
    }

    /// Adds the candidate that was evaluated last to the finds.
    pub fn add_find(&mut self, score: i64, genes: &[i64]) {
        let figures = &self.evaluator.figures;
        if self.archive.insert(score, genes, figures) {
            self.monitor.add_find(score, figures[LENGTH]);
        }
    }

    /// The work since the results were last taken.
    pub fn work(&self) -> u64 {
        self.evaluator.counts.work
    }

    /// Drops all but the best find.
    pub fn keep_best(&mut self) {
        self.archive.keep_best();
    }

    pub fn take_results(&mut self) -> Results {
        self.report();
        (self.reported_tried, self.reported_work) = (0, 0);
        let problem = self.monitor.problem;
        let mut results = Results { counts: std::mem::take(&mut self.evaluator.counts), ..Results::new(problem) };
        let archive = std::mem::replace(&mut self.archive, Archive::new(problem.options.keep));
        if problem.options.needs_variety() {
            results.described = archive.into_elites().map(|elite| self.describe(elite)).collect();
        } else {
            results.archive = archive;
        }
        results
    }

    fn describe(&mut self, elite: Elite) -> Described {
        let signature = self.evaluator.solution(&elite.genes).map(|(model, route)| Signature::new(model, &route));
        let form = self.monitor.problem.genome.form_up_to_isometry(&elite.genes);
        Described { elite, signature: signature.unwrap_or_default(), form }
    }

    /// Narrows the difficulties that a find may have.
    pub fn aim_at(&mut self, band: Option<RangeInclusive<u64>>) {
        self.evaluator.band = band;
    }

    fn report(&mut self) {
        let CandidateCounts { tried, work, .. } = self.evaluator.counts;
        self.monitor.add_tried(tried - self.reported_tried);
        (self.reported_tried, self.reported_work) = (tried, work);
    }
}

/// Shares out the jobs until they end or the search is stopped. Gives the results that `work` has not taken, and the
/// limit that stopped the search, if one did.
pub(super) fn run_jobs<J>(
    monitor: &Monitor,
    measures_infeasible: bool,
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(&mut Worker, J) + Sync,
) -> Result<(Results, Option<Limit>)> {
    let problem = monitor.problem;
    let threads = problem.threads;
    // Each thread makes its own, so that no two have buffers in one cache line.
    let mut workers = PerThread::<Option<Worker>>::empty(threads);
    let limit = monitor.watch(|| {
        let Ok(()) = for_each(threads, jobs.take_while(|_| !problem.is_stopped()), |thread, job| {
            work(workers.lock(thread).get_or_insert_with(|| Worker::new(monitor, measures_infeasible)), job);
            Ok::<_, Infallible>(())
        });
    })?;
    let mut results = Results::new(problem);
    for worker in workers.iter_mut().flatten() {
        results.merge(worker.take_results(), problem);
    }
    Ok((results, limit))
}
