//! Where one value lies, and how it is written there and read back.

use super::Field;
use unmaze_lang::{Domain, Type, Value};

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

    /// The number of codes, where that is small.
    pub fn base(&self) -> u64 {
        self.largest() + 1
    }

    pub fn bits(&self) -> u32 {
        u64::BITS - self.largest().leading_zeros()
    }

    /// Whether every value of `ty` has a code.
    pub fn holds(&self, ty: &Type) -> bool {
        (self.is_optional || !matches!(ty, Type::Optional(_)))
            && ty.present().domain().is_some_and(|domain| self.domain.covers(domain))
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

    /// Whether `field` is one of the elements.
    pub fn has(&self, field: Field) -> bool {
        let holds = |run: &Field| {
            run.word == field.word
                && field.mask() & !run.mask() == 0
                && (field.shift - run.shift).is_multiple_of(field.bits)
        };
        field.bits == self.codec.bits() && self.runs.iter().any(holds)
    }

    /// The same elements, each a site of its own.
    pub fn apart(&self) -> Site {
        Site::Parts((0..self.length).map(|index| Site::Scalar(self.element(index), self.codec.clone())).collect())
    }
}

/// A small record, whose fields' codes are the digits of one code. The first is the lowest.
#[derive(Clone, Debug)]
pub(crate) struct Digits(pub(super) Vec<Codec>);

impl Digits {
    pub fn largest(&self) -> u64 {
        self.0.iter().map(Codec::base).product::<u64>() - 1
    }

    /// Each field's codec, and what its code is multiplied by.
    pub fn weighted(&self) -> impl Iterator<Item = (&Codec, u64)> {
        self.0.iter().scan(1, |weight, codec| Some((codec, std::mem::replace(weight, *weight * codec.base()))))
    }
}

/// Where a value of some type lies.
#[derive(Clone, Debug)]
pub(crate) enum Site {
    Scalar(Field, Codec),
    Row(Row),
    Digits(Field, Digits),
    /// A bit for each member of the domain, 64 to a field.
    Set(Vec<Field>, Domain),
    /// A flag and a value that is not a scalar.
    Optional(Field, Box<Site>),
    Parts(Vec<Site>),
    /// A length and as many sites as there may be elements.
    List(Field, Vec<Site>),
}

impl Site {
    pub(super) fn write(&self, value: &Value, words: &mut [u64]) -> Option<()> {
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
            Site::Digits(field, digits) => {
                let term = |((codec, weight), item): ((&Codec, u64), _)| Some(codec.encode(item)? * weight);
                field.add(words, digits.weighted().zip(value.items()).map(term).sum::<Option<u64>>()?);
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

    /// Whether no permutation here has a code twice.
    pub(super) fn repeats_nothing(&self, words: &[u64]) -> bool {
        let each = |sites: &[Site]| sites.iter().all(|site| site.repeats_nothing(words));
        match self {
            Site::Row(row) if row.is_permutation => {
                let mut seen = hashbrown::HashSet::new();
                (0..row.length).all(|index| seen.insert(row.element(index).get(words)))
            }
            Site::Optional(flag, inner) => flag.get(words) == 0 || inner.repeats_nothing(words),
            Site::Parts(sites) => each(sites),
            Site::List(length, sites) => each(&sites[..length.get(words) as usize]),
            _ => true,
        }
    }

    pub(super) fn read(&self, words: &[u64]) -> Value {
        let each = |sites: &[Site]| Value::list(sites.iter().map(|site| site.read(words)).collect());
        match self {
            Site::Scalar(field, codec) => codec.decode(field.get(words)),
            Site::Row(row) => {
                Value::list((0..row.length).map(|index| row.codec.decode(row.element(index).get(words))).collect())
            }
            Site::Digits(field, digits) => {
                let item = |(codec, weight): (&Codec, u64)| codec.decode(field.get(words) / weight % codec.base());
                Value::list(digits.weighted().map(item).collect())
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
