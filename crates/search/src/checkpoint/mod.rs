//! Saves finished layers in a folder, so that a search can resume after it is killed.
//!
//! States are appended to *segments*. The *manifest* lists the layers, and the length and checksum of each segment. A
//! *commit* flushes the segments and then replaces the manifest by renaming, so the folder is valid at every instant.
//! Whatever the manifest does not list is left over from a kill, and is ignored.

mod manifest;
mod segment;

use crate::context::Context;
use crate::distance::Distance;
use crate::state_set::StateSet;
use crate::{Checkpoint, CheckpointProblem, Error, Horizon, Stop};
use manifest::Manifest;
use segment::{Reader, Writer};
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use unmaze_limits::Instant;
use unmaze_limits::Reservation;

/// The version of the manifest and of the segments.
const VERSION: u64 = 1;

const MANIFEST: &str = "manifest";

/// Layers that come faster than this share a commit.
const MIN_COMMIT_INTERVAL: Duration = Duration::from_millis(20);

/// A commit ends a segment of this many bytes, so that old layers can be deleted.
const SEGMENT_BYTES: u64 = 1 << 20;

/// What the layers are saved for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A census needs only the layers that a move can return to.
    Census,
    /// A route is traced through every layer.
    Solve,
}

/// One finished layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LayerInfo {
    pub distance: Distance,
    pub states: u64,
}

/// A checkpoint that this search has locked.
pub(crate) struct Journal {
    folder: PathBuf,
    manifest: Manifest,
    /// How many of the last layers must keep their states.
    keep: usize,
    /// How many more keep them, so that the search can roll back.
    spare: usize,
    /// The last segment, while layers are being added to it.
    writer: Option<Writer>,
    /// Whether the manifest on disk is out of date.
    dirty: bool,
    next_commit: Instant,
    reservation: Reservation,
    _lock: File,
}

fn io_error(path: &Path) -> impl Fn(io::Error) -> Error {
    |source| Error::Io { path: path.into(), source }
}

fn refused(folder: &Path, problem: CheckpointProblem) -> Error {
    Error::Checkpoint { folder: folder.into(), problem }
}

fn damaged(file: impl Into<String>, reason: &'static str) -> CheckpointProblem {
    CheckpointProblem::Damaged { file: file.into(), reason }
}

/// The error for layers that break `invariant`. Only an interruption or a checkpoint can cause that, or this panics.
pub(crate) fn inconsistent(context: &Context, invariant: &str) -> Stop {
    if let Err(limit) = unmaze_limits::interrupted() {
        return limit.into();
    }
    let checkpoint = context.monitor.options.checkpoint.as_ref().expect(invariant);
    refused(&checkpoint.folder, damaged(MANIFEST, "the layers that it lists do not follow from the rules")).into()
}

impl Journal {
    /// Locks the folder and checks every byte that it holds, before anything in it is changed.
    pub fn open(context: &Context, checkpoint: &Checkpoint, purpose: Purpose) -> Result<Journal, Stop> {
        let folder = &checkpoint.folder;
        fs::create_dir_all(folder).map_err(io_error(folder))?;
        let lock_path = folder.join("lock");
        let lock = File::options().append(true).create(true).open(&lock_path).map_err(io_error(&lock_path))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => refused(folder, CheckpointProblem::InUse),
            TryLockError::Error(source) => io_error(&lock_path)(source),
        })?;
        let empty = Manifest::empty(context, &checkpoint.identity, purpose);
        let migration = context.monitor.options.migration.as_ref();
        let saved = match fs::read(folder.join(MANIFEST)) {
            Ok(bytes) => {
                let parsed = unmaze_limits::attempt(|| empty.parse(&bytes, migration))?;
                Some(parsed.map_err(|problem| refused(folder, problem))?)
            }
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(io_error(&folder.join(MANIFEST))(error))?,
            Err(_) if segment::list(folder)?.is_empty() => None,
            Err(_) => Err(refused(folder, damaged(MANIFEST, "it is missing")))?,
        };
        let keep = match (purpose, context.horizon()) {
            (Purpose::Solve, _) | (_, Horizon::Unknown) => usize::MAX,
            (_, Horizon::Reversible) => 2,
            (_, Horizon::Graded) => 1,
        };
        let mut journal = Journal {
            folder: folder.clone(),
            dirty: saved.is_none(),
            manifest: saved.unwrap_or(empty),
            keep,
            spare: 0,
            writer: None,
            next_commit: Instant::now(),
            reservation: context.reserve(0),
            _lock: lock,
        };
        journal.manifest.segments.iter().try_for_each(|segment| segment.verify(folder))?;
        // A manifest comes before any segment, so that a segment without one can only mean damage.
        journal.commit()?;
        Ok(journal)
    }

    pub fn with_spare_layer(self) -> Journal {
        Journal { spare: 1, ..self }
    }

    /// Discards all but the first `count` layers. The folder changes at the next commit.
    pub fn truncate(&mut self, count: usize) {
        if count < self.layers().len() {
            self.manifest.layers.truncate(count);
            self.manifest.segments.retain(|segment| segment.layers.start < count);
            self.manifest.segments.iter_mut().for_each(|segment| segment.layers.end = segment.layers.end.min(count));
            (self.writer, self.dirty) = (None, true);
        }
    }

    pub fn layers(&self) -> &[LayerInfo] {
        &self.manifest.layers
    }

    /// The states of all its layers.
    pub fn states(&self) -> u64 {
        self.layers().iter().map(|info| info.states).sum()
    }

    /// Calls `each` for every layer, with its states if they are still needed.
    pub fn load(
        &self,
        context: &Context,
        mut each: impl FnMut(usize, LayerInfo, Option<StateSet>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let needed = self.layers().len().saturating_sub(self.keep);
        (0..needed).try_for_each(|number| each(number, self.layers()[number], None))?;
        let mut next = needed;
        for segment in self.manifest.segments.iter().filter(|segment| segment.layers.end > needed) {
            let mut reader = Reader::open(&self.folder, segment)?;
            for number in segment.layers.clone() {
                let layer = reader.layer(context, self.layers()[number].states)?;
                if number == next {
                    each(number, self.layers()[number], Some(layer))?;
                    next += 1;
                }
            }
        }
        if next < self.layers().len() {
            return Err(refused(&self.folder, damaged(MANIFEST, "it lacks a layer that is needed")).into());
        }
        Ok(())
    }

    /// Adds a layer, and commits unless the last commit was a moment ago.
    pub fn save(&mut self, context: &Context, info: LayerInfo, layer: &StateSet) -> Result<(), Stop> {
        self.append(context, info, layer)?;
        self.commit_if_due(context)
    }

    /// Like [`Journal::save`], for all of `layers` that it lacks. `states` is asked only for those that must be kept.
    pub fn catch_up(
        &mut self,
        context: &Context,
        layers: &[LayerInfo],
        states: impl Fn(usize) -> Result<StateSet, Stop>,
    ) -> Result<(), Stop> {
        let (known, needed) = (self.layers().len(), layers.len().saturating_sub(self.keep));
        if known < needed {
            self.commit()?;
            self.manifest.layers.extend(&layers[known..needed]);
            self.writer = None;
        }
        for (number, &info) in layers.iter().enumerate().skip(known.max(needed)) {
            // Nothing may be committed while a layer that is needed is missing.
            let layer = states(number).inspect_err(|_| self.dirty &= known >= needed)?;
            self.append(context, info, &layer)?;
        }
        self.commit_if_due(context)
    }

    fn append(&mut self, context: &Context, info: LayerInfo, layer: &StateSet) -> Result<(), Stop> {
        let compressed = layer.compressed(context)?;
        // A failed write leaves part of a layer behind, so the writer is not put back and nothing more is committed.
        self.dirty = false;
        let mut writer = match self.writer.take() {
            Some(writer) => writer,
            None => Writer::create(&self.folder, self.manifest.next_segment(), self.layers().len())?,
        };
        writer.layer(&compressed)?;
        self.manifest.layers.push(info);
        self.manifest.segments.pop_if(|last| last.number == writer.segment.number);
        self.manifest.segments.push(writer.segment.clone());
        (self.writer, self.dirty) = (Some(writer), true);
        self.reservation.set(self.layers().len() * 2 * size_of::<LayerInfo>());
        Ok(())
    }

    fn commit_if_due(&mut self, context: &Context) -> Result<(), Stop> {
        if Instant::now() >= self.next_commit {
            self.commit()?;
            context.spill.set_checkpoint_bytes(self.manifest.segments.iter().map(|segment| segment.bytes).sum())?;
        }
        Ok(())
    }

    pub fn commit(&mut self) -> Result<(), Stop> {
        if !std::mem::take(&mut self.dirty) {
            return Ok(());
        }
        let began = Instant::now();
        if let Some(mut writer) = self.writer.take() {
            writer.sync()?;
            self.writer = Some(writer).filter(|writer| writer.segment.bytes < SEGMENT_BYTES);
        }
        let needed = self.layers().len().saturating_sub(self.keep).saturating_sub(self.spare);
        self.manifest.segments.retain(|segment| segment.layers.end > needed);

        let (draft, path) = (self.folder.join("manifest.new"), self.folder.join(MANIFEST));
        let write = |mut file: File| file.write_all(&self.manifest.to_bytes()).and_then(|()| file.sync_all());
        File::create(&draft).and_then(write).map_err(io_error(&draft))?;
        fs::rename(&draft, &path).map_err(io_error(&path))?;
        // Not every system can sync a folder. Where none can, only a power cut could undo the rename.
        let _ = File::open(&self.folder).and_then(|folder| folder.sync_all());

        for (number, path) in segment::list(&self.folder)? {
            if self.manifest.segments.binary_search_by_key(&number, |segment| segment.number).is_err() {
                fs::remove_file(&path).map_err(io_error(&path))?;
            }
        }
        self.next_commit = Instant::now() + MIN_COMMIT_INTERVAL.max(began.elapsed() * 4);
        Ok(())
    }
}
