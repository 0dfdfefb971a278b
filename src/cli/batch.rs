//! Runs a command on each level, and prints the answers in the file's order.
//!
//! The levels of a collection run side by side, one to a core, each with its share of the memory. One that needs more
//! waits until the others have paused, and runs again with all of it.

use super::args::{LimitArgs, OutputArgs, PuzzleArgs};
use super::job::{Job, Outcome, Task, json_line, level_name};
use super::load::{self, Entry, Input};
use super::{Exit, terminal};
use crate::error::{Error, ErrorKind, Result};
use crate::text::{counted, thousands};
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Mutex, PoisonError, RwLock};
use std::thread;
use std::time::{Duration, Instant};
use unmaze_search::internal::{default_memory, thread_count};
use unmaze_search::{Checkpoint, Limit, Options};

/// How often finished levels are printed. Waking for each would cost more than a small level does.
const PRINT_EVERY: Duration = Duration::from_millis(50);

pub(super) fn run<T: Task>(task: &T, puzzle: &PuzzleArgs, limits: &LimitArgs, output: OutputArgs) -> Result<Exit> {
    let input = load::input(puzzle)?;
    let batch = Batch { task, input: &input, output };
    let (options, mut out) = (limits.options(), terminal::stdout());
    let mut tally = Tally { began: Instant::now(), statuses: Vec::new(), exit: Exit::Answered };
    if input.entries.len() == 1 || task.is_endless() {
        for entry in input.entries.iter().take_while(|_| input.entries.len() == 1 || !terminal::is_interrupted()) {
            let result = batch.attempt(entry, &options, &mut out);
            tally.add(batch.settle(entry, result, &mut out)?);
            out.flush()?;
        }
    } else {
        batch.side_by_side(&options, &mut tally, &mut out)?;
    }
    if input.entries.len() > 1 {
        terminal::say(&tally.summary(input.entries.len()));
    }
    Ok(if tally.done() < input.entries.len() { tally.exit.max(Exit::Limit) } else { tally.exit })
}

struct Batch<'a, T> {
    task: &'a T,
    input: &'a Input,
    output: OutputArgs,
}

impl<T: Task> Batch<'_, T> {
    fn attempt(&self, entry: &Entry, options: &Options, out: &mut dyn Write) -> Result<Outcome> {
        let puzzle = self.input.puzzle(entry)?;
        let (level, is_one_of_many) = (entry.level(), self.input.entries.len() > 1);
        let checkpoint = self.task.checkpoint().map(|folder| match level.filter(|_| is_one_of_many) {
            Some(level) => folder.join(format!("level-{}", level.number)),
            None => folder.to_owned(),
        });
        let checkpoint = checkpoint.map(|folder| Checkpoint { folder, identity: String::new() });
        let options = &Options { checkpoint, ..options.clone() };
        self.task.run(&Job { puzzle: &puzzle, options, output: self.output, level, is_one_of_many }, out)
    }

    /// Reports a level's error, if it had one. The other levels can still run, unless nobody is reading.
    fn settle(&self, entry: &Entry, result: Result<Outcome>, out: &mut dyn Write) -> Result<Outcome> {
        let error = match result {
            Err(error) if error.kind() != ErrorKind::Io(io::ErrorKind::BrokenPipe) => error,
            _ => return result,
        };
        if self.output.json {
            let mut fields: Map<_, _> = T::FIELDS.iter().map(|field| ((*field).to_owned(), Value::Null)).collect();
            fields.insert("error".into(), error.to_string().into());
            writeln!(out, "{}", json_line(entry.level(), Outcome::ERROR, fields.into()))?;
        } else if let Some(level) = entry.level().filter(|_| self.input.entries.len() > 1) {
            use terminal::{BAD, BOLD};
            writeln!(out, "{BOLD}{}{BOLD:#}: {BAD}error{BAD:#}", level_name(level))?;
        }
        out.flush()?;
        terminal::report(&error);
        Ok(Outcome::ERROR)
    }

    fn side_by_side(&self, options: &Options, tally: &mut Tally, out: &mut dyn Write) -> Result<()> {
        let entries = &self.input.entries;
        let cores = thread_count(options.limits.threads);
        let workers = cores.min(entries.len());
        let alone = Options { progress: None, ..options.clone() };
        let shared = share(&alone, workers, cores);
        let (next, working, machine) = (AtomicUsize::new(0), AtomicUsize::new(workers), RwLock::new(()));
        let (finished, printer) = (Mutex::new(BTreeMap::new()), thread::current());
        let work = || {
            while !terminal::is_interrupted() {
                let position = next.fetch_add(1, Relaxed);
                let Some(entry) = entries.get(position) else { break };
                let mut text = Vec::new();
                let turn = machine.read();
                let mut result = self.attempt(entry, &shared, &mut text);
                drop(turn);
                if workers > 1 && matches!(result, Ok(Outcome { limit: Some(Limit::Memory(_)), .. })) {
                    let _turn = machine.write();
                    text.clear();
                    result = self.attempt(entry, &alone, &mut text);
                }
                finished.lock().unwrap_or_else(PoisonError::into_inner).insert(position, (text, result));
            }
            working.fetch_sub(1, Release);
            printer.unpark();
        };
        thread::scope(|scope| {
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, work);
            let threads = (0..workers).map(spawn).collect::<io::Result<Vec<_>>>();
            let mut print = |threads: &[thread::ScopedJoinHandle<()>]| loop {
                // A worker that has panicked never counts itself off.
                let is_over = working.load(Acquire) == 0 || threads.iter().all(|thread| thread.is_finished());
                let lock = || finished.lock().unwrap_or_else(PoisonError::into_inner);
                while let Some((text, result)) = { lock().remove(&tally.done()) } {
                    out.write_all(&text)?;
                    tally.add(self.settle(&entries[tally.done()], result, out)?);
                }
                out.flush()?;
                if is_over {
                    return Ok(());
                }
                tally.show_progress(lock().len(), entries.len());
                thread::park_timeout(PRINT_EVERY);
            };
            let printed = threads.map_err(|cause| Error::io("start a thread", &cause)).and_then(|all| print(&all));
            if printed.is_err() {
                terminal::interrupt().store(true, Relaxed);
            }
            printed
        })
    }
}

/// The options of one of several searches that run at once.
fn share(options: &Options, workers: usize, cores: usize) -> Options {
    let mut shared = options.clone();
    if workers > 1 {
        shared.limits.memory = Some(options.limits.memory.unwrap_or_else(default_memory) / workers as u64);
        shared.limits.threads = Some(cores / workers);
        // All of the memory is faster than a share of it and the disk.
        shared.limits.disk = Some(0);
    }
    shared
}

/// The levels that have been printed.
struct Tally {
    began: Instant,
    statuses: Vec<(&'static str, usize)>,
    exit: Exit,
}

impl Tally {
    fn add(&mut self, outcome: Outcome) {
        self.exit = self.exit.max(outcome.exit);
        match self.statuses.iter_mut().find(|(status, _)| *status == outcome.status) {
            Some((_, count)) => *count += 1,
            None => self.statuses.push((outcome.status, 1)),
        }
    }

    fn done(&self) -> usize {
        self.statuses.iter().map(|(_, count)| count).sum()
    }

    fn show_progress(&self, waiting: usize, total: usize) {
        if self.began.elapsed() >= terminal::PATIENCE {
            let (done, seconds) = (thousands(self.done() + waiting), self.began.elapsed().as_secs());
            terminal::show_progress(&format!("{done} of {} · {seconds} s", counted(total, "levels")));
        }
    }

    fn summary(&self, total: usize) -> String {
        let left = Some(("not run", total - self.done())).filter(|(_, count)| *count > 0);
        let part = |&(status, count): &(&str, usize)| match status {
            "error" => format!("{} with an error", thousands(count)),
            "limit" => format!("{} stopped at a limit", thousands(count)),
            _ => format!("{} {status}", thousands(count)),
        };
        let parts: Vec<String> = self.statuses.iter().chain(&left).map(part).collect();
        format!("{} in {:.2} s: {}", counted(total, "levels"), self.began.elapsed().as_secs_f64(), parts.join(", "))
    }
}
