//! An archive of unlike finds, after MAP-Elites (Mouret and Clune, "Illuminating Search Spaces by Mapping Elites", 2015).
//!
//! Its niches are the bands of difficulty. Across all of them, of two finds with like solutions only the better stays.

use crate::generate::criteria::figures::{DIFFICULTY, Figures};
use crate::generate::problem::Problem;
use crate::generate::signature::Signature;
use std::cmp::Reverse;

#[derive(Clone, Debug)]
pub(crate) struct Elite {
    pub score: i64,
    pub genes: Vec<i64>,
    pub figures: Figures,
}

/// An elite, and what it is compared by.
pub(super) struct Described {
    pub elite: Elite,
    pub signature: Signature,
    /// Its genes up to isometry. Where solutions tie, a mirror image may have another one first.
    pub form: Vec<i64>,
}

/// Best first, and the earlier of equals first.
#[derive(Default)]
pub(super) struct Elites(Vec<Described>);

impl Elites {
    pub fn insert(&mut self, new: Described, problem: &Problem) {
        let band = |it: &Described| problem.options.band_of(it.elite.figures[DIFFICULTY]);
        let is_like = |old: &Described| old.form == new.form || old.signature.is_like(&new.signature);
        let position = self.0.partition_point(|old| old.elite.score >= new.elite.score);
        let (better, own, keep) = (&self.0[..position], band(&new), problem.options.keep);
        // A band may fill in for others that stay empty, so it keeps as many as are wanted in all.
        if better.iter().filter(|old| band(old) == own).count() >= keep || better.iter().any(is_like) {
            return;
        }
        let mut worse = self.0.split_off(position);
        worse.retain(|old| !is_like(old));
        self.0.push(new);
        self.0.append(&mut worse);
        let mut in_band = 0;
        self.0.retain(|it| {
            in_band += usize::from(band(it) == own);
            band(it) != own || in_band <= keep
        });
    }

    /// For each find, how many better ones its band has.
    fn ranks(&self, problem: &Problem) -> Vec<usize> {
        let mut counts = std::collections::HashMap::new();
        let rank = |it: &Described| {
            *counts.entry(problem.options.band_of(it.elite.figures[DIFFICULTY])).and_modify(|n| *n += 1).or_insert(0)
        };
        self.0.iter().map(rank).collect()
    }

    /// Whether there are enough finds, and one in every band.
    pub fn is_full(&self, problem: &Problem) -> bool {
        let filled = self.ranks(problem).into_iter().filter(|&rank| rank == 0).count();
        self.0.len() >= problem.options.keep && filled as u64 == problem.options.bands()
    }

    /// The best of each band, then the second best, and so on, until there are enough.
    pub fn best(&self, problem: &Problem) -> Vec<Elite> {
        let mut ranked: Vec<(usize, &Described)> = self.ranks(problem).into_iter().zip(&self.0).collect();
        ranked.sort_by_key(|(rank, it)| (*rank, Reverse(it.elite.score)));
        ranked.into_iter().take(problem.options.keep).map(|(_, it)| it.elite.clone()).collect()
    }
}
