//! The limits of time and memory, and cancelling, for every phase of unmaze.
//!
//! Work runs inside a [`Scope`], which has a deadline, a memory limit and a way to be cancelled. The scope belongs to
//! the thread, so that code at any depth can ask about it without being handed it. Nothing is stopped from outside:
//! every long loop calls [`spend`], [`grow`], [`poll`] or [`reserve`], and gives up when that fails.
//!
//! Such a failure *interrupts* the scope, and every later poll in it fails too. So the loop may give up in any way,
//! as with a fault or a partial result. Whoever began the work asks [`interrupted`] before trusting what it gave, or
//! lets [`attempt`] do that.
//!
//! ```
//! use std::time::Duration;
//! use unmaze_limits::{Limit, Scope, attempt, spend};
//!
//! let _entered = Scope::new(Some(Duration::from_millis(1)), None, None).enter();
//! let endless = || (0u64..).take_while(|_| spend(1).is_ok()).count();
//! assert_eq!(attempt(endless), Err(Limit::Time));
//! ```
//!
//! A search knows the size of what it holds, and must act before memory is full. It counts that in a [`Budget`].
//!
//! This crate is a part of `unmaze`, and its interface changes with it.

mod budget;
mod cached;
mod ceiling;
#[cfg(not(target_family = "wasm"))]
mod cgroup;
mod limit;
mod scope;
#[cfg_attr(target_family = "wasm", path = "wasm.rs")]
mod system;
#[cfg(test)]
mod tests;

pub use budget::{Budget, Reservation};
pub use cached::Cached;
pub use limit::Limit;
pub use scope::{
    Cancel, Entered, GRACE, Scope, attempt, grow, has_room, interrupt, interrupted, poll, reserve, spend, time_left,
    with_grace,
};
#[cfg(target_family = "wasm")]
pub use system::CountingAllocator;
pub use system::{HAS_THREADS, Instant, default_memory, release_freed};
