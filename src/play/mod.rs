//! Playing a model. A [`Session`] is the game so far, [`Controls`] turn keys and clicks into its moves, and a
//! [`Guide`] gives hints.

mod controls;
mod guide;
mod session;
#[cfg(test)]
mod tests;

pub use controls::{Controls, Response, stated_direction};
pub use guide::{Guide, Outlook};
pub use session::{Choice, Session};
