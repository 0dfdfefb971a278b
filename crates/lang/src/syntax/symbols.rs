//! The symbols that a model names in its text.

use super::Syntax;
use super::lexer::lex;
use super::token::TokenKind;
use crate::data::Style;
use crate::diagnostic::Origin;
use std::collections::BTreeSet;

impl Syntax {
    /// The texts in calls such as `board.one("@+")`: the board holds only one of each text's symbols.
    pub fn sole_symbols(&self, board: &str) -> Vec<&str> {
        let tokens = lex(&self.source, Origin::Model, 0..self.source.len(), &mut Vec::new());
        let calls = tokens.windows(6).filter_map(|call| {
            let written = [0, 1, 2, 3, 5].map(|position| &self.source[call[position].span.range()]);
            let TokenKind::Text(inner) = call[4].kind else { return None };
            (written == [board, ".", "one", "(", ")"]).then(|| &self.source[inner.range()])
        });
        calls.collect()
    }

    /// The characters of texts such as `"#"` and `"S@"`. Drawings are left out, and so are texts with words or values.
    pub(crate) fn quoted_symbols(&self) -> &BTreeSet<char> {
        self.quoted_symbols.get_or_init(|| {
            let tokens = lex(&self.source, Origin::Model, 0..self.source.len(), &mut Vec::new());
            let mut symbols = BTreeSet::new();
            for pair in tokens.windows(2) {
                let (TokenKind::Text(inner) | TokenKind::LongText(inner)) = pair[1].kind else { continue };
                let text = &self.source[inner.range()];
                let has_word = text.as_bytes().windows(3).any(|run| run.iter().all(u8::is_ascii_lowercase));
                if !has_word && !text.contains('{') && Style::from_name(&self.source[pair[0].span.range()]).is_none() {
                    symbols.extend(text.chars());
                }
            }
            symbols
        })
    }
}
