//! Ties a checkpoint to the puzzle that it is of.

use crate::puzzle::Puzzle;
use std::fmt::Write;
use unmaze_compile::Program;
use unmaze_search::{Checkpoint, Options};

/// Where a search goes that has begun again with wider states.
const WIDE: &str = "wide";

impl Puzzle {
    /// The caller's checkpoint, made particular to this release, model and params, and to how `program` packs states.
    pub(crate) fn checkpoint(&self, options: &Options, program: &Program, is_wide: bool) -> Option<Checkpoint> {
        let Checkpoint { mut folder, mut identity } = options.checkpoint.clone()?;
        identity += &self.identity(program);
        folder.extend(is_wide.then_some(WIDE));
        Some(Checkpoint { folder, identity })
    }

    /// Text that differs whenever the release, the model, the params or the packing of states does.
    pub(crate) fn identity(&self, program: &Program) -> String {
        let (model, release, mut identity) = (self.model(), env!("CARGO_PKG_VERSION"), String::new());
        let _ =
            writeln!(identity, "unmaze {release}, {} bits, from {:x?}", program.bits(), program.pack(model.start()));
        // Values, not settings, so that it does not matter how they were written.
        for (param, value) in model.constants.iter().zip(model.values()).filter(|(constant, _)| constant.is_param) {
            let _ = writeln!(identity, "{} = {value:?}", param.name);
        }
        self.rules().syntax().source().lines().for_each(|line| _ = writeln!(identity, "{line}"));
        identity
    }
}

/// Whether an earlier run found that the states must be wider.
pub(crate) fn was_widened(options: &Options) -> bool {
    options.checkpoint.as_ref().is_some_and(|checkpoint| checkpoint.folder.join(WIDE).is_dir())
}
