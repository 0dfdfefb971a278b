//! The finds, in the model's words.

use super::counts::CandidateCounts;
use super::criteria::figures::{COUNT, FIGURES, LENGTH, SOLVABLE};
use super::problem::Problem;
use super::search::{Elite, Outcome};
use crate::error::Result;
use crate::json;
use crate::limits::{gracefully, uninterrupted};
use crate::puzzle::{Puzzle, level_settings};
use crate::text::counted;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value as Json};
use unmaze_lang::Value;
use unmaze_search::{BigUint, Extent, Limits, Status, Want};

/// What [`Puzzle::generate`] found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Generated {
    /// `Complete` if every candidate was tried, and `Partial` if a local search had enough finds or used up its tries.
    ///
    /// It is proved that there is no find only if this is complete and no candidate was too large.
    #[serde(flatten, serialize_with = "json::status")]
    pub extent: Extent,
    /// What became of the candidates.
    pub candidates: CandidateCounts,
    /// The best finds, which are distinct. The best is first, or the easiest if a range of difficulty is asked for.
    pub finds: Vec<Find>,
    /// Whether it was a local search, in which the seed plays a part.
    #[doc(hidden)]
    #[serde(skip)]
    pub is_local_search: bool,
    /// How the search was done, and why.
    #[doc(hidden)]
    #[serde(skip)]
    pub notes: Vec<String>,
    /// Where the options may not do what was meant.
    #[doc(hidden)]
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// A puzzle that meets every condition. It serializes as a line of `unmaze generate --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Find {
    /// The name and value of each varied param, as [`Rules::set`](crate::Rules::set) takes them.
    #[serde(skip)]
    pub params: Vec<(String, String)>,
    #[serde(rename = "params")]
    json_params: Map<String, Json>,
    /// The length of a shortest solution, if there is one.
    pub length: Option<u64>,
    unit: String,
    /// The number of shortest solutions.
    #[serde(serialize_with = "decimal")]
    pub count: BigUint,
    /// The value of the objective, if there is one.
    pub score: Option<i64>,
    /// The whole puzzle as a level without a title, which [`Rules::levels`](crate::Rules::levels) reads.
    pub text: String,
    tried: u64,
    tried_all: bool,
    /// The other figures that an expression mentions.
    #[doc(hidden)]
    #[serde(flatten)]
    pub figures: Map<String, Json>,
}

/// A count is a string, since it may be too large for a reader's numbers.
fn decimal<S: Serializer>(count: &BigUint, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(count)
}

impl Generated {
    pub(super) fn new(puzzle: &Puzzle, problem: &Problem, mut outcome: Outcome) -> Result<Generated> {
        let mut finds = Vec::new();
        let described = gracefully(|| {
            for entry in &outcome.finds {
                unmaze_limits::grow(1 << 12, || 0)?;
                finds.push(uninterrupted(|| Find::new(puzzle, problem, &outcome, entry))?);
            }
            Ok(())
        });
        if let Err(error) = described {
            outcome.extent = Extent::Limit(error.limit().ok_or(error)?);
            finds.iter_mut().for_each(|find| find.tried_all = false);
        }
        let mut notes = vec![format!("candidates: {} can change", counted(problem.genome.free.len(), "parts"))];
        notes.push(match outcome.counts.compiled {
            0 => "the varied params are data to one compiled model".to_owned(),
            compiled => format!(
                "{} changed a type, and had a check and a compile; the others were data to a compiled model",
                counted(compiled, "candidates")
            ),
        });
        notes.extend(problem.base.program.notes());
        let Outcome { extent, counts, is_local_search, warnings, .. } = outcome;
        Ok(Generated { extent, candidates: counts, finds, is_local_search, notes, warnings })
    }
}

impl Find {
    /// Its figures on one line.
    #[doc(hidden)]
    pub fn title(&self) -> String {
        let mut parts = vec![match self.length {
            Some(length) => format!("{}, in {}", counted(length, &self.unit), counted(&self.count, "ways")),
            None => "no solution".to_owned(),
        }];
        parts.extend(self.figures.iter().map(|(name, value)| format!("{name} {value}")));
        let is_shown =
            |score: i64| self.length == Some(score as u64) || self.figures.values().any(|value| *value == score);
        parts.extend(self.score.filter(|&score| !is_shown(score)).map(|score| format!("score {score}")));
        parts.join(", ")
    }

    fn new(puzzle: &Puzzle, problem: &Problem, outcome: &Outcome, entry: &Elite) -> Result<Find> {
        let &Elite { score, ref genes, ref figures } = entry;
        let (rules, model, genome) = (puzzle.rules(), problem.base.program.model(), &problem.genome);
        let varied = genome.settings(model, genes);
        let settings = level_settings(model, rules.settings(), &varied);
        let mut count = BigUint::from(figures[COUNT] as u64);
        if figures[COUNT] == i64::MAX {
            // The search's count saturates, so this one is counted again in full.
            let find = rules.with_settings(&settings).check()?;
            let answer = find.solve(Want::Count, &Limits::default())?;
            if let Status::Limit(limit) = answer.status {
                return Err(limit.into());
            }
            count = answer.count.unwrap_or(count);
        }
        let json_param = |(&param, value): (&usize, Value)| {
            let param = &model.constants[param];
            (param.name.clone(), json::value(model, &value, &param.ty))
        };
        let json_figure = |position: usize| {
            let (figure, value) = (&FIGURES[position], figures[position]);
            (figure.name.to_owned(), if figure.is_bool { (value != 0).into() } else { value.into() })
        };
        Ok(Find {
            params: varied.into_iter().map(|setting| (setting.name, setting.value)).collect(),
            json_params: genome.params.iter().zip(genome.values(model, genes)).map(json_param).collect(),
            length: (figures[SOLVABLE] != 0).then_some(figures[LENGTH] as u64),
            unit: puzzle.unit().to_owned(),
            count,
            score: problem.options.reported_score(score),
            text: rules.reader()?.write(None, &settings),
            tried: outcome.counts.tried,
            tried_all: outcome.extent == Extent::Complete,
            figures: problem.base.criteria.graph_figures().map(json_figure).collect(),
        })
    }
}
