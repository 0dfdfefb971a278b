//! The moves by which a tap on a far cell walks there.

use crate::Point;
use unmaze_core::State;
use unmaze_lang::{DIRECTIONS, Kind, Type, Value};

/// A move that takes one variable to the next cell, and moves nothing else on the board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walk {
    /// The centre of that cell.
    pub to: Point,
    /// Whether nothing else changes at all. A walk stops after a move that picks up a key, or turns a die.
    pub goes_on: bool,
}

fn holds_cells(ty: &Type) -> bool {
    match ty.present() {
        Type::Array(array) => holds_cells(&array.index) || holds_cells(&array.element),
        ty @ Type::Record(_) => ty.parts().any(holds_cells),
        ty => matches!(ty.kind(), Some(Kind::Cell(_))) || ty.element().is_some_and(holds_cells),
    }
}

impl Walk {
    /// The walk that leads from one state to another, if that is one.
    pub fn between(before: &State, after: &State) -> Option<Walk> {
        let variables = before.puzzle().model().variables.iter().zip(before.values().iter().zip(after.values()));
        let changed = variables.filter(|(_, (old, new))| old != new);
        let (placed, others): (Vec<_>, Vec<_>) = changed.partition(|(variable, _)| holds_cells(&variable.ty));
        let [(variable, (&Value::Int(old), &Value::Int(new)))] = placed[..] else { return None };
        let Some(&Kind::Cell(shape)) = variable.ty.present().kind() else { return None };
        let is_next = (0..DIRECTIONS.len()).any(|direction| shape.neighbour(old, direction) == Some(new));
        is_next.then(|| Walk { to: Point::of_tile(shape.tiling, shape.place(new)), goes_on: others.is_empty() })
    }
}
