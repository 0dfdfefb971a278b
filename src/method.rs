//! Which search answers a question, and why.

use std::time::Instant;
use unmaze_compile::{Program, Reversed};
use unmaze_search::{Answer, Error, Limit, Options, Space, Status, Want, solve, solve_from_both_ends};

/// A puzzle that the layers solve within this many states gets no cleverer method.
const SMALL_SEARCH: u64 = 250_000;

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
}

impl Method {
    pub(crate) fn solve<'a>(self, program: &'a Program, want: Want, options: &Options) -> Result<Answer<'a>, Error> {
        let (began, mut notes) = (Instant::now(), Vec::new());
        let is_free = self == Method::Auto && options.checkpoint.is_none() && options.store.is_none();
        if is_free {
            let answer = solve(program, want, &stage(options, began, SMALL_SEARCH))?;
            if !is_cut_short(&answer, options, SMALL_SEARCH) {
                return Ok(answer);
            }
            notes.push(format!("the layers passed {SMALL_SEARCH} states, so other methods are worth a try"));
        }
        if is_free || self == Method::BothEnds {
            let most = if is_free { most_from_both_ends(program) } else { u64::MAX };
            match Reversed::new(program).map(|both| solve_from_both_ends(&both, want, &stage(options, began, most))) {
                Ok(Some(answer))
                    if !is_cut_short(&answer, options, most) && !(is_free && is_out_of_memory(&answer)) =>
                {
                    return Ok(noted(answer, notes));
                }
                Ok(_) => notes.push("a search from both ends did not finish, so the layers go on".to_owned()),
                Err(reason) => notes.push(format!("no search from both ends, because {reason}")),
            }
        }
        Ok(noted(solve(program, want, &stage(options, began, u64::MAX))?, notes))
    }
}

/// The states that a search from both ends may take before the layers would have been quicker.
fn most_from_both_ends(program: &Program) -> u64 {
    // With a ranking, the layers take about a tenth of the time and a hundredth of the memory for each state.
    program.ranking().map_or(1 << 24, |ranking| (ranking.size() / 64).min(1 << 22))
}

/// The options for one of several attempts, which share the time. It may take `most` states.
fn stage(options: &Options, began: Instant, most: u64) -> Options {
    let mut options = options.clone();
    options.limits.time = options.limits.time.map(|time| time.saturating_sub(began.elapsed()));
    options.limits.max_states = options.limits.max_states.into_iter().chain((most < u64::MAX).then_some(most)).min();
    options
}

/// Whether an attempt ended at its own limit of `most` states, and not at the user's.
fn is_cut_short(answer: &Answer, options: &Options, most: u64) -> bool {
    answer.status == Status::Limit(Limit::States) && options.limits.max_states.is_none_or(|own| most < own)
}

fn is_out_of_memory(answer: &Answer) -> bool {
    matches!(answer.status, Status::Limit(Limit::Memory(_)))
}

fn noted(mut answer: Answer, earlier: Vec<String>) -> Answer {
    answer.notes.splice(..0, earlier);
    answer
}
