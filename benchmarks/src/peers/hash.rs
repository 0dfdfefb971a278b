//! A careful search by hand, on one thread: open addressing, batched probes, and old layers forgotten where possible.

use super::puzzles::{Census, Puzzle, Returns};

/// The states to expand before their successors are looked up, so that the cache misses overlap.
const BATCH: usize = 32;

pub struct Hash;

impl Census for Hash {
    fn count<P: Puzzle>(puzzle: P, depth: Option<u32>) -> usize {
        let (mut previous, mut layer) = (Vec::new(), vec![puzzle.start()]);
        let (mut seen, mut total, mut successors) = (Set::with_room(1), 1, Vec::new());
        seen.add_all(&layer, |_| {});
        for _ in 0..depth.unwrap_or(u32::MAX) {
            if P::RETURNS != Returns::Anywhere {
                drop(seen);
                let kept = if P::RETURNS == Returns::OneBack { [&previous[..], &layer] } else { [&[][..]; 2] };
                seen = Set::with_room(kept[0].len() + kept[1].len() + layer.len());
                kept.iter().flat_map(|states| states.chunks(4 * BATCH)).for_each(|states| seen.add_all(states, |_| {}));
            }
            let mut next = previous;
            next.clear();
            for states in layer.chunks(BATCH) {
                successors.clear();
                states.iter().for_each(|&state| puzzle.successors(state, |found| successors.push(found)));
                seen.add_all(&successors, |new| next.push(new));
            }
            if next.is_empty() {
                break;
            }
            total += next.len();
            (previous, layer) = (layer, next);
        }
        total
    }
}

/// Holds each state's complement, so that zero marks an empty slot. No state is all ones.
struct Set {
    slots: Vec<u64>,
    used: usize,
}

impl Set {
    fn with_room(states: usize) -> Set {
        Set { slots: vec![0; (states * 3 / 2).next_power_of_two().max(1024)], used: 0 }
    }

    fn home(&self, state: u64) -> usize {
        let mixed = (state ^ state >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed >> (64 - self.slots.len().trailing_zeros())) as usize
    }

    fn add_all(&mut self, states: &[u64], mut on_new: impl FnMut(u64)) {
        while 4 * (self.used + states.len()) > 3 * self.slots.len() {
            let old = std::mem::replace(self, Set::with_room(self.slots.len()));
            old.slots.iter().filter(|&&slot| slot != 0).for_each(|slot| _ = self.add(!slot));
        }
        states.iter().for_each(|&state| prefetch(&self.slots[self.home(state)]));
        states.iter().filter(|&&state| self.add(state)).for_each(|&state| on_new(state));
    }

    fn add(&mut self, state: u64) -> bool {
        let mut slot = self.home(state);
        while self.slots[slot] != !state {
            if self.slots[slot] == 0 {
                self.slots[slot] = !state;
                self.used += 1;
                return true;
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        false
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
fn prefetch(slot: &u64) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing that a program can see.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(slot).cast()) }
}

#[cfg(not(target_arch = "x86_64"))]
fn prefetch(slot: &u64) {
    std::hint::black_box(*slot);
}
