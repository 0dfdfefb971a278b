//! Types, and the order of the values of a finite type.
//!
//! | Word | Meaning |
//! |---|---|
//! | scalar | A value that is one `i64`: a truth value, number, enum value, cell or text |
//! | finite | Has a [count](Type::count), so that each value has a [position](Type::position) |
//! | accepts | May be given a value of another type, perhaps after a check at run time |
//! | covers | Needs no such check |

mod domain;
mod format;
mod subtyping;

use crate::data::{GridShape, Style, Tiling, Value};
pub use domain::{Domain, Enum, Kind};
use std::sync::{Arc, LazyLock};

/// The type of a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// A truth value, number, enum value, cell or text.
    Scalar(Domain),
    /// A value or `none`.
    Optional(Arc<Type>),
    /// One element for each value of a finite type.
    Array(Arc<Array>),
    /// Elements numbered from 0, and their maximum number.
    List(Arc<Type>, u64),
    /// A set of scalars.
    Set(Arc<Type>),
    /// Named fields.
    Record(Arc<Record>),
    /// A drawn grid.
    Grid(Style, GridShape),
    /// The unit type, which statements have.
    Nothing,
    /// The element type of `none`, `[]` and `{}`, and the type of an erroneous expression. Every type accepts it.
    Unknown,
}

/// The parts of an array type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    /// What it is indexed by.
    pub index: Type,
    /// What it holds.
    pub element: Type,
    /// Whether it holds each value of `element` once.
    pub is_permutation: bool,
}

/// The parts of a record type.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Record {
    /// The record's name.
    pub name: String,
    /// Its fields, in order.
    pub fields: Vec<(String, Type)>,
}

static OFFSET: LazyLock<Type> = LazyLock::new(|| Type::record("Offset", [("rows", Type::INT), ("columns", Type::INT)]));

/// Its fields are in the order in which `data/drawing/graph.rs` fills them.
static GRAPH: LazyLock<Type> = LazyLock::new(|| {
    let words = Type::list(Type::TEXT);
    let arc =
        [("from", Type::TEXT), ("to", Type::TEXT), ("link", Type::INT), ("back", Type::BOOL), ("notes", words.clone())];
    let fact = Type::record("Fact", [("name", Type::TEXT), ("words", words)]);
    let arcs = Type::list(Type::record("Arc", arc));
    Type::record("Graph", [("places", Type::set(Type::TEXT)), ("arcs", arcs), ("facts", Type::list(fact))])
});

impl Type {
    /// `bool`.
    pub const BOOL: Type = Type::Scalar(Domain { kind: Kind::Bool, low: 0, high: 1, listed: None });
    /// `int`.
    pub const INT: Type = Type::Scalar(Domain { kind: Kind::Int, low: i64::MIN, high: i64::MAX, listed: None });
    /// `text`.
    pub const TEXT: Type = Type::Scalar(Domain { kind: Kind::Text, low: i64::MIN, high: i64::MAX, listed: None });

    /// `low..high`.
    pub fn range(low: i64, high: i64) -> Type {
        Type::Scalar(Domain::range(Kind::Int, low, high))
    }

    /// Every scalar of a kind.
    pub fn whole(kind: Kind) -> Type {
        Type::Scalar(Domain::whole(kind))
    }

    pub(crate) fn dir() -> Type {
        Type::Scalar(Domain::range(Kind::direction(), 0, 3))
    }

    /// The directions of the sides of a tiling's cells.
    pub(crate) fn sides(tiling: Tiling) -> Type {
        Type::Scalar(Domain::range(Kind::direction(), tiling.sides().start as i64, tiling.sides().end as i64 - 1))
    }

    pub(crate) fn offset() -> Type {
        OFFSET.clone()
    }

    /// The type of a `value` that was drawn in this `style`.
    pub(crate) fn of_drawing(style: Style, value: &Value) -> Type {
        if let Value::Grid(grid) = value { Type::Grid(style, grid.shape) } else { GRAPH.clone() }
    }

    /// Whether this is the type of a drawn `graph`.
    pub fn is_graph(&self) -> bool {
        *self == *GRAPH
    }

    pub(crate) fn array(index: Type, element: Type) -> Type {
        Type::Array(Arc::new(Array { index, element, is_permutation: false }))
    }

    /// The type of an array literal with `length` elements.
    pub(crate) fn array_of_length(length: usize, element: Type) -> Type {
        Type::array(Type::range(0, length as i64 - 1), element)
    }

    /// A list of any length.
    pub fn list(element: Type) -> Type {
        Type::List(Arc::new(element), u64::MAX)
    }

    pub(crate) fn set(element: Type) -> Type {
        Type::Set(Arc::new(element))
    }

    pub(crate) fn record<const N: usize>(name: &str, fields: [(&str, Type); N]) -> Type {
        let fields = fields.into_iter().map(|(name, ty)| (name.to_owned(), ty)).collect();
        Type::Record(Arc::new(Record { name: name.to_owned(), fields }))
    }

    pub(crate) fn optional(self) -> Type {
        if let Type::Optional(_) = self { self } else { Type::Optional(Arc::new(self)) }
    }

    /// `T` for `T?`, and any other type itself.
    pub fn present(&self) -> &Type {
        if let Type::Optional(inner) = self { inner } else { self }
    }

    /// The domain of a scalar type.
    pub fn domain(&self) -> Option<&Domain> {
        if let Type::Scalar(domain) = self { Some(domain) } else { None }
    }

    /// The kind of a scalar type.
    pub fn kind(&self) -> Option<&Kind> {
        self.domain().map(|domain| &domain.kind)
    }

    /// What an array, list or set holds.
    pub fn element(&self) -> Option<&Type> {
        match self {
            Type::Array(array) => Some(&array.element),
            Type::List(element, _) | Type::Set(element) => Some(element),
            _ => None,
        }
    }

    /// The types of the parts of an array or a record, in order.
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = &Type> + ExactSizeIterator {
        let count = match self {
            Type::Array(array) => array.index.count().unwrap_or(0) as usize,
            Type::Record(record) => record.fields.len(),
            _ => 0,
        };
        (0..count).map(move |position| self.part(position))
    }

    /// The type of the part at `position` of an array, list or record.
    pub fn part(&self, position: usize) -> &Type {
        match self {
            Type::Record(record) => &record.fields[position].1,
            _ => self.element().unwrap_or(&Type::Unknown),
        }
    }

    /// The number of values, if the type is finite. It saturates at `u64::MAX`.
    pub fn count(&self) -> Option<u64> {
        let power = |base: u64, exponent: u64| base.saturating_pow(exponent.min(64) as u32);
        match self {
            Type::Scalar(domain) => (!domain.is_unbounded()).then(|| domain.count()),
            Type::Optional(inner) => Some(inner.count()?.saturating_add(1)),
            Type::Array(array) if !array.is_permutation => Some(power(array.element.count()?, array.index.count()?)),
            Type::Set(element) => Some(power(2, element.count()?)),
            Type::Record(_) => self.parts().try_fold(1u64, |product, part| Some(product.saturating_mul(part.count()?))),
            _ => None,
        }
    }

    /// The value at `position`, which is below [`Type::count`]. `none` is first; a leftmost part changes slowest.
    pub fn value_at(&self, mut position: u64) -> Value {
        match self {
            Type::Scalar(domain) => Value::Int(domain.member(position)),
            Type::Optional(inner) if position > 0 => inner.value_at(position - 1),
            Type::Set(element) => {
                let chosen = (0..64).filter(|bit| position >> bit & 1 == 1);
                Value::set(chosen.map(|bit| element.value_at(bit).int()).collect())
            }
            Type::Array(_) | Type::Record(_) => {
                let digit = |part: &Type| {
                    let base = part.count().unwrap_or(1).max(1);
                    let value = part.value_at(position % base);
                    position /= base;
                    value
                };
                let mut parts: Vec<Value> = self.parts().rev().map(digit).collect();
                parts.reverse();
                Value::list(parts)
            }
            _ => Value::None,
        }
    }

    /// The inverse of [`Type::value_at`], or nothing if `value` is not of this type.
    pub fn position(&self, value: &Value) -> Option<u64> {
        match (self, value) {
            (Type::Scalar(domain), Value::Int(number)) => domain.position(*number),
            (Type::Optional(_), Value::None) => Some(0),
            (Type::Optional(inner), _) => Some(inner.position(value)? + 1),
            (Type::Set(element), Value::Set(members)) => {
                members.iter().try_fold(0, |bits, member| Some(bits | 1 << element.domain()?.position(*member)?))
            }
            (Type::Array(_) | Type::Record(_), Value::List(items)) if items.len() == self.parts().len() => {
                let mut digits = self.parts().zip(items.iter());
                digits.try_fold(0, |number, (part, item)| Some(number * part.count()? + part.position(item)?))
            }
            _ => None,
        }
    }

    /// Every value of a finite type, in order.
    pub fn values(&self) -> impl Iterator<Item = Value> + '_ {
        (0..self.count().unwrap_or(0)).map(|position| self.value_at(position))
    }

    /// About how many bits a value takes in a state, or nothing if no state can hold one.
    pub fn bits(&self) -> Option<u64> {
        let repeated = |element: &Type, times: u64| Some(element.bits()?.max(1).saturating_mul(times));
        match self {
            Type::Scalar(domain) if domain.kind == Kind::Text && domain.is_unbounded() => None,
            Type::Scalar(domain) => Some(domain.bits().into()),
            Type::Optional(inner) => Some(inner.bits()?.saturating_add(1)),
            Type::Array(array) => repeated(&array.element, array.index.count()?),
            Type::List(element, max) if *max < u64::MAX => repeated(element, *max),
            Type::Set(element) => element.count(),
            Type::Record(_) => self.parts().try_fold(0u64, |sum, part| Some(sum.saturating_add(part.bits()?.max(1)))),
            _ => None,
        }
    }

    /// Whether this is a permutation or has one inside it.
    pub fn has_permutation(&self) -> bool {
        match self {
            Type::Array(array) => array.is_permutation || array.element.has_permutation(),
            Type::Optional(inner) | Type::List(inner, _) => inner.has_permutation(),
            _ => self.parts().any(Type::has_permutation),
        }
    }

    pub(crate) fn size(&self) -> TypeSize {
        let combine = |a: TypeSize, b: TypeSize| TypeSize {
            scalars: a.scalars.saturating_add(b.scalars),
            depth: a.depth.max(b.depth),
            parts: a.parts + b.parts,
        };
        let inner = match self {
            Type::Array(array) => {
                let element = array.element.size();
                let scalars = element.scalars.saturating_mul(array.index.count().unwrap_or(u64::MAX));
                TypeSize { scalars, ..combine(element, array.index.size()) }
            }
            Type::Optional(inner) | Type::List(inner, _) => inner.size(),
            _ => self.parts().map(Type::size).fold(TypeSize::default(), combine),
        };
        TypeSize { scalars: inner.scalars.max(1), depth: inner.depth + 1, parts: inner.parts + 1 }
    }
}

impl Style {
    /// The type of what a grid of this style has in a cell.
    pub fn symbol(self) -> Type {
        if self == Style::Numbers { Type::INT } else { Type::TEXT }
    }
}

/// How large a type is.
#[derive(Clone, Copy, Default)]
pub(crate) struct TypeSize {
    /// The scalars in a value, not counting those in lists and sets.
    pub scalars: u64,
    pub depth: usize,
    /// Its nodes, with every named type expanded. This bounds every traversal of it.
    pub parts: u64,
}
