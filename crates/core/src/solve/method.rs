//! Which search answers a question, and why.

use super::portfolio::{FEW_RANKS, Outcome, Portfolio};
use crate::text::counted;
use unmaze_compile::{GroundingEffort, Program};
use unmaze_planning::{BidirectionalSpace, HeuristicSearch};
use unmaze_search::internal::{Strategy, default_memory, solve_bidirectional};
use unmaze_search::{Answer, Error, Horizon, Limit, Options, Space, Status, Want};

/// No other method is tried for a puzzle that breadth-first search solves within this many states.
const SMALL_SEARCH: u64 = 250_000;
/// Moves that take up to this many steps for a state count as quick.
const QUICK_MOVES: u64 = 4096;
/// A plain search that is limited to fewer states than this looks for no route beside its proof.
const MIN_ROUTE_STATES: u64 = 10_000;
/// Heuristic search takes about this many times as long over a state as breadth-first search does.
const HEURISTIC_SLOWDOWN: u64 = 16;
/// A bidirectional search starts from no more goals than its states divided by this.
const STATES_PER_GOAL: u64 = 16;
/// With more ranks than this, breadth-first search is no fallback for a heuristic search that goes badly.
const MAX_FALLBACK_RANKS: u64 = 1 << 36;
/// The states that a heuristic search may take where all routes to a state are equally long.
const MAX_GRADED_STATES: u64 = 1 << 22;

/// A way to search for solutions. One that does not apply to a puzzle falls back to breadth-first search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Whichever suits the puzzle.
    #[default]
    Auto,
    /// Breadth-first search, or uniform-cost search where moves have costs.
    Bfs,
    /// Breadth-first search from the start and from the goals at once.
    Bidirectional,
    /// A*, with heuristics that are derived from the rules.
    AStar,
    /// IDA*, with the same heuristics, in little memory and on all threads.
    IdaStar,
}

impl Method {
    /// Falls back to breadth-first search where a method does not apply or gives up.
    pub(super) fn solve<'p>(self, program: &'p Program, want: Want, options: &Options) -> Result<Outcome<'p>, Error> {
        let mut portfolio = Portfolio::new(program, options);
        let answer = match self {
            _ if want == Want::Any => return portfolio.auto(want),
            Method::Bfs => None,
            Method::Auto if options.checkpoint.is_some() || options.store.is_some() => None,
            Method::Auto => return portfolio.auto(want),
            _ if options.checkpoint.is_some() => {
                portfolio.fall_back("only breadth-first search can be saved, so it is used");
                None
            }
            Method::Bidirectional => {
                portfolio.find_objects();
                portfolio.deduce(program.worthwhile_effort()).or_else(|| portfolio.bidirectional(want, None))
            }
            Method::AStar | Method::IdaStar if want != Want::One => {
                portfolio.fall_back("A* and IDA* find only one route, so breadth-first search is used");
                None
            }
            Method::AStar | Method::IdaStar => {
                let strategy = if self == Method::AStar { Strategy::AStar } else { Strategy::IdaStar };
                portfolio.find_objects();
                let effort = portfolio.grounding_effort();
                let effort = if program.ground_maps().is_some() { effort } else { GroundingEffort::Thorough };
                match portfolio.deduce(effort) {
                    None => Some(portfolio.heuristic_search(effort).solve(strategy, 0, u64::MAX)?),
                    answer => answer,
                }
            }
        };
        let answer = portfolio.or_breadth_first(answer, want)?;
        let fallback_reason = portfolio.fallback_reason.take();
        Ok(Outcome { answer: portfolio.finish(answer), found: None, fallback_reason })
    }
}

/// The states of the first search. A route must not wait long for it, however many steps the moves take.
fn first_search_states(want: Want, move_steps: usize) -> u64 {
    let scaled = |states: u64| (states * QUICK_MOVES / (move_steps as u64).max(QUICK_MOVES)).max(1);
    match want {
        Want::Any => scaled(SMALL_SEARCH / 4),
        Want::One | Want::Count => scaled(SMALL_SEARCH),
        _ => SMALL_SEARCH,
    }
}

impl<'p> Portfolio<'p> {
    /// A small breadth-first search, which answers most puzzles. The rest get a search for routes too.
    fn auto(mut self, want: Want) -> Result<Outcome<'p>, Error> {
        let wants_route = matches!(want, Want::One | Want::Count | Want::Any);
        self.find_objects();
        let (first, max_states) = self.first_search(want)?;
        let is_unfinished = self.limits.is_cut_short(&first, max_states) || is_full(&first);
        if is_unfinished
            && let Some(mut answer) = self.deduce(GroundingEffort::Quick).or_else(|| self.linear_system(want))
        {
            answer.states += first.states;
            return Ok(self.finish(answer).into());
        }
        let is_worth_a_route =
            self.limits.options_for(u64::MAX).limits.max_states.is_none_or(|max| max >= MIN_ROUTE_STATES);
        match want {
            _ if first.status != Status::Limit(Limit::States) && !is_full(&first)
                || first.best.is_some() && wants_route =>
            {
                Ok(self.finish(first).into())
            }
            Want::Any => self.first_route(first),
            _ if wants_route && is_worth_a_route => self.anytime(want, first),
            _ => self.prove(want, first).map(|answer| self.finish(answer).into()),
        }
    }

    /// The first search, and its limit on states.
    fn first_search(&self, want: Want) -> Result<(Answer<'p>, u64), Error> {
        let search = |max_states| Ok((self.breadth_first(want, &self.limits.options_for(max_states))?, max_states));
        let (answer, max_states) = search(first_search_states(want, self.program.running_move_steps()))?;
        if !self.limits.is_cut_short(&answer, max_states) {
            return Ok((answer, max_states));
        }
        // What follows must not depend on whether this level shares its code.
        let own_states = first_search_states(want, self.program.move_steps());
        if own_states == max_states { Ok((answer, max_states)) } else { search(own_states) }
    }

    /// Goes on from `first`, a breadth-first search of up to `SMALL_SEARCH` states, to a proof or a limit.
    pub(super) fn prove(&mut self, want: Want, first: Answer<'p>) -> Result<Answer<'p>, Error> {
        let is_whole = first_search_states(want, self.program.move_steps()) == SMALL_SEARCH;
        let want = if want == Want::Any { Want::One } else { want };
        self.keep_bound(&first);
        if is_whole { self.prove_after(want, first) } else { self.prove_afresh(want) }
    }

    pub(super) fn prove_afresh(&mut self, want: Want) -> Result<Answer<'p>, Error> {
        self.prove_after(want, self.breadth_first(want, &self.limits.options_for(SMALL_SEARCH))?)
    }

    fn prove_after(&mut self, want: Want, bfs: Answer<'p>) -> Result<Answer<'p>, Error> {
        if !self.limits.is_cut_short(&bfs, SMALL_SEARCH) {
            return Ok(bfs);
        }
        let answer = self.faster_than_breadth_first(want, &bfs)?;
        self.or_breadth_first(answer, want)
    }

    fn or_breadth_first(&self, answer: Option<Answer<'p>>, want: Want) -> Result<Answer<'p>, Error> {
        answer.map_or_else(|| self.breadth_first(want, &self.limits.options_for(u64::MAX)), Ok)
    }

    /// Heuristic and bidirectional search, for as long as each may be faster than going on with `bfs`.
    fn faster_than_breadth_first(&mut self, want: Want, bfs: &Answer) -> Result<Option<Answer<'p>>, Error> {
        let program = self.program;
        self.abandon(
            bfs,
            format!("breadth-first search passed {SMALL_SEARCH} states, so other methods are worth a try"),
        );
        let effort = self.grounding_effort();
        if let Some(answer) = self.deduce(effort) {
            return Ok(Some(answer));
        }
        if want == Want::One
            && let Some(max_states) = max_heuristic_states(program)
            && let Some(answer) = self.heuristic(&self.heuristic_search(effort), bfs, max_states)?
        {
            return Ok(Some(answer));
        }
        Ok(self.bidirectional(want, Some(max_bidirectional_states(program))))
    }

    fn heuristic_search(&self, effort: GroundingEffort) -> HeuristicSearch<'p> {
        HeuristicSearch::new(self.program, effort, self.symmetry.clone(), &self.limits)
    }

    /// Continues from the depth where `bfs` stopped, unless the heuristic is too weak or takes over `max_states`.
    fn heuristic(
        &mut self,
        search: &HeuristicSearch<'p>,
        bfs: &Answer,
        max_states: u64,
    ) -> Result<Option<Answer<'p>>, Error> {
        // The heuristic is worth using if it proves the same lower bound as `bfs` in less time.
        let Some(trial) = search.trial(bfs.none_within.unwrap_or(0), SMALL_SEARCH / HEURISTIC_SLOWDOWN)? else {
            return Ok(None);
        };
        if trial.status == Status::Limit(Limit::States) {
            self.notes.push("the heuristic is too weak to use".to_owned());
            return Ok(None);
        }
        self.notes.push(format!(
            "a heuristic proves the same bound with only {}, so it is used",
            counted(trial.states, "states")
        ));
        let min_length = bfs.none_within.map_or(0, |within| within + 1);
        let mut answer = search.solve(Strategy::Adaptive, min_length, max_states)?;
        if self.limits.is_cut_short(&answer, max_states) {
            self.notes.append(&mut answer.notes);
            self.abandon(&answer, "heuristic search did not finish as soon as breadth-first search will");
            return Ok(None);
        }
        answer.states += bfs.states;
        Ok(Some(answer))
    }

    /// Bidirectional search. With `max_states`, it gives up at that many states, or when memory is full.
    pub(super) fn bidirectional(&mut self, want: Want, max_states: Option<u64>) -> Option<Answer<'p>> {
        const UNFINISHED: &str = "bidirectional search did not finish, so breadth-first search goes on";
        let options = self.limits.options_for(max_states.unwrap_or(u64::MAX));
        let fitting = options.limits.memory.unwrap_or_else(default_memory) / (16 * self.program.words() as u64 + 16);
        let max_goals = options.limits.max_states.unwrap_or(u64::MAX).min(fitting) / STATES_PER_GOAL;
        let space = match BidirectionalSpace::new(self.program, max_goals) {
            Ok(space) => space,
            Err(reason) => {
                self.fall_back(format!("no bidirectional search, because {reason}"));
                return None;
            }
        };
        self.is_reversible = true;
        // That space packs an `int` in other bits than the symmetry expects.
        let symmetry = self.symmetry.clone().filter(|_| !self.program.has_narrow_ints());
        let options = self.limits.options_for(max_states.unwrap_or(u64::MAX));
        let Some(answer) = solve_bidirectional(&space, symmetry, want, &options) else {
            self.fall_back(UNFINISHED);
            return None;
        };
        if max_states.is_some_and(|max_states| is_full(&answer) || self.limits.is_cut_short(&answer, max_states)) {
            self.abandon(&answer, UNFINISHED);
            return None;
        }
        Some(answer)
    }
}

fn is_full(answer: &Answer) -> bool {
    matches!(answer.status, Status::Limit(Limit::Memory(_) | Limit::Disk(_)))
}

/// The states after which breadth-first search would have been faster, or `None` if heuristics are not worth a try.
fn max_heuristic_states(program: &Program) -> Option<u64> {
    // Where all routes to a state are equally long, a derived heuristic is either exact or useless.
    let is_risky = program.horizon() == Horizon::Graded && !program.is_weighted() && program.model().bound.is_none();
    match program.ranking().filter(|_| !program.is_weighted()).map(|ranking| ranking.size()) {
        Some(..=FEW_RANKS) => None,
        Some(ranks @ ..=MAX_FALLBACK_RANKS) => (!is_risky).then_some(ranks / 128),
        _ => Some(if is_risky { MAX_GRADED_STATES } else { u64::MAX }),
    }
}

/// The states after which breadth-first search would have been faster than bidirectional search.
fn max_bidirectional_states(program: &Program) -> u64 {
    // With a ranking, breadth-first search takes about a tenth of the time and a hundredth of the memory per state.
    program.ranking().map_or(1 << 24, |ranking| (ranking.size() / 64).min(1 << 22))
}
