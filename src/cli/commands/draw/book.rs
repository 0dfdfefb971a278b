//! `unmaze draw` on a whole collection: a book in PDF, or one page that plays every level.

use crate::cli::args::{LimitArgs, PuzzleArgs};
use crate::cli::destination::Destination;
use crate::cli::job::{self, level_name, stopped_by};
use crate::cli::{Exit, load, progress, terminal};
use std::path::PathBuf;
use std::time::{Duration, Instant};
use unmaze_core::text::{counted, thousands};
use unmaze_core::{Error, Level, Puzzle, Result, Status};
use unmaze_render::book::{Book, DEFAULT_PER_PAGE, Entry, PROOF_TIME, Paper};
use unmaze_workbench::{ExportError, Page};

#[derive(clap::Args)]
#[command(next_help_heading = "Books")]
pub(super) struct BookArgs {
    /// The title of a .pdf or an .html file [default: the puzzle's]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The paper of a PDF [default: a4]
    #[arg(long, value_name = "SIZE", value_parser = ["a4", "letter"], ignore_case = true)]
    paper: Option<String>,
    /// The puzzles on each page of a PDF, from 1 to 20 [default: 6]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=20))]
    per_page: Option<u8>,
    /// The static site's engine.wasm, which an .html file then carries if a level is too large to list
    #[arg(long, value_name = "FILE")]
    wasm: Option<PathBuf>,
}

/// What a book is made from, and where it goes.
pub(super) struct Job<'a> {
    pub book: &'a BookArgs,
    pub puzzle: &'a PuzzleArgs,
    pub limits: &'a LimitArgs,
    pub destination: &'a Destination,
    pub verbose: bool,
}

impl BookArgs {
    /// Fails if an option is given that a file with this extension has no use for.
    pub fn check_for(&self, format: Option<&str>) -> Result<()> {
        let unused = match format {
            Some("pdf" | "svg" | "png" | "gif") | None if self.wasm.is_some() => Some("`--wasm` is for an .html file"),
            Some("pdf") => None,
            _ if self.paper.is_some() || self.per_page.is_some() => {
                Some("`--paper` and `--per-page` are for a .pdf file")
            }
            Some("html") => None,
            _ => self.title.as_ref().map(|_| "`--title` is for a .pdf or an .html file"),
        };
        unused.map_or(Ok(()), |message| Err(Error::input(message)))
    }
}

impl Job<'_> {
    /// Checks every level before any is searched, and then calls `add` on each. The limits hold for each level.
    fn each_level<E: From<Error>>(
        &self,
        mut add: impl FnMut(&Puzzle, Option<&Level>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (began, (input, entries)) = (Instant::now(), {
            let _limits = self.limits.enforce();
            load::input(self.puzzle, self.limits)?
        });
        let entries: Vec<_> = entries.collect::<Result<_>>()?;
        for level in entries.iter().filter_map(|entry| entry.level()).filter(|_| entries.len() > 1) {
            let _limits = self.limits.enforce();
            input.rules.with_level(level)?.model()?;
        }
        for (done, entry) in entries.iter().enumerate() {
            let _limits = self.limits.enforce();
            let puzzle = input.puzzle(entry)?;
            if self.verbose {
                job::show_level(&puzzle, entry.level());
            }
            if entries.len() > 1 && began.elapsed() >= progress::DELAY {
                progress::show(&format!("level {} of {}", thousands(done + 1), thousands(entries.len())));
            }
            add(&puzzle, entry.level())?;
        }
        Ok(())
    }

    fn write(&self, bytes: &[u8]) -> Result<()> {
        self.destination.write(|out| out.write_all(bytes))
    }

    pub fn pdf(&self) -> Result<Exit> {
        let BookArgs { title, paper, per_page, .. } = self.book;
        let (paper, per_page) =
            (paper.as_deref().map(Paper::named).unwrap_or_default(), per_page.map_or(DEFAULT_PER_PAGE, usize::from));
        let (mut book, mut entries) = (None::<Book>, Vec::new());
        self.each_level::<Error>(|puzzle, level| {
            match &mut book {
                Some(book) => book.add_to_key(puzzle)?,
                None => book = Some(Book::new(puzzle, title.as_deref(), paper, per_page)?),
            }
            let proof_time = if self.limits.time.is_some() { Duration::MAX } else { PROOF_TIME };
            entries.push(Entry::new(puzzle, level.and_then(Level::title), proof_time, &self.limits.observed())?);
            Ok(())
        })?;
        let book = book.ok_or_else(|| Error::input("a book needs a level"))?;
        let _limits = self.limits.enforce();
        self.write(&unmaze_core::uninterrupted(|| book.pdf(&entries))?)?;
        let count = |test: fn(Status) -> bool| entries.iter().filter(|entry| test(entry.status)).count();
        let (unsolvable, unproved) = (count(|it| it == Status::Unsolvable), count(|it| matches!(it, Status::Limit(_))));
        for (count, what) in [(unsolvable, "no solution"), (unproved, "no answer that is proved shortest")] {
            if count > 0 {
                terminal::note(&format!("for {} the book has {what}, and says so", counted(count, "levels")));
            }
        }
        Ok(match (unproved, unsolvable) {
            (0, 0) => Exit::Answered,
            (0, _) => Exit::Failed,
            _ => Exit::Limit,
        })
    }

    pub fn page(&self) -> Result<Exit> {
        let read =
            |path: &PathBuf| std::fs::read(path).map_err(|cause| Error::io(format!("read {}", path.display()), &cause));
        let mut page = match &self.book.wasm {
            Some(path) => {
                Page::with_engine(&read(path)?).map_err(|error| error.note(format!("in {}", path.display())))?
            }
            None => Page::default(),
        };
        let mut title = self.book.title.clone();
        let added = self.each_level(|puzzle, level| {
            title.get_or_insert_with(|| puzzle.title().to_owned());
            page.add(puzzle, level.and_then(Level::title), &self.limits.observed()).map_err(|error| {
                match (error, level) {
                    (ExportError::TooLarge(error), Some(level)) => {
                        ExportError::TooLarge(error.note(format!("at {}", level_name(level))))
                    }
                    (error, _) => error,
                }
            })
        });
        match added {
            Ok(()) => return self.write(page.html(&title.unwrap_or_default()).as_bytes()).map(|()| Exit::Answered),
            Err(ExportError::Failed(error)) => return Err(error),
            Err(ExportError::TooLarge(error)) => terminal::report(&error),
            Err(ExportError::Stopped(limit)) => terminal::note(&format!("no page was written: {}", stopped_by(limit))),
        }
        Ok(Exit::Limit)
    }
}
