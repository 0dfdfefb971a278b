//! The layers of a search, kept so that routes can be traced through them.

use super::frontier::Record;
use crate::checkpoint::Entry;
use crate::context::Context;
use crate::distance::Distance;
use crate::memory::budget::Claim;
use crate::packed::pile::Pile;
use crate::{Horizon, Stop};
use std::ops::Range;
use std::sync::Arc;

/// A layer of no more words than this shares one array with the others like it, so that a million of them are cheap.
const TINY: u64 = 32;

/// A layer of fewer states than this is never dropped, and compressed only when memory is short.
const LARGE: u64 = 4096;

enum Kept {
    Tiny(Range<usize>),
    Pile(Arc<Pile>),
    Dropped,
}

pub(super) struct History {
    layers: Vec<(Distance, Kept)>,
    tiny: Vec<u64>,
    /// The layers before this one have been compressed.
    packed: usize,
    /// Whether every other large layer may be dropped, where moves can be undone.
    thins: bool,
    claim: Claim,
}

impl History {
    /// A history that keeps every layer.
    pub fn full(context: &Context) -> History {
        History { layers: Vec::new(), tiny: Vec::new(), packed: 0, thins: false, claim: context.claim(0) }
    }

    /// A history that keeps only what tracing needs.
    pub fn thinned(context: &Context) -> History {
        History { thins: true, ..History::full(context) }
    }

    pub fn len(&self) -> usize {
        self.layers.len()
    }

    pub fn distance(&self, number: usize) -> Distance {
        self.layers[number].0
    }

    /// The number of the layer at `distance`, in a history that runs from far to near.
    pub fn find_descending(&self, distance: Distance) -> Option<usize> {
        self.layers.binary_search_by(|(other, _)| distance.cmp(other)).ok()
    }

    /// A layer's states, unless they were dropped.
    pub fn layer(&self, context: &Context, number: usize) -> Option<Arc<Pile>> {
        match &self.layers[number].1 {
            Kept::Tiny(range) => Some(Arc::new(Pile::of(context, &self.tiny[range.clone()]))),
            Kept::Pile(pile) => Some(pile.clone()),
            Kept::Dropped => None,
        }
    }

    /// Removes the last layer.
    pub fn pop(&mut self, context: &Context) -> Option<(Distance, Option<Arc<Pile>>)> {
        let layer = self.layer(context, self.len().checked_sub(1)?);
        self.packed = self.packed.min(self.len() - 1);
        self.layers.pop().map(|(distance, _)| (distance, layer))
    }

    /// Moves what it can to disk.
    pub fn evict(&mut self, context: &Context) -> Result<(), Stop> {
        self.rewrite(0..self.len(), |pile| pile.evicted(context))
    }

    fn rewrite(&mut self, numbers: Range<usize>, change: impl Fn(&Pile) -> Result<Pile, Stop>) -> Result<(), Stop> {
        for (_, kept) in &mut self.layers[numbers] {
            if let Kept::Pile(pile) = kept {
                *pile = Arc::new(change(pile)?);
            }
        }
        Ok(())
    }
}

impl Record for History {
    fn push(&mut self, context: &Context, entry: Entry, layer: Option<&Arc<Pile>>) -> Result<(), Stop> {
        let kept = match layer {
            Some(layer) if layer.len() * context.words as u64 <= TINY => {
                let start = self.tiny.len();
                layer.read(context, |batch| {
                    self.tiny.extend_from_slice(batch);
                    Ok(())
                })?;
                Kept::Tiny(start..self.tiny.len())
            }
            Some(layer) => Kept::Pile(layer.clone()),
            None => Kept::Dropped,
        };
        self.layers.push((entry.distance, kept));
        self.claim.set(self.layers.len() * size_of::<(Distance, Kept)>() + self.tiny.len() * 8);

        // A store that forgets old layers makes the history most of the memory, so then it is worth shrinking.
        let horizon = context.known_horizon().filter(|&horizon| self.thins && horizon != Horizon::Unknown);
        let (Some(horizon), Some(number)) = (horizon, self.len().checked_sub(4)) else { return Ok(()) };
        if matches!(&self.layers[number].1, Kept::Pile(pile) if pile.len() >= LARGE) {
            if horizon == Horizon::Reversible && number % 2 == 1 {
                self.layers[number].1 = Kept::Dropped;
            }
            self.rewrite(number..number + 1, |pile| pile.packed(context))?;
        }
        Ok(())
    }

    fn relieve(&mut self, context: &Context) -> Result<(), Stop> {
        let unpacked = std::mem::replace(&mut self.packed, self.layers.len())..self.len();
        self.rewrite(unpacked, |pile| pile.packed(context))
    }
}
