//! Searches the values of a model's params for puzzles that meet some conditions.
//!
//! This is search-based procedural content generation (Togelius, Yannakakis, Stanley and Browne, 2011).
//!
//! - The [`genome`] encodes the varied params as a row of numbers. Each such row is a *candidate*.
//! - The [`criteria`] are the conditions and the score.
//! - An [`instance`] is the compiled model with one candidate's values.
//! - The [`problem`] is all of those, made from the options. The threads share it.
//! - [`evaluate`] gives a candidate's fitness, and [`search`] chooses which candidates to evaluate.
//! - A *find* is a candidate that meets every condition. The [`signature`] of its solution tells it from others.

mod answer;
mod bits;
mod counts;
mod criteria;
mod evaluate;
mod genome;
mod instance;
mod log_scale;
mod options;
mod problem;
mod search;
mod signature;

use crate::error::Result;
use crate::limits::gracefully;
use crate::puzzle::Puzzle;
pub use answer::{Find, Generated};
pub use counts::CandidateCounts;
pub use options::{GenerateOptions, Objective};
use problem::Problem;

type Preview<'a> = &'a (dyn Fn(&[Find]) + Sync);

impl Puzzle {
    /// Searches for puzzles that differ from this one in some params. This one sets the size of every table and grid.
    ///
    /// It tries every candidate if there are few, and otherwise uses simulated annealing. The same options give the
    /// same finds on any number of threads, unless the search runs out of time or is cancelled.
    pub fn generate(&self, options: &GenerateOptions) -> Result<Generated> {
        self.generate_with_preview(options, None)
    }

    /// Like [`generate`](Self::generate). Now and then, one of its threads gives `preview` the varied set so far.
    #[doc(hidden)]
    pub fn generate_with_preview(&self, options: &GenerateOptions, preview: Option<Preview>) -> Result<Generated> {
        let scope = options.limits.scope();
        let _entered = scope.enter();
        let problem = gracefully(|| Problem::new(self, options, scope.clone()))?;
        let describe = |outcome| {
            // An error here will come again at the end.
            if let (Some(preview), Ok(so_far)) = (preview, Generated::new(self, &problem, outcome)) {
                preview(&so_far.finds);
            }
        };
        let outcome = search::run(&problem, preview.and(Some(&describe)))?;
        Generated::new(self, &problem, outcome)
    }
}
