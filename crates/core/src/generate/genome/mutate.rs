//! The mutation operators, which give the neighbourhood of the local search: swap, random resetting and creep.

use super::{Genome, Group};
use unmaze_search::internal::Random;

/// A mutation that changes nothing, or that breaks a constraint, is drawn again at most this often.
const MAX_ATTEMPTS: usize = 64;
/// With more alleles than this, a gene creeps to a near one as often as it is reset to any.
const FEW_ALLELES: u64 = 8;

impl Genome {
    /// Makes one mutation, and now and then a few, since some improvements need two at once.
    pub fn mutate(&self, genes: &mut [i64], random: &mut Random) {
        loop {
            for _ in 0..MAX_ATTEMPTS {
                let is_done = if self.orbits.is_empty() {
                    self.try_mutation(genes, random)
                } else {
                    self.try_symmetric_mutation(genes, random)
                };
                if is_done {
                    break;
                }
            }
            if !random.one_in(4) {
                return;
            }
        }
    }

    /// Like [`Genome::try_mutation`], for a board that must stay symmetric.
    fn try_symmetric_mutation(&self, genes: &mut [i64], random: &mut Random) -> bool {
        let old = genes.to_vec();
        let is_done = self.try_mutation(genes, random) && self.symmetrize(&old, genes);
        if !is_done {
            genes.copy_from_slice(&old);
        }
        is_done
    }

    /// Tries one mutation. If it returns false, the genes are as they were.
    fn try_mutation(&self, genes: &mut [i64], random: &mut Random) -> bool {
        let Some(&locus) = random.pick(&self.free) else { return true };
        let group = &self.groups[self.loci[locus].group];
        if let Some(pieces) = &group.pieces {
            return pieces.try_mutation(self, group, genes, random);
        }
        let old = genes[locus];
        let has_fixed_count =
            |gene: i64| group.cardinality(gene).is_some_and(|cardinality| cardinality.start() == cardinality.end());
        if random.one_in(5) || has_fixed_count(old) {
            let other = *random.pick(&group.free).unwrap_or(&locus);
            genes.swap(locus, other);
            return genes[locus] != old;
        }
        genes[locus] = group.random_allele(old, random);
        if genes[locus] == old || !group.meets_cardinalities(genes) {
            genes[locus] = old;
            return false;
        }
        if group.domain.count() > FEW_ALLELES && random.one_in(4) {
            self.shift_another(locus, genes[locus].wrapping_sub(old), genes, random);
        }
        true
    }

    /// Moves another number by as much, which keeps a condition such as `target == start + 1` true.
    fn shift_another(&self, mutated: usize, shift: i64, genes: &mut [i64], random: &mut Random) {
        let Some(&locus) = random.pick(&self.free).filter(|&&locus| locus != mutated) else { return };
        let (group, new) = (&self.groups[self.loci[locus].group], genes[locus].wrapping_add(shift));
        if group.cardinalities.is_empty() && group.pieces.is_none() && group.allows(new) {
            genes[locus] = new;
        }
    }
}

impl Group {
    /// A gene to put in place of `old`.
    pub(super) fn random_allele(&self, old: i64, random: &mut Random) -> i64 {
        let (count, position) = (self.allele_count(), self.domain.position(old));
        if !self.cardinalities.is_empty()
            && random.below(count.saturating_add(self.cardinalities.len() as u64)) >= count
        {
            return random.pick(&self.cardinalities).map_or(old, |(gene, _)| *gene);
        }
        match position {
            Some(position) if count > FEW_ALLELES && random.one_in(2) => {
                let radius = 1 << random.below(count.ilog2().into());
                let step = 1 + random.below(radius);
                let near = if random.one_in(2) { position.checked_add(step) } else { position.checked_sub(step) };
                near.filter(|&near| near < count).map_or(old, |near| self.allele(near))
            }
            Some(position) if count > 1 => {
                let other = random.below(count - 1);
                self.allele(other + u64::from(other >= position))
            }
            _ if count == 0 => old,
            _ => self.allele(random.below(count)),
        }
    }
}
