//! Pictures of states.
//!
//! - An [`Artist`] turns a state into a [`Scene`], by the model's `view` or, without one, by its types.
//! - A scene is a list of [`Shape`]s, from back to front. A grid's cell is [`CELL`] units wide.
//! - [`svg`] and [`terminal`] render a scene. [`layout`] places the nodes of any graph.

mod artist;
mod automatic;
mod board;
mod geometry;
pub mod layout;
mod network;
mod outline;
mod palette;
mod scene;
pub mod svg;
pub mod terminal;

pub use artist::Artist;
pub use geometry::{Bounds, CELL, Cell, Point, Pose};
pub use outline::Outline;
pub use palette::Colour;
pub use scene::{Label, Scene, Shape};

/// `text` with a visible stand-in for each character that could steer a terminal or break an XML file.
pub fn printable(text: &str) -> String {
    let is_unsafe = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}' | '\u{202a}'..='\u{202e}');
    text.chars()
        .map(|c| {
            if c == '\n' || c == '\t' {
                ' '
            } else if is_unsafe(c) {
                '\u{fffd}'
            } else {
                c
            }
        })
        .collect()
}
