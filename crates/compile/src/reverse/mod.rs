//! Backward moves, and the states that the goal names.
//!
//! Ground rules are simply turned round. Other moves are solved for the state before them, and each solution is
//! confirmed by putting it through the move.

mod solver;

use crate::Program;
use crate::code::schedule;
use crate::ground::{Change, Ground, Rule, Slots};
use crate::layout::Field;
use crate::lower::{Action, Effect, Lowered, Part, Target, lower};
use crate::run::{Engine, Kernel, Output, Tables};
use solver::Solver;
use unmaze_search::internal::Backward;
use unmaze_search::{Edges, Fault, Space};

const MOST_GOALS: usize = 4096;
/// The most ways back, over all move instances.
const MOST_CASES: usize = 20_000;
/// Some tens of milliseconds' worth of lowering or solving.
const MOST_WORK: usize = 1_000_000;

enum Inverse {
    Tables(Tables),
    Code(Box<Kernel>),
}

/// A program that can also be searched from its goals.
pub struct Reversed {
    /// It gives every `int` 64 bits, so that no predecessor is lost for want of room.
    program: Program,
    goals: Vec<u64>,
    inverse: Inverse,
}

impl Reversed {
    /// Works out the backward moves and the goals, or says why that cannot be done.
    pub fn new(program: &Program) -> Result<Reversed, &'static str> {
        if program.is_weighted() {
            return Err("the moves have costs");
        }
        let program = if program.target().layout.narrow_ints.is_some() { program.widened() } else { program.clone() };
        let target = Target { is_split: true, most_work: MOST_WORK, ..program.target() };
        let goals = goal_states(target).ok_or("the goal does not name a few states")?;
        let turned =
            || Some(Inverse::Tables(Tables::new(&turned_round(program.worthwhile_ground()?), program.words())?));
        let inverse = turned().or_else(|| solved(target)).ok_or("the moves cannot be undone by rule")?;
        Ok(Reversed { program, goals, inverse })
    }
}

impl Program {
    /// At most `most` of the states that the goal names, if it names few.
    pub fn named_goals(&self, most: usize) -> Vec<Vec<u64>> {
        let goals = goal_states(Target { is_split: true, most_work: MOST_WORK, ..self.target() }).unwrap_or_default();
        goals.chunks(self.words()).take(most).map(<[u64]>::to_vec).collect()
    }
}

fn turned_round(ground: &Ground) -> Ground {
    let rules = ground
        .rules
        .iter()
        .map(|rule| Rule { changes: rule.changes.iter().map(Change::undone).collect(), ..rule.clone() });
    Ground { slots: ground.slots.clone(), rules: rules.collect() }
}

fn goal_states(target: Target) -> Option<Vec<u64>> {
    let Lowered { graph, actions, .. } = lower(target, Part::Goal).ok()?;
    let (slots, words) = (Slots::fields(target.layout), target.layout.words());
    let (mut solver, mut goals) = (Solver::new(graph, MOST_WORK), Vec::new());
    for action in actions.iter().filter(|action| action.effect.is_some()) {
        for solution in solver.solve(&slots, &action.guards, MOST_GOALS)? {
            let mut state = vec![0; words];
            for (field, code) in solution.codes {
                state[field.word as usize] |= (solver.graph.value(code)? as u64) << field.shift;
            }
            // The solver takes each field alone, and so also finds a permutation with a value twice.
            if target.layout.is_state(&state) {
                goals.extend(state);
            }
        }
    }
    Some(goals)
}

fn solved(target: Target) -> Option<Inverse> {
    let Lowered { graph, actions, .. } = lower(target, Part::Moves).ok()?;
    let largest: hashbrown::HashMap<Field, u64> = Slots::fields(target.layout).into_iter().collect();
    let (mut solver, mut backward) = (Solver::new(graph, MOST_WORK), Vec::new());
    for Action { guards, effect, .. } in actions {
        let Some(Effect { id, cost, stores }) = effect else { continue };
        let stores: Vec<_> = stores
            .into_iter()
            .map(|(field, code)| Some((field, *largest.get(&field)?, code)))
            .collect::<Option<_>>()?;
        for solution in solver.undo(&stores, &guards, MOST_CASES.checked_sub(backward.len())?)? {
            let effect = Some(Effect { id, cost, stores: solution.codes });
            backward.push(Action { guards: solution.guards, counters: Vec::new(), effect });
        }
    }
    let code = schedule(Lowered { graph: solver.graph, actions: backward, may_give_up: false }, target.layout, true, 1);
    Some(Inverse::Code(Box::new(Kernel::new(code))))
}

impl Backward for Reversed {
    fn goal_states(&self) -> &[u64] {
        &self.goals
    }

    fn predecessors(&self, batch: &[u64], targets: &mut Vec<u64>) {
        let out = Output { targets, edges: None };
        match &self.inverse {
            Inverse::Tables(tables) => tables.run(batch, out),
            Inverse::Code(kernel) => kernel.run(Engine::Auto, batch, &[0], out).expect("backward code has no faults"),
        }
    }
}

impl Space for Reversed {
    fn start(&self) -> Vec<u64> {
        self.program.start()
    }

    fn words(&self) -> usize {
        self.program.words()
    }

    fn moves(&self, state: &[u64], out: &mut Edges) -> Result<(), Fault> {
        self.program.moves(state, out)
    }

    fn expand(&self, batch: &[u64], out: &mut Vec<u64>) -> Result<(), Fault> {
        self.program.expand(batch, out)
    }

    fn is_goal(&self, state: &[u64]) -> Result<bool, Fault> {
        self.program.is_goal(state)
    }
}
