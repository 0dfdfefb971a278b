//! Moves as the page lists, shows and picks them. `web/positions.js` has their types.

use crate::json::{Rect, Rounded, point, rect};
use serde::Serialize;
use unmaze_core::Move;
use unmaze_core::text::clean;
use unmaze_render::{Bounds, Curve, Gesture, Walk};

/// A move of a route. Unlike [`Move`], it has the id that a request names it by, and no state.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Step {
    id: u32,
    label: String,
    wording: Option<String>,
    cost: u32,
    /// The points of each [`Curve`] of its piece's path.
    track: Vec<Vec<[Rounded; 2]>>,
    /// The model's `columns` in the state after it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) columns: Option<String>,
}

impl Step {
    pub(crate) fn new(made: &Move, track: &[Curve]) -> Step {
        let points = |curve: &Curve| [Some(curve.from), curve.through, Some(curve.to)].into_iter().flatten().map(point);
        Step {
            id: made.id,
            label: clean(&made.label).into_owned(),
            wording: made.wording.as_deref().map(|wording| clean(wording).into_owned()),
            cost: made.cost,
            track: track.iter().map(|curve| points(curve).collect()).collect(),
            columns: None,
        }
    }
}

/// A move with the fields of its [`Gesture`].
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AvailableMove {
    #[serde(flatten)]
    step: Step,
    direction: Option<usize>,
    key: Option<usize>,
    takes_swipe: bool,
    needs_drop: bool,
    grabs: Vec<Rect>,
    drops: Vec<Rect>,
    /// Its first and its second taps, each unless they are just its grabs and its drops.
    taps: [Option<Vec<Rect>>; 2],
    drags: Vec<Drag>,
    spin: Option<(Rect, Rounded)>,
    walk: Option<WalkStep>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
struct Drag {
    /// Null if that is the move's grabs.
    from: Option<Vec<Rect>>,
    shift: [Rounded; 2],
    lifted: Vec<(u32, [Rounded; 2])>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct WalkStep {
    to: [Rounded; 2],
    goes_on: bool,
}

impl From<Walk> for WalkStep {
    fn from(Walk { to, goes_on }: Walk) -> WalkStep {
        WalkStep { to: point(to), goes_on }
    }
}

fn rects(areas: &[Bounds]) -> Vec<Rect> {
    areas.iter().copied().map(rect).collect()
}

/// An exported page holds a great many moves, so what repeats is left out.
fn rects_unless(areas: &[Bounds], usual: &[Bounds]) -> Option<Vec<Rect>> {
    (areas != usual).then(|| rects(areas))
}

impl AvailableMove {
    pub fn new(available: &Move, gesture: &Gesture) -> AvailableMove {
        let Gesture { direction, key, takes_swipe, needs_drop, ref grabs, ref drops, .. } = *gesture;
        let drags = gesture.drags.iter().map(|drag| Drag {
            from: rects_unless(&drag.from, grabs),
            shift: point(drag.shift),
            lifted: drag.lifted.iter().map(|&(statement, at)| (statement, point(at))).collect(),
        });
        AvailableMove {
            step: Step::new(available, &gesture.track),
            direction,
            key,
            takes_swipe,
            needs_drop,
            grabs: rects(grabs),
            drops: rects(drops),
            taps: [rects_unless(&gesture.first_taps, grabs), rects_unless(&gesture.second_taps, drops)],
            drags: drags.collect(),
            spin: gesture.spin.map(|spin| (rect(spin.area), spin.degrees.into())),
            walk: gesture.walk.map(WalkStep::from),
        }
    }
}
