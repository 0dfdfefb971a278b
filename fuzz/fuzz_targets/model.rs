//! Parses and checks any text as a model, and tries its first moves. What follows a NUL is a value for its first param.

#![no_main]

#[path = "../../crates/lang/tests/language/exercise.rs"]
mod exercise;

libfuzzer_sys::fuzz_target!(|text: &str| exercise::exercise(text));
