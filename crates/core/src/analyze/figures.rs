//! An analysis in a designer's words.

use super::Analysis;
use crate::text::{counted, shortened, some_of, thousands};
use unmaze_search::Extent;

const MAX_ROUTE_CHARS: usize = 100;
const UNUSED_SHOWN: usize = 8;

/// One line of a report. Its texts may hold the model's own, which are not yet safe to print.
#[derive(Clone, Debug)]
pub struct Figure {
    pub name: &'static str,
    pub value: String,
    /// What it means, in a line.
    pub meaning: String,
}

fn figure(name: &'static str, value: impl Into<String>, meaning: impl Into<String>) -> Figure {
    Figure { name, value: value.into(), meaning: meaning.into() }
}

#[doc(hidden)]
impl Analysis {
    pub fn is_complete(&self) -> bool {
        self.extent == Extent::Complete
    }

    /// What the figures cover, unless that is everything.
    pub fn caveat(&self) -> Option<String> {
        if self.lacks_only_walk {
            return Some("These figures cover every state, but the limit came before the random walk.".to_owned());
        }
        let within = counted(self.radius, &self.unit);
        let more =
            if self.extent == Extent::Partial { " `--max-states` or `--max-moves` sets how far to go." } else { "" };
        (!self.is_complete())
            .then(|| format!("These figures cover the states within {within} of the start; more lie beyond.{more}"))
    }

    /// Each figure that applies, with what it means.
    pub fn figures(&self) -> Vec<Figure> {
        let farthest = counted(self.radius, &self.unit);
        let meaning = format!("Positions that a player can get into; the farthest is {farthest} away.");
        let mut figures = vec![figure("States", self.at_least(thousands(self.states)), meaning)];
        match self.length {
            Some(length) => figures.extend(self.of_solution(length)),
            None if self.goals.is_none() => {}
            None if self.is_complete() => figures.push(figure("Shortest", "none", "No position in reach is solved.")),
            None => {
                figures.push(figure("Shortest", format!("over {farthest}"), "There is no solution so near the start."))
            }
        }
        figures.extend([self.of_undoing(), self.of_unused()]);
        if let Some(hardest) = self.hardest {
            let meaning = "The longest puzzle that you get by starting from another of these positions.";
            figures.push(figure("Hardest start", self.at_least(counted(hardest, &self.unit)), meaning));
            figures.push(self.of_walk());
        }
        if let (Some(difficulty), Some(pitfalls), Some(detours)) = (self.difficulty, self.pitfalls, self.detours) {
            let (pitfalls, detours) = (counted(pitfalls, "pitfalls"), counted(detours, "detours"));
            let meaning = format!("An estimate, from the length, the choices, {pitfalls} and {detours}.");
            figures.push(figure("Difficulty", thousands(difficulty), meaning));
        }
        figures
    }

    fn at_least(&self, amount: String) -> String {
        if self.is_complete() { amount } else { format!("{amount} or more") }
    }

    fn so_far(&self, answer: &str) -> String {
        if self.is_complete() { answer.to_owned() } else { format!("{answer} so far") }
    }

    fn of_solution(&self, length: u64) -> [Figure; 6] {
        let loss = match &self.first_loss_moves {
            Some(labels) => {
                let route = shortened(&crate::puzzle::route::joined(labels), MAX_ROUTE_CHARS).into_owned();
                figure("First loss", format!("move {}", labels.len()), format!("The soonest way into a trap: {route}"))
            }
            None if self.is_complete() => figure("First loss", "none", "No move throws the game away."),
            None => figure("First loss", "none so far", "No move is yet proved to throw the game away."),
        };
        let count = self.count.clone().unwrap_or_default();
        let [choices, dead_ends, traps] =
            [self.choices, self.dead_ends, self.traps].map(|it| thousands(it.unwrap_or(0)));
        let ties = match count == 1u8.into() {
            true => "One route is shortest, so there is one right answer.",
            false => "Routes that tie for shortest. A tight design has one.",
        };
        [
            figure("Shortest", counted(length, &self.unit), "The least that a solution takes."),
            figure("Solutions", thousands(count), ties),
            figure("Choices", choices, "Points on the solution with more than one way on."),
            figure(
                "Dead ends",
                self.at_least(dead_ends),
                "Wrong turns off the solution, after which a player must go back or give up.",
            ),
            figure("Traps", self.at_least(traps), "Positions from which the game cannot be won."),
            loss,
        ]
    }

    fn of_undoing(&self) -> Figure {
        match (self.one_way, self.returns) {
            (0, _) if self.is_complete() => figure("Reversible", "yes", "Every move can be undone by one move."),
            (0, _) => figure("Reversible", "yes so far", "Every move that was seen can be undone by one move."),
            (_, true) if self.is_complete() => {
                figure("Reversible", "not at once", "Some moves take several to undo, but there is always a way back.")
            }
            (_, true) => figure("Reversible", "not at once", "Some moves cannot be undone by one move."),
            (_, false) => figure("Reversible", "no", "Some moves can never be undone."),
        }
    }

    fn of_unused(&self) -> Figure {
        let (count, names) = (self.unused, &self.unused_moves);
        let shown = &names[..names.len().min(UNUSED_SHOWN)];
        let more = if count > shown.len() as u64 { ", …" } else { "" };
        match count {
            0 => figure("Unused moves", "0", "Every move of the rules is available somewhere."),
            _ => figure(
                "Unused moves",
                self.so_far(&thousands(count)),
                format!(
                    "{}: {}{more}",
                    if self.is_complete() { "Never available" } else { "Not yet seen" },
                    some_of(shown, UNUSED_SHOWN)
                ),
            ),
        }
    }

    fn of_walk(&self) -> Figure {
        let Some(walk) = self.walk else {
            let cause = if self.is_complete() { "is too long to work out here" } else { "needs every position" };
            return figure("Random walk", "unknown", format!("The length of a walk by chance {cause}."));
        };
        let moves = if walk < 100.0 { format!("{walk:.1}") } else { thousands(format!("{walk:.0}")) };
        let again = if self.first_loss.is_some() { ", starting again when trapped" } else { "" };
        figure("Random walk", format!("{moves} moves"), format!("What moving by chance takes on average{again}."))
    }
}
