//! Grids, steps between cells, and flood fill.

use super::data::ANY_WORD;
use super::scalars::Purpose;
use super::sym::{BitSet, Sym};
use super::{Halt, Lowerer, Lowering};
use crate::ir::{Binary, FALSE, Node, TRUE};
use crate::layout::low_bits;
use std::rc::Rc;
use unmaze_lang::{Domain, Grid, GridShape, Kind, Type, Value};

/// The cells that a cell, an optional cell or a set of them ranges over.
fn cells_of(ty: &Type) -> Lowering<(&Domain, GridShape)> {
    match ty.present().element().unwrap_or(ty.present()).domain() {
        Some(domain @ Domain { kind: Kind::Cell(shape), .. }) => Ok((domain, *shape)),
        _ => Err(Halt::Unsupported("it moves something that is not a cell")),
    }
}

impl Lowerer<'_> {
    pub(super) fn symbol(&mut self, grid: &Sym, cell: Node) -> Lowering {
        let symbol = match grid {
            Sym::Known(Value::Grid(grid)) => {
                self.shared_lookup(grid, Purpose::Symbols, (cell, 0), || grid.symbols.clone())
            }
            Sym::OneOf(index, grids) => {
                self.look_up_in_grids(*index, &grids.0, cell, |grid, cell| grid.symbols[cell])?
            }
            Sym::Data(first, _) => self.data_word(*first, cell, ANY_WORD),
            _ => return Err(Halt::Unreachable),
        };
        Ok(self.scalar(symbol))
    }

    pub(super) fn wall(&mut self, grid: &Sym, cell: Node, side: Node) -> Lowering<Node> {
        let sides = match grid {
            Sym::Known(Value::Grid(grid)) if grid.walls.is_empty() => FALSE,
            Sym::Known(Value::Grid(grid)) => self.shared_lookup(grid, Purpose::Walls, (cell, 0), || {
                grid.walls.iter().map(|&sides| sides.into()).collect()
            }),
            Sym::OneOf(index, grids) => self.look_up_in_grids(*index, &grids.0, cell, |grid, cell| {
                grid.walls.get(cell).map_or(0, |&sides| sides.into())
            })?,
            Sym::Data(first, Type::Grid(_, shape)) => {
                let walls = self.graph.binary_imm(Binary::Add, *first, shape.area());
                // A garbage cell may read any word.
                self.data_word(walls, cell, ANY_WORD)
            }
            _ => return Err(Halt::Unreachable),
        };
        let shifted = self.graph.binary(Binary::ShiftRight, sides, side);
        Ok(self.graph.binary_imm(Binary::And, shifted, 1))
    }

    /// Looks a cell up in the one of `grids` that `index` points at. They are all of one size.
    fn look_up_in_grids(
        &mut self,
        index: Node,
        grids: &[Value],
        cell: Node,
        entry: fn(&Grid, usize) -> i64,
    ) -> Lowering<Node> {
        let mut entries = Vec::new();
        for grid in grids {
            let Value::Grid(grid) = grid else { return Err(Halt::Unreachable) };
            entries.extend((0..grid.symbols.len()).map(|cell| entry(grid, cell)));
        }
        self.spend(entries.len() / 16)?;
        let first = self.graph.binary_imm(Binary::Multiply, index, (entries.len() / grids.len()) as i64);
        let index = self.graph.binary(Binary::Add, first, cell);
        Ok(self.graph.lookup(&entries, index))
    }

    /// `a` where `condition` holds, else `b`, if both are among some known grids.
    pub(super) fn merge_grids(&mut self, condition: Node, a: &Sym, b: &Sym) -> Option<Sym> {
        let options = |grid: &Sym| match grid {
            _ if !grid.is_grid() || self.context.is_scalarized => None,
            Sym::OneOf(index, options) => Some((*index, options.0.clone())),
            _ => Some((FALSE, vec![grid.known()?.clone()])),
        };
        let ((a, mut all), (b, second)) = (options(a)?, options(b)?);
        // Each grid is listed once, or repeated merges would double the list.
        let mut position_of = |grid: Value| {
            all.iter().position(|known| *known == grid).unwrap_or_else(|| {
                all.push(grid);
                all.len() - 1
            }) as i64
        };
        let positions: Vec<i64> = second.into_iter().map(&mut position_of).collect();
        let b = self.graph.lookup(&positions, b);
        Some(Sym::OneOf(self.graph.select(condition, a, b), Rc::new((all, Type::Unknown))))
    }

    /// `cell + offset`, which is a `ty`.
    pub(super) fn step(&mut self, cell: Node, offset: &Sym, ty: &Type) -> Lowering {
        let ((domain, shape), (_, offset)) = (cells_of(ty)?, self.items(offset)?);
        let mut is_inside = TRUE;
        let [row, column] =
            [(0, Binary::Divide, shape.height), (1, Binary::Remainder, shape.width)].map(|(part, op, size)| {
                // A longer step leaves the grid all the same, and could overflow.
                let distance = self.node(&offset[part]);
                let distance = self.graph.binary_imm(Binary::Min, distance, size);
                let (distance, from) =
                    (self.graph.binary_imm(Binary::Max, distance, -size), self.graph.binary_imm(op, cell, shape.width));
                let to = self.graph.binary(Binary::Add, from, distance);
                let is_on_grid = self.graph.between(to, 0, size - 1);
                is_inside = self.graph.and(is_inside, is_on_grid);
                to
            });
        let before = self.graph.binary_imm(Binary::Multiply, row, shape.width);
        let target = self.graph.binary(Binary::Add, before, column);
        let (_, is_allowed) = self.position(domain, target)?;
        let is_present = self.graph.and(is_inside, is_allowed);
        // Where there is no such cell, a real one stands in, so that ranges stay tight.
        let target = self.graph.select(is_present, target, cell);
        Ok(Sym::present_if(is_present, self.scalar(target)))
    }

    /// `set + offset`, which is a `ty`.
    pub(super) fn shift(&mut self, set: &Sym, offset: &Sym, ty: &Type) -> Lowering {
        let (domain, shape) = cells_of(ty)?;
        if let (Sym::Set(bits), Sym::Known(offset), ..=unmaze_lang::limits::STATE_BITS) = (set, offset, domain.count())
        {
            let (rows, columns) = (offset.items()[0].int(), offset.items()[1].int());
            let (chunks, all_inside) = self.map_members(bits, domain, |cell| shape.step(cell, rows, columns))?;
            return Ok(Sym::present_if(all_inside, self.set(domain.clone(), chunks)));
        }
        let (mut moved, mut all_inside) = (Vec::new(), TRUE);
        for (is_in, cell) in self.members(set)? {
            let cell = self.node(&cell);
            let target = self.step(cell, offset, ty)?;
            let (is_inside, target) = target.optional();
            let is_fine = self.graph.select(is_in, is_inside, TRUE);
            all_inside = self.graph.and(all_inside, is_fine);
            moved.extend(target.map(|target| (is_in, target.clone())));
        }
        Ok(Sym::present_if(all_inside, self.set_of(&moved, ty.present())?))
    }

    pub(super) fn flood(&mut self, seeds: &Sym, within: &Sym, ty: &Type) -> Lowering {
        let ((_, shape), (domain, seeds, within)) = (cells_of(ty)?, self.aligned(seeds, within)?);
        let largest = |at: usize| low_bits((domain.count() - at as u64 * 64).min(64) as u32);
        if self.context.is_scalarized {
            return Err(Halt::Unsupported("it has a flood fill"));
        }
        let first: Vec<(Node, u64)> =
            [(TRUE, 1)].into_iter().chain(seeds.iter().enumerate().map(|(at, &chunk)| (chunk, largest(at)))).collect();
        let last = self.build_loop(&first, |lowerer, current| {
            let reached = BitSet { domain: domain.clone(), chunks: current[1..].to_vec() };
            let mut neighbours = vec![FALSE; within.len()];
            for side in shape.tiling.sides() {
                let (moved, _) = lowerer.map_members(&reached, &domain, |cell| shape.neighbour(cell, side))?;
                neighbours.iter_mut().zip(moved).for_each(|(all, chunk)| *all = lowerer.graph.or(*all, chunk));
            }
            let mut next = vec![FALSE];
            for ((&reached, &within), neighbours) in reached.chunks.iter().zip(&within).zip(neighbours) {
                let entered = lowerer.graph.and(neighbours, within);
                let grown = lowerer.graph.or(reached, entered);
                let has_grown = lowerer.graph.binary(Binary::NotEqual, grown, reached);
                next[0] = lowerer.graph.or(next[0], has_grown);
                next.push(grown);
            }
            Ok(next)
        })?;
        Ok(self.set(domain, last[1..].to_vec()))
    }
}
