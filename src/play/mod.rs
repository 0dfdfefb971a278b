//! Playing a model: a [`Session`] is the game so far, and [`Controls`] turn keys and clicks into its moves.

mod controls;
mod guide;
mod session;
#[cfg(test)]
mod tests;

pub use controls::{Controls, Response};
pub use guide::{Guide, Outlook};
pub use session::{Choice, Session};
