//! The memory that the operating system has available, and how much this process holds.

use crate::cgroup;
use std::sync::OnceLock;
use sysinfo::{MemoryRefreshKind, System};

pub use std::time::Instant;

/// Whether threads can be started at all.
pub const HAS_THREADS: bool = true;

/// Any machine can spare this much, so a smaller search never asks the system.
pub(crate) const ASSUMED_FREE: u64 = 16 << 20;

/// The memory limit when none is given: three quarters of what is free, within the limits of the process.
pub fn default_memory() -> u64 {
    static BYTES: OnceLock<u64> = OnceLock::new();
    *BYTES.get_or_init(|| {
        let mut system = System::new();
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        if system.total_memory() == 0 {
            return 1 << 30;
        }
        // `available_memory` is the same on Linux and Windows. On macOS it subtracts the compressor's pages from a sum
        // that never included them, and so is often 0.
        let available = system.total_memory().saturating_sub(system.used_memory());
        let available = available.min(cgroup::available().unwrap_or(u64::MAX));
        // Address space runs out before memory does: growing arrays, stacks and the heap reserve more than they use.
        let addressable = address_limit().map_or(u64::MAX, |limit| limit / 3);
        (available / 4 * 3).min(addressable).max(ASSUMED_FREE)
    })
}

/// The memory that this process holds now. It is polled, and `sysinfo` would read several files for it.
#[cfg(target_os = "linux")]
pub(crate) fn resident() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kilobytes = |line: &str| line.strip_prefix("VmRSS:")?.split_whitespace().next()?.parse::<u64>().ok();
    status.lines().find_map(kilobytes).unwrap_or(0) << 10
}

/// The memory that this process holds now.
#[cfg(not(target_os = "linux"))]
pub(crate) fn resident() -> u64 {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate};
    let Ok(pid) = sysinfo::get_current_pid() else { return 0 };
    let mut system = System::new();
    let memory_only = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory_only);
    system.process(pid).map_or(0, |process| process.memory())
}

/// Has the allocator give its free pages back, so that memory which was freed stops counting against the process.
#[allow(unsafe_code)]
pub fn release_freed() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `malloc_trim` has no preconditions and touches only memory that is free.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// The lower of `ulimit -v` and `ulimit -d`, where the system has them in `/proc`.
fn address_limit() -> Option<u64> {
    let limits = std::fs::read_to_string("/proc/self/limits").ok()?;
    let soft = |line: &str| {
        let values = line.strip_prefix("Max address space").or_else(|| line.strip_prefix("Max data size"))?;
        values.split_whitespace().next()?.parse().ok()
    };
    limits.lines().filter_map(soft).min()
}
