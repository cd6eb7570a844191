//! A run that has begun: waiting for it, stopping it, and reading what it has given.

use super::cached_cells::{CachedCells, CellResults};
use super::clock;
use super::recording::{MARGIN, MAX_EVENTS, Recording};
use crate::cell::channel::{EVENTS_FILE, PRINTED_FILE};
use crate::diagnostic::{Diagnostic, Result};
use crate::disk::{Scratch, cannot_cache};
use crate::run::process::{self, Cancel, End};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

/// The post is stopped when this is dropped.
pub struct Running {
    pub(super) shared: Arc<Shared>,
    pub(super) executable: PathBuf,
    /// The name of the post's file.
    pub(super) file: String,
    pub(super) uncut: bool,
    pub(super) cached_cells: Option<CachedCells>,
    pub start: Instant,
}

/// What the thread that supervises the post has too.
pub(super) struct Shared {
    pub folder: Scratch,
    pub stop: Cancel,
    /// When the post began, after any wait for its turn.
    pub launched: Mutex<Option<Instant>>,
    pub end: Mutex<Option<std::result::Result<End, io::ErrorKind>>>,
    pub ended: Condvar,
}

/// One run of a post.
pub struct Execution {
    pub recording: Recording,
    /// The results of the cached cells that did run.
    pub cells: CellResults,
    /// How long each step took, of those that ended.
    pub step_times: Vec<Duration>,
}

/// Where a run has got to.
pub struct Position {
    pub step: usize,
    /// How long that step has taken so far.
    pub time: Duration,
    /// Grows with each output.
    pub sent: u64,
}

impl Running {
    /// Whether the post has ended by the time that it has had `limit`, or that `cancel` is set.
    pub fn wait(&self, limit: Duration, cancel: &Cancel) -> bool {
        let mut end = self.shared.end.lock().unwrap();
        while end.is_none() && self.start.elapsed() < limit && !cancel.is_set() {
            end = self.shared.ended.wait_timeout(end, Duration::from_millis(4)).unwrap().0;
        }
        end.is_some()
    }

    pub fn has_ended(&self) -> bool {
        self.shared.end.lock().unwrap().is_some()
    }

    pub fn was_stopped(&self) -> bool {
        *self.shared.end.lock().unwrap() == Some(Ok(End::Cancelled))
    }

    pub fn stop(&self) {
        self.shared.stop.set();
    }

    /// None before its first step.
    pub fn position(&self) -> Option<Position> {
        let (folder, launched) =
            (self.shared.folder.path(), (*self.shared.launched.lock().unwrap())?);
        let starts = clock::read(folder);
        let size = |name| folder.join(name).metadata().map_or(0, |file| file.len());
        Some(Position {
            step: starts.len().checked_sub(1)?,
            time: launched.elapsed().saturating_sub(starts.last()?.time),
            sent: size(EVENTS_FILE) + size(PRINTED_FILE),
        })
    }

    /// What it has given. Before its end, that is what it would leave if it were stopped.
    pub fn execution(&self) -> Result<Execution> {
        let folder = self.shared.folder.path();
        let end = self.shared.end.lock().unwrap().unwrap_or(Ok(End::Cancelled));
        let recording = end.map_err(io::Error::from).and_then(|end| self.recording(end));
        let recording = recording.map_err(|error| cannot_cache(&error).in_file(&self.file))?;
        // A program's first act is to send an event. These are the statuses of a failed loader.
        if recording.events.is_empty() && matches!(recording.end, End::Exited(126 | 127)) {
            let executable = format!("{}: ", self.executable.display());
            let said = String::from_utf8_lossy(&recording.printed).replace(&executable, "");
            let error = Diagnostic::error("this post's program could not start");
            return Err(error.in_file(&self.file).note(said.trim()));
        }
        let cells = self.cached_cells.as_ref().map(|cells| cells.results(folder, &recording));
        Ok(Execution {
            cells: cells.unwrap_or_default(),
            step_times: clock::step_times(&clock::read(folder)),
            recording,
        })
    }

    /// The step of each cached cell.
    pub fn cached_steps(&self) -> &[usize] {
        self.cached_cells.as_ref().map_or(&[], |cells| &cells.steps)
    }

    /// How many of its cached cells have run to their end.
    pub fn cached_cells_done(&self) -> usize {
        let step = self.position().map_or(0, |position| position.step);
        self.cached_steps().partition_point(|cached| *cached < step)
    }

    fn recording(&self, end: End) -> io::Result<Recording> {
        let folder = self.shared.folder.path();
        let text = read(folder, PRINTED_FILE)?;
        let text = text.strip_prefix(&[0; MARGIN]);
        Ok(Recording {
            events: read(folder, EVENTS_FILE)?,
            printed: text.unwrap_or_default().to_vec(),
            erased: text.is_none(),
            end,
            uncut: self.uncut,
        })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.stop();
    }
}

/// A post may pass its limit by far before it is stopped, and only so much is read.
pub(super) fn read(folder: &Path, name: &str) -> io::Result<Vec<u8>> {
    let file = File::open(folder.join(name))?;
    let mut bytes = Vec::with_capacity(process::size(&file).min(MAX_EVENTS) as usize);
    file.take(MAX_EVENTS).read_to_end(&mut bytes).map(|_| bytes)
}
