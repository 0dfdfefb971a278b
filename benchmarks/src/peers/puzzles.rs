//! Puzzles packed into one word by hand. Every general search gets these same moves, so only the searches differ.

use crate::Result;

/// Which earlier states a move can lead to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Returns {
    Anywhere,
    /// Moves can be undone, so only to the same distance from the start, or one less.
    OneBack,
    Never,
}

pub trait Puzzle: Send + Sync + 'static {
    const RETURNS: Returns;
    fn start(&self) -> u64;
    fn successors(&self, state: u64, found: impl FnMut(u64));
}

/// A way to count the states within `depth` moves of the start, or all of them.
pub trait Census {
    fn count<P: Puzzle>(puzzle: P, depth: Option<u32>) -> usize;
}

/// Takes a puzzle's name and then its size.
pub fn main<C: Census>(args: &[String]) -> Result<()> {
    let (name, sizes) = args.split_first().ok_or("name a puzzle")?;
    let sizes = sizes.iter().map(|size| size.parse()).collect::<std::result::Result<Vec<u32>, _>>()?;
    let states = match (name.as_str(), &sizes[..]) {
        ("doomsday", &[depth @ ..=56]) => C::count(Doomsday, Some(depth)),
        ("hanoi", &[discs @ 1..=16]) => C::count(Hanoi { discs }, None),
        ("pancakes", &[n @ 1..=15]) => C::count(Pancakes { n }, None),
        ("tiles", &[width @ 1..=15, height @ 1..=15]) if width * height <= 15 => {
            C::count(Tiles { width, height }, None)
        }
        ("pegs", [] | [_]) => C::count(Pegs, sizes.first().copied()),
        _ => return Err(format!("no such puzzle or size: {}", args.join(" ")).into()),
    };
    println!("{{\"states\":{states}}}");
    Ok(())
}

/// The number, then 2 bits for the room, then 3 for the last corridor.
struct Doomsday;

impl Puzzle for Doomsday {
    const RETURNS: Returns = Returns::Anywhere;

    fn start(&self) -> u64 {
        2011 << 5
    }

    fn successors(&self, state: u64, mut found: impl FnMut(u64)) {
        const MIDDLE: u64 = 1;
        let (number, room, last) = (state as i64 >> 5, state >> 3 & 3, state & 7);
        let mut walk = |corridor: u64, side: u64, number: i64| {
            if corridor != last && (room == side || room == MIDDLE) {
                found((number << 5) as u64 | (if room == MIDDLE { side } else { MIDDLE }) << 3 | corridor);
            }
        };
        walk(1, 0, number + 7);
        if number % 2 == 0 {
            walk(2, 0, number / 2);
        }
        walk(3, 2, number * 3);
        walk(4, 2, number - 5);
    }
}

/// For each of four pegs, 16 bits for the set of its discs. The lowest bit is the smallest disc.
struct Hanoi {
    discs: u32,
}

impl Puzzle for Hanoi {
    const RETURNS: Returns = Returns::OneBack;

    fn start(&self) -> u64 {
        (1 << self.discs) - 1
    }

    fn successors(&self, state: u64, mut found: impl FnMut(u64)) {
        let tops = [0, 16, 32, 48].map(|shift| ((state >> shift) as u16).trailing_zeros());
        for from in 0..4 {
            for to in (0..4).filter(|&to| tops[from] < tops[to]) {
                found(state ^ (1 << (16 * from) | 1 << (16 * to)) << tops[from]);
            }
        }
    }
}

/// The numbers below `count`, four bits each, the lowest first.
fn in_order(count: u32) -> u64 {
    (0..u64::from(count)).map(|number| number << (4 * number)).sum()
}

/// Four bits for each pancake, from the top.
struct Pancakes {
    n: u32,
}

impl Puzzle for Pancakes {
    const RETURNS: Returns = Returns::OneBack;

    fn start(&self) -> u64 {
        in_order(self.n)
    }

    fn successors(&self, state: u64, mut found: impl FnMut(u64)) {
        let mut flipped = state & 15;
        for top in 2..=self.n {
            flipped = flipped << 4 | state >> (4 * top - 4) & 15;
            found(state >> (4 * top) << (4 * top) | flipped);
        }
    }
}

/// Four bits for the tile in each cell, and the highest four for the cell of the blank.
struct Tiles {
    width: u32,
    height: u32,
}

impl Puzzle for Tiles {
    const RETURNS: Returns = Returns::OneBack;

    fn start(&self) -> u64 {
        in_order(self.width * self.height)
    }

    fn successors(&self, state: u64, mut found: impl FnMut(u64)) {
        let (blank, width) = ((state >> 60) as u32, self.width);
        let neighbours = [
            (blank >= width, blank.wrapping_sub(width)),
            (blank + width < width * self.height, blank + width),
            (blank % width > 0, blank.wrapping_sub(1)),
            (blank % width + 1 < width, blank + 1),
        ];
        for (_, cell) in neighbours.into_iter().filter(|(exists, _)| *exists) {
            let tile = state >> (4 * cell) & 15;
            found(state ^ tile << (4 * cell) ^ tile << (4 * blank) ^ u64::from(blank ^ cell) << 60);
        }
    }
}

/// A bit for each peg of the English board, with 8 bits to a row so that no jump wraps round.
struct Pegs;

const HOLES: u64 = 0x1c_1c_7f_7f_7f_1c_1c;

impl Puzzle for Pegs {
    const RETURNS: Returns = Returns::Never;

    fn start(&self) -> u64 {
        HOLES ^ 1 << 27
    }

    fn successors(&self, pegs: u64, mut found: impl FnMut(u64)) {
        let empty = HOLES ^ pegs;
        for step in [1, 8] {
            // The lowest of three holes in line: a peg in the middle, a peg at one end and none at the other.
            let mut lines = pegs >> step & (pegs & empty >> (2 * step) | empty & pegs >> (2 * step));
            while lines != 0 {
                found(pegs ^ (1 | 1 << step | 1 << (2 * step)) << lines.trailing_zeros());
                lines &= lines - 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::peers::{crates, hash};

    fn counts<C: Census>() -> [usize; 5] {
        [
            C::count(Doomsday, Some(28)),
            C::count(Hanoi { discs: 5 }, None),
            C::count(Pancakes { n: 6 }, None),
            C::count(Tiles { width: 3, height: 2 }, None),
            C::count(Pegs, Some(3)),
        ]
    }

    #[test]
    fn every_search_gets_the_known_counts() {
        let known = [101_422, 1024, 720, 360, 1 + 4 + 12 + 60];
        assert_eq!(
            [counts::<hash::Hash>(), counts::<crates::Pathfinding>(), counts::<crates::Stateright>()],
            [known; 3]
        );
    }
}
