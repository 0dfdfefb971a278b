//! The useful states of one layer as they are found. They go to disk if they are too many to look up in memory.

use std::sync::Mutex;

use super::useful::{Counted, Useful};
use crate::Stop;
use crate::context::Context;
use crate::crew::Lockers;
use crate::index::hash;
use crate::memory::spill::Spilled;
use crate::packed::pile::Pile;

/// A set of this many bytes is always kept in memory.
const SMALL: u64 = 64 << 10;

/// The most states that are written or read at a time.
const PART: usize = 8192;

/// States with counts, as they lie in memory, but on disk. A state may come more than once.
pub(super) struct Overflow {
    /// The number of states in each part, and its words: the states, then the counts.
    parts: Vec<(usize, Spilled)>,
    limbs: usize,
}

/// The useful states of one layer.
pub(super) enum Found {
    InMemory(Useful),
    OnDisk(Overflow),
}

pub(super) struct Hits {
    lanes: Lockers<Counted>,
    overflow: Mutex<Vec<(usize, Spilled)>>,
    pub limbs: usize,
}

/// Whether a set of `states` takes no more than a quarter of the budget, along with the parts that it is made from.
fn fits(context: &Context, states: usize, limbs: usize) -> bool {
    let bytes = Useful::bytes(context, states as u64, limbs);
    bytes <= SMALL || context.budget.within(bytes * 2, 2)
}

impl Hits {
    pub fn new(context: &Context) -> Hits {
        Hits { lanes: Lockers::empty(context.lanes), overflow: Mutex::default(), limbs: 0 }
    }

    /// Whether these states would make a set that fits in memory.
    pub fn could_hold(context: &Context, states: &[u64]) -> bool {
        fits(context, states.len() / context.words, 0)
    }

    /// Lets `add` append to what a lane has found.
    pub fn add(&self, context: &Context, lane: usize, add: impl FnOnce(&mut Counted)) -> Result<(), Stop> {
        let hits = &mut *self.lanes.lock(lane);
        add(hits);
        let states = hits.states.len() / context.words;
        match context.spill.limit {
            _ if fits(context, states * context.lanes, self.limbs) => Ok(()),
            0 => Ok(context.budget.afford(Useful::bytes(context, states as u64, self.limbs) * 2)?),
            _ => self.spill(context, std::mem::take(hits)),
        }
    }

    fn spill(&self, context: &Context, hits: Counted) -> Result<(), Stop> {
        for (at, states) in hits.states.chunks(PART * context.words).enumerate() {
            let count = states.len() / context.words;
            let counts = &hits.counts[at * PART * self.limbs..][..count * self.limbs];
            let bytes: Vec<u8> = states.iter().chain(counts).flat_map(|word| word.to_le_bytes()).collect();
            let part = (count, context.spill.write(&bytes)?);
            self.overflow.lock().unwrap().push(part);
        }
        Ok(())
    }

    /// Takes all that has been found.
    pub fn finish(&mut self, context: &Context) -> Result<Found, Stop> {
        let parts: Vec<Counted> = self.lanes.iter_mut().map(std::mem::take).collect();
        if self.overflow.get_mut().unwrap().is_empty() {
            return Ok(Found::InMemory(Useful::new(context, parts, self.limbs)?));
        }
        parts.into_iter().try_for_each(|part| self.spill(context, part))?;
        let parts = std::mem::take(self.overflow.get_mut().unwrap());
        Ok(Found::OnDisk(Overflow { parts, limbs: self.limbs }))
    }
}

impl Overflow {
    /// Turns are by hash, so that all the copies of a state meet in one and become one.
    fn in_turns(&self, context: &Context, mut each: impl FnMut(&Useful) -> Result<(), Stop>) -> Result<(), Stop> {
        let (words, limbs) = (context.words, self.limbs);
        let total: usize = self.parts.iter().map(|(states, _)| states).sum();
        let turns = (1..=total).find(|&turns| fits(context, total / turns, limbs)).unwrap_or(1) as u64;
        let (mut bytes, mut part) = (Vec::new(), Vec::new());
        for turn in 0..turns {
            let mut chosen = Counted::default();
            for (states, spilled) in &self.parts {
                bytes.resize(states * (words + limbs) * 8, 0);
                spilled.read(0, &mut bytes)?;
                part.clear();
                part.extend(bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes));
                let (states, counts) = part.split_at(states * words);
                // The hash of a hash, because a set's table and filter count on all the bits of the plain one.
                let is_chosen = |(_, state): &(usize, &[u64])| hash(&[hash(state)]) % turns == turn;
                for (at, state) in states.chunks_exact(words).enumerate().filter(is_chosen) {
                    chosen.states.extend_from_slice(state);
                    chosen.counts.extend_from_slice(&counts[at * limbs..][..limbs]);
                }
            }
            each(&Useful::new(context, vec![chosen], limbs)?)?;
        }
        Ok(())
    }
}

impl Found {
    pub fn in_memory(&self) -> Option<&Useful> {
        match self {
            Found::InMemory(useful) => Some(useful),
            Found::OnDisk(_) => None,
        }
    }

    /// Calls `each` with sets that fit in memory and add up to the whole.
    pub fn in_turns(&self, context: &Context, mut each: impl FnMut(&Useful) -> Result<(), Stop>) -> Result<(), Stop> {
        match self {
            Found::InMemory(useful) => each(useful),
            Found::OnDisk(overflow) => overflow.in_turns(context, each),
        }
    }

    /// The states alone, and the most limbs that a count needs.
    pub fn states(&self, context: &Context) -> Result<(Pile, usize), Stop> {
        let (mut pile, mut limbs) = (Pile::default(), 0);
        self.in_turns(context, |useful| {
            let part = Pile::of(context, useful.states());
            // Small sets stay loose, since compressing them would cost time and ask the space for its ranking.
            let small = context.budget.used() <= 8 << 20 && context.budget.within(context.budget.used(), 2);
            pile.append(context, if small || part.len() < 64 { part } else { part.packed(context)? });
            limbs = limbs.max(useful.limbs);
            Ok(())
        })?;
        Ok((pile, limbs))
    }
}
