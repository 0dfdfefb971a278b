//! The varied params as a row of numbers.
//!
//! - A *locus* is one thing that can vary: a scalar, a member of a set, a cell or a thin wall.
//! - A *gene* is the value at a locus, and a *candidate* is a gene for each locus.
//! - A *group* is loci that have the same *alleles*, or possible values, and so may swap genes.
//! - A *cardinality* constraint says how often a gene occurs in a group. Every candidate meets all of them.
//! - A *mark* is a gene that is not among its group's alleles, such as a maze's start. It can only move.

mod constraints;
pub mod encode;
mod mutate;
mod pieces;
pub mod ranking;
mod simplify;
mod symmetry;

use pieces::Pieces;
use std::ops::RangeInclusive;
use std::sync::Arc;
use unmaze_lang::{Domain, GridShape, Kind, Model, Setting, Value};

/// The gene of `none`.
pub(crate) const NONE: i64 = i64::MIN;
/// The gene of a blank cell.
pub(crate) const SPACE: i64 = ' ' as i64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LocusKind {
    Scalar,
    /// Whether a set holds this.
    Member(i64),
    Cell(usize),
    /// A cell, and its side.
    Wall(i64, i64),
}

#[derive(Debug)]
pub(crate) struct Locus {
    /// A position in [`Genome::params`].
    pub param: usize,
    /// The positions that lead to it through arrays and records.
    pub path: Vec<usize>,
    pub kind: LocusKind,
    pub group: usize,
    pub is_pinned: bool,
}

#[derive(Debug)]
pub(crate) struct Group {
    pub loci: Vec<usize>,
    /// The loci that are not pinned.
    pub free: Vec<usize>,
    /// The alleles, besides `none`.
    pub domain: Domain,
    /// Whether `none` is an allele too.
    pub is_optional: bool,
    pub cardinalities: Vec<(i64, RangeInclusive<usize>)>,
    /// The shape of a grid that may hold spaces. Its symbols must touch every edge, or it would shrink when written.
    pub bounding_box: Option<GridShape>,
    pub pieces: Option<Pieces>,
    /// The symbol of an empty cell, if it is a grid that has one.
    pub floor: Option<i64>,
}

#[derive(Debug, Default)]
pub(crate) struct Genome {
    /// Positions among the model's constants.
    pub params: Vec<usize>,
    pub loci: Vec<Locus>,
    pub groups: Vec<Group>,
    /// The loci that can change at all.
    pub free: Vec<usize>,
    /// The given level, brought within the ranges and constraints.
    pub initial: Vec<i64>,
    /// For each isometry of the varied grids, the image of each locus.
    pub isometries: Vec<Vec<usize>>,
    /// For each locus, all that must have its gene if the board is to be symmetric. Otherwise this is empty.
    pub orbits: Vec<Vec<usize>>,
    /// Where the options may not do what was meant.
    pub warnings: Vec<String>,
}

impl Group {
    /// The gene of an empty cell, or of no wall or member, if it is an allele.
    pub fn blank(&self, kind: LocusKind) -> Option<i64> {
        match kind {
            LocusKind::Wall(..) | LocusKind::Member(_) => Some(0),
            LocusKind::Cell(_) => self.floor,
            LocusKind::Scalar => None,
        }
    }

    pub fn allele_count(&self) -> u64 {
        self.domain.count().saturating_add(self.is_optional.into())
    }

    pub fn allele(&self, position: u64) -> i64 {
        if position < self.domain.count() { self.domain.member(position) } else { NONE }
    }

    pub fn allows(&self, gene: i64) -> bool {
        self.domain.contains(gene) || self.is_optional && gene == NONE
    }

    pub fn cardinality(&self, gene: i64) -> Option<&RangeInclusive<usize>> {
        self.cardinalities.iter().find(|(own, _)| *own == gene).map(|(_, cardinality)| cardinality)
    }

    pub fn count(&self, gene: i64, genes: &[i64]) -> usize {
        self.loci.iter().filter(|&&locus| genes[locus] == gene).count()
    }

    pub fn meets_cardinalities(&self, genes: &[i64]) -> bool {
        self.cardinalities.iter().all(|(gene, cardinality)| cardinality.contains(&self.count(*gene, genes)))
    }

    fn fills_bounding_box(&self, genes: &[i64]) -> bool {
        let Some(GridShape { width, height, .. }) = self.bounding_box else { return true };
        let edges = [(0, 1, width), ((height - 1) * width, 1, width), (0, width, height), (width - 1, width, height)];
        let is_drawn = |cell: i64| genes[self.loci[cell as usize]] != SPACE;
        edges.into_iter().all(|(first, step, length)| (0..length).any(|at| is_drawn(first + at * step)))
    }
}

impl Locus {
    /// Puts a gene into the value of this locus's param.
    pub fn write(&self, gene: i64, param: &mut Value) {
        let mut value = param;
        for &position in &self.path {
            let Value::List(items) = value else { return };
            value = &mut Arc::make_mut(items)[position];
        }
        match (self.kind, value) {
            (LocusKind::Scalar, value) => *value = if gene == NONE { Value::None } else { Value::Int(gene) },
            (LocusKind::Member(member), Value::Set(members)) => match (members.binary_search(&member), gene) {
                (Ok(at), 0) => drop(Arc::make_mut(members).remove(at)),
                (Err(at), 1) => Arc::make_mut(members).insert(at, member),
                _ => {}
            },
            (LocusKind::Cell(cell), Value::Grid(grid)) => Arc::make_mut(grid).symbols[cell] = gene,
            (LocusKind::Wall(cell, side), Value::Grid(grid)) => Arc::make_mut(grid).set_wall(cell, side, gene == 1),
            _ => {}
        }
    }
}

impl Genome {
    /// Whether some gene may be a text of several letters. The key of such a text is above every character.
    pub fn has_words(&self) -> bool {
        self.groups.iter().any(|group| {
            let initial = group.loci.iter().map(|&locus| self.initial[locus]);
            let mut genes = initial.chain(group.cardinalities.iter().map(|(gene, _)| *gene)).chain([group.domain.high]);
            group.domain.kind == Kind::Text && genes.any(|gene| gene > char::MAX as i64)
        })
    }

    /// Whether a candidate reads back as itself once it is written as a level.
    pub fn can_be_written(&self, genes: &[i64]) -> bool {
        self.groups.iter().all(|group| group.fills_bounding_box(genes))
    }

    /// The value of each varied param. `model` is the one that was encoded.
    pub fn values(&self, model: &Model, genes: &[i64]) -> Vec<Value> {
        let mut values: Vec<Value> = self.params.iter().map(|&param| model.values()[param].clone()).collect();
        self.loci.iter().zip(genes).for_each(|(locus, &gene)| locus.write(gene, &mut values[locus.param]));
        values
    }

    pub fn settings(&self, model: &Model, genes: &[i64]) -> Vec<Setting> {
        let setting = |(&param, value): (&usize, Value)| {
            let param = &model.constants[param];
            Setting { name: param.name.clone(), value: model.texts.write(&value, &param.ty) }
        };
        self.params.iter().zip(self.values(model, genes)).map(setting).collect()
    }

    /// What two candidates share if they differ only in the names of their pieces.
    pub fn canonical_form(&self, genes: &[i64]) -> Vec<i64> {
        let mut genes = genes.to_vec();
        for group in &self.groups {
            if let Some(pieces) = &group.pieces {
                pieces.canonicalize_names(group, &mut genes);
            }
        }
        genes
    }
}
