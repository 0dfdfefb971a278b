//! Keeping JSON small, and knowing its size while it is built.

use serde::{Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};
use std::collections::HashMap;
use std::hash::Hash;
use unmaze_render::{Bounds, Point};

/// A number rounded to two decimal places. It serializes with no more digits than it needs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rounded {
    hundredths: i64,
}

impl From<f64> for Rounded {
    fn from(number: f64) -> Rounded {
        Rounded { hundredths: (number * 100.0).round() as i64 }
    }
}

impl Serialize for Rounded {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if self.hundredths % 100 == 0 {
            out.serialize_i64(self.hundredths / 100)
        } else {
            out.serialize_f64(self.hundredths as f64 / 100.0)
        }
    }
}

/// Left, top, width and height.
pub type Rect = [Rounded; 4];

pub fn rect(bounds: Bounds) -> Rect {
    [bounds.min.x, bounds.min.y, bounds.size().x, bounds.size().y].map(Rounded::from)
}

pub fn point(Point { x, y }: Point) -> [Rounded; 2] {
    [x.into(), y.into()]
}

/// An array whose items are serialized as they are pushed.
#[derive(Default, Serialize)]
#[serde(transparent)]
pub struct JsonArray {
    items: Vec<Box<RawValue>>,
    #[serde(skip)]
    bytes: usize,
}

impl JsonArray {
    pub fn push(&mut self, item: &impl Serialize) {
        let item = to_raw_value(item).expect("every map has strings for keys");
        self.bytes += item.get().len() + ",".len();
        self.items.push(item);
    }

    /// The size of its JSON.
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

/// An array with one item for each distinct key.
#[derive(Serialize)]
#[serde(transparent)]
pub struct Interner<K> {
    pub items: JsonArray,
    #[serde(skip)]
    indices: HashMap<K, usize>,
}

impl<K> Default for Interner<K> {
    fn default() -> Self {
        Interner { items: JsonArray::default(), indices: HashMap::new() }
    }
}

impl<K: Hash + Eq> Interner<K> {
    /// The index of the key's item, which `make` gives if the key is new.
    pub fn intern<T: Serialize>(&mut self, key: K, make: impl FnOnce(&K) -> T) -> usize {
        let next = self.indices.len();
        *self.indices.entry(key).or_insert_with_key(|key| {
            self.items.push(&make(key));
            next
        })
    }
}
