//! A solution in a form that mirror images and relabellings share, and how alike two solutions are.
//!
//! Each name in a move, be it of its declaration, a piece, a cell or a direction, is replaced by how many moves ago it
//! last occurred. That is Baker's encoding for parameterized matching ("A Theory of Parameterized Pattern Matching",
//! 1993). Unlike numbering the names, it changes only locally when a move is added.

use crate::analyze::cell_distance;
use std::collections::HashMap;
use unmaze_lang::{Kind, Model, MoveOutcome, Type, Value};
use unmaze_search::internal::hash;

/// Two solutions are alike if fewer than this share of the longer one's moves must be edited to give the other.
const MIN_DIFFERENCE: (usize, usize) = (2, 5);
/// Only so many moves are compared, since that takes quadratic time.
const MAX_COMPARED: usize = 500;

/// Each field has a hash for each move.
#[derive(Clone, Debug, Default)]
pub(super) struct Signature {
    pattern: Vec<u64>,
    /// The moves as they are. A shared stretch shows better here, since a pattern depends on what came before.
    literal: Vec<u64>,
}

/// How far the cells in a value have gone, in all.
fn travel(old: &Value, new: &Value, ty: &Type) -> u64 {
    match (old, new, ty.present().kind()) {
        (&Value::Int(old), &Value::Int(new), Some(&Kind::Cell(shape))) => cell_distance(shape, old, new),
        _ => old
            .items()
            .iter()
            .zip(new.items())
            .enumerate()
            .map(|(at, (old, new))| travel(old, new, ty.present().part(at)))
            .sum(),
    }
}

impl Signature {
    /// Of the moves with these numbers, from the start.
    pub fn new(model: &Model, route: &[u32]) -> Signature {
        let (mut state, mut last_seen, mut signature) = (model.start().to_vec(), HashMap::new(), Signature::default());
        for (step, &id) in (1u64..).zip(route.iter().take(MAX_COMPARED)) {
            let Ok(MoveOutcome::Made { state: next, .. }) = model.attempt(id, &state) else { break };
            let (rule, arguments) = model.instance(id);
            let names = [Value::Int(rule.first.into())].into_iter().chain(arguments).enumerate();
            let mut words: Vec<u64> =
                names.map(|name| last_seen.insert(name, step).map_or(0, |last| step - last)).collect();
            let variables = model.variables.iter().zip(state.iter().zip(&next));
            let distance = variables.map(|(variable, (old, new))| travel(old, new, &variable.ty)).sum();
            words.push(distance);
            signature.pattern.push(hash(&words));
            signature.literal.push(hash(&[id.into(), distance]));
            state = next;
        }
        signature
    }

    pub fn is_like(&self, other: &Signature) -> bool {
        let are_near = |a: &[u64], b: &[u64]| {
            a == b || edit_distance(a, b) * MIN_DIFFERENCE.1 < a.len().max(b.len()) * MIN_DIFFERENCE.0
        };
        are_near(&self.pattern, &other.pattern) || are_near(&self.literal, &other.literal)
    }
}

/// The Levenshtein distance.
fn edit_distance(a: &[u64], b: &[u64]) -> usize {
    let mut row: Vec<usize> = (0..=b.len()).collect();
    for (done, first) in a.iter().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], done + 1);
        for (at, second) in b.iter().enumerate() {
            let least = (diagonal + usize::from(first != second)).min(row[at].min(row[at + 1]) + 1);
            diagonal = std::mem::replace(&mut row[at + 1], least);
        }
    }
    row[b.len()]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Limits, Rules};

    fn signature(name: &str, board: &str) -> Signature {
        let puzzle = Rules::bundled(name).unwrap().set("board", board).check().unwrap();
        let found = puzzle.start().solve(crate::Want::One, &Limits::default()).unwrap();
        Signature::new(puzzle.model(), &found.route.unwrap().moves)
    }

    #[test]
    fn a_mirror_image_an_idle_wall_and_other_names_change_nothing() {
        let tilt = signature("tilt", "S..#/#.../...#/G...");
        assert_eq!(tilt.pattern, signature("tilt", "#..S/...#/#.../...G").pattern);
        assert_eq!(tilt.pattern, signature("tilt", "S..#/#.../#..#/G...").pattern);
        assert!(!tilt.is_like(&signature("tilt", "S.../..../..../...G")));
        assert!(signature("rush-hour", "..B./AAB./..../....").is_like(&signature("rush-hour", "..Q./AAQ./..../....")));
    }

    #[test]
    fn routes_that_share_most_of_their_way_are_alike() {
        let source = "var n = 0\nmove go(name: 0..5) { n += 1 }";
        let puzzle = Rules::parse("", source).unwrap().check().unwrap();
        let [a, b] = [&[0, 3, 5, 3, 1, 2, 3, 0, 2, 4, 0, 5, 4, 3][..], &[5, 4, 1, 5, 3, 1, 2, 3, 0, 2, 4, 0, 5, 4, 5]]
            .map(|route| Signature::new(puzzle.model(), route));
        assert!(a.is_like(&b));
    }

    #[test]
    fn the_edit_distance_counts_insertions_deletions_and_changes() {
        let words = |text: &str| text.bytes().map(u64::from).collect::<Vec<_>>();
        assert_eq!(edit_distance(&words("kitten"), &words("sitting")), 3);
        assert_eq!(edit_distance(&[], &words("ab")), 2);
    }
}
