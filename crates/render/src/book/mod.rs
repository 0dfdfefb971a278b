//! A collection as a printed book: a title, the rules, numbered puzzles several to a page, and answers at the back.

mod entry;
mod flow;
mod print;

use crate::formats::pdf::{Fonts, TextStyle};
use crate::{Colour, Point, Scene, SceneBuilder};
pub use entry::Entry;
use flow::{Block, Flow};
use unmaze_core::text::{clean, counted};
use unmaze_core::{Puzzle, Result};
use unmaze_lang::{Style, Symbols, Value};

/// The puzzles on a page, unless another number is asked for.
pub const DEFAULT_PER_PAGE: usize = 6;
/// How long each answer is searched for a proof once there is a route, unless a time is given.
pub const PROOF_TIME: std::time::Duration = std::time::Duration::from_secs(10);

const TITLE: TextStyle = TextStyle { size: 28.0, is_bold: true, colour: Colour::BLACK, anchor: 0.0 };
const HEADING: TextStyle = TextStyle { size: 16.0, ..TITLE };
const NUMBER: TextStyle = TextStyle { size: 13.0, ..TITLE };
const BODY: TextStyle = TextStyle { size: 11.5, is_bold: false, ..TITLE };
const SMALL: TextStyle = TextStyle { size: 8.5, ..BODY };
const GAP: f64 = 18.0;
const KEY_SIZE: f64 = 24.0;
const MAX_KEY_SAMPLES: usize = 8;
const ANSWER_COLUMNS: usize = 3;
const ANSWER_PICTURE_HEIGHT: f64 = 108.0;
/// An answer of more characters takes the width of the page.
const MAX_SHORT_ANSWER: usize = 400;
/// The lines of a level's title that are shown.
const MAX_TITLE_LINES: usize = 2;

/// The size of a page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Paper {
    /// 210 by 297 mm.
    #[default]
    A4,
    /// 8.5 by 11 inches.
    Letter,
}

impl Paper {
    /// Letter for `letter`, in either case, and otherwise A4.
    pub fn named(name: &str) -> Paper {
        if name.eq_ignore_ascii_case("letter") { Paper::Letter } else { Paper::A4 }
    }
}

/// What a book has besides its puzzles.
pub struct Book {
    title: String,
    paper: Paper,
    /// The most puzzles on one page.
    per_page: usize,
    /// The paragraphs of the comment that opens the model.
    rules: Vec<String>,
    /// How each symbol of the legend is drawn, with its meaning.
    key: Vec<(Scene, String)>,
    fonts: Fonts,
}

impl Book {
    /// Takes the rules and the key from any of its puzzles. A text that no font can show is an error, here and now.
    pub fn new(puzzle: &Puzzle, title: Option<&str>, paper: Paper, per_page: usize) -> Result<Book> {
        let header = puzzle.rules().syntax().header();
        let rules = header.split("\n\n").map(|text| with_quotes(&one_line(text))).filter(|it| !it.is_empty()).collect();
        let title = one_line(title.unwrap_or(puzzle.title()));
        let mut book = Book { title, paper, per_page, rules, key: Vec::new(), fonts: Fonts::new() };
        book.fonts.width(&book.title, true).map_err(|error| error.note("that is the title, which `--title` sets"))?;
        for text in &book.rules {
            book.fonts.width(text, false).map_err(|error| error.note("that is in the comment that opens the model"))?;
        }
        book.add_to_key(puzzle)?;
        Ok(book)
    }

    /// Adds the symbols that this puzzle shows and the key lacks.
    pub fn add_to_key(&mut self, puzzle: &Puzzle) -> Result<()> {
        let model = puzzle.model();
        let boards = model.constants.iter().zip(model.values());
        let board = boards
            .filter_map(|(param, value)| if let Value::Grid(grid) = value { Some((param, grid)) } else { None })
            .next();
        let Some((param, grid, legend)) = board.and_then(|(param, grid)| Some((param, grid, param.legend.as_ref()?)))
        else {
            return Ok(());
        };
        let is_numbers = matches!(param.ty, unmaze_lang::Type::Grid(Style::Numbers, _));
        let scene = SceneBuilder::new(model).scene(&puzzle.start())?;
        for entry in &legend.entries {
            let (Symbols::One(symbol), meaning) = (&entry.symbol, clean(&entry.meaning).into_owned()) else { continue };
            let key = if is_numbers { symbol.parse().ok() } else { Some(model.texts.key(symbol)) };
            // Whatever else is drawn on some of its cells is no part of the symbol.
            let cells =
                (0..grid.shape.area()).filter(|&cell| Some(grid.symbols[cell as usize]) == key).take(MAX_KEY_SAMPLES);
            let shapes =
                cells.map(|cell| scene.swatch(grid.shape.place(cell)).0).min_by_key(Vec::len).unwrap_or_default();
            if !shapes.is_empty() && self.key.iter().all(|(_, known)| *known != meaning) {
                self.key.push((Scene { shapes, ..Scene::default() }, meaning));
            }
        }
        Ok(())
    }

    /// The PDF, in which the entries are numbered from 1.
    pub fn pdf(mut self, entries: &[Entry]) -> Result<Vec<u8>> {
        let size = if self.paper == Paper::A4 { Point::new(595.28, 841.89) } else { Point::new(612.0, 792.0) };
        let (mut flow, fonts) = (Flow::new(size), &mut self.fonts);
        flow.skip(flow.size().y / 6.0);
        flow.paragraph(fonts, &self.title, TITLE, GAP / 3.0)?;
        flow.paragraph(
            fonts,
            &format!("{}, with answers at the back", counted(entries.len(), "puzzles")),
            BODY,
            3.0 * GAP,
        )?;
        if !self.rules.is_empty() {
            flow.paragraph(fonts, "How to play", HEADING, GAP / 2.0)?;
        }
        for text in &self.rules {
            flow.paragraph(fonts, text, BODY, GAP / 2.0)?;
        }
        for (swatch, meaning) in &self.key {
            let mut block = Block::default();
            block.swatch(swatch, KEY_SIZE);
            block.height = (KEY_SIZE - BODY.size * flow::LEADING) / 2.0;
            block.lines(
                fonts.wrap(meaning, false, (flow.size().x - 2.0 * KEY_SIZE) / BODY.size)?,
                BODY,
                1.5 * KEY_SIZE,
            );
            block.height = block.height.max(KEY_SIZE);
            flow.row(vec![block], 0.0, GAP / 3.0);
        }
        puzzles(&mut flow, fonts, entries, self.per_page)?;
        answers(&mut flow, fonts, entries)?;
        flow.pdf(fonts, &self.title, TextStyle { anchor: 0.5, ..SMALL })
    }
}

fn one_line(text: &str) -> String {
    clean(&text.split_whitespace().collect::<Vec<_>>().join(" ")).into_owned()
}

/// Puts quotes in place of the backticks round a symbol.
fn with_quotes(text: &str) -> String {
    let quoted =
        |(position, part): (usize, &str)| if position % 2 == 1 { format!("‘{part}’") } else { part.to_owned() };
    text.split('`').enumerate().map(quoted).collect()
}

fn puzzles<'a>(flow: &mut Flow<'a>, fonts: &mut Fonts, entries: &'a [Entry], per_page: usize) -> Result<()> {
    let columns = per_page.isqrt();
    let rows = per_page.div_ceil(columns);
    let pitch = Point::new((flow.size().x + GAP) / columns as f64, (flow.size().y + GAP) / rows as f64);
    let heading = flow::LEADING * (NUMBER.size + SMALL.size * MAX_TITLE_LINES as f64);
    for (page, entries) in entries.chunks(per_page).enumerate() {
        flow.new_page();
        for (row, entries) in entries.chunks(columns).enumerate() {
            let mut blocks = Vec::new();
            for (entry, number) in entries.iter().zip(1 + page * per_page + row * columns..) {
                let (mut block, width) = (Block::default(), pitch.x - GAP);
                block.lines(vec![number.to_string()], NUMBER, 0.0);
                let title = fonts.wrap(&entry.title, false, width / SMALL.size - 1.0);
                let mut title = title.map_err(|error| error.note(format!("that is the title of puzzle {number}")))?;
                if title.len() > MAX_TITLE_LINES {
                    title.truncate(MAX_TITLE_LINES);
                    title[MAX_TITLE_LINES - 1].push('…');
                }
                block.lines(title, SMALL, 0.0);
                block.height += GAP / 4.0;
                block.picture(&entry.scene, Point::new(width, pitch.y - GAP * 1.25 - heading));
                block.height = pitch.y - GAP - 1.0;
                blocks.push(block);
            }
            flow.row(blocks, pitch.x, GAP);
        }
    }
    Ok(())
}

fn answers<'a>(flow: &mut Flow<'a>, fonts: &mut Fonts, entries: &'a [Entry]) -> Result<()> {
    flow.new_page();
    flow.paragraph(fonts, "Answers", HEADING, GAP)?;
    let (pitch, mut row) = ((flow.size().x + GAP) / ANSWER_COLUMNS as f64, Vec::new());
    for (entry, number) in entries.iter().zip(1..) {
        let (heading, is_long) =
            (format!("{number}. {}", entry.verdict), entry.notation.chars().count() > MAX_SHORT_ANSWER);
        if is_long || row.len() == ANSWER_COLUMNS {
            flow.row(std::mem::take(&mut row), pitch, GAP);
        }
        let bold = TextStyle { is_bold: true, ..SMALL };
        if is_long {
            flow.paragraph(fonts, &heading, bold, 0.0)?;
            flow.paragraph(fonts, &entry.notation, SMALL, GAP)?;
            continue;
        }
        let (mut block, ems) = (Block::default(), (pitch - GAP) / SMALL.size);
        block.lines(fonts.wrap(&heading, true, ems)?, bold, 0.0);
        if let Some(scene) = &entry.with_route {
            block.height += GAP / 4.0;
            block.picture(scene, Point::new(pitch - GAP, ANSWER_PICTURE_HEIGHT));
            block.height += GAP / 4.0;
        }
        block.lines(fonts.wrap(&entry.notation, false, ems)?, SMALL, 0.0);
        row.push(block);
    }
    flow.row(row, pitch, 0.0);
    Ok(())
}
