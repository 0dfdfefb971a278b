//! Where each part of a state lies in its words.
//!
//! - A *field* is a run of bits inside one word.
//! - A scalar is stored as its *code*: its position in its domain, after `none` if it is optional.
//! - Bits that hold nothing are 0, so that equal states have equal words.

use unmaze_lang::{Domain, Kind, Model, Type, Value};

/// An `int` is first stored in fewer bits, but never fewer than this.
const NARROWEST_INT: u32 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Field {
    pub word: u32,
    pub shift: u32,
    pub bits: u32,
}

pub(crate) fn low_bits(count: u32) -> u64 {
    1u64.checked_shl(count).map_or(u64::MAX, |bit| bit - 1)
}

impl Field {
    pub fn get(self, state: &[u64]) -> u64 {
        state[self.word as usize] >> self.shift & low_bits(self.bits)
    }

    fn add(self, state: &mut [u64], code: u64) {
        state[self.word as usize] |= code << self.shift;
    }

    pub fn mask(self) -> u64 {
        low_bits(self.bits) << self.shift
    }

    /// The `index`th run of `bits` inside this field.
    pub fn part(self, index: usize, bits: u32) -> Field {
        Field { shift: self.shift + index as u32 * bits, bits, ..self }
    }
}

/// How scalars of one type are numbered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Codec {
    pub domain: Domain,
    pub is_optional: bool,
    /// Whether the type is `int`, and `domain` only the part of it that there is room for.
    pub is_narrowed: bool,
}

impl Codec {
    pub fn largest(&self) -> u64 {
        match self.domain.is_unbounded() {
            true => u64::MAX,
            false => (self.domain.count() + u64::from(self.is_optional)).saturating_sub(1),
        }
    }

    pub fn bits(&self) -> u32 {
        u64::BITS - self.largest().leading_zeros()
    }

    fn encode(&self, value: &Value) -> Option<u64> {
        let Value::Int(number) = value else { return Some(0) };
        Some(self.domain.position(*number)? + u64::from(self.is_optional))
    }

    fn decode(&self, code: u64) -> Value {
        code.checked_sub(self.is_optional.into()).map(|position| self.domain.member(position)).into()
    }
}

/// An array of scalars, packed at even spaces so that an index is a shift.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub codec: Codec,
    pub length: usize,
    /// Each holds `per_run` elements, but perhaps the last.
    pub runs: Vec<Field>,
    pub per_run: usize,
    pub is_permutation: bool,
}

impl Row {
    pub fn element(&self, index: usize) -> Field {
        self.runs[index / self.per_run].part(index % self.per_run, self.codec.bits())
    }

    /// The same elements, each a site of its own.
    pub fn apart(&self) -> Site {
        Site::Parts((0..self.length).map(|index| Site::Scalar(self.element(index), self.codec.clone())).collect())
    }
}

/// Where a value of some type lies.
#[derive(Clone, Debug)]
pub(crate) enum Site {
    Scalar(Field, Codec),
    Row(Row),
    /// A bit for each member of the domain, 64 to a field.
    Set(Vec<Field>, Domain),
    /// A flag and a value that is not a scalar.
    Optional(Field, Box<Site>),
    Parts(Vec<Site>),
    /// A length and as many sites as there may be elements.
    List(Field, Vec<Site>),
}

#[derive(Debug)]
pub(crate) struct Layout {
    /// One for each variable.
    pub sites: Vec<Site>,
    /// The bits taken in each word, from the lowest up.
    pub used: Vec<u32>,
    /// The bits of an `int`, where that is fewer than 64.
    pub narrow_ints: Option<u32>,
    ints: u32,
}

impl Layout {
    /// Gives every `int` its 64 bits.
    pub fn wide(model: &Model) -> Layout {
        Layout::with_ints(model, None)
    }

    /// Shrinks `int`s, to fit the state in one word if that can be done. A search that outgrows them starts again.
    pub fn narrow(model: &Model) -> Layout {
        let wide = Layout::wide(model);
        if wide.ints == 0 || wide.words() == 1 {
            return wide;
        }
        let spare = 64u32.saturating_sub(wide.bits() - 64 * wide.ints) / wide.ints;
        let narrow = Layout::with_ints(model, Some(if spare >= NARROWEST_INT { spare.min(63) } else { 32 }));
        if narrow.words() < wide.words() && narrow.pack(model.start()).is_some() { narrow } else { wide }
    }

    /// A site for a value that is not part of the state.
    pub fn site_of(ty: &Type) -> Site {
        Layout { sites: Vec::new(), used: vec![0], narrow_ints: None, ints: 0 }.place(ty)
    }

    fn with_ints(model: &Model, narrow_ints: Option<u32>) -> Layout {
        let mut layout = Layout { sites: Vec::new(), used: vec![0], narrow_ints, ints: 0 };
        layout.sites = model.variables.iter().map(|variable| layout.place(&variable.ty)).collect();
        layout
    }

    pub fn words(&self) -> usize {
        self.used.len()
    }

    pub fn bits(&self) -> u32 {
        self.used.iter().sum()
    }

    fn take(&mut self, bits: u32) -> Field {
        if bits == 0 {
            return Field { word: 0, shift: 0, bits };
        }
        let word = self.used.iter().position(|used| used + bits <= 64).unwrap_or_else(|| {
            self.used.push(0);
            self.used.len() - 1
        });
        self.used[word] += bits;
        Field { word: word as u32, shift: self.used[word] - bits, bits }
    }

    /// The codec for `count` values of `ty`, if it is a scalar or an optional one.
    fn codec(&mut self, ty: &Type, count: usize) -> Option<Codec> {
        let (mut domain, is_optional) = (ty.present().domain()?.clone(), matches!(ty, Type::Optional(_)));
        if is_optional && domain.count() == u64::MAX {
            return None;
        }
        let is_narrowed = domain.is_unbounded() && self.narrow_ints.is_some();
        if domain.is_unbounded() {
            self.ints += count as u32;
            if let Some(bits) = self.narrow_ints {
                domain = Domain::range(Kind::Int, -1 << (bits - 1), !(-1 << (bits - 1)));
            }
        }
        Some(Codec { domain, is_optional, is_narrowed })
    }

    fn place(&mut self, ty: &Type) -> Site {
        if let Some(codec) = self.codec(ty, 1) {
            return Site::Scalar(self.take(codec.bits()), codec);
        }
        match ty {
            Type::Optional(inner) => Site::Optional(self.take(1), Box::new(self.place(inner))),
            Type::Set(element) => {
                let domain = element.domain().cloned().unwrap_or_else(|| Domain::range(Kind::Int, 0, -1));
                let count = domain.count() as u32;
                Site::Set((0..count).step_by(64).map(|first| self.take((count - first).min(64))).collect(), domain)
            }
            Type::List(element, most) => Site::List(
                self.take(u64::BITS - most.leading_zeros()),
                (0..*most).map(|_| self.place(element)).collect(),
            ),
            Type::Array(array) if let Some(codec) = self.codec(&array.element, ty.parts().len()) => {
                let (length, bits) = (ty.parts().len(), codec.bits());
                let per_run = 64u32.checked_div(bits).map_or(length.max(1), |count| count as usize);
                let run = |first: usize| self.take((length - first).min(per_run) as u32 * bits);
                let runs = (0..length).step_by(per_run).map(run).collect();
                Site::Row(Row { codec, length, runs, per_run, is_permutation: array.is_permutation })
            }
            _ => Site::Parts(ty.parts().map(|part| self.place(part)).collect()),
        }
    }

    /// The words of a state, unless an `int` in it has outgrown its bits.
    pub fn pack(&self, state: &[Value]) -> Option<Vec<u64>> {
        let mut words = vec![0; self.words()];
        self.sites.iter().zip(state).try_for_each(|(site, value)| site.write(value, &mut words))?;
        Some(words)
    }

    pub fn unpack(&self, words: &[u64]) -> Vec<Value> {
        self.sites.iter().map(|site| site.read(words)).collect()
    }
}

impl Site {
    fn write(&self, value: &Value, words: &mut [u64]) -> Option<()> {
        let each = |sites: &[Site], words: &mut [u64]| {
            sites.iter().zip(value.items()).try_for_each(|(site, item)| site.write(item, words))
        };
        match self {
            Site::Scalar(field, codec) => field.add(words, codec.encode(value)?),
            Site::Row(row) => {
                for (index, item) in value.items().iter().enumerate() {
                    row.element(index).add(words, row.codec.encode(item)?);
                }
            }
            Site::Set(fields, domain) => {
                for &member in value.members() {
                    let position = domain.position(member)?;
                    fields[position as usize / 64].add(words, 1 << (position % 64));
                }
            }
            Site::Optional(_, _) if *value == Value::None => {}
            Site::Optional(flag, inner) => {
                flag.add(words, 1);
                inner.write(value, words)?;
            }
            Site::Parts(sites) => each(sites, words)?,
            Site::List(length, sites) => {
                length.add(words, value.items().len() as u64);
                each(sites, words)?;
            }
        }
        Some(())
    }

    fn read(&self, words: &[u64]) -> Value {
        let each = |sites: &[Site]| Value::list(sites.iter().map(|site| site.read(words)).collect());
        match self {
            Site::Scalar(field, codec) => codec.decode(field.get(words)),
            Site::Row(row) => {
                Value::list((0..row.length).map(|index| row.codec.decode(row.element(index).get(words))).collect())
            }
            Site::Set(fields, domain) => {
                let is_in = |position: &u64| fields[*position as usize / 64].get(words) >> (position % 64) & 1 == 1;
                Value::set((0..domain.count()).filter(is_in).map(|position| domain.member(position)).collect())
            }
            Site::Optional(flag, inner) if flag.get(words) == 1 => inner.read(words),
            Site::Optional(..) => Value::None,
            Site::Parts(sites) => each(sites),
            Site::List(length, sites) => each(&sites[..length.get(words) as usize]),
        }
    }
}
