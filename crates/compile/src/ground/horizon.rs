//! Proofs, from the rules, that a search may forget its old layers.

use super::{Change, Codes, Ground, Rule};
use hashbrown::HashMap;
use unmaze_search::Horizon;

impl Ground {
    /// How far back a move can lead.
    pub fn horizon(&self) -> Horizon {
        let variables = self.slots.all.last().map_or(0, |slot| slot.variable + 1);
        if [None].into_iter().chain((0..variables).map(Some)).any(|variable| self.changes_evenly(variable)) {
            Horizon::Graded
        } else if self.is_reversible() {
            Horizon::Reversible
        } else {
            Horizon::Unknown
        }
    }

    /// Whether every rule adds the same amount, other than 0, to the sum of the codes of one variable or of all.
    fn changes_evenly(&self, variable: Option<usize>) -> bool {
        let added = |rule: &Rule| -> i64 {
            let counted = rule
                .changes
                .iter()
                .filter(|change| variable.is_none_or(|variable| self.slots.all[change.slot].variable == variable));
            counted.map(|change| i64::from(change.to) - i64::from(change.from)).sum()
        };
        self.rules
            .first()
            .map(added)
            .is_some_and(|first| first != 0 && self.rules.iter().all(|rule| added(rule) == first))
    }

    /// Whether each rule has one of the same cost that undoes its changes and needs no more.
    fn is_reversible(&self) -> bool {
        let mut by_changes: HashMap<&[Change], Vec<&Rule>> = HashMap::new();
        self.rules.iter().for_each(|rule| by_changes.entry(&rule.changes).or_default().push(rule));
        self.rules.iter().all(|rule| {
            let undone: Vec<Change> = rule.changes.iter().map(Change::undone).collect();
            let is_implied = |(slot, codes): &(usize, Codes)| {
                rule.needs.iter().any(|(own, needed)| own == slot && codes.covers(needed))
            };
            let undoes = |other: &&Rule| other.cost == rule.cost && other.needs.iter().all(is_implied);
            by_changes.get(&undone[..]).is_some_and(|others| others.iter().any(undoes))
        })
    }
}
