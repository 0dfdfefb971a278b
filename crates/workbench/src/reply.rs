//! What the page receives. `web/api.js` reads it.

use crate::boards::Board;
use crate::check::CheckResult;
use crate::design::{Design, Designs};
use crate::game::{Route, SolveResult};
use crate::graph::GraphLayout;
use crate::mistakes::sanitized_mistakes;
use crate::positions::PositionTable;
use crate::report::Report;
use crate::walks::WalkEdge;
use serde::Serialize;
use unmaze_core::{Mistake, Progress, Result};

/// The result of each [`Task`](crate::Task). It has no tag, since the page knows what it asked for.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Reply {
    /// The draft's mistakes, params and levels.
    Check(CheckResult),
    /// A table that holds the current state alone.
    Position(Box<PositionTable>),
    /// The moves of the route.
    Steps(Route),
    /// A tree of walks.
    Walks(Vec<Vec<WalkEdge>>),
    /// The boards to paint.
    Boards(Vec<Board>),
    /// A route, or why there is none.
    Solve(SolveResult),
    /// The state graph.
    Graph(Box<GraphLayout>),
    /// The report.
    Analyze(Report),
    /// The model's text.
    Source(String),
    /// The page's HTML.
    Page(String),
    /// The finds.
    Generate(Designs),
    /// A file, in base 64.
    Book(String),
}

/// A response is any number of `Progress` and `Preview` messages, and then an `Answer` or `Mistakes`.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Message {
    /// The work goes on.
    Progress {
        /// The depth that it has reached.
        depth: u64,
        /// The states so far.
        states: u64,
        /// The candidates that a generator has tried.
        tried: u64,
    },
    /// The work goes on, and a generator has found these so far. Transports pass it on as they do progress.
    #[serde(rename = "progress")]
    Preview {
        /// They replace those of the last preview.
        finds: Vec<Design>,
    },
    /// The request succeeded.
    Answer(Reply),
    /// The request failed.
    Mistakes(Vec<Mistake>),
}

impl From<&Progress> for Message {
    fn from(progress: &Progress) -> Message {
        Message::Progress { depth: progress.depth, states: progress.states, tried: progress.done }
    }
}

impl From<Result<Reply>> for Message {
    fn from(result: Result<Reply>) -> Message {
        match result {
            Ok(reply) => Message::Answer(reply),
            Err(error) => Message::Mistakes(sanitized_mistakes(&error)),
        }
    }
}
