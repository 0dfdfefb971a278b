//! Memoizes each state's successors by the genes that its moves read, so that most candidates run no code of the model.
//!
//! It is for a small puzzle whose varied params are tables that only the moves read, such as the slots of a toy or the
//! links between rooms.

use super::bitboard::{BitboardBfs, MAX_STATES, Matrix};

use crate::generate::bits::{differences, ones};
use crate::generate::genome::{Genome, Group};
use crate::generate::instance::Instance;
use unmaze_search::Space;

/// The most combinations of genes that one state may depend on.
const MAX_KEYS: u64 = 1 << 14;
/// Each allele of each locus is tried once, to see where it is read.
const MAX_LOCI: usize = 1024;
const MAX_ALLELES: u64 = 64;
/// The number of a row that has not been computed.
const UNKNOWN: u8 = 0;

struct Locus {
    /// The words of the program's data that it sets.
    words: Vec<usize>,
    /// The states whose moves read it.
    readers: u64,

    /// Its place value in the key of each state, or 0.
    weights: [u16; MAX_STATES],
}

pub(super) struct SuccessorMemo {
    instance: Instance,
    bitboard: BitboardBfs,
    loci: Vec<Locus>,
    /// The last candidate, and its graph.
    genes: Vec<i64>,
    matrix: Matrix,
    /// For each state, the genes that it reads as one number in a mixed radix.
    keys: [u16; MAX_STATES],
    /// For each state and each of its keys, the number of its row. Bytes keep this within the processor's cache.
    numbers: Vec<u8>,
    /// Where each state's numbers begin.
    offsets: Vec<usize>,
    /// By their number, the distinct rows of each state; and how many it has.
    rows: Box<[[u64; MAX_STATES]; 256]>,
    row_counts: [u8; MAX_STATES],
}

impl SuccessorMemo {
    /// `None` if the puzzle is not of that kind.
    pub fn new(base: &Instance, genome: &Genome) -> Option<SuccessorMemo> {
        let genes = genome.initial.clone();
        let groups = || genome.loci.iter().map(|locus| &genome.groups[locus.group]);
        // A gene is then a digit, counted from the first allele.
        let is_range = |group: &Group| {
            let count = group.allele_count();
            (1..=MAX_ALLELES).contains(&count) && group.allele(count - 1).abs_diff(group.allele(0)) == count - 1
        };
        let is_tabular =
            genes.len() <= MAX_LOCI && groups().zip(&genes).all(|(group, &gene)| group.allows(gene) && is_range(group));
        let is_plain_search = base.criteria.need_only_solutions() && !base.program.is_weighted();
        if !is_tabular || !is_plain_search || !base.varies_only_moves() || base.program.model().goal.is_none() {
            return None;
        }
        let (mut instance, mut bitboard) = (base.clone(), BitboardBfs::new(&base.program, true)?);
        instance.load(genome, &genes).ok()?;
        let (matrix, data) = (bitboard.matrix(&instance.program)?, instance.program.data().to_vec());
        let (mut loci, mut changed) = (Vec::new(), genes.clone());
        for (at, group) in groups().enumerate() {
            let mut words = Vec::new();
            for gene in (0..group.allele_count()).map(|position| group.allele(position)).chain([genes[at]]) {
                changed[at] = gene;
                instance.load(genome, &changed).ok()?;
                words.extend(differences(&data, instance.program.data()));
            }
            // A value without a fixed size is in no word, so nothing tells who reads it.
            if words.is_empty() && group.allele_count() > 1 {
                return None;
            }
            loci.push(Locus { words, readers: 0, weights: [0; MAX_STATES] });
        }
        let (keys, numbers, offsets) = ([0; MAX_STATES], Vec::new(), Vec::new());
        let (rows, row_counts) = (Box::new([[0; MAX_STATES]; 256]), [0; MAX_STATES]);

        let mut memo =
            SuccessorMemo { instance, bitboard, loci, genes, matrix, keys, numbers, offsets, rows, row_counts };
        memo.add_new_states(genome).map(|()| memo)
    }

    /// A candidate's graph. After `None` the memo is of no more use.
    pub fn matrix(&mut self, genome: &Genome, genes: &[i64]) -> Option<&Matrix> {
        let mut stale = 0;
        for at in differences(&self.genes, genes) {
            let (locus, change) = (&self.loci[at], (genes[at] - self.genes[at]) as u16);
            for (key, weight) in self.keys.iter_mut().zip(&locus.weights) {
                *key = key.wrapping_add(change.wrapping_mul(*weight));
            }
            stale |= locus.readers;
        }
        self.genes.copy_from_slice(genes);
        let mut is_known = true;
        for state in ones(stale) {
            let number = self.numbers[self.offsets[state] + usize::from(self.keys[state])];
            self.matrix.successors[state] = self.rows[usize::from(number)][state];
            is_known &= number != UNKNOWN;
        }
        if !is_known {
            self.compute(genome)?;
        }
        Some(&self.matrix)
    }

    #[cold]
    fn compute(&mut self, genome: &Genome) -> Option<()> {
        self.instance.load(genome, &self.genes).ok()?;
        self.matrix = self.bitboard.matrix(&self.instance.program)?;
        self.add_new_states(genome)?;
        for (state, offset) in self.offsets.iter().enumerate() {
            let (row, count) = (self.matrix.successors[state], &mut self.row_counts[state]);
            let known = (1..=*count).find(|&number| self.rows[usize::from(number)][state] == row);
            let number = match known {
                Some(number) => number,
                None => {
                    *count = count.checked_add(1)?;
                    self.rows[usize::from(*count)][state] = row;
                    *count
                }
            };
            self.numbers[offset + usize::from(self.keys[state])] = number;
        }
        Some(())
    }

    fn add_new_states(&mut self, genome: &Genome) -> Option<()> {
        for state in self.offsets.len()..self.bitboard.known() {
            let mut count = 1;
            for (at, locus) in self.loci.iter_mut().enumerate() {
                let group = &genome.groups[genome.loci[at].group];
                if locus.words.iter().any(|&word| self.bitboard.readers(word) >> state & 1 == 1) {
                    (locus.weights[state], locus.readers) = (count as u16, locus.readers | 1 << state);
                    count = Some(count * group.allele_count()).filter(|&it| it <= MAX_KEYS)?;
                    self.keys[state] += (self.genes[at] - group.allele(0)) as u16 * locus.weights[state];
                }
            }
            self.offsets.push(self.numbers.len());
            self.numbers.resize(self.numbers.len() + count as usize, UNKNOWN);
        }
        Some(())
    }
}
