//! The puzzle language of unmaze: syntax, types, diagnostics and the reference evaluator.
//!
//! This crate is a part of `unmaze`, and its interface changes with it.
//!
//! Each module uses only those before it: `limits`, `diagnostic`, `setting`, `data`, `types`, `syntax`, `view`, `tree`,
//! `eval`, `check`, `model`.
//!
//! ```
//! use unmaze_lang::{Model, MoveOutcome, Syntax, Value};
//!
//! let syntax = Syntax::parse("var n: 0..9 = 1\nmove double { n *= 2 }\ngoal n == 2").unwrap();
//! let model = Model::check(&syntax, &[]).unwrap();
//! assert_eq!(model.attempt(0, model.start()), Ok(MoveOutcome::Made { state: vec![Value::Int(2)], cost: 1 }));
//! ```

mod check;
mod data;
mod diagnostic;
mod eval;
#[cfg(test)]
mod highlighter_tests;
pub mod limits;
mod model;
mod setting;
mod syntax;
pub mod tree;
mod types;
mod view;

pub use data::{
    DIRECTIONS, Grid, GridShape, HOLE, Isometry, Legend, LegendEntry, Style, Symbols, Texts, Tiling, Value,
};
pub use diagnostic::{Diagnostic, Origin, Span, closest};
pub use eval::apply;
pub use model::{Model, MoveOutcome};
pub use setting::Setting;
pub use syntax::{KEYWORDS, Syntax};
pub use types::{Array, Domain, Enum, Kind, Record, Type};
pub use view::{Binding, COLOURS, DrawCommand, Figure, Input};
