//! A puzzle in a worker's hands, played as far as the page has played it.

use crate::error::{Error, Result};
use crate::page::deck::{self, Deck, Position};
use crate::page::{self, Refusal};
use crate::picture::Artist;
use crate::play::Session;
use crate::puzzle::Puzzle;
use crate::text::{clean, counted, size, thousands};
use serde_json::{Value as Json, json};
use unmaze_search::{Limit, Options, Status};

/// The most moves in a solution that the page is given.
const MOST_STEPS: usize = 100_000;

pub struct Bench {
    pub puzzle: Puzzle,
    session: Session,
    artist: Artist,
}

impl Bench {
    pub fn new(puzzle: Puzzle) -> Bench {
        Bench { session: Session::new(puzzle.model()), artist: Artist::new(puzzle.model()), puzzle }
    }

    /// Goes to the end of a route from the start, making only the moves in which it differs from the last.
    pub fn follow(&mut self, route: &[u32]) -> Result<()> {
        let shared = self.session.made().iter().zip(route).take_while(|(made, id)| made.id == **id).count();
        while self.session.made().len() > shared {
            self.session.undo();
        }
        route[shared..].iter().try_for_each(|&id| self.play(id))
    }

    fn play(&mut self, id: u32) -> Result<()> {
        match self.session.play(id) {
            Ok(true) => Ok(()),
            Ok(false) => Err(Error::input(format!("move {} is not available", self.session.made().len() + 1))),
            Err(error) => Err(self.puzzle.error_in(self.session.state(), Some(id), error)),
        }
    }

    pub fn position(&mut self) -> Result<String> {
        let state = self.session.state();
        let choices = self.session.choices().map_err(|error| self.puzzle.error_in(state, None, error))?;
        Position::new(&self.puzzle, &mut self.artist, state, &choices).map(Deck::single)
    }

    /// The moves that were made after the first `skipped`.
    pub fn steps(&self, skipped: usize) -> Json {
        self.session.made()[skipped..].iter().map(deck::step).collect()
    }

    /// A shortest way on from here, or else why there is none.
    pub fn solve(&mut self, options: &Options) -> Result<String> {
        let (way, made) = (self.puzzle.way_on(self.session.state(), options)?, self.session.made().len());
        let Some(route) = way.route else {
            let Status::Limit(limit) = way.status else {
                let reason = way.reason.map(|reason| format!("There is no solution: {}", clean(&reason)));
                return Ok(json!({ "status": "lost", "reason": reason }).to_string());
            };
            let proved = |length| format!(" There is no solution within {}.", counted(length, self.puzzle.unit()));
            return Ok(unknown(format!(
                "The search {}.{}",
                stopped(limit),
                way.none_within.map_or(String::new(), proved)
            )));
        };
        if route.moves.len() > MOST_STEPS {
            let (length, most) = (counted(route.length, self.puzzle.unit()), thousands(MOST_STEPS));
            return Ok(unknown(format!("The shortest way takes {length}. Past {most} moves, use `unmaze solve`.")));
        }
        route.moves.iter().try_for_each(|&id| self.play(id))?;
        let labels: Vec<String> = self.session.made().iter().map(|choice| choice.label.clone()).collect();
        let notation = self.puzzle.notation(&labels, self.session.state())?;
        Ok(json!({ "status": "found", "steps": self.steps(made), "notation": clean(&notation) }).to_string())
    }

    /// The exported page, as a JSON string.
    pub fn page(&self, options: &Options) -> Result<String> {
        match page::export(&self.puzzle, options)? {
            Ok(html) => Ok(Json::from(html).to_string()),
            Err(Refusal::TooLarge(error)) => Err(error),
            Err(Refusal::Stopped(limit)) => {
                Err(Error::input(format!("there is no page: the search {}", stopped(limit))))
            }
        }
    }
}

fn unknown(reason: String) -> String {
    json!({ "status": "unknown", "reason": reason }).to_string()
}

/// What ended a search, after the words "the search".
pub fn stopped(limit: Limit) -> String {
    match limit {
        Limit::Memory(bytes) => {
            format!("filled its {} of memory, which `unmaze serve --memory` can raise", size(bytes))
        }
        _ => "reached its limits".to_owned(),
    }
}
