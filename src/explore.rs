//! Every reachable state, counted by distance.

use crate::error::{Error, Result};
use crate::puzzle::Puzzle;
use unmaze_compile::{Classes, Program};
use unmaze_search::{Extent, Layer, Limits, Options};

/// What [`Puzzle::explore`] counted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// Whether this is every reachable state.
    pub extent: Extent,
    /// The number of states.
    pub states: u64,
    /// The distance of the farthest of them.
    pub radius: u64,
    /// The distances that have any states, nearest first.
    pub layers: Vec<Layer>,
    /// Some of the farthest states, as `name = value` for each variable.
    pub farthest: Vec<String>,
    /// How the search was done, and why.
    pub(crate) notes: Vec<String>,
}

impl Puzzle {
    /// Counts the reachable states by their distance from the start. It goes on through goals.
    pub fn explore(&self, limits: &Limits) -> Result<Census> {
        self.explore_with(&limits.clone().into())
    }

    pub(crate) fn explore_with(&self, options: &Options) -> Result<Census> {
        let (program, found) = self.search(options, |program, options| unmaze_search::explore(program, options))?;
        Ok(census(program, found))
    }

    /// Counts each class of symmetric states once.
    pub(crate) fn explore_classes(&self, options: &Options) -> Result<Census> {
        let options = self.options_for_classes(options)?;
        let (program, found) = self.search(&options, |program, options| {
            let classes = Classes::new(program);
            match unmaze_search::explore(&classes, options) {
                Err(unmaze_search::Error::Fault(site)) => {
                    classes.explain(&site.state).map(Err).ok_or(unmaze_search::Error::Fault(site))
                }
                other => other.map(Ok),
            }
        })?;
        Ok(census(program, found.map_err(|asymmetry| self.rules().error(asymmetry.error))?))
    }

    pub(crate) fn options_for_classes(&self, options: &Options) -> Result<Options> {
        if self.model().symmetries.is_empty() {
            let error = Error::input(format!("{} declares no `symmetry`", self.rules().file()));
            return Err(error.hint("leave out `--symmetry`, or see `unmaze show hanoi` for a model that has one"));
        }
        let mut options = options.clone();
        options.checkpoint.iter_mut().for_each(|checkpoint| checkpoint.identity += "classes of symmetric states\n");
        Ok(options)
    }
}

/// Puts a search's census into the model's words.
pub(crate) fn census(program: &Program, found: unmaze_search::Census) -> Census {
    Census {
        extent: found.extent,
        states: found.states,
        radius: found.radius(),
        farthest: found.farthest.iter().map(|state| program.model().describe(&program.unpack(state))).collect(),
        layers: found.layers,
        notes: [program.notes(), found.notes].concat(),
    }
}
