//! Finds the first route to some wanted states of the last layer, and counts the routes.
//!
//! A state is *useful* if it is wanted, or has a move to a useful state of the next layer. Going back a layer at a
//! time, the peers tell each other their useful states, and each sweeps its own share for moves to them. Then they
//! walk from the start together, always by the first move to a useful state.

use std::collections::HashMap;

use unmaze_search::internal::{Stop, default_memory};
use unmaze_search::{BigUint, Edges, FaultSite, Limit, Route, Stage};

use crate::Error;
use crate::layers::Layers;
use crate::owner::mix;
use crate::team::Halt;

const TRIED: &str = "moves that worked going forward work going back";

/// About what a state takes in [`Counts`], beyond its words.
const ENTRY_BYTES: u64 = 160;

/// Useful states, each with its number of routes to a wanted state. That stays 0 unless routes are counted.
type Counts = HashMap<Vec<u64>, BigUint>;

pub(crate) struct Traced {
    pub route: Route,
    /// Where the route ends.
    pub state: Vec<u64>,
    pub count: BigUint,
}

struct Tracer<'t, 'a> {
    layers: &'t mut Layers<'a>,
    memory: u64,
    /// This peer's useful states in each layer so far, farthest first, and their bytes.
    useful: Vec<Vec<u64>>,
    useful_bytes: u64,
}

pub(crate) fn trace(layers: &mut Layers, is_wanted: &dyn Fn(&[u64]) -> bool, counting: bool) -> Result<Traced, Halt> {
    let (memory, last) = (layers.options.limits.memory.unwrap_or_else(default_memory), layers.depth());
    let (mut tracer, mut own) = (Tracer { layers, memory, useful: Vec::new(), useful_bytes: 0 }, Counts::new());
    tracer.layers.visit(last, &mut |batch| {
        let wanted = batch.chunks_exact(tracer.layers.words).filter(|state| is_wanted(state));
        own.extend(wanted.map(|state| (state.to_vec(), BigUint::from(u8::from(counting)))));
        tracer.afford(&own)
    })?;
    for depth in (0..last).rev() {
        own = tracer.step_back(depth, own)?;
    }
    let digits: Vec<u64> = own.values().flat_map(BigUint::iter_u32_digits).map(u64::from).collect();
    let count = tracer.layers.team.gather(&digits)?.iter().map(|digits| from_digits(digits)).sum();
    let (route, state) = tracer.walk()?;
    Ok(Traced { route, state, count })
}

/// The error for the first route to a state of the last layer in which one of these stages fails.
pub(crate) fn fault(layers: &mut Layers, stages: &[Stage]) -> Halt {
    let space = layers.space;
    let failing = |state: &[u64]| Stage::failing(stages, space, state);
    match trace(layers, &|state| failing(state).is_some(), false) {
        Ok(Traced { route, state, .. }) => {
            let stage = failing(&state).expect("the route ends at a faulty state");
            Halt::Error(Error::Search(unmaze_search::Error::Fault(FaultSite { route, state, stage })))
        }
        Err(halt) => halt,
    }
}

fn from_digits(digits: &[u64]) -> BigUint {
    BigUint::new(digits.iter().map(|&digit| digit as u32).collect())
}

impl Tracer<'_, '_> {
    fn bytes(&self, counts: &Counts) -> u64 {
        counts.len() as u64 * (ENTRY_BYTES + 8 * self.layers.words as u64)
    }

    /// The stores leave a quarter of the memory free. Half of that is for this peer's useful states.
    fn afford(&self, own: &Counts) -> Result<(), Stop> {
        let fits = self.useful_bytes + self.bytes(own) <= self.memory / 8;
        if fits { Ok(()) } else { Err(Limit::Memory(self.memory).into()) }
    }

    /// From this peer's useful states in the layer after `depth`, to those in that layer.
    fn step_back(&mut self, depth: usize, later: Counts) -> Result<Counts, Halt> {
        let (words, peers) = (self.layers.words, self.layers.team.size());
        self.useful.push(later.keys().flatten().copied().collect());
        self.useful_bytes += (later.len() * words * 8) as u64;
        let (mut own, mut ahead, mut later) = (Counts::new(), Counts::new(), later.into_iter());
        loop {
            // Each entry is a state, the number of digits in its count, and the digits.
            let mut parcel = Vec::new();
            while parcel.len() * peers * 8 < self.layers.team.round_words()
                && let Some((state, count)) = later.next()
            {
                parcel.extend(state);
                parcel.push(count.iter_u32_digits().len() as u64);
                parcel.extend(count.iter_u32_digits().map(u64::from));
            }
            let (received, has_more) = self.layers.team.swap(vec![parcel; peers], later.len() > 0)?;
            for mut entries in received.iter().map(Vec::as_slice) {
                while let Some((state, [len, rest @ ..])) = entries.split_at_checked(words) {
                    let digits;
                    (digits, entries) = rest.split_at(*len as usize);
                    ahead.insert(state.to_vec(), from_digits(digits));
                }
            }
            if !has_more || self.bytes(&ahead) > self.memory / 16 {
                self.sweep(depth, &std::mem::take(&mut ahead), &mut own)?;
            }
            if !has_more {
                return Ok(own);
            }
        }
    }

    /// Adds to `own` the routes from this peer's share of a layer that go through `ahead`.
    fn sweep(&self, depth: usize, ahead: &Counts, own: &mut Counts) -> Result<(), Stop> {
        let (space, words, mut found) = (self.layers.space, self.layers.words, Edges::default());
        // Nearly every move misses, and a filter says so far sooner than the table.
        let mut filter = vec![false; (ahead.len() * 16).next_power_of_two().max(1 << 12)];
        let slots = filter.len();
        let slot = |state: &[u64]| (mix(state) >> 16) as usize & (slots - 1);
        ahead.keys().for_each(|state| filter[slot(state)] = true);
        self.layers.visit(depth, &mut |batch| {
            found.clear();
            space.edges(batch, &mut found).expect(TRIED);
            for (edge, target) in found.edges.iter().zip(found.targets.chunks_exact(words)) {
                if filter[slot(target)]
                    && let Some(count) = ahead.get(target)
                {
                    *own.entry(batch[edge.from as usize * words..][..words].to_vec()).or_default() += count;
                }
            }
            self.afford(own)
        })
    }

    fn walk(&mut self) -> Result<(Route, Vec<u64>), Halt> {
        let (space, words) = (self.layers.space, self.layers.words);
        let (mut route, mut state, mut found) = (Route::default(), space.start(), Edges::default());
        while let Some(useful) = self.useful.pop() {
            found.clear();
            space.moves(&state, &mut found).expect(TRIED);
            let is_useful = |target: &[u64]| useful.chunks_exact(words).any(|state| state == target);
            let own = Vec::from_iter(found.targets.chunks_exact(words).position(is_useful).map(|at| at as u64));
            let first = self.layers.team.gather(&own)?.into_iter().flatten().min().expect(TRIED) as usize;
            route.moves.push(found.edges[first].id);
            route.length += 1;
            state = found.targets[first * words..][..words].to_vec();
        }
        Ok((route, state))
    }
}
