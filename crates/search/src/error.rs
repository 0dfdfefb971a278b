//! The ways in which a search can fail. Reaching a limit is not one of them.

use crate::{Edges, Limit, Route, Space};
use std::path::PathBuf;
use std::{fmt, io};

/// What the search was asking of a state when the rules failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// [`Space::is_goal`].
    Goal,
    /// [`Space::moves`].
    Moves,
}

impl Stage {
    /// The first of `stages` in which the rules fail in `state`.
    #[doc(hidden)]
    pub fn failing(stages: &[Stage], space: &dyn Space, state: &[u64]) -> Option<Stage> {
        stages.iter().copied().find(|stage| match stage {
            Stage::Goal => space.is_goal(state).is_err(),
            Stage::Moves => space.moves(state, &mut Edges::default()).is_err(),
        })
    }
}

/// The nearest state in which the rules fail.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FaultSite {
    /// The first shortest route to such a state.
    pub route: Route,
    /// The state.
    pub state: Vec<u64>,
    /// What failed.
    pub stage: Stage,
}

/// Why a checkpoint was refused. The folder is left as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CheckpointProblem {
    /// Another run is using the folder.
    InUse,
    /// It was made for another model or other params.
    OtherPuzzle,
    /// It was made by a census and this is a search for solutions, or the reverse.
    OtherSearch,
    /// It has this version of the format, which this release does not read.
    Version(u32),
    /// A file is missing, cut short or changed.
    Damaged {
        /// The file's name.
        file: String,
        /// What is wrong with it.
        reason: &'static str,
    },
    /// This kind of search cannot be saved.
    Unsupported(&'static str),
}

/// A search could not give an answer.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The rules fail in a reachable state.
    Fault(FaultSite),
    /// A checkpoint cannot be used.
    Checkpoint {
        /// The checkpoint's folder.
        folder: PathBuf,
        /// Why not.
        problem: CheckpointProblem,
    },
    /// Reading or writing failed, as when the disk is full.
    Io {
        /// The file, or the folder of a temporary file.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
}

impl fmt::Display for CheckpointProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::InUse => write!(f, "another run is using it"),
            Self::OtherPuzzle => write!(f, "it was made for another model or other params"),
            Self::OtherSearch => write!(f, "it was made by another command: a census and a solve cannot share one"),
            Self::Version(version) => write!(f, "it has format version {version}, which this release does not read"),
            Self::Damaged { file, reason } => write!(f, "its file `{file}` is damaged: {reason}"),
            Self::Unsupported(what) => write!(f, "{what} cannot be saved"),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fault(site) => write!(f, "the rules fail after {} moves", site.route.moves.len()),
            Self::Checkpoint { folder, problem } => {
                write!(f, "cannot use the checkpoint in {}: {problem}", folder.display())
            }
            Self::Io { path, source } if source.kind() == io::ErrorKind::StorageFull => {
                write!(f, "the disk that holds {} is full; make room and run again", path.display())
            }
            Self::Io { path, source } => write!(f, "cannot read or write {}: {source}", path.display()),
        }
    }
}

impl std::error::Error for Error {}

/// Why a step of a search did not finish.
#[derive(Debug)]
pub enum Stop {
    /// A limit was reached.
    Limit(Limit),
    /// Something failed.
    Error(Box<Error>),
}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Stop {
        Stop::Limit(limit)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Stop {
        Stop::Error(Box::new(error))
    }
}

impl Stop {
    /// A limit is an outcome, and only the rest is an error.
    pub fn into_limit(self) -> Result<Limit, Error> {
        match self {
            Stop::Limit(limit) => Ok(limit),
            Stop::Error(error) => Err(*error),
        }
    }
}
