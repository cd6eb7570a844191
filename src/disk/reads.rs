//! What a cached result was made from, beyond its key.

use super::fingerprint::Stamp;
use super::{Digest, FileFingerprint};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Files and environment variables, as they were when they were read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reads {
    files: BTreeMap<PathBuf, Option<FileFingerprint>>,
    variables: BTreeMap<String, Digest>,
    /// Nobody knows what was read, as when a file changed while it was in use.
    unknown: bool,
}

impl Reads {
    /// Reads that never hold.
    pub fn unknown() -> Self {
        Reads { unknown: true, ..Reads::default() }
    }

    pub fn is_empty(&self) -> bool {
        *self == Reads::default()
    }

    pub fn absorb(&mut self, other: Reads) {
        self.files.extend(other.files);
        self.variables.extend(other.variables);
        self.unknown |= other.unknown;
    }

    /// Adds a file that was read at some time after `since`. A relative path starts at `base`.
    pub fn add_file(&mut self, base: &Path, path: PathBuf, since: SystemTime) {
        let full = base.join(&path);
        let fingerprint = FileFingerprint::of(&full, None);
        let is_unchanged = full.metadata().is_ok_and(|file| Stamp::of(&file).is_before(since));
        self.unknown |= fingerprint.is_none() || !is_unchanged;
        self.files.insert(path, fingerprint);
    }

    /// As [`Reads::add_file`], for a file that need not be there, but counts once it is.
    pub fn add_optional_file(&mut self, path: PathBuf, since: SystemTime) {
        if File::open(&path).is_ok() {
            self.add_file(Path::new(""), path, since);
        } else {
            self.files.insert(path, None);
        }
    }

    pub fn add_variable(&mut self, name: &str) {
        self.variables.insert(name.to_string(), variable(name));
    }

    /// Whether everything is still as it was.
    pub fn hold(&self, base: &Path) -> bool {
        let same = |(path, old): (&PathBuf, &Option<FileFingerprint>)| {
            FileFingerprint::of(&base.join(path), old.as_ref()).map(|now| now.digest)
                == old.map(|old| old.digest)
        };
        !self.unknown
            && self.files.iter().all(same)
            && self.variables.iter().all(|(name, old)| variable(name) == *old)
    }

    pub fn files(&self) -> impl Iterator<Item = (&Path, Digest)> {
        self.files
            .iter()
            .filter_map(|(path, fingerprint)| Some((path.as_path(), fingerprint.as_ref()?.digest)))
    }

    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.variables.keys().map(String::as_str)
    }

    /// The same wherever the files are, and never the same twice if they are unknown.
    pub fn digest(&self) -> Digest {
        let contents: Vec<_> = self.files().map(|(_, digest)| digest).collect();
        Digest::of(&(contents, &self.variables, self.unknown.then(SystemTime::now)))
    }
}

fn variable(name: &str) -> Digest {
    Digest::of(&std::env::var_os(name))
}
