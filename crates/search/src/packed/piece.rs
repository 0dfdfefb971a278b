//! Pieces and runs: compressed keys in order, in memory or on disk.

use super::codec::{self, BLOCK, PADDING};
use crate::context::Context;
use crate::memory::budget::Claim;
use crate::memory::spill::Spilled;
use crate::{Error, Stop};
use std::ops::Range;
use std::sync::Arc;

/// The most blocks in a piece.
pub(crate) const BLOCKS: usize = 32;

/// A piece's own fields, and the allocator's overhead on them.
const OVERHEAD: usize = 224;

#[derive(Debug)]
enum Place {
    Memory(Box<[u8]>),
    Disk(Spilled),
}

/// What is needed to find and decode the blocks of a piece. It stays in memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Contents {
    /// The number of keys. Every block but the last is full.
    pub len: usize,
    /// The first key of each block.
    pub firsts: Vec<u64>,
    /// Where each block's code ends.
    pub ends: Vec<u32>,
}

impl Contents {
    /// Whether padded `code` from outside holds these blocks, and in them keys of this search, in order.
    pub fn describes(&self, context: &Context, code: &[u8]) -> bool {
        let (words, mut start, mut keys, mut last) = (context.words, 0, Vec::new(), Vec::new());
        for (block, (first, &end)) in self.firsts.chunks_exact(words).zip(&self.ends).enumerate() {
            let (count, end) = (BLOCK.min(self.len - block * BLOCK), end as usize);
            let bytes = code[..code.len() - PADDING].get(start..end);
            if !bytes.is_some_and(|bytes| codec::is_whole(bytes, words, count)) {
                return false;
            }
            codec::decode(&code[start..], first, count, &mut keys);
            if *last >= *first || keys[..words] != *first || !keys.chunks_exact(words).is_sorted_by(|a, b| a < b) {
                return false;
            }
            (start, last) = (end, keys[keys.len() - words..].to_vec());
        }
        context.ranking().is_none_or(|ranking| last[0] < ranking.size())
    }
}

#[derive(Debug)]
pub(crate) struct Piece {
    pub contents: Contents,
    place: Place,
    _claim: Claim,
}

impl Piece {
    /// Keeps `code` in memory while the search has plenty, and on disk after that.
    pub fn new(context: &Context, contents: Contents, code: &[u8]) -> Result<Arc<Piece>, Stop> {
        // Pieces of many sizes that come and go leave gaps in the heap, so a search that has spilled keeps few.
        let eighths = if context.spill.is_in_use() { 2 } else { 4 };
        let fits = context.budget.within(context.budget.used() + code.len() as u64, eighths);
        Piece::placed(context, contents, code, fits)
    }

    fn placed(context: &Context, contents: Contents, code: &[u8], in_memory: bool) -> Result<Arc<Piece>, Stop> {
        let index = OVERHEAD + contents.firsts.len() * 8 + contents.ends.len() * 4;
        let (place, bytes) = if in_memory || context.spill.limit == 0 {
            (Place::Memory(code.into()), index + code.len())
        } else {
            (Place::Disk(context.spill.write(code)?), index)
        };
        if context.spill.limit == 0 {
            context.budget.allow(bytes as u64)?;
        }
        Ok(Arc::new(Piece { contents, place, _claim: context.claim(bytes) }))
    }

    /// The same keys, on disk if the search may use one.
    pub fn evicted(self: &Arc<Self>, context: &Context) -> Result<Arc<Piece>, Stop> {
        match &self.place {
            Place::Memory(code) if context.spill.limit > 0 => {
                Piece::placed(context, self.contents.clone(), code, false)
            }
            _ => Ok(self.clone()),
        }
    }

    pub fn blocks(&self) -> usize {
        self.contents.ends.len()
    }

    pub fn is_on_disk(&self) -> bool {
        matches!(self.place, Place::Disk(_))
    }

    /// The first key of a block.
    pub fn first(&self, block: usize) -> &[u64] {
        let words = self.contents.firsts.len() / self.blocks();
        &self.contents.firsts[block * words..][..words]
    }

    fn start(&self, block: usize) -> usize {
        block.checked_sub(1).map_or(0, |before| self.contents.ends[before] as usize)
    }

    /// The code of some blocks, with padding. If it is on disk, it is read into `buffer`.
    pub fn open<'a>(&'a self, blocks: Range<usize>, buffer: &'a mut Vec<u8>) -> Result<Opened<'a>, Error> {
        let range = self.start(blocks.start)..self.start(blocks.end) + PADDING;
        let offset = range.start;
        let code = match &self.place {
            Place::Memory(code) => &code[range],
            Place::Disk(spilled) => {
                buffer.resize(buffer.len().max(range.len()), 0);
                spilled.read(offset, &mut buffer[..range.len()])?;
                &buffer[..range.len()]
            }
        };
        Ok(Opened { piece: self, offset, code })
    }
}

/// Blocks whose code is at hand.
pub(crate) struct Opened<'a> {
    piece: &'a Piece,
    offset: usize,
    pub code: &'a [u8],
}

impl Opened<'_> {
    /// Replaces `out` with the keys of a block.
    pub fn decode(&self, block: usize, out: &mut Vec<u64>) {
        let count = BLOCK.min(self.piece.contents.len - block * BLOCK);
        codec::decode(&self.code[self.piece.start(block) - self.offset..], self.piece.first(block), count, out);
    }
}

/// Keys in order, each once.
#[derive(Clone, Debug, Default)]
pub(crate) struct Run {
    pub pieces: Vec<Arc<Piece>>,
    pub len: u64,
}

impl Run {
    /// Adds keys that are in order, and greater than those that are here.
    pub fn extend(&mut self, context: &Context, keys: &[u64]) -> Result<(), Stop> {
        let mut code = Vec::new();
        for keys in keys.chunks(BLOCKS * BLOCK * context.words) {
            let len = keys.len() / context.words;
            let blocks = len.div_ceil(BLOCK);
            let (mut firsts, mut ends) = (Vec::with_capacity(blocks * context.words), Vec::with_capacity(blocks));
            code.clear();
            code.reserve(len * 2 + 2 * PADDING);
            for block in keys.chunks(BLOCK * context.words) {
                codec::encode(block, context.words, &mut code);
                firsts.extend_from_slice(&block[..context.words]);
                ends.push(code.len() as u32);
            }
            code.extend_from_slice(&[0; PADDING]);
            self.pieces.push(Piece::new(context, Contents { len, firsts, ends }, &code)?);
            self.len += len as u64;
        }
        Ok(())
    }

    /// Joins runs that cover separate ranges of keys.
    pub fn join(mut runs: Vec<Run>) -> Run {
        runs.retain(|run| run.len > 0);
        runs.sort_unstable_by(|a, b| a.pieces[0].first(0).cmp(b.pieces[0].first(0)));
        Run { len: runs.iter().map(|run| run.len).sum(), pieces: runs.into_iter().flat_map(|run| run.pieces).collect() }
    }
}
