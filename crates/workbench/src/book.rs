//! The levels of a draft as a book: a PDF, or one page that plays them all.

use crate::draft::ParsedDraft;
use crate::export::{ExportError, Page};
use base64::Engine;
use serde::{Deserialize, Serialize};
use std::time::Duration;
use unmaze_core::{Error, Level, Limits, Puzzle, Result};
use unmaze_render::book::{Book, Entry, Paper};

const PROOF_TIME: Duration = Duration::from_secs(10);
const PER_PAGE: usize = 6;

/// What the page asks of a book.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct BookOptions {
    /// If it is empty, the puzzle's own is used.
    title: String,
    /// Without it, the book is a web page.
    paper: Option<Paper>,
}

/// The file's content, in base 64.
pub fn book(draft: &ParsedDraft, options: &BookOptions, limits: &Limits) -> Result<String, ExportError> {
    let levels = draft.levels.as_ref().map_err(Error::clone)?;
    let puzzle = |level: &Level| -> Result<Puzzle> { draft.with_params.with_level(level)?.check() };
    let first = puzzle(levels.first().ok_or_else(|| Error::input("a book needs a level"))?)?;
    let title = Some(options.title.trim()).filter(|title| !title.is_empty());
    let bytes = match options.paper {
        Some(paper) => {
            let (mut book, mut entries) = (Book::new(&first, title, paper, PER_PAGE)?, Vec::new());
            for level in levels {
                let puzzle = puzzle(level)?;
                book.add_to_key(&puzzle)?;
                entries.push(Entry::new(&puzzle, level.title(), PROOF_TIME, limits)?);
            }
            book.pdf(&entries)?
        }
        None => {
            let mut page = Page::default();
            levels.iter().try_for_each(|level| page.add(&puzzle(level)?, level.title(), limits))?;
            page.html(title.unwrap_or(first.title())).into_bytes()
        }
    };
    Ok(base64::engine::general_purpose::STANDARD.encode(bytes))
}
