//! An incremental breadth-first search for puzzles that have at most 64 states over all their candidates.
//!
//! The layers of such a maze hold a state or two, too few to pay for a call of the compiled moves. This caches the
//! adjacency matrix, with a word for each row, and calls the moves once, on the states that read what has changed. The
//! search is then a bitboard flood fill (Browne, "Bitboard Methods for Games", 2014) over that matrix.
//!
//! It is kept beside [`SmallBfs`](super::small_bfs::SmallBfs) because it pays. Measured in the same way, a candidate
//! takes 8.8k instructions in place of 20k in `cast-disk`, and 20k for 27k in `rook-jumping`. It loses in `tilt`, with
//! 47k for 38k.

use super::small_bfs::Solutions;
use crate::generate::bits::ones;
use unmaze_compile::Program;
use unmaze_search::{Edges, Space};

pub(super) const MAX_STATES: usize = 64;
/// A state indexes a table, and so may have only so many bits.
const MAX_BITS: u32 = 12;
const UNKNOWN: u8 = u8::MAX;

/// The successors of each state, and the program's data for which they hold.
#[derive(Clone)]
struct Adjacency {
    data: Vec<i64>,
    successors: [u64; MAX_STATES],
}

/// One candidate's graph. A set of states is a word, with a bit for each id.
pub(super) struct Matrix {
    start: u8,
    goals: u64,
    pub successors: [u64; MAX_STATES],
}

impl Matrix {
    /// Counts the shortest solutions, and also gives the number of states that it reached.
    pub fn search(&self, max_length: u64) -> (Solutions, u64) {
        let Matrix { start, goals, ref successors } = *self;
        let (mut layers, mut length) = ([0; MAX_STATES + 1], 0);
        // `tied` holds the states that have several shortest routes.
        let (mut layer, mut seen, mut tied) = (1u64 << start, 1u64 << start, 0u64);
        while layer & goals == 0 {
            if layer == 0 || length as u64 == max_length {
                return (Solutions::None, seen.count_ones().into());
            }
            let mut next = 0;
            for from in ones(layer) {
                let targets = successors[from] & !seen;
                tied |= targets & (next | (tied >> from & 1).wrapping_neg());
                next |= targets;
            }
            (layers[length], length) = (layer, length + 1);
            (layer, seen) = (next, seen | next);
        }
        let mut count = (layer & goals).count_ones().into();
        if tied & layer & goals != 0 {
            // Counts the routes backward from the goals.
            let (mut route_counts, mut on_route) = ([1u64; MAX_STATES], layer & goals);
            for &layer in layers[..length].iter().rev() {
                let next = std::mem::take(&mut on_route);
                for from in ones(layer).filter(|&from| successors[from] & next != 0) {
                    route_counts[from] = ones(successors[from] & next).map(|to| route_counts[to]).sum();
                    on_route |= 1 << from;
                }
            }
            count = route_counts[usize::from(start)];
        }
        (Solutions::Shortest { length: length as u64, count }, seen.count_ones().into())
    }
}

pub(super) struct BitboardBfs {
    /// Every state that any candidate has had, by its id.
    states: Vec<u64>,
    /// The id of each packed state, or [`UNKNOWN`].
    ids: Vec<u8>,
    /// Which states are goals, if that is known, and whether it is the same for every candidate.
    goals: Option<u64>,
    is_goal_fixed: bool,
    /// The states whose moves read each word of the data.
    readers: Vec<u64>,
    /// The states whose moves may read any of it.
    always_stale: u64,
    /// For the last candidate, and for the one that it came from. The next is most likely a mutation of one of them.
    cache: [Adjacency; 2],
    /// The states that are not in the cache yet.
    unexpanded: u64,
    batch: Vec<u64>,
    edges: Edges,
    goal_ids: Vec<u32>,
}

impl BitboardBfs {
    /// `None` if the program's states have too many bits.
    pub fn new(program: &Program, is_goal_fixed: bool) -> Option<BitboardBfs> {
        if program.words() != 1 || program.bits() > MAX_BITS {
            return None;
        }
        Some(BitboardBfs {
            states: Vec::new(),
            ids: vec![UNKNOWN; 1 << program.bits()],
            goals: None,
            is_goal_fixed,
            readers: vec![0; program.data().len()],
            always_stale: 0,
            cache: [(); 2].map(|()| Adjacency { data: program.data().to_vec(), successors: [0; MAX_STATES] }),
            unexpanded: 0,
            batch: Vec::new(),
            edges: Edges::default(),
            goal_ids: Vec::new(),
        })
    }

    /// The graph of a program whose moves all cost 1.
    ///
    /// It gives up at too many states, at parallel edges, or at a fault, whose state may be unreachable.
    pub fn matrix(&mut self, program: &Program) -> Option<Matrix> {
        let start = self.insert(program, program.first_state()[0])?;
        let (current, goals) = (self.update(program)?, self.goals(program)?);
        Some(Matrix { start, goals, successors: self.cache[current].successors })
    }

    /// The states that have ids so far.
    pub fn known(&self) -> usize {
        self.states.len()
    }

    /// The states whose moves may read a word of the data.
    pub fn readers(&self, word: usize) -> u64 {
        self.readers[word] | self.always_stale
    }

    /// The id of a state, which may be new.
    fn insert(&mut self, program: &Program, state: u64) -> Option<u8> {
        if self.ids[state as usize] == UNKNOWN {
            let id = self.states.len();
            if id == MAX_STATES {
                return None;
            }
            match program.reads(&[state]) {
                Some(words) => words.into_iter().for_each(|word| self.readers[word] |= 1 << id),
                None => self.always_stale |= 1 << id,
            }
            self.ids[state as usize] = id as u8;
            self.states.push(state);
            (self.goals, self.unexpanded) = (None, self.unexpanded | 1 << id);
        }
        Some(self.ids[state as usize])
    }

    /// Makes the program's matrix from the nearer of the two in the cache, and says where it is: in place of the other.
    fn update(&mut self, program: &Program) -> Option<usize> {
        let stale_states = |adjacency: &Adjacency| {
            let words = adjacency.data.iter().zip(program.data()).zip(&self.readers);
            words.fold(self.always_stale, |stale, ((old, new), readers)| {
                stale | readers & u64::from(old != new).wrapping_neg()
            })
        };
        let stale = self.cache.each_ref().map(stale_states);
        let nearer = usize::from(stale[1].count_ones() < stale[0].count_ones());
        let (current, mut stale, mut has_grown) = (1 - nearer, stale[nearer], false);
        self.cache[current].successors = self.cache[nearer].successors;
        self.cache[current].data.copy_from_slice(program.data());
        loop {
            has_grown |= self.unexpanded != 0;
            stale |= std::mem::take(&mut self.unexpanded);
            if self.expand(program, stale, current)? {
                break;
            }
            for target in std::mem::take(&mut self.edges.targets) {
                self.insert(program, target)?;
            }
        }
        if has_grown {
            self.cache[nearer] = self.cache[current].clone();
        }
        Some(current)
    }

    /// Finds the successors of some states, and says whether all of those have ids.
    fn expand(&mut self, program: &Program, states: u64, current: usize) -> Option<bool> {
        let (successors, mut sources) = (&mut self.cache[current].successors, [0u8; MAX_STATES]);
        self.batch.clear();
        for from in ones(states) {
            (sources[self.batch.len()], successors[from]) = (from as u8, 0);
            self.batch.push(self.states[from]);
        }
        self.edges.clear();
        program.edges(&self.batch, &mut self.edges).ok()?;
        // The ids are joined by OR, which gives UNKNOWN only if one of them is.
        let (mut parallel, mut joined_ids) = (0, 0);
        for (edge, &target) in self.edges.edges.iter().zip(&self.edges.targets) {
            let (from, id) = (sources[edge.from as usize], self.ids[target as usize]);
            let (row, to) = (&mut successors[usize::from(from)], 1 << (id % MAX_STATES as u8));
            parallel |= *row & to;
            *row |= to;
            joined_ids |= id;
        }
        let are_known = joined_ids != UNKNOWN;
        if are_known && parallel != 0 { None } else { Some(are_known) }
    }

    fn goals(&mut self, program: &Program) -> Option<u64> {
        if self.goals.is_none() || !self.is_goal_fixed {
            self.goal_ids.clear();
            program.goals(&self.states, &mut self.goal_ids).ok()?;
            self.goals = Some(self.goal_ids.iter().fold(0, |goals, id| goals | 1 << id));
        }
        self.goals
    }
}
