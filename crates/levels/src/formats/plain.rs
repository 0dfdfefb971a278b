//! The default formats: drawings as they are written in a model, with blank lines between them.

use super::{Drawing, Drawings, Format, LevelError, Line, LineContext, single};
use crate::notes::{is_explicit, is_prose};
use std::collections::HashSet;
use unmaze_lang::Style;

const fn format(style: Style, description: &'static str, is_row: fn(LineContext) -> bool) -> Format {
    Format { name: "", description, style, is_row, parse, ambiguous_title: |_| None }
}

static GRIDS: Format = format(Style::Grid, "grids, with blank lines between them", is_grid_row);
/// The rows of such a board differ in width, and those of hexagons have spaces, so only longer words are prose.
static TILED: Format = format(Style::Hexes, "grids, with blank lines between them", |line| {
    is_grid_row(line) || line.text.split_whitespace().all(|cell| cell.chars().count() == 1)
});
static NUMBERS: Format = format(Style::Numbers, "grids of numbers, with blank lines between them", is_number_row);
static WORDS: Format = format(Style::Words, "grids of words, with blank lines between them", is_word_row);
static GRAPHS: Format = Format {
    ambiguous_title: ambiguous_link,
    ..format(Style::Graph, "links such as `a - b`, with blank lines between levels", is_graph_row)
};
static VALUES: Format = format(Style::Grid, "", |line| !line.text.starts_with('#') && !is_heading(line));

/// The format of a model that names none, and whose first drawn param has this style.
pub fn plain(style: Option<Style>) -> &'static Format {
    match style {
        Some(Style::Grid | Style::Maze) => &GRIDS,
        Some(Style::Hexes | Style::Triangles) => &TILED,
        Some(Style::Numbers) => &NUMBERS,
        Some(Style::Words) => &WORDS,
        Some(Style::Graph) => &GRAPHS,
        None => &VALUES,
    }
}

fn parse<'a>(rows: &'a [Line]) -> Drawings<'a> {
    let mut drawing = Drawing::default();
    rows.iter().for_each(|row| drawing.push(row, row.text));
    single(Ok(drawing))
}

/// Whether a line is prose at the start of a paragraph.
fn is_heading(line: LineContext) -> bool {
    line.above.is_empty() && is_prose(line.text)
}

/// A line that reads as words is still a row if a neighbour is as wide and shares a symbol with it.
pub fn is_grid_row(line: LineContext) -> bool {
    let symbols = |text: &str| text.chars().filter(|&symbol| symbol != ' ').collect::<HashSet<_>>();
    let aligns_with = |other: &str| {
        other.chars().count() == line.text.chars().count()
            && (is_prose(other) || !symbols(other).is_disjoint(&symbols(line.text)))
    };
    let is_inside = line.follows_row && !line.below.is_empty();
    !is_prose(line.text) || is_inside || aligns_with(line.above) || aligns_with(line.below)
}

pub fn is_number_row(line: LineContext) -> bool {
    let text = line.text.trim_start();
    let is_mostly_words = text.matches(char::is_alphabetic).count() > text.matches(char::is_numeric).count();
    let numbers = |text: &str| text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).count();
    let is_numbering =
        line.above.is_empty() && text.trim_end_matches(['.', ':']).parse::<u32>().is_ok() && numbers(line.below) > 1;
    !(text.starts_with('#') || is_numbering || is_prose(text) && is_mostly_words)
}

fn is_word_row(line: LineContext) -> bool {
    let words = |text: &str| text.split_whitespace().count();
    let is_title = is_heading(line) && words(line.text) != words(line.below) && !is_prose(line.below);
    !is_title
}

fn is_graph_row(line: LineContext) -> bool {
    let is_comment = line.text.trim_start().starts_with('#');
    line.follows_row
        || !is_comment && (line.text.contains(['-', '>', ':']) || is_link(line.text) || !is_prose(line.text))
}

/// `Level1 - easy` may be a title, unless another line names one of those places.
fn ambiguous_link(rows: &[Line]) -> Option<LevelError> {
    let [first, rest @ ..] = rows else { return None };
    let words = |text| str::split(text, |c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let ends: Vec<&str> = words(first.text).take(2).collect();
    let is_isolated = !rest.is_empty() && !rest.iter().flat_map(|row| words(row.text)).any(|word| ends.contains(&word));
    let advice = "start a title with `;`, or put a title above this link";
    (is_isolated && is_explicit(first.text, true))
        .then(|| first.error(format!("this may be a title or a link; {advice}")))
}

/// Whether a line starts as a link does, even with a dash or an arrow that the language will refuse.
pub fn is_link(text: &str) -> bool {
    let is_dash = |sign: char| "->–—−→".contains(sign);
    let mut words = text.split_whitespace();
    let (first, second) = (words.next().unwrap_or(""), words.next());
    first.contains(['-', '>']) || second.is_some_and(|word| word.chars().all(is_dash))
}
