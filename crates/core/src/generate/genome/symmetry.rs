//! The isometries of the varied grids: to tell a mirror image, and to keep a board symmetric.
//!
//! A mark, such as the start, has no partner. It may stand wherever the symmetric board has an empty cell.

use super::{Genome, LocusKind};
use crate::error::{Error, Result};
use std::collections::HashMap;
use unmaze_lang::{GridShape, Isometry, Model, Value, closest};
use unmaze_search::internal::Random;

const KINDS: [&str; 4] = ["mirror", "flip", "half-turn", "rotation"];
/// The changes that are tried to bring a symmetric board within its counts.
const MAX_REPAIRS: usize = 20_000;

/// The position of the isometry that `--symmetric` calls `kind`.
fn named(kind: &str, isometries: &[Isometry]) -> Result<usize> {
    let is_meant: fn(&Isometry) -> bool = match kind {
        "mirror" => |it| it.is_reflection && it.degrees == 0,
        "flip" => |it| it.is_reflection && it.degrees == 180,
        "half-turn" => |it| !it.is_reflection && it.degrees == 180,
        "rotation" => |it| !it.is_reflection && it.degrees > 0,
        _ => {
            let error = Error::input(format!("`--symmetric {kind}`: there is no such symmetry"));
            let hint = closest(kind, KINDS)
                .map_or(format!("write {}", KINDS.join(", ")), |it| format!("did you mean `{it}`?"));
            return Err(error.hint(hint));
        }
    };
    let error = || Error::input(format!("`--symmetric {kind}`: the outline of the board is not symmetric in that way"));
    isometries.iter().position(is_meant).ok_or_else(error)
}

impl Genome {
    /// Finds the isometries of the first varied grid, and makes the initial candidate symmetric under those of `kinds`.
    pub fn impose_symmetry(&mut self, model: &Model, kinds: &[String]) -> Result<()> {
        let grid_of = |param: usize| if let Value::Grid(grid) = &model.values()[param] { Some(grid) } else { None };
        let Some(grid) = self.params.iter().find_map(|&param| grid_of(param)) else {
            return if kinds.is_empty() {
                Ok(())
            } else {
                Err(Error::input("`--symmetric` needs a grid that is varied"))
            };
        };
        let alike: Vec<bool> = self
            .params
            .iter()
            .map(|&param| grid_of(param).is_some_and(|it| it.shape == grid.shape && it.cells() == grid.cells()))
            .collect();
        let isometries = grid.shape.isometries(&grid.cells());
        self.isometries = isometries.iter().map(|it| self.images_of_loci(grid.shape, it, &alike)).collect();
        if kinds.is_empty() {
            return Ok(());
        } else if self.groups.iter().any(|group| group.pieces.is_some()) {
            return Err(Error::input("`--symmetric` cannot lay out whole pieces")
                .hint("name the symbols to write, as in `--vary board=.#`"));
        }
        let generators: Vec<usize> = kinds.iter().map(|kind| named(kind, &isometries)).collect::<Result<_>>()?;
        let orbit = |first: usize| {
            let (mut orbit, mut done) = (vec![first], 0);
            while let Some(&locus) = orbit.get(done) {
                done += 1;
                for image in generators.iter().map(|&generator| self.isometries[generator][locus]) {
                    orbit.extend((!orbit.contains(&image)).then_some(image));
                }
            }
            orbit
        };
        self.orbits = (0..self.loci.len()).map(orbit).collect();
        self.make_initial_symmetric()
            .ok_or_else(|| Error::input("no symmetric board meets every `--count` and `--pin`"))
    }

    fn images_of_loci(&self, shape: GridShape, isometry: &Isometry, alike: &[bool]) -> Vec<usize> {
        // A cell stands for itself twice, and a wall for the two cells that it parts.
        let cells = |kind: LocusKind| match kind {
            LocusKind::Cell(cell) => Some([cell as i64; 2]),
            LocusKind::Wall(cell, side) => Some([cell, shape.neighbour(cell, side as usize)?]),
            _ => None,
        };
        let key = |param: usize, [a, b]: [i64; 2]| (param, a.min(b), a.max(b));
        let placed =
            || self.loci.iter().map(|locus| Some((locus.param, cells(locus.kind).filter(|_| alike[locus.param])?)));
        let positions: HashMap<_, usize> =
            placed().zip(0..).filter_map(|(it, at)| it.map(|(param, cells)| (key(param, cells), at))).collect();
        let image = |(param, cells): (usize, [i64; 2])| {
            positions[&key(param, cells.map(|cell| isometry.images[cell as usize]))]
        };
        placed().zip(0..).map(|(it, own)| it.map_or(own, image)).collect()
    }

    /// What the symmetric board has at a locus, which for a mark is the floor beneath it.
    fn ground(&self, locus: usize, genes: &[i64]) -> Option<i64> {
        let group = &self.groups[self.loci[locus].group];
        let is_mark = !group.allows(genes[locus]) && group.cardinality(genes[locus]).is_none_or(|it| *it == (1..=1));
        if is_mark { group.floor } else { Some(genes[locus]) }
    }

    /// Gives the orbit of a locus its gene, and says whether the pins and the marks allow that.
    pub(super) fn spread(&self, locus: usize, genes: &mut [i64]) -> bool {
        let Some((orbit, gene)) = self.orbits.get(locus).zip(self.ground(locus, genes)) else { return true };
        for &other in orbit {
            match self.ground(other, genes) {
                Some(ground) if ground == gene => {}
                Some(ground) if ground != genes[other] || self.loci[other].is_pinned => return false,
                Some(_) => genes[other] = gene,
                None => {}
            }
        }
        true
    }

    /// Makes a mutation of `old` symmetric, and says whether it then meets every constraint.
    pub(super) fn symmetrize(&self, old: &[i64], genes: &mut [i64]) -> bool {
        let changed: Vec<usize> = (0..old.len()).filter(|&locus| old[locus] != genes[locus]).collect();
        changed.into_iter().all(|locus| self.spread(locus, genes)) && self.excess(genes) == 0 && old != genes
    }

    /// By how much the counts are missed, in all.
    fn excess(&self, genes: &[i64]) -> usize {
        let counts = self
            .groups
            .iter()
            .flat_map(|group| group.cardinalities.iter().map(|(gene, range)| (group.count(*gene, genes), range)));
        counts.map(|(count, range)| count.abs_diff(count.clamp(*range.start(), *range.end()))).sum()
    }

    /// A mark cannot stand where the image of a pinned wall must be.
    fn move_marks_off_pins(&mut self) -> Option<()> {
        for locus in self.free.clone() {
            let (group, genes) = (&self.groups[self.loci[locus].group], &self.initial);
            let is_mark = |at: usize| self.ground(at, genes) != Some(genes[at]);
            let is_wall = |&at: &usize| self.loci[at].is_pinned && self.ground(at, genes) != group.floor;
            let is_taken = |at: usize| self.orbits[at].iter().any(is_wall);
            if is_mark(locus) && group.floor.is_some() && is_taken(locus) {
                let other = *group.free.iter().find(|&&at| !is_mark(at) && !is_taken(at))?;
                self.initial.swap(locus, other);
            }
        }
        Some(())
    }

    fn make_initial_symmetric(&mut self) -> Option<()> {
        self.move_marks_off_pins()?;
        let mut genes = self.initial.clone();
        // What cannot change decides its orbit.
        let is_fixed = |locus: &usize| {
            self.loci[*locus].is_pinned || self.ground(*locus, &self.initial) != Some(self.initial[*locus])
        };
        let (fixed, others): (Vec<usize>, Vec<usize>) = (0..genes.len()).partition(is_fixed);
        if !fixed.into_iter().chain(others).all(|locus| self.spread(locus, &mut genes)) {
            return None;
        }
        let mut random = Random::new(0, 0);
        for _ in 0..MAX_REPAIRS {
            let Some(&locus) = random.pick(&self.free).filter(|_| self.excess(&genes) > 0) else { break };
            let (group, mut next) = (&self.groups[self.loci[locus].group], genes.clone());
            next[locus] = group.random_allele(genes[locus], &mut random);
            let is_no_mark = [&genes, &next].iter().all(|it| self.ground(locus, it) == Some(it[locus]));
            if is_no_mark
                && self.spread(locus, &mut next)
                && (self.excess(&next) <= self.excess(&genes) || random.one_in(50))
            {
                genes = next;
            }
        }
        (self.excess(&genes) == 0).then(|| self.initial = genes)
    }

    /// What two candidates share if one is the other turned or mirrored, with other names for its pieces.
    pub fn form_up_to_isometry(&self, genes: &[i64]) -> Vec<i64> {
        let image =
            |loci: &Vec<usize>| self.canonical_form(&loci.iter().map(|&locus| genes[locus]).collect::<Vec<_>>());
        self.isometries.iter().map(image).min().unwrap_or_else(|| self.canonical_form(genes))
    }
}
