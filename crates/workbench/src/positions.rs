//! States as the page draws and plays them. `web/positions.js` reads this.
//!
//! Nothing here is markup: the page builds its own elements, so a label can only ever be text.

use crate::json::{Interner, JsonArray, Rounded, rect};
use crate::moves::AvailableMove;
use serde::{Serialize, Serializer};

use unmaze_core::{Move, Result, State};
use unmaze_render::formats::svg::MARGIN;
use unmaze_render::{Bounds, Colour, Controls, SceneBuilder, Shape, Swatch};

/// A state's picture and moves.
pub struct Position {
    shapes: Vec<Shape>,
    moves: Vec<AvailableMove>,
    is_solved: bool,
}

impl Position {
    /// `moves` are those that are available in `state`.
    pub fn new(builder: &mut SceneBuilder, state: &State, moves: &[Move]) -> Result<Position> {
        let scene = builder.scene(state)?;
        let Controls(gestures) = Controls::new(builder, state, &scene, moves);
        let moves = moves.iter().zip(&gestures).map(|(available, gesture)| AvailableMove::new(available, gesture));
        Ok(Position { moves: moves.collect(), shapes: scene.shapes, is_solved: state.is_goal()? })
    }
}

/// Positions in a compact form: each distinct appearance, shape and move is stored once, and named by its index.
#[derive(Default, Serialize)]
pub struct PositionTable {
    /// What all the shapes cover.
    #[serde(rename = "stage", serialize_with = "view_box")]
    bounds: Option<Bounds>,
    #[serde(rename = "looks")]
    appearances: Interner<u64>,
    /// Each is the statement that drew it, its appearance and its pose.
    shapes: Interner<(u32, u64, [u64; 5])>,
    moves: Interner<AvailableMove>,
    /// Each is the length of the prefix that it shares with `first_shapes`, its other shapes, its moves, and 1 if it
    /// is solved.
    positions: JsonArray,
    #[serde(skip)]
    first_shapes: Option<Vec<usize>>,
}

impl From<Position> for PositionTable {
    fn from(position: Position) -> PositionTable {
        let mut table = PositionTable::default();
        table.push(position);
        table
    }
}

impl From<Swatch> for PositionTable {
    fn from(Swatch(shapes): Swatch) -> PositionTable {
        Position { shapes, moves: Vec::new(), is_solved: false }.into()
    }
}

impl PositionTable {
    pub(crate) fn push(&mut self, position: Position) {
        let shapes: Vec<usize> = position.shapes.iter().map(|shape| self.intern_shape(shape)).collect();
        let shared = self.first_shapes.iter().flatten().zip(&shapes).take_while(|(a, b)| a == b).count();
        let moves: Vec<usize> = position.moves.into_iter().map(|it| self.moves.intern(it, Clone::clone)).collect();
        self.positions.push(&(shared, &shapes[shared..], moves, u8::from(position.is_solved)));
        self.first_shapes.get_or_insert(shapes);
    }

    fn intern_shape(&mut self, shape: &Shape) -> usize {
        let (pose, hash) = (shape.pose, shape.appearance_hash());
        let pose = [pose.origin.x, pose.origin.y, pose.turn, pose.at.x, pose.at.y];
        self.shapes.intern((shape.statement, hash, pose.map(f64::to_bits)), |_| {
            self.bounds = Some(Bounds::union(self.bounds.into_iter().chain([shape.bounds()])));
            (shape.statement, self.appearances.intern(hash, |_| Appearance::new(shape)), pose.map(Rounded::from))
        })
    }

    /// About how many bytes its JSON takes.
    pub(crate) fn bytes(&self) -> usize {
        self.appearances.items.bytes() + self.shapes.items.bytes() + self.moves.items.bytes() + self.positions.bytes()
    }
}

/// A shape, apart from where it stands.
#[derive(Serialize)]
struct Appearance<'a> {
    path: &'a str,
    stroke: Option<f64>,
    colour: String,
    /// Its colour and width.
    #[serde(rename = "edge")]
    border: Option<(String, f64)>,
    opacity: f64,
    label: Option<Label<'a>>,
}

#[derive(Serialize)]
struct Label<'a> {
    text: &'a str,
    size: Rounded,
    colour: String,
    at: [Rounded; 2],
}

impl Appearance<'_> {
    fn new(shape: &Shape) -> Appearance<'_> {
        let label = shape.label.as_ref().filter(|label| label.size > 0.0).map(|label| Label {
            text: &label.text,
            size: label.size.into(),
            colour: css(label.colour),
            at: [label.offset.x.into(), label.offset.y.into()],
        });
        Appearance {
            path: &shape.outline.path,
            stroke: shape.outline.stroke,
            colour: css(shape.colour),
            border: shape.border().map(|(colour, width)| (css(colour), width)),
            opacity: shape.opacity,
            label,
        }
    }
}

pub(crate) fn css(colour: Colour) -> String {
    match colour.light_and_dark() {
        (light, dark) if light == dark => colour.to_string(),
        (light, dark) => format!("light-dark(#{light:06x},#{dark:06x})"),
    }
}

fn view_box<S: Serializer>(bounds: &Option<Bounds>, out: S) -> Result<S::Ok, S::Error> {
    rect(Bounds::union(*bounds).inflated(MARGIN)).serialize(out)
}
