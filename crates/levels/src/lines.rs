//! The numbered lines of a stream, with a look ahead.

use super::decode::{Chunk, Decoder, Failure, MAX_BYTES};
use super::{Error, SourceName, Stream};
use std::collections::VecDeque;
use std::io::BufRead;
use std::sync::Arc;

/// The most lines in one level.
const MAX_LEVEL_LINES: usize = 10_000_000;
/// How far a reader looks ahead for what it can do without: the end of a list, of a comment or of the file.
const LOOKAHEAD: Size = Size { lines: 20_000, bytes: 2 << 20 };
/// About what parsing a line takes, in memory besides its text and in work.
const BYTES_PER_LINE: usize = 64;
const STEPS_PER_LINE: usize = 1_000;

/// A line of a source, without its trailing blanks. Cloning is cheap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    /// From 1.
    pub number: usize,
    pub text: Arc<str>,
}

/// An amount of text.
#[derive(Clone, Copy, Default)]
pub struct Size {
    pub lines: usize,
    pub bytes: usize,
}

impl Size {
    pub fn add(&mut self, line: &str) {
        self.lines += 1;
        self.bytes += line.len() + 1;
    }

    pub fn is_past_lookahead(self) -> bool {
        self.lines >= LOOKAHEAD.lines || self.bytes >= LOOKAHEAD.bytes
    }

    /// Whether it is more than one level may have, or than the memory limit leaves room to make a level of.
    pub fn is_too_large(self) -> bool {
        let copies = || 2 * self.bytes + BYTES_PER_LINE * self.lines;
        self.lines > MAX_LEVEL_LINES
            || self.bytes > MAX_BYTES
            || self.is_past_lookahead() && unmaze_limits::grow(STEPS_PER_LINE, copies).is_err()
    }
}

pub struct Lines {
    name: SourceName,
    decoder: Decoder<Box<dyn BufRead + Send>>,
    /// Decoded lines, and how many of their bytes have been cut off.
    chunk: (String, usize),
    /// The lines that have been cut off, but not taken.
    ahead: VecDeque<SourceLine>,
    count: usize,
    /// How the stream ended, once it has.
    end: Option<Result<(), Error>>,
}

impl Lines {
    /// Reads the first lines, which are all the lines of most files.
    pub fn new(stream: Stream) -> Lines {
        let (name, decoder) = (stream.name, (stream.decoder)(stream.bytes));
        let mut lines = Lines { name, decoder, chunk: (String::new(), 0), ahead: VecDeque::new(), count: 0, end: None };
        lines.wait_for(0);
        let mut size = Size::default();
        while !size.is_past_lookahead() && lines.has(size.lines) {
            size.add(&lines.ahead[size.lines].text);
        }
        lines
    }

    /// Whether the line at this position ahead comes before the stream pauses or ends.
    pub fn has(&mut self, position: usize) -> bool {
        while self.ahead.len() <= position {
            if !self.read_line() {
                return false;
            }
        }
        true
    }

    /// The line at this position ahead, unless the stream ends first.
    pub fn wait_for(&mut self, position: usize) -> Option<&SourceLine> {
        while !self.has(position) && self.end.is_none() {}
        self.ahead.get(position)
    }

    pub fn ahead(&self) -> &VecDeque<SourceLine> {
        &self.ahead
    }

    /// The next line, if it has been read.
    pub fn take(&mut self) -> Option<SourceLine> {
        self.ahead.pop_front()
    }

    /// How the stream ended, if there are no more lines than those ahead.
    pub fn end(&self) -> Option<&Result<(), Error>> {
        self.end.as_ref()
    }

    /// The error for a level that starts at `line` and is too large.
    pub fn too_large(&self, line: usize) -> Error {
        let limit = format!("{} MB or {MAX_LEVEL_LINES} lines", MAX_BYTES >> 20);
        Error(self.name.error_at(line, &format!("this level is larger than the limit of {limit}")))
    }

    fn read_line(&mut self) -> bool {
        while self.chunk.1 == self.chunk.0.len() {
            if self.end.is_some() {
                return false;
            }
            match self.decoder.read() {
                Ok(Chunk::Lines(text)) => self.chunk = (text, 0),
                Ok(Chunk::Pause) => return false,
                Ok(Chunk::End) => self.end = Some(Ok(())),
                Err(Failure::TooLarge) => self.end = Some(Err(self.too_large(self.count + 1))),
                Err(failure) => self.end = Some(Err(self.name.unreadable(failure))),
            }
        }
        let rest = &self.chunk.0[self.chunk.1..];
        let length = rest.find('\n').map_or(rest.len(), |end| end + 1);
        self.count += 1;
        self.ahead.push_back(SourceLine { number: self.count, text: rest[..length].trim_end().into() });
        self.chunk.1 += length;
        true
    }
}
