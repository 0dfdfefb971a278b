//! Taking things off a board, one at a time.

use super::Genome;

impl Genome {
    /// The candidate without the wall, symbol, member or whole piece at a locus, if it has one that may go.
    pub fn without(&self, locus: usize, genes: &[i64]) -> Option<Vec<i64>> {
        let group = &self.groups[self.loci[locus].group];
        let blank = group.blank(self.loci[locus].kind).filter(|&blank| blank != genes[locus])?;
        let is_piece = group.pieces.is_some() && group.allows(genes[locus]);
        let loci = if is_piece {
            group.loci.iter().copied().filter(|&it| genes[it] == genes[locus]).collect()
        } else {
            vec![locus]
        };
        let mut simpler = genes.to_vec();
        for &locus in &loci {
            simpler[locus] = blank;
            if self.loci[locus].is_pinned || !self.spread(locus, &mut simpler) {
                return None;
            }
        }
        group.meets_cardinalities(&simpler).then_some(simpler)
    }
}
