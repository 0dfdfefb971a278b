//! An estimate of how hard a puzzle is for a person, from its first shortest solution.
//!
//! People go by how near the goal a position looks, and find moves that lead away from it hard: see Jarušek and
//! Pelánek, "Difficulty Rating of Sokoban Puzzle" (2010). The weights here are not fitted to any players.

use super::Metrics;
use unmaze_lang::{GridShape, Kind, Type, Value};

const POINTS_PER_PITFALL: u64 = 2;
const POINTS_PER_DETOUR: u64 = 2;

/// How far apart two cells are, in hundredths of a cell.
pub(crate) fn cell_distance(shape: GridShape, a: i64, b: i64) -> u64 {
    let [a, b] = [a, b].map(|cell| shape.tiling.centre(shape.place(cell)));
    let (dx, dy) = (a[0] - b[0], a[1] - b[1]);
    (100.0 * (dx * dx + dy * dy).sqrt()).round() as u64
}

/// How unlike two values look: cells by their distance, and anything else by the parts that differ.
fn dissimilarity(a: &Value, b: &Value, ty: &Type) -> u64 {
    const PART: u64 = 100;
    match (a, b, ty.present().kind()) {
        (&Value::Int(a), &Value::Int(b), Some(&Kind::Cell(shape))) => cell_distance(shape, a, b),
        (Value::Set(a), Value::Set(b), _) => {
            let gap = |from: &i64| match ty.present().part(0).kind() {
                Some(&Kind::Cell(shape)) => b.iter().map(|&to| cell_distance(shape, *from, to)).min().unwrap_or(PART),
                _ => PART * u64::from(b.binary_search(from).is_err()),
            };
            a.iter().map(gap).sum::<u64>() + PART * b.len().saturating_sub(a.len()) as u64
        }
        (Value::List(a), Value::List(b), _) => {
            let parts =
                a.iter().zip(b.iter()).enumerate().map(|(at, (a, b))| dissimilarity(a, b, ty.present().part(at)));
            parts.sum::<u64>() + PART * a.len().abs_diff(b.len()) as u64
        }
        _ => PART * u64::from(a != b),
    }
}

impl Metrics<'_> {
    /// The moves of the solution after which the state looks less like the one in which it ends.
    pub fn detours(&self) -> u64 {
        let states: Vec<Vec<Value>> =
            self.path().into_iter().map(|at| self.program.unpack(self.graph.state(at))).collect();
        let Some(end) = states.last() else { return 0 };
        let gap = |state: &Vec<Value>| -> u64 {
            let variables = self.program.model().variables.iter().zip(state.iter().zip(end));
            variables.map(|(variable, (a, b))| dissimilarity(a, b, &variable.ty)).sum()
        };
        states.iter().map(gap).collect::<Vec<_>>().windows(2).filter(|pair| pair[1] > pair[0]).count() as u64
    }

    /// The states of the solution from which a move leads into a trap.
    pub fn pitfalls(&self) -> u64 {
        let mut path = self.path();
        path.pop();
        path.into_iter().filter(|&at| self.graph.links(at).iter().any(|link| self.is_trap(link.to))).count() as u64
    }

    /// A point for each unit of length and for each choice, and more for each pitfall and each detour.
    pub fn difficulty(&self) -> u64 {
        let Some(length) = self.left(0) else { return 0 };
        length
            + self.choices_and_dead_ends().0
            + POINTS_PER_PITFALL * self.pitfalls()
            + POINTS_PER_DETOUR * self.detours()
    }
}
