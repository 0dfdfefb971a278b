//! A checked model and the queries on it.

use crate::check::{self, Checked};
use crate::data::{Texts, Tiling, Value};
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::{EvalError, Evaluator, check_permutations, find_duplicate};
use crate::setting::Setting;
use crate::syntax::Syntax;
use crate::tree::{Body, Move, Rules, Symmetry};
use crate::view::DrawCommand;
use std::sync::Arc;

/// The result of trying a move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MoveOutcome {
    /// The move is available.
    Made {
        /// The state after it.
        state: Vec<Value>,
        /// Its cost.
        cost: u32,
    },
    /// The condition at this span makes the move unavailable.
    Refused(Span),
}

/// Rules, with a value for every constant. A *state* is a value for every variable. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Model {
    rules: Arc<Rules>,
    values: Vec<Value>,
    start: Vec<Value>,
}

impl std::ops::Deref for Model {
    type Target = Rules;

    fn deref(&self) -> &Rules {
        &self.rules
    }
}

impl Model {
    /// Checks a parsed model. If a param is set twice, the later setting wins.
    pub fn check(syntax: &Syntax, settings: &[Setting]) -> Result<Model, Vec<Diagnostic>> {
        let Checked { rules, values, start } = check::model(syntax, settings)?;
        Ok(Model { rules: rules.into(), values, start })
    }

    /// Like [`Model::check`], but `state` is the only goal. What the model claims of its own goal is dropped.
    pub fn with_goal(syntax: &Syntax, settings: &[Setting], state: &[Value]) -> Result<Model, Vec<Diagnostic>> {
        let Checked { rules, values, start } = check::model(syntax, settings)?;
        let goal = Some(check::is_state(&rules, state));
        let (symmetries, bound, preferences, invariants) = Default::default();
        Ok(Model { rules: Rules { goal, symmetries, bound, preferences, invariants, ..rules }.into(), values, start })
    }

    /// The value of one param, with the texts that it refers to, even if the model then refuses it.
    pub fn param_alone(syntax: &Syntax, settings: &[Setting], name: &str) -> Option<(Value, Arc<Texts>)> {
        check::constant(syntax, settings, name)
    }

    /// The value of each of [`Rules::constants`].
    pub fn values(&self) -> &[Value] {
        &self.values
    }

    /// The form of the cells of its grids.
    pub fn tiling(&self) -> Tiling {
        let tiling = |value: &Value| if let Value::Grid(grid) = value { Some(grid.shape.tiling) } else { None };
        self.values.iter().find_map(tiling).unwrap_or_default()
    }

    /// The initial state.
    pub fn start(&self) -> &[Value] {
        &self.start
    }

    /// The number of move instances. They are numbered from 0, by declaration and then by arguments.
    pub fn move_count(&self) -> u32 {
        self.moves.last().map_or(0, |last| last.first + last.count)
    }

    /// Whether some move declares a cost.
    pub fn has_costs(&self) -> bool {
        self.moves.iter().any(|rule| rule.cost.is_some())
    }

    /// The move and the arguments of instance `id`.
    pub fn instance(&self, id: u32) -> (&Move, Vec<Value>) {
        let rule = &self.moves[self.moves.partition_point(|rule| rule.first + rule.count <= id)];
        let mut rest = u64::from(id - rule.first);
        let mut arguments = vec![Value::None; rule.parameters.len()];
        for (argument, parameter) in arguments.iter_mut().zip(&rule.parameters).rev() {
            *argument = parameter.value_at(rest % parameter.count());
            rest /= parameter.count();
        }
        (rule, arguments)
    }

    fn evaluator<'a>(&'a self, state: &'a [Value]) -> Evaluator<'a> {
        Evaluator::new(&self.rules, &self.values, state)
    }

    /// Tries instance `id` in `state`.
    pub fn attempt(&self, id: u32, state: &[Value]) -> Result<MoveOutcome, Diagnostic> {
        let (rule, arguments) = self.instance(id);
        let mut evaluator = self.evaluator(state);
        let mut run = || {
            for (position, parameter) in rule.parameters.iter().enumerate() {
                let Some(within) = &parameter.within else { continue };
                let allowed = evaluator.run(within, &arguments[..position])?;
                if allowed.members().binary_search(&arguments[position].int()).is_err() {
                    return Err(EvalError::Refused(within.expr.span));
                }
            }
            evaluator.run(&rule.body, &arguments)
        };
        match run() {
            Ok(_) => {}
            Err(EvalError::Refused(span)) => return Ok(MoveOutcome::Refused(span)),
            Err(EvalError::Failed(error)) => return Err(*error),
        }
        let next = self.checked_state(evaluator.state.into_owned(), rule.span)?;
        let cost = rule.cost.as_ref().map_or(Ok(Value::Int(1)), |cost| self.evaluate(cost, &arguments, state))?;
        Ok(MoveOutcome::Made { state: next, cost: cost.int() as u32 })
    }

    /// The image of `state` under a symmetry.
    pub fn image(&self, symmetry: &Symmetry, state: &[Value]) -> Result<Vec<Value>, Diagnostic> {
        let mut evaluator = self.evaluator(state);
        evaluator.run(&symmetry.body, &[])?;
        self.checked_state(evaluator.state.into_owned(), symmetry.span)
    }

    fn checked_state(&self, state: Vec<Value>, span: Span) -> Result<Vec<Value>, Diagnostic> {
        for (variable, value) in self.variables.iter().zip(&state) {
            if let Some(duplicate) = find_duplicate(value, &variable.ty, &self.texts) {
                let message = format!("`{}` is a permutation, but this leaves {duplicate} in it twice", variable.name);
                return Err(Diagnostic::new(span, message));
            }
        }
        Ok(state)
    }

    /// Whether `state` is a goal. A model without a goal has none.
    pub fn is_goal(&self, state: &[Value]) -> Result<bool, Diagnostic> {
        self.goal.as_ref().map_or(Ok(false), |goal| Ok(self.evaluate(goal, &[], state)?.is_true()))
    }

    /// The value of one of the model's bodies in `state`.
    pub fn evaluate(&self, body: &Body, arguments: &[Value], state: &[Value]) -> Result<Value, Diagnostic> {
        Ok(self.evaluator(state).run(body, arguments)?)
    }

    /// The value of one of the model's bodies in `state`, as a label shows it.
    pub fn text(&self, body: &Body, arguments: &[Value], state: &[Value]) -> Result<String, Diagnostic> {
        Ok(self.evaluator(state).text(body, arguments)?)
    }

    /// The label of instance `id`, made from `state`.
    pub fn label(&self, id: u32, state: &[Value]) -> Result<String, Diagnostic> {
        let (rule, arguments) = self.instance(id);
        self.text(&rule.label, &arguments, state)
    }

    /// The `says` text of instance `id`, made from `state`, if its move has one.
    pub fn wording(&self, id: u32, state: &[Value]) -> Result<Option<String>, Diagnostic> {
        let (rule, arguments) = self.instance(id);
        rule.says.as_ref().map(|wording| self.text(wording, &arguments, state)).transpose()
    }

    /// What the model's `view` draws in `state`, from back to front, if it has one.
    pub fn draw_commands(&self, state: &[Value]) -> Result<Option<Vec<DrawCommand>>, Diagnostic> {
        let Some(view) = &self.view else { return Ok(None) };
        let mut evaluator = self.evaluator(state);
        evaluator.run(view, &[])?;
        Ok(Some(evaluator.commands))
    }

    /// A state as `name = value` for each variable.
    pub fn describe(&self, state: &[Value]) -> String {
        let parts = self.variables.iter().zip(state);
        let parts =
            parts.map(|(variable, value)| format!("{} = {}", variable.name, self.texts.write(value, &variable.ty)));
        parts.collect::<Vec<_>>().join(", ")
    }

    /// Lets `edit` give some params other values of their types, and evaluates again all that depends on them.
    ///
    /// The params are positions in [`Rules::constants`]. The result is false if one of [`Rules::assumptions`] no longer
    /// holds: these values then need a new [`Model::check`]. After that or an error, the model is valid only for
    /// another call that names these params too.
    pub fn vary(&mut self, params: &[usize], edit: impl FnOnce(&mut [Value])) -> Result<bool, Diagnostic> {
        edit(&mut self.values);
        let rules = &*self.rules;
        let is_affected = |body: &Body| params.iter().any(|param| body.params.contains(param));
        let mut assumptions = rules.assumptions.iter().filter(|it| is_affected(&it.definition)).peekable();
        for index in 0..=rules.constants.len() {
            while let Some(assumption) = assumptions.next_if(|assumption| assumption.constants_before <= index) {
                if Evaluator::new(rules, &self.values, &[]).run(&assumption.definition, &[])? != assumption.value {
                    return Ok(false);
                }
            }
            if let Some(constant) = rules.constants.get(index)
                && !params.contains(&index)
                && is_affected(&constant.definition)
            {
                self.values[index] = Evaluator::new(rules, &self.values, &[]).run(&constant.definition, &[])?;
                check_permutations(&self.values[index], &constant.ty, &rules.texts, constant.definition.expr.span)?;
            }
        }
        for (index, variable) in rules.variables.iter().enumerate().filter(|(_, variable)| is_affected(&variable.start))
        {
            self.start[index] = Evaluator::new(rules, &self.values, &self.start).run(&variable.start, &[])?;
            check_permutations(&self.start[index], &variable.ty, &rules.texts, variable.start.expr.span)?;
        }
        let mut affected = rules.expectations.iter().filter(|expectation| is_affected(&expectation.failure_message));
        affected.try_for_each(|expectation| self.evaluator(&self.start).check_expectation(expectation)).map(|()| true)
    }
}
