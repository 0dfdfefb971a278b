//! The main loop: expands the last layer, and makes the next from the new successors.

use super::bucket_queue::BucketQueue;
use crate::checkpoint::{Journal, LayerInfo, Purpose};
use crate::context::{Context, megabytes};
use crate::distance::Distance;
use crate::parallel::{self, PerThread};
use crate::state_set::{Chunk, StateSet};
use crate::store::visited::Visited;
use crate::{Limit, Stop};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Receives each finished layer.
pub(super) trait LayerSink: Sync {
    /// Takes the next layer. Its states are missing if they come from a checkpoint that no longer needed them.
    fn push(&mut self, context: &Context, info: LayerInfo, layer: Option<&Arc<StateSet>>) -> Result<(), Stop>;

    /// Frees what memory it can.
    fn free_memory(&mut self, _context: &Context) -> Result<(), Stop> {
        Ok(())
    }
}

/// The result of trying to make a layer.
#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    /// There is a new layer.
    NewLayer,
    /// Every reachable state has been visited.
    Exhausted,
    /// The moves of some state in the frontier fail.
    Faulted,
}

/// What to do with a set of states.
#[derive(Clone, Copy)]
enum Task {
    /// Offer them to the store.
    Add,
    /// Offer their successors to the store.
    Expand,
    /// Queue their successors by cost.
    Queue,
}

pub(super) struct Frontier<'c, S> {
    context: &'c Context<'c>,
    pub sink: S,
    pub layer: Arc<StateSet>,
    pub distance: Distance,
    /// The states of all the layers so far.
    pub states: u64,
    /// The greatest length of which every layer has been made.
    pub complete_length: Option<u64>,
    visited: Option<Visited>,
    /// Only for a weighted space.
    queue: Option<BucketQueue>,
    journal: Option<Journal>,
    successors: PerThread<Vec<u64>>,
    faulted: AtomicBool,
    notes: Vec<String>,
}

impl<'c, S: LayerSink> Frontier<'c, S> {
    pub fn new(context: &'c Context<'c>, sink: S) -> Self {
        let weighted = context.space.is_weighted();
        let note = if weighted { "Dijkstra's search, because moves have costs" } else { "breadth-first search" };
        Frontier {
            context,
            sink,
            layer: Arc::default(),
            distance: Distance::ZERO,
            states: 0,
            complete_length: None,
            visited: None,
            queue: weighted.then(|| BucketQueue::new(context)),
            journal: None,
            successors: PerThread::empty(context.threads),
            faulted: AtomicBool::new(false),
            notes: vec![note.into()],
        }
    }

    /// Makes the first layer, or resumes from the checkpoint if there is one and `purpose` is given.
    pub fn begin(&mut self, purpose: Option<Purpose>) -> Result<(), Stop> {
        let journal = purpose.map_or(Ok(None), |purpose| self.open_journal(purpose))?;
        self.begin_with(journal)
    }

    /// The checkpoint, if there is one that this search can go on with.
    pub fn open_journal(&mut self, purpose: Purpose) -> Result<Option<Journal>, Stop> {
        let Some(checkpoint) = &self.context.monitor.options.checkpoint else { return Ok(None) };
        let journal = Journal::open(self.context, checkpoint, purpose)?;
        let Some(last) = journal.layers().last() else { return Ok(Some(journal)) };
        if self.within_limits(last.distance, journal.states()).is_err() {
            self.notes.push("the checkpoint is left aside, because it goes past this run's limits".into());
            return Ok(None);
        }
        self.notes.push(format!("resumed from the checkpoint at distance {}", last.distance.length));
        Ok(Some(journal))
    }

    /// Resumes from the checkpoint if it has any layers, and else makes the first.
    pub fn begin_with(&mut self, journal: Option<Journal>) -> Result<(), Stop> {
        let context = self.context;
        self.visited = Some(Visited::new(context)?);
        match journal {
            Some(journal) if !journal.layers().is_empty() => return self.restore(journal),
            _ => self.journal = journal,
        }
        let mut start = context.space.start();
        unmaze_limits::interrupted()?;
        self.visited().add(context, 0, &mut start)?;
        let layer = self.visited().finish(context)?;
        self.push_and_save(Distance::ZERO, layer)
    }

    /// Makes the next layer.
    pub fn advance(&mut self) -> Result<Step, Stop> {
        let (context, layer) = (self.context, self.layer.clone());
        let mut chunks = layer.chunks(context);
        if self.queue.is_some() {
            self.process(chunks, layer.len(), Task::Queue)?;
            return self.next_cheapest();
        }
        let distance = self.distance.after(1);
        let is_beyond_limit = self.within_limits(distance, 0).is_err();
        if is_beyond_limit {
            // It matters only whether any state lies beyond the limit, and one chunk nearly always shows that.
            self.process(chunks.next().into_iter(), 0, Task::Expand)?;
            if !self.visited().finish(context)?.is_empty() {
                return Err(Limit::Length.into());
            }
        }
        self.process(chunks, layer.len(), Task::Expand)?;
        if *self.faulted.get_mut() {
            unmaze_limits::interrupted()?;
            return if is_beyond_limit { Err(Limit::Length.into()) } else { Ok(Step::Faulted) };
        }
        Ok(if self.finish_layer(distance)? { Step::NewLayer } else { Step::Exhausted })
    }

    /// The greatest cost of any move so far.
    pub fn max_cost(&self) -> u32 {
        self.queue.as_ref().map_or(1, |queue| queue.max_cost)
    }

    /// Frees the store and the layer, and gives the checkpoint to another search.
    pub fn hand_over(&mut self) -> Result<Option<Journal>, Stop> {
        let mut journal = self.journal.take();
        journal.iter_mut().try_for_each(Journal::commit)?;
        self.layer = Arc::default();
        self.close().map(|()| journal)
    }

    /// Ends the search: saves the checkpoint and frees the store.
    pub fn close(&mut self) -> Result<(), Stop> {
        if let Some(visited) = self.visited.take() {
            self.notes.extend(visited.notes);
        }
        if let Some(queue) = &mut self.queue {
            queue.clear();
        }
        self.journal.take().map_or(Ok(()), |mut journal| journal.commit())
    }

    pub fn take_notes(&mut self) -> Vec<String> {
        if let Some((folder, bytes)) = self.context.spill.usage() {
            self.notes.push(format!("{} of temporary disk in {}", megabytes(bytes), folder.display()));
        }
        std::mem::take(&mut self.notes)
    }

    fn visited(&mut self) -> &mut Visited {
        self.visited.as_mut().expect("the search has begun and has not been closed")
    }

    fn within_limits(&self, distance: Distance, states: u64) -> Result<(), Limit> {
        self.context.monitor.options.limits.admit(distance.length, states)
    }

    fn next_cheapest(&mut self) -> Result<Step, Stop> {
        if *self.faulted.get_mut() {
            return Ok(Step::Faulted);
        }
        while let Some((distance, candidates)) = self.queue.as_mut().and_then(BucketQueue::pop) {
            self.complete_length = distance.length_before();
            self.process(candidates.chunks(self.context), candidates.len(), Task::Add)?;
            drop(candidates);
            if self.finish_layer(distance)? {
                return Ok(Step::NewLayer);
            }
        }
        Ok(Step::Exhausted)
    }

    /// Makes the new candidates the frontier, if there are any.
    fn finish_layer(&mut self, distance: Distance) -> Result<bool, Stop> {
        let context = self.context;
        let layer = self.visited().finish(context)?;
        if layer.is_empty() {
            // A search that began past its limit on states has dropped every successor.
            self.within_limits(self.distance, self.states)?;
            return Ok(false);
        }
        self.within_limits(distance, self.states + layer.len())?;
        self.push_and_save(distance, layer).map(|()| true)
    }

    fn push_and_save(&mut self, distance: Distance, layer: Arc<StateSet>) -> Result<(), Stop> {
        let info = LayerInfo { distance, states: layer.len() };
        self.push_layer(info, Some(layer))?;
        self.journal.as_mut().map_or(Ok(()), |journal| journal.save(self.context, info, &self.layer))
    }

    fn push_layer(&mut self, info: LayerInfo, layer: Option<Arc<StateSet>>) -> Result<(), Stop> {
        self.sink.push(self.context, info, layer.as_ref())?;
        (self.distance, self.states) = (info.distance, self.states + info.states);
        self.complete_length =
            if self.queue.is_some() { info.distance.length_before() } else { Some(info.distance.length) };
        self.layer = layer.unwrap_or_default();
        self.context.set_progress(self.distance.length, self.states);
        Ok(())
    }

    fn restore(&mut self, journal: Journal) -> Result<(), Stop> {
        let (context, count) = (self.context, journal.layers().len());
        let last = journal.layers()[count - 1].distance;

        // The queue is not saved. Expanding the layers again rebuilds it.
        if let Some(queue) = &mut self.queue {
            queue.restored_through = last;
        }
        journal.load(context, |number, info, layer| {
            self.push_layer(info, layer.map(Arc::new))?;
            let (layer, is_last) = (self.layer.clone(), number + 1 == count);
            self.process(layer.chunks(context), layer.len(), Task::Add)?;
            self.visited().finish_restored(context, is_last)?;
            if self.queue.is_some() && !is_last {
                self.process(layer.chunks(context), layer.len(), Task::Queue)?;
            }
            Ok(())
        })?;
        self.journal = Some(journal);
        Ok(())
    }

    /// Does `task` for all the chunks, unless the rules fail. The threads pause to change stores or to free memory.
    fn process<'s>(
        &mut self,
        chunks: impl Iterator<Item = Chunk<'s>> + Send,
        states: u64,
        task: Task,
    ) -> Result<(), Stop> {
        let (context, mut chunks) = (self.context, chunks.peekable());
        while chunks.peek().is_some() && !*self.faulted.get_mut() {
            self.free_memory()?;
            let (this, mut begun) = (&*self, false);
            let visited = this.visited.as_ref().expect("the search has begun");
            let continues = || !visited.needs_pause(context) && !this.faulted.load(Relaxed);
            // The first chunk is always taken, so that each pass makes progress.
            let jobs = std::iter::from_fn(|| chunks.next_if(|_| !std::mem::replace(&mut begun, true) || continues()));
            parallel::for_each(visited.threads_for(context, states), jobs, |worker, chunk| {
                chunk.read(context, worker, |batch| this.process_batch(task, visited, worker, batch))
            })?;
            if let Some(queue) = &mut self.queue {
                queue.collect(context, self.distance);
            }
        }
        Ok(())
    }

    fn process_batch(&self, task: Task, visited: &Visited, worker: usize, batch: &[u64]) -> Result<(), Stop> {
        let (context, successors) = (self.context, &mut *self.successors.lock(worker));
        successors.clear();
        let outcome = match (task, &self.queue) {
            (Task::Queue, Some(queue)) => queue.push_successors(context, worker, batch),
            (Task::Add, _) => {
                successors.extend_from_slice(batch);
                Ok(())
            }
            _ => context.space.expand(batch, successors),
        };
        context.fit_batch(batch, successors);
        match outcome {
            // The rest of a layer that is too large is expanded only to look for faults.
            Ok(()) if successors.is_empty() || visited.is_past_limit(context) => {}
            Ok(()) => visited.add(context, worker, successors)?,
            Err(_) => self.faulted.store(true, Relaxed),
        }
        Ok(())
    }

    fn free_memory(&mut self) -> Result<(), Stop> {
        let context = self.context;
        self.visited().review(context)?;
        if context.budget.is_under_pressure() {
            self.sink.free_memory(context)?;
            self.queue.as_mut().map_or(Ok(()), |queue| queue.free_memory(context))?;
            context.budget.check_room(0)?;
        }
        Ok(())
    }
}
