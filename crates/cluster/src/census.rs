//! The census: every reachable state, counted by distance.

use crate::Error;
use crate::layers::{Layers, Step};
use crate::team::{Halt, Team};
use crate::trace::fault;
use std::ops::Range;
use unmaze_search::internal::{Clock, Distance, Purpose};
use unmaze_search::{Census, Extent, Layer, Limit, Options, Space, Stage};

pub(crate) fn explore(team: &mut Team, space: &dyn Space, options: &Options) -> Result<Census, Error> {
    let (mut census, clock) = (Census::empty(Extent::Complete), Clock::start(&options.limits));
    let mut layers = match Layers::new(team, space, options, Purpose::Census)? {
        Ok(layers) => layers,
        Err(limit) => return Ok(Census::empty(Extent::Limit(limit))),
    };
    let end = grow(&mut layers, usize::MAX);
    let (is_faulty, is_complete) = (matches!(end, Ok(Step::Faulted)), matches!(end, Ok(Step::Exhausted)));
    if let Err(halt) = end {
        let limit = layers.team.settle(halt)?;
        census.extent = if limit == Limit::Length { Extent::Partial } else { Extent::Limit(limit) };
    }
    // Free moves could have led to more states at the last length.
    let is_whole = |(distance, _): &&(Distance, u64)| is_complete || Some(distance.length) <= layers.whole;
    let counted = &layers.all[..layers.all.iter().take_while(is_whole).count()];
    for alike in counted.chunk_by(|a, b| a.0.length == b.0.length) {
        census.layers.push(Layer { distance: alike[0].0.length, states: alike.iter().map(|(_, size)| size).sum() });
    }
    census.states = census.layers.iter().map(|layer| layer.states).sum();
    let last = counted.partition_point(|(distance, _)| distance.length < census.radius())..counted.len();
    match farthest(&mut layers, last).and_then(|farthest| Ok((farthest, layers.close()?))) {
        Ok(report) => (census.farthest, census.notes) = report,
        Err(halt) => _ = layers.team.settle(halt)?,
    }
    let depth = layers.depth();
    drop(layers);
    if is_faulty {
        census.extent = Extent::Limit(locate_fault(team, space, &clock.remaining(options), depth)?);
    }
    Ok(census)
}

fn grow(layers: &mut Layers, depth: usize) -> Result<Step, Halt> {
    let mut step = layers.begin().map(|()| Step::Grew)?;
    while step == Step::Grew && layers.depth() < depth {
        step = layers.advance()?;
    }
    Ok(step)
}

/// A census forgets its layers, so the route to a fault takes a second search. Only a limit keeps it from failing.
fn locate_fault(team: &mut Team, space: &dyn Space, options: &Options, depth: usize) -> Result<Limit, Error> {
    let options = Options { checkpoint: None, ..options.clone() };
    let mut layers = match Layers::new(team, space, &options, Purpose::Solve)? {
        Ok(layers) => layers,
        Err(limit) => return Ok(limit),
    };
    let halt = grow(&mut layers, depth).map_or_else(|halt| halt, |_| fault(&mut layers, &[Stage::Moves]));
    layers.team.settle(halt)
}

/// The lowest states of some layers.
fn farthest(layers: &mut Layers, depths: Range<usize>) -> Result<Vec<Vec<u64>>, Halt> {
    let (mut own, mut lowest, words) = (Vec::new(), Vec::new(), layers.words);
    for depth in depths {
        let mut batches = layers.batches(depth);
        while let Some(batch) = layers.next_batch(&mut batches)? {
            Census::keep_lowest(&mut own, batch, words);
        }
    }
    layers.team.gather(&own.concat())?.iter().for_each(|share| Census::keep_lowest(&mut lowest, share, words));
    Ok(lowest)
}
