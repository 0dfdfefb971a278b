//! What one thread remembers of the states that it has met. It may forget, but is never wrong.

use crate::Space;
use crate::index::{hash, same};
use crate::memory::budget::{Budget, Claim};
use crate::memory::pages::{Words, prefetch};
use std::sync::Arc;

const FIRST_BUCKETS: usize = 64;
/// The entries in a bucket.
const WAYS: usize = 4;
/// More than this saves a pass little, since it forgets the states with the least below them first.
const MOST_BYTES: usize = 256 << 20;

/// A *mark* says how a state was met: the route's length, and below it the pass. It is never 0.
const PASS_BITS: u32 = u16::BITS;

pub(super) struct Recall {
    words: usize,
    /// The words of an entry: a mark or 0, a state and, where the length does not tell it, the number of strides.
    width: usize,
    entries: Words,
    buckets: usize,
    filled: usize,
    pass: u16,
    claim: Claim,
}

impl Recall {
    pub fn new(space: &dyn Space, budget: &Arc<Budget>) -> Recall {
        let (words, buckets) = (space.words(), FIRST_BUCKETS);
        let width = 1 + words + usize::from(space.is_weighted());
        let entries = Words::zeroed(buckets * WAYS * width).unwrap_or_default();
        Recall { words, width, claim: budget.claim(entries.len() * 8), entries, buckets, filled: 0, pass: 1 }
    }

    pub fn begin_pass(&mut self) {
        self.pass = self.pass.checked_add(1).unwrap_or_else(|| {
            self.entries.fill(0);
            self.filled = 0;
            1
        });
    }

    fn bucket(&self, state: &[u64]) -> usize {
        ((u128::from(hash(state)) * self.buckets as u128) >> 64) as usize * WAYS * self.width
    }

    pub fn prefetch(&self, state: &[u64]) {
        prefetch(&self.entries, self.bucket(state));
    }

    /// Notes a route to `state`, and says whether it may be on the first shortest solution.
    ///
    /// It is not if a shorter one is known, or if this pass has met one as long with as many strides: that came first.
    pub fn admits(&mut self, state: &[u64], length: u64, strides: usize) -> bool {
        length.leading_zeros() < PASS_BITS
            || self.note(state, length << PASS_BITS | u64::from(self.pass), strides as u64)
    }

    #[inline]
    fn note(&mut self, state: &[u64], mark: u64, strides: u64) -> bool {
        let (first, words, width) = (self.bucket(state), self.words, self.width);
        let Some(bucket) = self.entries.get_mut(first..first + WAYS * width) else { return true };
        let mut chosen = 0;
        for at in (0..WAYS).map(|way| way * width) {
            let old = bucket[at];
            if old == 0 || same(&bucket[at + 1..], state) {
                let came_first = old == mark && (width == words + 1 || bucket[at + width - 1] == strides);
                if came_first || old != 0 && old >> PASS_BITS < mark >> PASS_BITS {
                    return false;
                }
                self.filled += usize::from(old == 0);
                chosen = at;
                break;
            }
            chosen = if old > bucket[chosen] { at } else { chosen };
        }
        // Where there is no word for the strides, the state takes their place.
        (bucket[chosen], bucket[chosen + width - 1]) = (mark, strides);
        (0..words).for_each(|word| bucket[chosen + 1 + word] = state[word]);
        true
    }

    /// Doubles the table if it is half full and there is memory to spare.
    pub fn make_room(&mut self, budget: &Budget) {
        let (bytes, width) = (self.entries.len() * 8, self.width);
        let is_due = 2 * self.filled > self.buckets * WAYS && 2 * bytes <= MOST_BYTES;
        if !is_due || !budget.within(budget.used() + 2 * bytes as u64, 5) {
            return;
        }
        let Some(larger) = Words::zeroed(2 * self.entries.len()) else { return };
        self.claim.set(2 * bytes);
        let old = std::mem::replace(&mut self.entries, larger);
        (self.buckets, self.filled) = (2 * self.buckets, 0);
        for entry in old.chunks_exact(width).filter(|entry| entry[0] != 0) {
            self.note(&entry[1..=self.words], entry[0], entry[width - 1]);
        }
    }
}
