//! Exhaustive search: evaluates every candidate.

use super::merger::{Merger, OnMerge};
use super::monitor::Monitor;
use super::worker::{Results, run_jobs};
use crate::error::Result;
use crate::generate::evaluate::{Evaluator, Fitness};
use crate::generate::genome::ranking::Ranking;
use crate::generate::problem::Problem;
use std::sync::Mutex;
use unmaze_search::Extent;

/// Without a limit on tries, a space is small if it has at most so many candidates, or takes about so much work.
const FEW_CANDIDATES: u64 = 100_000;
const MAX_WORK: u64 = 600_000_000;
/// The limits of the sample from which that work is estimated.
const MAX_SAMPLE_SIZE: u64 = 2000;
const MAX_SAMPLE_WORK: u64 = 2_000_000;
const MAX_JOBS: u64 = 10_000;

/// The ranking of the candidates, if there are few enough to try them all.
pub(super) fn ranking_if_small<'a>(problem: &'a Problem) -> Option<Ranking<'a>> {
    let ranking = Ranking::new(&problem.genome)?;
    let is_small = match problem.options.tries {
        Some(tries) => ranking.size <= tries,
        None => ranking.size <= FEW_CANDIDATES || ranking.size <= MAX_WORK && is_cheap(problem, &ranking),
    };
    is_small.then_some(ranking)
}

fn is_cheap(problem: &Problem, ranking: &Ranking) -> bool {
    let (mut evaluator, mut genes) = (Evaluator::new(problem, false), problem.genome.initial.clone());
    for rank in ranking.shuffled(0..MAX_SAMPLE_SIZE) {
        ranking.unrank(rank, &mut genes);
        if evaluator.evaluate(&genes).is_none() || evaluator.counts.work > MAX_SAMPLE_WORK {
            break;
        }
    }
    evaluator.counts.work.saturating_mul(ranking.size) <= MAX_WORK * evaluator.counts.tried
}

pub(super) fn search(problem: &Problem, ranking: &Ranking, on_merge: OnMerge) -> Result<(Results, Extent)> {
    let (size, job_size) = (ranking.size, ranking.size.div_ceil(MAX_JOBS));
    let jobs = (0..).map_while(|job| job_size.checked_mul(job).filter(|&first| first < size));
    // Which finds are unlike depends on the order in which they come.
    let merger = problem.options.needs_variety().then(|| Mutex::new(Merger::new(problem, on_merge, u64::MAX, false)));
    let (results, limit) = run_jobs(&Monitor::new(problem, Some(size)), false, jobs, |worker, first| {
        let mut genes = problem.genome.initial.clone();
        for rank in ranking.shuffled(first..size.min(first.saturating_add(job_size))) {
            ranking.unrank(rank, &mut genes);
            match worker.evaluate(&genes) {
                None => break,
                Some(Fitness::Measured { violation: 0.0, score }) => worker.add_find(score, &genes),
                Some(_) => {}
            }
        }
        if let Some(merger) = &merger {
            let results = worker.take_results();
            merger.lock().unwrap().add(first / job_size, results);
        }
    })?;
    let results = merger.map_or(results, |merger| merger.into_inner().unwrap().results);
    let extent = match limit {
        Some(limit) if results.counts.tried < size => Extent::Limit(limit),
        _ => Extent::Complete,
    };
    Ok((results, extent))
}
