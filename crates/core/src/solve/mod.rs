//! Shortest solutions, and other routes where none can be proved shortest.
//!
//! A [`Method`] is a portfolio of one or more searches, which share the limits.

mod answer;
mod anytime;
mod deductions;
mod first_route;
mod method;
mod portfolio;
mod routes;
mod scoreboard;
mod time_slices;
mod turns;

use crate::error::{Error, ErrorKind, Result};
use crate::puzzle::{Puzzle, State, search_options};
pub use answer::Answer;
pub use method::Method;
use portfolio::Outcome;
use std::path::PathBuf;
use unmaze_search::internal::NonExhaustive;
use unmaze_search::{Error as SearchError, Limits, Options, Route, Space, Status, Want};

/// How [`Puzzle::solve_with`] searches. Write `SolveOptions { want: Want::Count, ..Default::default() }`.
#[derive(Clone, Debug)]
pub struct SolveOptions {
    /// Which solutions to find. By default, one.
    pub want: Want,
    /// How to search. Every method gives the same solutions.
    pub method: Method,
    /// Whether to use what follows from the rules: symmetry, invariants, pattern databases and the like. It is on by
    /// default, and changes only how soon an answer comes.
    pub deductions: bool,
    /// When to give up.
    pub limits: Limits,
    /// A folder in which to save each finished layer. The search goes on from what it holds.
    pub checkpoint: Option<PathBuf>,
    #[doc(hidden)]
    pub _non_exhaustive: NonExhaustive,
}

impl Default for SolveOptions {
    fn default() -> SolveOptions {
        let (method, limits, checkpoint, _non_exhaustive) = Default::default();
        SolveOptions { want: Want::One, method, deductions: true, limits, checkpoint, _non_exhaustive }
    }
}

/// What a search found from a state in the middle of a game.
pub struct Continuation {
    pub status: Status,
    /// It is proved shortest only if the status is [`Status::Solved`].
    pub route: Option<Route>,
    pub none_within: Option<u64>,
    /// Why there is no solution, if an invariant shows it.
    pub reason: Option<String>,
}

impl Continuation {
    /// It is proved that no route is shorter than this.
    pub fn lower_bound(&self) -> u64 {
        match (self.status, &self.route) {
            (Status::Solved, Some(route)) => route.length,
            _ => self.none_within.map_or(0, |within| within + 1),
        }
    }
}

impl Puzzle {
    /// Finds shortest solutions, or proves that there is none.
    pub fn solve(&self, want: Want, limits: &Limits) -> Result<Answer<'_>> {
        self.solve_with(&SolveOptions { want, limits: limits.clone(), ..SolveOptions::default() })
    }

    /// Like [`Puzzle::solve`], with more options.
    pub fn solve_with(&self, options: &SolveOptions) -> Result<Answer<'_>> {
        self.require_goal()?;
        let SolveOptions { want, method, deductions, ref limits, ref checkpoint, .. } = *options;
        let (scope, options) = (limits.scope(), search_options(limits, checkpoint.as_deref()));
        let _entered = scope.enter();
        let mut answer = self.search_for(want, method, deductions, &options).or_else(|error| {
            let status = Status::Limit(error.limit().ok_or(error)?);
            Answer::new(self, self.program(), unmaze_search::Answer::without_route(status, None, 0, Vec::new()).into())
        })?;
        if want == Want::All {
            answer.listing_limits = options.remaining(&scope).limits;
        }
        Ok(answer)
    }

    fn search_for(&self, want: Want, method: Method, deductions: bool, options: &Options) -> Result<Answer<'_>> {
        // Breadth-first search trusts nothing that the model claims, and so can test it.
        let reason = if method == Method::Bfs { None } else { self.violated_invariant()? };
        let (program, outcome) = self.search(options, |program, options| match reason {
            Some(_) => {
                let note = "search: none, since an invariant does not hold at the start".to_owned();
                Ok(unmaze_search::Answer::without_route(Status::Unsolvable, None, 1, vec![note]).into())
            }
            None if deductions => method.solve(program, want, options),
            // Only breadth-first search lists every route without them, and it needs the program for as long as the list lasts.
            None if want == Want::All => Method::Bfs.solve(program, want, options),
            None => {
                let opaque = program.opaque();
                let Outcome { answer, found, fallback_reason } = method.solve(&opaque, want, options)?;
                Ok(Outcome { answer: answer.into_owned(), found, fallback_reason })
            }
        })?;
        let mut answer = Answer::new(self, program, outcome)?;
        answer.reason = reason.or(answer.reason);
        Ok(answer)
    }

    /// An answer that the caller's search finds, such as a cluster's. Its inner error is one that is already in words.
    #[doc(hidden)]
    pub fn solve_using<'a>(
        &'a self,
        options: &SolveOptions,
        mut solve: impl FnMut(&'a dyn Space, &Options) -> Result<Result<unmaze_search::Answer<'a>>, SearchError>,
    ) -> Result<Answer<'a>> {
        self.require_goal()?;
        if self.violated_invariant()?.is_some() {
            return self.solve_with(options);
        }
        let options = search_options(&options.limits, options.checkpoint.as_deref());
        let (program, found) = self.search(&options, |program, options| solve(program, options))?;
        Answer::new(self, program, found?.into())
    }

    pub(crate) fn require_goal(&self) -> Result<()> {
        if self.model().goal.is_some() {
            return Ok(());
        }
        let error = Error::new(ErrorKind::Model, format!("{} has no `goal`", self.rules().file()));
        Err(error.hint("add a line such as `goal x == 9`; `explore` works without one"))
    }

    /// The reason of an invariant that is false at the start, and so shows that no route can reach a goal.
    fn violated_invariant(&self) -> Result<Option<String>> {
        let (model, start) = (self.model(), self.model().start());
        let failed = |error| self.error_in(start, None, error);
        for invariant in &model.invariants {
            if !model.evaluate(&invariant.condition, &[], start).map_err(failed)?.is_true() {
                return model.text(&invariant.reason, &[], start).map(Some).map_err(failed);
            }
        }
        Ok(None)
    }
}

impl State {
    /// A route from this state to a goal.
    #[doc(hidden)]
    pub fn solve(&self, want: Want, limits: &Limits) -> Result<Continuation> {
        self.puzzle().require_goal()?;
        let _entered = limits.scope().enter();
        self.continuation(want, limits).or_else(|error| {
            let status = Status::Limit(error.limit().ok_or(error)?);
            Ok(Continuation { status, route: None, none_within: None, reason: None })
        })
    }

    fn continuation(&self, want: Want, limits: &Limits) -> Result<Continuation> {
        let puzzle = self.puzzle();
        if let reason @ Some(_) = puzzle.violated_invariant()? {
            return Ok(Continuation { status: Status::Unsolvable, route: None, none_within: None, reason });
        }
        puzzle.search_from(self.values(), &limits.clone().into(), |program, options| {
            let Outcome { answer, found, .. } = Method::Auto.solve(program, want, options)?;
            let route = answer.best.or(found);
            Ok(Continuation { status: answer.status, route, none_within: answer.none_within, reason: answer.reason })
        })
    }
}
