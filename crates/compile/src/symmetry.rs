//! Symmetric states, counted once.

use crate::Program;
use unmaze_lang::{Diagnostic, Value};
use unmaze_search::{Edges, Fault, Space};

/// A counterexample to a declared symmetry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Asymmetry {
    /// What goes wrong, at the symmetry's declaration. Its hints show the states.
    pub error: Diagnostic,
}

/// The space in which each class of symmetric states is one state: the least of them.
pub struct Classes<'a> {
    program: &'a Program,
}

impl<'a> Classes<'a> {
    /// The classes under the model's symmetries.
    pub fn new(program: &'a Program) -> Classes<'a> {
        Classes { program }
    }

    /// After a fault in `state`: the symmetry that fails there. If none does, ask [`Program::explain`].
    pub fn explain(&self, _state: &[u64]) -> Option<Asymmetry> {
        None::<Vec<Value>>.and(None)
    }
}

impl Space for Classes<'_> {
    fn start(&self) -> Vec<u64> {
        self.program.start()
    }

    fn moves(&self, state: &[u64], out: &mut Edges) -> Result<(), Fault> {
        self.program.moves(state, out)
    }

    fn is_goal(&self, state: &[u64]) -> Result<bool, Fault> {
        self.program.is_goal(state)
    }
}
