//! States and moves. A program may make millions, so these classes have no layer of Python over them.

use crate::errors::OrRaise;
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pythonize::pythonize;

/// A position of a puzzle. `state["name"]` is the value of a variable, and `dict(state)` has them all.
#[pyclass(frozen, eq, hash, module = "unmaze")]
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct State(pub unmaze::State);

#[pymethods]
impl State {
    /// Whether the puzzle is solved here.
    #[getter]
    fn is_goal(&self, py: Python) -> PyResult<bool> {
        self.0.is_goal().or_raise(py)
    }

    /// The available moves, in the model's order.
    fn moves(&self, py: Python) -> PyResult<Vec<Move>> {
        Ok(self.0.moves().or_raise(py)?.into_iter().map(Move::from).collect())
    }

    /// The names of the variables.
    fn keys(&self) -> Vec<&str> {
        self.0.puzzle().model().variables.iter().map(|variable| variable.name.as_str()).collect()
    }

    /// Its picture.
    fn svg(&self, py: Python) -> PyResult<String> {
        unmaze::draw(&self.0).or_raise(py)
    }

    fn _repr_svg_(&self, py: Python) -> PyResult<String> {
        self.svg(py)
    }

    fn __getitem__<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        let model = self.0.puzzle().model();
        let found = model.variables.iter().zip(self.0.values()).find(|(variable, _)| variable.name == name);
        let (variable, value) = found.ok_or_else(|| PyKeyError::new_err(name.to_owned()))?;
        Ok(pythonize(py, &unmaze_core::json::value(model, value, &variable.ty))?)
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, pyo3::types::PyIterator>> {
        self.keys().into_pyobject(py)?.try_iter()
    }

    fn __copy__(own: Py<Self>) -> Py<Self> {
        own
    }

    fn __deepcopy__(own: Py<Self>, _memo: &Bound<PyAny>) -> Py<Self> {
        own
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }
}

/// A move that is available in some state.
#[pyclass(frozen, eq, hash, get_all, module = "unmaze")]
#[derive(PartialEq, Eq, Hash)]
pub struct Move {
    /// What routes call it.
    label: String,
    /// How the model tells it to a person, if it says.
    wording: Option<String>,
    /// What it adds to the length of a route.
    cost: u32,
    /// The state after it.
    to: State,
}

#[pymethods]
impl Move {
    fn __repr__(&self) -> String {
        format!("Move({:?}, to={})", self.label, self.to.__repr__())
    }
}

impl From<unmaze::Move> for Move {
    fn from(unmaze::Move { label, wording, cost, to, .. }: unmaze::Move) -> Move {
        Move { label, wording, cost, to: State(to) }
    }
}
