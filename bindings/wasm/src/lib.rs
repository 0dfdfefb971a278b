//! The workbench's handlers as a WebAssembly module. `web/engine-worker.js` is its host.
//!
//! The host writes the input of a call where `input` says, and gets each message of the response through `send`.
#![cfg(target_family = "wasm")]
#![allow(unsafe_code)]

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use std::cell::RefCell;
use std::sync::Arc;
use unmaze_core::{Error, Limits, Observer, Progress, Result};
use unmaze_workbench::{Handler, Message, Start};

#[global_allocator]
static ALLOCATOR: unmaze_limits::CountingAllocator = unmaze_limits::CountingAllocator;

thread_local! {
    static INPUT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static HANDLER: RefCell<Handler> = RefCell::default();
}

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    fn send(json: *const u8, length: usize);
}

fn write(message: &impl Serialize) {
    let json = serde_json::to_vec(message).expect("every map has strings for keys");
    // SAFETY: the host only reads those bytes.
    unsafe { send(json.as_ptr(), json.len()) }
}

fn answer(result: Result<impl Serialize>) {
    match result {
        Ok(answer) => write(&json!({ "answer": answer })),
        Err(error) => write(&Message::from(Err(error))),
    }
}

fn parse_input<T: DeserializeOwned>() -> Result<T> {
    serde_json::from_slice(&INPUT.take()).map_err(|cause| Error::input(format!("this is not a valid request: {cause}")))
}

struct ProgressWriter;

impl Observer for ProgressWriter {
    fn progress(&self, progress: &Progress) {
        write(&Message::from(progress));
    }
}

fn limits(megabytes: u32) -> Limits {
    let (memory, observer) = (Some(u64::from(megabytes) << 20), Some(Arc::new(ProgressWriter) as _));
    Limits { memory, observer, disk: Some(0), threads: Some(1), ..Limits::default() }
}

/// Makes room for the next call's input, and gives its address.
#[unsafe(no_mangle)]
pub extern "C" fn input(length: usize) -> *mut u8 {
    // Every call begins here. Without the hook, the host would take a panic for a lack of memory.
    std::panic::set_hook(Box::new(|panic| write(&json!({ "panic": panic.to_string() }))));
    INPUT.set(vec![0; length]);
    INPUT.with_borrow_mut(Vec::as_mut_ptr)
}

/// Handles a request. A search may use so much memory.
#[unsafe(no_mangle)]
pub extern "C" fn ask(megabytes: u32) {
    let (limits, send) = (limits(megabytes), |message| write(&message));
    let handle = |request| HANDLER.with_borrow_mut(|handler| handler.handle(request, &limits, send));
    write(&Message::from(parse_input().and_then(handle)));
}

/// Answers with the text of a file.
#[cfg(feature = "full")]
#[unsafe(no_mangle)]
pub extern "C" fn decode() {
    answer(unmaze_workbench::decode(INPUT.take()));
}

/// Takes the input as the engine that exported pages carry.
#[unsafe(no_mangle)]
pub extern "C" fn carry() {
    HANDLER.with_borrow_mut(|handler| handler.engine = Some(INPUT.take()));
}

/// Answers with what the page needs when it loads.
#[unsafe(no_mangle)]
pub extern "C" fn start() {
    answer(Ok(Start::new(Ok(None))));
}

/// Counts states as `unmaze explore` does, so that tests and benchmarks can hold this engine against the native one.
/// The input is a model's text, its settings as pairs, and a limit on the moves or null.
#[cfg(feature = "full")]
#[unsafe(no_mangle)]
pub extern "C" fn explore(megabytes: u32) {
    answer(parse_input().and_then(|(source, settings, max_length): (String, Vec<(String, String)>, _)| {
        let rules = settings
            .iter()
            .fold(unmaze_core::Rules::parse("model", &source)?, |rules, (name, value)| rules.set(name, value));
        let census = rules.check()?.explore(&Limits { max_length, ..limits(megabytes) })?;
        Ok(json!({ "notes": census.notes, "census": census }))
    }));
}
