//! unmaze

pub mod levels;
