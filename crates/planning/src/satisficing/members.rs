//! The members of the portfolio. Each is an algorithm with its scores, and takes steps that grow.

use super::factorization::Factorization;
use super::scores::SharedScore;
use super::view::View;
use std::sync::Arc;
use std::time::Duration;
use unmaze_limits::{Instant, Limit, time_left};
use unmaze_search::internal::{
    Attempt, FeatureSpaceSearch, Features, Path, Problem, Score, beam_search, depth_first_with_restarts, shorten,
};

/// The work of a first step, and the width of a first beam.
const FIRST_WORK: u64 = 1 << 12;
const FIRST_WIDTH: usize = 16;
const MAX_RESTARTS: u64 = 64;
/// A beam is fitted to the deadline when at most this many times its last step are left, and takes this share of them.
const LAST_STEPS: f64 = 24.0;
const SHARE_OF_LAST_STEP: f64 = 0.8;
/// Once there is a route, the share of a member that has found none is divided by this.
const FAILURE_DIVISOR: u64 = 4;

pub(super) enum Algorithm<'p> {
    /// `width` and `time` are those of its last step.
    Beam {
        score: SharedScore<'p>,
        width: usize,
        time: Duration,
    },
    FeatureSpace {
        features: Vec<SharedScore<'p>>,
        advisors: usize,
        search: Option<Box<FeatureSpaceSearch>>,
    },
    DepthFirst {
        score: SharedScore<'p>,
        rounds: u32,
    },
    /// `states` is the size of its last step.
    Neighbourhood {
        states: usize,
    },
    Factorization(Box<Factorization>),
}

impl<'p> Algorithm<'p> {
    pub fn beam(score: SharedScore<'p>) -> Self {
        Algorithm::Beam { score, width: FIRST_WIDTH / 2, time: Duration::ZERO }
    }

    pub fn feature_space(features: Vec<SharedScore<'p>>, advisors: usize) -> Self {
        Algorithm::FeatureSpace { features, advisors, search: None }
    }

    pub fn depth_first(score: SharedScore<'p>) -> Self {
        Algorithm::DepthFirst { score, rounds: 0 }
    }

    pub fn neighbourhood() -> Self {
        Algorithm::Neighbourhood { states: FIRST_WORK as usize / 2 }
    }
}

pub(super) struct Member<'p> {
    /// What guides it, for `-v`.
    pub guide: String,
    pub algorithm: Algorithm<'p>,
    pub view: Arc<dyn View + 'p>,
    /// About how many nanoseconds it takes to generate and score a state.
    pub nanos_per_state: u64,
    /// Its share of the time, relative to the others.
    pub weight: u64,
    /// The states that it has generated.
    pub work: u64,
    /// Whether it has found a route from the start.
    pub has_succeeded: bool,
}

impl Member<'_> {
    /// Its latest step, for `-v`.
    pub fn describe(&self) -> String {
        let guide = &self.guide;
        match self.algorithm {
            Algorithm::Beam { width, .. } => format!("a beam search of width {width}, by {guide}"),
            Algorithm::FeatureSpace { .. } => format!("feature space search, by {guide}"),
            Algorithm::DepthFirst { .. } => format!("depth-first search, by {guide}"),
            Algorithm::Neighbourhood { states } => format!("an exact search of {states} {guide}"),
            Algorithm::Factorization(_) => format!("factorization in {guide}"),
        }
    }

    /// The memory that it holds between steps.
    pub fn bytes(&self) -> u64 {
        match &self.algorithm {
            Algorithm::FeatureSpace { search: Some(search), .. } => search.bytes(),
            Algorithm::Factorization(factorization) => factorization.bytes(),
            _ => 0,
        }
    }

    /// The time that it has had, against its share.
    pub fn usage(&self, has_route: bool) -> u64 {
        let factor = if has_route && !self.has_succeeded { FAILURE_DIVISOR } else { 1 };
        self.work * self.nanos_per_state * factor / self.weight
    }

    /// After its last step: whether it ran out of states, and not of its `max_bytes`.
    pub fn has_seen_all(&self, max_bytes: u64) -> bool {
        matches!(self.algorithm, Algorithm::FeatureSpace { .. }) && self.bytes() <= max_bytes
    }

    /// Whether it works on a route that another has found.
    pub fn needs_route(&self) -> bool {
        matches!(self.algorithm, Algorithm::Neighbourhood { .. })
    }

    /// Whether it is of use once there is a route.
    pub fn can_shorten(&self) -> bool {
        matches!(self.algorithm, Algorithm::Beam { .. } | Algorithm::Neighbourhood { .. } | Algorithm::Factorization(_))
    }

    /// Takes a step in its own view of the `problem`'s space, where `best` is the best path so far.
    pub fn step(&mut self, problem: Problem, best: Option<&Path>) -> Result<Attempt, Limit> {
        let problem = Problem { space: &*self.view, ..problem };
        let attempt = match &mut self.algorithm {
            Algorithm::Beam { score, width, time } => {
                *width = next_width(*width, *time, self.has_succeeded);
                let began = Instant::now();
                let attempt = beam_search(problem, &**score, *width)?;
                *time = began.elapsed();
                attempt
            }
            Algorithm::FeatureSpace { features, advisors, search } => {
                let search = search.get_or_insert_with(|| Box::new(FeatureSpaceSearch::new(&problem.space.start())));
                let scores: Vec<&dyn Score> = features.iter().map(|feature| &**feature as &dyn Score).collect();
                search.run(
                    problem,
                    &Features { scores: &scores, advisors: *advisors },
                    FIRST_WORK.max(self.work / 4),
                )?
            }
            Algorithm::DepthFirst { score, rounds } => {
                // The rounds double the restarts and their length in turn.
                let (restarts, max_work) = (MAX_RESTARTS.min(2 << (*rounds / 2)), FIRST_WORK << rounds.div_ceil(2));
                *rounds += 1;
                let first_seed = u64::from(*rounds) * MAX_RESTARTS;
                depth_first_with_restarts(problem, &**score, first_seed..first_seed + restarts, max_work)?
            }
            Algorithm::Neighbourhood { states } => {
                *states *= 2;
                match best.and_then(|best| self.view.project(best)) {
                    Some(path) => shorten(problem, &path, *states)?,
                    None => Attempt { is_last: true, ..Attempt::default() },
                }
            }
            Algorithm::Factorization(factorization) => factorization.step(problem)?,
        };
        self.work += attempt.work;
        self.has_succeeded |= attempt.path.is_some() && !self.needs_route();
        Ok(attempt)
    }
}

/// Twice the last width. But a beam that a deadline cuts off gives nothing, so the last that can shorten a route is
/// made as wide as will finish.
fn next_width(last: usize, time: Duration, has_succeeded: bool) -> usize {
    match time_left().map(|left| left.div_duration_f64(time)) {
        Some(steps @ ..LAST_STEPS) if has_succeeded => 1 + (last as f64 * steps * SHARE_OF_LAST_STEP) as usize,
        _ => 2 * last,
    }
}
