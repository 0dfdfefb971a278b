//! The words and marks of the language.

use crate::diagnostic::Span;

/// The reserved words. Every other word of the language is contextual.
pub const KEYWORDS: [&str; 22] = [
    "and", "const", "else", "enum", "false", "fn", "for", "goal", "if", "in", "let", "match", "move", "none", "not",
    "or", "param", "puzzle", "require", "true", "type", "var",
];

/// Longer marks stand before the marks that they start with.
pub(super) const MARKS: [&str; 34] = [
    "..<", "..", "->", "=>", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "%=", "(", ")", "[", "]", "{", "}", ",",
    ";", ":", ".", "?", "=", "<", ">", "+", "-", "*", "/", "%", "|", "_",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Name,
    /// A keyword or a mark.
    Fixed(&'static str),
    Number,
    /// `"..."`. The span of the text between the quotes.
    Text(Span),
    /// `"""..."""`. The span of the text between the quotes.
    LongText(Span),
    /// Something that the lexer has already complained of.
    Invalid,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub span: Span,
    pub starts_line: bool,
}

impl Token {
    /// Whether an operand may end with it, so that a `{` after it opens a block and not a set.
    pub fn ends_operand(self) -> bool {
        match self.kind {
            Kind::Fixed(word) => [")", "]", "}", "?", "true", "false", "none"].contains(&word),
            _ => true,
        }
    }
}
