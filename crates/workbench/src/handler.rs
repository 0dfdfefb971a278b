//! Dispatches a request to its task.

use crate::boards::boards;
use crate::book::book;
use crate::check::check;
use crate::design::design;
use crate::download::source_with_values;
use crate::draft::Draft;
use crate::export::{ExportError, Page};
use crate::game::{Game, stop_reason};
use crate::graph::GraphLayout;
use crate::reply::{Message, Reply};
use crate::report::Report;
use crate::request::{Request, Task};
use std::time::Duration;
use unmaze_core::{Error, Limits, PROOF_TIME, Result};

/// Handles requests, one at a time.
#[derive(Default)]
pub struct Handler {
    /// The last draft and its game, so that a move does not compile the model or replay the route again.
    cache: Option<(Draft, Game)>,
    /// The static site's engine, if an exported page may carry it.
    pub engine: Option<Vec<u8>>,
}

impl Handler {
    /// Runs a request within `limits`, whose observer is told of progress and may cancel it. Previews go to `send`.
    pub fn handle(&mut self, request: Request, limits: &Limits, send: fn(Message)) -> Result<Reply> {
        let Request { task, draft, route, proof_ms, design: design_options, book: book_options } = request;
        let proof_time = proof_ms.map_or(PROOF_TIME, Duration::from_millis);
        Ok(match task {
            Task::Check => {
                self.cache = None;
                let (result, puzzle) = check(&draft.parse()?);
                self.cache = puzzle.map(|puzzle| (draft, Game::new(puzzle)));
                Reply::Check(result)
            }
            Task::Position => Reply::Position(self.game(draft, &route)?.position()?.into()),
            Task::Steps => Reply::Steps(self.game(draft, &route)?.route()?),
            Task::Walks => Reply::Walks(self.game(draft, &route)?.walks()?),
            Task::Boards => Reply::Boards(boards(&draft.parse()?)),
            Task::Back => Reply::Solve(self.game(draft, &route)?.solve_back(proof_time, limits)?),
            Task::Solve => Reply::Solve(self.game(draft, &route)?.solve(proof_time, limits)?),
            Task::Graph => Reply::Graph(GraphLayout::new(&self.game(draft, &route)?.puzzle, limits)?.into()),
            Task::Analyze => Reply::Analyze(Report::new(&self.game(draft, &route)?.puzzle.analyze(limits)?)),
            Task::Source => Reply::Source(source_with_values(&self.game(draft, &route)?.puzzle)?),
            Task::Page => {
                let (mut page, puzzle) = (self.empty_page()?, &self.game(draft, &route)?.puzzle);
                page.add(puzzle, None, limits).map_err(in_words)?;
                Reply::Page(page.html(puzzle.title()))
            }
            Task::Generate if !cfg!(feature = "design") => {
                return Err(Error::input("this engine was built without `generate`"));
            }
            Task::Generate => {
                let preview = |finds| send(Message::Preview { finds });
                Reply::Generate(design(&self.game(draft, &route)?.puzzle, design_options, limits, preview)?)
            }
            Task::Book => {
                Reply::Book(book(&draft.parse()?, &book_options, self.empty_page()?, limits).map_err(in_words)?)
            }
        })
    }

    fn empty_page(&self) -> Result<Page> {
        self.engine.as_deref().map_or_else(|| Ok(Page::default()), Page::with_engine)
    }

    /// The game of `draft`, at the end of `route`.
    fn game(&mut self, draft: Draft, route: &[u32]) -> Result<&mut Game> {
        let cached = self.cache.take().filter(|(cached, _)| *cached == draft);
        let game = match cached {
            Some((_, game)) => game,
            None => Game::new(draft.parse()?.puzzle()?),
        };
        let (_, game) = self.cache.insert((draft, game));
        game.go_to(route)?;
        Ok(game)
    }
}

fn in_words(error: ExportError) -> Error {
    match error {
        ExportError::Failed(error) | ExportError::TooLarge(error) => error,
        ExportError::Stopped(limit) => Error::input(format!("there is no page: the search {}", stop_reason(limit))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
    use unmaze_core::{Observer, Progress};

    #[derive(Default)]
    struct CancelAtFirstProgress(AtomicBool);

    impl Observer for CancelAtFirstProgress {
        fn progress(&self, _: &Progress) {
            self.0.store(true, Relaxed);
        }

        fn is_cancelled(&self) -> bool {
            self.0.load(Relaxed)
        }
    }

    fn cancelled(task: Task, source: &str) -> Result<Reply> {
        let draft = Draft { source: source.into(), ..Draft::default() };
        let request = Request {
            task,
            draft,
            route: Vec::new(),
            proof_ms: None,
            design: Default::default(),
            book: Default::default(),
        };
        let limits = Limits { observer: Some(Arc::new(CancelAtFirstProgress::default())), ..Limits::default() };
        Handler::default().handle(request, &limits, drop)
    }

    #[test]
    fn an_observer_cancels_a_search_and_an_export() {
        let endless = "var n = 0\nvar m = 0\nmove a { n += 1 }\nmove b { m += n }\ngoal m * m == 2 * n * n + 3";
        assert_eq!(serde_json::to_value(cancelled(Task::Solve, endless).unwrap()).unwrap()["status"], "unknown");
        let error = cancelled(Task::Page, "var n: 0..9 = 0\nmove up { require n < 9; n += 1 }").err().unwrap();
        assert_eq!(error.to_string(), "there is no page: the search reached its limits");
    }
}
