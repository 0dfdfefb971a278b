//! Tables that have been built, kept for the other levels of this run and, on disk, for later runs.
//!
//! A file is the magic, the version, the task, the table and a checksum of them all. The task is there in full, so a
//! table is never used for another. A file that is not exactly right is rebuilt, and one that cannot be written is not.

use super::table::distances;
use super::task::Task;
use std::fs::{self, File};
use std::hash::{Hash, Hasher};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

const MAGIC: &[u8] = b"unmaze distances";
const VERSION: u32 = 1;
const EXTENSION: &str = "distances";
/// A smaller table is built about as quickly as it is found.
const LEAST_SAVED: u64 = 1 << 20;
/// Beyond this, the oldest files make room.
const MOST_SAVED_BYTES: u64 = 4 << 30;
/// The tables that stay in memory while no search uses them.
const MOST_IDLE: usize = 64;
const MOST_IDLE_BYTES: u64 = 256 << 20;

/// The folder for tables in the user's cache.
pub fn cache_folder() -> Option<PathBuf> {
    let folder = |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let usual = || match std::env::consts::OS {
        "windows" => folder("LOCALAPPDATA"),
        "macos" => Some(folder("HOME")?.join("Library/Caches")),
        _ => Some(folder("HOME")?.join(".cache")),
    };
    Some(folder("XDG_CACHE_HOME").or_else(usual)?.join("unmaze"))
}

/// Where a table is to be had.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    Memory,
    Disk,
    Building,
}

/// A task, and its table once that is wanted. Equal tasks share one.
pub(super) struct Table {
    pub task: Task,
    entries: OnceLock<Vec<u8>>,
    filling: Mutex<()>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Table {
    pub fn of(task: Task) -> Arc<Table> {
        /// The most lately used come last.
        static SHELF: Mutex<Vec<Arc<Table>>> = Mutex::new(Vec::new());
        let mut shelf = lock(&SHELF);
        let table = match shelf.iter().position(|table| table.task == task) {
            Some(position) => shelf.remove(position),
            None => Arc::new(Table { task, entries: OnceLock::new(), filling: Mutex::new(()) }),
        };
        shelf.push(table.clone());
        let (mut count, mut bytes) = (0, 0);
        for position in (0..shelf.len()).rev() {
            if Arc::strong_count(&shelf[position]) == 1 {
                (count, bytes) = (count + 1, bytes + shelf[position].entries().len() as u64);
                if count > MOST_IDLE || bytes > MOST_IDLE_BYTES {
                    shelf.remove(position);
                }
            }
        }
        table
    }

    /// The distances. There are none until the table is filled.
    pub fn entries(&self) -> &[u8] {
        self.entries.get().map_or(&[], Vec::as_slice)
    }

    pub fn source(&self, cache: Option<&Path>) -> Source {
        match self.entries.get() {
            Some(_) => Source::Memory,
            None if self.file(cache).is_some_and(|(path, _)| path.exists()) => Source::Disk,
            None => Source::Building,
        }
    }

    /// Reads or builds the table, and says which. If another thread is at it, this one `waits` or leaves it.
    pub fn fill(&self, cache: Option<&Path>, waits: bool, should_stop: &dyn Fn() -> bool) -> Option<Source> {
        let _turn = if waits { lock(&self.filling) } else { self.filling.try_lock().ok()? };
        if self.entries.get().is_some() {
            return Some(Source::Memory);
        }
        let file = self.file(cache);
        let saved = file.as_ref().and_then(|(path, head)| read(path, head, self.task.entries() as usize));
        if let Some(entries) = saved {
            self.entries.get_or_init(|| entries);
            return Some(Source::Disk);
        }
        let entries = distances(&self.task, should_stop)?;
        if let Some((path, head)) = file {
            // The cache only saves time.
            let _ = write(&path, &head, &entries);
        }
        self.entries.get_or_init(|| entries);
        Some(Source::Building)
    }

    /// The table's file, if it is worth one, and the bytes that open it.
    fn file(&self, cache: Option<&Path>) -> Option<(PathBuf, Vec<u8>)> {
        let folder = cache.filter(|_| self.task.entries() >= LEAST_SAVED)?;
        let mut head = Transcript([MAGIC, &VERSION.to_le_bytes()].concat());
        self.task.hash(&mut head);
        Some((folder.join(format!("{:016x}.{EXTENSION}", head.finish())), head.0))
    }
}

/// Everything that a value gives to a hasher.
struct Transcript(Vec<u8>);

impl Hasher for Transcript {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        (self.0.len() as u64) << 32 | u64::from(crc32fast::hash(&self.0))
    }
}

fn checksum(head: &[u8], entries: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    [head, entries].into_iter().for_each(|bytes| hasher.update(bytes));
    hasher.finalize().to_le_bytes()
}

fn read(path: &Path, head: &[u8], size: usize) -> Option<Vec<u8>> {
    fs::metadata(path).ok().filter(|found| found.is_file() && found.len() == (head.len() + size + 4) as u64)?;
    let (mut file, mut parts) = (File::open(path).ok()?, [head.len(), size, 4].map(|len| vec![0; len]));
    parts.iter_mut().try_for_each(|part| file.read_exact(part)).ok()?;
    let [found_head, entries, sum] = parts;
    (found_head == head && sum == checksum(head, &entries)).then_some(entries)
}

fn write(path: &Path, head: &[u8], entries: &[u8]) -> io::Result<()> {
    let folder = path.parent().ok_or(io::ErrorKind::NotFound)?;
    fs::create_dir_all(folder)?;
    make_room(folder, entries.len() as u64)?;
    // With the extension, a file that a killed run leaves is cleared away in its turn.
    let mut file = tempfile::Builder::new().suffix(&format!(".{EXTENSION}")).tempfile_in(folder)?;
    [head, entries, &checksum(head, entries)].into_iter().try_for_each(|part| file.write_all(part))?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

fn make_room(folder: &Path, mut bytes: u64) -> io::Result<()> {
    let tables =
        fs::read_dir(folder)?.flatten().filter(|file| file.path().extension().is_some_and(|it| it == EXTENSION));
    let mut files: Vec<_> = tables.filter_map(|file| Some((file.metadata().ok()?, file.path()))).collect();
    files.sort_by_key(|(found, _)| std::cmp::Reverse(found.modified().ok()));
    for (found, path) in files {
        bytes += found.len();
        if bytes > MOST_SAVED_BYTES {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}
