//! The limits on a model. The language reference states each of them.

#![allow(unexpected_cfgs)]

/// Whether `cargo fuzz` made this build. It then takes fewer steps, and checks the type of every value.
pub(crate) const IS_FUZZING: bool = cfg!(fuzzing);

/// Bytes of source.
pub const SOURCE_BYTES: usize = 16 << 20;
/// Words, numbers, texts and marks in the source.
pub const TOKENS: usize = 1_000_000;
/// Levels of brackets, blocks, operators and `match` arms in one expression.
pub const NESTING: usize = 2_000;
/// Levels of texts inside the values of texts.
pub const TEXT_NESTING: usize = 16;
/// Params in a model.
pub const PARAMS: usize = 100;
/// Locals in a model, with those that hold the working values of operators. This bounds what sugar can expand to.
pub const LOCALS: usize = 250_000;
/// Parts of one type, with every name in it written out.
pub const TYPE_PARTS: u64 = 1_000;
/// Levels of arrays, lists, records and optionals in one type.
pub const TYPE_NESTING: usize = 32;
/// Elements in one array, list, grid or text.
pub const ELEMENTS: u64 = 1 << 24;
/// Bits in a state.
pub const STATE_BITS: u64 = 1 << 16;
/// Combinations of parameters, over all moves.
pub const MOVE_INSTANCES: u64 = 1 << 24;
/// Steps in working out all constants, or in one move. An operation is a step; `eval/work.rs` prices the rest.
pub const STEPS: u64 = if IS_FUZZING { 200_000 } else { 150_000_000 };
/// Turns of `while` loops in one move, goal or constant.
pub const WHILE_TURNS: i64 = 100_000;
/// Calls in progress.
pub const CALL_DEPTH: usize = 1_000;
/// Shapes in one picture.
pub const SHAPES: usize = 100_000;
/// Errors reported in one run.
pub const ERRORS: usize = 50;

/// Runs a recursive step on a stack that is large enough, whatever thread this is.
pub fn with_stack<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(512 << 10, 8 << 20, step)
}
