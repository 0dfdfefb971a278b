//! What the two ways of playing in a terminal share: the actions, and the parts of the screen.

use super::Args;
use crate::cli::terminal::{BAD, BOLD, DIM, GOOD, UNSURE};
use crate::error::{Error, Result};
use crate::picture::{Artist, Point, Scene, cell_of, mosaic, terminal};
use crate::play::{Choice, Controls, Outlook, Response, Session};
use crate::puzzle::Puzzle;
use crate::words::{clean, counted, shortened};
use unicode_width::UnicodeWidthStr;
use unmaze_lang::{DIRECTIONS, Diagnostic, Kind};

const LONGEST_ENTRY: usize = 60;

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
    puzzle: &'a Puzzle,
    args: &'a Args,
    session: Session,
    artist: Artist,
    pub scene: Scene,
    choices: Vec<Choice>,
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
        let mut session = Session::new(puzzle.program());
        let (limits, asked) = (&mut session.guide.limits, &args.limits);
        (limits.time, limits.memory, limits.disk) =
            (asked.time.or(limits.time), asked.memory.or(limits.memory), asked.disk.or(limits.disk));
        (limits.max_length, limits.max_states, limits.threads) =
            (asked.max_moves, asked.max_states, asked.threads.map(Into::into));
        let (scene, choices, numbers, narrowed, message) = Default::default();
        let artist = Artist::new(puzzle.model());
        let mut game = Game {
            puzzle,
            args,
            session,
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

    fn arrive(&mut self) -> Result<()> {
        self.scene = self.artist.scene(self.session.state()).map_err(|error| self.error(error))?;
        let choices =
            self.session.is_solved().and_then(|solved| if solved { Ok(Vec::new()) } else { self.session.choices() });
        self.choices = choices.map_err(|error| self.error(error))?;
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

    fn outlook(&mut self) -> Result<Outlook> {
        self.session.outlook().map_err(|error| self.puzzle.rules().error(error))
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

    fn lost(&self) -> String {
        let advice = if self.session.made().is_empty() { "" } else { " Undo, or restart." };
        format!("{BAD}The goal cannot be reached from here.{BAD:#}{advice}")
    }

    /// Whether showing the status may take a search.
    pub fn looks_ahead(&self) -> bool {
        self.args.moves_left || self.args.warn
    }

    pub fn heading(&self) -> String {
        let last = self.session.made().last().map_or(String::new(), |last| format!(", last {}", clean(&last.label)));
        format!(
            "{BOLD}{}{BOLD:#}: {}{last}",
            clean(self.puzzle.title()),
            counted(self.session.length(), self.puzzle.unit())
        )
    }

    /// The board, or else the variables.
    pub fn picture(&self, has_colour: bool) -> Vec<String> {
        let model = self.puzzle.model();
        let variable = |(variable, value): (&unmaze_lang::tree::Variable, _)| {
            format!("{DIM}{} ={DIM:#} {}", clean(&variable.name), clean(&model.texts.show(value, &variable.ty)))
        };
        let variables = || model.variables.iter().zip(self.session.state()).map(variable).collect();
        let mut parameters = model.moves.iter().flat_map(|rule| &rule.parameters);
        let names_cells = parameters.any(|parameter| matches!(parameter.ty.kind(), Some(Kind::Cell(_))));
        terminal::lines(&self.scene, has_colour, names_cells).unwrap_or_else(variables)
    }

    /// A rough picture in coloured blocks, for a model whose view is not on a grid.
    pub fn mosaic(&self, columns: usize, rows: usize) -> Option<Vec<String>> {
        let is_wanted = self.puzzle.model().view.is_some() && self.scene.grid.is_none();
        is_wanted.then(|| mosaic::lines(&self.scene, columns, rows)).flatten()
    }

    pub fn status(&mut self) -> Result<Vec<String>> {
        let is_solved = self.session.is_solved().map_err(|error| self.error(error))?;
        let line = match if self.looks_ahead() { self.outlook()? } else { Outlook::Unknown } {
            _ if is_solved => format!("{GOOD}Solved!{GOOD:#}"),
            Outlook::Lost => self.lost(),
            _ if self.choices.is_empty() => format!("{BAD}No move is available.{BAD:#}"),
            Outlook::Open { left, .. } if self.args.moves_left => {
                format!("{} to go", counted(left, self.puzzle.unit()))
            }
            Outlook::Unknown if self.looks_ahead() => format!("{UNSURE}The goal is not in sight.{UNSURE:#}"),
            _ => return Ok(Vec::new()),
        };
        Ok(vec![line])
    }

    fn entry(&self, choice: usize) -> String {
        let Choice { label, wording, .. } = &self.choices[choice];
        let words = match wording {
            Some(wording) if *label == self.numbers[choice] => wording.clone(),
            Some(wording) => format!("{label}: {wording}"),
            None => label.clone(),
        };
        clean(&shortened(&words, LONGEST_ENTRY)).into_owned()
    }

    /// The numbered moves, in as many columns as fit.
    pub fn menu(&self, width: usize) -> Vec<String> {
        let shown: Vec<usize> =
            if self.narrowed.is_empty() { (0..self.choices.len()).collect() } else { self.narrowed.clone() };
        let digits = self.numbers.iter().map(String::len).max().unwrap_or(0);
        let widest = shown.iter().map(|&choice| self.entry(choice).width()).max().unwrap_or(0);
        let cell = |&choice: &usize| {
            let (entry, style) =
                (self.entry(choice), if self.hinted == Some(choice) { GOOD } else { anstyle::Style::new() });
            let padding = " ".repeat(widest - entry.width() + 3);
            format!("{DIM}{:>digits$}){DIM:#} {style}{entry}{style:#}{padding}", self.numbers[choice])
        };
        let rows = shown.chunks((width / (digits + widest + 5)).max(1));
        rows.map(|row| row.iter().map(cell).collect::<String>().trim_end().to_owned()).collect()
    }

    /// How the game ended, with the route in a form that `verify` reads.
    pub fn summary(&mut self) -> Result<String> {
        let labels: Vec<String> = self.session.made().iter().map(|choice| choice.label.clone()).collect();
        let route = clean(&self.puzzle.notation(&labels, self.session.state())?).into_owned();
        let (length, unit) = (self.session.length(), self.puzzle.unit());
        if !self.session.is_solved().map_err(|error| self.error(error))? {
            let route = if labels.is_empty() { String::new() } else { format!(": {route}") };
            return Ok(format!("Stopped after {}{route}", counted(length, unit)));
        }
        // Only what is quickly known is worth the wait.
        let verdict = match self.session.guide.graph().and_then(|whole| whole.to_goal(0)) {
            Some(shortest) if shortest == length => ", the fewest possible".to_owned(),
            Some(shortest) => format!(" (it can be done in {shortest})"),
            None => String::new(),
        };
        Ok(format!("Solved in {}{verdict}: {route}", counted(length, unit)))
    }
}
