//! What the page sends. `web/api.js` writes it.

use crate::book::BookOptions;
use crate::design::DesignOptions;
use crate::draft::Draft;
use serde::{Deserialize, Serialize};

/// A request is stateless: it carries the whole draft and every move made, so any handler can take it.
#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    /// What to do.
    pub task: Task,
    /// The puzzle to do it on.
    #[serde(default)]
    pub draft: Draft,
    /// The ids of the moves that lead from the start to the current state.
    #[serde(default)]
    pub route: Vec<u32>,
    /// The milliseconds after which [`Task::Solve`] settles for a route that is not proved. By default, as for a hint.
    pub proof_ms: Option<u64>,
    /// For [`Task::Generate`].
    #[serde(default)]
    pub(crate) design: DesignOptions,
    /// For [`Task::Book`].
    #[serde(default)]
    pub(crate) book: BookOptions,
}

/// The kinds of request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    /// Find the draft's mistakes, and list its params and levels.
    Check,
    /// Draw the current state, with its available moves.
    Position,
    /// Label the moves of the route.
    Steps,
    /// List the cells that can be walked to from the current state.
    Walks,
    /// Describe each board that can be painted, with its palette.
    Boards,
    /// Find a route from the current state to a goal, a shortest one if that can be proved in time.
    Solve,
    /// Like `Solve`, back to the start.
    Back,
    /// Lay out the state graph.
    Graph,
    /// Make the report of `unmaze analyze`.
    Analyze,
    /// Write the values of the params and the level into the model's text.
    Source,
    /// Export the puzzle as one HTML page.
    Page,
    /// Search for a varied set of puzzles like the draft's.
    Generate,
    /// Make a book of the draft's levels.
    Book,
}
