//! A straightforward Rush Hour solver: bitboards, a hash set and breadth-first search, on one thread.

use crate::Result;
use hashbrown::HashSet;
use std::io::{BufWriter, Write};

const SIDE: usize = 6;

/// Takes a file with a board of 36 characters on each line, and prints the fewest slides for each.
pub fn main(args: &[String]) -> Result<()> {
    let text = std::fs::read_to_string(args.first().ok_or("name a file of boards")?)?;
    let mut out = BufWriter::new(std::io::stdout().lock());
    for line in text.lines() {
        let board = line.split_whitespace().find_map(Board::read).ok_or_else(|| format!("no board in `{line}`"))?;
        writeln!(out, "{}", serde_json::json!({ "length": board.solve() }))?;
    }
    Ok(out.flush()?)
}

/// A state has three bits for each car: its place along its lane. The red car is first.
struct Board {
    /// For each car, the cells that it covers in each place.
    cars: Vec<Vec<u64>>,
    walls: u64,
    start: u64,
}

impl Board {
    fn read(word: &str) -> Option<Board> {
        let cells =
            |letter: u8| (0..).zip(word.bytes()).filter(|(_, at)| *at == letter).map(|(cell, _)| 1 << cell).sum();
        if word.len() != SIDE * SIDE || !word.contains('A') {
            return None;
        }
        let mut board = Board { cars: Vec::new(), walls: cells(b'x'), start: 0 };
        for car in (b'A'..=b'Z').map(cells).filter(|&car: &u64| car != 0) {
            let (first, length) = (car.trailing_zeros() as usize, car.count_ones() as usize);
            let (stride, place) = if car >> first & 2 != 0 { (1, first % SIDE) } else { (SIDE, first / SIDE) };
            board.start |= (place as u64) << (3 * board.cars.len());
            board
                .cars
                .push((0..=SIDE.checked_sub(length)?).map(|to| car >> (place * stride) << (to * stride)).collect());
        }
        Some(board)
    }

    fn solve(&self) -> Option<u32> {
        let place = |state: u64, car: usize| (state >> (3 * car) & 7) as usize;
        let (mut seen, mut layer, mut slides) = (HashSet::<u64>::from([self.start]), vec![self.start], 0);
        while !layer.is_empty() {
            if layer.iter().any(|&state| place(state, 0) + 1 == self.cars[0].len()) {
                return Some(slides);
            }
            let mut next = Vec::new();
            for &state in &layer {
                let cars = || self.cars.iter().enumerate();
                let taken = cars().fold(self.walls, |taken, (car, covers)| taken | covers[place(state, car)]);
                for (car, covers) in cars() {
                    let from = place(state, car);
                    let is_free = |to: &usize| covers[*to] & (taken ^ covers[from]) == 0;
                    let (back, on) =
                        ((0..from).rev().take_while(is_free), (from + 1..covers.len()).take_while(is_free));
                    let slid = back.chain(on).map(|to| state ^ ((from ^ to) as u64) << (3 * car));
                    slid.filter(|&state| seen.insert(state)).for_each(|state| next.push(state));
                }
            }
            (layer, slides) = (next, slides + 1);
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_truck_must_make_way_and_a_wall_cannot() {
        let solve = |rows: [&str; 6]| Board::read(&rows.concat()).unwrap().solve();
        assert_eq!(solve(["ooBooo", "ooBooo", "AABooo", "oooooo", "oooooo", "oooooo"]), Some(2));
        assert_eq!(solve(["ooBooo", "ooBooo", "AABooo", "oooooo", "oooooo", "ooxooo"]), None);
    }
}
