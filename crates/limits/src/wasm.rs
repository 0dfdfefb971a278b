//! What stands in for the operating system in a browser. The host gives the clock, and the allocator counts the memory.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

/// Whether threads can be started at all. They would need headers that a plain file server does not send.
pub const HAS_THREADS: bool = false;
/// Any browser can spare this much.
pub(crate) const ASSUMED_FREE: u64 = 16 << 20;

static ALLOCATED: AtomicUsize = AtomicUsize::new(0);

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Milliseconds, from a clock that never goes back.
    safe fn now() -> f64;
}

/// As in the standard library, whose own panics here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instant(Duration);

#[allow(missing_docs)]
impl Instant {
    pub fn now() -> Instant {
        Instant(Duration::from_micros((now() * 1000.0) as u64))
    }

    pub fn elapsed(&self) -> Duration {
        Instant::now().saturating_duration_since(*self)
    }

    pub fn saturating_duration_since(&self, earlier: Instant) -> Duration {
        self.0.saturating_sub(earlier.0)
    }

    pub fn checked_add(&self, time: Duration) -> Option<Instant> {
        self.0.checked_add(time).map(Instant)
    }
}

impl std::ops::Add<Duration> for Instant {
    type Output = Instant;

    fn add(self, time: Duration) -> Instant {
        Instant(self.0 + time)
    }
}

/// The memory limit when none is given.
pub fn default_memory() -> u64 {
    512 << 20
}

/// The memory that is allocated now, if the program's allocator is a [`CountingAllocator`].
pub(crate) fn resident() -> u64 {
    ALLOCATED.load(Relaxed) as u64
}

/// Does nothing, since what is freed stops counting at once.
pub fn release_freed() {}

/// The system's allocator, with a count. The size of a WebAssembly memory is no guide, since it never shrinks.
pub struct CountingAllocator;

/// Counts a block of `old` bytes as `new`, unless it could not be allocated.
fn counted(block: *mut u8, old: usize, new: usize) -> *mut u8 {
    if !block.is_null() {
        ALLOCATED.fetch_add(new.wrapping_sub(old), Relaxed);
    }
    block
}

// SAFETY: every call is passed on unchanged to `System`, whose contract is the same.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        counted(unsafe { System.alloc(layout) }, 0, layout.size())
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(counted(block, layout.size(), 0), layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        counted(unsafe { System.realloc(block, layout, size) }, layout.size(), size)
    }
}
