//! Counts the memory that a search holds.
//!
//! The *budget* is the memory limit less what the process held already. Whatever grows with the search holds a
//! [`Claim`]. Claims may take three quarters of the budget, the *room*. The rest is for sorting, and for the moments
//! when a table or a store is being replaced.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::Limit;

/// Any machine can spare this much, so a smaller search never asks the system.
const SURELY_FREE: u64 = 16 << 20;

/// A search may always hold this much, however low its limit.
const LEAST: u64 = 1 << 20;

/// The memory limit when none is given: three quarters of what is free, within any cgroup's limit.
pub fn default_memory() -> u64 {
    static BYTES: OnceLock<u64> = OnceLock::new();
    *BYTES.get_or_init(|| {
        let mut system = System::new();
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        if system.total_memory() == 0 {
            return 1 << 30;
        }
        // A cgroup's "free" leaves out its file cache, which the kernel would give up.
        let in_cgroup = system.cgroup_limits().map_or(u64::MAX, |group| group.total_memory.saturating_sub(group.rss));
        (system.available_memory().min(in_cgroup) / 4 * 3).max(SURELY_FREE)
    })
}

/// The memory that this process holds now.
fn resident() -> u64 {
    let Ok(pid) = sysinfo::get_current_pid() else { return 0 };
    let mut system = System::new();
    let memory_only = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory_only);
    system.process(pid).map_or(0, |process| process.memory())
}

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
