//! The conditions and the score.
//!
//! A candidate's *violation* says how far it is from meeting the conditions, and so guides a local search. It is 0 only
//! if they hold.

mod condition;
pub mod extended_model;
pub mod figures;

use super::bits::ones;
use condition::{Condition, Scope, Term, Violations};
use extended_model::{ExtendedModel, Role};
use figures::{DIFFICULTY, Figures, SOLUTION_FIGURES};
use unmaze_lang::tree::Body;
use unmaze_lang::{Diagnostic, Model};

/// When a condition can be tested: at once, after a search for solutions, or with the whole graph.
#[derive(Clone, Copy)]
pub(crate) enum Stage {
    Params,
    Solutions,
    Graph,
}

#[derive(Clone, Default)]
pub(crate) struct Criteria {
    /// The conditions that must all hold, by [`Stage`].
    stages: [Vec<Condition>; 3],
    score: Option<Term>,
    /// A bit for each figure that an expression mentions.
    mentioned: u64,
}

impl Criteria {
    /// `model` is a check of `extended_model`.
    pub fn new(extended_model: &ExtendedModel, model: &Model) -> Criteria {
        let score = extended_model.body(model, Role::Score).map(|body| Scope::new(body).term(&body.expr));
        let mentioned = score.as_ref().map_or(0, Term::figures) | u64::from(extended_model.is_graded) << DIFFICULTY;
        let mut criteria = Criteria { score, mentioned, ..Criteria::default() };
        for body in (0..).map_while(|position| extended_model.body(model, Role::Condition(position))) {
            criteria.add(Scope::new(body).condition(&body.expr, true));
        }
        criteria
    }

    fn add(&mut self, condition: Condition) {
        if let Condition::All(parts) = condition {
            return parts.into_iter().for_each(|part| self.add(part));
        }
        let figures = condition.figures();
        let stage = match figures {
            0 => Stage::Params,
            _ if figures & !SOLUTION_FIGURES == 0 => Stage::Solutions,
            _ => Stage::Graph,
        };
        self.mentioned |= figures;
        self.stages[stage as usize].push(condition);
    }

    pub fn mentions(&self, figure: usize) -> bool {
        self.mentioned >> figure & 1 == 1
    }

    /// The expressions that are evaluated in the model.
    pub fn bodies(&self) -> Vec<&Body> {
        let terms = self.stages.iter().flatten().flat_map(Condition::terms).chain(&self.score);
        terms.filter_map(|term| if let Term::Other(body) = term { Some(&**body) } else { None }).collect()
    }

    /// Whether every condition and the score need just the shortest solutions.
    pub fn need_only_solutions(&self) -> bool {
        self.stages[Stage::Params as usize].is_empty() && !self.needs_graph()
    }

    pub fn needs_graph(&self) -> bool {
        self.mentioned & !SOLUTION_FIGURES != 0
    }

    /// The figures that are mentioned and need the whole graph.
    pub fn graph_figures(&self) -> impl Iterator<Item = usize> {
        ones(self.mentioned & !SOLUTION_FIGURES)
    }

    /// Adds the violation of one stage's conditions to `so_far`.
    pub fn violation(&self, stage: Stage, so_far: f64, model: &Model, figures: &Figures) -> Result<f64, Diagnostic> {
        let is_absolute = matches!(stage, Stage::Params);
        Violations { model, figures, is_absolute }.sum(&self.stages[stage as usize], so_far)
    }

    /// The value of the objective, or 0 without one.
    pub fn score(&self, model: &Model, figures: &Figures) -> Result<i64, Diagnostic> {
        self.score.as_ref().map_or(Ok(0), |score| score.value(model, figures))
    }
}
