//! Counts the memory that a search holds.
//!
//! The *budget* is the memory limit less what the process held already. Whatever grows with the search holds a
//! [`Claim`]. Claims may take three quarters of the budget, the *room*. The rest is for sorting, and for the moments
//! when a table or a store is being replaced.

use super::system::{SURELY_FREE, default_memory, resident};
use crate::Limit;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// A search may always hold this much, however low its limit.
const LEAST: u64 = 1 << 20;

#[derive(Debug)]
pub(crate) struct Budget {
    limit: Option<u64>,
    bytes: OnceLock<u64>,
    used: AtomicU64,
}

impl Budget {
    pub fn new(limit: Option<u64>) -> Arc<Budget> {
        Arc::new(Budget { limit, bytes: OnceLock::new(), used: AtomicU64::new(0) })
    }

    pub fn limit(&self) -> u64 {
        self.limit.unwrap_or_else(default_memory)
    }

    /// What to report when the memory has run out.
    pub fn reached(&self) -> Limit {
        Limit::Memory(self.limit())
    }

    pub fn bytes(&self) -> u64 {
        // The cap is for a process that runs other searches too, each with a limit of its own.
        *self.bytes.get_or_init(|| self.limit() - resident().saturating_sub(self.used()).min(self.limit() / 2))
    }

    pub fn used(&self) -> u64 {
        self.used.load(Relaxed)
    }

    /// Whether `total` is within so many eighths of the budget.
    pub fn within(&self, total: u64, eighths: u64) -> bool {
        total <= self.limit.unwrap_or(SURELY_FREE) / 16 * eighths || total <= self.bytes() / 8 * eighths
    }

    /// Whether claims of `total` bytes fit in the room.
    pub fn has_room_for(&self, total: u64) -> bool {
        self.within(total, 6)
    }

    /// Whether it is time to move something to disk.
    pub fn is_crowded(&self) -> bool {
        !self.has_room_for(self.used())
    }

    /// Fails if the claims, and `more`, do not fit. For use when nothing else can be moved to disk.
    pub fn afford(&self, more: u64) -> Result<(), Limit> {
        let total = self.used().saturating_add(more);
        if total <= LEAST || self.has_room_for(total) { Ok(()) } else { Err(self.reached()) }
    }

    /// Like `afford`, but it lets the claims go a little past the room, for work that cannot pause.
    pub fn allow(&self, more: u64) -> Result<(), Limit> {
        if self.within(self.used().saturating_add(more), 7) { Ok(()) } else { self.afford(more) }
    }

    pub fn claim(self: &Arc<Self>, bytes: usize) -> Claim {
        let mut claim = Claim { budget: self.clone(), bytes: 0 };
        claim.set(bytes);
        claim
    }
}

/// Bytes that count against a budget until this is dropped.
#[derive(Debug)]
pub(crate) struct Claim {
    budget: Arc<Budget>,
    bytes: u64,
}

impl Claim {
    /// Fails if this and the other claims do not fit.
    pub fn fits(&self) -> Result<(), Limit> {
        self.budget.afford(0)
    }

    pub fn set(&mut self, bytes: usize) {
        if bytes as u64 != self.bytes {
            self.budget.used.fetch_add((bytes as u64).wrapping_sub(self.bytes), Relaxed);
            self.bytes = bytes as u64;
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.set(0);
    }
}
