//! Gives states consecutive numbers.

use hashbrown::HashTable;

/// A hash of a state that is the same in every release and on every machine.
#[inline(always)]
pub(crate) fn hash(state: &[u64]) -> u64 {
    state.iter().fold(0x243F_6A88_85A3_08D3, |hash, word| {
        let product = u128::from(hash ^ word) * 0x9E37_79B9_7F4A_7C15;
        ((product >> 64) as u64 ^ product as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93)
    })
}

/// A set of fewer than 2^32 states, numbered in the order of their arrival.
#[derive(Clone, Debug)]
pub(crate) struct Index {
    words: usize,
    states: Vec<u64>,
    table: HashTable<u32>,
}

#[inline(always)]
fn nth(states: &[u64], words: usize, number: u32) -> &[u64] {
    &states[number as usize * words..][..words]
}

/// Slices compare by a call to `memcmp`, which is slow for a word or two.
#[inline(always)]
pub(crate) fn same(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).all(|(a, b)| a == b)
}

impl Index {
    pub fn new(words: usize) -> Self {
        Index { words, states: Vec::new(), table: HashTable::new() }
    }

    pub fn len(&self) -> usize {
        self.table.len()
    }

    pub fn state(&self, number: u32) -> &[u64] {
        nth(&self.states, self.words, number)
    }

    /// The states with these numbers, as a batch.
    pub fn batch(&self, numbers: std::ops::Range<usize>) -> &[u64] {
        &self.states[numbers.start * self.words..numbers.end * self.words]
    }

    #[inline]
    pub fn find(&self, state: &[u64]) -> Option<u32> {
        self.table.find(hash(state), |&number| same(self.state(number), state)).copied()
    }

    /// The state's number, which is `len()` if it is new.
    #[inline]
    pub fn add(&mut self, state: &[u64]) -> u32 {
        self.find(state).unwrap_or_else(|| {
            let number = self.len() as u32;
            self.states.extend_from_slice(state);
            self.table.insert_unique(hash(state), number, |&other| hash(nth(&self.states, self.words, other)));
            number
        })
    }

    /// Forgets the states numbered `len` and up.
    pub fn truncate(&mut self, len: usize) {
        self.table.retain(|number| (*number as usize) < len);
        self.states.truncate(len * self.words);
    }

    /// The memory in use, with room for the table to double.
    pub fn bytes(&self) -> u64 {
        (self.states.len() * 8 + self.table.allocation_size() * 3) as u64
    }
}
