//! What compiled code takes and gives, whichever back end makes it.

use unmaze_search::Edge;

/// It takes the states, their count, the varied params, where targets go, where edges go, and the position of the first
/// state in its batch. It gives the number of edges, or [`FAULT`] or [`OUT_OF_FUEL`].
pub(super) type Function = unsafe extern "C" fn(*const u64, usize, *const i64, *mut u64, *mut Edge, usize) -> isize;

pub(super) const PARAMETERS: usize = 6;
pub(super) const FAULT: isize = -1;
pub(super) const OUT_OF_FUEL: isize = -2;

/// What a loop does when it has used up its fuel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Metering {
    /// The function gives [`OUT_OF_FUEL`]. It then makes no calls, which would cost its loops registers. Only a `while`
    /// uses fuel, since the other loops are known to be short.
    GiveUp,
    /// It polls the limits, and goes on or faults.
    Poll,
}

impl Metering {
    /// The steps that loops may take in one call, or between two polls. A step fills at most a word of memory.
    pub fn fuel(self) -> i64 {
        if self == Metering::Poll { 1 << 17 } else { 1 << 23 }
    }
}

/// Gives 0 if the code may go on.
pub(super) extern "C" fn poll_limits() -> i64 {
    unmaze_limits::poll().is_err().into()
}
