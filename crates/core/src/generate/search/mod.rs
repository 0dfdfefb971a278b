//! Which candidates are evaluated: all of them if they are few, and otherwise those that simulated annealing visits.

mod annealing;
mod archive;
mod elites;
mod exhaustive;

mod merger;
mod monitor;
mod tidy;
mod worker;

use super::counts::CandidateCounts;
use super::criteria::figures::{DIFFICULTY, LENGTH};
use super::evaluate::Evaluator;
use super::problem::Problem;
use crate::error::Result;
pub(super) use elites::Elite;
use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::atomic::Ordering::Relaxed;
use unmaze_search::Extent;

pub(super) struct Outcome {
    /// Best first, or easiest first if a range of difficulty is asked for.
    pub finds: Vec<Elite>,
    pub counts: CandidateCounts,
    pub extent: Extent,
    pub is_local_search: bool,
    pub warnings: Vec<String>,
}

pub(super) fn run(problem: &Problem) -> Result<Outcome> {
    let (options, ranking) = (problem.options, exhaustive::ranking_if_small(problem));
    let (results, extent) = match &ranking {
        Some(ranking) => exhaustive::search(problem, ranking)?,
        None => annealing::search(problem)?,
    };
    let (counts, mut warnings) = (results.counts, problem.genome.warnings.clone());
    let mut finds = if options.needs_variety() {
        results.elites.into_best(problem)
    } else {
        results.archive.into_elites().collect()
    };
    if options.tidy {
        problem.stop.store(false, Relaxed);
        let mut evaluator = Evaluator::new(problem, false);
        if unmaze_limits::with_grace(|| finds.iter_mut().for_each(|find| tidy::tidy(problem, &mut evaluator, find)))
            .is_err()
        {
            warnings.push("a limit came before every find was tidied; `--tries` leaves the time for that".to_owned());
        }
        let mut seen = HashSet::new();
        finds.retain(|find| seen.insert(problem.genome.canonical_form(&find.genes)));
        finds.sort_by_key(|find| Reverse(find.score));
    }
    if options.difficulty.is_some() {
        finds.sort_by_key(|find| (find.figures[DIFFICULTY], find.figures[LENGTH]));
    }
    let filled: HashSet<u64> = finds.iter().map(|find| options.band_of(find.figures[DIFFICULTY])).collect();
    if let [easiest, .., hardest] = &finds[..]
        && (filled.len() as u64) < options.bands()
    {
        let [low, high] = [easiest, hardest].map(|find| find.figures[DIFFICULTY]);
        let (empty, all) = (options.bands() - filled.len() as u64, options.bands());
        warnings.push(format!("{empty} of the {all} bands of difficulty stayed empty, and the finds are from {low} to {high}; `--maximize difficulty` shows what is possible"));
    }
    if options.needs_variety() && (1..options.keep).contains(&finds.len()) {
        warnings.push(format!(
            "only {} of the {} finds that are wanted were found unlike the others",
            finds.len(),
            options.keep
        ));
    }
    Ok(Outcome { finds, counts, extent, is_local_search: ranking.is_none(), warnings })
}
