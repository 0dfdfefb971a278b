//! Decodes the bytes of a text as they come, and normalizes its line ends and invisible characters.
//!
//! A text is read as UTF-8 for as long as it is UTF-8. Its legacy encoding is decided at the first lines that are not.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, Encoding, GBK, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use std::io::{self, BufRead};

/// The most bytes of one level, and so of one line, and of a text that is read whole.
pub const MAX_BYTES: usize = 256 << 20;
/// How much is decoded at a time.
pub const CHUNK_BYTES: usize = 1 << 16;
/// How much is read before a legacy encoding is decided.
const LOOKAHEAD_BYTES: usize = 4 << 20;
/// The detector is slow, so it sees at most this much of a file.
const MAX_SAMPLE_BYTES: usize = 1 << 16;
const UTF16_SAMPLE_BYTES: usize = 8192;

/// The text of a file in UTF-8, UTF-16 or a legacy encoding, with `\n` for every line end, or `None` if it is binary.
pub fn decode(bytes: &[u8]) -> Option<String> {
    Decoder::new(bytes).read_to_end().ok()
}

/// What a [`Decoder`] gives next.
pub enum Chunk {
    /// Whole lines. Only the last line of the text may lack its `\n`.
    Lines(String),
    /// The input has nothing more for now: it gave [`io::ErrorKind::WouldBlock`].
    Pause,
    End,
}

/// Why a text cannot be read on.
pub enum Failure {
    Io(io::Error),
    Binary,
    TooLarge,
}

pub struct Decoder<R> {
    input: R,
    /// Moves what it can from `bytes` to `text`. A program that reads only texts then needs no tables of encodings.
    decode: fn(&mut Self, Option<usize>),
    is_exhausted: bool,
    /// What has been read, but not decoded.
    bytes: Vec<u8>,
    is_at_start: bool,
    /// Whether `bytes` may be in a legacy encoding, and so wait for more evidence.
    is_in_doubt: bool,
    /// The legacy encoding that an XML declaration names.
    declared: Option<&'static Encoding>,
    /// Set once the encoding of the rest is decided.
    decoder: Option<encoding_rs::Decoder>,
    /// The start of a line, decoded.
    text: String,
}

impl<R: BufRead> Decoder<R> {
    /// For bytes in any encoding.
    pub fn new(input: R) -> Decoder<R> {
        Decoder { decode: Decoder::decode_any, ..Decoder::of_text(input) }
    }

    /// For the bytes of a text that has been decoded before.
    pub fn of_text(input: R) -> Decoder<R> {
        Decoder {
            input,
            decode: Decoder::take_text,
            is_exhausted: false,
            bytes: Vec::new(),
            is_at_start: true,
            is_in_doubt: false,
            declared: None,
            decoder: None,
            text: String::new(),
        }
    }

    pub fn read_to_end(mut self) -> Result<String, Failure> {
        let mut text = String::new();
        loop {
            match self.read()? {
                Chunk::Lines(lines) if text.len() + lines.len() > MAX_BYTES => return Err(Failure::TooLarge),
                Chunk::Lines(lines) => text += &lines,
                Chunk::Pause => {}
                Chunk::End => return Ok(text),
            }
        }
    }

    pub fn read(&mut self) -> Result<Chunk, Failure> {
        while !self.is_exhausted {
            let fresh = match self.input.fill_buf() {
                Ok(bytes) => &bytes[..bytes.len().min(CHUNK_BYTES)],
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => continue,
                Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => return Ok(Chunk::Pause),
                Err(cause) => return Err(Failure::Io(cause)),
            };
            let (length, old_text) = (fresh.len(), self.text.len());
            let last_line_end = fresh.iter().rposition(is_line_end).map(|at| self.bytes.len() + at + 1);
            self.bytes.extend_from_slice(fresh);
            self.input.consume(length);
            self.is_exhausted = length == 0;
            (self.decode)(self, last_line_end);
            if let Some(lines) = self.take_lines(old_text)? {
                return Ok(Chunk::Lines(lines));
            }
        }
        Ok(Chunk::End)
    }

    fn take_text(&mut self, _: Option<usize>) {
        let text = utf8(&self.bytes, false).unwrap_or_default();
        self.text += text;
        self.bytes.drain(..text.len());
    }

    fn decode_any(&mut self, last_line_end: Option<usize>) {
        if self.decoder.is_none() {
            self.decode_utf8(last_line_end);
        }
        if let Some(decoder) = &mut self.decoder {
            self.text.reserve(decoder.max_utf8_buffer_length(self.bytes.len()).expect("the bytes are few"));
            let _ = decoder.decode_to_string(&self.bytes, &mut self.text, self.is_exhausted);
            self.bytes.clear();
        }
    }

    /// Takes the lines that are surely UTF-8, or decides on another encoding, or waits for more bytes.
    fn decode_utf8(&mut self, last_line_end: Option<usize>) {
        let can_wait = !self.is_exhausted && self.bytes.len() < LOOKAHEAD_BYTES;
        let end = match last_line_end {
            _ if !can_wait => self.bytes.len(),
            Some(end) if !self.is_in_doubt => end,
            _ => return,
        };
        if self.is_at_start {
            let bom = Encoding::for_bom(&self.bytes).map(|(encoding, _)| encoding);
            let may_be_utf16 = self.bytes.len() < 2 || self.bytes.len() < UTF16_SAMPLE_BYTES && self.bytes.contains(&0);
            if can_wait && bom.is_none() && may_be_utf16 {
                return;
            }
            (self.is_at_start, self.declared) = (false, declared_encoding(&self.bytes));
            self.decoder = bom.or_else(|| detect_utf16(&self.bytes)).map(Encoding::new_decoder_with_bom_removal);
            if self.decoder.is_some() {
                return;
            }
        }
        let lines = &self.bytes[..end];
        // Some GBK is valid UTF-8 too.
        let may_be_gbk = || !lines.is_ascii() && is_common_gbk(&sample(lines));
        let prefers_gbk = can_wait || self.declared == Some(GBK);
        match utf8(lines, self.is_exhausted).filter(|_| !(prefers_gbk && may_be_gbk())) {
            Some(text) => {
                let length = text.len();
                self.text += text;
                self.bytes.drain(..length);
                self.is_in_doubt = false;
            }
            None if can_wait => self.is_in_doubt = true,
            None => {
                let encoding = self.declared.unwrap_or_else(|| detect(&sample(lines), self.is_exhausted));
                self.decoder = Some(encoding.new_decoder_without_bom_handling());
            }
        }
    }

    /// The whole lines of `text`, of which all from `fresh` on has just been decoded.
    fn take_lines(&mut self, fresh: usize) -> Result<Option<String>, Failure> {
        let end = if self.is_exhausted {
            // DOS ends a file with Ctrl-Z, and some tools pad it with zeros.
            Some(self.text.trim_end_matches(['\u{1a}', '\0']).len())
        } else {
            // A last `\r` may be the start of `\r\n`.
            self.text[fresh..].trim_end_matches('\r').rfind(['\n', '\r']).map(|at| fresh + at + 1)
        };
        match end {
            Some(end) if self.text[..end].contains('\0') => Err(Failure::Binary),
            Some(end) => {
                let rest = self.text[end..].to_owned();
                self.text.truncate(end);
                Ok(Some(normalize(std::mem::replace(&mut self.text, rest))))
            }
            None if self.text.len() > LOOKAHEAD_BYTES && self.text[fresh..].contains('\0') => Err(Failure::Binary),
            None if self.text.len() > MAX_BYTES => Err(Failure::TooLarge),
            // A line is copied into a level, and that into a model.
            None if self.text.len() > LOOKAHEAD_BYTES && unmaze_limits::reserve(3 * self.text.len()).is_err() => {
                Err(Failure::TooLarge)
            }
            None => Ok(None),
        }
    }
}

fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// The text of `bytes`, if they are UTF-8. Unless they are the last, they may end inside a character.
fn utf8(bytes: &[u8], are_last: bool) -> Option<&str> {
    match str::from_utf8(bytes) {
        Err(error) if error.error_len().is_none() && !are_last => str::from_utf8(&bytes[..error.valid_up_to()]).ok(),
        text => text.ok(),
    }
}

/// The legacy encoding in `<?xml … encoding="…"?>`. Files that name UTF-8 are often in something else.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(1024)]);
    let declaration = start.split_once("<?xml")?.1.split_once("?>")?.0;
    let label = declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
    Encoding::for_label(label.as_bytes()).filter(|encoding| encoding.is_ascii_compatible() && *encoding != UTF_8)
}

/// The first lines that are not ASCII.
fn sample(bytes: &[u8]) -> Vec<u8> {
    let lines = bytes.split_inclusive(is_line_end).filter(|line| !line.is_ascii());
    lines.flatten().copied().take(MAX_SAMPLE_BYTES).collect()
}

fn detect(sample: &[u8], is_whole: bool) -> &'static Encoding {
    // A sample that is cut short may end inside a character.
    let is_whole = is_whole && sample.len() < MAX_SAMPLE_BYTES;
    let sample = &sample[..sample.iter().rposition(is_line_end).filter(|_| !is_whole).unwrap_or(sample.len())];
    if is_common_gbk(sample) {
        return GBK;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, is_whole);
    // A Western domain as the hint keeps one accented letter from being read as Baltic or Central European.
    let guess = detector.guess(Some(b"de"), Utf8Detection::Deny);
    // A few Chinese characters in GBK are often taken for Korean or Cyrillic, which would change the width of a board.
    let is_in_pairs = sample.split(u8::is_ascii).all(|run| run.len() % 2 == 0);
    if is_in_pairs && ![BIG5, SHIFT_JIS, WINDOWS_1252].contains(&guess) { GBK } else { guess }
}

/// Whether all but the ASCII is GB 2312's punctuation and common characters, apart from any Latin word. One or two of
/// those are too few for the detector, and files of them must go on reading as GBK.
fn is_common_gbk(sample: &[u8]) -> bool {
    let words = sample.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
    let is_common = |pair: &[u8]| matches!(pair, [0xa1..=0xa3 | 0xb0..=0xd7, 0xa1..=0xfe]);
    words.filter(|word| !word.is_ascii()).all(|word| word.chunks(2).all(is_common))
}

/// chardetng does not detect UTF-16. In it, every other byte of ASCII text is zero.
fn detect_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let sample = &bytes[..bytes.len().min(UTF16_SAMPLE_BYTES)];
    let [even, odd] = [0, 1].map(|first| sample.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count());
    let (encoding, high_zeros, low_zeros) = if odd > even { (UTF_16LE, odd, even) } else { (UTF_16BE, even, odd) };
    (high_zeros > sample.len() / 8 && low_zeros <= high_zeros / 4).then_some(encoding)
}

fn normalize(text: String) -> String {
    if text.is_ascii() && !text.contains('\r') {
        return text;
    }
    let mut normal = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        match c {
            // A file that was converted twice has `\r\r\n`.
            '\r' if text[at..].starts_with("\r\n") || text[at..].starts_with("\r\r\n") => {}
            '\r' => normal.push('\n'),
            '\u{a0}' => normal.push(' '),
            // Files that were concatenated have byte-order marks in the middle.
            '\u{feff}' | '\u{200b}' => {}
            _ => normal.push(c),
        }
    }
    normal
}
