//! The two libraries that a post links: the runtime, and the crates that it declares.
//!
//! They are built apart, so no crate can switch on a feature of the runtime's nalgebra, and a new
//! release of docbuild changes nobody's lock file.

use super::cargo::{Cargo, NEWEST, Package};
use super::{Library, Workshop};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::disk::{self, Digest};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use toml::Table;

const RUNTIME_SOURCES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/runtime.rs"));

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
    Pretend,
}

impl Workshop<'_> {
    /// The version of the runtime, and a digest of its sources.
    pub fn runtime_version() -> &'static str {
        static VERSION: LazyLock<String> = LazyLock::new(|| {
            let sources: Vec<_> =
                RUNTIME_SOURCES.iter().map(|(_, bytes)| Digest::of_bytes(bytes)).collect();
            format!("{} {}", env!("CARGO_PKG_VERSION"), Digest::of(&sources))
        });
        &VERSION
    }

    pub(super) fn runtime(&self) -> Result<&Library> {
        let build = || {
            let task = || self.library(&runtime_package());
            let built = self.progress.task(
                "preparing",
                "the runtime (built once for each toolchain)",
                task,
            );
            built.map_err(|error| Diagnostic {
                message: format!("cannot build the runtime: {}", error.message),
                ..error
            })
        };
        self.runtime.get_or_init(build).as_ref().map_err(Diagnostic::clone)
    }

    pub fn dependencies(&self, request: &Request, locking: Locking) -> Result<Arc<Library>> {
        let mut libraries = self.libraries.lock().unwrap();
        let key = Digest::of(&(request.dependencies.to_string(), &request.lock_name));
        if !libraries.contains_key(&key) {
            let names: Vec<_> = request.dependencies.keys().map(String::as_str).collect();
            let held: Vec<_> = libraries.values().flatten().cloned().collect();
            let task = || self.locked_library(request, locking, &held);
            libraries.insert(key, self.progress.task("preparing", &names.join(", "), task));
        }
        libraries[&key].clone()
    }

    fn locked_library(
        &self,
        request: &Request,
        locking: Locking,
        held: &[Arc<Library>],
    ) -> Result<Arc<Library>> {
        let name = &request.lock_name;
        let stored = read_lock(&request.lock, name)?;
        let given = match &stored {
            Some(lock) => lock.clone(),
            None if locking == Locking::Refuse => return Err(unpinned(name)),
            None => read_lock(&request.seed, "refs/Cargo.lock")?.unwrap_or_default(),
        };
        // A lock file that is written says what cargo chose, and deleting it asks for a new choice.
        let memo = self.cache.join("locks").join(Digest::of(name).to_string());
        let question = Digest::of(&(request.dependencies.to_string(), &given));
        let remembered = disk::load::<(Digest, String)>(&memo)
            .filter(|(asked, _)| *asked == question && locking != Locking::Write);
        let mut package = Package {
            name: "docbuild_post",
            dependencies: request.dependencies.clone(),
            lock: remembered.map_or(given, |(_, resolved)| resolved),
            sources: vec![("src/lib.rs", b"")],
            flags: &[],
        };
        let library = self.open_library(&package)?;
        if library.is_none() {
            package.lock = self.resolve(&package)?;
            disk::save(&memo, &(question, &package.lock));
        }
        if stored.as_ref() != Some(&package.lock) {
            match locking {
                Locking::Pretend => {}
                Locking::Write => disk::replace(&request.lock, package.lock.as_bytes())
                    .map_err(|error| Diagnostic::cannot(format!("write {name}"), error.kind()))?,
                // The same versions, saved in another way.
                Locking::Refuse
                    if stored.is_some_and(|lock| lock.parse::<Table>() == package.lock.parse()) => {
                }
                Locking::Refuse => return Err(unpinned(name)),
            }
        }
        // Even if its sources have changed since: to build it again would be to wait for ourselves.
        let folder = self.library_folder(&package)?;
        match held.iter().find(|library| library.folder == folder) {
            Some(library) => Ok(Arc::clone(library)),
            None => library.map_or_else(|| self.library(&package), Ok).map(Arc::new),
        }
    }

    /// The package's lock file, changed as little as makes it fit.
    fn resolve(&self, package: &Package) -> Result<String> {
        // Outside the project, whose cargo settings must not count here and be absent later.
        let folder = tempfile::tempdir().map_err(|error| super::cannot_cache(&error))?;
        Cargo { workshop: self, package, folder: folder.path() }.resolve(NEWEST)?;
        fs::read_to_string(folder.path().join("Cargo.lock"))
            .map_err(|error| super::cannot_cache(&error))
    }
}

fn read_lock(path: &Path, name: &str) -> Result<Option<String>> {
    let Ok(bytes) = fs::read(path) else { return Ok(None) };
    let text = Source::decode(name, &bytes)?.text;
    if text.parse::<Table>().is_err() {
        return Err(Diagnostic::error(format!("{name} is damaged, or has a merge conflict"))
            .hint("restore it from git, or delete it and run `docbuild accept`"));
    }
    Ok(Some(text))
}

fn unpinned(lock_name: &str) -> Diagnostic {
    Diagnostic::error(format!("{lock_name} is missing, or does not pin these dependencies"))
        .hint("run `docbuild accept`, and commit the lock file that it writes")
}

/// This crate, without its `cli` feature.
fn runtime_package() -> Package {
    let manifest: Table = include_str!("../../Cargo.toml").parse().expect("cargo has read it");
    let mut dependencies = manifest["dependencies"].as_table().cloned().unwrap_or_default();
    dependencies.retain(|_, spec| spec.get("optional").is_none());
    let root: (_, &[u8]) = ("src/lib.rs", b"pub mod cell; pub mod maths; pub mod solver;");
    Package {
        name: "docbuild",
        dependencies,
        lock: include_str!("../../Cargo.lock").to_string(),
        sources: [RUNTIME_SOURCES, &[root]].concat(),
        // The metadata keeps its crates distinct from the same ones among a post's dependencies.
        flags: &["--cfg=docbuild_runtime", "-Cmetadata=docbuild-runtime"],
    }
}
