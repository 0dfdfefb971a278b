//! A route as a series of still pictures, with some between each state and the next, for a GIF.

use super::frame::{CAPTION_HEIGHT, Frame, viewport};
use crate::formats::svg;
use crate::{Colour, Label, Point, Pose, Scene, Shape};
use std::collections::HashMap;

/// The film rests for this many steps at each end.
const PAUSE_STEPS: f64 = 2.0;
/// The pictures between two states, and the share of a step that they take.
const TWEENS: usize = 4;
const MOTION_FRACTION: f64 = 0.4;
/// A longer or a quicker route jumps from state to state.
const MAX_TWEENED_FRAMES: usize = 150;
const MIN_TWEENED_SECONDS: f64 = 0.2;

/// `after`, with each shape `share` of the way from where it was `before`.
fn between(before: &Scene, after: &Scene, share: f64) -> Scene {
    let old: HashMap<&str, &Shape> = before.shapes.iter().map(|shape| (&*shape.key, shape)).collect();
    let moved = |shape: &Shape| {
        let (from, to) = (old.get(&*shape.key).map_or(shape.pose, |old| old.pose), shape.pose);
        let [origin, at] = [(from.origin, to.origin), (from.at, to.at)].map(|(from, to)| from + (to - from) * share);
        Shape { pose: Pose { origin, at, turn: from.turn + (to.turn - from.turn) * share }, ..shape.clone() }
    };
    Scene { shapes: after.shapes.iter().map(moved).collect(), ..Scene::default() }
}

/// Each picture as SVG, with its seconds. A `footnote` stands below the captions throughout.
pub fn pictures<'a>(
    frames: &'a mut [Frame],
    footnote: Option<&'a str>,
    seconds: f64,
) -> impl Iterator<Item = (String, f64)> {
    let tweens = if frames.len() <= MAX_TWEENED_FRAMES && seconds >= MIN_TWEENED_SECONDS { TWEENS } else { 0 };
    for position in (1..frames.len()).filter(|_| tweens > 0) {
        let (done, rest) = frames.split_at_mut(position);
        rest[0].scene.match_keys(&done[position - 1].scene);
    }
    let (frames, mut area) = (&*frames, viewport(frames));
    let scale = svg::scale_for(area);
    let (at, width) = (Point::new(area.centre().x, area.max.y + 6.0 / scale), area.size().x * 0.95);
    area.max.y += CAPTION_HEIGHT / scale * if footnote.is_some() { 1.6 } else { 1.0 };
    let note = footnote.map(|text| {
        svg::text(&Label::new(text, 13.0 / scale, Colour::INK).fit_width(width), at + Point::new(0.0, 26.0 / scale), "")
    });
    let picture = move |scene: &Scene, frame: &Frame| {
        let body = svg::shapes(scene) + &frame.caption(at, 16.0 / scale, width) + note.as_deref().unwrap_or("");
        svg::document("", area, scale, &body)
    };
    let motion = if tweens > 0 { MOTION_FRACTION } else { 0.0 };
    let stills = (0..frames.len())
        .flat_map(move |number| (if number == 0 { tweens } else { 0 }..=tweens).map(move |tween| (number, tween)));
    stills.map(move |(number, tween)| {
        let frame = &frames[number];
        if tween < tweens {
            let scene = between(&frames[number - 1].scene, &frame.scene, (tween + 1) as f64 / (tweens + 1) as f64);
            return (picture(&scene, frame), seconds * motion / tweens as f64);
        }
        let is_end = number == 0 || number + 1 == frames.len();
        (picture(&frame.scene, frame), seconds * if is_end { PAUSE_STEPS } else { 1.0 - motion })
    })
}
