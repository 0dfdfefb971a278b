//! Keeps an eye on a search's limits, and reports its progress.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use sysinfo::{MemoryRefreshKind, System};

use crate::{Limit, Options, Progress};

const REPORT_EVERY: Duration = Duration::from_millis(100);

/// Any machine can spare this much, so a smaller search never asks the system.
const SURELY_FREE: u64 = 16 << 20;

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

/// Shared by the threads of one search.
pub(crate) struct Watch<'a> {
    pub options: &'a Options,
    began: Instant,
    progress: Mutex<Progress>,
    next_report_ms: AtomicU64,
}

impl<'a> Watch<'a> {
    pub fn new(options: &'a Options) -> Self {
        let next_report_ms = AtomicU64::new(REPORT_EVERY.as_millis() as u64);
        Watch { options, began: Instant::now(), progress: Mutex::default(), next_report_ms }
    }

    pub fn memory_limit(&self) -> u64 {
        self.options.limits.memory.unwrap_or_else(default_memory)
    }

    /// Whether this many bytes are within the memory limit.
    pub fn afford(&self, bytes: u64) -> Result<(), Limit> {
        let small = bytes <= SURELY_FREE && self.options.limits.memory.is_none();
        if small || bytes <= self.memory_limit() { Ok(()) } else { Err(Limit::Memory(self.memory_limit())) }
    }

    /// Sets the figures for the next report.
    pub fn record(&self, progress: Progress) {
        if self.options.progress.is_some() {
            *self.progress.lock().unwrap() = progress;
        }
    }

    /// Looks at the clock and the cancel flag. Call it every few thousand states.
    pub fn check(&self) -> Result<(), Limit> {
        let Options { limits, progress, .. } = self.options;
        if limits.cancel.as_ref().is_some_and(|flag| flag.load(Relaxed)) {
            return Err(Limit::Cancelled);
        }
        if limits.time.is_none() && progress.is_none() {
            return Ok(());
        }
        let elapsed = self.began.elapsed();
        if let Some(report) = progress
            && elapsed.as_millis() as u64 >= self.next_report_ms.load(Relaxed)
            && let Ok(figures) = self.progress.try_lock()
        {
            self.next_report_ms.store((elapsed + REPORT_EVERY).as_millis() as u64, Relaxed);
            report(&Progress { elapsed, ..*figures });
        }
        if limits.time.is_some_and(|time| elapsed >= time) { Err(Limit::Time) } else { Ok(()) }
    }
}
