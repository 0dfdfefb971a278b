//! What a `view` draws. Evaluation gives a list of draw commands; the renderer computes their geometry.

use crate::data::Value;
use crate::diagnostic::Span;
use crate::types::Type;

/// The colours that a view knows by name. The last four change with the light or dark theme.
pub const COLOURS: [&str; 16] = [
    "blue", "orange", "green", "purple", "yellow", "teal", "pink", "brown", "red", "grey", "black", "white", "ink",
    "muted", "faint", "paper",
];

/// A drawing statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Figure {
    Box,
    Disc,
    Ring,
    Star,
    Arc,
    Line,
    Arrow,
    Polygon,
    Text,
    Piece,
    Fill,
    Grid,
    Graph,
    /// Translates and rotates the commands that follow, up to its [`Figure::End`].
    At,
    End,
}

/// Each figure's name, how many of its parameters must be given, and all of them in order.
pub(crate) const FIGURES: [(Figure, &str, usize, &[&str]); 15] = [
    (Figure::Box, "box", 1, &["at", "colour", "width", "height", "corner", "label", "opacity"]),
    (Figure::Disc, "disc", 1, &["at", "colour", "radius", "label", "opacity"]),
    (Figure::Ring, "ring", 1, &["at", "colour", "radius", "width", "label", "opacity"]),
    (Figure::Star, "star", 1, &["at", "colour", "radius", "label", "opacity"]),
    (Figure::Arc, "arc", 3, &["at", "start", "end", "colour", "radius", "width", "opacity"]),
    (Figure::Line, "line", 2, &["from", "to", "colour", "width", "bend", "label", "opacity"]),
    (Figure::Arrow, "arrow", 2, &["from", "to", "colour", "width", "bend", "label", "opacity"]),
    (Figure::Polygon, "polygon", 1, &["corners", "colour", "label", "opacity"]),
    (Figure::Text, "text", 2, &["at", "label", "colour", "size", "opacity"]),
    (Figure::Piece, "piece", 1, &["cells", "colour", "label", "opacity"]),
    (Figure::Fill, "fill", 1, &["cells", "colour", "label", "opacity"]),
    (Figure::Grid, "grid", 1, &["grid"]),
    (Figure::Graph, "graph", 1, &["graph"]),
    (Figure::At, "at", 1, &["origin", "turn"]),
    (Figure::End, "", 0, &[]),
];

/// What a player can do to a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// Tap it, or start a drag on it.
    Tap,
    /// End a drag on it, or tap it second.
    Drop,
    /// Drag round its centre.
    Clockwise,
    /// The same, the other way.
    Anticlockwise,
}

/// The argument by which a shape names the moves of each input.
pub(crate) const INPUTS: [(Input, &str); 4] = [
    (Input::Tap, "tap"),
    (Input::Drop, "drop"),
    (Input::Clockwise, "clockwise"),
    (Input::Anticlockwise, "anticlockwise"),
];

/// Ties an input on a shape to some instances of a move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    /// What the player does.
    pub input: Input,
    /// Its position in the list of moves that the shape gives for this input.
    pub position: usize,
    /// The move, by the number of its first instance.
    pub rule: u32,
    /// The arguments that are given, each with the position of its parameter. The others may have any value.
    pub arguments: Vec<(usize, Value)>,
}

impl Binding {
    /// The checker makes a list of its fields.
    pub(crate) fn from_value(value: &Value) -> Binding {
        let [input, position, rule, arguments @ ..] = value.items() else { unreachable!("a binding has three fields") };
        Binding {
            input: INPUTS[input.int() as usize].0,
            position: position.int() as usize,
            rule: rule.int() as u32,
            arguments: arguments.chunks(2).map(|pair| (pair[0].int() as usize, pair[1].clone())).collect(),
        }
    }
}

/// One execution of a drawing statement.
#[derive(Clone, Debug)]
pub struct DrawCommand {
    /// What it draws.
    pub figure: Figure,
    /// The span of the statement.
    pub span: Span,
    /// The arguments that were given and are not `none`, each with its parameter's name.
    pub arguments: Vec<(&'static str, Value, Type)>,
    /// The moves that its shapes are tied to.
    pub bindings: Vec<Binding>,
}

impl DrawCommand {
    /// The argument for a parameter, if there is one.
    pub fn get(&self, parameter: &str) -> Option<(&Value, &Type)> {
        self.arguments.iter().find(|(name, ..)| *name == parameter).map(|(_, value, ty)| (value, ty))
    }
}
