//! The tasks that depend on the current state: drawing it, listing the moves to it, and solving from it.

use crate::moves::Step;
use crate::positions::{Position, PositionTable};
use crate::walks::{WalkEdge, walks};
use serde::Serialize;
use std::time::Duration;
use unmaze_core::text::{clean, counted, size, thousands};
use unmaze_core::{Error, Limit, Limits, Puzzle, Result, Session, Status};
use unmaze_render::{Gesture, SceneBuilder};

/// A longer solution is not sent to the page.
const MAX_STEPS: usize = 100_000;

/// A route gets the tracks of its moves only if its states have at most this many shapes in all.
const MAX_TRACKED_SHAPES: usize = 100_000;

/// A puzzle, played as far as the page has played it.
pub struct Game {
    pub puzzle: Puzzle,
    session: Session,
    builder: SceneBuilder,
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
pub enum SolveResult {
    Found {
        /// Its steps are those from the current state.
        #[serde(flatten)]
        route: Route,
        /// Null if the moves are proved shortest.
        unproved: Option<Unproved>,
    },
    #[serde(rename = "lost")]
    Unsolvable { reason: Option<String> },
    /// A limit came first.
    Unknown { reason: String },
}

#[derive(Serialize)]
pub struct Route {
    steps: Vec<Step>,
    /// The whole route, from the start.
    notation: String,
}

/// What is known of a route that is not proved shortest.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Unproved {
    /// No route from the current state is shorter than this.
    lower_bound: u64,
    /// Why more time would not help, if it would not.
    reason: Option<String>,
}

impl Game {
    pub fn new(puzzle: Puzzle) -> Game {
        Game { session: Session::new(&puzzle), builder: SceneBuilder::new(puzzle.model()), puzzle }
    }

    /// Goes to the end of a route from the start. The prefix that it shares with the last route is not replayed.
    pub fn go_to(&mut self, route: &[u32]) -> Result<()> {
        let shared = self.session.made().iter().zip(route).take_while(|(made, id)| made.id == **id).count();
        while self.session.made().len() > shared {
            self.session.undo();
        }
        self.play(&route[shared..])
    }

    fn play(&mut self, ids: &[u32]) -> Result<()> {
        for &id in ids {
            if !self.session.play(id)? {
                return Err(Error::input(format!("move {} is not available", self.session.made().len() + 1)));
            }
        }
        Ok(())
    }

    pub fn position(&mut self) -> Result<PositionTable> {
        let state = self.session.state();
        Position::new(&mut self.builder, state, &state.moves()?).map(PositionTable::from)
    }

    pub fn walks(&self) -> Result<Vec<Vec<WalkEdge>>> {
        walks(self.session.state())
    }

    pub fn route(&mut self) -> Result<Route> {
        self.route_after(0)
    }

    /// The moves made, without the first `skipped`.
    fn route_after(&mut self, skipped: usize) -> Result<Route> {
        let (earlier, made) = self.session.made().split_at(skipped);
        let mut state = &earlier.last().map_or_else(|| self.puzzle.start(), |last| last.to.clone());
        let mut scene = self.builder.scene(state).ok().filter(|it| it.weight() * made.len() <= MAX_TRACKED_SHAPES);
        let mut steps = Vec::new();
        for next in made {
            let after = scene.as_ref().and_then(|_| self.builder.scene(&next.to).ok());
            let gesture = scene.map(|scene| Gesture::new(state, next, &scene, after.clone(), true));
            let mut step = Step::new(next, &gesture.unwrap_or_default().track);
            if self.puzzle.model().columns.is_some() {
                step.columns = Some(clean(&next.to.columns()?.join(", ")).into_owned());
            }
            steps.push(step);
            (state, scene) = (&next.to, after);
        }
        Ok(Route { steps, notation: clean(&self.session.notation()?).into_owned() })
    }

    /// Like [`Game::solve`], for a way back to the start that the model and its params give.
    pub fn solve_back(&mut self, proof_time: Duration, limits: &Limits) -> Result<SolveResult> {
        let mut back = Game::new(self.puzzle.back_to_start()?);
        back.play(&self.session.made().iter().map(|made| made.id).collect::<Vec<_>>())?;
        back.solve(proof_time, limits)
    }

    /// Once it has a route, the search ends at `proof_time`.
    pub fn solve(&mut self, proof_time: Duration, limits: &Limits) -> Result<SolveResult> {
        let found = self.session.state().solve_promptly(proof_time, limits)?;
        let Some(route) = &found.route else {
            let Status::Limit(limit) = found.status else {
                let reason = found.reason.map(|reason| format!("There is no solution: {}", clean(&reason)));
                return Ok(SolveResult::Unsolvable { reason });
            };
            let mut reason = format!("The search {}.", stop_reason(limit));
            if let Some(length) = found.none_within {
                reason += &format!(" There is no solution within {}.", counted(length, self.puzzle.unit()));
            }
            return Ok(SolveResult::Unknown { reason });
        };
        let unproved = match found.status {
            Status::Limit(limit) => Some(Unproved {
                lower_bound: found.lower_bound(),
                reason: (limit != Limit::Time).then(|| format!("The search {}.", stop_reason(limit))),
            }),
            _ => None,
        };
        if route.moves.len() > MAX_STEPS {
            let (length, max) = (counted(route.length, self.puzzle.unit()), thousands(MAX_STEPS));
            let way = if unproved.is_some() { "The way that was found" } else { "The shortest way" };
            let reason = format!("{way} takes {length}. Past {max} moves, use `unmaze solve`.");
            return Ok(SolveResult::Unknown { reason });
        }
        let made_before = self.session.made().len();
        self.play(&route.moves)?;
        Ok(SolveResult::Found { route: self.route_after(made_before)?, unproved })
    }
}

/// What ended a search, to follow the words "the search".
pub fn stop_reason(limit: Limit) -> String {
    match limit {
        Limit::Memory(bytes) if cfg!(target_family = "wasm") => {
            format!("filled the {} of memory that it has in a browser", size(bytes))
        }
        Limit::Memory(bytes) => {
            format!("filled its {} of memory, which `unmaze serve --memory` can raise", size(bytes))
        }
        _ => "reached its limits".to_owned(),
    }
}
