//! Telling the author's saves from the files that cells write.
//!
//! The system does not say who wrote a file. A source file is taken to be the author's, and so is
//! any file that changes while nothing runs. Any other change may be the echo of a run.

use super::runs::Run;
use crate::disk::Digest;
use crate::disk::folders::SUPPORTING;
use crate::project::{METADATA, Project, QUARTO, SETTINGS, is_post};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Echo,
    Save,
}

pub struct Changes {
    project: Project,
    /// What each file held when it last changed.
    contents: HashMap<PathBuf, Option<Digest>>,
    /// Data that the author has saved, and may save again to stop the run that this started.
    edited: HashSet<PathBuf>,
}

impl Changes {
    pub fn new(project: &Project) -> Self {
        Changes { project: project.clone(), contents: HashMap::new(), edited: HashSet::new() }
    }

    /// What it means that `path` was written, moved or removed `during` a run, or between runs.
    pub fn judge(&mut self, path: PathBuf, during: Option<Run>) -> Option<Change> {
        let is_same = !self.is_new(&path);
        match during {
            None => {
                self.edited.insert(path);
                Some(Change::Save)
            }
            Some(_) if is_same => None,
            Some(_) if self.is_source(&path) || self.edited.remove(&path) => Some(Change::Save),
            Some(Run::Build) => Some(Change::Echo),
            // A build would make the page ask for the trial again.
            Some(Run::Trial) => None,
        }
    }

    fn is_new(&mut self, path: &Path) -> bool {
        if path.is_dir() {
            self.contents.remove(path);
            return true;
        }
        // Reading a pipe would never end.
        let content = path.is_file().then(|| Digest::of_file(path).ok()).flatten();
        self.contents.insert(path.to_path_buf(), content) != Some(content)
    }

    fn is_source(&self, path: &Path) -> bool {
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_under = |name: &&str| path.starts_with(self.project.root.join(name));
        is_post(path)
            || ["bib", "rs"].contains(&ending.as_str())
            || path.ends_with("Cargo.toml")
            || path.file_stem().is_some_and(|stem| stem == METADATA || stem == QUARTO)
            || SUPPORTING.iter().chain([&SETTINGS]).any(is_under)
    }
}
