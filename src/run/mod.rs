//! Post → program → transcript: the toolchain, the caches and the child processes.
//!
//! Cargo builds the runtime and any declared crates once, as [`Library`]s. Each post becomes a
//! [`Program`], which `rustc` alone compiles against them. Running it leaves a [`Recording`], which
//! reads as a [`Transcript`] of what each step showed and asserted.

mod assertions;
mod caught;
mod compile;
mod debug_impls;
mod dep_info;
mod early_end;
mod edit;
mod exact;
mod execute;
mod generate;
mod libraries;
mod process;
mod program;
mod reader;
mod rustc;
mod rustc_messages;
mod scratch;
mod sealed;
mod shape;
mod sharing;
mod test_functions;
mod tokens;
mod toolchain;
mod transcript;
mod verdicts;

pub use compile::Compiled;
pub use exact::{Exact, MatrixFields};
pub use execute::Recording;
pub use libraries::{Library, Locking, Request, clear_shared_cache};
pub use process::{Cancel, End, capture};
pub use program::Program;
pub use scratch::{SCRATCH, cannot_cache};
pub use toolchain::Toolchain;
pub use transcript::{Output, Played, TestRun, Transcript, Written};

use crate::diagnostic::{Progress, Result, Source};
use crate::disk::Digest;
use crate::post::Post;
use libraries::Libraries;
use std::path::PathBuf;
use std::sync::Arc;
use tempfile::TempDir;

/// All that it takes to compile and run the posts of one project.
pub struct Workshop<'a> {
    pub toolchain: Toolchain,
    /// The project's cache folder.
    cache: PathBuf,
    pub cancel: &'a Cancel,
    pub progress: &'a Progress,
    libraries: Libraries<'a>,
}

/// A post that is ready to be compiled and run.
pub struct Job<'a> {
    pub slug: &'a str,
    pub source: &'a Source,
    pub post: &'a Post,
    pub program: Program,
    /// Where its relative paths start.
    pub folder: PathBuf,
    pub library: Option<Arc<Library>>,
}

impl<'a> Workshop<'a> {
    pub fn new(
        toolchain: Toolchain,
        cache: PathBuf,
        cancel: &'a Cancel,
        progress: &'a Progress,
    ) -> Self {
        let project = cache.parent().unwrap_or(&cache).to_path_buf();
        let libraries = Libraries::new(toolchain.clone(), project, cache.clone(), cancel, progress);
        Workshop { toolchain, cache, cancel, progress, libraries }
    }

    pub fn runtime_version() -> &'static str {
        libraries::runtime_version()
    }

    pub fn dependencies(&self, request: &Request, locking: Locking) -> Result<Arc<Library>> {
        self.libraries.declared(request, locking)
    }

    /// Deletes what is cached for posts other than these.
    pub fn forget_all_but<'s>(&self, slugs: impl Iterator<Item = &'s str>) {
        let kept: std::collections::HashSet<_> = slugs.map(|slug| self.shelf(slug)).collect();
        let shelves = std::fs::read_dir(self.cache.join("posts")).into_iter().flatten().flatten();
        for shelf in shelves.map(|entry| entry.path()).filter(|shelf| !kept.contains(shelf)) {
            let _ = std::fs::remove_dir_all(shelf);
        }
    }

    /// The folder that holds one post's latest program and recording.
    fn shelf(&self, slug: &str) -> PathBuf {
        self.cache.join("posts").join(Digest::of(&slug).to_string())
    }

    pub fn scratch(&self) -> Result<TempDir> {
        scratch::scratch_in(&self.cache)
    }
}
