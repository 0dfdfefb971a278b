//! Pins and counts: the loci that keep their genes, and the cardinality constraints.

use super::{Genome, Group, Locus, LocusKind};
use crate::error::{Error, Result};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use unmaze_lang::{DIRECTIONS, Domain, Grid, Kind, Model, Type, Value};

impl Genome {
    /// Applies the pins and the counts, and repairs the initial candidate to meet them.
    pub fn constrain(&mut self, model: &Model, pins: &[String], counts: &[String]) -> Result<()> {
        let error = |option: &str, text: &str, cause: String| Error::input(format!("`{option} {text}`: {cause}"));
        for pin in pins {
            self.pin(model, pin).map_err(|cause| error("--pin", pin, cause))?;
        }
        for count in counts {
            self.add_cardinality(model, count).map_err(|cause| error("--count", count, cause))?;
        }
        for group in &mut self.groups {
            group.free = group.loci.iter().copied().filter(|&locus| !self.loci[locus].is_pinned).collect();
            let mut marks = BTreeMap::new();
            let genes = group.loci.iter().map(|&locus| self.initial[locus]);
            let is_mark = |gene: &i64| !group.allows(*gene) && group.cardinality(*gene).is_none();
            genes.filter(is_mark).for_each(|mark| *marks.entry(mark).or_insert(0) += 1);
            group.cardinalities.extend(marks.into_iter().map(|(mark, count)| (mark, count..=count)));
            if !counts.is_empty() && !group.repair(&mut self.initial) {
                let name = &model.constants[self.params[self.loci[group.loci[0]].param]].name;
                return Err(Error::input(format!("no value of `{name}` meets every `--count` and `--pin`")));
            }
            let is_uniform = group.free.iter().all(|&locus| self.initial[locus] == self.initial[group.free[0]]);
            if group.allele_count() > 1 || !is_uniform || !group.cardinalities.is_empty() {
                self.free.extend(&group.free);
            }
        }
        Ok(())
    }

    /// Takes `NAME:` off the front of a text. Without it, the param is the only varied grid, or the only param.
    fn split_param<'t>(&self, model: &Model, text: &'t str) -> Result<(usize, &'t str), String> {
        let all = 0..self.params.len();
        let param = |position: usize| &model.constants[self.params[position]];
        let named = |position| Some((position, text.strip_prefix(&param(position).name)?.strip_prefix(':')?));
        let grids: Vec<usize> = all.clone().filter(|&position| matches!(param(position).ty, Type::Grid(..))).collect();
        match (all.clone().find_map(named), &grids[..]) {
            (Some(found), _) => Ok(found),
            (None, [only]) => Ok((*only, text)),
            (None, _) if self.params.len() == 1 => Ok((0, text)),
            (None, _) => Err(format!("say which varied param is meant, as in `{}:{text}`", param(0).name)),
        }
    }

    fn pin(&mut self, model: &Model, text: &str) -> Result<(), String> {
        let part: String = text.split_whitespace().collect();
        let is_inside = |locus: &Locus| {
            let name = part_name(model, self.params[locus.param], &locus.path);
            name.strip_prefix(&part).is_some_and(|rest| rest.is_empty() || rest.starts_with(['[', '.']))
        };
        let mut pinned: Vec<bool> = self.loci.iter().map(is_inside).collect();
        if !pinned.contains(&true) {
            let (param, cells) = self.split_param(model, text)?;
            let Value::Grid(grid) = &model.values()[self.params[param]] else {
                return Err("that is no part of a varied param; write cells such as `a1`, or `table[0]`".to_owned());
            };
            let (shape, is_in) = (grid.shape, region(grid, cells)?);
            let is_covered = |locus: &Locus| match locus.kind {
                LocusKind::Cell(cell) => is_in[cell],
                LocusKind::Wall(cell, side) => {
                    let (_, rows, columns) = DIRECTIONS[side as usize];
                    is_in[cell as usize] && is_in[(cell + rows * shape.width + columns) as usize]
                }
                _ => false,
            };
            pinned = self.loci.iter().map(|locus| locus.param == param && is_covered(locus)).collect();
        }
        self.loci.iter_mut().zip(pinned).for_each(|(locus, is_pinned)| locus.is_pinned |= is_pinned);
        Ok(())
    }

    fn add_cardinality(&mut self, model: &Model, text: &str) -> Result<(), String> {
        let (param, rest) = self.split_param(model, text)?;
        let malformed = || "expected a symbol and how many, as in `#=8` or `walls=10..20`".to_owned();
        let (symbol, amount) = rest.rsplit_once('=').ok_or_else(malformed)?;
        let (low, high) = amount.split_once("..").unwrap_or((amount, amount));
        let cardinality = low.trim().parse().ok().zip(high.trim().parse().ok()).map(|(low, high)| low..=high);
        let cardinality: RangeInclusive<usize> =
            cardinality.filter(|cardinality| !cardinality.is_empty()).ok_or_else(malformed)?;
        let legend = model.constants[self.params[param]].legend.as_ref().filter(|_| symbol != "walls");
        let symbol = legend.and_then(|legend| legend.symbol_for(symbol)).unwrap_or(symbol);
        let is_word = matches!(model.constants[self.params[param]].ty, Type::Grid(unmaze_lang::Style::Words, _));
        let gene_in = |group: &Group| {
            let locus = self.loci.get(*group.loci.first()?).filter(|locus| locus.param == param)?;
            match (locus.kind, &group.domain.kind) {
                (LocusKind::Wall(..), _) => (symbol == "walls").then_some(1),
                (LocusKind::Member(_), _) => (symbol == "members").then_some(1),
                (LocusKind::Cell(_), Kind::Int) => symbol.trim().parse().ok(),
                (LocusKind::Cell(_), _) => (is_word || symbol.chars().count() == 1).then(|| model.texts.key(symbol)),
                (LocusKind::Scalar, _) => scalar(model, &group.domain, symbol.trim()),
            }
        };
        let found = self.groups.iter().enumerate().find_map(|(position, group)| Some((position, gene_in(group)?)));
        let (group, gene) = found.ok_or_else(|| format!("`{symbol}` is nothing that this param can hold"))?;
        self.groups[group].cardinalities.retain(|(own, _)| *own != gene);
        self.groups[group].cardinalities.push((gene, cardinality));
        Ok(())
    }
}

impl Group {
    /// Changes free genes until the cardinality constraints are met, and says whether they are.
    fn repair(&self, genes: &mut [i64]) -> bool {
        let unconstrained =
            (0..self.allele_count()).map(|at| self.allele(at)).find(|&gene| self.cardinality(gene).is_none());
        let count = |&(gene, _): &(i64, _)| (gene, self.count(gene, genes));
        let mut counts: BTreeMap<i64, usize> = self.cardinalities.iter().map(count).collect();
        // Surpluses go first, since they may fill a shortage.
        for fills_shortages in [false, true] {
            for &locus in &self.free {
                let (gene, cardinality) = (genes[locus], self.cardinality(genes[locus]));
                let find = |wants: fn(usize, &RangeInclusive<usize>) -> bool| {
                    self.cardinalities
                        .iter()
                        .find(|(it, cardinality)| wants(counts[it], cardinality))
                        .map(|(it, _)| *it)
                };
                let (below_min, below_max) = (
                    find(|now, cardinality| now < *cardinality.start()),
                    find(|now, cardinality| now < *cardinality.end()),
                );
                let new = match cardinality {
                    Some(cardinality) if counts[&gene] > *cardinality.end() => {
                        below_min.or(unconstrained).or(below_max)
                    }
                    _ => below_min.filter(|_| {
                        fills_shortages && cardinality.is_none_or(|cardinality| counts[&gene] > *cardinality.start())
                    }),
                };
                if let Some(new) = new {
                    counts.entry(gene).and_modify(|count| *count -= 1);
                    counts.entry(new).and_modify(|count| *count += 1);
                    genes[locus] = new;
                }
            }
        }
        self.meets_cardinalities(genes)
    }
}

/// The member of a domain that `text` names.
fn scalar(model: &Model, domain: &Domain, text: &str) -> Option<i64> {
    let is_meant =
        |&member: &i64| model.texts.write(&Value::Int(member), &Type::Scalar(domain.clone())).trim_matches('"') == text;
    if domain.kind == Kind::Int {
        text.parse().ok().filter(|&it| domain.contains(it))
    } else {
        domain.members().find(is_meant)
    }
}

/// A part of a param as the language would read it, without spaces.
fn part_name(model: &Model, param: usize, path: &[usize]) -> String {
    let (mut name, mut ty) = (model.constants[param].name.clone(), &model.constants[param].ty);
    for &position in path {
        name += &match ty.present() {
            Type::Record(record) => format!(".{}", record.fields[position].0),
            Type::Array(array) => {
                format!("[{}]", model.texts.write(&array.index.value_at(position as u64), &array.index))
            }
            _ => format!("[{position}]"),
        };
        ty = ty.present().part(position);
    }
    name.replace(' ', "")
}

/// For each cell, whether a list such as `border,c3,a1..b2` has it.
fn region(grid: &Grid, list: &str) -> Result<Vec<bool>, String> {
    let (shape, width, cells) = (grid.shape, grid.shape.width, grid.cells());
    let mut is_in = vec![false; shape.area() as usize];
    let is_on_border = |cell: i64| {
        let sides = shape
            .tiling
            .sides()
            .filter(|&side| shape.tiling.offset(side, shape.tiling.points_up(shape.place(cell))).is_some());
        sides.into_iter().any(|side| shape.neighbour(cell, side).is_none_or(|next| cells.binary_search(&next).is_err()))
    };
    let place = |name: &str| {
        let cell = shape.cell(name.trim()).map(|cell| (cell / width, cell % width));
        cell.ok_or_else(|| format!("`{name}` is not a cell from a1 to {}", shape.name(shape.area() - 1)))
    };
    for item in list.split(',').map(str::trim) {
        let (first, last) = item.split_once("..").unwrap_or((item, item));
        let corners = if item == "border" { None } else { Some((place(first)?, place(last)?)) };
        if shape.cell(item).is_some_and(|cell| cells.binary_search(&cell).is_err()) {
            return Err(format!("`{item}` is a space in the drawing, and no cell; columns count its characters"));
        }
        let is_between = |at: i64, a: i64, b: i64| (a.min(b)..=a.max(b)).contains(&at);
        for (cell, is_in) in (0..).zip(&mut is_in) {
            let (row, column) = (cell / width, cell % width);
            *is_in |= match corners {
                Some((a, b)) => is_between(row, a.0, b.0) && is_between(column, a.1, b.1),
                None => is_on_border(cell),
            };
        }
    }
    Ok(is_in)
}
