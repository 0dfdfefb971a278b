//! A puzzle, or a collection, as one web page, which plays offline. `web/exported.js` runs it.
//!
//! A small level is in it as a table of every state: its picture, its moves, and the hint that a search proved. A large
//! one is in it as a draft, and the page then carries the engine of the static site.

use crate::caption::Caption;
use crate::draft::Draft;
use crate::json::JsonArray;
use crate::positions::{Position, PositionTable};
use base64::Engine;
use serde::Serialize;
use std::collections::HashMap;
use std::sync::Mutex;
use unmaze_core::text::{counted, size, thousands};
use unmaze_core::{Error, Extent, Limit, Limits, Progress, Puzzle, Result, StateGraph};
use unmaze_limits::Scope;
use unmaze_render::SceneBuilder;
use unmaze_render::formats::svg;
use unmaze_search::internal::{for_each, thread_count};
use unmaze_web as assets;

/// An engine holds this text, and a page takes no other. Raise the number when a request or a reply changes its form.
const ENGINE_MARK: &str = concat!("unmaze ", env!("CARGO_PKG_VERSION"), " (protocol 1)");
const MAX_STATES: u64 = 100_000;
/// The table of more states than this is about as large as the engine.
const MAX_STATES_BESIDE_ENGINE: u64 = 10_000;
/// About the largest attachment that mail will carry.
const MAX_BYTES: usize = 20 << 20;
const MAX_COLLECTION_BYTES: usize = 200 << 20;
const STATES_PER_PROGRESS_REPORT: u32 = 128;
const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; \
    worker-src blob:; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'";

/// Why no page was made.
#[derive(Debug)]
pub enum ExportError {
    /// The rules or the view fail in some state.
    Failed(Error),
    /// The page would have too many states or bytes.
    TooLarge(Error),
    /// One of the caller's limits came first.
    Stopped(Limit),
}

impl From<Error> for ExportError {
    fn from(error: Error) -> ExportError {
        error.limit().map_or(ExportError::Failed(error), ExportError::Stopped)
    }
}

/// The JSON in the page.
#[derive(Serialize)]
struct PageData {
    caption: Caption,
    #[serde(rename = "deck")]
    positions: PositionTable,
    /// For each state: its distance to a goal, the index of the move that is its hint, and where each move leads.
    links: JsonArray,
}

/// The JSON for a level that the engine plays.
#[derive(Serialize)]
struct DraftData {
    caption: Caption,
    draft: Draft,
}

/// A page that plays some levels, and remembers which are solved.
#[derive(Default)]
pub struct Page {
    /// An element for each, which the page reads only when it is played.
    levels: String,
    /// The engine that it may carry, in base 64.
    engine: Option<String>,
    needs_engine: bool,
}

impl Page {
    /// A page that takes levels of any size. `engine` is the static site's `engine.wasm`.
    pub fn with_engine(engine: &[u8]) -> Result<Page> {
        if !engine.starts_with(b"\0asm")
            || !engine.windows(ENGINE_MARK.len()).any(|part| part == ENGINE_MARK.as_bytes())
        {
            let error = Error::input(format!("this is not the engine of {ENGINE_MARK}"));
            return Err(error.hint("`npm run site` builds it as target/site/engine.wasm"));
        }
        Ok(Page { engine: Some(base64::engine::general_purpose::STANDARD.encode(engine)), ..Page::default() })
    }

    /// Adds a level.
    pub fn add(&mut self, puzzle: &Puzzle, title: Option<&str>, limits: &Limits) -> Result<(), ExportError> {
        let scope = limits.scope();
        let _entered = scope.enter();
        let max_states = if self.engine.is_some() { MAX_STATES_BESIDE_ENGINE } else { MAX_STATES };
        let json = match complete_graph(puzzle, max_states, limits).and_then(|graph| page_data(&graph, limits, &scope))
        {
            Err(ExportError::TooLarge(_)) if self.engine.is_some() => {
                self.needs_engine = true;
                serde_json::to_string(&DraftData { caption: Caption::new(puzzle), draft: Draft::of(puzzle) })
            }
            data => {
                let data = data?;
                // The JSON, its escaped form and the page are held at once.
                unmaze_limits::reserve(3 * (data.positions.bytes() + data.links.bytes()))
                    .map_err(ExportError::Stopped)?;
                serde_json::to_string(&data)
            }
        };
        // With no `<` in it, the data cannot end its element.
        let json = json.expect("every map has strings for keys").replace('<', "\\u003c");
        let title = title.map_or(String::new(), |title| format!(r#" data-title="{}""#, svg::escape(title)));
        self.levels += &format!("<script type=\"application/json\" class=\"level\"{title}>{json}</script>\n");
        if self.levels.len() > MAX_COLLECTION_BYTES {
            let error = Error::input(format!(
                "these levels take more than the limit of {} for a page",
                size(MAX_COLLECTION_BYTES as u64)
            ));
            return Err(ExportError::TooLarge(error.hint("choose some with `--level`")));
        }
        Ok(())
    }

    /// The HTML.
    pub fn html(&self, title: &str) -> String {
        html(title, &self.levels, self.engine.as_deref().filter(|_| self.needs_engine))
    }
}

fn complete_graph(puzzle: &Puzzle, own_max: u64, limits: &Limits) -> Result<StateGraph, ExportError> {
    let max_states = limits.max_states.unwrap_or(own_max).min(own_max);
    let graph = puzzle.graph(&Limits { max_states: Some(max_states), ..limits.clone() })?;
    match graph.extent() {
        Extent::Complete => Ok(graph),
        Extent::Limit(Limit::States) if max_states == own_max => {
            Err(too_large(puzzle, &format!("it has more than {} states", thousands(own_max))))
        }
        Extent::Limit(limit) => Err(ExportError::Stopped(limit)),
        Extent::Partial => Err(ExportError::Stopped(Limit::Length)),
    }
}

/// Draws the states in parallel but adds them in order, so that neither the page nor an error depends on timing.
fn page_data(graph: &StateGraph, limits: &Limits, scope: &Scope) -> Result<PageData, ExportError> {
    let puzzle = graph.puzzle();
    let threads = thread_count(limits.threads).min(graph.states().len());
    let builders: Vec<_> = (0..threads).map(|_| Mutex::new(SceneBuilder::new(puzzle.model()))).collect();
    let data = PageData { caption: Caption::new(puzzle), positions: Default::default(), links: Default::default() };
    // The page so far, the next state to add, and the later states that are already drawn.
    let output = Mutex::new((data, 0u32, HashMap::new()));
    for_each(threads, graph.states(), |worker, state| {
        let drawn = position(graph, &mut builders[worker].lock().unwrap(), state);
        let (data, next, pending) = &mut *output.lock().unwrap();
        pending.insert(state, drawn);
        while let Some(drawn) = pending.remove(next) {
            data.push(graph, *next, drawn?)?;
            unmaze_limits::reserve(0).map_err(ExportError::Stopped)?;
            if let Some(observer) = &limits.observer
                && next.is_multiple_of(STATES_PER_PROGRESS_REPORT)
            {
                let (depth, states) = (graph.depth(*next), u64::from(*next));
                observer.progress(&Progress { depth, states, elapsed: scope.elapsed(), ..Progress::default() });
            }
            *next += 1;
        }
        Ok::<_, ExportError>(())
    })?;
    Ok(output.into_inner().unwrap().0)
}

fn position(graph: &StateGraph, builder: &mut SceneBuilder, state: u32) -> Result<Position> {
    let moves: Vec<_> = graph.moves(state)?.into_iter().map(|(available, _)| available).collect();
    Position::new(builder, &graph.state(state), &moves)
}

impl PageData {
    fn push(&mut self, graph: &StateGraph, state: u32, position: Position) -> Result<(), ExportError> {
        let links = graph.links_from(state);
        let hint = graph.hint(state).and_then(|hint| links.iter().position(|link| *link == hint));
        self.links.push(&(graph.to_goal(state), hint, links.iter().map(|link| link.to).collect::<Vec<_>>()));
        self.positions.push(position);
        if self.positions.bytes() + self.links.bytes() > MAX_BYTES {
            let (states, max) = (counted(graph.states().len(), "states"), size(MAX_BYTES as u64));
            return Err(too_large(
                graph.puzzle(),
                &format!("the pictures and moves of its {states} take more than {max}"),
            ));
        }
        Ok(())
    }
}

fn too_large(puzzle: &Puzzle, reason: &str) -> ExportError {
    let error = Error::input(format!("{} is too large for a page: {reason}", puzzle.title()))
        .note("a page holds every state, so that it needs no solver to give hints")
        .hint("choose a smaller level or params; `unmaze play` and `unmaze serve` play any puzzle")
        .hint("`--wasm`, or Export page on the static site, puts the engine in the page");
    ExportError::TooLarge(error)
}

fn html(title: &str, levels: &str, engine: Option<&str>) -> String {
    let engine =
        engine.map_or(String::new(), |it| format!("<script type=\"text/plain\" id=\"engine\">{it}</script>\n"));
    let title = svg::escape(title);
    let (style, script) =
        (assets::bundle(&[assets::PLAYER_STYLE]), assets::bundle(&[assets::PLAYER, assets::EXPORTED]));
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{CONTENT_SECURITY_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>
{style}</style>
<body class="exported">
<noscript>This puzzle needs JavaScript.</noscript>
{levels}{engine}<script type="module">
{script}</script>
</html>
"#
    )
}
