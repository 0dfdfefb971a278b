//! The module `unmaze._native`: the typed library, with answers as plain dicts. `python/unmaze` gives them their classes.

mod errors;
mod graph;
mod puzzle;
mod rules;
mod state;
mod work;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;
    use std::ffi::OsString;

    #[pymodule_export]
    use crate::{graph::Graph, puzzle::Puzzle, rules::Levels, rules::Rules, state::Move, state::State};

    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const version: &str = env!("CARGO_PKG_VERSION");

    /// The names of the models that come with unmaze.
    #[pyfunction]
    fn bundled_names() -> Vec<&'static str> {
        unmaze::bundled_names().collect()
    }

    /// Runs the `unmaze` command, and gives its exit status.
    #[pyfunction]
    fn run_command(py: Python, launcher: (OsString, Vec<OsString>), arguments: Vec<OsString>) -> u8 {
        py.detach(|| unmaze::cli::run_hosted(unmaze::cli::Hosted { launcher, arguments }))
    }
}
