//! From the library's errors to Python's exceptions.

use pyo3::prelude::*;
use pythonize::pythonize;
use unmaze::{Error, ErrorKind};

pub fn exception(py: Python, error: &Error) -> PyErr {
    let kind = match error.kind() {
        ErrorKind::UnknownPuzzle => "unknown_puzzle",
        ErrorKind::Model => "model",
        ErrorKind::Run => "run",
        ErrorKind::Io(_) => "io",
        ErrorKind::Limit(_) => "limit",
        _ => "input",
    };
    let make = || {
        let arguments = (error.report().trim_end().to_owned(), kind, pythonize(py, error.mistakes())?);
        py.import("unmaze._errors")?.call_method1("from_native", arguments)
    };
    make().map_or_else(|failure| failure, PyErr::from_value)
}

pub trait OrRaise<T> {
    fn or_raise(self, py: Python) -> PyResult<T>;
}

impl<T> OrRaise<T> for unmaze::Result<T> {
    fn or_raise(self, py: Python) -> PyResult<T> {
        self.map_err(|error| exception(py, &error))
    }
}
