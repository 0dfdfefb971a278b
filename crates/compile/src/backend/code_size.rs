//! How large scheduled code is, in steps and on the stack.

use crate::schedule::Step;
use unmaze_lang::limits::WHILE_ITERATIONS;

/// The steps of a block, with those of each block inside it counted once, and one for each word that is emitted.
pub(super) fn step_count(steps: &[Step]) -> i64 {
    let count = |step: &Step| match step {
        Step::If(_, inner) | Step::For(_, _, inner) | Step::While(_, inner) => 1 + step_count(inner),
        Step::Array(_, elements) => elements.len() as i64,
        Step::Emit(emit) => 2 + emit.target.len() as i64,
        _ => 1,
    };
    steps.iter().map(count).sum()
}

/// The words of the stack that the arrays of a block take.
pub(super) fn array_words(steps: &[Step]) -> usize {
    let words = |step: &Step| match step {
        Step::If(_, inner) | Step::While(_, inner) => array_words(inner),
        Step::For(_, numbers, inner) => numbers.filter.len().next_power_of_two() + array_words(inner),
        Step::Array(_, elements) => elements.len().next_power_of_two(),
        _ => 0,
    };
    steps.iter().map(words).sum()
}

/// The most steps that the `while` loops of a block can take. Those inside another share its iterations.
#[cfg_attr(target_family = "wasm", allow(dead_code))]
pub(super) fn max_loop_steps(steps: &[Step]) -> i64 {
    let max = |step: &Step| match step {
        Step::If(_, inner) => max_loop_steps(inner),
        Step::For(_, numbers, inner) => max_loop_steps(inner).saturating_mul(numbers.count.into()),
        Step::While(_, inner) => WHILE_ITERATIONS * (1 + step_count(inner)),
        _ => 0,
    };
    steps.iter().map(max).fold(0, i64::saturating_add)
}
