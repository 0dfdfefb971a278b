//! What one thread remembers of the states that it has met. It may forget, but is never wrong.

use crate::index::{hash, same};
use crate::memory::budget::{Budget, Claim};
use crate::memory::pages::{Words, prefetch};
use std::sync::Arc;

const FIRST_BUCKETS: usize = 64;
/// The entries in a bucket.
const WAYS: usize = 4;
/// More than this saves a pass little, since it forgets the states with the least below them first.
const MOST_BYTES: usize = 256 << 20;

/// How a state was met: the route's length, then the pass, then the number of strides. It is never 0.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Mark(u64);

impl Mark {
    fn length(self) -> u64 {
        self.0 >> 32
    }
}

pub(super) struct Recall {
    words: usize,
    /// Each is a mark, or 0, and then a state.
    entries: Words,
    buckets: usize,
    filled: usize,
    pass: u16,
    claim: Claim,
}

impl Recall {
    pub fn new(words: usize, budget: &Arc<Budget>) -> Recall {
        let buckets = FIRST_BUCKETS;
        let entries = Words::zeroed(buckets * WAYS * (words + 1)).unwrap_or_default();
        Recall { words, claim: budget.claim(entries.len() * 8), entries, buckets, filled: 0, pass: 1 }
    }

    pub fn begin_pass(&mut self) {
        self.pass = self.pass.checked_add(1).unwrap_or_else(|| {
            self.entries.fill(0);
            self.filled = 0;
            1
        });
    }

    fn bucket(&self, state: &[u64]) -> usize {
        ((u128::from(hash(state)) * self.buckets as u128) >> 64) as usize * WAYS * (self.words + 1)
    }

    pub fn prefetch(&self, state: &[u64]) {
        prefetch(&self.entries, self.bucket(state));
    }

    /// Notes a route to `state`, and says whether it may be on the first shortest solution.
    ///
    /// It is not if a shorter one is known, or if this pass has met one as long with as many strides: that came first.
    pub fn admits(&mut self, state: &[u64], length: u64, strides: usize) -> bool {
        length > u32::MAX.into()
            || self.note(state, Mark(length << 32 | u64::from(self.pass) << 16 | u64::from(strides as u16)))
    }

    #[inline]
    fn note(&mut self, state: &[u64], mark: Mark) -> bool {
        let (first, width) = (self.bucket(state), self.words + 1);
        let Some(bucket) = self.entries.get_mut(first..first + WAYS * width) else { return true };
        let mut longest = 0;
        for at in (0..WAYS).map(|way| way * width) {
            let old = Mark(bucket[at]);
            if old.0 == 0 {
                self.filled += 1;
                longest = at;
                break;
            }
            if same(&bucket[at + 1..], state) {
                let is_new = old != mark && old.length() >= mark.length();
                bucket[at] = if is_new { mark.0 } else { old.0 };
                return is_new;
            }
            longest = if old.0 > bucket[longest] { at } else { longest };
        }
        bucket[longest] = mark.0;
        bucket[longest + 1..].iter_mut().zip(state).for_each(|(kept, word)| *kept = *word);
        true
    }

    /// Doubles the table if it is half full and there is memory to spare.
    pub fn make_room(&mut self, budget: &Budget) {
        let (bytes, width) = (self.entries.len() * 8, self.words + 1);
        let is_due = 2 * self.filled > self.buckets * WAYS && 2 * bytes <= MOST_BYTES;
        if !is_due || !budget.within(budget.used() + 2 * bytes as u64, 5) {
            return;
        }
        let Some(larger) = Words::zeroed(2 * self.entries.len()) else { return };
        self.claim.set(2 * bytes);
        let old = std::mem::replace(&mut self.entries, larger);
        (self.buckets, self.filled) = (2 * self.buckets, 0);
        for entry in old.chunks_exact(width).filter(|entry| entry[0] != 0) {
            self.note(&entry[1..], Mark(entry[0]));
        }
    }
}
