//! Standard output and error: colour, the line of progress, and Ctrl-C.
//!
//! Write styles freely: they are stripped where the stream is no terminal, or `NO_COLOR` is set. Users' text goes
//! through [`clean`] first.

use crate::error::Error;
use crate::text::{clean, is_control, size, thousands};
use anstyle::{AnsiColor, Style};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use unmaze_search::{Progress, Reporter};

pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
pub(super) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(super) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(super) const UNSURE: Style = AnsiColor::Yellow.on_default().bold();

/// Work that is over sooner than this shows no progress.
pub(super) const PATIENCE: Duration = Duration::from_secs(1);
const ERASE_LINE: &str = "\r\x1b[K";
/// The status of a process that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

static SHOWS_PROGRESS: AtomicBool = AtomicBool::new(false);

/// Standard output, buffered. Flush it at the end, so that a failure to write is not lost.
pub(super) fn stdout() -> impl Write {
    BufWriter::with_capacity(1 << 16, Results(anstream::stdout()))
}

/// Takes the line of progress away before anything is written.
struct Results(anstream::Stdout);

impl Write for Results {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        clear_progress();
        self.0.write_all(bytes).map(|()| bytes.len()).map_err(explained)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().map_err(explained)
    }
}

fn explained(cause: io::Error) -> io::Error {
    io::Error::new(cause.kind(), format!("cannot write to standard output: {cause}"))
}

/// A value as JSON, with every control character escaped.
pub(super) fn json(value: &serde_json::Value) -> String {
    let text = value.to_string();
    if !text.chars().any(is_control) {
        return text;
    }
    text.chars().map(|c| if is_control(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() }).collect()
}

/// Prints a line on standard error. If that fails, there is nobody left to tell.
pub(super) fn say(line: &str) {
    clear_progress();
    let _ = writeln!(anstream::stderr(), "{line}");
}

pub(super) fn report(error: &Error) {
    say(&error.styled_report());
}

pub(super) fn note(text: &str) {
    say(&format!("{BOLD}note{BOLD:#}: {}", clean(text)));
}

fn has_screen() -> bool {
    static HAS_SCREEN: OnceLock<bool> = OnceLock::new();
    *HAS_SCREEN.get_or_init(|| io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb"))
}

/// Replaces the line of progress, if standard error is a terminal.
pub(super) fn show_progress(line: &str) {
    if has_screen() {
        let columns = crossterm::terminal::size().ok().map(|(columns, _)| columns).filter(|columns| *columns > 0);
        let line: String = clean(line).chars().take(usize::from(columns.unwrap_or(80)) - 1).collect();
        SHOWS_PROGRESS.store(true, Relaxed);
        let _ = io::stderr().write_all(format!("{ERASE_LINE}{line}").as_bytes());
    }
}

pub(super) fn clear_progress() {
    if SHOWS_PROGRESS.swap(false, Relaxed) {
        let _ = io::stderr().write_all(ERASE_LINE.as_bytes());
    }
}

/// Shows a search's depth, states, rate and memory, once it has run for a second.
pub(super) fn search_progress() -> Option<Reporter> {
    let show = |progress: &Progress| {
        let Progress { depth, states, memory, disk, elapsed, .. } = *progress;
        if elapsed >= PATIENCE {
            let rate = thousands((states as f64 / elapsed.as_secs_f64()) as u64);
            let disk = if disk > 0 { format!(" + {} on disk", size(disk)) } else { String::new() };
            let (states, memory, seconds) = (thousands(states), size(memory), elapsed.as_secs());
            show_progress(&format!("depth {depth} · {states} states · {rate}/s · {memory}{disk} · {seconds} s"));
        }
    };
    has_screen().then(|| Arc::new(show) as Reporter)
}

static INTERRUPT: OnceLock<Arc<AtomicBool>> = OnceLock::new();

/// The flag that Ctrl-C sets from now on. A second Ctrl-C ends the process at once.
pub(super) fn interrupt() -> Arc<AtomicBool> {
    let listen = || {
        let flag = Arc::new(AtomicBool::new(false));
        let heard = flag.clone();
        // Without a handler Ctrl-C just ends the process, which is no reason not to search.
        let _ = ctrlc::set_handler(move || {
            if heard.swap(true, Relaxed) {
                clear_progress();
                std::process::exit(INTERRUPTED);
            }
        });
        flag
    };
    INTERRUPT.get_or_init(listen).clone()
}

pub(super) fn is_interrupted() -> bool {
    INTERRUPT.get().is_some_and(|flag| flag.load(Relaxed))
}
