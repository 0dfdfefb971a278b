//! Runs a guided search with ever larger tables, each built once the search has taken as long as the building will.

use crate::method::{SMALL_SEARCH, is_cut_short, stage};
use crate::words::counted;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;
use unmaze_compile::{Bounds, Guidance, Program, cache_folder};
use unmaze_search::{
    Answer, Error, FaultSite, Guide, Limit, Options, Route, Stage, Status, Strategy, default_memory, solve_guided,
};

/// The most entries in a table, at each step up.
const TABLE_SIZES: [u64; 4] = [1 << 16, 1 << 20, 1 << 24, 1 << 28];
/// A state takes a guided search about this many times as long as it takes the layers.
const COST_OF_GUIDING: u64 = 16;

pub(crate) struct Guided<'a> {
    pub program: &'a Program,
    pub guidance: Guidance<'a>,
    pub options: &'a Options,
    pub began: Instant,
    pub notes: &'a mut Vec<String>,
}

impl Guided<'_> {
    /// Goes on from where the `layers` stopped, unless the bounds are too weak or take more than `most` states.
    pub fn take_over<'r>(&mut self, layers: &Answer, most: u64) -> Result<Option<Answer<'r>>, Error> {
        if !self.is_worthwhile(layers)? {
            return Ok(None);
        }
        let answer = self.solve(Strategy::Either, layers.none_within.map_or(0, |within| within + 1), most)?;
        if is_cut_short(&answer, self.options, most) {
            self.notes.push("the guided search did not finish as soon as the layers will".to_owned());
            return Ok(None);
        }
        Ok(Some(Answer { states: layers.states + answer.states, ..answer }))
    }

    /// Whether the smallest tables prove what the layers did, with so few states that they are the quicker way.
    ///
    /// It counts states and never looks at the cache, so it says the same on any machine.
    fn is_worthwhile(&mut self, layers: &Answer) -> Result<bool, Error> {
        let bounds = self.guidance.bounds(TABLE_SIZES[0]);
        if bounds.is_empty() && self.guidance.strides().is_none() {
            return Ok(false);
        }
        let mut trial = stage(self.options, self.began, SMALL_SEARCH / COST_OF_GUIDING);
        trial.limits.max_length = layers.none_within.or(Some(0));
        let answer = self.attempt(&bounds, Strategy::AStar, 0, &trial)?;
        let is_worthwhile = answer.status != Status::Limit(Limit::States);
        self.notes.push(match is_worthwhile {
            true => format!("bounds prove as much with {}, so they guide the search", counted(answer.states, "states")),
            false => "the bounds are too weak to guide a search".to_owned(),
        });
        Ok(is_worthwhile)
    }

    /// Searches among about `most` states, given that no solution is shorter than `at_least`.
    pub fn solve<'r>(&mut self, strategy: Strategy, mut at_least: u64, most: u64) -> Result<Answer<'r>, Error> {
        let (cache, memory) = (cache_folder(), self.options.limits.memory.unwrap_or_else(default_memory));
        let mut ladder: Vec<Bounds> = TABLE_SIZES.iter().map(|&size| self.guidance.bounds(size)).collect();
        ladder.dedup_by_key(|bounds| bounds.bytes());
        ladder.truncate(ladder.iter().take_while(|bounds| bounds.bytes() <= memory / 3).count().max(1));
        let most = self.options.limits.max_states.map_or(most, |own| own.min(most));
        let (mut rung, mut states) = (0, 0);
        loop {
            let prices = (rung + 1..ladder.len()).rev().map(|higher| (ladder[higher].price(cache.as_deref()), higher));
            let next = prices.min_by_key(|(price, _)| *price).filter(|(price, _)| *price < most.saturating_sub(states));
            let share = next.map_or(most.saturating_sub(states), |(price, _)| price);
            if share > 0 || next.is_none() {
                let options = stage(self.options, self.began, share);
                let mut answer = self.attempt(&ladder[rung], strategy, at_least, &options)?;
                states += answer.states;
                self.notes.append(&mut answer.notes);
                at_least = answer.none_within.map_or(at_least, |within| within + 1);
                if next.is_none() || !is_cut_short(&answer, self.options, share) {
                    return Ok(Answer { states, ..answer });
                }
            }
            rung = next.map_or(rung, |(_, higher)| higher);
        }
    }

    fn attempt<'r>(
        &self,
        bounds: &Bounds,
        strategy: Strategy,
        at_least: u64,
        options: &Options,
    ) -> Result<Answer<'r>, Error> {
        let (limits, began) = (&options.limits, Instant::now());
        let is_cancelled = || limits.cancel.as_ref().is_some_and(|flag| flag.load(Relaxed));
        let should_stop = || is_cancelled() || limits.time.is_some_and(|time| began.elapsed() >= time);
        let threads = limits.threads.or_else(|| Some(std::thread::available_parallelism().ok()?.get())).unwrap_or(1);
        let Some(description) = bounds.fill(cache_folder().as_deref(), threads, &should_stop) else {
            let limit = if is_cancelled() { Limit::Cancelled } else { Limit::Time };
            return Ok(Answer::without_route(Status::Limit(limit), at_least.checked_sub(1), 0, Vec::new()));
        };
        let guide = Guide { bound: bounds, strides: self.guidance.strides(), strategy, at_least };
        let mut answer = solve_guided(self.program, guide, &stage(options, began, u64::MAX))?;
        if let Some(state) = bounds.faulty_state() {
            return Err(Error::Fault(FaultSite { route: Route::default(), state: state.to_vec(), stage: Stage::Goal }));
        }
        let folded = guide.strides.map(|_| "states that differ only by free moves count as one".to_owned());
        answer.notes.splice(..0, [description].into_iter().chain(folded));
        Ok(answer)
    }
}
