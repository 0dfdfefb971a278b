//! One puzzle of a book, with its answer.

use super::print::{add_coordinates, with_outlined_cells};
use crate::{Colour, Curve, Gesture, Outline, Scene, SceneBuilder, Shape};
use std::time::Duration;
use unmaze_core::text::{clean, counted, unproved_length};
use unmaze_core::{Limit, Limits, Puzzle, Result, Session, Status};
use unmaze_lang::Figure;

/// A route is drawn on its board only if its states have at most this many shapes in all.
const MAX_TRACKED_SHAPES: usize = 50_000;
const ROUTE_WIDTH: f64 = 9.0;

/// A puzzle as it is printed.
pub struct Entry {
    pub(super) title: String,
    pub(super) scene: Scene,
    /// The length of its answer and what is proved of that, or why it has none.
    pub(super) verdict: String,
    pub(super) notation: String,
    /// Its picture with the route on it, if one piece travels all of that.
    pub(super) with_route: Option<Scene>,
    /// How the search for its answer ended.
    pub status: Status,
}

impl Entry {
    /// Solves a puzzle. Once there is a route, the search for a proof ends at `proof_time`.
    pub fn new(puzzle: &Puzzle, title: Option<&str>, proof_time: Duration, limits: &Limits) -> Result<Entry> {
        let mut builder = SceneBuilder::new(puzzle.model());
        let (scene, found) = (builder.scene(&puzzle.start())?, puzzle.start().solve_promptly(proof_time, limits)?);
        let verdict = match (&found.route, found.status) {
            (_, Status::Limit(limit @ Limit::Cancelled)) => return Err(limit.into()),
            (Some(route), Status::Solved) => counted(route.length, puzzle.unit()),
            (Some(route), _) => {
                format!("Not proved best: {}", unproved_length(route.length, found.lower_bound(), puzzle.unit()))
            }
            (None, Status::Limit(_)) => "No answer was found".to_owned(),
            (None, _) => "There is no solution".to_owned(),
        };
        let (title, verdict) = (clean(title.unwrap_or("")).into_owned(), clean(&verdict).into_owned());
        let printed = with_outlined_cells(scene.clone());
        let mut entry =
            Entry { title, scene: printed, verdict, notation: String::new(), with_route: None, status: found.status };
        let Some(route) = found.route else { return Ok(entry) };
        unmaze_core::gracefully(|| {
            let mut session = Session::new(puzzle);
            route.moves.iter().try_for_each(|&id| session.play(id).map(drop))?;
            entry.notation = clean(&session.notation()?).into_owned();
            add_coordinates(&mut entry.scene, &entry.notation);
            entry.with_route = route_arrows(puzzle, &session, scene, &mut builder)
                .map(|arrows| Scene { shapes: [entry.scene.shapes.clone(), arrows].concat(), ..Scene::default() });
            Ok(entry)
        })
    }
}

/// An arrow for each move, if one piece travels the whole route. `scene` shows the start.
fn route_arrows(
    puzzle: &Puzzle,
    session: &Session,
    mut scene: Scene,
    builder: &mut SceneBuilder,
) -> Option<Vec<Shape>> {
    if scene.weight() * session.made().len() > MAX_TRACKED_SHAPES {
        return None;
    }
    let (mut state, mut curves) = (&puzzle.start(), Vec::<Curve>::new());
    for made in session.made() {
        let after = builder.scene(&made.to).ok()?;
        let track = Gesture::new(state, made, &scene, Some(after.clone()), true).track;
        let first = track.first().filter(|first| first.through.is_none())?;
        if curves.last().is_some_and(|last| (last.to - first.from).length() >= 1.0) {
            return None;
        }
        curves.extend(track);
        (state, scene) = (&made.to, after);
    }
    // Each move keeps to its right and stops short, so that a way that is taken twice shows twice.
    let arrow = |curve: &Curve| {
        let (shift, heading) = (curve.to - curve.from, (curve.to - curve.from).normalized());
        let from = curve.from + heading * 14.0 - heading.left_normal() * 11.0;
        Shape::new(Figure::Arrow, from, Outline::arrow(shift - heading * 28.0, ROUTE_WIDTH, 0.0), Colour::BLACK)
    };
    curves.iter().any(|curve| curve.to != curve.from).then(|| curves.iter().map(arrow).collect())
}
