//! Sets of states, sorted and compressed.
//!
//! - A *key* is a state's rank if the space has a ranking, or else the state. Keys sort by their words from the left.
//! - A *block* is up to 1,024 keys in order, coded as differences. It is the least that can be decoded.
//! - A *piece* is up to 32 blocks in order, in memory or in the temporary file. It never changes.
//! - A *run* is any number of pieces in order.
//! - A *pile* is states in no order: pieces, and *loose* states that are not compressed. A layer is a pile.

pub(crate) mod bits;
pub(crate) mod codec;
pub(crate) mod merge;
pub(crate) mod piece;
pub(crate) mod pile;
pub(crate) mod sort;

/// How many of `count` items come before the first for which `is_before` fails.
fn partition_point(count: usize, is_before: impl Fn(usize) -> bool) -> usize {
    let (mut low, mut high) = (0, count);
    while low < high {
        let middle = low + (high - low) / 2;
        (low, high) = if is_before(middle) { (middle + 1, high) } else { (low, middle) };
    }
    low
}

/// How many of the sorted `keys` are less than `key`.
fn count_below(keys: &[u64], key: &[u64]) -> usize {
    let words = key.len();
    partition_point(keys.len() / words, |at| keys[at * words..][..words] < *key)
}
