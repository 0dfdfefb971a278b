//! IDA* for the 15 puzzle with the Manhattan distance, kept up move by move from a table, on one thread.

use crate::Result;

const SIDE: usize = 4;
const CELLS: usize = SIDE * SIDE;

/// Takes a file with 16 tiles at the end of each line, and prints the fewest moves that put the blank first.
pub fn main(args: &[String]) -> Result<()> {
    let text = std::fs::read_to_string(args.first().ok_or("name a file of scrambles")?)?;
    for line in text.lines() {
        let numbers = line.split_whitespace().map(str::parse).collect::<std::result::Result<Vec<u8>, _>>()?;
        let tiles = *numbers.last_chunk().ok_or_else(|| format!("no scramble in `{line}`"))?;
        let blank = tiles.iter().position(|&tile| tile == 0).ok_or_else(|| format!("no blank in `{line}`"))?;
        println!("{}", serde_json::json!({ "length": Search::new(tiles).solve(blank) }));
    }
    Ok(())
}

fn apart(a: usize, b: usize) -> i32 {
    ((a / SIDE).abs_diff(b / SIDE) + (a % SIDE).abs_diff(b % SIDE)) as i32
}

struct Search {
    tiles: [u8; CELLS],
    /// For each cell, how many neighbours it has, and which.
    neighbours: [(usize, [u8; 4]); CELLS],
    /// For each tile and each cell, its distance from home.
    distances: [[i8; CELLS]; CELLS],
}

impl Search {
    fn new(tiles: [u8; CELLS]) -> Search {
        let neighbours = std::array::from_fn(|cell| {
            let mut all = (0..CELLS as u8).filter(|&other| apart(cell, other.into()) == 1);
            (all.clone().count(), std::array::from_fn(|_| all.next().unwrap_or(0)))
        });
        let distances = std::array::from_fn(|tile| std::array::from_fn(|cell| apart(tile, cell) as i8));
        Search { tiles, neighbours, distances }
    }

    fn solve(&mut self, blank: usize) -> i32 {
        let others = (0..CELLS).filter(|&cell| cell != blank);
        let estimate: i32 = others.map(|cell| apart(self.tiles[cell].into(), cell)).sum();
        let mut spare = 0;
        while !self.descend(blank, CELLS, estimate, spare) {
            spare += 1;
        }
        estimate + 2 * spare
    }

    /// Whether the goal can be reached with at most `spare` moves that take a tile away from its home.
    fn descend(&mut self, blank: usize, last: usize, estimate: i32, spare: i32) -> bool {
        if estimate == 0 {
            return true;
        }
        let blank = blank % CELLS;
        let (count, cells) = self.neighbours[blank];
        for cell in cells.into_iter().take(count).map(|cell| usize::from(cell) % CELLS).filter(|&cell| cell != last) {
            let tile = self.tiles[cell];
            let distances = &self.distances[usize::from(tile) % CELLS];
            let change = i32::from(distances[blank] - distances[cell]);
            let spare = spare - i32::from(change > 0);
            if spare >= 0 {
                self.tiles[blank] = tile;
                if self.descend(cell, blank, estimate + change, spare) {
                    return true;
                }
                self.tiles[cell] = tile;
            }
        }
        false
    }
}
