//! The direction of a move: from a `Dir` parameter, else from its label, else from how the picture changes.

use crate::Point;
use unmaze_core::Move;
use unmaze_lang::{DIRECTIONS, Kind, Model, Tiling, Type};

/// The labels that mean each of the first four [`DIRECTIONS`].
const DIRECTION_NAMES: [[&str; 6]; 4] = [
    ["u", "n", "up", "north", "↑", "上"],
    ["d", "s", "down", "south", "↓", "下"],
    ["l", "w", "left", "west", "←", "左"],
    ["r", "e", "right", "east", "→", "右"],
];

fn named(label: &str) -> Option<usize> {
    DIRECTION_NAMES.iter().position(|words| words.contains(&&*label.to_lowercase()))
}

pub(super) fn is_direction(ty: &Type) -> bool {
    ty.present().kind().is_some_and(Kind::is_direction)
}

/// Beside moves that take a direction, one that takes none is a wait, whatever it is called or sets moving.
pub(super) fn has_directions(model: &Model) -> bool {
    model.moves.iter().flat_map(|rule| &rule.parameters).any(|parameter| is_direction(&parameter.ty))
}

/// Among moves called A, B, C and D, the last does not mean down.
pub(super) fn are_labels_directions(choices: &[Move]) -> bool {
    let is_letter = |label: &str| label.chars().count() == 1 && label.starts_with(char::is_alphabetic);
    choices.iter().all(|choice| !is_letter(&choice.label) || named(&choice.label).is_some())
}

/// The direction that a move's parameters or label give. The move need not be available.
pub fn stated_direction(model: &Model, id: u32, label: &str) -> Option<usize> {
    let (rule, arguments) = model.instance(id);
    let mut given = rule.parameters.iter().zip(arguments).filter(|(_, argument)| *argument != unmaze_lang::Value::None);
    let by_parameter = given.rfind(|(parameter, _)| is_direction(&parameter.ty));
    by_parameter
        .map(|(_, direction)| direction.int() as usize)
        .or_else(|| named(label).filter(|_| !has_directions(model)))
}

/// The direction in which `shift` goes exactly, if there is one.
pub(super) fn along(tiling: Tiling, shift: Point) -> Option<usize> {
    (0..DIRECTIONS.len()).find(|&direction| Point::heading(tiling, direction).cosine(shift) > 0.9999)
}
