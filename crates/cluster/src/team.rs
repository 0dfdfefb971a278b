//! Rounds in which the peers keep in step, even when one of them has to stop.
//!
//! The last word of a parcel is a flag. A peer that meets a limit or an error spends its next round on saying so, and
//! the others learn of it in theirs, whatever they meant it for. So every search ends with a round.

use crate::Error;
use crate::mesh::Mesh;
use unmaze_search::internal::Stop;
use unmaze_search::{Limit, Reporter};

const DONE: u64 = 0;
const MORE: u64 = 1;
const STOPPED: u64 = 2;
const FAILED: u64 = 3;

/// Why a search does not go on.
pub(crate) enum Halt {
    /// This peer must stop, and the others do not know yet.
    Own(Stop),
    /// All the peers have stopped at a limit.
    Limit(Limit),
    /// All the peers have stopped at an error.
    Error(Error),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Halt {
        Halt::Own(stop)
    }
}

pub(crate) struct Team {
    mesh: Mesh,
    /// Who hears of the whole cluster's progress. A store would report only its share.
    pub reporter: Option<Reporter>,
    /// The bytes of the memory limit that are kept from the store, for parcels.
    reserved: u64,
}

impl Team {
    pub fn new(mesh: Mesh) -> Team {
        Team { mesh, reporter: None, reserved: 0 }
    }

    pub fn me(&self) -> usize {
        self.mesh.me
    }

    pub fn size(&self) -> usize {
        self.mesh.names.len()
    }

    pub fn name(&self, peer: usize) -> String {
        self.mesh.names[peer].clone()
    }

    pub fn bytes_sent(&self) -> u64 {
        self.mesh.bytes_sent()
    }

    /// The words after which a peer should send what it has: a megabyte, or more if the parcels would be tiny.
    pub fn round_words(&self) -> usize {
        self.size().max(32) << 12
    }

    /// Sets aside memory for a round's parcels and each connection's buffers, and gives what is left.
    pub fn reserve(&mut self, memory: u64) -> u64 {
        let wanted = 6 * self.round_words() * 8 + (self.size() - 1) * (4 << 20);
        self.reserved = (wanted as u64).min(memory / 2);
        memory - self.reserved
    }

    /// Gives the parcel from each peer, and whether any of them has more to send.
    pub fn swap(&mut self, parcels: Vec<Vec<u64>>, has_more: bool) -> Result<(Vec<Vec<u64>>, bool), Halt> {
        self.round(parcels, if has_more { MORE } else { DONE })
    }

    /// Gives the words of each peer.
    pub fn gather(&mut self, words: &[u64]) -> Result<Vec<Vec<u64>>, Halt> {
        Ok(self.swap(vec![words.to_vec(); self.size()], false)?.0)
    }

    /// Adds up each of the numbers over the peers.
    pub fn sum<const N: usize>(&mut self, numbers: [u64; N]) -> Result<[u64; N], Halt> {
        let all = self.gather(&numbers)?;
        Ok(std::array::from_fn(|at| all.iter().map(|numbers| numbers[at]).sum()))
    }

    /// Tells the other peers of a halt, unless they know, and gives the limit or the error that ends the search.
    pub fn settle(&mut self, halt: Halt) -> Result<Limit, Error> {
        let own = match halt {
            Halt::Own(Stop::Limit(Limit::Memory(bytes))) => Ok(Limit::Memory(bytes + self.reserved)),
            Halt::Own(stop) => stop.into_limit(),
            Halt::Limit(limit) => return Ok(limit),
            Halt::Error(error) => return Err(error),
        };
        let (words, flag) = match &own {
            Ok(limit) => (limit_to_words(*limit).to_vec(), STOPPED),
            Err(error) => (error.to_string().chars().map(u64::from).collect(), FAILED),
        };
        let heard = self.round(vec![words; self.size()], flag).err();
        let limit = own.map_err(Error::Search)?;
        heard.map_or(Ok(limit), |halt| self.settle(halt))
    }

    fn round(&mut self, mut parcels: Vec<Vec<u64>>, flag: u64) -> Result<(Vec<Vec<u64>>, bool), Halt> {
        parcels.iter_mut().for_each(|parcel| parcel.push(flag));
        let mut parcels = self.mesh.round(parcels).map_err(Halt::Error)?;
        let flags = parcels.iter_mut().map(|parcel| parcel.pop().unwrap_or(DONE));
        match flags.zip(0..).max().unwrap_or((DONE, 0)) {
            (FAILED, peer) => {
                let message = parcels[peer].iter().filter_map(|&word| char::from_u32(word as u32)).collect();
                Err(Halt::Error(Error::Elsewhere { peer: self.name(peer), message }))
            }
            (STOPPED, peer) => Err(Halt::Limit(limit_from_words(&parcels[peer]))),
            (flag, _) => Ok((parcels, flag == MORE)),
        }
    }
}

fn limit_to_words(limit: Limit) -> [u64; 2] {
    match limit {
        Limit::Length => [0, 0],
        Limit::States => [1, 0],
        Limit::Time => [2, 0],
        Limit::Memory(bytes) => [3, bytes],
        Limit::Disk(bytes) => [4, bytes],
        _ => [5, 0],
    }
}

fn limit_from_words(words: &[u64]) -> Limit {
    match *words {
        [0, _] => Limit::Length,
        [1, _] => Limit::States,
        [2, _] => Limit::Time,
        [3, bytes] => Limit::Memory(bytes),
        [4, bytes] => Limit::Disk(bytes),
        _ => Limit::Cancelled,
    }
}
