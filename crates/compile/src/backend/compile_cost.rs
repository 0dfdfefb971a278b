//! Predicts the time and memory that Cranelift will take. It cannot be interrupted, so it is started only if they fit.
//!
//! Its register allocator has a live range for each value in each block, so the cost can be quadratic in the size.

use super::code_size::step_count;
use super::register_allocation::live_across_branches;
use crate::schedule::Code;
use std::time::Duration;
use unmaze_limits::{Instant, default_memory, has_room, time_left};

/// Nanoseconds and bytes, as measured on x86-64 and rounded up.
const PER_STEP: (u64, u64) = (7_000, 1_700);
const PER_LIVE_RANGE: (u64, u64) = (300, 80);
/// Code of no more steps than this is compiled without a look at the limits.
const ALWAYS_FITS: u64 = 500;
/// Not even Ctrl-C is heard during a compile. So one that takes longer than this waits until the code has been
/// interpreted for several times as long.
const SHORT_COMPILE: Duration = Duration::from_secs(2);
const WAIT_PER_COMPILE: u32 = 4;

pub(super) enum CompileCost {
    Negligible,
    Estimated { time: Duration, bytes: u64, first_wanted: Instant },
}

impl CompileCost {
    pub fn of(code: &Code) -> CompileCost {
        let steps = step_count(&code.steps) as u64;
        if steps <= ALWAYS_FITS {
            return CompileCost::Negligible;
        }
        let ranges = live_across_branches(code);
        CompileCost::Estimated {
            time: Duration::from_nanos(steps * PER_STEP.0 + ranges * PER_LIVE_RANGE.0),
            bytes: steps * PER_STEP.1 + ranges * PER_LIVE_RANGE.1,
            first_wanted: Instant::now(),
        }
    }

    /// Whether to compile now, within the thread's limits.
    pub fn is_affordable(&self) -> bool {
        let &CompileCost::Estimated { time, bytes, first_wanted } = self else { return true };
        let is_due =
            time <= SHORT_COMPILE || first_wanted.elapsed() / WAIT_PER_COMPILE >= time && bytes <= default_memory();
        is_due && time_left().is_none_or(|left| left >= time) && has_room(bytes.try_into().unwrap_or(usize::MAX))
    }
}
