//! The brushes for a board. They come from its legend, and the model's own board shows how each is used.

use crate::painting::Painting;
use serde::Serialize;
use std::collections::HashSet;
use unmaze_lang::{Legend, LegendEntry, Style, Symbols};

/// The most symbols that a class offers, beyond those on the board.
const MAX_OFFERED: usize = 104;
/// The symbols that may be the empty cell. The one that is most common on the model's own board is.
const BLANKS: [&str; 6] = [" ", ".", "--", "-", "_", "0"];

/// How the symbols of one meaning are painted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Usage {
    /// Any number of cells hold each, as with walls or colours.
    Paint,
    /// Each is one block of cells, such as a car.
    Piece,
    /// Each stands in one cell, as a tile or a card does.
    Token,
}

/// The symbols of one meaning.
#[derive(Debug)]
pub struct Group {
    pub meaning: String,
    pub usage: Usage,
    /// Those that the palette always shows.
    pub shown: Vec<String>,
    /// Those that it shows once they are on the board, in the order in which new ones are taken.
    pub spare: Vec<String>,
}

pub struct Palette {
    pub groups: Vec<Group>,
    pub blank: String,
    /// Whether any other symbol may be typed.
    pub is_open: bool,
}

/// Whether a symbol commonly stands for nothing.
pub fn is_empty_mark(symbol: &str) -> bool {
    BLANKS.contains(&symbol)
}

fn distinct<'a>(symbols: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    let mut seen = HashSet::new();
    symbols.into_iter().filter(|symbol| seen.insert(*symbol)).cloned().collect()
}

/// Without a legend, letters and numbers are one class, and any other symbol has a meaning of its own.
fn implied_legend(style: Style, own: &Painting) -> Legend {
    let is_mark = |symbol: &String| !symbol.contains(char::is_alphanumeric) || style == Style::Numbers && symbol == "0";
    let marks = distinct(&own.cells).into_iter().filter(is_mark);
    let entry = |symbol, meaning| LegendEntry { symbol, spellings: Vec::new(), meaning };
    let marks =
        marks.map(|mark| entry(Symbols::One(mark.clone()), if mark == " " { "blank".to_owned() } else { mark }));
    Legend { entries: marks.chain([entry(Symbols::Other, "a symbol".to_owned())]).collect() }
}

/// The position of the entry that gives a symbol its meaning.
fn entry_of(legend: &Legend, symbol: &str) -> Option<usize> {
    let entries = || legend.entries.iter().map(|entry| &entry.symbol);
    let itself = entries().position(|it| matches!(it, Symbols::One(_)) && it.contains(symbol));
    itself
        .or_else(|| entries().position(|it| it.contains(symbol)))
        .or_else(|| entries().position(|it| *it == Symbols::Other))
}

fn members(class: &Symbols, style: Style) -> Vec<String> {
    match class {
        Symbols::One(_) => Vec::new(),
        Symbols::Characters(range) => range.clone().take(MAX_OFFERED).map(String::from).collect(),
        Symbols::Numbers(range) => range.clone().take(MAX_OFFERED).map(|number| number.to_string()).collect(),
        Symbols::Other if style == Style::Numbers => (1..=MAX_OFFERED).map(|number| number.to_string()).collect(),
        Symbols::Other if style == Style::Words => Vec::new(),
        Symbols::Other => ('A'..='Z').map(String::from).collect(),
    }
}

fn usage_of(symbols: &[String], own: &Painting) -> Usage {
    if symbols.len() < 2 {
        Usage::Paint
    } else if symbols.iter().all(|symbol| own.find(symbol).count() == 1) {
        Usage::Token
    } else if symbols.iter().all(|symbol| own.is_connected(symbol)) {
        Usage::Piece
    } else {
        Usage::Paint
    }
}

impl Palette {
    /// `own` is the model's own board, and `current` the one to paint on.
    pub fn new(style: Style, legend: Option<&Legend>, own: &Painting, current: &Painting) -> Palette {
        let implied = implied_legend(style, own);
        let legend = legend.unwrap_or(&implied);
        let (mut groups, mut first) = (Vec::new(), 0);
        let is_cell = |symbol: &&String| !style.has_holes() || *symbol != " ";
        let [on_own, on_current] = [own, current].map(|it| distinct(it.cells.iter().filter(is_cell)));
        for entries in legend.entries.chunk_by(|a, b| a.meaning == b.meaning) {
            let positions = first..first + entries.len();
            first = positions.end;
            let is_member = |symbol: &&String| entry_of(legend, symbol).is_some_and(|at| positions.contains(&at));
            let listed =
                entries.iter().filter_map(|it| if let Symbols::One(one) = &it.symbol { Some(one) } else { None });
            let (listed, used) = (distinct(listed), distinct(on_own.iter().filter(is_member)));
            let offered: Vec<String> = entries.iter().flat_map(|entry| members(&entry.symbol, style)).collect();
            // Symbols of one meaning are synonyms, unless the model's own board needs several of them.
            let are_different = listed.iter().filter(|symbol| used.contains(symbol)).count() > 1;
            let usage = match usage_of(&used, own) {
                // A class is for naming new pieces. Where each has its name, they are colours that happen to lie together.
                Usage::Piece if are_different => Usage::Paint,
                usage => usage,
            };
            let shown = match usage {
                _ if are_different => listed.clone(),
                _ if listed.len() == entries.len() => vec![used.first().unwrap_or(&listed[0]).clone()],
                Usage::Token if style == Style::Numbers => numbered_tiles(own, current, &used).unwrap_or_default(),
                Usage::Paint => used.clone(),
                _ => Vec::new(),
            };
            let all = distinct(offered.iter().chain(&used).chain(&on_current).filter(is_member));
            let spare = all.into_iter().filter(|symbol| !shown.contains(symbol)).collect();
            groups.push(Group { meaning: entries[0].meaning.clone(), usage, shown, spare });
        }
        groups.iter_mut().for_each(|group: &mut Group| group.shown.retain(|symbol| is_cell(&symbol)));
        groups.retain(|group| !group.shown.is_empty() || !group.spare.is_empty());
        let is_listed = |blank: &&str| groups.iter().any(|group| group.shown.iter().any(|symbol| symbol == blank));
        // Unless something slides into it, a symbol that stands once is a mark, such as a goal.
        let has_pieces = groups.iter().any(|group| group.usage != Usage::Paint);
        let is_mark = |blank: &&str| *blank == "0" && !has_pieces && own.find(blank).count() == 1;
        let blank = BLANKS
            .into_iter()
            .rev()
            .filter(is_listed)
            .filter(|it| !is_mark(it))
            .max_by_key(|blank| own.find(blank).count());
        let blank =
            if current.walls.is_empty() { blank.or(on_own.first().map(String::as_str)).unwrap_or(".") } else { " " }
                .to_owned();
        Palette { groups, blank, is_open: legend.entries.iter().any(|entry| entry.symbol == Symbols::Other) }
    }
}

/// If the model's own tiles are numbered from 1 up, those that a board of the current size takes.
fn numbered_tiles(own: &Painting, current: &Painting, tiles: &[String]) -> Option<Vec<String>> {
    let numbers = |count: usize| (1..=count).map(|number| number.to_string());
    let count = (tiles.len() + current.cells.len()).saturating_sub(own.cells.len());
    numbers(tiles.len()).all(|number| tiles.contains(&number)).then(|| numbers(count).collect())
}
