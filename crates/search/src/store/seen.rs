//! The states that a search has seen, in whichever store suits them now.

use super::Store;
use super::plan::{GROWN, Outlook};
use crate::context::Context;
use crate::memory::pages::release_freed;
use crate::packed::pile::Pile;
use crate::{Horizon, Stop, StoreKind};
use std::sync::Arc;

pub(crate) struct Seen {
    store: Box<dyn Store>,
    kind: StoreKind,
    /// The last two layers, older first, for as long as a new store might have to be filled from them.
    recent: Vec<Arc<Pile>>,
    /// New states of the layer in hand that an earlier store found.
    carried: Pile,
    total: u64,
    layers: u64,
    /// The size of a hashed store at which to think again, even in the middle of a layer.
    review_at: u64,
    pub notes: Vec<String>,
}

impl Seen {
    pub fn new(context: &Context) -> Result<Seen, Stop> {
        let outlook = Outlook { kind: StoreKind::Small, held: 0, needed: 0, total: 0, layers: 0 };
        let kind = outlook.first(context);
        Ok(Seen {
            store: outlook.build(context, kind)?,
            kind,
            recent: Vec::new(),
            carried: Pile::default(),
            total: 0,
            layers: 0,
            review_at: GROWN,
            notes: vec![outlook.note(context, kind)],
        })
    }

    /// Offers candidates for the next layer, and may overwrite them.
    pub fn add(&self, context: &Context, lane: usize, candidates: &mut [u64]) -> Result<(), Stop> {
        self.store.add(context, lane, candidates)
    }

    /// How many threads should add the successors of this many states.
    pub fn threads_for(&self, context: &Context, states: u64) -> usize {
        if self.kind == StoreKind::Small { 1 } else { context.threads_for(states) }
    }

    /// The candidates that had not been seen before.
    pub fn finish(&mut self, context: &Context) -> Result<Arc<Pile>, Stop> {
        let mut layer = self.store.finish(context)?;
        layer.append(context, std::mem::take(&mut self.carried));
        let layer = Arc::new(layer);
        if !layer.is_empty() {
            self.total += layer.len();
            self.layers += 1;
            let older = self.recent.pop();
            self.recent.clear();
            if self.store.growth().is_some() && context.known_horizon().is_none_or(|it| it == Horizon::Reversible) {
                self.recent.extend(older.into_iter().chain([layer.clone()]));
            }
        }
        Ok(layer)
    }

    /// Ends a layer whose states are known to be new. Where their order does not matter, one pass does for all.
    pub fn finish_restored(&mut self, context: &Context, is_last: bool) -> Result<(), Stop> {
        if is_last || self.is_hashed() || context.horizon() != Horizon::Unknown {
            self.finish(context)?;
        }
        Ok(())
    }

    fn is_hashed(&self) -> bool {
        self.store.growth().is_some()
    }

    /// Whether the threads should stop adding, so that the store can be reviewed or memory freed.
    pub fn wants_pause(&self, context: &Context) -> bool {
        self.store.growth().is_some_and(|held| held > self.review_at) || context.budget.is_crowded()
    }

    /// Moves to a better store, if there is one. It may be called in the middle of a layer.
    pub fn review(&mut self, context: &Context) -> Result<(), Stop> {
        let Some(held) = self.store.growth().filter(|_| self.wants_pause(context)) else { return Ok(()) };
        let in_hand = || self.recent.iter().map(|layer| layer.len()).sum::<u64>();
        let needed = if context.horizon() == Horizon::Reversible { held.min(in_hand() * 3 / 2) } else { held };
        let outlook = Outlook { kind: self.kind, held, needed, total: self.total, layers: self.layers };
        if let Some(kind) = outlook.next(context) {
            if kind != self.kind {
                self.notes.push(outlook.note(context, kind));
            }
            self.replace(context, outlook.build(context, kind)?)?;
            self.kind = kind;
        }
        self.review_at = self.store.growth().map_or(0, |held| held + (held / 4).max(GROWN));
        Ok(())
    }

    fn replace(&mut self, context: &Context, store: Box<dyn Store>) -> Result<(), Stop> {
        let found = self.store.finish(context)?;
        let mut old = std::mem::replace(&mut self.store, store);
        if context.horizon() == Horizon::Unknown {
            self.recent.clear();
            self.carried.append(context, found);
            old.drain(&mut |states| {
                context.watch.check()?;
                self.store.add(context, 0, states)
            })?;
            self.store.finish(context)?;
        } else {
            drop(old);
            if context.horizon() == Horizon::Reversible {
                for layer in self.recent.clone() {
                    self.add_pile(context, &layer)?;
                    self.store.finish(context)?;
                }
            }
            self.add_pile(context, &found)?;
        }
        if !self.is_hashed() {
            self.recent.clear();
            release_freed();
        }
        Ok(())
    }

    fn add_pile(&self, context: &Context, pile: &Pile) -> Result<(), Stop> {
        pile.visit(context, |lane, batch| self.add(context, lane, &mut batch.to_vec()))
    }
}
