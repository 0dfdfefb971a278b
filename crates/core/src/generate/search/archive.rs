//! The best finds so far, however alike they are.

use super::elites::Elite;
use crate::generate::criteria::figures::Figures;
use crate::generate::genome::Genome;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

/// The higher score comes first, then the lower rank among a run's ties, and then the lower genes.
type Key = (Reverse<i64>, usize, Vec<i64>);

#[derive(Clone, Debug)]
pub(crate) struct Archive {
    capacity: usize,
    finds: BTreeMap<Key, Figures>,
}

impl Archive {
    pub fn new(capacity: usize) -> Archive {
        Archive { capacity, finds: BTreeMap::new() }
    }

    pub fn is_full(&self) -> bool {
        self.finds.len() >= self.capacity
    }

    /// Keeps a find if it is among the best, and says whether it has the highest score yet.
    pub fn insert(&mut self, score: i64, genes: &[i64], figures: &Figures) -> bool {
        let is_no_worse = |(last, _): (&Key, _)| (last.0, &last.2[..]) <= (Reverse(score), genes);
        if self.is_full() && self.finds.last_key_value().is_some_and(is_no_worse) {
            return false;
        }
        let is_best = self.finds.first_key_value().is_none_or(|(first, _)| first.0.0 < score);
        self.finds.insert((Reverse(score), 0, genes.to_vec()), *figures);
        if self.finds.len() > self.capacity {
            self.finds.pop_last();
        }
        is_best
    }

    pub fn keep_best(&mut self) {
        self.finds = self.finds.pop_first().into_iter().collect();
    }

    /// Ranks the finds of each score, for diversity. One run's are much alike, so a merge takes each run's first before
    /// any run's second.
    pub fn with_ties_ranked(self) -> Archive {
        let mut previous = None;
        let ranked = |((score, _, genes), figures): (Key, Figures)| {
            let rank = previous.filter(|&(earlier, _)| earlier == score).map_or(0, |(_, rank)| rank + 1);
            previous = Some((score, rank));
            ((score, rank, genes), figures)
        };
        Archive { finds: self.finds.into_iter().map(ranked).collect(), ..self }
    }

    /// Keeps the best of both, and only one of any that have the same canonical form.
    pub fn merge(&mut self, mut more: Archive, genome: &Genome) {
        self.finds.append(&mut more.finds);
        let mut seen = HashSet::new();
        self.finds.retain(|(_, _, genes), _| seen.len() < self.capacity && seen.insert(genome.canonical_form(genes)));
    }

    /// Best first.
    pub fn into_elites(self) -> impl Iterator<Item = Elite> {
        self.finds.into_iter().map(|((score, _, genes), figures)| Elite { score: score.0, genes, figures })
    }
}
