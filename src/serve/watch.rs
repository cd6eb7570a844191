//! Noticing that a file which matters has changed.

use super::changes::{Change, Changes};
use super::runs::{Run, Runs};
use crate::disk;
use crate::disk::folders::GENERATED;
use crate::project::Project;
use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{fs, iter, thread};

/// An editor's save is several events, and this long a silence is taken as its end.
const QUIET: Duration = Duration::from_millis(8);
const LONGEST_BURST: Duration = Duration::from_millis(200);

/// A cell that writes something new on every run would keep the builds going for ever.
const MOST_ECHOES: usize = 2;

pub struct Watcher {
    watches: Arc<Mutex<Watches>>,
    changes: Receiver<Change>,
    /// How many builds there have been since the last save.
    echoes: usize,
}

struct Watches {
    system: RecommendedWatcher,
    root: PathBuf,
    /// Files and folders that count, though they are hidden or outside the project.
    named: HashSet<PathBuf>,
}

impl Watcher {
    /// From now on, each save cancels `runs`.
    pub fn start(project: &Project, runs: Arc<Runs>) -> notify::Result<Watcher> {
        let (report_event, events) = mpsc::channel();
        let (root, running) = (project.root.clone(), Arc::clone(&runs));
        let mut system = notify::recommended_watcher(move |event| {
            for path in changed_paths(event, &root) {
                let _ = report_event.send((path, running.current()));
            }
        })?;
        system.watch(&project.root, RecursiveMode::NonRecursive)?;
        let mut watches = Watches { system, root: project.root.clone(), named: HashSet::new() };
        fs::read_dir(&project.root)?.flatten().for_each(|entry| watches.enter(&entry.path()));

        let (report_change, changes) = mpsc::channel();
        let (watches, mut history) = (Arc::new(Mutex::new(watches)), Changes::new(project));
        let watcher = Watcher { watches: Arc::clone(&watches), changes, echoes: 0 };
        thread::spawn(move || {
            while let Some(mut burst) = next_burst(&events) {
                let mut watches = watches.lock().unwrap();
                burst.retain(|path, _| watches.matters(path));
                burst.keys().for_each(|path| watches.enter(path));
                drop(watches);
                let judged = burst.into_iter().filter_map(|(path, run)| history.judge(path, run));
                let Some(change) = judged.max() else { continue };
                if change == Change::Save {
                    runs.cancel_all();
                }
                let _ = report_change.send(change);
            }
        });
        Ok(watcher)
    }

    pub fn also_watch(&self, files: &[PathBuf]) {
        let Watches { system, named, root } = &mut *self.watches.lock().unwrap();
        named.extend(files.iter().cloned());
        // Folders, because an editor that saves by renaming replaces the file.
        let parents = named.iter().filter_map(|path| path.parent());
        let folders = named.iter().map(PathBuf::as_path).filter(|path| path.is_dir());
        for folder in parents.chain(folders).collect::<HashSet<_>>() {
            let is_watched = folder.strip_prefix(&root).is_ok_and(|within| !is_hidden(within));
            if !is_watched {
                let _ = system.watch(folder, RecursiveMode::NonRecursive);
            }
        }
    }

    pub fn wait_for_change(&mut self) {
        while let Ok(first) = self.changes.recv() {
            let change = self.changes.try_iter().fold(first, Change::max);
            self.echoes = if change == Change::Save { 0 } else { self.echoes + 1 };
            if self.echoes <= MOST_ECHOES {
                return;
            }
        }
    }
}

impl Watches {
    /// Each folder of the root by itself, so that `target/` and `.git/` use up no watches.
    fn enter(&mut self, path: &Path) {
        if path.parent() == Some(&self.root) && path.is_dir() && self.matters(path) {
            let _ = self.system.watch(path, RecursiveMode::Recursive);
        }
    }

    fn matters(&self, path: &Path) -> bool {
        let Ok(within) = path.strip_prefix(&self.root) else {
            // A crate may gain a module.
            let is_named = path.ancestors().any(|above| self.named.contains(above));
            return is_named || path.extension() == Some("rs".as_ref());
        };
        if self.named.contains(path) {
            return true;
        }
        let name = within.file_name().unwrap_or_default().to_string_lossy();
        // Vim writes `4913` to see whether it may.
        let is_editors = name == "4913"
            || ["~", "#", ".swp", ".swx", ".tmp"].iter().any(|ending| name.ends_with(ending));
        let is_cargos = |folder: &Path| {
            folder.ends_with("target")
                && self.root.join(folder).with_file_name("Cargo.toml").exists()
        };
        let is_output = GENERATED.iter().any(|top| within.starts_with(top))
            || within.ancestors().any(is_cargos)
            // This command's own messages, perhaps.
            || (within.iter().count() == 1 && name.ends_with(".log"));
        !is_editors && !is_output && !is_hidden(within)
    }
}

fn is_hidden(within_project: &Path) -> bool {
    within_project.ancestors().any(disk::is_hidden)
}

/// After events were lost, anything under `root` may have changed.
fn changed_paths(event: notify::Result<Event>, root: &Path) -> Vec<PathBuf> {
    let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
        return vec![root.to_path_buf()];
    };
    match event.kind {
        EventKind::Access(AccessKind::Close(AccessMode::Write)) => event.paths,
        EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(_)) => Vec::new(),
        // Linux says when a file is closed, so a half-written one need never be looked at.
        EventKind::Modify(ModifyKind::Data(_)) if cfg!(target_os = "linux") => Vec::new(),
        _ => event.paths,
    }
}

/// The paths that change until things are quiet, and what was running when each last did.
fn next_burst(events: &Receiver<(PathBuf, Option<Run>)>) -> Option<HashMap<PathBuf, Option<Run>>> {
    let (first, start) = (events.recv().ok()?, Instant::now());
    let more = || (start.elapsed() < LONGEST_BURST).then(|| events.recv_timeout(QUIET).ok())?;
    Some(iter::once(first).chain(iter::from_fn(more)).collect())
}
