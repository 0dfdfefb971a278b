//! unmaze
