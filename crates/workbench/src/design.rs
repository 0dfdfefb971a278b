//! Generating puzzles for the page. `web/design.js` asks for them and shows them.

use crate::positions::{Position, PositionTable};
use serde::{Deserialize, Serialize};
use std::time::Duration;
use unmaze_core::text::{clean, counted};
use unmaze_core::{Error, Find, GenerateOptions, LevelSource, Limits, Objective, Puzzle, Result};
use unmaze_render::SceneBuilder;

const MAX_FINDS: usize = 200;
/// A few larger candidates would take all of the page's few seconds.
const MAX_STATES: u64 = 20_000;

/// The options of `unmaze generate` that the page has.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct DesignOptions {
    vary: Vec<String>,
    pins: Vec<String>,
    conditions: Vec<String>,
    symmetric: Vec<String>,
    /// Without it, the longest are sought.
    difficulty: Option<(u64, u64)>,
    tidy: bool,
    keep: usize,
    seed: u64,
    seconds: u32,
}

#[derive(Serialize)]
pub struct Designs {
    finds: Vec<Design>,
    summary: String,
}

#[derive(Serialize)]
pub struct Design {
    title: String,
    /// It as a level.
    text: String,
    picture: PositionTable,
}

/// Cancelling kills the worker, and no answer comes. So `preview` is given the finds as they come.
pub fn design(
    puzzle: &Puzzle,
    options: DesignOptions,
    limits: &Limits,
    preview: impl Fn(Vec<Design>) + Sync,
) -> Result<Designs> {
    let DesignOptions { vary, pins, conditions, symmetric, difficulty, tidy, keep, seed, seconds } = options;
    if keep > MAX_FINDS {
        return Err(Error::input(format!(
            "the page makes at most {MAX_FINDS} at a time; `unmaze generate` makes more"
        )));
    }
    let options = GenerateOptions {
        objective: difficulty.is_none().then(|| Objective::Maximize("length".to_owned())),
        difficulty: difficulty.map(|(low, high)| low..=high),
        limits: Limits {
            time: Some(Duration::from_secs(seconds.into())),
            max_states: Some(MAX_STATES),
            ..limits.clone()
        },
        varied: true,
        vary,
        pins,
        conditions,
        symmetric,
        tidy,
        keep,
        seed,
        ..GenerateOptions::default()
    };
    let show = |finds: &[Find]| _ = designs_of(puzzle, finds).map(&preview);
    let generated = puzzle.generate_with_preview(&options, Some(&show))?;
    let finds = designs_of(puzzle, &generated.finds)?;
    let tried =
        format!("{} among {}", counted(finds.len(), "finds"), counted(generated.candidates.tried, "candidates"));
    let advice = finds.is_empty().then(|| "give it more time, or ask for less".to_owned());
    let summary = [tried].into_iter().chain(advice).chain(generated.warnings).collect::<Vec<_>>().join("; ");
    Ok(Designs { finds, summary: clean(&summary).into_owned() })
}

fn designs_of(puzzle: &Puzzle, finds: &[Find]) -> Result<Vec<Design>> {
    let (rules, mut designs) = (puzzle.rules().without_settings(), Vec::new());
    for find in finds {
        for level in rules.levels(LevelSource::Text { name: "a find", text: &find.text })? {
            let found = rules.with_level(&level?)?.check()?;
            let picture = Position::new(&mut SceneBuilder::new(found.model()), &found.start(), &[])?.into();
            designs.push(Design { title: clean(&find.title()).into_owned(), text: find.text.clone(), picture });
        }
    }
    Ok(designs)
}
