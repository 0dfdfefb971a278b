//! The puzzle language of unmaze: syntax, types, diagnostics and the reference evaluator.
