//! A rank for every candidate, so that they can be enumerated.
//!
//! A rank is a mixed-radix number with a digit for each group. That digit selects a composition, a permutation of the
//! multiset that it gives, and the alleles that have no cardinality constraint.

use super::{Genome, Group};

const MAX_COMPOSITIONS: usize = 10_000;

/// How many free loci of a group take each constrained gene, and last how many take other genes.
struct Composition {
    counts: Vec<usize>,
    /// The ways to arrange those counts among the loci.
    permutations: u64,
    /// The candidates of this composition and of those before it.
    end: u64,
}

pub(crate) struct Ranking<'a> {
    genome: &'a Genome,
    compositions: Vec<Vec<Composition>>,
    pub size: u64,
}

impl<'a> Ranking<'a> {
    /// `None` if there are more candidates than a word can count, too many compositions, pieces, or a symmetry.
    pub fn new(genome: &'a Genome) -> Option<Ranking<'a>> {
        if !genome.orbits.is_empty() {
            return None;
        }
        let compositions: Vec<Vec<Composition>> =
            genome.groups.iter().map(|group| compositions(group, &genome.initial)).collect::<Option<_>>()?;
        let size =
            compositions.iter().try_fold(1u64, |size, compositions| size.checked_mul(compositions.last()?.end))?;
        Some(Ranking { genome, compositions, size })
    }

    /// The ranks at these positions of a fixed shuffle. It strides by the golden ratio, so any part is an even sample.
    pub fn shuffled(&self, positions: std::ops::Range<u64>) -> impl Iterator<Item = u64> {
        let has_common_factor = |mut a: u64| {
            let mut b = self.size;
            while b > 0 {
                (a, b) = (b, a % b);
            }
            a > 1
        };
        let golden = (self.size as f64 * 0.618_033_988_75) as u64;
        let (stride, size) = ((golden..).find(|&stride| !has_common_factor(stride)).unwrap_or(1), self.size);
        positions.map(move |position| (u128::from(position) * u128::from(stride) % u128::from(size)) as u64)
    }

    /// Writes the free genes of a candidate.
    pub fn unrank(&self, mut rank: u64, genes: &mut [i64]) {
        for (group, compositions) in self.genome.groups.iter().zip(&self.compositions) {
            let own = take_digit(&mut rank, compositions[compositions.len() - 1].end);
            let at = compositions.partition_point(|composition| composition.end <= own);
            let mut others = own - at.checked_sub(1).map_or(0, |before| compositions[before].end);
            let (counts, mut permutations) = (&compositions[at].counts, compositions[at].permutations);
            let (mut permutation, mut counts) = (take_digit(&mut others, permutations), counts.clone());
            for (&locus, left) in group.free.iter().zip((1..=group.free.len()).rev()) {
                let mut class = 0;
                loop {
                    let share = (u128::from(permutations) * counts[class] as u128 / left as u128) as u64;
                    if permutation < share {
                        (permutations, counts[class]) = (share, counts[class] - 1);
                        break;
                    }
                    (permutation, class) = (permutation - share, class + 1);
                }
                genes[locus] = match group.cardinalities.get(class) {
                    Some((gene, _)) => *gene,
                    None => unconstrained_allele(group, take_digit(&mut others, unconstrained_count(group))),
                };
            }
        }
    }
}

/// Takes the lowest digit off a number.
fn take_digit(number: &mut u64, base: u64) -> u64 {
    let digit = *number % base;
    *number /= base;
    digit
}

/// The number of alleles that have no cardinality constraint.
fn unconstrained_count(group: &Group) -> u64 {
    group.allele_count() - group.cardinalities.iter().filter(|(gene, _)| group.allows(*gene)).count() as u64
}

fn unconstrained_allele(group: &Group, position: u64) -> i64 {
    let mut skipped: Vec<u64> =
        group.cardinalities.iter().filter_map(|(gene, _)| group.domain.position(*gene)).collect();
    skipped.sort_unstable();
    group.allele(skipped.into_iter().fold(position, |position, skipped| position + u64::from(skipped <= position)))
}

fn compositions(group: &Group, initial: &[i64]) -> Option<Vec<Composition>> {
    if group.pieces.is_some() {
        return None;
    }
    // Each composition so far, with its permutations and the loci that it leaves.
    let mut partial = vec![(Vec::new(), 1u64, group.free.len())];
    for (gene, cardinality) in &group.cardinalities {
        let pinned = group.count(*gene, initial) - group.free.iter().filter(|&&locus| initial[locus] == *gene).count();
        let mut longer = Vec::new();
        for (counts, permutations, left) in partial {
            for count in cardinality.start().saturating_sub(pinned)..=(cardinality.end() - pinned).min(left) {
                let permutations = permutations.checked_mul(binomial(left, count)?)?;
                longer.push(([&counts[..], &[count]].concat(), permutations, left - count));
            }
        }
        if longer.len() > MAX_COMPOSITIONS {
            return None;
        }
        partial = longer;
    }
    let mut end = 0u64;
    let finish = |(counts, permutations, left): (Vec<usize>, u64, usize)| {
        end = end.checked_add(permutations.checked_mul(unconstrained_count(group).checked_pow(left as u32)?)?)?;
        Some(Composition { counts: [counts, vec![left]].concat(), permutations, end })
    };
    partial.into_iter().map(finish).collect()
}

fn binomial(all: usize, some: usize) -> Option<u64> {
    let step =
        |ways: u64, taken: usize| u64::try_from(u128::from(ways) * (all - taken) as u128 / (taken + 1) as u128).ok();
    (0..some.min(all - some)).try_fold(1, step)
}
