//! Crates that cargo has built into the cache that all projects share.
//!
//! Each library has a folder and a lock beside it. Users hold the lock shared, a builder holds it
//! alone. Every file in the folder is sealed, so damage is found and mended before it is linked.

use super::cargo::{Cargo, Package};
use super::inventory::{FORMAT, INVENTORY, Inventory, build, intact, seal};
use super::{Workshop, cannot_cache};
use crate::diagnostic::{Diagnostic, Result};
use crate::disk::{self, Digest, Reads};
use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, io};

/// When a library is built, those beyond this many go, and those unused for this long.
const KEPT: usize = 16;
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);

pub struct Library {
    pub(super) folder: PathBuf,
    inventory: Inventory,
    _in_use: File,
}

pub fn shared_cache() -> Result<PathBuf> {
    let chosen = env::var_os("DOCBUILD_CACHE").filter(|folder| !folder.is_empty());
    let folder = chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("docbuild")));
    let folder = folder.and_then(|folder| std::path::absolute(folder).ok());
    let lost = || Diagnostic::error("there is no cache folder").hint("set DOCBUILD_CACHE to one");
    Ok(folder.ok_or_else(lost)?.join("libraries"))
}

/// Deletes every library that no running build uses.
pub fn clear_shared_cache() -> Result<()> {
    shared_cache().map(|cache| evict(&cache, 0))
}

impl Library {
    pub fn identity(&self) -> Digest {
        self.inventory.identity
    }

    pub fn versions(&self) -> &[(String, String)] {
        &self.inventory.versions
    }

    /// The files of path dependencies.
    pub fn local_files(&self) -> impl Iterator<Item = &Path> {
        self.inventory.local.files().map(|(path, _)| path)
    }

    pub(super) fn crates(&self) -> impl Iterator<Item = (&str, PathBuf)> {
        self.inventory.crates.iter().map(|(name, file)| (name.as_str(), self.folder.join(file)))
    }

    /// The values of `-L` by which rustc finds what the crates themselves use.
    pub(super) fn search_paths(&self, host: &str) -> impl Iterator<Item = String> {
        let folder = self.folder.display().to_string();
        let crates =
            [host, "."].map(|target| format!("dependency={folder}/target/{target}/docbuild/deps"));
        crates
            .into_iter()
            .chain(self.inventory.native_search.iter().map(move |path| path.replace('\0', &folder)))
    }
}

impl Workshop<'_> {
    /// The library of `package`, if it is built, whole and up to date.
    pub(super) fn open_library(&self, package: &Package) -> Result<Option<Library>> {
        let folder = self.library_folder(package)?;
        let in_use = lock(&folder, File::lock_shared).map_err(|error| cannot_share(&error))?;
        let inventory = intact(&folder).filter(Inventory::is_current);
        Ok(inventory.map(|inventory| Library { folder, inventory, _in_use: in_use }))
    }

    pub(super) fn library(&self, package: &Package) -> Result<Library> {
        let folder = self.library_folder(package)?;
        loop {
            if let Some(library) = self.open_library(package)? {
                return Ok(library);
            }
            // To wait here could be to wait for others to finish with what one of them just built.
            let alone = match lock(&folder, |file| Ok(file.try_lock()?)) {
                Err(error)
                    if error.kind() == io::ErrorKind::WouldBlock && !self.cancel.is_set() =>
                {
                    std::thread::sleep(Duration::from_millis(
                        10 + u64::from(std::process::id() % 20),
                    ));
                    continue;
                }
                locked => locked.map_err(|error| cannot_share(&error))?,
            };
            let inventory = self.build_library(package, &folder);
            evict(folder.parent().unwrap_or(&folder), KEPT);
            let inventory = inventory?;
            // Another builder may slip in while the lock changes kind.
            alone.lock_shared().map_err(|error| cannot_share(&error))?;
            match disk::load::<Inventory>(&folder.join(INVENTORY)) {
                Some(saved) if saved.identity != inventory.identity => {}
                _ => return Ok(Library { folder, inventory, _in_use: alone }),
            }
        }
    }

    pub(super) fn library_folder(&self, package: &Package) -> Result<PathBuf> {
        let Package { name, dependencies, lock, sources, flags } = package;
        let sources: Vec<_> =
            sources.iter().map(|(name, bytes)| (name, Digest::of_bytes(bytes))).collect();
        let flags = (flags, super::cargo::CODE_FLAGS);
        let key = (self.toolchain.identity(), dependencies.to_string(), lock, sources, flags);
        Ok(shared_cache()?.join(format!("{name}-{}", Digest::of(&(FORMAT, key)))))
    }

    fn build_library(&self, package: &Package, folder: &Path) -> Result<Inventory> {
        let earlier = intact(folder);
        if earlier.is_none() && folder.exists() {
            fs::remove_dir_all(folder).map_err(|error| cannot_cache(&error))?;
        }
        let cargo = Cargo { workshop: self, package, folder };
        let built = build(&cargo, earlier.is_some());
        let mut inventory = match built {
            Ok(inventory) => inventory,
            Err(error) => {
                // A slip in a path dependency must not cost a rebuild of all the other crates.
                let earlier = earlier.unwrap_or_default();
                seal(folder, &mut Inventory { local: Reads::unknown(), ..earlier });
                return Err(error);
            }
        };
        inventory.seals = earlier.map(|earlier| earlier.seals).unwrap_or_default();
        seal(folder, &mut inventory);
        Ok(inventory)
    }
}

/// Locks a library's folder, and notes that it was used.
fn lock(folder: &Path, how: impl Fn(&File) -> io::Result<()>) -> io::Result<File> {
    let path = folder.with_extension("lock");
    loop {
        fs::create_dir_all(folder.parent().unwrap_or(folder))?;
        let file = File::options().create(true).append(true).read(true).open(&path)?;
        how(&file)?;
        // It may have been evicted during the wait.
        if path
            .metadata()
            .is_ok_and(|named| file.metadata().is_ok_and(|held| held.ino() == named.ino()))
        {
            let _ = file.set_modified(SystemTime::now());
            return Ok(file);
        }
    }
}

fn evict(cache: &Path, kept: usize) {
    let entries = fs::read_dir(cache).into_iter().flatten().flatten().map(|entry| entry.path());
    let locks = entries.filter(|path| path.extension().is_some_and(|ending| ending == "lock"));
    let age = |lock: &Path| lock.metadata().ok()?.modified().ok()?.elapsed().ok();
    let mut locks: Vec<_> = locks
        .map(|lock| (!lock.with_extension("").exists(), age(&lock).unwrap_or_default(), lock))
        .collect();
    locks.sort();
    for (rank, (is_empty, age, path)) in locks.iter().enumerate() {
        if (rank >= kept || *age > KEPT_FOR || *is_empty)
            && let Ok(lock) = File::open(path)
            && lock.try_lock().is_ok()
        {
            let _ = fs::remove_dir_all(path.with_extension(""));
            let _ = fs::remove_file(path);
        }
    }
}

fn cannot_share(error: &io::Error) -> Diagnostic {
    cannot_cache(error).hint("set DOCBUILD_CACHE to a folder that can be written")
}
