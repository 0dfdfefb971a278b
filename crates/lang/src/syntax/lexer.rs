//! From text to tokens. A wrong mark is reported and then read as the mark that was meant.

use super::token::{KEYWORDS, Kind, MARKS, Token, narrow};
use crate::diagnostic::{Diagnostic, Origin, Span};
use crate::limits;
use std::ops::Range;

struct Lexer<'a> {
    /// The source, cut off where lexing is to stop.
    source: &'a str,
    origin: Origin,
    at: usize,
    errors: &'a mut Vec<Diagnostic>,
}

/// The tokens of `source[range]`, the last of them [`Kind::End`].
pub(super) fn lex(source: &str, origin: Origin, range: Range<usize>, errors: &mut Vec<Diagnostic>) -> Vec<Token> {
    let mut lexer = Lexer { source: &source[..range.end], origin, at: range.start, errors };
    let mut tokens: Vec<Token> = Vec::new();
    loop {
        let starts_line = lexer.skip_blanks();
        let start = lexer.at;
        let Some(first) = lexer.rest().chars().next().filter(|_| lexer.errors.len() < limits::ERRORS) else {
            let end = tokens.last().map_or(range.start, |last| last.span.end as usize);
            tokens.push(Token { kind: Kind::End, span: Span::new(origin, end..end), starts_line: true });
            return tokens;
        };
        let kind = lexer.token(first);
        tokens.push(Token { kind, span: lexer.since(start), starts_line });
    }
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn since(&self, start: usize) -> Span {
        Span::new(self.origin, start..self.at)
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !keep(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    /// Skips spaces and comments, and says whether a line ended among them.
    fn skip_blanks(&mut self) -> bool {
        let mut line_ended = false;
        loop {
            line_ended |= self.take_while(|c| c.is_whitespace() || c == '\u{feff}').contains(['\n', '\r']);
            if self.rest().starts_with("//") && line_ended | (self.at == 0) {
                let span = Span::new(self.origin, self.at..self.at + 2);
                self.errors.push(Diagnostic::new(span, "`//` does not start a comment").hint("write `#`"));
            } else if !self.rest().starts_with('#') {
                return line_ended;
            }
            self.take_while(|c| c != '\n' && c != '\r');
        }
    }

    fn token(&mut self, first: char) -> Kind {
        let start = self.at;
        if first.is_ascii_digit() {
            self.take_while(|c| c.is_ascii_alphanumeric() || c == '_');
            return Kind::Number;
        }
        if first == '_' || unicode_ident::is_xid_start(first) {
            let word = self.take_while(unicode_ident::is_xid_continue);
            return KEYWORDS.iter().chain(&["_"]).find(|fixed| **fixed == word).map_or(Kind::Name, |w| Kind::Fixed(w));
        }
        if self.rest().starts_with("\"\"\"") {
            return self.long_text();
        }
        if first == '"' {
            return self.text();
        }
        for (wrong, right) in [("&&", "and"), ("||", "or"), ("..=", "..")] {
            if self.rest().starts_with(wrong) {
                self.at += wrong.len();
                return self.meant(start, right);
            }
        }
        if let Some(mark) = MARKS.iter().find(|mark| self.rest().starts_with(**mark)) {
            self.at += mark.len();
            return Kind::Fixed(mark);
        }
        self.at += first.len_utf8();
        self.stray(start, first)
    }

    fn meant(&mut self, start: usize, right: &'static str) -> Kind {
        let message = format!("`{}` is not an operator", &self.source[start..self.at]);
        self.errors.push(Diagnostic::new(self.since(start), message).hint(format!("write `{right}`")));
        Kind::Fixed(right)
    }

    fn stray(&mut self, start: usize, stray: char) -> Kind {
        if stray == '!' {
            return self.meant(start, "not");
        }
        let shown = if stray.is_control() { stray.escape_unicode().to_string() } else { stray.to_string() };
        let error = Diagnostic::new(self.since(start), format!("unexpected character `{shown}`"));
        let Some((ascii, name)) = narrow(stray) else {
            let quoted = stray == '\'';
            self.errors.push(if quoted { error.hint("text stands in double quotes") } else { error });
            if quoted {
                self.take_while(|c| c != '\'' && c != '\n');
                self.at += usize::from(self.rest().starts_with('\''));
            }
            return Kind::Invalid;
        };
        self.errors.push(error.hint(format!("this is a full-width {name}; type the ASCII `{ascii}`")));
        if ascii == '"' {
            let inner = self.at;
            self.take_while(|c| !matches!(c, '”' | '"' | '＂' | '\n'));
            let inner = self.since(inner);
            self.at += self.rest().chars().next().filter(|&c| c != '\n').map_or(0, char::len_utf8);
            return Kind::Text(inner);
        }
        MARKS.iter().find(|mark| mark.chars().eq([ascii])).map_or(Kind::Invalid, |mark| Kind::Fixed(mark))
    }

    fn long_text(&mut self) -> Kind {
        let start = self.at;
        self.at += 3;
        let Some(length) = self.rest().find("\"\"\"") else {
            self.errors.push(Diagnostic::new(self.since(start), "this `\"\"\"` is never closed"));
            self.at = self.source.len();
            return Kind::Invalid;
        };
        self.at += length + 3;
        Kind::LongText(Span::new(self.origin, start + 3..self.at - 3))
    }

    fn text(&mut self) -> Kind {
        let start = self.at;
        self.at += 1;
        if let Some(length) = text_length(self.rest()) {
            self.at += length + 1;
            return Kind::Text(Span::new(self.origin, start + 1..self.at - 1));
        }
        let line = self.take_while(|c| c != '\n' && c != '\r');
        let error = Diagnostic::new(self.since(start), "this text is not closed on its line");
        self.errors.push(match line.contains('{') {
            true => error.hint("`{` starts a value inside a text; write `{{` for the brace itself"),
            false => error.hint("end it with `\"`"),
        });
        Kind::Invalid
    }
}

/// The bytes before the quote that closes a text. Values in braces may hold texts of their own.
fn text_length(rest: &str) -> Option<usize> {
    length_to_close(rest, b'"')
}

/// The bytes before the brace that closes a value inside a text.
pub(super) fn value_length(rest: &str) -> Option<usize> {
    length_to_close(rest, b'}')
}

fn length_to_close(rest: &str, closer: u8) -> Option<usize> {
    let bytes = rest.as_bytes();
    let (mut awaited, mut at) = (vec![closer], 0);
    while let Some(&closer) = awaited.last() {
        let in_text = closer == b'"';
        match *bytes.get(at)? {
            b'\n' | b'\r' => return None,
            b'\\' if in_text && bytes.get(at + 1) != Some(&b'\n') => at += 1,
            b'{' if in_text && bytes.get(at + 1) == Some(&b'{') => at += 1,
            b'{' => awaited.push(b'}'),
            byte if byte == closer => drop(awaited.pop()),
            b'"' => awaited.push(b'"'),
            _ => {}
        }
        at += 1;
    }
    Some(at - 1)
}
