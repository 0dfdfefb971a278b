//! Nested scopes of limits, and polling the one that the thread is in.

use crate::ceiling::Ceiling;
use crate::limit::Limit;
use crate::system::Instant;
use std::cell::{Cell, RefCell};
use std::fmt;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// The steps between two polls. A step is a few nanoseconds of work, so this is about a millisecond.
const STEPS_PER_POLL: i64 = 1 << 18;
/// How long after a deadline or a cancel [`with_grace`] still works.
pub const GRACE: Duration = Duration::from_millis(500);
/// It also has at least this many polls, so that a short report is finished even on a busy machine.
const GRACE_POLLS: u64 = 64;

thread_local! {
    static CURRENT: RefCell<Option<Scope>> = const { RefCell::new(None) };
    static STEPS_LEFT: Cell<i64> = const { Cell::new(STEPS_PER_POLL) };
}

/// Says whether the work is cancelled. Any thread may call it, and often.
pub type Cancel = Box<dyn Fn() -> bool + Send + Sync + std::panic::RefUnwindSafe>;

/// The limits of some work. Those of the scope in which it was made hold too. Clones are the same scope.
#[derive(Clone)]
pub struct Scope(Arc<Inner>);

struct Inner {
    parent: Option<Scope>,
    began: Instant,
    deadline: Option<Instant>,
    cancel: Option<Cancel>,
    ceiling: Option<Arc<Ceiling>>,
    /// For a scope of grace, the polls that it has had.
    grace_polls: Option<AtomicU64>,
    cancelled_at: OnceLock<Instant>,
    interrupted: OnceLock<Limit>,
}

impl Inner {
    fn new(parent: Option<Scope>, time: Option<Duration>, ceiling: Option<Ceiling>, cancel: Option<Cancel>) -> Inner {
        let began = Instant::now();
        // The resident size is the whole process's, so only the outermost limit can be held against it.
        let ceiling = parent.as_ref().and_then(|parent| parent.0.ceiling.clone()).or(ceiling.map(Arc::new));
        let (deadline, (cancelled_at, interrupted)) =
            (time.and_then(|time| began.checked_add(time)), Default::default());
        Inner { parent, began, deadline, cancel, ceiling, grace_polls: None, cancelled_at, interrupted }
    }

    /// The limit of its own that it has met, and when.
    fn expiry(&self, now: impl FnOnce() -> Instant) -> Option<(Limit, Instant)> {
        if self.cancelled_at.get().is_some() || self.cancel.as_ref().is_some_and(|cancel| cancel()) {
            return Some((Limit::Cancelled, *self.cancelled_at.get_or_init(now)));
        }
        self.deadline.filter(|&deadline| now() >= deadline).map(|deadline| (Limit::Time, deadline))
    }
}

impl Scope {
    /// A scope inside the thread's, whose time counts from now.
    pub fn new(time: Option<Duration>, memory: Option<u64>, cancel: Option<Cancel>) -> Scope {
        let ceiling = memory.map(|memory| Ceiling::new(memory, false));
        Scope(Arc::new(Inner::new(Scope::current(), time, ceiling, cancel)))
    }

    /// A scope inside no other, whose `memory` is for all that the process holds.
    pub fn of_process(time: Option<Duration>, memory: Option<u64>, cancel: Option<Cancel>) -> Scope {
        Scope(Arc::new(Inner::new(None, time, memory.map(|memory| Ceiling::new(memory, true)), cancel)))
    }

    /// A scope inside no other, in which no poll fails.
    pub fn unlimited() -> Scope {
        Scope::of_process(None, None, None)
    }

    /// The scope that this thread is in. A thread that helps it must enter the same.
    pub fn current() -> Option<Scope> {
        CURRENT.with_borrow(Option::clone)
    }

    /// Makes this the thread's scope, until the result is dropped.
    pub fn enter(&self) -> Entered {
        let outer = CURRENT.replace(Some(self.clone()));
        // With a full count, short work is never polled, and so gives the same result whatever ran before it.
        let steps = if self.interrupted().is_some() { 0 } else { STEPS_PER_POLL };
        Entered { outer, outer_steps: STEPS_LEFT.replace(steps), _thread: PhantomData }
    }

    /// The time since it was made.
    pub fn elapsed(&self) -> Duration {
        self.0.began.elapsed()
    }

    /// The time until the nearest deadline, if there is one. After a cancel there is none left.
    pub fn time_left(&self) -> Option<Duration> {
        let (now, mut grace) = (Instant::now(), Duration::ZERO);
        let left = self.chain().filter_map(|scope| {
            if scope.grace_polls.is_some() {
                grace = GRACE;
            }
            let end = scope.expiry(|| now).map(|(_, since)| since).or(scope.deadline)?;
            Some(end.checked_add(grace)?.saturating_duration_since(now))
        });
        left.min()
    }

    /// The limit at which a poll in this scope failed.
    pub fn interrupted(&self) -> Option<Limit> {
        self.0.interrupted.get().copied()
    }

    /// Fails if the work is cancelled or interrupted, or its time is up. Unlike [`poll`] it interrupts nothing, so it
    /// is for work that stops in good order and keeps what it has.
    pub fn check(&self) -> Result<(), Limit> {
        let clock = std::cell::LazyCell::new(Instant::now);
        let mut grace_polls = None;
        for scope in self.chain() {
            match (grace_polls, scope.interrupted.get(), scope.expiry(|| *clock)) {
                (None, Some(&limit), _) | (None, _, Some((limit, _))) => return Err(limit),
                (Some(GRACE_POLLS..), _, Some((limit, since))) if *clock >= since + GRACE => return Err(limit),
                _ => grace_polls = grace_polls.or_else(|| Some(scope.grace_polls.as_ref()?.fetch_add(1, Relaxed))),
            }
        }
        Ok(())
    }

    /// This scope, and then those around it.
    fn chain(&self) -> impl Iterator<Item = &Inner> {
        std::iter::successors(Some(&*self.0), |scope| Some(&*scope.parent.as_ref()?.0))
    }

    pub(crate) fn ceiling(&self) -> Option<&Ceiling> {
        self.0.ceiling.as_deref()
    }

    fn poll(&self, bytes: Option<u64>) -> Result<(), Limit> {
        self.check().and_then(|()| self.check_memory(bytes)).map_err(|limit| *self.0.interrupted.get_or_init(|| limit))
    }

    fn check_memory(&self, bytes: Option<u64>) -> Result<(), Limit> {
        let Some(ceiling) = self.ceiling() else { return Ok(()) };
        let bytes = match bytes {
            Some(bytes) => bytes.try_into().unwrap_or(i64::MAX),
            // A search counts its own memory and can move some to disk, so it is stopped only well past the limit.
            None if ceiling.is_whole_process => -((ceiling.max_resident() / 12) as i64),
            None => return Ok(()),
        };
        if !ceiling.has_room(bytes) {
            ceiling.release_freed();
            if !ceiling.has_room(bytes) {
                return Err(Limit::Memory(ceiling.limit));
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scope").field("deadline", &self.0.deadline).finish_non_exhaustive()
    }
}

/// Returns the thread to the scope that it was in, when it is dropped.
#[must_use]
pub struct Entered {
    outer: Option<Scope>,
    outer_steps: i64,
    /// It must be dropped on the thread that made it.
    _thread: PhantomData<*const ()>,
}

impl Drop for Entered {
    fn drop(&mut self) {
        CURRENT.set(self.outer.take());
        let spent = STEPS_PER_POLL - STEPS_LEFT.get();
        STEPS_LEFT.set((self.outer_steps - spent).max(0));
    }
}

#[cold]
fn poll_current(bytes: Option<u64>) -> Result<(), Limit> {
    // A caller's observer runs during a poll, and may enter scopes itself, so this one is not left borrowed.
    let result = Scope::current().map_or(Ok(()), |scope| scope.poll(bytes));
    STEPS_LEFT.set(if result.is_ok() { STEPS_PER_POLL } else { 0 });
    result
}

#[inline]
fn is_due(steps: usize) -> bool {
    let left = STEPS_LEFT.get() - steps.min(STEPS_PER_POLL as usize) as i64;
    STEPS_LEFT.set(left);
    left <= 0
}

/// Fails if the work is cancelled, or its time is up, or the process is well past its memory limit.
pub fn poll() -> Result<(), Limit> {
    poll_current(None)
}

/// Like [`poll`], and fails unless there is room for `bytes` more.
pub fn reserve(bytes: usize) -> Result<(), Limit> {
    poll_current(Some(bytes as u64))
}

/// Counts steps of a few nanoseconds each, and calls [`poll`] after every millisecond's worth.
#[inline]
pub fn spend(steps: usize) -> Result<(), Limit> {
    if is_due(steps) { poll() } else { Ok(()) }
}

/// Like [`spend`] for work that takes ever more memory: it calls [`reserve`], for what the work may take at once.
#[inline]
pub fn grow(steps: usize, bytes: impl FnOnce() -> usize) -> Result<(), Limit> {
    if is_due(steps) { reserve(bytes()) } else { Ok(()) }
}

/// Whether there is room for `bytes` more. It interrupts nothing.
pub fn has_room(bytes: usize) -> bool {
    let bytes = bytes.try_into().unwrap_or(i64::MAX);
    Scope::current().is_none_or(|scope| scope.ceiling().is_none_or(|ceiling| ceiling.has_room(bytes)))
}

/// [`Scope::time_left`] of the thread's scope.
pub fn time_left() -> Option<Duration> {
    Scope::current()?.time_left()
}

/// Interrupts the thread's scope, as a failed poll does.
pub fn interrupt(limit: Limit) {
    if let Some(scope) = Scope::current() {
        scope.0.interrupted.get_or_init(|| limit);
        STEPS_LEFT.set(0);
    }
}

/// Fails if a poll in the thread's scope has failed, so that what was computed since may be wrong.
pub fn interrupted() -> Result<(), Limit> {
    CURRENT.with_borrow(|scope| scope.as_ref().and_then(Scope::interrupted)).map_or(Ok(()), Err)
}

/// The result of `work`, unless it was interrupted. If it only ran out of memory, the caller may go on without it.
pub fn attempt<T>(work: impl FnOnce() -> T) -> Result<T, Limit> {
    run_nested(None, work)
}

/// Like [`attempt`], for reporting what was found before a limit. It may run until [`GRACE`] after that limit.
pub fn with_grace<T>(work: impl FnOnce() -> T) -> Result<T, Limit> {
    run_nested(Some(AtomicU64::new(0)), work)
}

fn run_nested<T>(grace_polls: Option<AtomicU64>, work: impl FnOnce() -> T) -> Result<T, Limit> {
    let Some(outer) = Scope::current() else { return Ok(work()) };
    let scope = Scope(Arc::new(Inner { grace_polls, ..Inner::new(Some(outer), None, None, None) }));
    let result = {
        let _entered = scope.enter();
        work()
    };
    let Some(limit) = scope.interrupted() else { return Ok(result) };
    drop(result);
    match (limit, scope.ceiling()) {
        (Limit::Memory(_), Some(ceiling)) => ceiling.release_freed(),
        _ => interrupt(limit),
    }
    Err(limit)
}
