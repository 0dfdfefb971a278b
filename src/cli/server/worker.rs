//! A worker process. Each line of its input is a `Request` in JSON, and each line of its output is a `Message`.

use std::io::{self, BufRead, Write};
use std::sync::{Arc, mpsc};
use unmaze_core::{Error, Limits, Observer, Progress, Result};
use unmaze_workbench::{Handler, Message, Request};

/// Handles requests until the server ends. A search may use `memory` bytes.
pub fn run(memory: u64) {
    let (sender, requests) = mpsc::channel();
    // Input ends when the server does, however that happens, and a search must not outlive it.
    std::thread::spawn(move || {
        let _ = io::stdin().lock().split(b'\n').map_while(io::Result::ok).try_for_each(|line| sender.send(line));
        std::process::exit(0);
    });
    // A worker may be killed at any moment, so it must leave no files behind.
    let limits =
        Limits { memory: Some(memory), disk: Some(0), observer: Some(Arc::new(ProgressWriter)), ..Limits::default() };
    let mut handler = Handler::default();
    for line in requests {
        write(parse_request(&line).and_then(|request| handler.handle(request, &limits, write)));
    }
}

pub(super) fn parse_request(json: &[u8]) -> Result<Request> {
    serde_json::from_slice(json).map_err(|cause| Error::input(format!("this is not a valid request: {cause}")))
}

/// One line of newline-delimited JSON.
pub(super) fn to_line(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("every map has strings for keys") + "\n"
}

/// Whether a line of output is progress or a preview. Any other line ends its response.
pub(super) fn is_progress(line: &str) -> bool {
    line.starts_with(r#"{"progress":"#)
}

fn write(message: impl Into<Message>) {
    let _ = io::stdout().write_all(to_line(&message.into()).as_bytes());
}

struct ProgressWriter;

impl Observer for ProgressWriter {
    fn progress(&self, progress: &Progress) {
        write(progress);
    }
}
