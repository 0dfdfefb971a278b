//! Between values and the fields that hold them.

use super::sym::Sym;
use super::{Lowerer, Lowering};
use crate::ir::{Binary, FALSE, Graph, Inst, Node, TRUE};
use crate::layout::{Codec, Field, Row, Site, low_bits};
use std::rc::Rc;

/// Gives the node for a field that holds at most the given number. Fields are asked for in the order of stores.
type Reader<'r> = dyn FnMut(&mut Graph, Field, u64) -> Node + 'r;

impl Lowerer<'_> {
    pub(super) fn load_state(&mut self, site: &Site) -> Sym {
        self.load(site, &mut |graph, field, largest| graph.add(Inst::Field(field, largest)))
    }

    pub(super) fn load(&mut self, site: &Site, read: &mut Reader) -> Sym {
        let all_bits = |graph: &mut Graph, read: &mut Reader, field: Field| read(graph, field, low_bits(field.bits));
        match site {
            Site::Scalar(field, codec) => {
                let code = read(&mut self.graph, *field, codec.largest());
                self.decode(codec, code)
            }
            Site::Row(row) if self.is_packed(row) => {
                let runs = row.runs.iter().map(|run| all_bits(&mut self.graph, read, *run)).collect();
                Sym::Packed(Rc::new(row.clone()), Rc::new(runs))
            }
            Site::Row(row) => self.load(&row.apart(), read),
            Site::Digits(field, digits) => {
                let code = read(&mut self.graph, *field, digits.largest());
                let item = |(codec, weight): (&Codec, u64)| {
                    let higher = self.graph.with(Binary::Divide, code, weight as i64);
                    let digit = self.graph.with(Binary::Remainder, higher, codec.base() as i64);
                    self.decode(codec, digit)
                };
                let items = digits.weighted().map(item).collect();
                self.whole(items)
            }
            Site::Set(fields, domain) => {
                let chunks =
                    self.chunk_fields(fields).into_iter().map(|field| all_bits(&mut self.graph, read, field)).collect();
                self.set(domain.clone(), chunks)
            }
            Site::Optional(flag, inner) => Sym::maybe(read(&mut self.graph, *flag, 1), self.load(inner, read)),
            Site::Parts(sites) => {
                let items = sites.iter().map(|site| self.load(site, read)).collect();
                self.whole(items)
            }
            Site::List(length, sites) => {
                let length = read(&mut self.graph, *length, sites.len() as u64);
                Sym::Items(length, Rc::new(sites.iter().map(|site| self.load(site, read)).collect()))
            }
        }
    }

    /// An `int` may leave its narrowed range for a while inside a move, so those stay apart.
    fn is_packed(&self, row: &Row) -> bool {
        !self.target.is_split && !row.codec.is_narrowed && (1..=32).contains(&row.codec.bits())
    }

    fn chunk_fields(&self, fields: &[Field]) -> Vec<Field> {
        let bits = |field: Field| (0..field.bits as usize).map(move |bit| field.part(bit, 1));
        if self.target.is_split { fields.iter().copied().flat_map(bits).collect() } else { fields.to_vec() }
    }

    /// Adds the code for every field of `site` to `out`. Where the site is not `is_used`, they are 0.
    pub(super) fn store(
        &mut self,
        site: &Site,
        value: &Sym,
        is_used: Node,
        out: &mut Vec<(Field, Node)>,
    ) -> Lowering<()> {
        let nothing = Sym::Known(unmaze_lang::Value::None);
        let (is_present, inner) = value.optional();
        let (is_used, inner) = (self.graph.and(is_used, is_present), inner.unwrap_or(&nothing));
        let mut put = |lowerer: &mut Self, field: Field, code: Node| {
            out.push((field, lowerer.graph.select(is_used, code, FALSE)))
        };
        match site {
            Site::Scalar(field, codec) => out.push((*field, self.encode(codec, inner, is_used)?)),
            Site::Row(row) if self.is_packed(row) => {
                for (field, run) in row.runs.iter().zip(self.runs(row, inner)?) {
                    put(self, *field, run);
                }
            }
            Site::Row(row) => self.store(&row.apart(), inner, is_used, out)?,
            Site::Digits(field, digits) => {
                let mut code = FALSE;
                for ((codec, weight), item) in digits.weighted().zip(self.items(inner)?.1.iter()) {
                    let digit = self.encode(codec, item, TRUE)?;
                    let term = self.graph.with(Binary::Multiply, digit, weight as i64);
                    code = self.graph.binary(Binary::Add, code, term);
                }
                put(self, *field, code);
            }
            Site::Set(fields, domain) => {
                for (field, chunk) in self.chunk_fields(fields).into_iter().zip(self.chunks(inner, domain)?) {
                    put(self, field, chunk);
                }
            }
            Site::Optional(flag, site) => {
                put(self, *flag, TRUE);
                self.store(site, inner, is_used, out)?;
            }
            Site::Parts(sites) | Site::List(_, sites) => {
                let (length, items) = self.items(inner)?;
                if let Site::List(field, _) = site {
                    put(self, *field, length);
                }
                for (at, part) in sites.iter().enumerate() {
                    let is_past = if let Site::List(..) = site {
                        self.graph.with(Binary::AtMost, length, at as i64)
                    } else {
                        FALSE
                    };
                    let is_used = self.graph.select(is_past, FALSE, is_used);
                    self.store(part, items.get(at).unwrap_or(&nothing), is_used, out)?;
                }
            }
        }
        Ok(())
    }

    fn runs(&mut self, row: &Row, value: &Sym) -> Lowering<Vec<Node>> {
        if let Sym::Packed(own, runs) = value
            && own.codec == row.codec
        {
            return Ok(runs.to_vec());
        }
        let mut runs = vec![FALSE; row.runs.len()];
        for (at, item) in self.items(value)?.1.iter().enumerate().take(row.length) {
            let code = self.encode(&row.codec, item, TRUE)?;
            let code =
                self.graph.with(Binary::ShiftLeft, code, (at % row.per_run) as i64 * i64::from(row.codec.bits()));
            runs[at / row.per_run] = self.graph.or(runs[at / row.per_run], code);
        }
        Ok(runs)
    }

    /// Which run holds the element at `position`, and how far up in it.
    fn locate(&mut self, row: &Row, position: Node) -> (Node, Node) {
        let [run, place] = match row.runs.len() {
            1 => [FALSE, position],
            _ => [Binary::Divide, Binary::Remainder].map(|op| self.graph.with(op, position, row.per_run as i64)),
        };
        (run, self.graph.with(Binary::Multiply, place, row.codec.bits().into()))
    }

    pub(super) fn packed_element(&mut self, row: &Row, runs: &[Node], position: Node) -> Sym {
        let ((run, shift), bits) = (self.locate(row, position), row.codec.bits());
        let run = self.choose_node(run, runs);
        let code = match self.graph.value(shift).filter(|shift| (0..=64 - i64::from(bits)).contains(shift)) {
            Some(shift) => {
                self.graph.extract(run, shift as u32, bits, |part| row.has(part).then(|| row.codec.largest()))
            }
            None => {
                let shifted = self.graph.binary(Binary::ShiftRight, run, shift);
                self.graph.with(Binary::And, shifted, low_bits(bits) as i64)
            }
        };
        self.decode(&row.codec, code)
    }

    pub(super) fn with_packed_element(
        &mut self,
        row: &Row,
        runs: &[Node],
        position: Node,
        value: &Sym,
    ) -> Lowering<Vec<Node>> {
        let ((chosen, shift), mask) =
            (self.locate(row, position), self.graph.constant(low_bits(row.codec.bits()) as i64));
        let code = self.encode(&row.codec, value, TRUE)?;
        let code = self.graph.and(code, mask);
        let [mask, code] = [mask, code].map(|bits| self.graph.binary(Binary::ShiftLeft, bits, shift));
        let others = self.graph.with(Binary::Xor, mask, -1);
        let run = |(at, &run): (usize, &Node)| {
            let (is_it, kept) = (self.graph.with(Binary::Equal, chosen, at as i64), self.graph.and(run, others));
            let changed = self.graph.or(kept, code);
            self.graph.select(is_it, changed, run)
        };
        Ok(runs.iter().enumerate().map(run).collect())
    }

    /// The position of the first element of a one-run row that has `code`, and whether there is one, in a few words' work.
    pub(super) fn packed_position(&mut self, row: &Row, run: Node, code: Node) -> (Node, Node) {
        let bits = row.codec.bits();
        let lowest = (0..row.length as u32).fold(0i64, |all, at| all | 1 << (at * bits));
        let everywhere = self.graph.with(Binary::Multiply, code, lowest);
        let differences = self.graph.binary(Binary::Xor, run, everywhere);
        // Taking 1 from each element borrows first at the lowest that is 0.
        let (borrowed, inverse) =
            (self.graph.with(Binary::Subtract, differences, lowest), self.graph.with(Binary::Xor, differences, -1));
        let zeros = self.graph.and(borrowed, inverse);
        let zeros = self.graph.with(Binary::And, zeros, lowest << (bits - 1));
        let first = self.graph.add(Inst::TrailingZeros(zeros));
        let position = self.graph.with(Binary::Divide, first, bits.into());
        (self.graph.with(Binary::Min, position, row.length as i64 - 1), self.graph.with(Binary::NotEqual, zeros, 0))
    }

    /// The one of `options` that `index` points at.
    pub(super) fn choose_node(&mut self, index: Node, options: &[Node]) -> Node {
        if let Some(at) = self.graph.value(index) {
            return options.get(at as usize).copied().unwrap_or(FALSE);
        }
        let Some((&last, rest)) = options.split_last() else { return FALSE };
        rest.iter().enumerate().rev().fold(last, |later, (at, &option)| {
            let is_it = self.graph.with(Binary::Equal, index, at as i64);
            self.graph.select(is_it, option, later)
        })
    }
}
