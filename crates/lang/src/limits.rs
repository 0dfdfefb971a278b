//! The limits on a model. The language reference states each of them.

#![allow(unexpected_cfgs)]

/// Whether `cargo fuzz` made this build. It then takes fewer steps, and checks the type of every value.
pub(crate) const IS_FUZZING: bool = cfg!(fuzzing);

/// Bytes of source.
pub const SOURCE_BYTES: usize = 16 << 20;
/// Tokens in the source.
pub const TOKENS: usize = 1_000_000;
/// Levels of brackets, blocks, operators and `match` arms in one expression.
pub const NESTING: usize = 2_000;
/// Levels of texts interpolated into texts.
pub const TEXT_NESTING: usize = 16;
/// Params in a model.
pub const PARAMS: usize = 100;
/// `prefer`s in a model.
pub const PREFERENCES: usize = 4;
/// Symbols and ranges that one legend lists.
pub const LEGEND_SYMBOLS: usize = 1_000;
/// Locals in a model, including temporaries. This bounds the size of the desugared and inlined code.
pub const LOCALS: usize = 250_000;
/// Nodes in one type, with every named type expanded.
pub const TYPE_PARTS: u64 = 1_000;
/// Levels of arrays, lists, records and optionals in one type.
pub const TYPE_NESTING: usize = 32;
/// Elements in one array, list, grid or text.
pub const ELEMENTS: u64 = 1 << 24;
/// Bits in a state.
pub const STATE_BITS: u64 = 1 << 16;
/// Combinations of parameters, over all moves.
pub const MOVE_INSTANCES: u64 = 1 << 24;
/// Steps to evaluate all constants, or one move. An operation is one step; `eval/fuel.rs` has the other costs.
pub const STEPS: u64 = if IS_FUZZING { 200_000 } else { 150_000_000 };
/// Iterations of `while` loops in one move, goal or constant.
pub const WHILE_ITERATIONS: i64 = 100_000;
/// Calls in progress.
pub const CALL_DEPTH: usize = 1_000;
/// Shapes in one picture.
pub const SHAPES: usize = 100_000;
/// Errors reported in one run.
pub const ERRORS: usize = 50;

/// Runs a recursive step on a stack that is large enough, whatever thread this is.
pub fn with_stack<T>(step: impl FnOnce() -> T) -> T {
    // In a browser the size of the stack is fixed, and the host reports an overflow.
    #[cfg(target_family = "wasm")]
    return step();
    #[cfg(not(target_family = "wasm"))]
    stacker::maybe_grow(512 << 10, 8 << 20, step)
}
