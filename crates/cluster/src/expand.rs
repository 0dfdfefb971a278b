//! Each peer expands its share of a layer, and sends each successor to its owner.
//!
//! Where moves have costs, a parcel has the cost before each state, and the owner queues the state by its distance.

use crate::layers::{Batches, Layers};
use crate::owner::owner;
use crate::team::Halt;
use std::collections::BTreeMap;
use unmaze_search::internal::{Distance, Stop};
use unmaze_search::{Edges, Fault};

/// The expansion of one layer, as far as it has come.
pub(crate) struct Sweep {
    batches: Batches,
    distance: Distance,
    is_faulty: bool,
}

impl Layers<'_> {
    /// Sends on all the successors of a layer, and says whether the rules held in all its states.
    pub fn expand(&mut self, depth: usize) -> Result<bool, Halt> {
        self.finish_sweep(self.sweep(depth))
    }

    pub fn sweep(&self, depth: usize) -> Sweep {
        Sweep { batches: self.batches(depth), distance: self.all[depth].0, is_faulty: false }
    }

    pub fn finish_sweep(&mut self, mut sweep: Sweep) -> Result<bool, Halt> {
        while self.expand_round(&mut sweep)? {}
        Ok(self.team.sum([sweep.is_faulty.into()])? == [0])
    }

    /// Says whether any peer has more to expand.
    pub fn expand_round(&mut self, sweep: &mut Sweep) -> Result<bool, Halt> {
        self.look_around()?;
        let (mut parcels, mut found) = (vec![Vec::new(); self.team.size()], Edges::default());
        let (mut room, mut has_more) = (self.team.round_words(), !sweep.is_faulty);
        while has_more && room > 0 {
            let Some(batch) = self.next_batch(&mut sweep.batches)? else {
                has_more = false;
                break;
            };
            found.clear();
            if self.address(batch, &mut found, &mut parcels).is_err() {
                (sweep.is_faulty, has_more) = (true, false);
            }
            room = room.saturating_sub((found.targets.len() + found.edges.len()).max(batch.len()));
        }
        let (received, any_has_more) = self.team.swap(parcels, has_more)?;
        received.into_iter().try_for_each(|parcel| self.receive(sweep.distance, parcel))?;
        Ok(any_has_more)
    }

    /// Puts each successor of a batch into its owner's parcel.
    fn address(&self, batch: &[u64], found: &mut Edges, parcels: &mut [Vec<u64>]) -> Result<(), Fault> {
        let (words, peers) = (self.words, parcels.len());
        if self.space.is_weighted() {
            self.space.edges(batch, found)?;
            for (edge, state) in found.edges.iter().zip(found.targets.chunks_exact(words)) {
                parcels[owner(state, peers)].extend([u64::from(edge.cost)].iter().chain(state));
            }
            return Ok(());
        }
        self.space.expand(batch, &mut found.targets)?;
        if words == 1 {
            found.targets.iter().for_each(|&state| parcels[owner(&[state], peers)].push(state));
        } else {
            found.targets.chunks_exact(words).for_each(|state| parcels[owner(state, peers)].extend_from_slice(state));
        }
        Ok(())
    }

    /// Takes the successors of states at `distance`.
    fn receive(&mut self, distance: Distance, mut parcel: Vec<u64>) -> Result<(), Stop> {
        if !self.space.is_weighted() {
            return self.store.add(&mut parcel);
        }
        let mut by_cost = BTreeMap::<u32, Vec<u64>>::new();
        for entry in parcel.chunks_exact(1 + self.words) {
            by_cost.entry(entry[0] as u32).or_default().extend_from_slice(&entry[1..]);
        }
        for (cost, states) in by_cost {
            self.max_cost = self.max_cost.max(cost);
            // Only a layer from a checkpoint has successors that are no farther than the last layer.
            if distance.after(cost) > self.distance() {
                self.store.queue(distance.after(cost), &states)?;
            }
        }
        Ok(())
    }
}
