//! The parser's cursor: looking ahead, line ends, nesting and recovery. The grammar is in the files beside it.

use super::ast::{Expr, Name, Node};
use super::lexer::lex;
use super::token::{KEYWORDS, Kind, Token};
use crate::diagnostic::{Diagnostic, Origin, Span};
use crate::limits;
use std::collections::HashSet;
use std::ops::Range;

/// The error is already in the parser's list.
pub(super) struct Reported;
pub(super) type Parsed<T> = Result<T, Reported>;

pub(super) struct Parser<'a> {
    pub source: &'a str,
    pub errors: Vec<Diagnostic>,
    pub assigned: HashSet<String>,
    pub depth: usize,
    tokens: Vec<Token>,
    at: usize,
    /// False inside brackets, where a line end is only a space.
    lines_matter: bool,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a str, origin: Origin, range: Range<usize>) -> Parser<'a> {
        let mut errors = Vec::new();
        let tokens = lex(source, origin, range, &mut errors);
        Parser { source, errors, assigned: HashSet::new(), depth: 0, tokens, at: 0, lines_matter: true }
    }

    pub fn finish<T>(mut self, parsed: T) -> Result<T, Vec<Diagnostic>> {
        self.errors.sort_by_key(|error| error.span.start);
        self.errors.dedup_by_key(|error| error.span.start);
        self.errors.truncate(limits::ERRORS);
        if self.errors.is_empty() { Ok(parsed) } else { Err(self.errors) }
    }

    pub fn peek(&self) -> Token {
        self.ahead(0)
    }

    pub fn ahead(&self, count: usize) -> Token {
        self.tokens[(self.at + count).min(self.tokens.len() - 1)]
    }

    pub fn advance(&mut self) -> Token {
        let token = self.peek();
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        token
    }

    pub fn text(&self, span: Span) -> &'a str {
        &self.source[span.range()]
    }

    /// Whether `token` is this keyword, mark or contextual word.
    pub fn is(&self, token: Token, word: &str) -> bool {
        match token.kind {
            Kind::Fixed(fixed) => fixed == word,
            Kind::Name => self.text(token.span) == word,
            _ => false,
        }
    }

    pub fn sees(&self, word: &str) -> bool {
        self.is(self.peek(), word)
    }

    pub fn eat(&mut self, word: &str) -> bool {
        let seen = self.sees(word);
        if seen {
            self.advance();
        }
        seen
    }

    pub fn line_has_ended(&self) -> bool {
        self.lines_matter && self.peek().starts_line
    }

    /// Eats `word` only if it goes on with the statement in hand.
    pub fn eat_on_line(&mut self, word: &str) -> bool {
        !self.line_has_ended() && self.eat(word)
    }

    pub fn expect(&mut self, word: &str) -> Parsed<()> {
        if self.eat(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    pub fn name(&mut self, what: &str) -> Parsed<Name> {
        match self.peek().kind {
            Kind::Name => {
                let span = self.advance().span;
                Ok(Name { text: self.text(span).to_owned(), span })
            }
            Kind::Fixed(word) if KEYWORDS.contains(&word) && !self.peek().starts_line => {
                Err(self.report(self.mismatch(what).hint(format!("`{word}` is a keyword; choose another name"))))
            }
            _ => Err(self.expected(what)),
        }
    }

    pub fn report(&mut self, error: Diagnostic) -> Reported {
        self.errors.push(error);
        Reported
    }

    pub fn expected(&mut self, what: &str) -> Reported {
        if self.peek().kind == Kind::Invalid {
            return Reported;
        }
        let error = self.mismatch(what);
        self.report(if self.sees("=") { error.hint("`=` stores a value; `==` compares two") } else { error })
    }

    /// What is missing at the end of a line is reported there, not at the start of the next.
    pub fn mismatch(&self, what: &str) -> Diagnostic {
        let token = self.peek();
        let after_last = Span { start: self.last_span().end, ..self.last_span() };
        let (span, found) = match token.kind {
            Kind::End => (token.span, "the end of the text".to_owned()),
            _ if token.starts_line && self.at > 0 => (after_last, "the end of the line".to_owned()),
            Kind::Text(_) | Kind::LongText(_) => (token.span, "a text".to_owned()),
            _ => (token.span, format!("`{}`", self.text(token.span))),
        };
        Diagnostic::new(span, format!("expected {what}, found {found}"))
    }

    pub fn last_span(&self) -> Span {
        self.tokens[self.at.saturating_sub(1)].span
    }

    /// An expression that runs from `start` to the last token eaten.
    pub fn spanning(&self, start: Span, node: Node) -> Expr {
        Expr { node, span: start.to(self.last_span()) }
    }

    /// Counts one more level of the tree. [`Parser::nested`] takes the levels off again.
    pub fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth <= limits::NESTING {
            return Ok(());
        }
        let message = format!("this is nested deeper than the limit of {} levels", limits::NESTING);
        let error = Diagnostic::new(self.peek().span, message).hint("name some of its parts with `let` or `const`");
        self.at = self.tokens.len() - 1;
        Err(self.report(error))
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let depth = self.depth;
        let parsed = self.deepen().and_then(|()| limits::with_stack(|| parse(self)));
        self.depth = depth;
        parsed
    }

    pub fn with_lines<T>(&mut self, matter: bool, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.lines_matter, matter);
        let parsed = parse(self);
        self.lines_matter = outer;
        parsed
    }

    /// Items with commas between them, up to and including `close`.
    pub fn separated<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.with_lines(false, |parser| {
            let mut items = Vec::new();
            while !parser.eat(close) {
                items.push(item(parser)?);
                if !parser.eat(",") && !parser.sees(close) {
                    return Err(parser.expected(&format!("`,` or `{close}`")));
                }
            }
            Ok(items)
        })
    }

    /// Items, each ended by a line end or `;`, until `is_over`. A bad item is skipped, so that the next is read too.
    pub fn lines<T>(&mut self, is_over: fn(&Self) -> bool, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Vec<T> {
        self.with_lines(true, |parser| {
            let mut items = Vec::new();
            loop {
                while parser.eat(";") {}
                if parser.peek().kind == Kind::End || is_over(parser) || parser.errors.len() > limits::ERRORS {
                    return items;
                }
                let start = parser.at;
                match item(parser) {
                    Ok(parsed) if parser.item_has_ended() || is_over(parser) => items.push(parsed),
                    Ok(_) => {
                        parser.expected("the end of the line");
                        parser.skip_item(start);
                    }
                    Err(Reported) => parser.skip_item(start),
                }
            }
        })
    }

    fn item_has_ended(&self) -> bool {
        self.peek().starts_line || self.sees(";") || self.is(self.tokens[self.at.saturating_sub(1)], ",")
    }

    /// Whether a line starts here with a word that only a declaration starts with.
    pub fn sees_declaration(&self) -> bool {
        let words = ["const", "enum", "fn", "goal", "move", "param", "puzzle", "type", "var"];
        self.peek().starts_line && words.iter().any(|word| self.sees(word))
    }

    /// Skips the item that began at `start` and failed at the cursor, with any brackets that it opened.
    fn skip_item(&mut self, start: usize) {
        if self.peek().kind == Kind::End {
            return;
        }
        let failed_at = std::mem::replace(&mut self.at, start);
        let mut open: Vec<&str> = Vec::new();
        loop {
            match self.advance().kind {
                Kind::Fixed(mark @ ("(" | "[" | "{")) => open.push(mark),
                Kind::Fixed(")" | "]") if open.last() != Some(&"{") => drop(open.pop()),
                Kind::Fixed("}") => open.truncate(open.iter().rposition(|mark| *mark == "{").unwrap_or(0)),
                _ => {}
            }
            let line_ends = open.is_empty() && !self.sees("else") && (self.peek().starts_line || self.sees(";"));
            let block_ends = self.sees("}") && !open.contains(&"{");
            let passed = self.at >= failed_at && (line_ends || block_ends);
            if passed || self.peek().kind == Kind::End || self.sees_declaration() {
                return;
            }
        }
    }

    /// The first of `marks` that stands outside brackets on the rest of this line.
    pub fn first_on_line(&self, marks: &[&str]) -> Option<&'static str> {
        let mut depth = 0usize;
        for token in &self.tokens[self.at + 1..] {
            match token.kind {
                _ if token.starts_line && depth == 0 => return None,
                Kind::Fixed(mark) if depth == 0 && marks.contains(&mark) => return Some(mark),
                Kind::Fixed("(" | "[" | "{") => depth += 1,
                Kind::Fixed(")" | "]" | "}") => depth = depth.checked_sub(1)?,
                _ => {}
            }
        }
        None
    }
}
