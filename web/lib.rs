//! The files of this folder, embedded. It is a package so that `cargo package` can reach them.
//!
//! This crate is a part of `unmaze`, and its interface changes with it.

macro_rules! embedded {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!($name))),*] };
}

/// The name and text of each file.
type Files = &'static [(&'static str, &'static str)];

/// The modules that play a puzzle, each after those that it imports.
pub const PLAYER: Files = embedded![
    "dom.js",
    "geometry.js",
    "positions.js",
    "sprites.js",
    "board.js",
    "overlay.js",
    "strokes.js",
    "gestures.js",
    "walking.js",
    "game.js",
    "move-list.js",
    "next-move.js",
    "route.js",
    "solver.js",
    "timeline.js",
    "player.js"
];
/// Their styles.
pub const PLAYER_STYLE: Files = embedded!["player.css"];
/// What only the exported page has.
pub const EXPORTED: Files = embedded![
    "storage.js",
    "messages.js",
    "engine-worker.js",
    "engine-pool.js",
    "draft-engine.js",
    "table-engine.js",
    "exported.js"
];
/// What only the workbench has.
const WORKBENCH: Files = embedded![
    "api.js",
    "cells.js",
    "design.css",
    "design.js",
    "draft-engine.js",
    "drafts.js",
    "editor.js",
    "files.js",
    "finds.js",
    "gallery.js",
    "graph-legend.js",
    "graph-renderer.js",
    "graph-view.js",
    "graph.js",
    "highlight.js",
    "icon.svg",
    "layout.js",
    "library.js",
    "links.js",
    "messages.js",
    "notice.js",
    "page.js",
    "painter.js",
    "painting-view.js",
    "painting.js",
    "palette.js",
    "params.js",
    "paste.js",
    "pointers.js",
    "report.js",
    "saved-game.js",
    "setup.css",
    "setup.js",
    "storage.js",
    "tab-draft.js",
    "transport.js",
    "workbench.css",
    "workbench.html",
    "workbench.js",
];

/// The media type and text of one of the workbench's files.
pub fn find(name: &str) -> Option<(&'static str, &'static str)> {
    let (_, text) = [PLAYER, PLAYER_STYLE, WORKBENCH].into_iter().flatten().find(|(known, _)| *known == name)?;
    let media_type = match name.rsplit('.').next() {
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        _ => "text/html",
    };
    Some((media_type, text))
}

/// Concatenates modules into one script, without their indentation. Each `import` and each string must take one line,
/// and no two modules may declare the same name.
pub fn bundle(modules: &[Files]) -> String {
    let lines = modules.iter().copied().flatten().flat_map(|(_, text)| text.lines());
    let kept = lines.filter(|line| !line.starts_with("import ")).map(str::trim_start);
    kept.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect()
}
