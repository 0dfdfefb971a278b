//! The search, on spaces that are written by hand or drawn at random.

mod checkpoints;
mod known;
mod limits;
mod puzzles;
mod random;

use unmaze_search::{Census, Limits, Options, StoreKind};

/// Every way to run a search that must give the same answer: each store, one thread or several, and on disk.
fn every_way() -> Vec<Options> {
    let stores = [StoreKind::Small, StoreKind::Sparse, StoreKind::Dense, StoreKind::Sorted].map(Some);
    let way = |store, threads, memory| Options {
        store,
        ..Limits { threads: Some(threads), memory, ..Limits::default() }.into()
    };
    let mut ways = vec![way(None, 3, None), way(None, 2, Some(2000)), way(None, 3, Some(1 << 20))];
    ways.extend(stores.iter().flat_map(|&store| [way(store, 1, None), way(store, 3, None)]));
    ways
}

fn describe(options: &Options) -> String {
    format!("{:?} {:?}", options.store, options.limits)
}

/// The part of a census that is the same on any store.
fn without_notes(mut census: Census) -> Census {
    census.notes.clear();
    census
}
