//! Encodes a param as loci, and finds their alleles.

use super::pieces::Pieces;
use super::{Genome, Group, Locus, LocusKind, NONE, SPACE};
use crate::error::{Error, Result};
use std::collections::BTreeMap;
use std::sync::Arc;
use unmaze_lang::{Domain, Grid, HOLE, Kind, Model, Style, Type, Value};

const MAX_LOCI: usize = 100_000;
const DOWN: i64 = 1;
const RIGHT: i64 = 3;

/// What follows the `=` after a varied param's name.
pub(crate) enum Range<'a> {
    Absent,
    Values(Domain),
    /// The symbols of a grid of characters or words.
    Symbols(&'a str),
}

/// Adds the loci of one param to a genome.
pub(crate) struct Encoder<'a> {
    model: &'a Model,
    name: &'a str,
    range: Range<'a>,
    genome: &'a mut Genome,
    path: Vec<usize>,
    /// The groups of this param's scalars and members of sets.
    shared_groups: Vec<usize>,
    has_used_range: bool,
}

impl<'a> Encoder<'a> {
    pub fn encode(model: &'a Model, param: usize, range: Range<'a>, genome: &'a mut Genome) -> Result<()> {
        let (name, ty) = (&*model.constants[param].name, &model.constants[param].ty);
        genome.params.push(param);
        if ty.is_graph() {
            let hint = "state the links as a table, such as `array[Room] of set of Room`, and vary that";
            return Err(Error::input(format!("`{name}` is a graph, which cannot be varied")).hint(hint));
        }
        let (path, shared_groups, has_used_range) = (Vec::new(), Vec::new(), matches!(range, Range::Absent));
        let mut encoder = Encoder { model, name, range, genome, path, shared_groups, has_used_range };
        encoder.value(&model.values()[param], ty)?;
        if encoder.has_used_range { Ok(()) } else { Err(encoder.range_mismatch()) }
    }

    fn range_mismatch(&self) -> Error {
        let param = &self.model.constants[self.genome.params[self.genome.params.len() - 1]];
        let ty = self.model.texts.describe(&param.ty);
        Error::input(format!("that range does not suit `{}`, which is `{ty}`", self.name))
    }

    fn value(&mut self, value: &Value, ty: &Type) -> Result<()> {
        match (value, ty.present()) {
            (_, Type::Scalar(domain)) => {
                let is_ranged = matches!(&self.range, Range::Values(range) if range.kind == domain.kind);
                let is_optional = matches!(ty, Type::Optional(_)) && !is_ranged;
                let domain = self.restricted(domain)?;
                let gene = if *value == Value::None { NONE } else { value.int() };
                let group = self.shared_group(domain, is_optional);
                let own = &self.genome.groups[group];
                let gene = if own.allows(gene) { gene } else { own.allele(own.domain.count() / 2) };
                self.add_locus(group, LocusKind::Scalar, gene)
            }
            (Value::Set(members), Type::Set(element)) if let Some(domain) = element.domain() => {
                let (domain, group) = (self.restricted(domain)?, self.shared_group(Domain::whole(Kind::Bool), false));
                let holds = |member: i64| members.binary_search(&member).is_ok().into();
                for member in domain.members() {
                    self.add_locus(group, LocusKind::Member(member), holds(member))?;
                }
                // Members outside the range stay, and a cardinality constraint must count them.
                for &member in members.iter().filter(|&&member| !domain.contains(member)) {
                    let locus = self.genome.loci.len();
                    self.add_locus(group, LocusKind::Member(member), 1)?;
                    self.genome.loci[locus].is_pinned = true;
                }
                Ok(())
            }
            (Value::Grid(grid), Type::Grid(style, _)) => self.grid(grid, *style),
            (Value::List(items), ty) => {
                let is_permutation = matches!(ty, Type::Array(array) if array.is_permutation);
                // A permutation has no alleles, so its elements only swap.
                let order = is_permutation.then(|| self.add_group(Domain::range(Kind::Int, 0, -1), false));
                items.iter().enumerate().try_for_each(|(position, item)| {
                    self.path.push(position);
                    match order {
                        Some(group) => self.add_locus(group, LocusKind::Scalar, item.int())?,
                        None => self.value(item, ty.part(position))?,
                    }
                    self.path.pop();
                    Ok(())
                })
            }
            _ => Err(Error::input(format!("`{}` holds nothing that can be varied", self.name))
                .hint("give it a type, and a value to start from")),
        }
    }

    /// The values of a domain that the range leaves.
    fn restricted(&mut self, domain: &Domain) -> Result<Domain> {
        let name = self.name;
        let range = match &self.range {
            Range::Values(range) if range.kind == domain.kind => range,
            _ if !domain.is_unbounded() => return Ok(domain.clone()),
            Range::Values(_) => return Err(self.range_mismatch()),
            _ if domain.kind == Kind::Int => {
                let error = Error::input(format!("`{name}` could hold any number, so it needs a range"));
                let shuffle = "to shuffle its elements, give it a type such as `permutation of 1..6`".to_owned();
                return Err(error
                    .hint(format!("write `--vary {name}=1..100`"))
                    .hints((!self.path.is_empty()).then_some(shuffle)));
            }
            _ => {
                let error = Error::input(format!("`{name}` could hold any text, so it needs a list of them"));
                return Err(error.hint(format!("write `--vary '{name}={{\"a\", \"b\"}}'`")));
            }
        };
        self.has_used_range = true;
        let intersection = match [(range, domain), (domain, range)].into_iter().find(|(one, _)| one.listed.is_some()) {
            Some((few, other)) => {
                Domain::of(domain.kind.clone(), Arc::new(few.members().filter(|&it| other.contains(it)).collect()))
            }
            None => {
                Domain::range(domain.kind.clone(), domain.low.max(range.low).max(NONE + 1), domain.high.min(range.high))
            }
        };
        if intersection.count() == 0 {
            let own = self.model.texts.describe(&Type::Scalar(domain.clone()));
            return Err(Error::input(format!("that range has no value of `{name}`, which takes `{own}`")));
        }
        Ok(intersection)
    }

    fn grid(&mut self, grid: &Grid, style: Style) -> Result<()> {
        let is_plain = grid.walls.is_empty() && matches!(style, Style::Grid | Style::Maze);
        let pieces = match self.range {
            Range::Symbols("pieces") if is_plain => Some(Pieces::of(grid)),
            Range::Absent if is_plain => Some(Pieces::of(grid)).filter(|pieces| pieces.are_detected(grid)),
            _ => None,
        };
        let mut counts = BTreeMap::new();
        let is_hole = |symbol: i64| style.has_holes() && symbol == HOLE;
        grid.symbols
            .iter()
            .filter(|&&symbol| !is_hole(symbol))
            .for_each(|&symbol| *counts.entry(symbol).or_insert(0) += 1);
        let listed = |symbols: Vec<i64>| {
            let Value::Set(symbols) = Value::set(symbols) else { unreachable!("it is made as a set") };
            Domain::of(if style == Style::Numbers { Kind::Int } else { Kind::Text }, symbols)
        };
        let domain = match (&pieces, &self.range) {
            (Some(pieces), _) => listed(pieces.symbols()),
            (_, Range::Symbols(words)) if style == Style::Words => {
                listed(words.split_whitespace().map(|word| self.symbol(word)).collect::<Result<_>>()?)
            }
            (_, Range::Symbols(letters)) => listed(
                letters
                    .chars()
                    .filter(|&letter| !is_hole(letter as i64))
                    .map(|letter| self.symbol(&letter.to_string()))
                    .collect::<Result<_>>()?,
            ),
            (_, Range::Values(_)) => self.restricted(&Domain::whole(Kind::Int))?,
            (_, Range::Absent) => listed(counts.iter().filter(|(_, count)| **count > 1).map(|(it, _)| *it).collect()),
        };
        if matches!(self.range, Range::Absent) && domain.count() < 2 && grid.walls.is_empty() {
            let (name, example) = (self.name, if style == Style::Numbers { "1..4" } else { ".#" });
            let warning = format!(
                "the marks of `{name}` only change places; to write other symbols, name them, as in `--vary '{name}={example}'`"
            );
            self.genome.warnings.push(warning);
        }
        self.has_used_range = true;
        let group = self.add_group(domain.clone(), false);
        self.genome.groups[group].pieces = pieces;
        // Where both occur, as in Sokoban, the dot is a mark on the floor.
        let floors = [SPACE, '.' as i64].into_iter().filter(|_| style != Style::Numbers);
        self.genome.groups[group].floor = floors.into_iter().find(|&floor| domain.contains(floor));
        self.genome.groups[group].bounding_box =
            (is_plain && (counts.contains_key(&SPACE) || domain.contains(SPACE))).then_some(grid.shape);
        for (cell, &symbol) in grid.symbols.iter().enumerate().filter(|&(_, &symbol)| !is_hole(symbol)) {
            // A number that the range leaves out is a mark only if it occurs once.
            let is_out_of_range = style == Style::Numbers && !domain.contains(symbol) && counts[&symbol] > 1;
            let gene = if is_out_of_range { domain.member(cell as u64 % domain.count()) } else { symbol };
            self.add_locus(group, LocusKind::Cell(cell), gene)?;
        }
        if !grid.walls.is_empty() {
            let group = self.add_group(Domain::whole(Kind::Bool), false);
            for cell in 0..grid.shape.area() {
                for (side, rows, columns) in [(RIGHT, 0, 1), (DOWN, 1, 0)] {
                    if grid.shape.step(cell, rows, columns).is_some() {
                        self.add_locus(group, LocusKind::Wall(cell, side), grid.has_wall(cell, side).into())?;
                    }
                }
            }
        }
        Ok(())
    }

    /// The key of the symbol that the model sees where a board has `written`.
    fn symbol(&self, written: &str) -> Result<i64> {
        let param = &self.model.constants[self.genome.params[self.genome.params.len() - 1]];
        let Some(legend) = &param.legend else { return Ok(self.model.texts.key(written)) };
        legend.symbol_for(written).map(|symbol| self.model.texts.key(symbol)).ok_or_else(|| {
            Error::input(format!("`{written}` has no one meaning in the legend of `{}`", self.name))
                .hints(legend.lines())
        })
    }

    fn add_group(&mut self, domain: Domain, is_optional: bool) -> usize {
        let (loci, free, cardinalities) = Default::default();
        self.genome.groups.push(Group {
            loci,
            free,
            domain,
            is_optional,
            cardinalities,
            bounding_box: None,
            pieces: None,
            floor: None,
        });
        self.genome.groups.len() - 1
    }

    fn shared_group(&mut self, domain: Domain, is_optional: bool) -> usize {
        let is_same = |group: &Group| group.domain == domain && group.is_optional == is_optional;
        self.shared_groups.iter().copied().find(|&group| is_same(&self.genome.groups[group])).unwrap_or_else(|| {
            let group = self.add_group(domain, is_optional);
            self.shared_groups.push(group);
            group
        })
    }

    fn add_locus(&mut self, group: usize, kind: LocusKind, gene: i64) -> Result<()> {
        let genome = &mut *self.genome;
        if genome.loci.len() == MAX_LOCI {
            return Err(Error::input(format!("with `{}`, more than the limit of 100,000 parts would vary", self.name)));
        }
        genome.groups[group].loci.push(genome.loci.len());
        genome.loci.push(Locus {
            param: genome.params.len() - 1,
            path: self.path.clone(),
            kind,
            group,
            is_pinned: false,
        });
        genome.initial.push(gene);
        Ok(())
    }
}
