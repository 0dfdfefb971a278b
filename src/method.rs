//! Which search answers a question, and why.

use unmaze_compile::Program;
use unmaze_search::{Answer, Error, Options, Want};

/// A way to search for solutions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Method {
    /// Whichever suits the puzzle
    #[default]
    Auto,
    /// Every state, nearest first
    Layers,
}

impl Method {
    pub(crate) fn solve<'a>(self, program: &'a Program, want: Want, options: &Options) -> Result<Answer<'a>, Error> {
        match self {
            Method::Auto | Method::Layers => unmaze_search::solve(program, want, options),
        }
    }
}
