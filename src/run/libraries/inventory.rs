//! What a library holds, what it was built from, and whether it is still whole.

use super::cargo::{Cargo, Network};
use super::linking::Linking;
use super::sources::{Evidence, Start, listing};
use crate::diagnostic::Result;
use crate::disk::cannot_cache;
use crate::disk::{self, Digest, FileFingerprint, Reads};
use cargo_metadata::PackageId;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

const INVENTORY: &str = "inventory";

/// Part of a library's name, so that two docbuilds that cannot read each other's inventories do not
/// keep rebuilding one folder. The number goes up when [`Inventory`] changes.
pub const FORMAT: (&str, u8) = (env!("CARGO_PKG_VERSION"), 2);

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Inventory {
    pub linking: Linking,
    /// Each package, with its version and, for a local one, a digest of its files.
    pub versions: Vec<(String, String)>,
    /// The files of the local packages, and the environment variables of all.
    pub reads: Reads,
    /// What local build scripts watch, with a digest of the names of the files there.
    pub listings: BTreeMap<PathBuf, Digest>,
    /// The same for libraries with the same code, wherever they were built.
    pub identity: Digest,
    /// Every file that cargo made.
    files: BTreeMap<PathBuf, FileFingerprint>,
}

impl Inventory {
    /// The inventory in `folder`, which may be out of date or list damaged files.
    pub fn load(folder: &Path) -> Option<Inventory> {
        disk::load(&folder.join(INVENTORY))
    }

    /// The inventory in `folder`, if the folder holds just the files that it lists.
    pub fn load_if_intact(folder: &Path) -> Option<Inventory> {
        let mut inventory = Inventory::load(folder)?;
        let before = inventory.files.clone();
        let is_intact = built_files(folder).eq(before.keys().cloned())
            && inventory
                .files
                .iter_mut()
                .all(|(path, fingerprint)| fingerprint.holds(&folder.join(path)));
        if is_intact && inventory.files != before {
            // Others may be reading it.
            disk::save_atomically(&folder.join(INVENTORY), &inventory);
        }
        is_intact.then_some(inventory)
    }

    /// Whether a new build would read just what this one did.
    pub fn is_current(&self) -> bool {
        self.reads.hold(Path::new(""))
            && self.listings.iter().all(|(path, names)| listing(path) == *names)
    }

    /// Has cargo build its package over what the `earlier` build left, and saves the inventory.
    pub fn build(cargo: &Cargo, earlier: Option<Inventory>) -> Result<Inventory> {
        let built = Inventory::of_new_build(cargo, earlier.as_ref());
        let mut earlier = earlier.unwrap_or_default();
        match built {
            Ok(inventory) => {
                Ok(Inventory { files: earlier.files, ..inventory }.save(&cargo.folder))
            }
            Err(error) => {
                // A slip in a path dependency must not cost a rebuild of all the other crates.
                earlier.reads.absorb(Reads::unknown());
                earlier.save(&cargo.folder);
                Err(error)
            }
        }
    }

    fn of_new_build(cargo: &Cargo, earlier: Option<&Inventory>) -> Result<Inventory> {
        let metadata = cargo.resolve(Network::Off).or_else(|_| cargo.resolve(Network::On))?;
        let mut packages: Vec<_> = metadata.packages.iter().collect();
        packages.retain(|package| !metadata.workspace_members.contains(&package.id));
        let local: Vec<_> = packages.iter().filter(|package| package.source.is_none()).collect();
        if earlier.is_some() && !local.is_empty() {
            cargo.clean(local.iter().map(|package| package.name.as_str()))?;
        }
        let start = Start::now(earlier.map(|earlier| &earlier.reads));
        let mut log = cargo.build()?;
        // Cargo has kept a local package that it was told to clean, so it may be stale.
        let is_local = |id: &PackageId| local.iter().any(|package| package.id == *id);
        if log.artifacts.iter().any(|built| built.fresh && is_local(&built.package_id)) {
            fs::remove_dir_all(cargo.target_folder()).map_err(|error| cannot_cache(&error))?;
            log = cargo.build()?;
        }

        let evidence = Evidence::gather(&log, cargo.target_folder(), start);
        let linking = Linking::of(&log, cargo.package.name, &cargo.folder);
        let mut inventory = Inventory { linking, ..Inventory::default() };
        // A build script that did not run again still watches what it named before.
        let named_before = earlier.iter().flat_map(|earlier| earlier.reads.variables());
        for name in named_before.chain(evidence.variables()) {
            inventory.reads.add_variable(name);
        }
        let environment = inventory.reads.digest();

        let mut folders = Vec::new();
        for package in packages {
            let mut version = package.version.to_string();
            match &package.source {
                None => {
                    let sources = evidence.sources_of(package);
                    version = format!("{version} {}", sources.reads.digest());
                    if sources.knows_its_folder {
                        folders.push(package.manifest_path.as_str());
                    }
                    inventory.reads.absorb(sources.reads);
                    inventory.listings.extend(sources.listings);
                }
                Some(source) => {
                    if let Some((_, commit)) = source.repr.split_once('#') {
                        version = format!("{version} {commit}");
                    }
                }
            }
            inventory.versions.push((package.name.to_string(), version));
        }

        // Paths are left out, so that a project that has moved need not compile its posts again.
        let declared = cargo.package.dependencies.to_string();
        let declared: Vec<_> =
            declared.lines().filter(|line| !line.starts_with("path = ")).collect();
        let settings = (&cargo.package.lock, cargo.package.overrides.config.to_string());
        let listings: Vec<_> = inventory.listings.values().collect();
        let code = (&inventory.versions, listings, folders);
        inventory.identity = Digest::of(&(declared, settings, environment, code));
        Ok(inventory)
    }

    /// Notes the files that are in `folder` now, and saves itself there.
    fn save(mut self, folder: &Path) -> Inventory {
        let with_fingerprint = |path: PathBuf| {
            let fingerprint = FileFingerprint::of(&folder.join(&path), self.files.get(&path))?;
            Some((path, fingerprint))
        };
        self.files = built_files(folder).filter_map(with_fingerprint).collect();
        disk::save_atomically(&folder.join(INVENTORY), &self);
        self
    }
}

fn built_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let files = disk::files_under(&folder.join("target"), |_| true);
    files.into_iter().map(|path| disk::relative(&path, folder))
}
