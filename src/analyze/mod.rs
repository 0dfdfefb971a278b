//! A designer's report on a puzzle.
//!
//! The state graph is written out, as far as the limits allow, and [`Survey`] measures it. `generate` judges its
//! candidates with the same measures.

mod figures;
mod restart;
mod survey;
mod turns;
mod walk;

use crate::error::Result;
use crate::puzzle::Puzzle;
use crate::puzzle::route::Solution;
use std::cell::LazyCell;
use std::collections::HashMap;
pub(crate) use survey::Survey;
use unmaze_lang::{Model, Type};
use unmaze_search::internal::Clock;
use unmaze_search::{BigUint, Extent, Limit, Options};

/// Where no limit is given, a report stops at this many states: if the state holds an `int`, and if it does not.
const ENOUGH_STATES: (u64, u64) = (1_000_000, 5_000_000);
/// The unused moves that are named.
const MOST_UNUSED: usize = 100;
/// The moves whose labels are compared, to see which are shared.
const MOST_COMPARED: u32 = 100_000;

/// What [`Puzzle::analyze`] found. Unless it is complete, it holds only what is proved within `radius` of the start.
#[derive(Clone, Debug)]
pub(crate) struct Report {
    pub extent: Extent,
    /// The puzzle's unit of length.
    pub unit: String,
    pub states: u64,
    /// The distance of the farthest state from the start.
    pub radius: u64,
    /// The number of solved states, if the model has a goal.
    pub goals: Option<u64>,
    /// The first shortest solution.
    pub solution: Option<Solution>,
    /// The number of shortest solutions.
    pub count: BigUint,
    /// The states with no way to a goal.
    pub traps: u64,
    /// The labels of a shortest route whose last move loses the game.
    pub first_loss: Option<Vec<String>>,
    /// Along the solution: the states with several ways on, and the wrong turns that lead nowhere.
    pub choices: u64,
    pub dead_ends: u64,
    /// The moves, counted in each state, that no single move undoes.
    pub one_way: u64,
    /// Whether the start can be reached again from every state.
    pub returns: bool,
    /// The number of moves that are never available, and the names of the first few.
    pub unused: (u64, Vec<String>),
    pub hardest: Option<Hardest>,
    /// The expected moves of a random walk to a goal.
    pub walk: Option<f64>,
    /// How the search was done, and why.
    pub notes: Vec<String>,
}

/// The reachable state that is farthest from a goal.
#[derive(Clone, Debug)]
pub(crate) struct Hardest {
    pub length: u64,
    /// The state, as `name = value` for each variable.
    pub state: String,
    /// A level that starts there.
    pub level: String,
}

impl Puzzle {
    /// Measures the puzzle. Without a limit on moves or states, one that is very large is measured to some depth.
    pub(crate) fn analyze(&self, options: &Options) -> Result<Report> {
        let (mut options, clock) = (options.clone(), Clock::start(&options.limits));
        let is_unlimited = options.limits.max_states.is_none() && options.limits.max_length.is_none();
        if is_unlimited {
            let is_endless = self.model().variables.iter().any(|variable| holds_int(&variable.ty));
            options.limits.max_states = Some(if is_endless { ENOUGH_STATES.0 } else { ENOUGH_STATES.1 });
        }
        // Measuring a graph takes about as long as making it.
        options.limits.time = options.limits.time.map(|time| time / 2);
        let (program, graph) = self.graph(&options)?;
        let survey = Survey::new(program, &graph);
        let (choices, dead_ends) = survey.turns();
        let solution = survey.solution().map(|goal| self.solution(graph.route_to(goal))).transpose()?;
        let first_loss = survey.first_loss().map(|route| self.labels(&route.moves)).transpose()?;
        let hardest = survey.hardest().map(|(number, length)| {
            let state = program.unpack(graph.state(number));
            let level = self.level_from(&state, length, &clock.remaining(&options));
            level.map(|level| Hardest { length, state: self.model().describe(&state), level })
        });
        Ok(Report {
            extent: match graph.extent() {
                Extent::Limit(Limit::States) if is_unlimited => Extent::Partial,
                extent => extent,
            },
            unit: self.unit().to_owned(),
            states: survey.states(),
            radius: survey.radius(),
            goals: self.model().goal.is_some().then(|| survey.goals()),
            solution,
            count: survey.count(BigUint::from(1u8)),
            traps: survey.traps(),
            first_loss: first_loss.map(|(labels, _)| labels),
            choices,
            dead_ends,
            one_way: survey.one_way(),
            returns: survey.returns(),
            unused: (survey.unused().count() as u64, move_names(self.model(), survey.unused().take(MOST_UNUSED))),
            hardest: hardest.transpose()?,
            walk: survey.walk(&clock),
            notes: program.notes(),
        })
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
        (0..model.move_count().min(MOST_COMPARED)).filter_map(label).for_each(|it| *uses.entry(it).or_default() += 1);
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
