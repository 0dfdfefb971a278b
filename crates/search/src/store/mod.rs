//! The stores: ways to tell which states are new.
//!
//! To add one, implement [`Store`] and give it a case in `plan.rs`. No algorithm knows which store it has.

mod dense;
mod hashed;
mod plan;
pub(crate) mod seen;
mod sorted;
pub(crate) mod table;

use crate::Stop;
use crate::context::Context;
use crate::packed::pile::Pile;

/// Takes a batch of states, and may change it.
type Sink<'s> = &'s mut dyn FnMut(&mut [u64]) -> Result<(), Stop>;

/// Remembers states, and picks the new ones out of each layer's candidates.
///
/// It may forget what the space's horizon shows that no move can return to.
trait Store: Send + Sync {
    /// Offers candidates for the next layer, and may overwrite them. No two threads use the same lane at once.
    fn add(&self, context: &Context, lane: usize, candidates: &mut [u64]) -> Result<(), Stop>;

    /// The candidates since the last call that had not been seen before, each once.
    fn finish(&mut self, context: &Context) -> Result<Pile, Stop>;

    /// How many states it holds, if its memory grows with them. Such a store can be outgrown.
    fn growth(&self) -> Option<u64> {
        None
    }

    /// Gives up all its states, and frees its memory as it goes. Only a store that can be outgrown is asked.
    fn drain(&mut self, _sink: Sink) -> Result<(), Stop> {
        Ok(())
    }
}
