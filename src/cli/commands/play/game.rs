//! A game in a terminal, and what each action does to it.

use super::Args;
use crate::cli::terminal::{DIM, GOOD, UNSURE};
use std::collections::HashMap;
use unmaze_core::text::{clean, unproved_length};
use unmaze_core::{Hint, Hinter, Move, Puzzle, Result, Session};
use unmaze_lang::Kind;
use unmaze_render::formats::terminal::TextRenderer;
use unmaze_render::{Controls, InputMatch, Point, Scene, SceneBuilder};

pub(super) const MAX_ENTRY_CHARS: usize = 60;
/// The most shapes to draw in the states one move ahead, to learn which parts of the picture change.
const MAX_LOOKAHEAD_SHAPES: usize = 5_000;

pub(super) enum Action {
    /// A position among the choices.
    Move(usize),
    /// A position in [`unmaze_lang::DIRECTIONS`].
    Arrow(usize),
    /// A cell by its centre, and what to say if no move starts or ends there.
    Cell(Point, String),
    Hint,
    Undo,
    Restart,
    Quit,
    /// Invalid input, with the message to show.
    Reject(String),
}

pub(super) struct Game<'a> {
    pub puzzle: &'a Puzzle,
    pub args: &'a Args,
    pub session: Session,
    pub hinter: Hinter,
    builder: SceneBuilder,
    pub text_renderer: TextRenderer,
    pub has_colour: bool,
    pub scene: Scene,
    pub choices: Vec<Move>,
    pub controls: Option<Controls>,
    /// Each choice's number in the menu.
    pub numbers: Vec<String>,
    /// The choices that the last arrow or cell could mean.
    pub candidates: Vec<usize>,
    pub hinted: Option<usize>,
    /// The response to the last action.
    pub message: String,
}

impl<'a> Game<'a> {
    pub fn new(puzzle: &'a Puzzle, args: &'a Args, has_colour: bool) -> Result<Game<'a>> {
        let (session, hinter) = (Session::new(puzzle), Hinter::new(puzzle, &args.limits.limits()));
        let (scene, choices, numbers, candidates, message) = Default::default();
        let builder = SceneBuilder::new(puzzle.model());
        let mut parameters = puzzle.model().moves.iter().flat_map(|rule| &rule.parameters);
        let shows_coordinates = parameters.any(|parameter| matches!(parameter.ty.kind(), Some(Kind::Cell(_))));
        let mut game = Game {
            puzzle,
            args,
            session,
            hinter,
            builder,
            text_renderer: TextRenderer::new(has_colour, shows_coordinates),
            has_colour,
            scene,
            choices,
            controls: None,
            numbers,
            candidates,
            hinted: None,
            message,
        };
        game.refresh()?;
        Ok(game)
    }

    pub fn is_solved(&self) -> Result<bool> {
        self.session.state().is_goal()
    }

    /// Recomputes everything that depends on the current state.
    fn refresh(&mut self) -> Result<()> {
        let state = self.session.state();
        self.scene = self.builder.scene(state)?;
        self.choices = if self.is_solved()? { Vec::new() } else { state.moves()? };
        (self.controls, self.candidates, self.hinted) = (None, Vec::new(), None);
        self.numbers = self.menu_numbers();
        if self.scene.grid.is_some() {
            for choice in self.choices.iter().take(MAX_LOOKAHEAD_SHAPES / self.scene.weight()) {
                // A view that fails there is reported when the player gets there.
                self.builder.scene(&choice.to).iter().for_each(|scene| self.text_renderer.observe(scene));
            }
        }
        Ok(())
    }

    /// A move whose label is a number keeps it. The others get numbers that are no move's label, so that typing 3
    /// never plays the move labelled 4, nor another move when the one labelled 3 is blocked.
    fn menu_numbers(&self) -> Vec<String> {
        let is_number = |label: &String| !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_digit());
        let labels = self.session.labels().map(|(_, label)| label);
        let mut available: HashMap<String, usize> = labels.filter(is_number).map(|label| (label, 0)).collect();
        for choice in &self.choices {
            available.entry(choice.label.clone()).and_modify(|count| *count += 1);
        }
        let mut free = (1..).map(|number: usize| number.to_string()).filter(|number| !available.contains_key(number));
        let number = |choice: &Move| match available.get(&choice.label) {
            Some(1) => Some(choice.label.clone()),
            _ => free.next(),
        };
        self.choices.iter().filter_map(number).collect()
    }

    pub fn controls(&mut self) -> &Controls {
        self.controls
            .get_or_insert_with(|| Controls::new(&mut self.builder, self.session.state(), &self.scene, &self.choices))
    }

    fn match_input(
        &mut self,
        ask: impl Fn(&Controls, &[usize]) -> InputMatch,
        refusal: impl FnOnce(&Game) -> String,
    ) -> Result<bool> {
        let candidates = std::mem::take(&mut self.candidates);
        (self.candidates, self.message) = match ask(self.controls(), &candidates) {
            InputMatch::Unique(choice) => return self.act(Action::Move(choice)),
            InputMatch::Ambiguous(choices) => (choices, "Which one? Type its number.".to_owned()),
            InputMatch::None => (Vec::new(), clean(&refusal(self)).into_owned()),
        };
        Ok(!self.candidates.is_empty())
    }

    /// Performs an action, and returns whether the screen has changed, apart from the message.
    pub fn act(&mut self, action: Action) -> Result<bool> {
        self.message = match action {
            Action::Move(choice) => {
                self.session.play(self.choices[choice].id)?;
                String::new()
            }
            Action::Arrow(direction) => {
                return self.match_input(
                    |controls, candidates| controls.arrow(direction, candidates),
                    |game| game.blocked_direction_message(direction),
                );
            }
            Action::Cell(point, refusal) => {
                return self.match_input(|controls, candidates| controls.tap(point, candidates), |_| refusal);
            }
            Action::Hint => self.hint()?,
            Action::Undo => self.session.undo().map_or("There is nothing to undo.".to_owned(), |_| String::new()),
            Action::Restart => {
                self.session.restart();
                String::new()
            }
            Action::Quit => return Ok(false),
            Action::Reject(message) => clean(&message).into_owned(),
        };
        self.candidates.clear();
        if self.message.is_empty() {
            self.refresh()?;
        }
        Ok(self.message.is_empty())
    }

    pub fn find_hint(&mut self) -> Result<Hint> {
        self.hinter.hint(self.session.state())
    }

    fn hint(&mut self) -> Result<String> {
        Ok(match self.find_hint()? {
            Hint::Move { next, left, is_shortest, lower_bound, .. } => {
                self.hinted = self.choices.iter().position(|choice| choice.id == next.id);
                let entry = self.hinted.map_or(String::new(), |choice| self.entry(choice));
                let caveat = if is_shortest {
                    String::new()
                } else {
                    let length = unproved_length(left, lower_bound, self.puzzle.unit());
                    format!("  {UNSURE}Not proved best:{UNSURE:#} {length}")
                };
                format!("Hint: {GOOD}{entry}{GOOD:#}  {DIM}(Enter plays it){DIM:#}{caveat}")
            }
            Hint::Solved => "It is solved.".to_owned(),
            Hint::Unsolvable => self.dead_end_message(),
            _ if self.puzzle.model().goal.is_none() => "This model has no goal.".to_owned(),
            _ => {
                format!("{UNSURE}No hint:{UNSURE:#} the search reached its limits; try a longer --time.")
            }
        })
    }
}
