//! Several searches for one answer. They share the time, and what one proves is not lost when it gives way.

use unmaze_compile::Program;
use unmaze_search::internal::Clock;
use unmaze_search::{Answer, Limit, Options, Status};

/// A puzzle that the layers solve within this many states gets no cleverer method.
pub(super) const SMALL_SEARCH: u64 = 250_000;

pub(super) struct Attempts<'p> {
    pub program: &'p Program,
    /// The caller's.
    pub options: Options,
    pub clock: Clock,
    notes: Vec<String>,
    /// Why the last method that gave way did so.
    pub last_excuse: Option<String>,
    /// The greatest length within which an attempt that gave way found no solution.
    none_within: Option<u64>,
}

impl<'p> Attempts<'p> {
    pub fn new(program: &'p Program, options: &Options) -> Attempts<'p> {
        let clock = Clock::start(&options.limits);
        Attempts { program, options: options.clone(), clock, notes: Vec::new(), last_excuse: None, none_within: None }
    }

    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    /// The options of an attempt that begins now, and may take `most` states.
    pub fn allowing(&self, most: u64) -> Options {
        let mut options = self.clock.remaining(&self.options);
        let limits = &mut options.limits;
        limits.max_states = limits.max_states.into_iter().chain((most < u64::MAX).then_some(most)).min();
        options
    }

    /// Whether an attempt ended at its own limit of `most` states, and not at the caller's.
    pub fn is_cut_short(&self, answer: &Answer, most: u64) -> bool {
        answer.status == Status::Limit(Limit::States) && self.options.limits.max_states.is_none_or(|own| most < own)
    }

    /// Says why a method gives way to the next.
    pub fn give_way(&mut self, why: impl Into<String>) {
        let why = self.last_excuse.insert(why.into());
        self.notes.push(why.clone());
    }

    /// Like [`Attempts::give_way`], and it keeps what the unfinished attempt proved.
    pub fn abandon(&mut self, answer: &Answer, why: impl Into<String>) {
        self.none_within = self.none_within.max(answer.none_within.filter(|_| answer.best.is_none()));
        self.give_way(why);
    }

    /// The last attempt's answer, with what the others add to it.
    pub fn conclude(self, mut answer: Answer<'p>) -> Answer<'p> {
        if matches!(answer.status, Status::Limit(_)) && answer.best.is_none() {
            answer.none_within = answer.none_within.max(self.none_within);
        }
        answer.notes.splice(..0, self.notes);
        answer
    }
}
