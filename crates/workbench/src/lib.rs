//! The requests of the workbench's page and their handlers, and the page that `draw` exports.
//!
//! Nothing here knows how a request arrives. A transport gives the page a [`Start`] when it loads, then passes each
//! [`Request`] to a [`Handler`] and sends back [`Message`]s. The scripts in `web` read these types as JSON.
//!
//! ```
//! use unmaze_workbench::{Handler, Message, Request};
//!
//! let source = "var n: 0..1 = 0\nmove up { n = 1 }\ngoal n == 1";
//! let mut request: Request = serde_json::from_str(r#"{"task": "solve"}"#)?;
//! request.draft.source = source.to_owned();
//! let message = Message::from(Handler::default().handle(request, &Default::default(), drop));
//! assert_eq!(serde_json::to_value(message)?["answer"]["notation"], "up");
//! # Ok::<(), serde_json::Error>(())
//! ```
//!
//! This crate is a part of `unmaze`, and its interface changes with it.

mod boards;
mod book;
mod caption;
mod check;
mod decode;
mod design;
mod download;
mod draft;
mod export;
mod game;
mod graph;
mod handler;
mod json;
mod mistakes;
mod moves;
mod painting;
mod palette;
mod positions;
mod reply;
mod report;
mod request;
mod start;
mod walks;

pub use decode::decode;
pub use draft::{Draft, LevelFile};
pub use export::{ExportError, Page};
pub use handler::Handler;
pub use reply::{Message, Reply};
pub use request::{Request, Task};
pub use start::{InitialDraft, Start};
