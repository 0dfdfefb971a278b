//! Which search answers a question, and why.

use crate::guided::Guided;
use std::time::Instant;
use unmaze_compile::{Effort, Guidance, Program, Reversed};
use unmaze_search::{
    Answer, Error, Horizon, Limit, Options, Space, Status, Strategy, Want, solve, solve_from_both_ends,
};

/// A puzzle that the layers solve within this many states gets no cleverer method.
pub(crate) const SMALL_SEARCH: u64 = 250_000;
/// The layers visit this many ranked states in less time than it takes to try bounds.
const FEW_RANKS: u64 = 1 << 26;
/// With more ranks than this, the layers are no way out for a guided search that goes badly.
const MOST_RANKS: u64 = 1 << 36;

/// A way to search for solutions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Method {
    /// Whichever suits the puzzle
    #[default]
    Auto,
    /// Every state, nearest first
    Layers,
    /// From the start and from the goals at once
    BothEnds,
    /// A*, on lower bounds
    #[value(name = "astar", alias = "a*")]
    AStar,
    /// IDA*, on lower bounds, in little memory and on all threads
    #[value(name = "idastar", aliases = ["ida", "ida*"])]
    IdaStar,
}

impl Method {
    pub(crate) fn solve<'a>(self, program: &'a Program, want: Want, options: &Options) -> Result<Answer<'a>, Error> {
        let (began, mut notes) = (Instant::now(), Vec::new());
        let is_free = self == Method::Auto && options.checkpoint.is_none() && options.store.is_none();
        if let Method::AStar | Method::IdaStar = self {
            if want == Want::One && options.checkpoint.is_none() {
                let strategy = if self == Method::AStar { Strategy::AStar } else { Strategy::IdaStar };
                let guidance = Guidance::new(program, Effort::Thorough);
                let answer =
                    Guided { program, guidance, options, began, notes: &mut notes }.solve(strategy, 0, u64::MAX)?;
                return Ok(noted(answer, notes));
            }
            notes.push("a guided search finds one route and saves nothing, so the layers do this".to_owned());
        }
        let mut first_layers = None;
        if is_free {
            let answer = solve(program, want, &stage(options, began, SMALL_SEARCH))?;
            if !is_cut_short(&answer, options, SMALL_SEARCH) {
                return Ok(answer);
            }
            notes.push(format!("the layers passed {SMALL_SEARCH} states, so other methods are worth a try"));
            first_layers = Some(answer).filter(|_| want == Want::One);
        }
        // Bounds come before both ends if the rules are quick to ground, and otherwise after.
        let mut try_bounds = |effort, notes: &mut Vec<String>| {
            let Some(most) = first_layers.as_ref().and_then(|_| most_guided(program)) else { return Ok(None) };
            let guidance = Guidance::new(program, effort);
            let is_ready = !guidance.is_empty() || effort == Effort::Fair || program.model().bound.is_some();
            let Some(layers) = first_layers.take_if(|_| is_ready) else { return Ok(None) };
            Guided { program, guidance, options, began, notes }.take_over(&layers, most)
        };
        if let Some(answer) = try_bounds(Effort::Quick, &mut notes)? {
            return Ok(noted(answer, notes));
        }
        if is_free || self == Method::BothEnds {
            let most = if is_free { most_from_both_ends(program) } else { u64::MAX };
            match Reversed::new(program).map(|both| solve_from_both_ends(&both, want, &stage(options, began, most))) {
                Ok(Some(answer)) if !(is_cut_short(&answer, options, most) || is_free && is_out_of_memory(&answer)) => {
                    return Ok(noted(answer, notes));
                }
                Ok(_) => notes.push("a search from both ends did not finish, so the layers go on".to_owned()),
                Err(reason) => notes.push(format!("no search from both ends, because {reason}")),
            }
        }
        if let Some(answer) = try_bounds(Effort::Fair, &mut notes)? {
            return Ok(noted(answer, notes));
        }
        Ok(noted(solve(program, want, &stage(options, began, u64::MAX))?, notes))
    }
}

/// The states that a guided search may take before the layers would have been quicker, unless it is not worth a try.
fn most_guided(program: &Program) -> Option<u64> {
    // Where all routes to a state are equally long, a bound is either exact or of no use.
    if program.horizon() == Horizon::Graded && !program.is_weighted() && program.model().bound.is_none() {
        return None;
    }
    match program.ranking().filter(|_| !program.is_weighted()).map(|ranking| ranking.size()) {
        Some(..=FEW_RANKS) => None,
        Some(ranks @ ..=MOST_RANKS) => Some(ranks / 128),
        _ => Some(u64::MAX),
    }
}

/// The states that a search from both ends may take before the layers would have been quicker.
fn most_from_both_ends(program: &Program) -> u64 {
    // With a ranking, the layers take about a tenth of the time and a hundredth of the memory for each state.
    program.ranking().map_or(1 << 24, |ranking| (ranking.size() / 64).min(1 << 22))
}

/// The options for one of several attempts, which share the time. It may take `most` states.
pub(crate) fn stage(options: &Options, began: Instant, most: u64) -> Options {
    let mut options = options.clone();
    options.limits.time = options.limits.time.map(|time| time.saturating_sub(began.elapsed()));
    options.limits.max_states = options.limits.max_states.into_iter().chain((most < u64::MAX).then_some(most)).min();
    options
}

/// Whether an attempt ended at its own limit of `most` states, and not at the user's.
pub(crate) fn is_cut_short(answer: &Answer, options: &Options, most: u64) -> bool {
    answer.status == Status::Limit(Limit::States) && options.limits.max_states.is_none_or(|own| most < own)
}

fn is_out_of_memory(answer: &Answer) -> bool {
    matches!(answer.status, Status::Limit(Limit::Memory(_)))
}

fn noted(mut answer: Answer, earlier: Vec<String>) -> Answer {
    answer.notes.splice(..0, earlier);
    answer
}
