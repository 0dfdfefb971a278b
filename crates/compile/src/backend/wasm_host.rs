//! Has the browser compile a function, which then shares this module's memory and its table of functions.
#![allow(unsafe_code)]

use super::abi::{Function, Metering};
use super::code_size::array_words;
use super::wasm;
use crate::schedule::Code;

pub(super) const COMPILER: &str = "the browser";

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Instantiates a module, and gives the position in the table of its export `run`, or 0 if that fails.
    fn link(bytes: *const u8, length: usize) -> usize;
    /// Frees that position.
    fn unlink(position: usize);
}

/// Owns compiled code, and the words in which it keeps its arrays. There is one thread, so one set of those is enough.
pub(super) struct Memory {
    position: usize,
    _arrays: Vec<i64>,
}

impl Drop for Memory {
    fn drop(&mut self) {
        // SAFETY: the only pointer to the code is in the `Native` that owns this, which is being dropped.
        unsafe { unlink(self.position) }
    }
}

/// The function is valid for as long as the memory and the code's tables are kept.
pub(super) fn compile(
    code: &Code,
    has_edges: bool,
    metering: Metering,
) -> Result<(Function, Box<Memory>), &'static str> {
    let mut arrays = vec![0; array_words(&code.steps)];
    let module = wasm::translate(code, has_edges, metering, arrays.as_mut_ptr() as usize);
    // SAFETY: the host only reads those bytes.
    let position = unsafe { link(module.as_ptr(), module.len()) };
    if position == 0 {
        return Err("it refused the code");
    }
    // SAFETY: a pointer to a function is its position in the table, and the function has this signature.
    let function = unsafe { std::mem::transmute::<usize, Function>(position) };
    Ok((function, Box::new(Memory { position, _arrays: arrays })))
}
