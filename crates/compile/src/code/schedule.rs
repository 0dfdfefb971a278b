//! From actions to code: what is computed where, and which guards are worth a branch.
//!
//! A guard becomes a branch only if that skips a good deal of work; a mispredicted one costs about as much.
//! What later actions need too is computed before the branch, and what a counter does not change, before its loop.

use super::{Code, Emit, Operand, Register, Step, Variable, target};
use crate::ir::{Facts, Graph, Inst, Node, TRUE, TableId};
use crate::layout::{Field, Layout, low_bits};
use crate::lower::{Action, Lowered};
use hashbrown::{HashMap, HashSet};
use unmaze_lang::limits::with_stack;

/// The steps that a branch must skip to pay for itself.
const BRANCH_COST: usize = 24;
const EMIT_COST: usize = 4;
const LOOP_COST: usize = 2 * BRANCH_COST;
const MOST_NESTED_BRANCHES: usize = 6;

/// What an action goes through on the way to its effect.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Gate {
    Guard(Node),
    Counter(Node),
}

struct Task {
    gates: Vec<Gate>,
    /// The move's number, its cost and its target's words. A fault has none.
    outputs: Vec<Node>,
}

impl Task {
    fn needs(&self, passed: usize) -> impl Iterator<Item = Node> + '_ {
        let guard = |gate: &Gate| if let Gate::Guard(guard) = gate { Some(*guard) } else { None };
        self.gates[passed..].iter().filter_map(guard).chain(self.outputs.iter().copied())
    }
}

/// How far some tasks have come.
#[derive(Clone, Copy)]
struct Progress {
    /// The position of the first of them among all tasks.
    first: usize,
    passed: usize,
    /// The guards passed without a branch.
    pending: Node,
    branches: usize,
}

struct Scheduler {
    graph: Graph,
    code: Code,
    steps: Vec<Step>,
    registers: HashMap<Node, Register>,
    /// The nodes that have registers, oldest first.
    computed: Vec<Node>,
    /// The last task that needs each node.
    last_need: Vec<usize>,
    tables: HashMap<TableId, TableId>,
    /// The counters and loops that are open, as in [`Facts::scope`].
    scope: u64,
    /// How often the steps in hand run for one state.
    repeats: usize,
}

pub(crate) fn schedule(
    Lowered { mut graph, actions, may_give_up }: Lowered,
    layout: &Layout,
    has_targets: bool,
    data_words: usize,
) -> Code {
    let target_words = if has_targets { layout.words() } else { 0 };
    let tasks: Vec<Task> =
        actions.iter().map(|action| task(&mut graph, action, &layout.used[..target_words])).collect();
    let mut last_need = vec![usize::MAX; graph.len()];
    for (position, task) in tasks.iter().enumerate().rev() {
        let mut pending: Vec<Node> = task.needs(0).collect();
        while let Some(node) = pending.pop() {
            if last_need[node.0 as usize] == usize::MAX {
                last_need[node.0 as usize] = position;
                pending.extend(graph.inputs(node));
            }
        }
    }
    let code = Code { words: layout.words(), target_words, data_words, may_give_up, ..Code::default() };
    let (registers, tables) = (HashMap::new(), HashMap::new());
    let mut scheduler = Scheduler {
        graph,
        code,
        steps: Vec::new(),
        registers,
        computed: Vec::new(),
        last_need,
        tables,
        scope: 0,
        repeats: 1,
    };
    scheduler.tasks(&tasks, Progress { first: 0, passed: 0, pending: TRUE, branches: 0 });
    Code { steps: scheduler.steps, ..scheduler.code }
}

fn task(graph: &mut Graph, action: &Action, used: &[u32]) -> Task {
    let level = |guard: &Node| u64::BITS - (graph.facts(*guard).scope & low_bits(Facts::MOST_LEVELS)).leading_zeros();
    let at_level = |wanted: usize| {
        action.guards.iter().filter(move |guard| level(guard) == wanted as u32).map(|guard| Gate::Guard(*guard))
    };
    let mut gates: Vec<Gate> = at_level(0).collect();
    for (position, &counter) in action.counters.iter().enumerate() {
        gates.extend([Gate::Counter(counter)].into_iter().chain(at_level(position + 1)));
    }
    let Some(effect) = &action.effect else { return Task { gates, outputs: Vec::new() } };
    let words = used
        .iter()
        .zip(0..)
        .map(|(&bits, word)| target::word(graph, Field { word, shift: 0, bits }, &effect.stores, &action.guards));
    Task { gates, outputs: [effect.id, effect.cost].into_iter().chain(words).collect() }
}

impl Scheduler {
    fn tasks(&mut self, tasks: &[Task], mut at: Progress) {
        let passed = at.passed;
        for group in tasks.chunk_by(|a, b| a.gates.get(passed).is_some() && a.gates.get(passed) == b.gates.get(passed))
        {
            let inside = Progress { passed: passed + 1, ..at };
            with_stack(|| match group[0].gates.get(passed) {
                None => self.finish(&group[0], at.pending),
                Some(&Gate::Counter(counter)) => self.each(counter, group, inside),
                Some(&Gate::Guard(guard)) => self.guarded(guard, group, inside),
            });
            at.first += group.len();
        }
    }

    fn guarded(&mut self, guard: Node, group: &[Task], at: Progress) {
        let pending = self.graph.and(at.pending, guard);
        self.operand(guard);
        if at.branches >= MOST_NESTED_BRANCHES || self.own_work(group, at) <= BRANCH_COST {
            return self.tasks(group, Progress { pending, ..at });
        }
        let (condition, last) = (self.operand(pending), at.first + group.len() - 1);
        self.hoist(group.iter().flat_map(|task| task.needs(at.passed)), |this, node| this.last_need(node) > last);
        let work = self.code.work;
        let steps = self.block(|this| this.tasks(group, Progress { pending: TRUE, branches: at.branches + 1, ..at }));
        self.code.work -= (self.code.work - work) / 2;
        self.push(Step::When(condition, steps));
    }

    fn each(&mut self, counter: Node, group: &[Task], at: Progress) {
        let Inst::Counter { level, count, .. } = self.graph.inst(counter) else { return };
        let (condition, outer) = (self.operand(at.pending), (self.scope, self.repeats));
        let looped = self.block(|this| {
            this.hoist(group.iter().flat_map(|task| task.needs(at.passed)), |_, _| true);
            (this.scope, this.repeats) = (outer.0 | Facts::counter_bit(level), outer.1 * count as usize);
            let register = this.define(counter);
            let steps = this.block(|this| this.tasks(group, Progress { pending: TRUE, ..at }));
            this.push(Step::Each(register, count, steps));
        });
        (self.scope, self.repeats) = outer;
        self.push(Step::When(condition, looped));
    }

    fn finish(&mut self, task: &Task, condition: Node) {
        let condition = self.operand(condition);
        let outputs: Vec<Operand> = task.outputs.iter().map(|&node| self.operand(node)).collect();
        let [id, cost, target @ ..] = &outputs[..] else { return self.push(Step::Fault(condition)) };
        self.code.most_edges += self.repeats;
        self.push(Step::Emit(Emit { condition, id: *id, cost: *cost, target: target.to_vec() }));
    }

    fn last_need(&self, node: Node) -> usize {
        self.last_need.get(node.0 as usize).copied().unwrap_or(0)
    }

    fn is_ready(&self, node: Node) -> bool {
        self.registers.contains_key(&node) || self.graph.value(node).is_some()
    }

    /// The steps that only this group needs, counted until they are more than a branch costs.
    fn own_work(&self, group: &[Task], at: Progress) -> usize {
        let (last, mut work, mut seen) = (at.first + group.len() - 1, 0, HashSet::new());
        for task in group {
            work += if task.outputs.is_empty() { 1 } else { EMIT_COST } + (task.gates.len() - at.passed);
            work += LOOP_COST * task.gates[at.passed..].iter().filter(|gate| matches!(gate, Gate::Counter(_))).count();
            let mut pending: Vec<Node> = if work > BRANCH_COST { return work } else { task.needs(at.passed).collect() };
            while let Some(node) = pending.pop().filter(|_| work <= BRANCH_COST) {
                if !self.is_ready(node) && self.last_need(node) <= last && seen.insert(node) {
                    work += if matches!(self.graph.inst(node), Inst::LoopOut { .. }) { LOOP_COST } else { 1 };
                    pending.extend(self.graph.inputs(node));
                }
            }
        }
        work
    }

    /// Computes now the nodes under `needs` that can be computed here and that `is_wanted` picks.
    fn hoist(&mut self, needs: impl Iterator<Item = Node>, is_wanted: impl Fn(&Self, Node) -> bool) {
        let (mut pending, mut seen): (Vec<Node>, _) = (needs.collect(), HashSet::new());
        while let Some(node) = pending.pop() {
            if self.is_ready(node) || !seen.insert(node) {
                continue;
            }
            if self.graph.facts(node).scope & !self.scope == 0 && is_wanted(self, node) {
                self.operand(node);
            } else if let Inst::LoopOut { id, .. } = self.graph.inst(node)
                && self.scope & Facts::loop_bit(self.graph.loops[id as usize].depth) != 0
            {
                // Inside another loop of its depth, its variables would be taken for that one's.
            } else {
                pending.extend(self.graph.inputs(node));
            }
        }
    }

    fn block(&mut self, fill: impl FnOnce(&mut Self)) -> Vec<Step> {
        let (outer, known) = (std::mem::take(&mut self.steps), self.computed.len());
        fill(self);
        for node in self.computed.drain(known..) {
            self.registers.remove(&node);
        }
        std::mem::replace(&mut self.steps, outer)
    }

    fn push(&mut self, step: Step) {
        self.code.size += 1;
        self.code.work += self.repeats * if matches!(step, Step::Emit(_)) { EMIT_COST } else { 1 };
        self.steps.push(step);
    }

    fn define(&mut self, node: Node) -> Register {
        self.code.registers += 1;
        self.registers.insert(node, self.code.registers - 1);
        self.computed.push(node);
        self.code.registers - 1
    }

    /// The operand for `node`, computed now if it was not yet.
    fn operand(&mut self, node: Node) -> Operand {
        match (self.graph.inst(node), self.registers.get(&node)) {
            (Inst::Const(number), _) => return Operand::Number(number),
            (_, Some(&register)) => return Operand::Register(register),
            (Inst::LoopOut { id, .. }, _) => with_stack(|| self.repeat(id)),
            (inst, _) => {
                let mut inst = with_stack(|| inst.map(|input| self.operand(input)));
                if let Inst::Lookup { table, .. } = &mut inst {
                    *table = self.padded(*table);
                }
                let register = self.define(node);
                self.push(Step::Set(register, inst));
            }
        }
        Operand::Register(self.registers[&node])
    }

    fn padded(&mut self, table: TableId) -> TableId {
        *self.tables.entry(table).or_insert_with(|| {
            let entries = &self.graph.tables[table.0 as usize];
            let padding = std::iter::repeat_n(entries[0], entries.len().next_power_of_two() - entries.len());
            self.code.tables.push(entries.iter().copied().chain(padding).collect());
            TableId(self.code.tables.len() as u32 - 1)
        })
    }

    fn repeat(&mut self, id: u32) {
        let repeated = self.graph.loops[id as usize].clone();
        let (outer, own) = (self.scope, Facts::loop_bit(repeated.depth));
        let firsts: Vec<Operand> = repeated.variables.iter().map(|variable| self.operand(variable.first)).collect();
        self.scope &= !own;
        self.hoist(repeated.variables.iter().map(|variable| variable.next), |_, _| true);
        self.scope |= own;
        let mut variables = Vec::new();
        let steps = self.block(|this| {
            let registers: Vec<Register> =
                repeated.variables.iter().map(|variable| this.define(variable.current)).collect();
            for ((variable, register), first) in repeated.variables.iter().zip(registers).zip(firsts) {
                variables.push(Variable { register, first, next: this.operand(variable.next) });
            }
        });
        self.scope = outer;
        for (result, variable) in self.graph.run_loop(repeated).into_iter().zip(&variables) {
            if !self.is_ready(result) {
                self.registers.insert(result, variable.register);
                self.computed.push(result);
            }
        }
        self.push(Step::Repeat(variables, steps));
    }
}
