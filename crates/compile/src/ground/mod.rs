//! Ground rules: a model's moves as plain conditions and changes on small parts of the state.
//!
//! - A *slot* is a scalar of the state, or one bit of a set. It holds a code below its `size`.
//! - A *rule* is one case of a move instance. The cases of an instance never apply together.
//!
//! Not every model has few enough rules, and one that can fault has none. Where they exist they are exact. They give
//! the fastest moves, and proofs about the moves.

mod codes;
mod horizon;
mod split;

use crate::layout::{Field, Layout, Site};
use crate::lower::{Part, Target, lower};
pub use codes::Codes;
use std::ops::Range;

/// A small part of the state.
#[derive(Clone, Debug)]
pub struct Slot {
    pub(crate) field: Field,
    /// The number of codes.
    pub size: u32,
    /// The variable that it is a part of, as a position among the model's.
    pub variable: usize,
}

impl Slot {
    /// The code that `state` has here.
    pub fn get(&self, state: &[u64]) -> u32 {
        self.field.get(state) as u32
    }

    /// Gives `state` a code here.
    pub fn set(&self, state: &mut [u64], code: u32) {
        let word = &mut state[self.field.word as usize];
        *word = *word & !self.field.mask() | u64::from(code) << self.field.shift;
    }
}

/// A slot that a rule changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Change {
    /// The slot's position.
    pub slot: usize,
    /// The code that it must have.
    pub from: u32,
    /// The code that it gets, which is another.
    pub to: u32,
}

/// One case of a move instance, or of the goal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    /// The instance's number.
    pub id: u32,
    /// Its cost.
    pub cost: u32,
    /// The slots that it leaves as they are, each with the codes that it may have, in order.
    pub needs: Vec<(usize, Codes)>,
    /// The slots that it changes, in order.
    pub changes: Vec<Change>,
}

/// The slots of a state, and how they belong together.
#[derive(Clone, Debug, Default)]
pub struct Slots {
    /// Every slot that has more than one code.
    pub all: Vec<Slot>,
    /// Runs of slots that are a permutation: each code is in exactly one of them.
    pub permutations: Vec<Range<usize>>,
    /// Runs of slots that are the bits of a set.
    pub sets: Vec<Range<usize>>,
}

/// A part of a model, as rules.
#[derive(Debug)]
pub struct Ground {
    /// What the rules are about.
    pub slots: Slots,
    /// The rules, by instance.
    pub rules: Vec<Rule>,
}

impl Slots {
    /// The slots of a layout, unless one would have too many codes.
    pub(crate) fn of(layout: &Layout) -> Option<Slots> {
        let (slots, largest) = Slots::of_any_size(layout);
        largest.iter().all(|&largest| largest < crate::ir::MOST_ROOT_VALUES).then_some(slots)
    }

    /// The field of every slot, however large, with its largest code.
    pub(crate) fn fields(layout: &Layout) -> Vec<(Field, u64)> {
        let (slots, largest) = Slots::of_any_size(layout);
        slots.all.iter().map(|slot| slot.field).zip(largest).collect()
    }

    fn of_any_size(layout: &Layout) -> (Slots, Vec<u64>) {
        let (mut slots, mut fields, mut largest) = (Slots::default(), Vec::new(), Vec::new());
        for (variable, site) in layout.sites.iter().enumerate() {
            slots.add_site(site, true, &mut fields);
            for &(field, code) in &fields[largest.len()..] {
                slots.all.push(Slot { field, size: (code as u32).saturating_add(1), variable });
                largest.push(code);
            }
        }
        (slots, largest)
    }

    /// Lists a site's fields and notes their runs. One that is not always used may hold zeros, so it is no permutation.
    fn add_site(&mut self, site: &Site, is_always_used: bool, fields: &mut Vec<(Field, u64)>) {
        let first = fields.len();
        match site {
            Site::Scalar(field, codec) => fields.extend((codec.largest() > 0).then_some((*field, codec.largest()))),
            Site::Row(row) => {
                self.add_site(&row.apart(), is_always_used, fields);
                self.permutations
                    .extend((row.is_permutation && is_always_used && row.length > 1).then_some(first..fields.len()));
            }
            Site::Set(chunks, _) => {
                fields.extend(
                    chunks.iter().flat_map(|chunk| (0..chunk.bits as usize).map(|bit| (chunk.part(bit, 1), 1))),
                );
                self.sets.push(first..fields.len());
            }
            Site::Optional(flag, inner) => {
                fields.push((*flag, 1));
                self.add_site(inner, false, fields);
            }
            Site::Parts(sites) => sites.iter().for_each(|site| self.add_site(site, is_always_used, fields)),
            Site::List(length, sites) => {
                fields.extend((!sites.is_empty()).then_some((*length, sites.len() as u64)));
                sites.iter().for_each(|site| self.add_site(site, false, fields));
            }
        }
    }
}

impl Ground {
    /// The rules of a part of a model, if it has at most `most_rules` and they can be found within `work` steps.
    pub(crate) fn new(target: Target, part: Part, most_rules: usize, work: usize) -> Option<Ground> {
        let slots = Slots::of(target.layout)?;
        let lowered = lower(Target { is_split: true, most_work: work.min(target.most_work), ..target }, part).ok()?;
        let rules = split::rules(lowered, &slots, most_rules, work)?;
        Some(Ground { slots, rules })
    }
}
