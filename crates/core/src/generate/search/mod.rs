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
use std::time::Duration;
use unmaze_search::Extent;
use worker::Results;

const PREVIEW_INTERVAL: Duration = Duration::from_millis(500);
/// Between two previews, the search runs at least so many times as long as the first took.
const SEARCH_PER_PREVIEW: u32 = 20;

type Preview<'a> = &'a (dyn Fn(Outcome) + Sync);

pub(super) struct Outcome {
    /// Best first, or easiest first if a range of difficulty is asked for.
    pub finds: Vec<Elite>,
    pub counts: CandidateCounts,
    pub extent: Extent,
    pub is_local_search: bool,
    pub warnings: Vec<String>,
}

/// Now and then, `preview` is given the varied set so far, which is not empty and not yet tidied.
pub(super) fn run(problem: &Problem, preview: Option<Preview>) -> Result<Outcome> {
    let (options, ranking) = (problem.options, exhaustive::ranking_if_small(problem));
    let is_local_search = ranking.is_none();
    let mut on_merge = throttled(problem, is_local_search, preview);
    let (results, extent) = match &ranking {
        Some(ranking) => exhaustive::search(problem, ranking, &mut on_merge)?,
        None => annealing::search(problem, &mut on_merge)?,
    };
    let (counts, mut warnings) = (results.counts, problem.genome.warnings.clone());
    let mut finds =
        if options.needs_variety() { results.elites.best(problem) } else { results.archive.into_elites().collect() };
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
    sort_by_difficulty(problem, &mut finds);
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
    Ok(Outcome { finds, counts, extent, is_local_search, warnings })
}

/// Passes the merged results to `preview`, but seldom enough to leave the search its speed.
fn throttled(problem: &Problem, is_local_search: bool, preview: Option<Preview>) -> impl FnMut(&Results) + Send {
    let mut due = PREVIEW_INTERVAL;
    move |results| {
        let Some(preview) = preview else { return };
        let began = problem.scope.elapsed();
        if began < due || problem.is_stopped() {
            return;
        }
        let mut finds = results.elites.best(problem);
        if finds.is_empty() {
            return;
        }
        sort_by_difficulty(problem, &mut finds);
        let (counts, warnings) = (results.counts.clone(), Vec::new());
        preview(Outcome { finds, counts, extent: Extent::Partial, is_local_search, warnings });
        let ended = problem.scope.elapsed();
        due = ended + PREVIEW_INTERVAL.max((ended - began) * SEARCH_PER_PREVIEW);
    }
}

/// It does nothing unless a range of difficulty is asked for.
fn sort_by_difficulty(problem: &Problem, finds: &mut [Elite]) {
    if problem.options.difficulty.is_some() {
        finds.sort_by_key(|find| (find.figures[DIFFICULTY], find.figures[LENGTH]));
    }
}
