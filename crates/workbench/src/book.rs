//! The levels of a draft as a book: a PDF, or one page that plays them all.

use crate::draft::ParsedDraft;
use crate::export::{ExportError, Page};
use base64::Engine;
use serde::{Deserialize, Serialize};
use unmaze_core::{Error, Level, Limits, Puzzle, Result};

/// What the page asks of a book.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct BookOptions {
    /// If it is empty, the puzzle's own is used.
    title: String,
    /// `a4` or `letter`. Without it, the book is a web page.
    paper: Option<String>,
}

/// The file's content, in base 64. `page` is empty.
pub fn book(
    draft: &ParsedDraft,
    options: &BookOptions,
    mut page: Page,
    limits: &Limits,
) -> Result<String, ExportError> {
    let levels = draft.levels.as_ref().map_err(Error::clone)?;
    let check = |level: &Level| draft.with_params.with_level(level)?.check();
    let first = check(levels.first().ok_or_else(|| Error::input("a book needs a level"))?)?;
    let title = Some(options.title.trim()).filter(|title| !title.is_empty()).unwrap_or(first.title());
    let puzzles = levels.iter().map(|level| Ok((check(level)?, level.title())));
    let bytes = if let Some(paper) = &options.paper {
        pdf(&first, title, paper, puzzles, limits)?
    } else {
        for puzzle in puzzles {
            let (puzzle, title) = puzzle?;
            page.add(&puzzle, title, limits)?;
        }
        page.html(title).into_bytes()
    };
    Ok(base64::engine::general_purpose::STANDARD.encode(bytes))
}

#[cfg_attr(not(feature = "design"), allow(unused_variables))]
fn pdf<'a>(
    first: &Puzzle,
    title: &str,
    paper: &str,
    puzzles: impl Iterator<Item = Result<(Puzzle, Option<&'a str>)>>,
    limits: &Limits,
) -> Result<Vec<u8>> {
    #[cfg(not(feature = "design"))]
    return Err(Error::input("this engine was built without PDF"));
    #[cfg(feature = "design")]
    {
        use unmaze_render::book::{Book, DEFAULT_PER_PAGE, Entry, PROOF_TIME, Paper};
        let (mut book, mut entries) =
            (Book::new(first, Some(title), Paper::named(paper), DEFAULT_PER_PAGE)?, Vec::new());
        for puzzle in puzzles {
            let (puzzle, title) = puzzle?;
            book.add_to_key(&puzzle)?;
            entries.push(Entry::new(&puzzle, title, PROOF_TIME, limits)?);
        }
        book.pdf(&entries)
    }
}
