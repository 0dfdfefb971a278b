//! A report in a designer's words, and as JSON.

use super::Report;
use crate::text::{counted, shortened, some_of, thousands};
use serde_json::{Value, json};
use unmaze_search::Extent;

const LONGEST_ROUTE: usize = 100;
const UNUSED_SHOWN: usize = 8;

/// One line of a report. Its texts may hold the model's own, which are not yet safe to print.
#[derive(Clone, Debug)]
pub(crate) struct Figure {
    pub name: &'static str,
    pub value: String,
    /// What it means, in a line.
    pub meaning: String,
}

fn figure(name: &'static str, value: impl Into<String>, meaning: impl Into<String>) -> Figure {
    Figure { name, value: value.into(), meaning: meaning.into() }
}

impl Report {
    /// The names in [`Report::json`].
    pub const FIELDS: &[&str] = &[
        "states",
        "radius",
        "unit",
        "goals",
        "length",
        "count",
        "moves",
        "traps",
        "first_loss",
        "first_loss_moves",
        "choices",
        "dead_ends",
        "reversible",
        "one_way",
        "returns",
        "unused",
        "unused_moves",
        "hardest",
        "hardest_state",
        "hardest_level",
        "walk",
    ];

    /// An object with null for each figure that does not apply.
    pub fn json(&self) -> Value {
        let (solution, hardest) = (self.solution.as_ref(), self.hardest.as_ref());
        let is_decided = self.goals.is_some() && (solution.is_some() || self.is_complete());
        json!({
            "states": self.states,
            "radius": self.radius,
            "unit": self.unit,
            "goals": self.goals,
            "length": solution.map(|solution| solution.length),
            "count": is_decided.then(|| self.count.to_string()),
            "moves": solution.map(|solution| &solution.moves),
            "traps": self.goals.map(|_| self.traps),
            "first_loss": self.first_loss.as_ref().map(Vec::len),
            "first_loss_moves": self.first_loss,
            "choices": solution.map(|_| self.choices),
            "dead_ends": solution.map(|_| self.dead_ends),
            "reversible": self.one_way == 0,
            "one_way": self.one_way,
            "returns": self.returns,
            "unused": self.unused.0,
            "unused_moves": self.unused.1,
            "hardest": hardest.map(|hardest| hardest.length),
            "hardest_state": hardest.map(|hardest| &hardest.state),
            "hardest_level": hardest.map(|hardest| &hardest.level),
            "walk": self.walk,
        })
    }

    pub fn is_complete(&self) -> bool {
        self.extent == Extent::Complete
    }

    /// What the figures cover, unless that is everything.
    pub fn caveat(&self) -> Option<String> {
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
        match &self.solution {
            Some(solution) => figures.extend(self.of_solution(solution.length)),
            None if self.goals.is_none() => {}
            None if self.is_complete() => figures.push(figure("Shortest", "none", "No position in reach is solved.")),
            None => {
                figures.push(figure("Shortest", format!("over {farthest}"), "There is no solution so near the start."))
            }
        }
        figures.extend([self.of_undoing(), self.of_unused()]);
        if let Some(hardest) = &self.hardest {
            let meaning = "The longest puzzle that you get by starting from another of these positions.";
            figures.push(figure("Hardest start", self.at_least(counted(hardest.length, &self.unit)), meaning));
            figures.push(self.of_walk());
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
        let loss = match &self.first_loss {
            Some(labels) => {
                let route = shortened(&crate::puzzle::route::joined(labels), LONGEST_ROUTE).into_owned();
                figure("First loss", format!("move {}", labels.len()), format!("The soonest way into a trap: {route}"))
            }
            None if self.is_complete() => figure("First loss", "none", "No move throws the game away."),
            None => figure("First loss", "none so far", "No move is yet proved to throw the game away."),
        };
        let ties = match self.count == 1u8.into() {
            true => "One route is shortest, so there is one right answer.",
            false => "Routes that tie for shortest. A tight design has one.",
        };
        [
            figure("Shortest", counted(length, &self.unit), "The least that a solution takes."),
            figure("Solutions", thousands(&self.count), ties),
            figure("Choices", thousands(self.choices), "Points on the solution with more than one way on."),
            figure(
                "Dead ends",
                self.at_least(thousands(self.dead_ends)),
                "Wrong turns off the solution, after which a player must go back or give up.",
            ),
            figure("Traps", self.at_least(thousands(self.traps)), "Positions from which the game cannot be won."),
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
        let (count, names) = &self.unused;
        let shown = &names[..names.len().min(UNUSED_SHOWN)];
        let more = if *count > shown.len() as u64 { ", …" } else { "" };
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
