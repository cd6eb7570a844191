//! Writing a file only if there is none.

use crate::diagnostic::{Diagnostic, Result};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// False if the file exists.
pub fn create(path: &Path, bytes: &[u8]) -> Result<bool> {
    let file = fs::create_dir_all(path.parent().unwrap_or(Path::new(".")))
        .map(|()| File::create_new(path));
    let written = match file {
        Ok(Err(error)) if error.kind() == io::ErrorKind::AlreadyExists => return Ok(false),
        file => file.flatten().and_then(|mut file| {
            file.write_all(bytes).inspect_err(|_| drop(fs::remove_file(path)))
        }),
    };
    written
        .map(|()| true)
        .map_err(|error| Diagnostic::cannot(format!("write {}", path.display()), error.kind()))
}
