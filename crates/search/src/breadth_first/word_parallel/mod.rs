//! A census on bitmaps, whose moves act on whole [blocks](crate::blocks) of states.

mod bitmap;
mod choice;
mod layers;

use crate::blocks::Blocks;
use crate::checkpoint::{Journal, LayerInfo};
use crate::context::{Context, megabytes};
use crate::distance::Distance;
use crate::state_set::StateSet;
use crate::{Census, Error, Extent, Horizon, Layer, Limit, Stop};
pub use choice::FindBlocks;
pub(super) use choice::{Choice, would_pay};
use layers::Layers;
use std::sync::Mutex;
use std::time::Duration;
use unmaze_limits::{Instant, Reservation, with_grace};

/// About what it takes to put a state into a checkpoint. That is several times what it takes to find it.
const NANOSECONDS_PER_SAVED_STATE: u64 = 30;
/// The search runs this many times as long as a save takes, between two saves.
const SEARCH_PER_SAVE: u32 = 4;

pub(super) struct WordParallel<'a> {
    context: &'a Context<'a>,
    blocks: &'a dyn Blocks,
    layers: Layers<'a>,
    history: Vec<LayerInfo>,
    states: u64,
    journal: Option<Journal>,
    last_save: Instant,
    reservation: Reservation,
}

impl<'a> WordParallel<'a> {
    /// A census at the last layer of the checkpoint, or else at the start.
    pub fn new(context: &'a Context<'a>, blocks: &'a dyn Blocks, journal: Option<&Journal>) -> Result<Self, Stop> {
        let mut layers = Layers::new(context, blocks)?;
        let history = match journal.filter(|journal| !journal.layers().is_empty()) {
            Some(journal) => {
                journal.load(context, |_, _, layer| layer.map_or(Ok(()), |layer| layers.push(&layer)))?;
                journal.layers().to_vec()
            }
            None => {
                layers.push(&StateSet::of(context, &context.space.start()))?;
                vec![LayerInfo { distance: Distance::ZERO, states: 1 }]
            }
        };
        layers.find_candidates();
        let (states, reservation) = (history.iter().map(|info| info.states).sum(), context.reserve(0));
        Ok(WordParallel {
            context,
            blocks,
            layers,
            history,
            states,
            journal: None,
            last_save: Instant::now(),
            reservation,
        })
    }

    pub fn saving_in(self, journal: Option<Journal>) -> Self {
        WordParallel { journal, ..self }
    }

    /// Whether the last layer is quicker to expand in this way.
    pub fn pays(&self) -> bool {
        let last = &self.layers.last;
        let sample =
            last.live.first().map_or(Vec::new(), |&block| last.states_in(self.blocks, block, &mut Vec::new()).to_vec());
        choice::pays(self.context, self.blocks, last.states, &last.live, &sample)
    }

    /// Runs to the end or to a limit. `notes` are those of the search so far.
    pub fn finish(mut self, mut notes: Vec<String>) -> Result<Census, Error> {
        let (context, blocks) = (self.context, self.blocks);
        notes.push(format!(
            "then word-parallel: {} of bitmaps for {} blocks, {}",
            megabytes(Layers::bytes(context, blocks)),
            blocks.count(),
            blocks.describe()
        ));
        let end = self.run();
        let end = self.journal.take().map_or(Ok(()), |mut journal| journal.commit()).and(end);
        let extent = end.or_else(|stop| stop.into_limit().map(Extent::Limit))?;
        // The farthest states are reported even if the time is up, unless they take long to find.
        context.monitor.ignore_limits();
        let farthest = if let Extent::Limit(_) = extent {
            with_grace(|| self.farthest()).unwrap_or_default()
        } else {
            self.farthest()
        };
        let layers = self.history.iter().map(|info| Layer { distance: info.distance.length, states: info.states });
        Ok(Census { extent, layers: layers.collect(), states: self.states, farthest, notes })
    }

    fn run(&mut self) -> Result<Extent, Stop> {
        let (context, limits) = (self.context, &self.context.monitor.options.limits);
        loop {
            let length = self.history.len() as u64;
            context.set_progress(length - 1, self.states);
            if limits.admit(length, 0) == Err(Limit::Length) {
                self.save()?;
                return Ok(if self.layers.has_next()? { Extent::Partial } else { Extent::Complete });
            }
            if self.journal.is_some() && self.is_save_due() {
                self.save()?;
            }
            let states = self.layers.advance()?;
            if states == 0 {
                return self.save().map(|()| Extent::Complete);
            }
            limits.admit(length, self.states + states).inspect_err(|_| self.layers.retreat())?;
            self.history.push(LayerInfo { distance: Distance { length, free: 0 }, states });
            self.states += states;
            if self.history.len() == self.history.capacity() {
                self.reservation.set(self.history.len() * (2 * size_of::<LayerInfo>() + size_of::<Layer>()));
                context.budget.check_room(0)?;
            }
        }
    }

    /// A checkpoint needs only the last layers, so most need never be saved. But the next layer is written over one of
    /// them, so they are saved before a limit may come.
    fn is_save_due(&self) -> bool {
        const MAX_GROWTH: u64 = 64;
        let (context, recent) = (self.context, self.layers.last.states + self.layers.before.states);
        let cost = Duration::from_nanos(recent * NANOSECONDS_PER_SAVED_STATE / context.threads as u64);
        context.horizon() == Horizon::Unknown
            || self.last_save.elapsed() >= cost * SEARCH_PER_SAVE
            || unmaze_limits::time_left().is_some_and(|left| left < cost * SEARCH_PER_SAVE)
            || context.monitor.options.limits.admit(0, self.states + recent * MAX_GROWTH).is_err()
    }

    fn save(&mut self) -> Result<(), Stop> {
        let Some(journal) = &mut self.journal else { return Ok(()) };
        let (context, last) = (self.context, self.history.len() - 1);
        journal.catch_up(context, &self.history, |number| {
            if number == last { &self.layers.last } else { &self.layers.before }.to_set(context, self.blocks)
        })?;
        self.last_save = Instant::now();
        Ok(())
    }

    /// The lowest states of the last layer, or none if the thread's scope is interrupted.
    fn farthest(&self) -> Vec<Vec<u64>> {
        let lowest = Mutex::new(Vec::new());
        let found = self.layers.last.visit(self.context, self.blocks, |_, states| {
            Census::keep_lowest(&mut lowest.lock().unwrap(), states, 1);
            Ok(unmaze_limits::poll()?)
        });
        found.map_or(Vec::new(), |()| lowest.into_inner().unwrap())
    }
}
