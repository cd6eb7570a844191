//! The folder of the project's cache that holds one post's latest executable, its recording and
//! the results of its cached cells.

use super::advice::SlowRun;
use crate::disk::{self, Digest};
use crate::project::Project;
use crate::run::{CellResult, CellResults, Compiled, Recording};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

const POSTS: &str = "posts";

pub struct PostCache {
    folder: PathBuf,
}

/// `serve` builds while other commands do, so neither may replace the other's executable.
#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    Command,
    Preview,
    /// The unoptimised one of `serve`.
    Quick,
}

#[derive(Serialize, Deserialize)]
pub struct KeptProgram {
    pub key: Digest,
    pub compiled: Compiled,
}

#[derive(Serialize, Deserialize)]
pub struct KeptRun<R = Recording> {
    pub key: Digest,
    /// The linked files that it may have written, from the project's root, as it left them.
    pub written: Vec<(PathBuf, Digest)>,
    pub recording: R,
}

impl PostCache {
    pub fn of(project: &Project, slug: &str) -> PostCache {
        PostCache { folder: project.cache().join(POSTS).join(Digest::of(&slug).to_string()) }
    }

    /// Deletes what is cached for posts other than these.
    pub fn delete_all_but<'a>(project: &Project, slugs: impl Iterator<Item = &'a str>) {
        let kept: HashSet<_> = slugs.map(|slug| PostCache::of(project, slug).folder).collect();
        for entry in fs::read_dir(project.cache().join(POSTS)).into_iter().flatten().flatten() {
            if !kept.contains(&entry.path()) {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
    }

    /// That of an optimised program. A quick one's is beside it.
    pub fn executable(&self, slot: Slot) -> PathBuf {
        self.file("program", slot)
    }

    /// The folder for the pictures of the post's record.
    pub fn pictures(&self) -> PathBuf {
        self.folder.join("pictures")
    }

    /// The file of its page's formulas and figures.
    pub fn rendered(&self) -> PathBuf {
        self.folder.join("rendered")
    }

    pub fn program(&self, slot: Slot) -> Option<KeptProgram> {
        disk::load(&self.file("compiled", slot))
    }

    pub fn keep_program(&self, slot: Slot, program: &KeptProgram) {
        disk::save(&self.file("compiled", slot), program);
    }

    fn file(&self, name: &str, slot: Slot) -> PathBuf {
        self.folder.join(name).with_extension(match slot {
            Slot::Command => "",
            Slot::Preview => "preview",
            Slot::Quick => "quick",
        })
    }

    pub fn module(&self) -> PathBuf {
        self.folder.join("module")
    }

    /// A cell's last result with moved controls is kept apart from that at the defaults.
    fn cells(&self, has_moved: bool) -> PathBuf {
        self.folder.join(if has_moved { "moved-cells" } else { "cells" })
    }

    /// For each cached cell with one of these `keys`.
    pub fn cell_results(&self, keys: &[Digest], has_moved: bool) -> CellResults {
        keys.iter().map(|key| disk::load(&self.cells(has_moved).join(key.to_string()))).collect()
    }

    /// Saves the `results` that there are for the cached cells with these `keys`, and deletes any
    /// result that no cell has the key of.
    pub fn keep_cells(&self, keys: &[Digest], has_moved: bool, results: &[Option<CellResult>]) {
        let folder = self.cells(has_moved);
        let paths: Vec<_> = keys.iter().map(|key| folder.join(key.to_string())).collect();
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            if !paths.contains(&entry.path()) {
                let _ = fs::remove_file(entry.path());
            }
        }
        for (path, result) in paths.iter().zip(results) {
            if let Some(result) = result {
                disk::save(path, result);
            }
        }
    }

    pub fn slow_run(&self) -> SlowRun {
        disk::load(&self.folder.join("slow-run")).unwrap_or_default()
    }

    pub fn keep_slow_run(&self, run: &SlowRun) {
        disk::save(&self.folder.join("slow-run"), run);
    }

    /// Whether the files that the post writes are from a run with moved controls.
    pub fn has_trial_files(&self) -> bool {
        self.folder.join("tried").exists()
    }

    pub fn note_trial_files(&self, has_them: bool) {
        let mark = self.folder.join("tried");
        let _ = if has_them { fs::write(mark, "") } else { fs::remove_file(mark) };
    }

    pub fn run(&self) -> Option<KeptRun> {
        disk::load(&self.folder.join("recording"))
    }

    pub fn keep_run(&self, run: &KeptRun<&Recording>) {
        disk::save(&self.folder.join("recording"), run);
    }
}
