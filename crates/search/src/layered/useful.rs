//! A set of states that is quick to miss in, each with its number of routes to the target.

use std::sync::Mutex;

use crate::Stop;
use crate::context::Context;
use crate::index::{Index, hash};
use crate::memory::budget::Claim;
use crate::packed::pile::Pile;
use crate::store::table::for_width;

/// States, and a count for each. A count is `limbs` words, lowest first; with no limbs there are no counts.
#[derive(Default)]
pub(super) struct Counted {
    pub states: Vec<u64>,
    pub counts: Vec<u64>,
}

pub(super) struct Useful {
    index: Index,
    counts: Vec<u64>,
    pub limbs: usize,
    /// A bit for each state's hash. Nearly all lookups miss, and this ends them in cache and without a mispredict.
    filter: Vec<u64>,
    _claim: Claim,
}

/// Adds `count` to `sum`, which is long enough.
#[inline]
pub(super) fn add_count(sum: &mut [u64], count: &[u64]) {
    let mut carry = false;
    for (at, limb) in sum.iter_mut().enumerate() {
        (*limb, carry) = limb.carrying_add(count.get(at).copied().unwrap_or(0), carry);
    }
}

impl Useful {
    /// The memory for a set of `states`.
    pub fn bytes(context: &Context, states: u64, limbs: usize) -> u64 {
        states * (8 * (context.words + limbs) as u64 + 14) + 256
    }

    /// A state that comes twice has the sum of its counts.
    pub fn new(context: &Context, parts: Vec<Counted>, limbs: usize) -> Result<Useful, Stop> {
        let words = context.words;
        let most: usize = parts.iter().map(|part| part.states.len() / words).sum();
        let bytes = Useful::bytes(context, most as u64, limbs);
        context.budget.allow(if most < u32::MAX as usize { bytes } else { u64::MAX })?;
        let (mut index, mut counts) = (Index::with_capacity(words, most), Vec::with_capacity(most * limbs));
        let mut filter = vec![0; (most / 4).next_power_of_two().max(8)];
        for part in parts {
            for (at, state) in part.states.chunks_exact(words).enumerate() {
                let number = index.add(state) as usize;
                counts.resize(index.len() * limbs, 0);
                add_count(&mut counts[number * limbs..][..limbs], &part.counts[at * limbs..][..limbs]);
                let (word, bits) = filter_bits(state, filter.len());
                filter[word] |= bits;
            }
        }
        let mut useful = Useful { index, counts, limbs, filter, _claim: context.claim(bytes as usize) };
        useful.trim();
        Ok(useful)
    }

    /// A set without counts.
    pub fn of(context: &Context, states: Vec<u64>) -> Result<Useful, Stop> {
        Useful::new(context, vec![Counted { states, counts: Vec::new() }], 0)
    }

    /// Drops the top limb if no count needs it.
    fn trim(&mut self) {
        let limbs = self.limbs;
        if limbs > 1 && self.counts.chunks_exact(limbs).all(|count| count[limbs - 1] == 0) {
            self.counts = self.counts.chunks_exact(limbs).flat_map(|count| &count[..limbs - 1]).copied().collect();
            self.limbs -= 1;
        }
    }

    pub fn len(&self) -> usize {
        self.index.len()
    }

    pub fn states(&self) -> &[u64] {
        self.index.batch(0..self.len())
    }

    /// The states of `pile` that are here.
    pub fn among(&self, context: &Context, pile: &Pile) -> Result<Vec<u64>, Stop> {
        let (words, common) = (context.words, Mutex::new(Vec::new()));
        pile.visit(context, |_, batch| {
            for_width!(words => for state in batch.chunks_exact(words).filter(|state| self.get(state).is_some()) {
                common.lock().unwrap().extend_from_slice(state);
            });
            Ok(())
        })?;
        Ok(common.into_inner().unwrap())
    }

    /// The count of a state, if it is here.
    #[inline(always)]
    pub fn get(&self, state: &[u64]) -> Option<&[u64]> {
        let (word, bits) = filter_bits(state, self.filter.len());
        if self.filter[word] & bits != bits {
            return None;
        }
        Some(&self.counts[self.index.find(state)? as usize * self.limbs..][..self.limbs])
    }
}

#[inline(always)]
fn filter_bits(state: &[u64], words: usize) -> (usize, u64) {
    let hash = hash(state);
    ((hash >> 20) as usize & (words - 1), 1 << (hash >> 58) | 1 << (hash >> 52 & 63))
}
