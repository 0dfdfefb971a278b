//! Lets two searches on different threads take turns, so that together they use no more cores than one may.
//!
//! Turns go by the clock, and a search waits for its own whenever it polls its limits. No baton is passed, so one that
//! waits while it holds a lock delays the other only until the next turn.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::Duration;
use unmaze_limits::{Instant, Scope};

/// The time in which each has one turn.
const PERIOD: Duration = Duration::from_millis(128);
/// How soon a waiting search sees that the other has ended.
const NAP: Duration = Duration::from_millis(4);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Proof,
    Routes,
}

pub(super) struct TimeSlices {
    began: Instant,
    /// The search for routes has the last part of each period, which is this many sixteenths.
    share: AtomicU32,
    is_shared: AtomicBool,
    are_routes_cancelled: AtomicBool,
}

impl TimeSlices {
    pub fn new(share: u32) -> Arc<TimeSlices> {
        let (is_shared, are_routes_cancelled) = (true.into(), false.into());
        Arc::new(TimeSlices { began: Instant::now(), share: share.into(), is_shared, are_routes_cancelled })
    }

    /// A scope, inside the thread's, whose polls wait for the turn of `side`.
    pub fn scope(self: &Arc<Self>, side: Side) -> Scope {
        let slices = self.clone();
        let wait_or_cancel = move || {
            while slices.is_shared.load(Relaxed) && slices.turn() != side {
                std::thread::sleep(NAP);
            }
            side == Side::Routes && slices.are_routes_cancelled.load(Relaxed)
        };
        Scope::new(None, None, Some(Box::new(wait_or_cancel)))
    }

    fn turn(&self) -> Side {
        let left = PERIOD.as_micros() - self.began.elapsed().as_micros() % PERIOD.as_micros();
        if 16 * left <= PERIOD.as_micros() * u128::from(self.share.load(Relaxed)) { Side::Routes } else { Side::Proof }
    }

    /// Gives the search for routes so many sixteenths of the time.
    pub fn set_share(&self, sixteenths: u32) {
        self.share.store(sixteenths, Relaxed);
    }

    /// One side has ended, so the other need not wait any more.
    pub fn stop_sharing(&self) {
        self.is_shared.store(false, Relaxed);
    }

    pub fn cancel_routes(&self) {
        self.are_routes_cancelled.store(true, Relaxed);
        self.stop_sharing();
    }
}
