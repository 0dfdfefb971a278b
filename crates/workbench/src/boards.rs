//! The boards of a draft that can be painted, each with its palette drawn as the model draws it. `web/painting.js` has
//! their types.

use crate::draft::ParsedDraft;
use crate::painting::{MAX_CELLS, Painting};
use crate::palette::{Group, Palette, Usage, is_empty_mark};
use crate::positions::{PositionTable, css};
use serde::Serialize;
use std::cmp::Reverse;
use unmaze_core::text::clean;
use unmaze_core::{Puzzle, Rules};
use unmaze_lang::{Model, Style, Value};
use unmaze_render::{Cell, Colour, Scene, SceneBuilder, Swatch};

const MAX_SAMPLED_CELLS: usize = 8;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Board {
    /// The param.
    name: String,
    /// Null if it is too large to paint.
    painting: Option<Painting>,
    groups: Vec<BrushGroup>,
    blank: String,
    is_open: bool,
    /// Sets of symbols of which the board holds only one.
    sole: Vec<Vec<String>>,
    /// Where the board has a fixed form, as a cube's net has: the cells that are no part of it.
    gaps: Option<Vec<usize>>,

    /// The word before its drawing.
    style: &'static str,
}

#[derive(Serialize)]
struct BrushGroup {
    meaning: String,
    usage: Usage,
    brushes: Vec<Brush>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Brush {
    symbol: String,
    is_spare: bool,
    colour: Option<String>,
    swatch: PositionTable,
}

/// A board, and its picture if the model accepts it.
struct Sample {
    painting: Painting,
    scene: Option<Scene>,
}

impl Sample {
    fn cell(&self, number: usize) -> Cell {
        ((number / self.painting.width) as i64, (number % self.painting.width) as i64)
    }

    /// The cells that the picture leaves out, if it draws some of them and no floor.
    fn gaps(&self) -> Option<Vec<usize>> {
        let scene =
            self.scene.as_ref().filter(|scene| scene.grid.as_ref().is_some_and(|grid| grid.symbols.is_empty()))?;
        let gaps: Vec<usize> = (0..self.painting.cells.len()).filter(|&cell| !scene.covers(self.cell(cell))).collect();
        (1..self.painting.cells.len()).contains(&gaps.len()).then_some(gaps)
    }

    fn swatch(&self, symbol: &str) -> Option<Swatch> {
        let scene = self.scene.as_ref()?;
        let cells: Vec<usize> = self.painting.find(symbol).take(MAX_SAMPLED_CELLS).collect();
        cells.first()?;
        let is_on_board = scene.grid.as_ref().is_some_and(|grid| {
            (grid.shape.width, grid.shape.area()) == (self.painting.width as i64, self.painting.cells.len() as i64)
        });
        if !is_on_board {
            return scene.colour_labelled(symbol).map(Swatch::tile);
        }
        // A player may stand on any one cell, so the commonest look counts.
        let seen: Vec<Swatch> = cells.into_iter().map(|cell| scene.swatch(self.cell(cell))).collect();
        let rank = |swatch: &&Swatch| (Reverse(seen.iter().filter(|it| it.looks_same(swatch)).count()), swatch.0.len());
        seen.iter().min_by_key(rank).cloned()
    }
}

/// None if the param cannot be read, and then none if it is too large.
fn painting(rules: &Rules, name: &str, style: Style) -> Option<Option<Painting>> {
    let (Value::Grid(grid), texts) = Model::param_alone(rules.syntax(), rules.settings(), name)? else { return None };
    Some((grid.symbols.len() <= MAX_CELLS).then(|| Painting::new(&grid, style, &texts)))
}

fn scene(puzzle: &Puzzle) -> Option<Scene> {
    SceneBuilder::new(puzzle.model()).scene(&puzzle.start()).ok()
}

/// There are none while the model has mistakes of its own.
pub fn boards(draft: &ParsedDraft) -> Vec<Board> {
    let (defaults, rules) = (&draft.defaults, draft.rules().unwrap_or_else(|_| draft.with_params.clone()));
    let Ok(puzzle) = defaults.check() else { return Vec::new() };
    let (builder, own_scene) = (SceneBuilder::new(puzzle.model()), scene(&puzzle));
    let board = |(name, style): (&str, Option<Style>)| {
        let (style, syntax) = (style.filter(|style| *style != Style::Graph)?, defaults.syntax());
        let own = Sample { painting: painting(defaults, name, style)??, scene: own_scene.clone() };
        // A board that cannot be read at all is painted afresh, on the model's own.
        let given = painting(&rules, name, style).unwrap_or(Some(own.painting.clone()));
        let current = match given.clone() {
            Some(painting) => Sample { painting, scene: rules.check().ok().as_ref().and_then(scene) },
            None => Sample { painting: own.painting.clone(), scene: None },
        };
        let legend = syntax.legend(name).map(AsRef::as_ref);
        let Palette { groups, blank, is_open } = Palette::new(style, legend, &own.painting, &current.painting);
        let drawn = vec![Swatch::default(), own.swatch(&blank).filter(|_| is_empty_mark(&blank)).unwrap_or_default()];
        let mut swatches = Swatches { samples: [&own, &current], builder: &builder, blank: &blank, drawn };
        let groups = groups.into_iter().map(|group| swatches.brushes(group)).collect();
        let sole = syntax.sole_symbols(name).into_iter().map(|symbols| symbols.chars().map(String::from).collect());
        let can_grow = || {
            let wider = own.painting.widened().drawing(style, legend);
            wider.is_ok_and(|wider| defaults.clone().set(name, wider).model().is_ok())
        };
        let gaps = own.gaps().filter(|_| !style.has_holes() && !can_grow());
        Some(Board {
            name: name.to_owned(),
            painting: given,
            groups,
            blank,
            is_open,
            sole: sole.collect(),
            gaps,

            style: style.name(),
        })
    };
    defaults.syntax().params().filter_map(board).collect()
}

/// Draws the brushes of one board.
struct Swatches<'a> {
    /// The model's own board, and the current one.
    samples: [&'a Sample; 2],
    builder: &'a SceneBuilder,
    blank: &'a str,
    /// Those without a symbol on them so far, starting with the blank as the model draws it.
    drawn: Vec<Swatch>,
}

impl Swatches<'_> {
    fn brushes(&mut self, group: Group) -> BrushGroup {
        let symbols = group.shown.iter().map(|it| (it, false)).chain(group.spare.iter().map(|it| (it, true)));
        let brush = |(symbol, is_spare): (&String, bool)| {
            let swatch = self.swatch(symbol, &group);
            Brush { symbol: symbol.clone(), is_spare, colour: swatch.colour().map(css), swatch: swatch.into() }
        };
        BrushGroup {
            brushes: symbols.map(brush).collect(),
            meaning: clean(&group.meaning).into_owned(),
            usage: group.usage,
        }
    }

    /// The symbol is written on it, unless its shape alone tells it from the others.
    fn swatch(&mut self, symbol: &str, group: &Group) -> Swatch {
        let (is_class, named) = (group.shown.len() + group.spare.len() > 1, Colour::named(&group.meaning));
        match self.samples.iter().find_map(|sample| sample.swatch(symbol)) {
            _ if symbol == self.blank && is_empty_mark(symbol) => Swatch::default(),
            // A space that is not the blank is a hole in the board.
            _ if symbol == " " => Swatch::default().labelled("×"),
            Some(seen) if group.usage == Usage::Piece => seen.colour().map_or(seen, Swatch::tile).labelled(symbol),
            Some(seen) if is_class || named.is_some() || self.drawn.iter().any(|it| it.looks_same(&seen)) => {
                seen.labelled(symbol)
            }
            Some(seen) => {
                self.drawn.push(seen.clone());
                seen
            }
            None => {
                let by_symbol = (is_class && symbol.chars().count() == 1).then(|| self.builder.colour_of(symbol));
                let plain = Colour::named("white").filter(|_| group.usage == Usage::Token);
                named.or(by_symbol).or(plain).map(Swatch::tile).unwrap_or_default().labelled(symbol)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Draft;
    use unmaze_core::catalog::BUNDLED;
    use unmaze_core::written_params;

    fn draft(source: &str) -> Draft {
        Draft { source: source.to_owned(), ..Draft::default() }
    }

    /// Each group as its usage and the symbols that it always shows.
    fn palette(name: &str) -> String {
        let board = boards(&draft(unmaze_core::catalog::source(name).unwrap()).parse().unwrap()).remove(0);
        let group = |group: &BrushGroup| {
            let shown: String = group.brushes.iter().filter(|it| !it.is_spare).map(|it| &*it.symbol).collect();
            format!("{:?}({shown})", group.usage)
        };
        format!("{:?} {}", board.blank, board.groups.iter().map(group).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn the_own_board_shows_how_each_symbol_is_used() {
        assert_eq!(palette("rush-hour"), r#""." Paint(.) Paint(x) Piece()"#);
        assert_eq!(palette("tiles"), r#""0" Paint(0) Token(12345678)"#);
        assert_eq!(palette("rubiks-cube"), r#""." Paint(.) Paint(URFDLB) Paint()"#);
        assert_eq!(palette("rook-jumping"), r#""3" Paint(0) Paint(3142)"#);
        assert_eq!(palette("lunar-lockout"), r#""." Paint(.) Paint(X) Token()"#);
    }

    #[test]
    fn every_bundled_board_reads_back_from_its_painting() {
        for (name, source) in BUNDLED {
            let mut painted = draft(source);
            let own = painted.parse().unwrap();
            for board in boards(&own) {
                painted.params.insert(board.name, serde_json::to_value(board.painting).unwrap());
            }
            let [before, after] =
                [own, painted.parse().unwrap()].map(|it| written_params(it.puzzle().unwrap().model()));
            assert_eq!(before, after, "{name}");
        }
    }

    #[test]
    fn a_painting_that_is_damaged_or_of_a_later_version_is_a_mistake() {
        for (version, width, cell) in [(1, 1, "ab"), (2, 1, "a"), (1, 0, "a"), (1, 2, "a"), (1, 1, "a b")] {
            let mut painted = draft("param b = grid \"a\"\nvar n = 0");
            let json = serde_json::json!({"version": version, "width": width, "cells": [cell], "walls": []});
            painted.params.insert("b".to_owned(), json);
            assert!(painted.parse().and_then(|it| it.puzzle()).is_err(), "{version} {width} {cell}");
        }
    }
}
