//! A board's legend: its symbols, their meanings and their other spellings.
//!
//! A spelling is *shared* if the legend gives it another meaning too. It is then read as its entry only where it is
//! the one symbol of that entry on the board.

use std::fmt;
use std::ops::RangeInclusive;

/// The symbol of a cell that is drawn as any kind of space, or as nothing between two separators.
pub(super) const BLANK: &str = " ";

/// One symbol of a legend, or a class of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Symbols {
    /// `"#"`
    One(String),
    /// `"A".."Z"`
    Characters(RangeInclusive<char>),
    /// `1..9`
    Numbers(RangeInclusive<i64>),
    /// `other`: whatever the legend does not list.
    Other,
}

/// What some symbols mean.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LegendEntry {
    /// What the model sees.
    pub symbol: Symbols,
    /// What is rewritten to it. Only a single symbol has spellings.
    pub spellings: Vec<Symbols>,
    /// The text after `means`.
    pub meaning: String,
}

/// The symbols that a drawn param may hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Legend {
    /// Its entries, as declared. Symbols with commas between them have one each.
    pub entries: Vec<LegendEntry>,
}

/// What a legend makes of a symbol on a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reading<'a> {
    /// The model sees this symbol.
    Listed(&'a str),
    InRange,
    Other,
    Unknown,
    /// It has these two meanings, and the board does not settle which.
    Ambiguous(&'a str, &'a str),
}

/// Variation selectors choose between an emoji's two looks, and keyboards add them unseen.
fn significant(symbol: &str) -> impl Iterator<Item = char> {
    symbol.chars().filter(|c| !matches!(c, '\u{fe0e}' | '\u{fe0f}'))
}

fn only_char(symbol: &str) -> Option<char> {
    let mut characters = significant(symbol);
    characters.next().filter(|_| characters.next().is_none())
}

impl Symbols {
    /// Whether this lists `symbol`. `other` lists nothing.
    pub fn contains(&self, symbol: &str) -> bool {
        match self {
            Symbols::One(own) => significant(own).eq(significant(symbol)),
            Symbols::Characters(range) => only_char(symbol).is_some_and(|only| range.contains(&only)),
            Symbols::Numbers(range) => symbol.parse().is_ok_and(|number| range.contains(&number)),
            Symbols::Other => false,
        }
    }
}

impl LegendEntry {
    fn is_spelled(&self, symbol: &str) -> bool {
        self.spellings.iter().any(|spelling| spelling.contains(symbol))
    }

    fn lists(&self, symbol: &str) -> bool {
        self.symbol.contains(symbol) || self.is_spelled(symbol)
    }

    fn reading(&self) -> Reading<'_> {
        match &self.symbol {
            Symbols::One(symbol) => Reading::Listed(symbol),
            _ => Reading::InRange,
        }
    }
}

impl Legend {
    /// The legend in words: a line for each meaning.
    pub fn lines(&self) -> Vec<String> {
        let spelled = |entry: &LegendEntry| {
            let all = [&entry.symbol].into_iter().chain(&entry.spellings);
            all.map(Symbols::to_string).collect::<Vec<_>>().join(" or ")
        };
        let line = |group: &[LegendEntry]| {
            format!("{} means {}", group.iter().map(spelled).collect::<Vec<_>>().join(", "), group[0].meaning)
        };
        self.entries.chunk_by(|a, b| a.meaning == b.meaning).map(line).collect()
    }

    /// The symbol that the model sees for `symbol`, where it has its usual meaning.
    pub fn symbol_for<'a>(&'a self, symbol: &'a str) -> Option<&'a str> {
        match self.usual_reading(symbol) {
            Reading::Listed(first) => Some(first),
            Reading::InRange | Reading::Other => Some(symbol),
            Reading::Unknown | Reading::Ambiguous(..) => None,
        }
    }

    /// Whether `symbol` is listed, by itself or in a range.
    pub fn lists(&self, symbol: &str) -> bool {
        self.entries.iter().any(|entry| entry.lists(symbol))
    }

    /// Whether one entry lists both.
    pub(super) fn are_alike(&self, a: &str, b: &str) -> bool {
        self.entries.iter().any(|entry| entry.lists(a) && entry.lists(b))
    }

    pub(super) fn has_other(&self) -> bool {
        self.entries.iter().any(|entry| entry.symbol == Symbols::Other)
    }

    /// The form in which a cell's text is looked up: without what only changes its looks.
    pub(super) fn normalized(&self, text: &str) -> String {
        if text.trim().is_empty() {
            return BLANK.to_owned();
        }
        let plain: String = significant(text).collect();
        if plain.is_ascii() || self.lists(&plain) {
            return plain;
        }
        let ascii = |wide: char| match wide {
            '！'..='～' => char::from((wide as u32 - 0xfee0) as u8),
            _ => wide,
        };
        let narrow: String = plain.chars().map(ascii).collect();
        // Where any symbol names a piece, `Ａ` and `A` may be two pieces.
        let is_a_name = self.has_other() && narrow.chars().all(char::is_alphabetic);
        if self.lists(&narrow) && !is_a_name { narrow } else { plain }
    }

    /// How a symbol is read unless the board settles otherwise: as itself if it can be, else as what it spells.
    fn usual_reading(&self, symbol: &str) -> Reading<'_> {
        let own = self.entries.iter().filter(|entry| entry.symbol.contains(symbol));
        if let Some(entry) = own.min_by_key(|entry| entry.reading() == Reading::InRange) {
            return entry.reading();
        }
        let mut spelled = self.entries.iter().filter(|entry| entry.is_spelled(symbol));
        match (spelled.next(), spelled.next()) {
            (Some(first), Some(second)) => Reading::Ambiguous(&first.meaning, &second.meaning),
            (Some(only), None) => only.reading(),
            _ if self.has_other() && symbol != BLANK => Reading::Other,
            _ => Reading::Unknown,
        }
    }

    /// The reading of each of a board's distinct symbols.
    pub(super) fn read(&self, used: &[&str]) -> Vec<Reading<'_>> {
        let mut readings: Vec<Reading> = used.iter().map(|symbol| self.usual_reading(symbol)).collect();
        let spelled = self.entries.iter().filter(|entry| !entry.spellings.is_empty());
        let mut candidates: Vec<(&LegendEntry, Vec<usize>)> =
            spelled.map(|entry| (entry, (0..used.len()).filter(|&at| entry.lists(used[at])).collect())).collect();
        // A symbol that one entry takes may leave another entry with a single candidate.
        while let Some(position) = candidates.iter().position(|(_, symbols)| symbols.len() == 1) {
            let (entry, symbols) = candidates.remove(position);
            readings[symbols[0]] = entry.reading();
            candidates.iter_mut().for_each(|(_, others)| others.retain(|&other| other != symbols[0]));
        }
        readings
    }
}

/// A symbol as a message names it.
pub(super) fn quoted(symbol: &str) -> String {
    match only_char(symbol) {
        Some(' ') => "a space".to_owned(),
        Some(invisible) if !"'\"\\".contains(invisible) => format!("`{}`", invisible.escape_debug()),
        _ => format!("`{symbol}`"),
    }
}

impl fmt::Display for Symbols {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Symbols::One(symbol) => out.write_str(&quoted(symbol)),
            Symbols::Characters(range) => write!(out, "`{}` to `{}`", range.start(), range.end()),
            Symbols::Numbers(range) => write!(out, "`{}` to `{}`", range.start(), range.end()),
            Symbols::Other => out.write_str("any other"),
        }
    }
}
