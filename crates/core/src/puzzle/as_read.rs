//! The level that a puzzle was given, as the model got it.

use super::{Puzzle, params};
use crate::text::{clean, shortened, thousands};
use unmaze_lang::{Grid, GridShape, Setting, Style, Tiling, Type, Value};

/// The most of a grid that is shown.
const MAX_SHAPE: GridShape = GridShape { width: 120, height: 120, tiling: Tiling::Squares };
/// The most lines, and characters in one, of any value.
const MAX_LINES: usize = 250;
const MAX_LINE_CHARS: usize = 500;
/// The most characters of a level on one line, and of a default in a note.
const MAX_INLINE_CHARS: usize = 300;
const MAX_DEFAULT_CHARS: usize = 40;

/// A level as text that is safe to print. Unless it was shortened, it reads back as the same level.
pub struct LevelAsRead {
    /// Its values, as a file has them.
    lines: Vec<String>,
    /// What was left out of them, and the params that have their defaults.
    notes: Vec<String>,
    is_graph: bool,
}

impl LevelAsRead {
    /// As a file has it, with its notes as comments.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.notes.iter().map(|note| format!("; {note}")).chain(self.lines.iter().cloned())
    }

    /// As the command line has it, with `/` between its rows.
    pub fn inline(&self) -> String {
        shortened(&self.lines.join(if self.is_graph { " / " } else { "/" }), MAX_INLINE_CHARS).into_owned()
    }
}

#[doc(hidden)]
impl Puzzle {
    /// Whether a level or a `--set` has given it any value.
    pub fn has_given_values(&self) -> bool {
        !self.rules().settings().is_empty()
    }

    /// Its first drawing and every value that it was given, after readers and legends.
    pub fn level_as_read(&self) -> LevelAsRead {
        let (rules, model) = (self.rules(), self.model());
        let board = rules.syntax().params().find_map(|(name, style)| Some((name, style?)));
        let (mut settings, mut notes, mut defaults) = (Vec::new(), Vec::new(), Vec::new());
        for (param, value) in params(model) {
            let name = param.name.clone();
            let is_given = rules.settings().iter().any(|setting| setting.name == name);
            let is_graph = rules.syntax().params().any(|own| own == (&name, Some(Style::Graph)));
            if !is_given && board.is_none_or(|(board, _)| board != name) {
                let text = if is_graph { "…".to_owned() } else { model.texts.show(&cropped(value), &param.ty) };
                defaults.push(format!("{name} = {}", shortened(&text, MAX_DEFAULT_CHARS)));
                continue;
            }
            if let (Value::Grid(grid), Type::Grid(..)) = (value, param.ty.present())
                && !fits(grid.shape)
            {
                let (width, height) = (thousands(grid.shape.width), thousands(grid.shape.height));
                notes.push(format!("`{name}` is {width} by {height}; this is its top left corner"));
            }
            // A graph's value is a record, so it is shown as it was written.
            let value = match is_graph {
                true => graph_rows(rules.quote(param.definition.expr.span)),
                false => model.texts.write(&cropped(value), &param.ty),
            };
            settings.push(Setting { value: first_lines(&name, &value, &mut notes), name });
        }
        for (variable, start) in model.variables.iter().zip(self.starts_at(model.start())) {
            if rules.settings().iter().any(|setting| Setting::variable(&setting.name) == Some(&variable.name)) {
                settings.push(start);
            }
        }
        if !defaults.is_empty() {
            notes.push(format!("by default, {}", defaults.join(", ")));
        }
        let text = rules.reader().map(|reader| reader.write(None, &settings)).unwrap_or_default();
        let safe = |line: &str| clean(&shortened(line.trim_end(), MAX_LINE_CHARS)).into_owned();
        LevelAsRead {
            lines: text.lines().map(safe).collect(),
            notes: notes.iter().map(|note| safe(note)).collect(),
            is_graph: matches!(board, Some((_, Style::Graph))),
        }
    }
}

fn fits(shape: GridShape) -> bool {
    shape.width <= MAX_SHAPE.width && shape.height <= MAX_SHAPE.height
}

/// The top left corner of a large grid. Any other value stays as it is.
fn cropped(value: &Value) -> Value {
    let grid = match value {
        Value::Grid(grid) if !fits(grid.shape) => grid,
        _ => return value.clone(),
    };
    let shape = GridShape {
        width: grid.shape.width.min(MAX_SHAPE.width),
        height: grid.shape.height.min(MAX_SHAPE.height),
        ..grid.shape
    };
    let cells = (0..shape.area()).map(|cell| (cell / shape.width * grid.shape.width + cell % shape.width) as usize);
    let symbols = cells.clone().map(|cell| grid.symbols[cell]).collect();
    let walls = cells.filter_map(|cell| grid.walls.get(cell).copied()).collect();
    Value::Grid(Grid { shape, symbols, walls }.into())
}

/// The lines of a graph, without the quotes and the indent that it may have been written with.
fn graph_rows(written: &str) -> String {
    let quoted = written.trim().trim_start_matches("graph").trim_start();
    let inside = if quoted.starts_with('"') { quoted.trim_matches('"') } else { written };
    let rows = inside.split(if inside.contains('\n') { "\n" } else { " / " });
    rows.map(str::trim).filter(|row| !row.is_empty()).collect::<Vec<_>>().join("\n")
}

fn first_lines(name: &str, value: &str, notes: &mut Vec<String>) -> String {
    let count = value.lines().count();
    if count > MAX_LINES {
        notes.push(format!("`{name}` has {} lines; these are the first", thousands(count)));
    }
    value.lines().take(MAX_LINES).collect::<Vec<_>>().join("\n")
}
