//! The figures of `analyze` that an expression can use.

use crate::analyze::Metrics;

pub(crate) struct Figure {
    pub name: &'static str,
    pub is_bool: bool,
    /// How it is measured, if it needs the whole graph. Where `analyze` has null, this has 0.
    pub measure: Option<fn(&Metrics) -> u64>,
}

/// A value for each of [`FIGURES`]. Those that no expression mentions mean nothing.
pub(crate) type Figures = [i64; FIGURES.len()];

pub(crate) const SOLVABLE: usize = 0;
pub(crate) const LENGTH: usize = 1;
pub(crate) const COUNT: usize = 2;
/// The figures from here on came after the first release. Any name of a model's own hides one of them.
pub(crate) const FIRST_HIDDEN_BY_ANY_NAME: usize = 16;
pub(crate) const DIFFICULTY: usize = 18;
/// A bit for each of the first three, which a search for the shortest solutions gives.
pub(crate) const SOLUTION_FIGURES: u64 = 0b111;

const fn number(name: &'static str, measure: fn(&Metrics) -> u64) -> Figure {
    Figure { name, is_bool: false, measure: Some(measure) }
}

pub(crate) const FIGURES: [Figure; 19] = [
    Figure { name: "solvable", is_bool: true, measure: None },
    Figure { name: "length", is_bool: false, measure: None },
    Figure { name: "count", is_bool: false, measure: None },
    number("states", |metrics| metrics.states()),
    number("radius", |metrics| metrics.radius()),
    number("goals", |metrics| metrics.goals()),
    number("traps", |metrics| metrics.traps()),
    number("first_loss", |metrics| metrics.first_loss().map_or(0, |route| route.moves.len() as u64)),
    number("choices", |metrics| metrics.choices_and_dead_ends().0),
    number("dead_ends", |metrics| metrics.choices_and_dead_ends().1),
    Figure { is_bool: true, ..number("reversible", |metrics| (metrics.one_way() == 0).into()) },
    number("one_way", |metrics| metrics.one_way()),
    Figure { is_bool: true, ..number("returns", |metrics| metrics.returns().into()) },
    number("unused", |metrics| metrics.unused().count() as u64),
    number("hardest", |metrics| metrics.hardest().map_or(0, |(_, length)| length)),
    number("walk", |metrics| {
        metrics
            .random_walk()
            .inspect_err(|&limit| unmaze_limits::interrupt(limit))
            .ok()
            .flatten()
            .map_or(0, |walk| walk.round() as u64)
    }),
    number("pitfalls", |metrics| metrics.pitfalls()),
    number("detours", |metrics| metrics.detours()),
    number("difficulty", |metrics| metrics.difficulty()),
];
