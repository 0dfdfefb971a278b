//! A hash set of whole states, with linear probing. A slot of zeros is empty.

use super::Sink;
use crate::Stop;
use crate::context::{BATCH, Context};
use crate::index::{hash, same};
use crate::memory::budget::Claim;
use crate::memory::pages::{Words, prefetch};

/// The states whose slots are fetched together, before any is looked at.
const GROUP: usize = 64;

/// A table with fewer slots than this stays in cache, where short probes matter more than memory.
const CACHED: usize = 1 << 14;

/// Runs `$body` with `$words` as a constant for the common widths, so that its loops over words unroll.
macro_rules! for_width {
    ($words:ident => $body:expr) => {
        match $words {
            1 => {
                let $words = 1;
                $body
            }
            2 => {
                let $words = 2;
                $body
            }
            3 => {
                let $words = 3;
                $body
            }
            _ => $body,
        }
    };
}
pub(crate) use for_width;

pub(super) struct Table {
    slots: Words,
    capacity: usize,
    /// The capacity with which the table starts, when it is first used.
    first_capacity: usize,
    len: usize,
    /// Whether the state of all zeros is in the set.
    has_zero: bool,
    words: usize,
    claim: Claim,
}

#[inline(always)]
fn home(state: &[u64], capacity: usize) -> usize {
    ((u128::from(hash(state)) * capacity as u128) >> 64) as usize
}

#[inline(always)]
fn is_zero(state: &[u64]) -> bool {
    state.iter().fold(0, |all, word| all | word) == 0
}

/// Puts a state other than zero in the first free slot from `at`, unless it is there already.
#[inline(always)]
fn place(slots: &mut [u64], words: usize, at: usize, state: &[u64]) -> bool {
    let mut at = at * words;
    loop {
        let slot = &mut slots[at..at + words];
        if same(slot, state) {
            return false;
        }
        if is_zero(slot) {
            slot.copy_from_slice(state);
            return true;
        }
        at = if at + words == slots.len() { 0 } else { at + words };
    }
}

impl Table {
    pub fn new(context: &Context, capacity: usize) -> Table {
        let (slots, claim, words) = (Words::default(), context.claim(0), context.words);
        Table { slots, capacity: 0, first_capacity: capacity.max(4 * GROUP), len: 0, has_zero: false, words, claim }
    }

    /// Adds the states, moves those that were new to the front, and returns them.
    pub fn insert<'s>(&mut self, context: &Context, states: &'s mut [u64]) -> Result<&'s [u64], Stop> {
        let (words, mut kept) = (self.words, 0);
        for start in (0..states.len()).step_by(GROUP * words) {
            let quarters = if self.capacity < CACHED { 1 } else { 3 };
            if self.len + GROUP > self.capacity / 4 * quarters {
                self.grow(context)?;
            }
            kept = for_width!(words => self.insert_group(words, states, start, kept));
        }
        Ok(&states[..kept])
    }

    #[inline(always)]
    fn insert_group(&mut self, words: usize, states: &mut [u64], start: usize, mut kept: usize) -> usize {
        let (slots, kept_before) = (&mut *self.slots, kept);
        let (mut homes, count) = ([0; GROUP], GROUP.min((states.len() - start) / words));
        for (slot, state) in homes.iter_mut().zip(states[start..].chunks_exact(words)) {
            *slot = home(state, self.capacity);
            prefetch(slots, *slot * words);
            if words > 2 {
                prefetch(slots, *slot * words + 8);
            }
        }
        for (number, &home) in homes[..count].iter().enumerate() {
            let at = start + number * words;
            let state = &states[at..at + words];
            let is_new = if is_zero(state) {
                !std::mem::replace(&mut self.has_zero, true)
            } else {
                place(slots, words, home, state)
            };
            if is_new {
                states.copy_within(at..at + words, kept);
                kept += words;
            }
        }
        self.len += (kept - kept_before) / words;
        kept
    }

    /// Slots are in order of hash in both tables, so this reads and writes memory in order.
    fn grow(&mut self, context: &Context) -> Result<(), Stop> {
        let words = self.words;
        let capacity = self.first_capacity.max(self.capacity * if self.capacity < CACHED { 4 } else { 2 });
        let mut slots = Words::zeroed(capacity * words).ok_or_else(|| context.budget.reached())?;
        self.claim.set(capacity * words * 8);
        let new = &mut *slots;
        for chunk in self.slots.chunks_mut(BATCH * words) {
            for_width!(words => for state in occupied(chunk, words).chunks_exact(words) {
                place(new, words, home(state, capacity), state);
            });
        }
        (self.slots, self.capacity) = (slots, capacity);
        Ok(())
    }

    /// Empties the table, and keeps its memory only if it was well used.
    pub fn clear(&mut self) {
        if self.len * 8 < self.capacity && self.capacity > 16 * GROUP {
            self.release();
        } else if self.len > 0 {
            self.slots.fill(0);
        }
        (self.len, self.has_zero) = (0, false);
    }

    fn release(&mut self) {
        (self.slots, self.capacity, self.first_capacity) = (Words::default(), 0, 4 * GROUP);
        self.claim.set(0);
    }

    pub fn drain(&mut self, sink: Sink) -> Result<(), Stop> {
        let words = self.words;
        if std::mem::take(&mut self.has_zero) {
            sink(&mut vec![0; words])?;
        }
        self.slots.chunks_mut(8 * BATCH * words).try_for_each(|chunk| sink(occupied(chunk, words)))?;
        self.len = 0;
        self.release();
        Ok(())
    }
}

/// Moves the states among these slots to the front, and returns them.
#[inline(always)]
fn occupied(slots: &mut [u64], words: usize) -> &mut [u64] {
    let mut kept = 0;
    for number in 0..slots.len() / words {
        let slot = number * words..(number + 1) * words;
        let used = !is_zero(&slots[slot.clone()]);
        slots.copy_within(slot, kept);
        kept += words * usize::from(used);
    }
    &mut slots[..kept]
}
