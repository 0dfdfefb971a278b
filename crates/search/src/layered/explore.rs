//! The census: every reachable state, counted by distance.

use super::frontier::{Frontier, Record, Step};
use super::solve::locate_fault;
use crate::checkpoint::{Entry, Purpose};
use crate::context::Context;
use crate::memory::budget::Claim;
use crate::packed::pile::Pile;
use crate::{Census, Error, Extent, Layer, Limit, Options, Space, Stop};
use std::sync::Arc;

/// Counts the reachable states by distance. It goes on through goals, and never tests for them.
pub fn explore(space: &dyn Space, options: &Options) -> Result<Census, Error> {
    let context = Context::new(space, options);
    let tally = Tally { layers: Vec::new(), lowest: Default::default(), claim: context.claim(0) };
    let mut frontier = Frontier::new(&context, tally);
    let mut end = frontier.begin(Some(Purpose::Census)).map(|()| Step::Grew);
    while let Ok(Step::Grew) = end {
        end = frontier.advance();
    }
    let end = frontier.close().and(end);
    if !space.is_weighted() {
        // Time that is up must not stop this, or the report would lack its last part.
        context.watch.wind_up();
        let lowest = lowest(&context, &frontier.layer, Vec::new());
        frontier.record.lowest[0] = lowest.or_else(|stop| stop.into_limit().map(|_| Vec::new()))?;
    }
    frontier.layer = Arc::default();
    let extent = match end {
        Ok(Step::Faulted) => {
            let options = context.watch.clock.remaining(options);
            Extent::Limit(locate_fault(space, &options, frontier.distance).into_limit()?)
        }
        Ok(_) => Extent::Complete,
        Err(Stop::Limit(Limit::Length)) => Extent::Partial,
        Err(stop) => Extent::Limit(stop.into_limit()?),
    };
    let notes = frontier.take_notes();
    let Tally { mut layers, lowest: [mut farthest, before], .. } = frontier.record;
    // Free moves could have led to more states at the last distance.
    if extent != Extent::Complete && layers.pop_if(|last| Some(last.distance) > frontier.whole).is_some() {
        farthest = before;
    }
    Ok(Census { extent, states: layers.iter().map(|layer| layer.states).sum(), layers, farthest, notes })
}

struct Tally {
    layers: Vec<Layer>,
    /// The lowest states at the last distance, and at the one before. A weighted search keeps them up as it goes,
    /// because one distance may be many layers.
    lowest: [Vec<Vec<u64>>; 2],
    claim: Claim,
}

impl Record for Tally {
    fn push(&mut self, context: &Context, entry: Entry, layer: Option<&Arc<Pile>>) -> Result<(), Stop> {
        let goes_on = self.layers.last().is_some_and(|last| last.distance == entry.distance.length);
        if let Some(layer) = layer.filter(|_| context.space.is_weighted()) {
            let lowest = lowest(context, layer, if goes_on { self.lowest[0].clone() } else { Vec::new() })?;
            let last = std::mem::replace(&mut self.lowest[0], lowest);
            if !goes_on {
                self.lowest[1] = last;
            }
        }
        match self.layers.last_mut() {
            Some(last) if goes_on => last.states += entry.states,
            _ => self.layers.push(Layer { distance: entry.distance.length, states: entry.states }),
        }
        self.claim.set(self.layers.len() * size_of::<Layer>());
        Ok(())
    }
}

/// The lowest few of `kept`, which is in order, and the states of `layer`.
fn lowest(context: &Context, layer: &Pile, mut kept: Vec<Vec<u64>>) -> Result<Vec<Vec<u64>>, Stop> {
    layer.read(context, |batch| {
        Census::keep_lowest(&mut kept, batch, context.words);
        Ok(())
    })?;
    Ok(kept)
}
