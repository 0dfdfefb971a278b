//! Puzzles with published answers, written straight against the trait.

use unmaze_search::{Edges, Fault, Horizon, Ranking, Space};

/// A puzzle whose states are one word and whose moves cost 1.
pub trait Rules: Sync {
    fn start(&self) -> u64;
    fn moves(&self, state: u64, each: impl FnMut(u32, u64));
    fn is_goal(&self, state: u64) -> bool;
    /// How many states there can be, if they are all the numbers below that.
    fn ranks(&self) -> Option<u64> {
        None
    }
    fn horizon(&self) -> Horizon {
        Horizon::Unknown
    }
}

pub struct Puzzle<R>(pub R);

impl<R: Rules> Space for Puzzle<R> {
    fn start(&self) -> Vec<u64> {
        vec![self.0.start()]
    }

    fn words(&self) -> usize {
        1
    }

    fn moves(&self, state: &[u64], out: &mut Edges) -> Result<(), Fault> {
        self.0.moves(state[0], |id, next| out.push(id, &[next]));
        Ok(())
    }

    fn expand(&self, batch: &[u64], out: &mut Vec<u64>) -> Result<(), Fault> {
        batch.iter().for_each(|&state| self.0.moves(state, |_, next| out.push(next)));
        Ok(())
    }

    fn is_goal(&self, state: &[u64]) -> Result<bool, Fault> {
        Ok(self.0.is_goal(state[0]))
    }

    fn ranking(&self) -> Option<&dyn Ranking> {
        self.0.ranks().map(|_| self as _)
    }

    fn horizon(&self) -> Horizon {
        self.0.horizon()
    }
}

impl<R: Rules> Ranking for Puzzle<R> {
    fn size(&self) -> u64 {
        self.0.ranks().unwrap()
    }

    fn rank(&self, _: &mut [u64]) {}

    fn unrank(&self, _: &mut [u64]) {}
}

/// The Tower of Hanoi, with two bits for each disc's peg.
pub struct Hanoi {
    pub discs: u32,
    pub pegs: u64,
}

impl Hanoi {
    fn all_on(&self, peg: u64) -> u64 {
        ((1 << (2 * self.discs)) - 1) / 3 * peg
    }
}

impl Rules for Hanoi {
    fn start(&self) -> u64 {
        0
    }

    fn moves(&self, state: u64, mut each: impl FnMut(u32, u64)) {
        let ones = self.all_on(1);
        let top: [u32; 4] = std::array::from_fn(|peg| {
            let differs = state ^ (ones * peg as u64);
            (!(differs | differs >> 1) & ones).trailing_zeros()
        });
        for (id, (a, b)) in (0..).zip([(0, 1), (0, 2), (1, 2), (0, 3), (1, 3), (2, 3)]) {
            let disc = top[a].min(top[b]);
            if disc < 64 && (b as u64) < self.pegs {
                each(id, state ^ ((a ^ b) as u64) << disc);
            }
        }
    }

    fn is_goal(&self, state: u64) -> bool {
        state == self.all_on(self.pegs - 1)
    }

    fn ranks(&self) -> Option<u64> {
        Some(1 << (2 * self.discs))
    }

    fn horizon(&self) -> Horizon {
        Horizon::Reversible
    }
}

/// Peg solitaire, with a bit for each hole. The first hole starts empty, and must end with the last peg.
pub struct Pegs {
    holes: usize,
    /// For each jump, the holes that must have pegs, and all three of its holes.
    jumps: Vec<(u64, u64)>,
    empty: usize,
}

impl Pegs {
    pub fn new(holes: &[(i32, i32)], empty: usize, lines: &[(i32, i32)]) -> Pegs {
        let bit = |place| holes.iter().position(|&hole| hole == place).map(|at| 1u64 << at);
        let jump = |(row, column): (i32, i32), (down, across): (i32, i32)| {
            let [from, over, to] = [0, 1, 2].map(|step| bit((row + step * down, column + step * across)));
            Some((from? | over?, from? | over? | to?))
        };
        let directions = || lines.iter().flat_map(|&(down, across)| [(down, across), (-down, -across)]);
        let jumps = holes.iter().flat_map(|&hole| directions().filter_map(move |way| jump(hole, way))).collect();
        Pegs { holes: holes.len(), jumps, empty }
    }

    pub fn triangle(side: i32) -> Pegs {
        let holes: Vec<_> = (0..side).flat_map(|row| (0..=row).map(move |column| (row, column))).collect();
        Pegs::new(&holes, 0, &[(0, 1), (1, 0), (1, 1)])
    }
}

impl Rules for Pegs {
    fn start(&self) -> u64 {
        ((1 << self.holes) - 1) ^ 1 << self.empty
    }

    fn moves(&self, state: u64, mut each: impl FnMut(u32, u64)) {
        for (id, &(pegs, line)) in (0..).zip(&self.jumps) {
            if state & line == pegs {
                each(id, state ^ line);
            }
        }
    }

    fn is_goal(&self, state: u64) -> bool {
        state == 1 << self.empty
    }

    fn ranks(&self) -> Option<u64> {
        Some(1 << self.holes)
    }

    fn horizon(&self) -> Horizon {
        Horizon::Graded
    }
}

/// The Doomsday maze: from 2011 to 2012 through +7, /2, *3 and -5, never turning back. It is infinite.
/// A state is the number, times 16, plus 5 times the room, plus the corridor just taken (4 for none).
pub struct Doomsday;

impl Rules for Doomsday {
    fn start(&self) -> u64 {
        2011 * 16 + 4
    }

    fn moves(&self, state: u64, mut each: impl FnMut(u32, u64)) {
        let (number, room, last) = (state as i64 >> 4, state % 16 / 5, state % 16 % 5);
        for (corridor, next) in (0..).zip([number + 7, number / 2, number * 3, number - 5]) {
            let outer = corridor & 2;
            if corridor != last && (room == 1 || room == outer) && (corridor != 1 || number % 2 == 0) {
                each(corridor as u32, (next << 4) as u64 + if room == 1 { outer * 5 } else { 5 } + corridor);
            }
        }
    }

    fn is_goal(&self, state: u64) -> bool {
        state >> 4 == 2012 && state % 16 / 5 == 2
    }
}

/// A track on which each step can be taken in `ways` ways. The goal is `end` steps along, and so is a wall.
pub struct Track {
    pub end: u64,
    pub ways: u32,
}

impl Rules for Track {
    fn start(&self) -> u64 {
        0
    }

    fn moves(&self, state: u64, mut each: impl FnMut(u32, u64)) {
        (0..self.ways).filter(|_| state < self.end).for_each(|id| each(id, state + 1));
    }

    fn is_goal(&self, state: u64) -> bool {
        state == self.end
    }
}
