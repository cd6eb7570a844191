//! The library of the crates that a post declares, and the lock file in `refs/` that pins them.

use super::cache::Library;
use super::cargo::{Cargo, Network};
use super::lock_file::LockFile;
use super::package::Package;
use super::workspace::{Overrides, read_toml, real};
use crate::diagnostic::{Diagnostic, Result};
use crate::disk::cannot_cache;
use crate::disk::{self, Digest};
use crate::run::process::Cancel;
use crate::run::toolchain::Toolchain;
use std::path::{Path, PathBuf};
use toml::Table;

/// A set of declared crates.
pub struct Request {
    /// With absolute paths.
    pub dependencies: Table,
    pub lock: PathBuf,
    /// The lock file's path from the project's root.
    pub lock_name: String,
    /// The lock file to start from while there is none.
    pub seed: PathBuf,
}

/// What to do when a lock file is missing or does not fit the declared crates.
#[derive(Clone, Copy, PartialEq)]
pub enum Locking {
    Write,
    Refuse,
    /// Keep a fitting one in the cache.
    CacheOnly,
}

pub struct Resolver<'a> {
    pub toolchain: &'a Toolchain,
    pub cancel: &'a Cancel,
    pub project: &'a Path,
    /// The project's cache folder.
    pub cache: &'a Path,
}

impl Resolver<'_> {
    /// The package of these crates, with a lock file that fits; and its library, if that is ready.
    pub fn resolve(
        &self,
        request: &Request,
        locking: Locking,
    ) -> Result<(Package, Option<Library>)> {
        let name = &request.lock_name;
        let stored = read_lock(&request.lock, name)?;
        let own = match &stored {
            Some(lock) => lock.clone(),
            None if locking == Locking::Refuse => return Err(unpinned(name)),
            None => read_lock(&request.seed, "refs/Cargo.lock")?.unwrap_or_default(),
        };
        let mut dependencies = request.dependencies.clone();
        for path in dependencies.iter_mut().filter_map(|(_, spec)| spec.get_mut("path")) {
            *path = real(path.as_str().unwrap_or_default().as_ref()).display().to_string().into();
        }
        let overrides = Overrides::find(&dependencies, self.project)?;
        let given = joined(own, &overrides)?;
        let pins = parsed(&given)?;
        let mut package = Package::declaring(dependencies, overrides, given);

        let (memo, question) =
            (self.cache.join("locks").join(Digest::of(name).to_string()), package.digest());
        if let Some((asked, answer)) = disk::load::<(Digest, String)>(&memo) {
            // To delete a lock file is to ask for the newest versions, not for the remembered ones.
            let would_write = locking == Locking::Write && stored.as_ref() != Some(&answer);
            if asked == question && !would_write {
                package.lock = answer;
            }
        }
        let library = Library::open(&package, self.toolchain)?;
        if library.is_none() {
            package.lock = self.completed_lock(&package)?;
            disk::save(&memo, &(question, &package.lock));
        }

        match locking {
            Locking::Write if stored.as_ref() != Some(&package.lock) => {
                disk::replace(&request.lock, package.lock.as_bytes())
                    .map_err(|error| Diagnostic::cannot(format!("write {name}"), error.kind()))?;
            }
            Locking::Refuse if !pins.covers(&parsed(&package.lock)?) => return Err(unpinned(name)),
            _ => {}
        }
        Ok((package, library))
    }

    /// The package's lock file, changed as little as makes it fit.
    fn completed_lock(&self, package: &Package) -> Result<String> {
        let attempt = |network| {
            let folder = tempfile::tempdir().map_err(|error| cannot_cache(&error))?;
            let cargo = Cargo::new(self.toolchain, self.cancel, package, folder.path())?;
            cargo.resolve(network)?;
            cargo.lock()
        };
        let offline = attempt(Network::Off);
        if let Ok(lock) = &offline
            && parsed(&package.lock)?.covers(&parsed(lock)?)
        {
            return offline;
        }
        // A new pin should be the newest version, but one at hand is better than none. Offline,
        // cargo blames every error on being offline, so the other error is the one to show.
        attempt(Network::On).or_else(|error| offline.map_err(|_| error))
    }
}

/// The lock file to start from: the workspaces' pins, then the project's `own`.
fn joined(own: String, overrides: &Overrides) -> Result<String> {
    let mut own_pins = parsed(&own)?;
    let mut is_changed = !overrides.locks.is_empty();
    for name in overrides.patched() {
        is_changed |= own_pins.make_way_for_patch(name);
    }
    if !is_changed {
        return Ok(own);
    }
    let mut all = LockFile::default();
    for lock in &overrides.locks {
        all.absorb(LockFile::new(lock.clone()).map_err(|error| not_a_lock_file(&error))?);
    }
    all.absorb(own_pins);
    Ok(all.to_text())
}

fn parsed(lock: &str) -> Result<LockFile> {
    lock.parse().and_then(LockFile::new).map_err(|error| not_a_lock_file(&error))
}

fn read_lock(path: &Path, name: &str) -> Result<Option<String>> {
    let hint = "restore it from git, or delete it and run `docbuild accept`";
    Ok(read_toml(path, name).map_err(|error| error.hint(hint))?.map(|(_, text)| text))
}

fn not_a_lock_file(error: &toml::de::Error) -> Diagnostic {
    Diagnostic::cannot("read a lock file", error.message())
}

fn unpinned(lock_name: &str) -> Diagnostic {
    Diagnostic::error(format!("{lock_name} is missing, or does not pin these dependencies"))
        .hint("run `docbuild accept`, and commit the lock file that it writes")
}
