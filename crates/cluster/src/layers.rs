//! The search forward. Each peer expands its share of a layer, and sends each successor to its owner.

use std::time::{Duration, Instant};

use unmaze_search::internal::{Clock, Cursor, LayerStore, Purpose, Stop};
use unmaze_search::{Limit, Options, Progress, Space};

use crate::Error;
use crate::owner::owner;
use crate::team::{Halt, Team};

/// The states given to the space at a time.
const BATCH: usize = 128;
const REPORT_EVERY: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Step {
    Grew,
    Exhausted,
    /// The moves of some state in the last layer fail.
    Faulted,
}

/// Reads a share of a layer in batches.
pub(crate) struct Batches {
    cursor: Cursor,
    states: Vec<u64>,
    taken: usize,
}

pub(crate) struct Layers<'a> {
    pub team: &'a mut Team,
    pub space: &'a dyn Space,
    pub options: &'a Options,
    pub words: usize,
    /// The size of each layer, over all the peers. None is empty.
    pub sizes: Vec<u64>,
    /// This peer's share of the last of them.
    pub last: Option<Batches>,
    pub notes: Vec<String>,
    store: LayerStore<'a>,
    clock: Clock,
    reported: Instant,
}

impl<'a> Layers<'a> {
    /// If it fails, the other peers have been told.
    pub fn new(
        team: &'a mut Team,
        space: &'a dyn Space,
        options: &'a Options,
        purpose: Purpose,
    ) -> Result<Result<Self, Limit>, Error> {
        let store = match LayerStore::new(space, options, purpose) {
            Ok(store) => store,
            Err(stop) => return team.settle(stop.into()).map(Err),
        };
        let notes = vec![format!("breadth-first search on {} processes", team.size())];

        Ok(Ok(Layers {
            team,
            space,
            options,
            words: space.words(),
            sizes: Vec::new(),
            last: None,
            notes,
            store,
            clock: Clock::start(&options.limits),
            reported: Instant::now(),
        }))
    }

    pub fn depth(&self) -> usize {
        self.sizes.len().saturating_sub(1)
    }

    pub fn states(&self) -> u64 {
        self.sizes.iter().sum()
    }

    /// Goes on from the last layer that every peer has saved, or else makes the first layer.
    pub fn begin(&mut self) -> Result<(), Halt> {
        let saved = self.team.gather(&self.store.saved_sizes())?;
        let (has, behind) = saved.iter().map(Vec::len).zip(0..).min().unwrap_or((0, 0));
        let most = saved.iter().map(Vec::len).max().unwrap_or(0);
        if most > has + 1 {
            return Err(Halt::Error(Error::Uneven { peer: self.team.name(behind), has, most }));
        }
        let mut sizes: Vec<u64> = (0..has).map(|layer| saved.iter().map(|sizes| sizes[layer]).sum()).collect();
        // A search that ran to its end has saved an empty layer.
        sizes.pop_if(|size| *size == 0);
        if self.within_limits(sizes.len().saturating_sub(1), sizes.iter().sum()).is_err() {
            self.notes.push("the checkpoint is left aside, because it goes past this run's limits".into());
            self.store.stop_saving();
            sizes.clear();
        }
        self.store.restore(sizes.len())?;
        // No peer may save a layer until all have discarded the one that they were ahead by.
        self.team.gather(&[])?;
        if sizes.is_empty() {
            let mut start = self.space.start();
            if owner(&start, self.team.size()) == self.team.me() {
                self.store.add(&mut start)?;
            }
            sizes.push(self.finish_layer()?);
        } else {
            self.notes.push(format!("resumed from the checkpoint at distance {}", sizes.len() - 1));
        }
        self.sizes = sizes;
        self.last = Some(self.batches(self.depth()));
        Ok(())
    }

    /// Makes the next layer.
    pub fn advance(&mut self) -> Result<Step, Halt> {
        let (mut batches, depth) = (self.batches(self.depth()), self.sizes.len());
        let is_beyond = self.within_limits(depth, 0).is_err();
        let mut is_faulty = false;
        if is_beyond {
            // All that matters is whether there is any further state, and one round nearly always shows that.
            self.store.stop_saving();
            self.expand_round(&mut batches, &mut is_faulty)?;
            if self.finish_layer()? > 0 {
                return Err(Halt::Limit(Limit::Length));
            }
        }
        while self.expand_round(&mut batches, &mut is_faulty)? {}
        drop(batches);
        if self.team.sum([is_faulty.into()])? != [0] {
            return if is_beyond { Err(Halt::Limit(Limit::Length)) } else { Ok(Step::Faulted) };
        }
        let size = self.finish_layer()?;
        if size == 0 {
            return Ok(Step::Exhausted);
        }
        let states = if self.options.limits.max_states.is_some() { self.states() + size } else { 0 };
        self.within_limits(depth, states).map_err(Halt::Limit)?;
        self.sizes.push(size);
        self.last = Some(self.batches(depth));
        Ok(Step::Grew)
    }

    /// The start of this peer's share of a layer. A census has only the newest.
    pub fn batches(&self, depth: usize) -> Batches {
        Batches { cursor: self.store.cursor(depth).expect("the layer is kept"), states: Vec::new(), taken: 0 }
    }

    pub fn next_batch<'b>(&self, batches: &'b mut Batches) -> Result<Option<&'b [u64]>, Stop> {
        while batches.taken == batches.states.len() {
            batches.states.clear();
            batches.taken = 0;
            if !self.store.read(&mut batches.cursor, &mut batches.states)? {
                return Ok(None);
            }
        }
        let start = batches.taken;
        batches.taken = batches.states.len().min(start + BATCH * self.words);
        Ok(Some(&batches.states[start..batches.taken]))
    }

    /// Calls `each` with every batch of this peer's share of a layer.
    pub fn visit(&self, depth: usize, each: &mut dyn FnMut(&[u64]) -> Result<(), Stop>) -> Result<(), Stop> {
        let mut batches = self.batches(depth);
        while let Some(batch) = self.next_batch(&mut batches)? {
            self.clock.check()?;
            each(batch)?;
        }
        Ok(())
    }

    /// The last round of a search. It gives the notes, with what each peer held and sent.
    pub fn close(&mut self) -> Result<Vec<String>, Halt> {
        let held = self.store.sizes().iter().take(self.sizes.len()).sum();
        let shares = self.team.gather(&[held, self.team.bytes_sent()])?;
        let shares = shares
            .iter()
            .zip(1..)
            .map(|(share, number)| format!("process {number} had {} states and sent {} bytes", share[0], share[1]));
        Ok(self.notes.iter().chain(self.store.notes()).cloned().chain(shares).collect())
    }

    /// Says whether any peer has more to expand.
    fn expand_round(&mut self, batches: &mut Batches, is_faulty: &mut bool) -> Result<bool, Halt> {
        self.clock.check().map_err(Stop::Limit)?;
        self.report();
        let (peers, words) = (self.team.size(), self.words);
        let (mut parcels, mut successors) = (vec![Vec::new(); peers], Vec::new());
        let (mut room, mut has_more) = (self.team.round_words(), !*is_faulty);
        while has_more && room > 0 {
            let Some(batch) = self.next_batch(batches)? else {
                has_more = false;
                break;
            };
            successors.clear();
            if self.space.expand(batch, &mut successors).is_err() {
                (*is_faulty, has_more) = (true, false);
            } else if words == 1 {
                successors.iter().for_each(|&state| parcels[owner(&[state], peers)].push(state));
            } else {
                successors.chunks_exact(words).for_each(|state| parcels[owner(state, peers)].extend_from_slice(state));
            }
            room = room.saturating_sub(successors.len().max(batch.len()));
        }
        let (received, any_has_more) = self.team.swap(parcels, has_more)?;
        received.into_iter().try_for_each(|mut candidates| self.store.add(&mut candidates))?;
        Ok(any_has_more)
    }

    /// Gives the new layer's size over all the peers. Once it does, every peer has saved its share.
    fn finish_layer(&mut self) -> Result<u64, Halt> {
        let share = self.store.finish_layer()?;
        Ok(self.team.sum([share])?[0])
    }

    fn within_limits(&self, depth: usize, states: u64) -> Result<(), Limit> {
        if self.options.limits.max_length.is_some_and(|most| depth as u64 > most) {
            return Err(Limit::Length);
        }
        if self.options.limits.max_states.is_some_and(|most| states > most) { Err(Limit::States) } else { Ok(()) }
    }

    fn report(&mut self) {
        if let Some(report) = self.team.reporter.as_ref().filter(|_| self.reported.elapsed() >= REPORT_EVERY) {
            let ((memory, disk), elapsed) = (self.store.usage(), self.clock.elapsed());
            let (depth, states) = (self.depth() as u64, self.states());
            report(&Progress { depth, states, memory, disk, elapsed, ..Progress::default() });
            self.reported = Instant::now();
        }
    }
}
