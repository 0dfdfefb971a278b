//! Ties a checkpoint to the puzzle that it is of.

use super::Puzzle;
use std::fmt::Write;
use unmaze_compile::Program;
use unmaze_search::{Checkpoint, Options};

/// Where a search goes that has begun again with wider states.
const WIDE: &str = "wide";

impl Puzzle {
    /// The caller's checkpoint, made particular to this release, model and params, and to how `program` packs states.
    pub(crate) fn checkpoint(&self, options: &Options, program: &Program) -> Option<Checkpoint> {
        let Checkpoint { mut folder, mut identity } = options.checkpoint.clone()?;
        identity += &self.identity(program);
        folder.extend(self.is_wide(program).then_some(WIDE));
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

/// Whether an earlier run in one process found that the states must be wider.
///
/// A cluster leaves only folders there. Its processes all start narrow, or a kill could leave them disagreeing.
pub(super) fn was_widened(options: &Options) -> bool {
    let entries = options.checkpoint.as_ref().and_then(|checkpoint| checkpoint.folder.join(WIDE).read_dir().ok());
    entries.into_iter().flatten().flatten().any(|entry| entry.path().is_file())
}
