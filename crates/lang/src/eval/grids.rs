//! The operations on grids and their cells.

use crate::data::{Grid, GridShape, HOLE, Style, Texts, Value};
use crate::tree::{Expr, Op};
use crate::types::{Domain, Kind, Type};
use std::collections::BTreeSet;
use std::sync::Arc;
use unicode_segmentation::UnicodeSegmentation;

pub(super) fn apply(
    op: Op,
    values: &[Value],
    operands: &[Expr],
    result: &Type,
    texts: &Texts,
) -> Result<Value, String> {
    if let (Value::Grid(grid), Type::Grid(style, _)) = (&values[0], &operands[0].ty) {
        return grid_operation(op, grid, *style, &values[1..], texts);
    }
    let cell = result.present().element().unwrap_or(result.present());
    let Some(domain @ Domain { kind: Kind::Cell(shape), .. }) = cell.domain() else { return Ok(Value::None) };
    let step = |cell: i64| {
        let offset = values[1].items();
        shape.step(cell, offset[0].int(), offset[1].int()).filter(|&cell| domain.contains(cell))
    };
    Ok(match op {
        Op::Step => step(values[0].int()).into(),
        Op::Shift => {
            let moved: Option<Vec<i64>> = values[0].members().iter().map(|&cell| step(cell)).collect();
            moved.map_or(Value::None, |moved| Value::Set(Arc::new(moved)))
        }
        _ => flood_fill(*shape, values[0].members(), values[1].members()),
    })
}

fn flood_fill(shape: GridShape, seeds: &[i64], within: &[i64]) -> Value {
    let mut is_open = vec![false; shape.area() as usize];
    within.iter().for_each(|&cell| is_open[cell as usize] = true);
    let (mut reached, mut done) = (seeds.to_vec(), 0);
    while let Some(&cell) = reached.get(done) {
        done += 1;
        for next in shape.tiling.sides().filter_map(|side| shape.neighbour(cell, side)) {
            if std::mem::take(&mut is_open[next as usize]) {
                reached.push(next);
            }
        }
    }
    Value::set(reached)
}

/// The characters of a text. With a legend a cell may hold a word or a longer grapheme, and that is not taken apart.
fn named_symbols(key: i64, grid: &Grid, texts: &Texts) -> Vec<i64> {
    let text = texts.text(key);
    let as_held = |part: &str| texts.existing_key(part).filter(|key| grid.symbols.contains(key));
    if as_held(&text).is_some() {
        return vec![key];
    }
    let mut named = Vec::new();
    for grapheme in text.graphemes(true) {
        match as_held(grapheme) {
            Some(key) => named.push(key),
            None => named.extend(grapheme.chars().map(|letter| letter as i64)),
        }
    }
    named
}

fn grid_operation(op: Op, grid: &Grid, style: Style, values: &[Value], texts: &Texts) -> Result<Value, String> {
    if op == Op::Wall {
        return Ok(grid.has_wall(values[0].int(), values[1].int()).into());
    }
    // One text names several symbols: a character each, or in a grid of words a word each.
    let named: Vec<i64> = match (values.first(), style) {
        (None, _) => Vec::new(),
        (Some(number), Style::Numbers) => vec![number.int()],
        (Some(text), Style::Words) => texts.text(text.int()).split_whitespace().map(|word| texts.key(word)).collect(),
        (Some(text), _) => named_symbols(text.int(), grid, texts),
    };
    let mut sorted = named.clone();
    sorted.sort_unstable();
    let is_named = |symbol: &i64| sorted.binary_search(symbol).is_ok();
    if op == Op::Symbols {
        let is_hole = |symbol: &i64| style.has_holes() && *symbol == HOLE;
        let others: BTreeSet<i64> =
            grid.symbols.iter().copied().filter(|symbol| !is_named(symbol) && !is_hole(symbol)).collect();
        return Ok(Value::Set(Arc::new(others.into_iter().collect())));
    }
    let found: Vec<i64> = (0..grid.shape.area()).filter(|&cell| is_named(&grid.symbols[cell as usize])).collect();
    let wanted = || {
        let shown = named.iter().map(|&symbol| format!("`{}`", texts.show(&Value::Int(symbol), &style.symbol())));
        shown.collect::<Vec<_>>().join(" or ")
    };
    match (op, &found[..]) {
        (Op::Find, _) => Ok(Value::Set(Arc::new(found))),
        (_, [only]) => Ok(Value::Int(*only)),
        (_, []) => Err(format!("the grid has no {}", wanted())),
        (_, [first, second, ..]) => {
            let (first, second) = (grid.shape.name(*first), grid.shape.name(*second));
            Err(format!("the grid must have one {}, but has one at {first} and another at {second}", wanted()))
        }
    }
}
