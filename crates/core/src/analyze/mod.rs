//! A designer's report on a puzzle.
//!
//! The state graph is written out, as far as the limits allow, and [`Metrics`] measures it. `generate` evaluates its
//! candidates with the same measures.

mod choices;
mod difficulty;
mod figures;
mod level_from_state;
mod metrics;
mod random_walk;

use crate::error::Result;
use crate::json;
use crate::limits::half_time;
use crate::puzzle::Puzzle;
pub(crate) use difficulty::cell_distance;
pub(crate) use metrics::Metrics;
use serde::Serialize;
use std::cell::LazyCell;
use std::collections::HashMap;
use unmaze_compile::Program;
use unmaze_lang::{Model, Type};
use unmaze_limits::poll;
use unmaze_search::internal::ExtraBytes;
use unmaze_search::{BigUint, Extent, Graph, Limit, Limits};

/// Where no limit is given, a report stops at this many states: if the state holds an `int`, and if it does not.
const DEFAULT_STATES: (u64, u64) = (1_000_000, 5_000_000);
/// Room for the predecessors, three sets of distances, and the counts of routes.
const EXTRA_BYTES: ExtraBytes = ExtraBytes { per_state: 72, per_link: 8 };
/// The unused moves that are named.
const MAX_UNUSED: usize = 100;
/// The moves whose labels are compared, to see which are shared.
const MAX_COMPARED: u32 = 100_000;

/// What [`Puzzle::analyze`] found. It serializes as the JSON of `unmaze analyze`.
///
/// Unless it is complete, it holds only what is proved within `radius` of the start. A figure that does not apply, for
/// lack of a goal or of a solution, is `None`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// Whether every reachable state was measured.
    #[serde(flatten, serialize_with = "json::status")]
    pub extent: Extent,
    /// The number of states.
    pub states: u64,
    /// The distance of the farthest state from the start.
    pub radius: u64,
    /// The puzzle's [unit](Puzzle::unit) of length.
    pub unit: String,
    /// The number of solved states.
    pub goals: Option<u64>,
    /// The length of a shortest solution.
    pub length: Option<u64>,
    /// The number of shortest solutions, if it is known.
    #[serde(serialize_with = "json::count")]
    pub count: Option<BigUint>,
    /// The labels of the first shortest solution.
    pub moves: Option<Vec<String>>,
    /// The number of states with no route to a goal.
    pub traps: Option<u64>,
    /// The number of moves in `first_loss_moves`.
    pub first_loss: Option<usize>,
    /// The labels of a shortest route whose last move leads into a trap.
    pub first_loss_moves: Option<Vec<String>>,
    /// The states on the solution from which several moves lead to new states.
    pub choices: Option<u64>,
    /// The wrong turns off the solution, after which a player must go back or give up.
    pub dead_ends: Option<u64>,
    /// Whether one move undoes any move.
    pub reversible: bool,
    /// The moves, counted in each state, that no single move undoes.
    pub one_way: u64,
    /// Whether the start can be reached again from every state.
    pub returns: bool,
    /// The number of moves that are never available.
    pub unused: u64,
    /// The names of the first hundred of them.
    pub unused_moves: Vec<String>,
    /// The greatest distance from any reachable state to a goal.
    pub hardest: Option<u64>,
    /// A state that is so far, as `name = value` for each variable.
    pub hardest_state: Option<String>,
    /// The text of a level that starts there.
    pub hardest_level: Option<String>,
    /// The expected number of moves in a random walk to a goal.
    pub walk: Option<f64>,
    /// The states on the solution from which a move leads into a trap.
    pub pitfalls: Option<u64>,
    /// The moves of the solution that seem to lead away from the goal.
    pub detours: Option<u64>,
    /// An estimate of how hard it is for a person: `length + choices + 2 * pitfalls + 2 * detours`.
    pub difficulty: Option<u64>,
    /// How the search was done, and why.
    #[doc(hidden)]
    #[serde(skip)]
    pub notes: Vec<String>,
    /// Whether a limit left out nothing but the random walk.
    #[serde(skip)]
    lacks_only_walk: bool,
}

impl Puzzle {
    /// Measures the puzzle. Without a limit on moves or states, one that is very large is measured to some depth.
    pub fn analyze(&self, limits: &Limits) -> Result<Analysis> {
        let mut limits = limits.clone();
        let is_unlimited = limits.max_states.is_none() && limits.max_length.is_none();
        if is_unlimited {
            let is_endless = self.model().variables.iter().any(|variable| holds_int(&variable.ty));
            limits.max_states = Some(if is_endless { DEFAULT_STATES.0 } else { DEFAULT_STATES.1 });
        }
        let (.., mut analysis) =
            self.measured_graph(&limits, EXTRA_BYTES, |program, graph| self.analysis(program, graph, &limits))?;
        if is_unlimited && analysis.extent == Extent::Limit(Limit::States) {
            analysis.extent = Extent::Partial;
        }
        Ok(analysis)
    }

    fn analysis(&self, program: &Program, graph: &Graph, limits: &Limits) -> Result<Analysis> {
        let (metrics, has_goal) = (Metrics::new(program, graph), self.model().goal.is_some());
        let solution = metrics.solution().map(|goal| self.solution(graph.route_to(goal))).transpose()?;
        poll()?;
        let (choices, dead_ends) = solution.as_ref().map(|_| metrics.choices_and_dead_ends()).unzip();
        let is_decided = has_goal && (solution.is_some() || graph.extent() == Extent::Complete);
        let first_loss = metrics.first_loss().map(|route| self.labels(&route.moves)).transpose()?;
        let hardest = metrics.hardest().map(|(number, length)| (program.unpack(graph.state(number)), length));
        poll()?;
        let one_way = metrics.one_way();
        poll()?;
        let hardest_level = hardest.as_ref().map(|(state, length)| self.level_from(state, *length, &half_time(limits)));
        let mut analysis = Analysis {
            extent: graph.extent(),
            states: metrics.states(),
            radius: metrics.radius(),
            unit: self.unit().to_owned(),
            goals: has_goal.then(|| metrics.goals()),
            length: solution.as_ref().map(|solution| solution.length),
            count: is_decided.then(|| metrics.count(BigUint::from(1u8))),
            pitfalls: solution.as_ref().map(|_| metrics.pitfalls()),
            detours: solution.as_ref().map(|_| metrics.detours()),
            difficulty: solution.as_ref().map(|_| metrics.difficulty()),
            moves: solution.map(|solution| solution.moves),
            traps: has_goal.then(|| metrics.traps()),
            first_loss: first_loss.as_ref().map(|(labels, _)| labels.len()),
            first_loss_moves: first_loss.map(|(labels, _)| labels),
            choices,
            dead_ends,
            reversible: one_way == 0,
            one_way,
            returns: metrics.returns(),
            unused: metrics.unused().count() as u64,
            unused_moves: move_names(self.model(), metrics.unused().take(MAX_UNUSED)),
            hardest: hardest.as_ref().map(|(_, length)| *length),
            hardest_state: hardest.map(|(state, _)| self.model().describe(&state)),
            hardest_level: hardest_level.transpose()?,
            walk: None,
            notes: program.notes(),
            lacks_only_walk: false,
        };
        match metrics.random_walk() {
            Ok(walk) => analysis.walk = walk,
            Err(limit) => (analysis.extent, analysis.lacks_only_walk) = (Extent::Limit(limit), true),
        }
        Ok(analysis)
    }
}

fn holds_int(ty: &Type) -> bool {
    match ty {
        Type::Scalar(domain) => domain.is_unbounded(),
        Type::Record(_) => ty.parts().any(holds_int),
        Type::Optional(inner) => holds_int(inner),
        _ => ty.element().is_some_and(holds_int),
    }
}

/// Each move's label, if that is its own in every state. Otherwise its name and arguments.
fn move_names(model: &Model, ids: impl Iterator<Item = u32>) -> Vec<String> {
    let label = |id: u32| (!model.instance(id).0.label.reads_state).then(|| model.label(id, model.start()).ok())?;
    let uses = LazyCell::new(|| {
        let mut uses = HashMap::<String, u32>::new();
        (0..model.move_count().min(MAX_COMPARED)).filter_map(label).for_each(|it| *uses.entry(it).or_default() += 1);
        uses
    });
    let spelled_out = |id: u32| {
        let (rule, arguments) = model.instance(id);
        let shown = arguments.iter().zip(&rule.parameters).map(|(value, it)| model.texts.show(value, &it.ty));
        match arguments.len() {
            0 => rule.name.clone(),
            _ => format!("{}({})", rule.name, shown.collect::<Vec<_>>().join(", ")),
        }
    };
    ids.map(|id| label(id).filter(|label| uses.get(label) == Some(&1)).unwrap_or_else(|| spelled_out(id))).collect()
}
