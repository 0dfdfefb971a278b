//! The stores, for a search that is driven from outside, such as one process's share of a cluster's.

use super::frontier::Record;
use super::history::History;
use super::pending::Pending;
use crate::checkpoint::{Entry, Journal, Purpose};
use crate::context::Context;
use crate::distance::Distance;
use crate::packed::pile::Pile;
use crate::store::seen::Seen;
use crate::{Options, Space, Stop};
use std::sync::Arc;

/// Sorts candidates into layers of new states, with the same stores, disk and checkpoints as [`explore`](crate::explore).
///
/// It never asks the space for a move, and leaves the limits on length and states to its caller. A layer may be empty.
///
/// ```
/// # use unmaze_search::{internal::*, *};
/// # struct Numbers;
/// # impl Space for Numbers {
/// #     fn start(&self) -> Vec<u64> { vec![0] }
/// #     fn moves(&self, _: &[u64], _: &mut Edges) -> Result<(), Fault> { Ok(()) }
/// #     fn is_goal(&self, _: &[u64]) -> Result<bool, Fault> { Ok(false) }
/// # }
/// let options = Options::default();
/// let mut store = LayerStore::new(&Numbers, &options, Purpose::Census)?;
/// store.add(&mut [1, 2, 1])?;
/// assert_eq!(store.sift()?, 2);
/// store.keep(Distance::ZERO)?;
/// store.add(&mut [2, 3])?;
/// assert_eq!(store.sift()?, 1);
/// store.keep(Distance::ZERO.after(1))?;
///
/// let (mut cursor, mut states) = (store.cursor(1).unwrap(), Vec::new());
/// while store.read(&mut cursor, &mut states)? {}
/// assert_eq!(states, [3]);
/// # Ok::<(), Stop>(())
/// ```
pub struct LayerStore<'a> {
    context: Context<'a>,
    seen: Seen,
    /// Every layer, if routes are to be traced or moves have costs.
    history: Option<History>,
    pending: Pending,
    /// The new states that were last found, and the last that were kept as a layer.
    sifted: Arc<Pile>,
    last: Arc<Pile>,
    sizes: Vec<u64>,
    journal: Option<Journal>,
}

/// A place in a layer. It stays good while candidates are added and further layers are finished.
pub struct Cursor {
    layer: Arc<Pile>,
    part: usize,
}

impl<'a> LayerStore<'a> {
    /// An empty store. If the options name a checkpoint, it is locked and checked, but not yet restored.
    pub fn new(space: &'a dyn Space, options: &'a Options, purpose: Purpose) -> Result<Self, Stop> {
        let context = Context::new(space, options);
        let open = |checkpoint| Journal::open(&context, checkpoint, purpose).map(Journal::with_spare_layer);
        let journal = options.checkpoint.as_ref().map(open).transpose()?;
        let history = (purpose == Purpose::Solve || space.is_weighted()).then(|| History::full(&context));
        let (seen, pending, (sifted, last, sizes)) = (Seen::new(&context)?, Pending::new(&context), Default::default());
        Ok(LayerStore { context, seen, history, pending, sifted, last, sizes, journal })
    }

    /// The distance and the size of each layer that the checkpoint holds.
    pub fn saved(&self) -> Vec<(Distance, u64)> {
        self.journal.iter().flat_map(Journal::layers).map(|entry| (entry.distance, entry.states)).collect()
    }

    /// Leaves the checkpoint as it is from now on.
    pub fn stop_saving(&mut self) {
        self.journal = None;
    }

    /// Goes on from the first `count` saved layers, and discards the others. Call it before anything is added.
    ///
    /// Processes that finish each layer together can be one layer apart when they are killed, so a census can always
    /// go back by one. Going back further is an error if the layers needed for it are gone.
    pub fn restore(&mut self, count: usize) -> Result<(), Stop> {
        let Some(mut journal) = self.journal.take() else { return Ok(()) };
        journal.truncate(count);
        let count = journal.layers().len();
        let LayerStore { context, seen, history, pending, last, sizes, .. } = self;
        journal.load(context, |number, entry, layer| {
            *last = Arc::new(layer.unwrap_or_default());
            Intake { context, seen, history, pending }.add_pile(last)?;
            seen.finish_restored(context, number + 1 == count)?;
            sizes.push(entry.states);
            history.as_mut().map_or(Ok(()), |history| history.push(context, entry, Some(last)))
        })?;
        journal.commit()?;
        self.journal = Some(journal);
        Ok(())
    }

    fn intake(&mut self) -> Intake<'_, 'a> {
        Intake { context: &self.context, seen: &mut self.seen, history: &mut self.history, pending: &mut self.pending }
    }

    /// Offers a batch of candidates for the next layer, and may overwrite them.
    pub fn add(&mut self, candidates: &mut [u64]) -> Result<(), Stop> {
        self.intake().add(candidates)
    }

    /// Sets candidates aside until their distance comes up.
    pub fn queue(&mut self, distance: Distance, candidates: &[u64]) -> Result<(), Stop> {
        self.pending.push(&self.context, distance, candidates);
        self.intake().relieve()
    }

    /// The least distance for which candidates wait.
    pub fn nearest_queued(&self) -> Option<Distance> {
        self.pending.nearest()
    }

    /// Offers the candidates that wait for `distance`. None may wait for a lesser one.
    pub fn add_queued(&mut self, distance: Distance) -> Result<(), Stop> {
        match (self.pending.nearest() == Some(distance)).then(|| self.pending.pop()).flatten() {
            Some((_, candidates)) => self.intake().add_pile(&candidates),
            None => Ok(()),
        }
    }

    /// Finds which candidates are new, and says how many. They count as seen, whether or not they are then kept.
    pub fn sift(&mut self) -> Result<u64, Stop> {
        self.sifted = self.seen.finish(&self.context)?;
        Ok(self.sifted.len())
    }

    /// Makes the states that were last sifted a layer, and commits it to the checkpoint if there is one.
    pub fn keep(&mut self, distance: Distance) -> Result<(), Stop> {
        let (context, number) = (&self.context, self.sizes.len());
        self.last = std::mem::take(&mut self.sifted);
        let entry = Entry { distance, states: self.last.len() };
        self.sizes.push(entry.states);
        self.history.as_mut().map_or(Ok(()), |history| history.push(context, entry, Some(&self.last)))?;
        if let Some(journal) = &mut self.journal {
            // Layers that were saved and not restored must be gone before their files are written over.
            journal.truncate(number);
            journal.commit()?;
            journal.save(context, entry, &self.last)?;
            journal.commit()?;
        }
        Ok(())
    }

    /// The size of each finished layer.
    pub fn sizes(&self) -> &[u64] {
        &self.sizes
    }

    /// The start of a finished layer. A census without costs keeps only the last one.
    pub fn cursor(&self, number: usize) -> Option<Cursor> {
        let layer = match &self.history {
            _ if number >= self.sizes.len() => None,
            Some(history) => history.layer(&self.context, number),
            None => (number + 1 == self.sizes.len()).then(|| self.last.clone()),
        };
        Some(Cursor { layer: layer?, part: 0 })
    }

    /// Appends a layer's next states to `out`, 32,768 at most. Returns false once there are no more.
    pub fn read(&self, cursor: &mut Cursor, out: &mut Vec<u64>) -> Result<bool, Stop> {
        cursor.part += 1;
        cursor.layer.read_part(&self.context, cursor.part - 1, out)
    }

    /// The bytes of memory and of disk in use.
    pub fn usage(&self) -> (u64, u64) {
        (self.context.budget.used(), self.context.spill.used())
    }

    /// Which stores have been used, and why.
    pub fn notes(&self) -> &[String] {
        &self.seen.notes
    }
}

/// The parts of a store that take candidates in, and that can give memory back.
struct Intake<'s, 'a> {
    context: &'s Context<'a>,
    seen: &'s mut Seen,
    history: &'s mut Option<History>,
    pending: &'s mut Pending,
}

impl Intake<'_, '_> {
    fn add(&mut self, candidates: &mut [u64]) -> Result<(), Stop> {
        candidates.chunks_mut(4096 * self.context.words).try_for_each(|batch| {
            self.relieve()?;
            self.seen.add(self.context, 0, batch)
        })
    }

    fn add_pile(&mut self, pile: &Pile) -> Result<(), Stop> {
        let (mut part, mut states) = (0, Vec::new());
        while pile.read_part(self.context, part, &mut states)? {
            self.add(&mut states)?;
            states.clear();
            part += 1;
        }
        Ok(())
    }

    fn relieve(&mut self) -> Result<(), Stop> {
        let context = self.context;
        context.watch.check()?;
        self.seen.review(context)?;
        if context.budget.is_crowded() {
            self.history.as_mut().map_or(Ok(()), |history| history.relieve(context))?;
            self.pending.relieve(context)?;
            context.budget.afford(0)?;
        }
        Ok(())
    }
}
