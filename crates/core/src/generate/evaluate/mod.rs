//! The fitness of one candidate. Each thread has its own [`Evaluator`].
//!
//! The conditions are tested in order of cost: those on the params, those on the shortest solutions, and those that
//! need the whole state graph.

mod bitboard;
mod instantiate;
mod memo;
mod small_bfs;

use super::counts::CandidateCounts;
use super::criteria::Stage;
use super::criteria::figures::{COUNT, DIFFICULTY, FIGURES, Figures, LENGTH, SOLVABLE};
use super::instance::Instance;
use super::log_scale::signed_log2;
use super::problem::Problem;
use crate::analyze::Metrics;
use bitboard::BitboardBfs;
use instantiate::InstanceCache;
use memo::SuccessorMemo;
use small_bfs::{BfsLimits, SmallBfs, Solutions};
use std::ops::RangeInclusive;
use unmaze_compile::{FaultCause, Program};
use unmaze_lang::{Diagnostic, Model};
use unmaze_search::{Extent, Graph, Limit, Limits, Space, Status, Want};

/// The work of a candidate besides its states, and that of one that may need a compile.
const WORK_PER_CANDIDATE: u64 = 20;
const WORK_PER_COMPILE: u64 = 1000;
/// The work of a state in one of the general searches. In a [`SmallBfs`] it is 1.
const WORK_PER_GENERAL_STATE: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fitness {
    /// The model refuses it, or fails while it runs.
    Invalid,
    /// A condition on the params alone fails, with this violation.
    RuledOut(f64),
    TooLarge,
    Unsolved,
    /// It is a find if the violation is 0. A higher score is better.
    Measured {
        violation: f64,
        score: i64,
    },
}

/// Why a candidate is invalid, if that is known.
struct Invalid(Option<Diagnostic>);

impl From<Diagnostic> for Invalid {
    fn from(error: Diagnostic) -> Invalid {
        Invalid(Some(error))
    }
}

pub(super) struct Evaluator<'a> {
    problem: &'a Problem<'a>,
    instances: InstanceCache<'a>,
    /// While there is one, candidates are not loaded into an instance.
    memo: Option<SuccessorMemo>,
    /// The quickest search of an instance, until it gives up on the current one.
    bitboard: Option<BitboardBfs>,
    bfs: SmallBfs,
    /// Whether a candidate that has failed a condition is still measured in full, as a local search needs.
    measures_infeasible: bool,
    /// The difficulties that a find may have.
    pub band: Option<RangeInclusive<u64>>,
    /// Those of the last candidate.
    pub figures: Figures,
    pub counts: CandidateCounts,
}

impl<'a> Evaluator<'a> {
    pub fn new(problem: &'a Problem<'a>, measures_infeasible: bool) -> Evaluator<'a> {
        let (instances, (bitboard, bfs, figures, counts)) = (InstanceCache::new(problem), Default::default());
        Evaluator {
            band: problem.options.difficulty.clone(),
            memo: SuccessorMemo::new(&problem.base, &problem.genome),
            problem,
            instances,
            bitboard,
            bfs,
            measures_infeasible,
            figures,
            counts,
        }
    }

    /// Evaluates a candidate and counts it, unless the search has been stopped.
    pub fn evaluate(&mut self, genes: &[i64]) -> Option<Fitness> {
        let fitness = self.fitness(genes);
        // The limits of the whole search may be what stopped this candidate's.
        let is_cut_short = matches!(fitness, Ok(Fitness::TooLarge) | Err(_)) && unmaze_limits::poll().is_err();
        if is_cut_short || self.problem.is_stopped() {
            return None;
        }
        let counts = &mut self.counts;
        counts.tried += 1;
        counts.work += if self.problem.may_change_types { WORK_PER_COMPILE } else { WORK_PER_CANDIDATE };
        counts.compiled += std::mem::take(&mut self.instances.compiled);
        let fitness = fitness.unwrap_or_else(|Invalid(error)| {
            if counts.sample_error.is_none() {
                counts.sample_error = error.map(|error| error.message);
            }
            Fitness::Invalid
        });
        match fitness {
            Fitness::Invalid => counts.invalid += 1,
            Fitness::RuledOut(_) => counts.ruled_out += 1,
            Fitness::TooLarge => counts.too_large += 1,
            Fitness::Unsolved => counts.unsolved += 1,
            Fitness::Measured { violation, .. } => counts.found += u64::from(violation == 0.0),
        }
        Some(fitness)
    }

    fn fitness(&mut self, genes: &[i64]) -> Result<Fitness, Invalid> {
        let Limits { max_length, max_states, .. } = self.problem.search_options.limits;
        if let Some(memo) = &mut self.memo
            && self.problem.genome.can_be_written(genes)
        {
            match memo.matrix(&self.problem.genome, genes).map(|it| it.search(max_length.unwrap_or(u64::MAX))) {
                Some((solutions, states)) if max_states.is_none_or(|max| states <= max) => {
                    self.counts.work += states;
                    return self.measure(solutions);
                }
                _ => self.memo = None,
            }
        }
        match self.load(genes) {
            Ok(0.0) => self.solve().and_then(|solutions| self.measure(solutions)),
            other => other.map(Fitness::RuledOut),
        }
    }

    /// The score of a candidate, if it is a find. It is not counted.
    pub fn score_of_find(&mut self, genes: &[i64]) -> Option<i64> {
        if let Ok(Fitness::Measured { violation: 0.0, score }) = self.fitness(genes) { Some(score) } else { None }
    }

    /// The moves of a candidate's first shortest solution, if it has one. It is searched even after a stop.
    pub fn solution(&mut self, genes: &[i64]) -> Option<(&Model, Vec<u32>)> {
        self.load(genes).ok()?;
        let (program, mut options) = (&self.instances.current().program, self.problem.search_options.clone());
        options.limits.cancel = None;
        let answer = unmaze_limits::with_grace(|| unmaze_search::solve(program, Want::One, &options)).ok()?.ok()?;
        Some((program.model(), answer.best?.moves))
    }

    /// Loads a candidate, and gives the violation of the conditions on its params.
    fn load(&mut self, genes: &[i64]) -> Result<f64, Invalid> {
        if !self.problem.genome.can_be_written(genes) {
            return Err(Invalid(None));
        }
        self.instances.load(genes)?;
        let Instance { program, criteria, .. } = self.instances.current();
        Ok(criteria.violation(Stage::Params, 0.0, program.model(), &self.figures)?)
    }

    fn measure(&mut self, solutions: Solutions) -> Result<Fitness, Invalid> {
        match solutions {
            Solutions::TooLarge => return Ok(Fitness::TooLarge),
            Solutions::None if self.problem.needs_solution => return Ok(Fitness::Unsolved),
            Solutions::None => self.figures[..=COUNT].fill(0),
            Solutions::Shortest { length, count } => {
                [self.figures[SOLVABLE], self.figures[LENGTH], self.figures[COUNT]] = [1, length, count].map(saturated);
            }
        }
        let Instance { program, criteria, .. } = self.instances.current();
        let mut violation = criteria.violation(Stage::Solutions, 0.0, program.model(), &self.figures)?;
        if violation > 0.0 && !self.measures_infeasible {
            return Ok(Fitness::Measured { violation, score: 0 });
        }
        if criteria.needs_graph() {
            let graph = Graph::build(program, &self.problem.search_options);
            let graph = graph.map_err(|error| self.explain(program, error))?;
            self.counts.work += WORK_PER_GENERAL_STATE * graph.states() as u64;
            if matches!(graph.extent(), Extent::Limit(_)) {
                return Ok(Fitness::TooLarge);
            }
            let metrics = Metrics::new(program, &graph);
            for position in criteria.graph_figures() {
                self.figures[position] = FIGURES[position].measure.map_or(0, |measure| saturated(measure(&metrics)));
            }
            violation = criteria.violation(Stage::Graph, violation, program.model(), &self.figures)?;
            if let Some(band) = &self.band {
                let difficulty = self.figures[DIFFICULTY];
                let nearest = difficulty.clamp(saturated(*band.start()), saturated(*band.end()));
                violation += (signed_log2(difficulty) - signed_log2(nearest)).abs();
            }
        }
        let score = match criteria.score(program.model(), &self.figures) {
            Err(_) if violation > 0.0 => 0,
            score => score?,
        };
        Ok(Fitness::Measured { violation, score: self.problem.options.oriented(score) })
    }

    /// Counts the shortest solutions, with the quickest search that can.
    fn solve(&mut self) -> Result<Solutions, Invalid> {
        let has_switched = std::mem::take(&mut self.instances.has_switched);
        let (instance, options) = (self.instances.current(), &self.problem.search_options);
        let program = &instance.program;
        if has_switched {
            self.bitboard = BitboardBfs::new(program, instance.is_goal_fixed());
        }
        if program.model().goal.is_none() {
            return Ok(Solutions::None);
        }
        if program.is_weighted() {
            let answer = unmaze_search::solve(program, Want::Count, options);
            let answer = answer.map_err(|error| self.explain(program, error))?;
            self.counts.work += WORK_PER_GENERAL_STATE * answer.states;
            return Ok(match (answer.status, answer.best, answer.count) {
                (_, Some(best), Some(count)) => {
                    Solutions::Shortest { length: best.length, count: count.try_into().unwrap_or(u64::MAX) }
                }
                (Status::Unsolvable | Status::Limit(Limit::Length), ..) => Solutions::None,
                _ => Solutions::TooLarge,
            });
        }
        let max_length = options.limits.max_length.unwrap_or(u64::MAX);
        let max_states = options.limits.max_states.unwrap_or(u64::MAX);
        if let Some(bitboard) = &mut self.bitboard
            && let Some((solutions, states)) = bitboard.matrix(program).map(|matrix| matrix.search(max_length))
            && states <= max_states
        {
            self.counts.work += states;
            return Ok(solutions);
        }
        self.bitboard = None;
        let solutions = self.bfs.run(program, &BfsLimits { max_length, max_states, stop: &self.problem.stop });
        self.counts.work += self.bfs.states();
        match solutions {
            Ok(solutions) => Ok(solutions),
            Err(_) if self.counts.sample_error.is_some() => Err(Invalid(None)),
            // Only the general search says where the fault is.
            Err(_) => match unmaze_search::solve(program, Want::Count, options) {
                Err(error) => Err(self.explain(program, error)),
                Ok(_) => Err(Invalid(None)),
            },
        }
    }

    /// Puts a fault into words, unless there is a sample already.
    fn explain(&self, program: &Program, error: unmaze_search::Error) -> Invalid {
        let (unmaze_search::Error::Fault(site), None) = (error, &self.counts.sample_error) else {
            return Invalid(None);
        };
        match program.explain(&site.state, site.stage == unmaze_search::Stage::Goal) {
            FaultCause::Error(_, error) => error.into(),
            FaultCause::TooNarrow => Invalid(None),
        }
    }
}

fn saturated(number: u64) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}
