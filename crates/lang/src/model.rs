//! A checked model, and what can be asked of it.

use crate::check::{self, Checked};
use crate::data::Value;
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::{Machine, Stop, check_permutations, repeated_value};
use crate::setting::Setting;
use crate::syntax::Syntax;
use crate::tree::{Body, Move, Rules, Symmetry};
use crate::view::Mark;
use std::sync::Arc;

/// What came of trying a move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Attempt {
    /// The move is available.
    Made {
        /// The state after it.
        state: Vec<Value>,
        /// Its cost.
        cost: u32,
    },
    /// The condition at this place makes the move unavailable.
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
    /// Checks a parsed model. Of two settings of one param, the later counts.
    pub fn check(syntax: &Syntax, settings: &[Setting]) -> Result<Model, Vec<Diagnostic>> {
        let Checked { rules, values, start } = check::model(syntax, settings)?;
        Ok(Model { rules: rules.into(), values, start })
    }

    /// The value of each of [`Rules::constants`].
    pub fn values(&self) -> &[Value] {
        &self.values
    }

    /// The first state.
    pub fn start(&self) -> &[Value] {
        &self.start
    }

    /// The number of move instances. They are numbered from 0, in the order of the language.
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

    fn machine<'a>(&'a self, state: &'a [Value]) -> Machine<'a> {
        Machine::new(&self.rules, &self.values, state)
    }

    /// Tries instance `id` in `state`.
    pub fn attempt(&self, id: u32, state: &[Value]) -> Result<Attempt, Diagnostic> {
        let (rule, arguments) = self.instance(id);
        let mut machine = self.machine(state);
        let mut run = || {
            for (position, parameter) in rule.parameters.iter().enumerate() {
                let Some(within) = &parameter.within else { continue };
                let allowed = machine.run(within, &arguments[..position])?;
                if allowed.members().binary_search(&arguments[position].int()).is_err() {
                    return Err(Stop::Refused(within.expr.span));
                }
            }
            machine.run(&rule.body, &arguments)
        };
        match run() {
            Ok(_) => {}
            Err(Stop::Refused(span)) => return Ok(Attempt::Refused(span)),
            Err(Stop::Failed(error)) => return Err(*error),
        }
        let next = self.settled(machine.state.into_owned(), rule.span)?;
        let cost = rule.cost.as_ref().map_or(Ok(Value::Int(1)), |cost| self.evaluate(cost, &arguments, state))?;
        Ok(Attempt::Made { state: next, cost: cost.int() as u32 })
    }

    /// The image of `state` under a symmetry.
    pub fn image(&self, symmetry: &Symmetry, state: &[Value]) -> Result<Vec<Value>, Diagnostic> {
        let mut machine = self.machine(state);
        machine.run(&symmetry.body, &[])?;
        self.settled(machine.state.into_owned(), symmetry.span)
    }

    fn settled(&self, state: Vec<Value>, span: Span) -> Result<Vec<Value>, Diagnostic> {
        for (variable, value) in self.variables.iter().zip(&state) {
            if let Some(twice) = repeated_value(value, &variable.ty, &self.texts) {
                let message = format!("`{}` is a permutation, but this leaves {twice} in it twice", variable.name);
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
        Ok(self.machine(state).run(body, arguments)?)
    }

    /// The value of one of the model's bodies in `state`, as a label shows it.
    pub fn text(&self, body: &Body, arguments: &[Value], state: &[Value]) -> Result<String, Diagnostic> {
        Ok(self.machine(state).text(body, arguments)?)
    }

    /// The label of instance `id`, made from `state`.
    pub fn label(&self, id: u32, state: &[Value]) -> Result<String, Diagnostic> {
        let (rule, arguments) = self.instance(id);
        self.text(&rule.label, &arguments, state)
    }

    /// How instance `id`, made from `state`, is told to a person, if the model says.
    pub fn wording(&self, id: u32, state: &[Value]) -> Result<Option<String>, Diagnostic> {
        let (rule, arguments) = self.instance(id);
        rule.says.as_ref().map(|says| self.text(says, &arguments, state)).transpose()
    }

    /// What the model's `view` draws in `state`, from back to front, if it has one.
    pub fn marks(&self, state: &[Value]) -> Result<Option<Vec<Mark>>, Diagnostic> {
        let Some(view) = &self.view else { return Ok(None) };
        let mut machine = self.machine(state);
        machine.run(view, &[])?;
        Ok(Some(machine.marks))
    }

    /// A state as `name = value` for each variable.
    pub fn describe(&self, state: &[Value]) -> String {
        let parts = self.variables.iter().zip(state);
        let parts =
            parts.map(|(variable, value)| format!("{} = {}", variable.name, self.texts.write(value, &variable.ty)));
        parts.collect::<Vec<_>>().join(", ")
    }

    /// Lets `edit` give some params other values of their types, and works out again all that depends on them.
    ///
    /// The params are positions in [`Rules::constants`]. The answer is false if a [premise](Rules::premises) no longer
    /// holds, so that these values need a check of their own. After that or an error, the model is good only for
    /// another call that names these params too.
    pub fn vary(&mut self, params: &[usize], edit: impl FnOnce(&mut [Value])) -> Result<bool, Diagnostic> {
        edit(&mut self.values);
        let rules = &*self.rules;
        let is_touched = |body: &Body| params.iter().any(|param| body.params.contains(param));
        let mut premises = rules.premises.iter().filter(|premise| is_touched(&premise.definition)).peekable();
        for index in 0..=rules.constants.len() {
            while let Some(premise) = premises.next_if(|premise| premise.after <= index) {
                if Machine::new(rules, &self.values, &[]).run(&premise.definition, &[])? != premise.value {
                    return Ok(false);
                }
            }
            if let Some(constant) = rules.constants.get(index)
                && !params.contains(&index)
                && is_touched(&constant.definition)
            {
                self.values[index] = Machine::new(rules, &self.values, &[]).run(&constant.definition, &[])?;
                check_permutations(&self.values[index], &constant.ty, &rules.texts, constant.definition.expr.span)?;
            }
        }
        for (index, variable) in rules.variables.iter().enumerate().filter(|(_, variable)| is_touched(&variable.start))
        {
            self.start[index] = Machine::new(rules, &self.values, &self.start).run(&variable.start, &[])?;
            check_permutations(&self.start[index], &variable.ty, &rules.texts, variable.start.expr.span)?;
        }
        let mut touched = rules.expectations.iter().filter(|expectation| is_touched(&expectation.complaint));
        touched.try_for_each(|expectation| self.machine(&self.start).hold(expectation)).map(|()| true)
    }
}
