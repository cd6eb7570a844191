//! The site's folder, and the staging folder in which new files wait.

use super::ledger::SiteFile;
use crate::diagnostic::{Diagnostic, Result};
use crate::disk::{Digest, FileFingerprint, cannot_cache};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, io};
use tempfile::TempDir;

pub struct Destination {
    pub(super) folder: PathBuf,
    /// What messages call the folder.
    pub(super) name: String,
    /// If not, nothing is staged, and only what would stop a build is found.
    pub(super) writes: bool,
    pub(super) fingerprints: Mutex<HashMap<String, FileFingerprint>>,
    pub(super) staging: TempDir,
    pub(super) staged: Mutex<HashMap<String, PathBuf>>,
    next_name: AtomicUsize,
}

impl Destination {
    pub fn new(
        folder: PathBuf,
        name: String,
        writes: bool,
        fingerprints: HashMap<String, FileFingerprint>,
        staging: TempDir,
    ) -> Self {
        let (staged, next_name) = (Mutex::default(), AtomicUsize::new(0));
        Destination {
            folder,
            name,
            writes,
            fingerprints: Mutex::new(fingerprints),
            staging,
            staged,
            next_name,
        }
    }

    /// Whether nothing need be staged for `file`.
    pub fn has(&self, file: &SiteFile) -> bool {
        !self.writes || self.on_disk(&file.path) == Some(file.digest)
    }

    pub fn stage(&self, path: &str, bytes: &[u8]) -> Result<SiteFile> {
        self.stage_with(path, Digest::of_bytes(bytes), |staged| fs::write(staged, bytes))
    }

    pub fn stage_copy(&self, path: &str, original: &Path) -> Result<SiteFile> {
        // Or else docbuild would take the original for its copy, and delete it one day.
        if let Ok(there) = self.folder.join(path).canonicalize()
            && original.canonicalize().is_ok_and(|original| original == there)
        {
            let message = format!("{}/{path} is a link to the file that it should copy", self.name);
            return Err(Diagnostic::error(message).hint("delete the link, and build again"));
        }
        let digest = Digest::of_file(original)
            .map_err(|error| Diagnostic::cannot(format!("read `{path}`"), error.kind()))?;
        self.stage_with(path, digest, |staged| {
            io::copy(&mut fs::File::open(original)?, &mut fs::File::create(staged)?).map(drop)
        })
    }

    fn stage_with(
        &self,
        path: &str,
        digest: Digest,
        write: impl Fn(&Path) -> io::Result<()>,
    ) -> Result<SiteFile> {
        let file = SiteFile { path: path.to_string(), digest };
        if !self.has(&file) {
            let staged = self.spare_name();
            write(&staged).map_err(|error| cannot_cache(&error))?;
            self.staged.lock().unwrap().insert(file.path.clone(), staged);
        }
        Ok(file)
    }

    pub(super) fn on_disk(&self, path: &str) -> Option<Digest> {
        let earlier = self.fingerprints.lock().unwrap().get(path).copied();
        let fingerprint = FileFingerprint::of(&self.folder.join(path), earlier.as_ref())?;
        if earlier != Some(fingerprint) {
            self.fingerprints.lock().unwrap().insert(path.to_string(), fingerprint);
        }
        Some(fingerprint.digest)
    }

    pub(super) fn spare_name(&self) -> PathBuf {
        self.staging.path().join(self.next_name.fetch_add(1, Ordering::Relaxed).to_string())
    }

    pub fn into_fingerprints(self) -> HashMap<String, FileFingerprint> {
        self.fingerprints.into_inner().unwrap()
    }
}
