//! What to vary, and what to look for.

use std::ops::RangeInclusive;
use unmaze_search::Limits;
use unmaze_search::internal::NonExhaustive;

/// What [`Puzzle::generate`](crate::Puzzle::generate) searches for.
/// Write `GenerateOptions { vary: vec!["board".into()], ..Default::default() }`.
///
/// The texts are written as for `unmaze generate`, and an error in one names that command's option. An expression sees
/// the model's params and the figures of an [`Analysis`](crate::Analysis).
#[derive(Clone, Debug)]
pub struct GenerateOptions {
    /// The params to vary, at least one. Each may have a range: `board`, `board=.#`, `start=2..45`.
    pub vary: Vec<String>,
    /// The parts that keep their values: `a1,c2..d4`, `border`, `disk_a[0]`.
    pub pins: Vec<String>,
    /// How often a symbol or value occurs: `#=8`, `walls=10..20`.
    pub counts: Vec<String>,
    /// Expressions that are true of every find: `length >= 17 and count == 1`.
    pub conditions: Vec<String>,
    /// Which finds are best. Without it, a local search ends once it has `keep` finds.
    pub objective: Option<Objective>,
    /// How many finds to return, at least one. By default, one.
    pub keep: usize,
    /// Whether the finds must differ in their solutions. Mirror images and relabellings count as the same.
    pub varied: bool,
    /// Spreads the finds over this range of [difficulty](crate::Analysis::difficulty), in rising order. They are varied.
    pub difficulty: Option<RangeInclusive<u64>>,
    /// Whether to take out of each find the walls, symbols and pieces that play no part in it.
    pub tidy: bool,
    /// What every varied grid looks the same under: `mirror`, `flip`, `half-turn` or `rotation`. Marks may stand anywhere.
    pub symmetric: Vec<String>,
    /// The seed of a local search.
    pub seed: u64,
    /// The most candidates to try. Without this or a limit of time, the search does some seconds' worth of work.
    pub tries: Option<u64>,
    /// `max_length`, `max_states` (by default 200,000) and `memory` limit each candidate. `time`, `threads`, `cancel`
    /// and `observer` apply to the whole search.
    ///
    /// The observer is told the candidates that are `done`, their `total`, and the best find's length and score. The
    /// length is 0 if that find has no solution.
    pub limits: Limits,
    #[doc(hidden)]
    pub _non_exhaustive: NonExhaustive,
}

impl Default for GenerateOptions {
    fn default() -> GenerateOptions {
        let (vary, pins, counts, conditions, objective, seed, tries, limits, _non_exhaustive) = Default::default();
        let (varied, difficulty, tidy, symmetric) = Default::default();
        GenerateOptions {
            varied,
            difficulty,
            tidy,
            symmetric,
            vary,
            pins,
            counts,
            conditions,
            objective,
            keep: 1,
            seed,
            tries,
            limits,
            _non_exhaustive,
        }
    }
}

/// How finds are scored: by an expression that gives a whole number, such as `length`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Objective {
    /// A higher score is better.
    Maximize(String),
    /// A lower score is better.
    Minimize(String),
}

impl GenerateOptions {
    /// Each varied param's name, and its range if it has one.
    pub(super) fn varied_params(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        self.vary.iter().map(|text| match text.split_once('=') {
            Some((name, range)) => (name.trim(), Some(range)),
            None => (text.trim(), None),
        })
    }

    pub(super) fn needs_variety(&self) -> bool {
        self.varied || self.difficulty.is_some()
    }

    /// The number of equal bands into which the range of difficulty is cut: one for each find, if it is wide enough.
    pub(super) fn bands(&self) -> u64 {
        self.difficulty
            .as_ref()
            .map_or(1, |range| (range.end() - range.start()).saturating_add(1).min(self.keep as u64))
    }

    /// The difficulties of one band, if a range is asked for.
    pub(super) fn band(&self, number: u64) -> Option<RangeInclusive<u64>> {
        let range = self.difficulty.as_ref()?;
        let edge =
            |band: u64| (u128::from(range.end() - range.start()) + 1) * u128::from(band) / u128::from(self.bands());
        Some(range.start() + edge(number) as u64..=range.start() + (edge(number + 1) - 1) as u64)
    }

    /// The number of the band of a difficulty that is in the range.
    pub(super) fn band_of(&self, difficulty: i64) -> u64 {
        let Some(range) = &self.difficulty else { return 0 };
        let above = u128::from((difficulty as u64).saturating_sub(*range.start()));
        (((above + 1) * u128::from(self.bands()) - 1) / (u128::from(range.end() - range.start()) + 1)) as u64
    }

    /// Negates a score that is minimized. The search always maximizes, and this converts either way.
    pub(super) fn oriented(&self, score: i64) -> i64 {
        if matches!(self.objective, Some(Objective::Minimize(_))) { score.saturating_neg() } else { score }
    }

    /// A score of the search as the caller sees it, if there is an objective.
    pub(super) fn reported_score(&self, score: i64) -> Option<i64> {
        self.objective.is_some().then(|| self.oriented(score))
    }
}
