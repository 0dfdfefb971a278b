//! A route from the start, as a storyboard or as an animation.

mod animation;
#[cfg(feature = "raster")]
mod film;
mod frame;
mod storyboard;

use crate::SceneBuilder;
use frame::Frame;
use std::num::NonZeroUsize;
use unmaze_core::text::{counted, thousands, unproved_length};
use unmaze_core::{Error, Move, Puzzle, Result};
use unmaze_lang::limits;

/// By default, a longer route is drawn at every second move, or third, and so on.
const MAX_PANELS: usize = 120;
const MAX_FRAMES: usize = 5_000;
const MAX_STILLS: usize = 500;
/// The most shapes in all frames together.
const MAX_SHAPES: usize = 5 * limits::SHAPES;

/// What a shape takes to make, in the steps by which limits are polled, and the room for it in the SVG.
const STEPS_PER_SHAPE: usize = 512;
const BYTES_PER_SHAPE: usize = 256;

/// How to show a route.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// A panel for each state.
    Storyboard,
    /// A looping animation.
    Animation {
        /// Its speed, which must be positive.
        moves_per_second: f64,
    },
    /// The same as still pictures, which take far more room.
    Film {
        /// Its speed.
        moves_per_second: f64,
    },
}

/// The least `step` for [`svg`] that keeps the picture to a practical size, judged by the first state.
pub fn default_step(puzzle: &Puzzle, route: &[Move], style: Style) -> Result<NonZeroUsize> {
    let weight = SceneBuilder::new(puzzle.model()).scene(&puzzle.start())?.weight();
    let max_frames = match style {
        Style::Storyboard => MAX_PANELS,
        Style::Animation { .. } => MAX_FRAMES,
        Style::Film { .. } => MAX_STILLS,
    };
    let frames = (MAX_SHAPES / 2 / weight).clamp(1, max_frames);
    Ok(NonZeroUsize::new(route.len().div_ceil(frames)).unwrap_or(NonZeroUsize::MIN))
}

/// The start, the state after every `step` moves, and the last state, as SVG. Too many shapes are an error.
///
/// A solution that is not proved shortest has a `lower_bound`, which the picture states.
pub fn svg(
    puzzle: &Puzzle,
    route: &[Move],
    lower_bound: Option<u64>,
    style: Style,
    step: NonZeroUsize,
) -> Result<String> {
    let (mut frames, caveat) = (frames(puzzle, route, step)?, caveat(puzzle, route, lower_bound));
    let title =
        format!("{}: {}", puzzle.title(), caveat.clone().unwrap_or_else(|| counted(length(route), puzzle.unit())));
    unmaze_core::uninterrupted(|| {
        Ok(match style {
            Style::Storyboard => storyboard::svg(&frames, &title),
            Style::Animation { moves_per_second } | Style::Film { moves_per_second } => {
                animation::svg(&mut frames, &title, caveat.as_deref(), 1.0 / moves_per_second)
            }
        })
    })
}

/// Like [`svg`], as a looping GIF with `scale` pixels for each of an SVG's.
#[cfg(feature = "raster")]
pub fn gif(
    puzzle: &Puzzle,
    route: &[Move],
    lower_bound: Option<u64>,
    moves_per_second: f64,
    step: NonZeroUsize,
    scale: f32,
) -> Result<Vec<u8>> {
    let (mut frames, caveat) = (frames(puzzle, route, step)?, caveat(puzzle, route, lower_bound));
    let pictures = film::pictures(&mut frames, caveat.as_deref(), 1.0 / moves_per_second);
    unmaze_core::uninterrupted(|| crate::formats::gif::render(pictures, scale))
}

fn length(route: &[Move]) -> u64 {
    route.iter().map(|made| u64::from(made.cost)).sum()
}

fn caveat(puzzle: &Puzzle, route: &[Move], lower_bound: Option<u64>) -> Option<String> {
    lower_bound.map(|bound| format!("found a route of {}", unproved_length(length(route), bound, puzzle.unit())))
}

fn frames(puzzle: &Puzzle, route: &[Move], step: NonZeroUsize) -> Result<Vec<Frame>> {
    let mut builder = SceneBuilder::new(puzzle.model());
    let (mut frames, mut shapes) = (Vec::new(), 0);
    for moves in (0..route.len()).step_by(step.get()).chain([route.len()]) {
        let frame = Frame::after(puzzle, &mut builder, &route[..moves])?;
        shapes += frame.scene.weight();
        unmaze_limits::grow(STEPS_PER_SHAPE * frame.scene.weight(), || BYTES_PER_SHAPE * shapes)?;
        if shapes > MAX_SHAPES {
            let message = format!("this route draws more than the limit of {} shapes", thousands(MAX_SHAPES));
            return Err(Error::input(message).hint("draw fewer of its states, with a larger `--every`"));
        }
        frames.push(frame);
    }
    Ok(frames)
}
