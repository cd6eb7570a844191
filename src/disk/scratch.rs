//! Folders in the project's cache that last for one step of a build.

use crate::diagnostic::{Diagnostic, Result};
use std::path::Path;
use std::{fs, io};
use tempfile::TempDir;

/// The folder of the project's cache that holds nothing between builds.
pub const SCRATCH: &str = "scratch";

pub fn scratch_in(cache: &Path) -> Result<TempDir> {
    let folder = cache.join(SCRATCH);
    let made = fs::create_dir_all(&folder).and_then(|()| tempfile::tempdir_in(folder));
    made.map_err(|error| cannot_cache(&error))
}

pub fn cannot_cache(error: &io::Error) -> Diagnostic {
    Diagnostic::cannot("write to docbuild's cache", error.kind())
}
