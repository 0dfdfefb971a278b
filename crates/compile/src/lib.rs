//! The compiler of unmaze: packed states and native moves.
