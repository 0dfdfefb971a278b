//! Simulated annealing (Kirkpatrick, Gelatt and Vecchi, "Optimization by Simulated Annealing", 1983), with restarts.
//!
//! Each *run* starts from the given level and has its own random stream. The runs grow longer, to suit any budget.
//! Their results are merged in order, so the finds are the same on any number of threads. The conditions are a penalty
//! in the energy.

use super::merger::{Merger, OnMerge};
use super::monitor::Monitor;
use super::worker::{Results, Worker, run_jobs};
use crate::error::Result;
use crate::generate::evaluate::Fitness;
use crate::generate::log_scale::{log2, signed_log2};
use crate::generate::problem::Problem;
use std::sync::Mutex;
use unmaze_search::Extent;
use unmaze_search::internal::Random;

/// The work after which a search without a limit ends: some seconds' worth.
const DEFAULT_MAX_WORK: u64 = 300_000_000;
/// The steps of the first runs, for each free locus. They double after so many runs, so many times.
const STEPS_PER_LOCUS: u64 = 30;
const RUNS_PER_DOUBLING: u64 = 4;
const MAX_DOUBLINGS: u64 = 10;
const MIN_RUNS_PER_FIND: u64 = 4;
/// A run opens with a random walk away from the given level, of this many steps for each free locus.
const WALK_STEPS_PER_LOCUS: u64 = 3;
/// At the start of a run and at its end. Energy is a logarithm, so a temperature is relative to the score.
const TEMPERATURE: (f64, f64) = (0.12, 0.02);
/// The weight of the violation against the score, likewise. Early on, a run may cross infeasible candidates.
const PENALTY_WEIGHT: (f64, f64) = (0.1, 1.0);

pub(super) fn search(problem: &Problem, on_merge: OnMerge) -> Result<(Results, Extent)> {
    let options = problem.options;
    let max_work = if options.tries.is_some() || options.limits.time.is_some() { u64::MAX } else { DEFAULT_MAX_WORK };
    let merger = Mutex::new(Merger::new(problem, on_merge, max_work, options.objective.is_none()));
    let monitor = Monitor::new(problem, options.tries);
    let (_, limit) = run_jobs(&monitor, true, restart_schedule(problem), |worker, (run, steps)| {
        // The hardest band goes first, since it is the slowest to fill.
        worker.aim_at(options.band(options.bands() - 1 - run % options.bands()));
        anneal(problem, worker, Random::new(options.seed, run), steps, max_work);
        // The finds of one run have nearly the same board, even where their solutions differ.
        if options.needs_variety() {
            worker.keep_best();
        }
        let mut results = worker.take_results();
        results.archive = results.archive.with_ties_ranked();
        merger.lock().unwrap().add(run, results);
    })?;
    Ok((merger.into_inner().unwrap().results, limit.map_or(Extent::Partial, Extent::Limit)))
}

/// The number of each run, and its steps.
fn restart_schedule(problem: &Problem) -> impl Iterator<Item = (u64, u64)> {
    let first_steps = STEPS_PER_LOCUS * problem.genome.free.len().max(8) as u64;
    let mut tries_left = problem.options.tries.unwrap_or(u64::MAX);
    // Unlike finds come from separate runs, so each that is wanted gets runs of its own.
    let wanted = if problem.options.needs_variety() { problem.options.keep as u64 } else { 0 };
    let runs_per_doubling = RUNS_PER_DOUBLING.max(wanted);
    let max_steps = tries_left.div_ceil(wanted.saturating_mul(MIN_RUNS_PER_FIND).max(1));
    (0..).map_while(move |run: u64| {
        let steps = tries_left.min(max_steps).min(first_steps << (run / runs_per_doubling).min(MAX_DOUBLINGS));
        tries_left -= steps;
        (steps > 0).then_some((run, steps))
    })
}

/// One run. Without an objective, it ends at its first find after the random walk.
fn anneal(problem: &Problem, worker: &mut Worker, mut random: Random, steps: u64, max_work: u64) {
    let (genome, has_objective) = (&problem.genome, problem.options.objective.is_some());
    let (mut current, mut current_fitness) = (genome.initial.clone(), Fitness::Invalid);
    let mut neighbour = genome.initial.clone();
    let walk_steps = (WALK_STEPS_PER_LOCUS * genome.free.len() as u64).min(steps / 4);
    // Otherwise a good level that is given would be the find of every run.
    let first_kept = if has_objective && !problem.options.needs_variety() { 0 } else { walk_steps };
    let step_fraction = 1.0 / steps as f64;

    for step in 0..steps {
        let Some(fitness) = worker.evaluate(&neighbour) else { break };
        if let Fitness::Measured { violation: 0.0, score } = fitness
            && step >= first_kept
        {
            worker.add_find(score, &neighbour);
            if !has_objective {
                break;
            }
        }
        let interpolate = |(first, last): (f64, f64)| first + (last - first) * step as f64 * step_fraction;
        let weight = if has_objective { interpolate(PENALTY_WEIGHT) } else { 1.0 };
        let ((old_tier, old), (new_tier, new)) = (energy(current_fitness, weight), energy(fitness, weight));
        let is_accepted = if new_tier != old_tier {
            new_tier < old_tier
        } else if new <= old || step < walk_steps && old_tier == 0 {
            true
        } else {
            // The Metropolis criterion, in base 2.
            new - old <= -interpolate(TEMPERATURE) * log2(random.fraction())
        };
        if is_accepted {
            std::mem::swap(&mut current, &mut neighbour);
            current_fitness = fitness;
        }
        if worker.work() >= max_work {
            break;
        }
        neighbour.copy_from_slice(&current);
        genome.mutate(&mut neighbour, &mut random);
    }
}

/// A tier, and an energy within it. Lower is better, and a run never goes to a higher tier.
fn energy(fitness: Fitness, penalty_weight: f64) -> (u8, f64) {
    match fitness {
        Fitness::Measured { violation, score } => (0, penalty_weight * violation - signed_log2(score)),
        Fitness::Unsolved | Fitness::TooLarge => (1, 0.0),
        Fitness::RuledOut(violation) => (2, violation),
        Fitness::Invalid => (3, 0.0),
    }
}
