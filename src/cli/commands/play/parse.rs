//! Parses a typed line into an action, and explains why a move is not available.

use super::game::{Action, Game, MAX_ENTRY_CHARS};
use unmaze_core::Move;
use unmaze_core::text::shortened;
use unmaze_lang::{DIRECTIONS, Span};
use unmaze_render::{InputMatch, Point, cell_of, stated_direction};

const MAX_CONDITION_CHARS: usize = 200;

impl Game<'_> {
    /// An available move wins over a command of the same name, and any move over a command's initial.
    pub fn parse(&self, line: &str) -> Action {
        let among = |test: &dyn Fn(&Move) -> bool| {
            InputMatch::from((0..self.choices.len()).filter(|&at| test(&self.choices[at])).collect::<Vec<_>>())
        };
        if let Some(choice) = self.numbers.iter().position(|number| number == line) {
            return Action::Move(choice);
        }
        match among(&|choice| choice.label == line || choice.wording.as_deref() == Some(line)) {
            InputMatch::Unique(choice) => return Action::Move(choice),
            InputMatch::Ambiguous(_) => {
                return Action::Reject(format!("Several moves are called `{line}`; type a number."));
            }
            InputMatch::None => {}
        }
        let word = line.to_lowercase();
        let blocked = self.blocked(|_, label| label.to_lowercase() == word);
        let exact = blocked.iter().rfind(|(label, _)| label == line);
        let refusal = exact.or(blocked.last()).map(|(label, span)| self.refusal(label, *span));
        let cell = self
            .scene
            .grid
            .as_ref()
            .and_then(|grid| Some(Point::of_tile(grid.shape.tiling, cell_of(grid.shape, grid.shape.cell(&word)?))));
        let shown = shortened(line, MAX_ENTRY_CHARS);
        match (word.as_str(), among(&|choice| choice.label.to_lowercase() == word)) {
            (_, InputMatch::Unique(choice)) if exact.is_none() => Action::Move(choice),
            ("hint" | "?", _) => Action::Hint,
            ("undo", _) => Action::Undo,
            ("restart", _) => Action::Restart,
            ("quit" | "exit", _) => Action::Quit,
            _ if let Some(cell) = cell => {
                Action::Cell(cell, refusal.unwrap_or("No move starts or ends there.".to_owned()))
            }
            _ if let Some(direction) = DIRECTIONS.iter().position(|(name, ..)| *name == word) => {
                Action::Arrow(direction)
            }
            _ if let Some(refusal) = refusal => Action::Reject(refusal),
            _ if self.is_label(line) => Action::Reject(format!("`{shown}` is not available now.")),
            ("h", _) => Action::Hint,
            ("u", _) => Action::Undo,
            ("r", _) => Action::Restart,
            ("q", _) => Action::Quit,
            _ => Action::Reject(format!(
                "`{shown}` is not a move of this puzzle. Type a move's number or label, hint, undo, restart or quit."
            )),
        }
    }

    /// Why an arrow does nothing.
    pub fn blocked_direction_message(&self, direction: usize) -> String {
        let blocked = self.blocked(|id, label| stated_direction(self.puzzle.model(), id, label) == Some(direction));
        let answer = format!("No move goes {}.", DIRECTIONS[direction].0.replace('_', "-"));
        match &blocked[..] {
            [(label, span)] => format!("{answer} {}", self.refusal(label, *span)),
            _ => answer,
        }
    }

    /// The labels of the refused moves that pass a test, with their conditions. The one that got farthest is last.
    fn blocked(&self, test: impl Fn(u32, &str) -> bool) -> Vec<(String, Span)> {
        let matching = self.session.labels().filter(|(id, label)| test(*id, label));
        let mut blocked: Vec<_> = matching.filter_map(|(id, label)| Some((label, self.session.refusal(id)?))).collect();
        blocked.sort_by_key(|(_, span)| *span);
        blocked
    }

    fn refusal(&self, label: &str, span: Span) -> String {
        let (rules, label) = (self.puzzle.rules(), shortened(label, MAX_ENTRY_CHARS));
        let condition = rules.quote(span).split_whitespace().collect::<Vec<_>>().join(" ");
        let condition = shortened(&condition, MAX_CONDITION_CHARS);
        format!("`{label}` is not available: refused by `{condition}` at {}", rules.place(span))
    }

    /// Whether a move has this label in some state, in lower or upper case. `verify` fails on any other word.
    fn is_label(&self, line: &str) -> bool {
        let mut spellings = vec![line.to_lowercase(), line.to_owned(), line.to_uppercase()];
        spellings.dedup();
        spellings.iter().any(|label| self.puzzle.verify(&unmaze_core::json::line(&[label])).is_ok())
    }
}
