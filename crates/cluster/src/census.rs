//! The census: every reachable state, counted by distance.

use std::collections::BTreeSet;

use unmaze_search::internal::{Clock, Purpose};
use unmaze_search::{Census, Extent, Layer, Limit, Options, Space, Stage};

use crate::Error;
use crate::layers::{Layers, Step};
use crate::team::{Halt, Team};
use crate::trace::fault;

pub(crate) fn explore(team: &mut Team, space: &dyn Space, options: &Options) -> Result<Census, Error> {
    let (mut census, clock) = (Census::empty(Extent::Complete), Clock::start(&options.limits));
    let mut layers = match Layers::new(team, space, options, Purpose::Census)? {
        Ok(layers) => layers,
        Err(limit) => return Ok(Census::empty(Extent::Limit(limit))),
    };
    let end = grow(&mut layers, usize::MAX);
    let is_faulty = matches!(end, Ok(Step::Faulted));
    if let Err(halt) = end {
        let limit = layers.team.settle(halt)?;
        census.extent = if limit == Limit::Length { Extent::Partial } else { Extent::Limit(limit) };
    }
    match farthest(&mut layers).and_then(|farthest| Ok((farthest, layers.close()?))) {
        Ok(report) => (census.farthest, census.notes) = report,
        Err(halt) => _ = layers.team.settle(halt)?,
    }
    census.layers = (0..).zip(&layers.sizes).map(|(distance, &states)| Layer { distance, states }).collect();
    census.states = layers.states();
    drop(layers);
    if is_faulty {
        census.extent = Extent::Limit(locate_fault(team, space, &clock.remaining(options), census.layers.len() - 1)?);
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

/// The lowest states of the last layer.
fn farthest(layers: &mut Layers) -> Result<Vec<Vec<u64>>, Halt> {
    let (mut lowest, words) = (BTreeSet::<Vec<u64>>::new(), layers.words);
    let offer = |lowest: &mut BTreeSet<Vec<u64>>, batch: &[u64]| {
        for state in batch.chunks_exact(words) {
            if lowest.len() < Census::FARTHEST || lowest.last().is_some_and(|highest| *state < **highest) {
                lowest.insert(state.to_vec());
            }
            if lowest.len() > Census::FARTHEST {
                lowest.pop_last();
            }
        }
    };
    if let Some(mut batches) = layers.last.take() {
        while let Some(batch) = layers.next_batch(&mut batches)? {
            offer(&mut lowest, batch);
        }
    }
    let own: Vec<u64> = lowest.iter().flatten().copied().collect();
    layers.team.gather(&own)?.iter().for_each(|batch| offer(&mut lowest, batch));
    Ok(lowest.into_iter().collect())
}
