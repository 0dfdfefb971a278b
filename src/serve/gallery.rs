//! The bundled puzzles, each with a picture of its start.

use crate::error::Result;
use crate::page::deck::{Deck, Position};
use crate::picture::Artist;
use crate::puzzle::Rules;
use crate::puzzle::catalog::BUNDLED;
use serde_json::json;

/// A JSON array of them.
pub fn json() -> String {
    let cards: Vec<String> = BUNDLED.iter().filter_map(|(name, source)| card(name, source).ok()).collect();
    format!("[{}]", cards.join(","))
}

fn card(name: &str, source: &str) -> Result<String> {
    let puzzle = Rules::bundled(name)?.check()?;
    let model = puzzle.model();
    let deck = Deck::single(Position::new(&puzzle, &mut Artist::new(model), model.start(), &[])?);
    let entry = json!({ "name": name, "title": puzzle.title(), "family": model.family, "source": source });
    Ok(format!(r#"{{"entry":{entry},"deck":{deck}}}"#))
}
