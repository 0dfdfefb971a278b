//! The state graph, as columns of numbers.

use crate::state::State;
use crate::work::interruptibly;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use unmaze_core::json::StatusFields;

#[pyclass(frozen, module = "unmaze._native")]
pub struct Graph(pub unmaze::StateGraph);

fn column<'py>(py: Python<'py>, numbers: impl Iterator<Item = i64>) -> Bound<'py, PyBytes> {
    PyBytes::new(py, &numbers.flat_map(i64::to_ne_bytes).collect::<Vec<u8>>())
}

#[pymethods]
impl Graph {
    /// The status, and the limit if there was one.
    fn status(&self) -> (&'static str, Option<&'static str>) {
        let StatusFields { status, limit } = self.0.extent().into();
        (status, limit.map(unmaze::Limit::name))
    }

    fn state(&self, number: u32) -> PyResult<State> {
        let is_known = self.0.states().contains(&number);
        is_known.then(|| State(self.0.state(number))).ok_or_else(|| PyIndexError::new_err("there is no such state"))
    }

    fn find(&self, state: &State) -> Option<u32> {
        self.0.find(&state.0)
    }

    /// For each state: its distance from the start, and that to a goal within the graph or -1.
    fn state_columns<'py>(&self, py: Python<'py>) -> [Bound<'py, PyBytes>; 2] {
        let (graph, states) = (&self.0, || self.0.states());
        [
            column(py, states().map(|state| graph.depth(state) as i64)),
            column(py, states().map(|state| graph.to_goal(state).map_or(-1, |length| length as i64))),
        ]
    }

    /// For each state, a byte for whether it is a goal, and for whether it is proved to be a trap.
    fn state_flags<'py>(&self, py: Python<'py>) -> [Bound<'py, PyBytes>; 2] {
        [unmaze::StateGraph::is_goal, unmaze::StateGraph::is_trap]
            .map(|has| PyBytes::new(py, &self.0.states().map(|state| has(&self.0, state).into()).collect::<Vec<u8>>()))
    }

    /// For each move: its source, its target and its cost.
    fn move_columns<'py>(&self, py: Python<'py>) -> [Bound<'py, PyBytes>; 3] {
        [0, 1, 2].map(|at| column(py, self.0.links().map(|(from, link)| [from, link.to, link.cost][at].into())))
    }

    fn labels(&self, py: Python) -> PyResult<Vec<String>> {
        interruptibly(py, || {
            let mut labels = Vec::new();
            for from in self.0.states() {
                let state = self.0.state(from);
                for link in self.0.links_from(from) {
                    labels.push(self.0.label(&state, link.id)?);
                }
            }
            Ok(labels)
        })
    }
}
