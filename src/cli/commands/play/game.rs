//! A game in a terminal, and what a key or a typed line does to it.

use super::Args;
use crate::cli::terminal::{GOOD, UNSURE};
use crate::error::{Error, Result};
use crate::picture::{Artist, Point, Scene, cell_of};
use crate::play::{Choice, Controls, Guide, Outlook, Response, Session};
use crate::puzzle::Puzzle;
use crate::text::{clean, shortened};

use unmaze_lang::{DIRECTIONS, Diagnostic};

pub(super) const LONGEST_ENTRY: usize = 60;

pub(super) enum Action {
    /// A position among the choices.
    Move(usize),
    /// A position in [`DIRECTIONS`].
    Arrow(usize),
    /// A cell, by its centre.
    Point(Point),
    Hint,
    Undo,
    Restart,
    Quit,
    Unknown(String),
}

pub(super) struct Game<'a> {
    pub puzzle: &'a Puzzle,
    pub args: &'a Args,
    pub session: Session,
    pub guide: Guide<'a>,
    artist: Artist,
    pub scene: Scene,
    pub choices: Vec<Choice>,
    pub controls: Option<Controls>,
    /// What the menu calls each choice.
    pub numbers: Vec<String>,
    /// The choices that the last arrow or cell could mean.
    pub narrowed: Vec<usize>,
    pub hinted: Option<usize>,
    /// The answer to the last action.
    pub message: String,
}

impl<'a> Game<'a> {
    pub fn new(puzzle: &'a Puzzle, args: &'a Args) -> Result<Game<'a>> {
        let (session, guide) = (Session::new(puzzle.model()), Guide::new(puzzle, args.limits.limits()));
        let (scene, choices, numbers, narrowed, message) = Default::default();
        let artist = Artist::new(puzzle.model());
        let mut game = Game {
            puzzle,
            args,
            session,
            guide,
            artist,
            scene,
            choices,
            controls: None,
            numbers,
            narrowed,
            hinted: None,
            message,
        };
        game.arrive()?;
        Ok(game)
    }

    fn error(&self, error: Diagnostic) -> Error {
        self.puzzle.error_in(self.session.state(), None, error)
    }

    pub fn is_solved(&self) -> Result<bool> {
        self.puzzle.is_goal(self.session.state())
    }

    fn arrive(&mut self) -> Result<()> {
        self.scene = self.artist.scene(self.session.state()).map_err(|error| self.error(error))?;
        self.choices =
            if self.is_solved()? { Vec::new() } else { self.session.choices().map_err(|error| self.error(error))? };
        (self.controls, self.narrowed, self.hinted) = (None, Vec::new(), None);
        // Moves that are called by numbers keep them, so that typing 3 never makes the move called 4.
        let labels: std::collections::HashSet<&String> = self.choices.iter().map(|choice| &choice.label).collect();
        let is_number = |label: &&String| !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_digit());
        self.numbers = match labels.len() == self.choices.len() && labels.iter().all(is_number) {
            true => self.choices.iter().map(|choice| choice.label.clone()).collect(),
            false => {
                (1..).map(|n: usize| n.to_string()).filter(|n| !labels.contains(n)).take(self.choices.len()).collect()
            }
        };
        Ok(())
    }

    pub fn controls(&mut self) -> &Controls {
        self.controls
            .get_or_insert_with(|| Controls::new(self.puzzle.model(), &mut self.artist, &self.scene, &self.choices))
    }

    /// What a typed line asks for. A move's label wins over a command of the same name.
    pub fn read(&self, line: &str) -> Action {
        let among = |test: &dyn Fn(&Choice) -> bool| {
            Response::from((0..self.choices.len()).filter(|&at| test(&self.choices[at])).collect::<Vec<_>>())
        };
        if let Some(choice) = self.numbers.iter().position(|number| number == line) {
            return Action::Move(choice);
        }
        match among(&|choice| choice.label == line || choice.wording.as_deref() == Some(line)) {
            Response::Play(choice) => return Action::Move(choice),
            Response::Narrow(_) => {
                return Action::Unknown(format!("Several moves are called `{line}`; type a number."));
            }
            Response::Nothing => {}
        }
        let word = line.to_lowercase();
        match (word.as_str(), among(&|choice| choice.label.to_lowercase() == word)) {
            (_, Response::Play(choice)) => Action::Move(choice),
            ("hint" | "?", _) => Action::Hint,
            ("undo", _) => Action::Undo,
            ("restart", _) => Action::Restart,
            ("quit" | "exit", _) => Action::Quit,
            _ if let Some(way) = DIRECTIONS.iter().position(|(name, ..)| *name == word) => Action::Arrow(way),
            _ if let Some(grid) = &self.scene.grid
                && let Some(cell) = grid.shape.cell(&word) =>
            {
                Action::Point(Point::of_cell(cell_of(grid.shape, cell)))
            }
            _ => {
                let line = shortened(line, LONGEST_ENTRY);
                Action::Unknown(format!("`{line}` is not a move here. Type a number, hint, undo, restart or quit."))
            }
        }
    }

    fn respond(&mut self, ask: impl Fn(&Controls, &[usize]) -> Response, refusal: String) -> Result<bool> {
        let narrowed = std::mem::take(&mut self.narrowed);
        (self.narrowed, self.message) = match ask(self.controls(), &narrowed) {
            Response::Play(choice) => return self.act(Action::Move(choice)),
            Response::Narrow(choices) => (choices, "Which one? Type its number.".to_owned()),
            Response::Nothing => (Vec::new(), refusal),
        };
        Ok(!self.narrowed.is_empty())
    }

    /// Says whether the screen has changed, apart from the message.
    pub fn act(&mut self, action: Action) -> Result<bool> {
        self.message = match action {
            Action::Move(choice) => {
                self.session.play(self.choices[choice].id).map_err(|error| self.error(error))?;
                String::new()
            }
            Action::Arrow(way) => {
                let refusal = format!("No move goes {}.", DIRECTIONS[way].0.replace('_', "-"));
                return self.respond(|controls, narrowed| controls.arrow(way, narrowed), refusal);
            }
            Action::Point(point) => {
                let refusal = "No move starts or ends there.".to_owned();
                return self.respond(|controls, narrowed| controls.click(point, narrowed), refusal);
            }
            Action::Hint => self.hint()?,
            Action::Undo => self.session.undo().map_or("There is nothing to undo.".to_owned(), |_| String::new()),
            Action::Restart => {
                self.session.restart();
                String::new()
            }
            Action::Quit => return Ok(false),
            Action::Unknown(complaint) => clean(&complaint).into_owned(),
        };
        self.narrowed.clear();
        if self.message.is_empty() {
            self.arrive()?;
        }
        Ok(self.message.is_empty())
    }

    pub fn outlook(&mut self) -> Result<Outlook> {
        self.guide.outlook(self.session.state())
    }

    fn hint(&mut self) -> Result<String> {
        Ok(match self.outlook()? {
            Outlook::Open { hint, .. } => {
                self.hinted = self.choices.iter().position(|choice| choice.id == hint);
                format!("Hint: {GOOD}{}{GOOD:#}", self.hinted.map_or(String::new(), |choice| self.entry(choice)))
            }
            Outlook::Solved => "It is solved.".to_owned(),
            Outlook::Lost => self.lost(),
            Outlook::Unknown if self.puzzle.model().goal.is_none() => "This model has no goal.".to_owned(),
            Outlook::Unknown => {
                format!("{UNSURE}No hint:{UNSURE:#} the search reached its limits; try a longer --time.")
            }
        })
    }
}
