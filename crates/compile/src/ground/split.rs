//! Splits each action into cases, until every guard is about one slot and every store is a constant.

use super::{Change, Codes, Rule, Slots};
use crate::ir::{Binary, FALSE, Graph, Inst, Node};
use crate::layout::Field;
use crate::lower::Lowered;
use hashbrown::{HashMap, HashSet};
use std::collections::BTreeMap;
use unmaze_lang::limits::with_stack;

/// What is left of an action, for the states whose slots have the allowed codes.
#[derive(Clone)]
struct Case {
    /// A slot that is not named may have any code.
    allowed: BTreeMap<usize, Codes>,
    guards: Vec<Node>,
    stores: Vec<(usize, Node)>,
    /// The instance's number and its cost, unless this is a fault.
    effect: Option<(u32, Node)>,
}

struct Splitter<'a> {
    graph: Graph,
    slots: &'a Slots,
    by_field: HashMap<Field, usize>,
    rules: Vec<Rule>,
    most_rules: usize,
    work_left: usize,
    /// What each node comes to in the case in hand.
    reduced: HashMap<Node, Node>,
}

/// Nothing if a fault is possible, or if there are too many cases.
pub(super) fn rules(
    Lowered { graph, actions, .. }: Lowered,
    slots: &Slots,
    most_rules: usize,
    work: usize,
) -> Option<Vec<Rule>> {
    let by_field = slots.all.iter().enumerate().map(|(position, slot)| (slot.field, position)).collect();
    let mut splitter =
        Splitter { graph, slots, by_field, rules: Vec::new(), most_rules, work_left: work, reduced: HashMap::new() };
    for action in actions {
        let mut case = Case { allowed: BTreeMap::new(), guards: action.guards, stores: Vec::new(), effect: None };
        if let Some(effect) = action.effect {
            case.effect = Some((splitter.graph.value(effect.id)? as u32, effect.cost));
            case.stores = effect
                .stores
                .iter()
                .map(|(field, code)| Some((*splitter.by_field.get(field)?, *code)))
                .collect::<Option<_>>()?;
        }
        splitter.split(case)?;
    }
    Some(splitter.rules)
}

impl Splitter<'_> {
    fn spend(&mut self, work: usize) -> Option<()> {
        self.work_left = self.work_left.checked_sub(work)?;
        (!self.graph.is_overgrown()).then_some(())
    }

    fn allowed(&self, case: &Case, slot: usize) -> Codes {
        case.allowed.get(&slot).copied().unwrap_or_else(|| Codes::below(self.slots.all[slot].size))
    }

    /// The slot that `node` is a function of, if it depends on nothing else.
    fn slot_of(&self, node: Node) -> Option<usize> {
        let Inst::Field(field, _) = self.graph.inst(self.graph.root(node)?) else { return None };
        self.by_field.get(&field).copied()
    }

    fn split(&mut self, mut case: Case) -> Option<()> {
        if !self.settle(&mut case)? {
            return Some(());
        }
        let stores = case.stores.iter().map(|(_, code)| *code).chain(case.effect.map(|(_, cost)| cost));
        let open: Vec<Node> = match case.guards.is_empty() {
            true => stores.filter(|&node| self.graph.value(node).is_none()).collect(),
            false => case.guards.clone(),
        };
        let (slot, classes) = if open.is_empty() {
            // A rule names the code that it replaces.
            match case.stores.iter().find(|(slot, _)| self.allowed(&case, *slot).count() > 1) {
                Some(&(slot, _)) => {
                    (slot, self.allowed(&case, slot).iter().map(|code| Codes::from_iter([code])).collect())
                }
                None => return self.finish(&case),
            }
        } else {
            self.best_split(&case, open)?
        };
        classes.into_iter().try_for_each(|codes| {
            let mut part = case.clone();
            part.allowed.insert(slot, codes);
            with_stack(|| self.split(part))
        })
    }

    /// Simplifies a case until no guard is about one slot alone, and says whether it is possible.
    fn settle(&mut self, case: &mut Case) -> Option<bool> {
        loop {
            self.spend(4 * case.allowed.len() + case.stores.len() + 1)?;
            if !self.narrow_permutations(case) {
                return Some(false);
            }
            self.reduced.clear();
            let (mut guards, mut has_narrowed) = (Vec::new(), false);
            for guard in std::mem::take(&mut case.guards) {
                match self.reduce(guard, case)? {
                    FALSE => return Some(false),
                    guard => self.graph.conjuncts(guard, &mut guards),
                }
            }
            for guard in guards {
                let Some(slot) = self.slot_of(guard) else {
                    case.guards.push(guard);
                    continue;
                };
                let passing: Codes = self
                    .allowed(case, slot)
                    .iter()
                    .filter(|&code| self.graph.value_at(guard, code as usize) != 0)
                    .collect();
                if passing.count() == 0 {
                    return Some(false);
                }
                has_narrowed |= case.allowed.insert(slot, passing) != Some(passing);
            }
            if !has_narrowed {
                return self.reduce_effect(case).map(|()| true);
            }
        }
    }

    fn reduce_effect(&mut self, case: &mut Case) -> Option<()> {
        for (slot, code) in std::mem::take(&mut case.stores) {
            let code = self.reduce(code, case)?;
            let is_own = matches!(self.graph.inst(code), Inst::Field(field, _) if field == self.slots.all[slot].field);
            let stays =
                self.graph.value(code).is_some_and(|code| self.allowed(case, slot).only().map(i64::from) == Some(code));
            case.stores.extend((!is_own && !stays).then_some((slot, code)));
        }
        if let Some((id, cost)) = case.effect {
            case.effect = Some((id, self.reduce(cost, case)?));
        }
        Some(())
    }

    /// In a permutation, a code that one slot has is in no other, and one that only one slot may have is there.
    fn narrow_permutations(&self, case: &mut Case) -> bool {
        for run in self.slots.permutations.iter().cloned() {
            if case.allowed.range(run.clone()).next().is_none() {
                continue;
            }
            let mut all: Vec<Codes> = run.clone().map(|slot| self.allowed(case, slot)).collect();
            for code in 0..all.len() as u32 {
                let mut holders = all.iter_mut().filter(|codes| codes.contains(code));
                match (holders.next(), holders.next()) {
                    (None, _) => return false,
                    (Some(only), None) => *only = Codes::from_iter([code]),
                    _ => {}
                }
            }
            Codes::remove_taken(&mut all);
            if all.iter().any(|codes| codes.count() == 0) {
                return false;
            }
            case.allowed.extend(run.zip(all));
        }
        true
    }

    /// `node`, given what the case allows.
    fn reduce(&mut self, node: Node, case: &Case) -> Option<Node> {
        if self.graph.value(node).is_some() {
            return Some(node);
        }
        if let Some(&reduced) = self.reduced.get(&node) {
            return Some(reduced);
        }
        self.spend(1)?;
        let rebuilt = if self.slot_of(node).is_some() { node } else { with_stack(|| self.rebuild(node, case))? };
        let allowed = self.slot_of(rebuilt).and_then(|slot| case.allowed.get(&slot));
        let mut values =
            allowed.into_iter().flat_map(Codes::iter).map(|code| self.graph.value_at(rebuilt, code as usize));
        let only = values.next().filter(|&first| values.all(|value| value == first));
        let reduced = only.map_or(rebuilt, |value| self.graph.constant(value));
        self.reduced.insert(node, reduced);
        Some(reduced)
    }

    fn rebuild(&mut self, node: Node, case: &Case) -> Option<Node> {
        let inst = self.graph.inst(node);
        match inst {
            Inst::Select(condition, a, b)
                if let Some(truth) = self.reduce(condition, case).map(|known| self.graph.value(known))? =>
            {
                return self.reduce(if truth != 0 { a } else { b }, case);
            }
            Inst::Binary(Binary::And, a, _) if self.reduce(a, case)? == FALSE => return Some(FALSE),
            _ => {}
        }
        let reduced = inst.map(|operand| self.reduce(operand, case));
        reduced
            .operands()
            .all(|operand| operand.is_some())
            .then(|| self.graph.add(reduced.map(|operand| operand.unwrap_or(FALSE))))
    }

    /// The slot that the open nodes use most, and classes of its codes that they cannot tell apart, or nearly.
    fn best_split(&mut self, case: &Case, mut pending: Vec<Node>) -> Option<(usize, Vec<Codes>)> {
        let (mut uses, mut seen) = (BTreeMap::<usize, Vec<Node>>::new(), HashSet::new());
        while let Some(node) = pending.pop() {
            self.spend(1)?;
            match self.slot_of(node) {
                Some(slot) => uses.entry(slot).or_default().push(node),
                None if seen.insert(node) => pending.extend(self.graph.inputs(node)),
                None => {}
            }
        }
        let (slot, mut nodes) = uses.into_iter().rev().max_by_key(|(_, nodes)| nodes.len())?;
        nodes.sort_unstable();
        nodes.dedup();
        // Conditions come first: most branches that they choose between never look at the slot again.
        if nodes.iter().any(|&node| self.graph.facts(node).is_truth()) {
            nodes.retain(|&node| self.graph.facts(node).is_truth());
        }
        let mut classes = BTreeMap::<Vec<i64>, Vec<u32>>::new();
        for code in self.allowed(case, slot).iter() {
            classes
                .entry(nodes.iter().map(|&node| self.graph.value_at(node, code as usize)).collect())
                .or_default()
                .push(code);
        }
        (classes.len() > 1).then(|| (slot, classes.into_values().map(Codes::from_iter).collect()))
    }

    /// Whether a slot's allowed codes are all that it could have, given what the other slots have for certain.
    fn is_implied(&self, case: &Case, slot: usize, codes: &Codes) -> bool {
        let others = self.slots.permutations.iter().filter(|run| run.contains(&slot)).flat_map(|run| run.clone());
        let mut possible = Codes::below(self.slots.all[slot].size);
        others.filter_map(|other| self.allowed(case, other).only()).for_each(|taken| possible.remove(taken));
        codes.count() > 1 && codes.covers(&possible)
    }

    fn finish(&mut self, case: &Case) -> Option<()> {
        let (id, cost) = case.effect?;
        let change = |&(slot, code): &(usize, Node)| {
            let to = u32::try_from(self.graph.value(code)?).ok().filter(|&to| to < self.slots.all[slot].size)?;
            Some(Change { slot, from: self.allowed(case, slot).only()?, to })
        };
        let mut changes = case.stores.iter().map(change).collect::<Option<Vec<_>>>()?;
        changes.sort_unstable();
        let is_needed = |&(&slot, codes): &(&usize, &Codes)| {
            changes.iter().all(|change| change.slot != slot) && !self.is_implied(case, slot, codes)
        };
        let needs = case.allowed.iter().filter(is_needed).map(|(&slot, &codes)| (slot, codes)).collect();
        self.rules.push(Rule { id, cost: u32::try_from(self.graph.value(cost)?).ok()?, needs, changes });
        (self.rules.len() <= self.most_rules).then_some(())
    }
}
