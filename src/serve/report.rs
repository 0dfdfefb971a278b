//! The designer's report, as the page shows it.

use crate::error::Result;
use crate::puzzle::Puzzle;
use crate::text::{clean, shortened};
use serde_json::{Value as Json, json};
use unmaze_search::Options;

const LONGEST_VALUE: usize = 40;

pub fn json(puzzle: &Puzzle, options: &Options) -> Result<String> {
    let report = puzzle.analyze(options)?;
    let figures = report.figures().into_iter().map(|figure| {
        let value = shortened(&figure.value, LONGEST_VALUE);
        json!({ "name": figure.name, "value": clean(&value), "meaning": clean(&figure.meaning) })
    });
    Ok(json!({ "figures": figures.collect::<Json>(), "caveat": report.caveat() }).to_string())
}
