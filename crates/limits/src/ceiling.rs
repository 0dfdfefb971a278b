//! A memory limit, held against the resident size of the process.

use crate::system::{Instant, release_freed, resident};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

/// However low the limit, the process may be this large, and a caller's work may add half as much.
const MIN_BYTES: u64 = 32 << 20;
/// No phase fills memory faster than this.
const BYTES_PER_MICROSECOND: u64 = 4 << 10;
const MIN_READ_INTERVAL: Duration = Duration::from_millis(1);

#[derive(Debug)]
pub(crate) struct Ceiling {
    pub limit: u64,
    /// Whether all that the process holds counts. A library's caller may hold any amount of its own.
    pub is_whole_process: bool,
    max_resident: OnceLock<u64>,
    /// When the resident size was last read, and what it was.
    reading: Mutex<Option<(Instant, u64)>>,
}

impl Ceiling {
    pub fn new(limit: u64, is_whole_process: bool) -> Ceiling {
        Ceiling { limit, is_whole_process, max_resident: OnceLock::new(), reading: Mutex::new(None) }
    }

    /// The greatest resident size that is allowed.
    pub fn max_resident(&self) -> u64 {
        *self.max_resident.get_or_init(|| match self.is_whole_process {
            true => self.limit.max(MIN_BYTES),
            false => self.limit.max(resident() + self.limit.max(MIN_BYTES) / 2),
        })
    }

    /// Whether the process may grow by `bytes`. A negative number allows it to be that far over.
    pub fn has_room(&self, bytes: i64) -> bool {
        let allowed = self.max_resident().saturating_sub_signed(bytes);
        let mut reading = self.reading.lock().unwrap_or_else(PoisonError::into_inner);
        // Asking the system takes some microseconds, so a reading is used until the room that it left could be gone.
        let is_recent = |&(at, size): &(Instant, u64)| {
            let time_to_fill = Duration::from_micros(allowed.saturating_sub(size) / BYTES_PER_MICROSECOND);
            at.elapsed() < time_to_fill.max(MIN_READ_INTERVAL)
        };
        let (at, size) = reading.filter(is_recent).unwrap_or_else(|| (Instant::now(), resident()));
        *reading = Some((at, size));
        size <= allowed
    }

    /// Gives freed memory back to the system, so that it no longer counts.
    pub fn release_freed(&self) {
        release_freed();
        *self.reading.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }
}
