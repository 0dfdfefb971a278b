//! A search for puzzles that never have more than 64 states, whatever their params.
//!
//! Such a maze is long and thin, so a search by layers spends its time calling the compiled moves on a state or two.
//! This calls them once, on every state that any candidate has had, and then searches with a word for each set of states.

use super::sprint::Finish;
use unmaze_compile::Program;
use unmaze_search::{Edges, Space};

const MOST_STATES: usize = 64;
/// A state indexes a table, and so may have only so many bits.
const MOST_BITS: u32 = 12;
const UNKNOWN: u8 = u8::MAX;

pub(super) struct Bitboard {
    states: Vec<u64>,
    /// The position of each state among those, or [`UNKNOWN`].
    positions: Vec<u8>,
    /// Which are goals, if that is known, and whether it is the same for every candidate.
    goals: Option<u64>,
    is_goal_fixed: bool,
    found: Edges,
    found_goals: Vec<u32>,
}

/// The positions of the ones in a word.
pub(super) fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        first
    })
}

impl Bitboard {
    pub fn new(program: &Program, is_goal_fixed: bool) -> Option<Bitboard> {
        let (states, goals, found, found_goals) = Default::default();
        let positions =
            (program.words() == 1 && program.bits() <= MOST_BITS).then(|| vec![UNKNOWN; 1 << program.bits()])?;
        Some(Bitboard { states, positions, goals, is_goal_fixed, found, found_goals })
    }

    /// Searches a program whose moves all cost 1, and counts the states that a search by layers would meet.
    ///
    /// It gives up if there are too many states, if two moves do the same, or at a fault, which may be out of reach.
    pub fn run(&mut self, program: &Program, max_length: u64) -> Option<(Finish, u64)> {
        let start = self.learn(program.first_state()[0])?;
        let (exits, goals) = (self.exits(program)?, self.goals(program)?);
        let (mut layers, mut length) = ([0; MOST_STATES + 1], 0);
        let (mut layer, mut seen, mut shared) = (1u64 << start, 1u64 << start, 0);
        while layer & goals == 0 {
            if layer == 0 || length as u64 == max_length {
                return Some((Finish::Unsolved, seen.count_ones().into()));
            }
            let mut next = 0;
            for from in members(layer) {
                shared |= next & exits[from];
                next |= exits[from] & !seen;
            }
            (layers[length], length) = (layer, length + 1);
            (layer, seen) = (next, seen | next);
        }
        let mut count = (layer & goals).count_ones().into();
        if shared != 0 {
            let (mut ways, mut useful) = ([1u64; MOST_STATES], layer & goals);
            for &layer in layers[..length].iter().rev() {
                let onward = std::mem::take(&mut useful);
                for from in members(layer).filter(|&from| exits[from] & onward != 0) {
                    ways[from] = members(exits[from] & onward).map(|to| ways[to]).sum();
                    useful |= 1 << from;
                }
            }
            count = ways[usize::from(start)];
        }
        Some((Finish::Solved(length as u64, count), seen.count_ones().into()))
    }

    /// The position of a state, which may be new.
    fn learn(&mut self, state: u64) -> Option<u8> {
        if self.positions[state as usize] == UNKNOWN {
            self.positions[state as usize] = (self.states.len() < MOST_STATES).then_some(self.states.len() as u8)?;
            self.states.push(state);
            self.goals = None;
        }
        Some(self.positions[state as usize])
    }

    /// For each state, those that its moves lead to.
    fn exits(&mut self, program: &Program) -> Option<[u64; MOST_STATES]> {
        loop {
            self.found.clear();
            program.edges(&self.states, &mut self.found).ok()?;
            let (mut exits, mut twice, mut any) = ([0u64; MOST_STATES], 0, 0);
            for (edge, &target) in self.found.edges.iter().zip(&self.found.targets) {
                let position = self.positions[target as usize];
                let (exits, to) = (&mut exits[edge.from as usize % MOST_STATES], 1 << (position % MOST_STATES as u8));
                twice |= *exits & to;
                *exits |= to;
                any |= position;
            }
            if any != UNKNOWN {
                return (twice == 0).then_some(exits);
            }
            std::mem::take(&mut self.found.targets).into_iter().try_for_each(|target| self.learn(target).map(drop))?;
        }
    }

    fn goals(&mut self, program: &Program) -> Option<u64> {
        if self.goals.is_none() || !self.is_goal_fixed {
            self.found_goals.clear();
            program.goals(&self.states, &mut self.found_goals).ok()?;
            self.goals = Some(self.found_goals.iter().fold(0, |goals, position| goals | 1 << position));
        }
        self.goals
    }
}
