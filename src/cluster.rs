//! A census or a solution from several processes together.

use crate::error::{Error, ErrorKind, Result};
use crate::explore::{Census, census};
use crate::puzzle::Puzzle;
use crate::solve::Answer;
use unmaze_cluster::{Cluster, Error as Trouble, Terms};
use unmaze_compile::{Classes, Program};
use unmaze_search::{Error as SearchError, Options, Want};

impl Puzzle {
    /// What the processes must agree on. `command` names the search and its options, other than the limits.
    pub(crate) fn terms(&self, command: &str, options: &Options) -> Terms {
        let (limits, is_saved) = (&options.limits, options.checkpoint.is_some());
        Terms {
            release: env!("CARGO_PKG_VERSION").to_owned(),
            puzzle: self.identity(self.program()),
            question: format!("{command} {:?} {:?} {is_saved}", limits.max_length, limits.max_states),
        }
    }

    pub(crate) fn explore_across(&self, cluster: &mut Cluster, symmetry: bool, options: &Options) -> Result<Census> {
        if !symmetry {
            let (program, found) = self.across(options, |program, options| cluster.explore(program, options))?;
            return Ok(census(program, found));
        }
        let (program, found) = self.across(&self.options_for_classes(options)?, |program, options| {
            let classes = Classes::new(program);
            let found = cluster.explore(&classes, options);
            match &found {
                Err(Trouble::Search(SearchError::Fault(site))) => classes.explain(&site.state),
                _ => None,
            }
            .map_or(found.map(Ok), |asymmetry| Ok(Err(asymmetry)))
        })?;
        Ok(census(program, found.map_err(|asymmetry| self.rules().error(asymmetry.error))?))
    }

    pub(crate) fn solve_across(&self, cluster: &mut Cluster, counting: bool, options: &Options) -> Result<Answer<'_>> {
        self.require_goal()?;
        if self.obstacle()?.is_some() {
            return self.solve_with(Want::One, options);
        }
        let (program, found) = self.across(options, |program, options| cluster.solve(program, counting, options))?;
        self.answer(program, found)
    }

    fn across<T>(
        &self,
        options: &Options,
        mut run: impl FnMut(&Program, &Options) -> Result<T, Trouble>,
    ) -> Result<(&Program, T)> {
        // Each process starts with narrow states whatever its folder holds, or a kill could leave them disagreeing.
        let (unsaved, narrow) = (Options { checkpoint: None, ..options.clone() }, self.program());
        let (program, found) = self.search(&unsaved, |program, left| {
            let checkpoint = self.checkpoint(options, program, !std::ptr::eq(program, narrow));
            match run(program, &Options { checkpoint, ..left.clone() }) {
                Err(Trouble::Search(error)) => Err(error),
                other => Ok(other),
            }
        })?;
        Ok((program, found.map_err(|trouble| explained(&trouble, options))?))
    }
}

/// A cluster's error, with what may mend it.
pub(crate) fn explained(trouble: &Trouble, options: &Options) -> Error {
    let error = Error::new(ErrorKind::Cluster, trouble.to_string());
    let hint = match trouble {
        Trouble::Lost { .. } if options.checkpoint.is_some() => {
            "start every process again to go on from the checkpoint"
        }
        Trouble::Lost { .. } => "with `--checkpoint DIR`, the next run goes on from the last finished layer",
        Trouble::Missing { .. } => "start the same command on every host, or wait longer with `--patience`",
        Trouble::Uneven { .. } => "give each process the folder that it had before, or delete them all",
        Trouble::Weighted => "leave out `--hosts` or `--processes`",
        _ => return error,
    };
    error.hint(hint)
}
