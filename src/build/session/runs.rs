//! The runs that `serve` holds: those under way, and ended ones that no cache may keep.

use super::restart::Echoes;
use crate::disk::{Digest, FileTime};
use crate::run::{Recording, Running};
use serde::Serialize;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long a build waits for a run. A slower one goes on in the background.
pub const PATIENCE: Duration = Duration::from_millis(400);
/// A tab that is closed does not always say so.
const MOST_TRIALS: usize = 32;

/// A post has one run at its defaults, and one for each tab in which its controls are moved.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, serde::Deserialize)]
pub struct RunId {
    pub post: String,
    pub tab: Option<String>,
}

#[derive(Clone)]
pub struct HeldRun {
    /// A digest of its code and its controls.
    pub program: Digest,
    /// A digest of its declared inputs, included files and crates.
    pub inputs: Digest,
    /// That of its declared inputs as it began. None once it has ended with them untouched.
    pub stamp: Option<Digest>,
    /// For each cached cell, a digest of the code up to its end, as it is typed.
    pub code_to_cells: Vec<Digest>,
    /// Those of its cached cells as it began. None for a quick program, whose results nothing keeps.
    pub cell_keys: Vec<Digest>,
    /// How many of those cells have ended, and been kept.
    pub cells_kept: usize,
    /// The code of a later program that waits for those cells.
    pub awaited_by: Option<Digest>,
    /// How many changes there had been when it began.
    pub changes_before: u64,
    pub echoes: Echoes,
    pub state: State,
    /// The name of the post's file.
    pub file: String,
    /// `FILE:LINE` of each step, as the post is now.
    pub places: Arc<Vec<String>>,
    /// A file that has changed since, and that it is taken to have written itself.
    pub ignored_file: Option<String>,
    pub last_asked: Instant,
}

#[derive(Clone)]
pub enum State {
    /// Too many slow runs are under way.
    Queued,
    /// A build has yet to see it end by itself.
    Begun {
        running: Arc<Running>,
        /// If it may write files.
        start: Option<FileTime>,
    },
    Ended {
        recording: Arc<Recording>,
        /// The linked files that it wrote, from the project's root, as it left them.
        written: Vec<(PathBuf, Digest)>,
        was_slow: bool,
    },
}

/// What a page says of a run.
#[derive(Serialize)]
pub struct RunStatus {
    #[serde(flatten)]
    pub id: RunId,
    pub file: String,
    #[serde(flatten)]
    pub phase: Phase,
}

#[derive(Serialize)]
#[serde(tag = "phase", rename_all = "lowercase")]
pub enum Phase {
    Queued,
    /// Its page still waits for a slow run, which is about to begin or has just ended.
    Updating,
    /// `sent` grows with each output.
    Running {
        place: Option<String>,
        seconds: f64,
        sent: u64,
    },
    Stopped {
        place: Option<String>,
    },
    /// It has ended, but the author may have changed this file meanwhile.
    Doubtful {
        changed: String,
    },
}

#[derive(Default)]
pub struct Runs(HashMap<RunId, HeldRun>);

impl Runs {
    pub fn get(&mut self, id: &RunId) -> Option<&mut HeldRun> {
        self.0.get_mut(id)
    }

    pub fn insert(&mut self, id: RunId, run: HeldRun) {
        self.remove(&id);
        let trials = || self.0.iter().filter(|(id, _)| id.tab.is_some());
        if id.tab.is_some() && trials().count() >= MOST_TRIALS {
            let oldest = trials().min_by_key(|(_, run)| run.last_asked).map(|(id, _)| id.clone());
            oldest.iter().for_each(|id| self.remove(id));
        }
        self.0.insert(id, run);
    }

    pub fn stop(&self, id: &RunId) {
        self.0.get(id).and_then(HeldRun::running).inspect(|running| running.stop());
    }

    pub fn remove(&mut self, id: &RunId) {
        self.stop(id);
        self.0.remove(id);
    }

    pub fn remove_if(&mut self, is_unwanted: impl Fn(&RunId, &HeldRun) -> bool) {
        let unwanted = self.0.iter().filter(|(id, run)| is_unwanted(id, run));
        let ids: Vec<_> = unwanted.map(|(id, _)| id.clone()).collect();
        ids.iter().for_each(|id| self.remove(id));
    }

    pub fn has_trial_of(&self, post: &str) -> bool {
        self.0.keys().any(|id| id.post == post && id.tab.is_some())
    }

    pub fn count_in_background(&self) -> usize {
        let running = self.0.values().filter_map(HeldRun::running);
        running.filter(|it| it.start.elapsed() >= PATIENCE && !it.has_ended()).count()
    }

    /// Of the runs that the author should know of.
    pub fn statuses(&self) -> Vec<RunStatus> {
        let status = |(id, run): (&RunId, &HeldRun)| {
            Some(RunStatus { id: id.clone(), file: run.file.clone(), phase: run.phase()? })
        };
        let mut all: Vec<_> = self.0.iter().filter_map(status).collect();
        all.sort_by(|a, b| (&a.id.post, &a.id.tab).cmp(&(&b.id.post, &b.id.tab)));
        all
    }
}

impl HeldRun {
    pub fn running(&self) -> Option<&Arc<Running>> {
        match &self.state {
            State::Begun { running, .. } => Some(running),
            _ => None,
        }
    }

    pub fn has_cells_to_keep(&self) -> bool {
        self.running().is_some() && self.cells_kept < self.cell_keys.len()
    }

    fn phase(&self) -> Option<Phase> {
        match &self.state {
            State::Queued => Some(Phase::Queued),
            // Nobody saves a file during each of several quick runs in a row.
            State::Ended { was_slow: false, .. } => None,
            State::Ended { .. } => {
                self.ignored_file.clone().map(|changed| Phase::Doubtful { changed })
            }
            State::Begun { running, .. } if running.start.elapsed() < PATIENCE => None,
            State::Begun { running, .. } => {
                let position = running.position();
                let place = position.as_ref().and_then(|at| self.places.get(at.step)).cloned();
                if running.was_stopped() {
                    return Some(Phase::Stopped { place });
                }
                if running.has_ended() {
                    return None;
                }
                let time = position.as_ref().map_or(running.start.elapsed(), |at| at.time);
                let sent = position.map_or(0, |at| at.sent);
                Some(Phase::Running { place, seconds: time.as_secs_f64(), sent })
            }
        }
    }
}
