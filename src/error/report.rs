//! Mistakes drawn under their source lines.

use super::{Error, Mistake};
use crate::words::{clean, shortened};
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

/// The most characters of one message, note or hint.
const LONGEST: usize = 2_000;

impl Error {
    /// Each mistake with its source line, notes and hints, as the command line shows it.
    pub fn report(&self) -> String {
        self.drawn(Renderer::plain())
    }

    /// Like [`Error::report`], in colour.
    pub(crate) fn styled_report(&self) -> String {
        self.drawn(Renderer::styled())
    }

    fn drawn(&self, renderer: Renderer) -> String {
        // A place has already cut its line down.
        let renderer = renderer.term_width(LONGEST);
        self.mistakes.iter().map(|mistake| renderer.render(&[group(mistake)])).collect::<Vec<_>>().join("\n\n")
    }
}

fn group(mistake: &Mistake) -> Group<'_> {
    let safe = |text: &str| clean(&shortened(text, LONGEST)).into_owned();
    let mut group = Group::with_title(Level::ERROR.primary_title(safe(&mistake.message)));
    if let Some(place) = &mistake.place {
        let (line, mark) = &place.excerpt;
        group = group.element(Origin::path(clean(&place.file)).line(place.line).char_column(place.column));
        if !line.is_empty() {
            let snippet = Snippet::source(line).line_start(place.line);
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(mark.clone())));
        }
    }
    let notes = mistake.notes.iter().map(|note| Level::NOTE.message(safe(note)));
    group.elements(notes).elements(mistake.hints.iter().map(|hint| Level::HELP.message(safe(hint))))
}
