//! Scalars. Each is an `i64`; its [`Kind`] says what the number means, and its [`Domain`] which numbers may occur.

use crate::data::{DIRECTIONS, GridShape};
use std::sync::{Arc, LazyLock};

/// A named list of values, numbered from 0.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Enum {
    /// The enum's name.
    pub name: String,
    /// The name of each value.
    pub names: Vec<String>,
    /// What each value is shown as.
    pub labels: Vec<String>,
}

static DIRECTION: LazyLock<Arc<Enum>> = LazyLock::new(|| {
    let names: Vec<String> = DIRECTIONS.iter().map(|(name, ..)| (*name).to_owned()).collect();
    let labels = names.iter().map(|name| name.replace('_', "-")).collect();
    Arc::new(Enum { name: "Dir".to_owned(), names, labels })
});

/// What a scalar's number means.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// 0 is false and 1 is true.
    Bool,
    /// The number itself.
    Int,
    /// A position among the enum's values.
    Enum(Arc<Enum>),
    /// A position in a grid of this shape, in reading order from 0.
    Cell(GridShape),
    /// A key into the model's [`Texts`](crate::Texts).
    Text,
}

impl Kind {
    /// The kind of the built-in directions.
    pub fn direction() -> Kind {
        Kind::Enum(DIRECTION.clone())
    }

    /// Whether this is the kind of the built-in directions.
    pub fn is_direction(&self) -> bool {
        matches!(self, Kind::Enum(values) if Arc::ptr_eq(values, &DIRECTION))
    }
}

/// A set of scalars of one kind, in ascending order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Domain {
    /// What the numbers mean.
    pub kind: Kind,
    /// The least member.
    pub low: i64,
    /// The greatest member; below `low` if there is none.
    pub high: i64,
    /// The members, if there are gaps between them.
    pub listed: Option<Arc<Vec<i64>>>,
}

impl Domain {
    /// The numbers from `low` to `high`.
    pub fn range(kind: Kind, low: i64, high: i64) -> Domain {
        let (low, high) = if low <= high { (low, high) } else { (0, -1) };
        Domain { kind, low, high, listed: None }
    }

    /// Every scalar of a kind.
    pub fn whole(kind: Kind) -> Domain {
        let (low, high) = match &kind {
            Kind::Bool => (0, 1),
            Kind::Int | Kind::Text => (i64::MIN, i64::MAX),
            Kind::Enum(values) => (0, values.names.len() as i64 - 1),
            Kind::Cell(shape) => (0, shape.area() - 1),
        };
        Domain::range(kind, low, high)
    }

    /// The given members, which ascend.
    pub fn of(kind: Kind, members: Arc<Vec<i64>>) -> Domain {
        let (Some(&low), Some(&high)) = (members.first(), members.last()) else { return Domain::range(kind, 0, -1) };
        let has_gaps = high.abs_diff(low) != members.len() as u64 - 1;
        Domain { kind, low, high, listed: has_gaps.then_some(members) }
    }

    /// Whether this is all of `int` or of `text`.
    pub fn is_unbounded(&self) -> bool {
        self.listed.is_none() && (self.low, self.high) == (i64::MIN, i64::MAX)
    }

    /// The number of members, or `u64::MAX` for all of `int`.
    #[inline]
    pub fn count(&self) -> u64 {
        match &self.listed {
            Some(members) => members.len() as u64,
            None if self.low > self.high => 0,
            None => self.high.abs_diff(self.low).saturating_add(1),
        }
    }

    /// The bits that a member's position takes.
    pub fn bits(&self) -> u32 {
        u64::BITS - self.count().saturating_sub(1).leading_zeros()
    }

    /// How many members are below `value`, if it is one.
    #[inline]
    pub fn position(&self, value: i64) -> Option<u64> {
        match &self.listed {
            Some(members) => members.binary_search(&value).ok().map(|position| position as u64),
            None => (self.low..=self.high).contains(&value).then(|| value.abs_diff(self.low)),
        }
    }

    /// Whether `value` is a member.
    pub fn contains(&self, value: i64) -> bool {
        self.position(value).is_some()
    }

    /// The member at `position`, which is below [`Domain::count`].
    pub fn member(&self, position: u64) -> i64 {
        self.listed.as_ref().map_or(self.low.wrapping_add_unsigned(position), |members| members[position as usize])
    }

    /// The least member that is not below `value`.
    pub(crate) fn first_at_least(&self, value: i64) -> Option<i64> {
        match &self.listed {
            Some(members) => members.get(members.partition_point(|&member| member < value)).copied(),
            None => Some(value.max(self.low)).filter(|&first| first <= self.high),
        }
    }

    /// The members, in order.
    pub fn members(&self) -> impl Iterator<Item = i64> + '_ {
        (0..self.count()).map(|position| self.member(position))
    }

    /// Whether every member of `other` is one of these.
    pub fn covers(&self, other: &Domain) -> bool {
        let spans = other.count() == 0 || self.low <= other.low && other.high <= self.high;
        let is_same = matches!((&self.listed, &other.listed), (Some(a), Some(b)) if a == b);
        let has_all = || other.count() <= self.count() && other.members().all(|member| self.contains(member));
        spans && (self.listed.is_none() || is_same || has_all())
    }

    /// A domain that covers both: one of the two, else the range that spans them.
    pub fn join(&self, other: &Domain) -> Domain {
        match &self.kind {
            _ if self.covers(other) => self.clone(),
            _ if other.covers(self) => other.clone(),
            Kind::Int => Domain::range(Kind::Int, self.low.min(other.low), self.high.max(other.high)),
            kind => Domain::whole(kind.clone()),
        }
    }
}
