//! What a library holds, what it was built from, and whether it is still whole.

use super::cannot_cache;
use super::cargo::{Cargo, Member, Metadata, PINNED, Product};
use crate::diagnostic::Result;
use crate::disk::{self, Digest, Reads, Seal};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

pub(super) const INVENTORY: &str = "inventory";

/// Part of a library's name, so that two docbuilds that cannot read each other's inventories do not
/// keep rebuilding one folder. The number goes up when [`Inventory`] changes.
pub(super) const FORMAT: (&str, u8) = (env!("CARGO_PKG_VERSION"), 1);

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Inventory {
    /// Each crate's name in code, and its file in the library's folder.
    pub crates: Vec<(String, PathBuf)>,
    /// Folders of C libraries, with NUL for the library's folder, which may move.
    pub native_search: Vec<String>,
    /// Each package, with its version or, for a local one, a digest of its files.
    pub versions: Vec<(String, String)>,
    /// The files of the local packages.
    pub local: Reads,
    /// What their build scripts watch, with a digest of the names of the files there.
    pub listings: BTreeMap<PathBuf, Digest>,
    pub identity: Digest,
    pub seals: BTreeMap<PathBuf, Seal>,
}

impl Inventory {
    /// Whether a new build would read just what this one did.
    pub fn is_current(&self) -> bool {
        self.local.hold(Path::new(""))
            && self.listings.iter().all(|(path, names)| listing(path) == *names)
    }
}

/// What the build of one path dependency read.
#[derive(Default)]
struct Sources {
    reads: Reads,
    listings: BTreeMap<PathBuf, Digest>,
    /// Its code may hold the path of a folder, so it is another crate in another place.
    is_rooted: bool,
}

pub(super) fn build(cargo: &Cargo, again: bool) -> Result<Inventory> {
    let Metadata { packages, resolve } = cargo.resolve(PINNED)?;
    let is_local = |member: &&Member| member.source.is_none() && member.id != resolve.root;
    for member in packages.iter().filter(is_local).filter(|_| again) {
        cargo.clean(member)?;
    }
    let start = SystemTime::now();
    let products = cargo.build()?;

    // Cargo reports real paths, and the cache may be reached through a link.
    let folder = &cargo.folder.canonicalize().map_err(|error| cannot_cache(&error))?;
    let within = |path: &Path| path.canonicalize().map(|path| disk::relative(&path, folder)).ok();
    let on_target = Path::new("target").join(cargo.workshop.toolchain.host());
    let file_of = |id: &str| {
        let files = products
            .iter()
            .filter(|product| product.package_id == id)
            .flat_map(|product| &product.filenames);
        let ends =
            |file: &Path, ending: &str| file.extension().is_some_and(|found| found == ending);
        files.filter_map(|file| within(file)).find(|file| match file.starts_with(&on_target) {
            true => ends(file, "rlib"),
            false => ends(file, env::consts::DLL_EXTENSION),
        })
    };
    let direct =
        resolve.nodes.iter().filter(|node| node.id == resolve.root).flat_map(|node| &node.deps);
    let direct = direct
        .map(|edge| (edge.name.as_str(), &edge.pkg))
        .chain([(cargo.package.name, &resolve.root)]);
    let mut inventory = Inventory {
        crates: direct.filter_map(|(name, id)| Some((name.to_string(), file_of(id)?))).collect(),
        native_search: products
            .iter()
            .flat_map(|product| &product.linked_paths)
            .map(|path| path.replace(&*cargo.folder.to_string_lossy(), "\0"))
            .collect(),
        ..Inventory::default()
    };
    let mut roots = Vec::new();
    for member in packages.iter().filter(|member| member.id != resolve.root) {
        let mut version = member.version.clone();
        if is_local(&member) {
            let sources = sources(member, &products, cargo.folder, start);
            version = format!("{version} {}", sources.reads.digest());
            roots.extend(sources.is_rooted.then_some(&member.manifest_path));
            inventory.local.absorb(sources.reads);
            inventory.listings.extend(sources.listings);
        } else if let Some((_, commit)) =
            member.source.as_ref().and_then(|source| source.split_once('#'))
        {
            version = format!("{version} {commit}");
        }
        inventory.versions.push((member.name.clone(), version));
    }
    let features = cargo.package.dependencies.to_string();
    let features: Vec<_> = features.lines().filter(|line| !line.starts_with("path = ")).collect();
    let Inventory { versions, listings, .. } = &inventory;
    let names: Vec<_> = listings.values().collect();
    inventory.identity = Digest::of(&(features, &cargo.package.lock, versions, names, roots));
    Ok(inventory)
}

fn sources(member: &Member, products: &[Product], cache: &Path, since: SystemTime) -> Sources {
    let Sources { mut reads, mut listings, mut is_rooted } = Sources::default();
    let home = member.manifest_path.parent().unwrap_or(Path::new(""));
    let mut files: Vec<_> = home.ancestors().map(|folder| folder.join("Cargo.toml")).collect();
    files.push(home.join("build.rs"));
    for product in products.iter().filter(|product| product.package_id == member.id) {
        let beside = product.filenames.first().and_then(|file| file.parent());
        let stem = product.filenames.first().and_then(|file| file.file_stem()?.to_str());
        let is_its = |path: &PathBuf| {
            let name = path.file_stem().and_then(|name| name.to_str()).unwrap_or_default();
            path.extension().is_some_and(|ending| ending == "d")
                && (stem.is_some_and(|stem| stem.ends_with(name))
                    || name.starts_with("build_script"))
        };
        let listed =
            beside.into_iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
        for dep_info in listed.filter(is_its) {
            let (read, variables) = super::rustc::read_dep_info(&dep_info);
            files.extend(read.into_iter().filter(|file| !file.starts_with(cache)));
            is_rooted |= variables.iter().any(|name| name.starts_with("CARGO_MANIFEST_"));
            variables
                .iter()
                .filter(|name| !name.starts_with("CARGO_"))
                .for_each(|name| reads.add_variable(name));
        }
        // A build script says what it reads, or else may read all of its package.
        if let Some(said) = product
            .out_dir
            .as_ref()
            .and_then(|out| fs::read_to_string(out.with_file_name("output")).ok())
        {
            let watched =
                |what| said.lines().filter_map(move |line| Some(line.split_once(what)?.1));
            let mut named: Vec<_> =
                watched(":rerun-if-changed=").map(|path| home.join(path)).collect();
            if named.is_empty() {
                named.push(home.to_path_buf());
            }
            is_rooted = true;
            files.extend(named.iter().flat_map(|path| watched_files(path)));
            listings.extend(named.iter().map(|path| (path.clone(), listing(path))));
            watched(":rerun-if-env-changed=").for_each(|name| reads.add_variable(name));
        }
    }
    files.into_iter().for_each(|file| reads.add_file(Path::new(""), file, since));
    Sources { reads, listings, is_rooted }
}

fn watched_files(path: &Path) -> Vec<PathBuf> {
    disk::files_under(path, |path| !disk::is_hidden(path) && !path.ends_with("target"))
}

fn listing(path: &Path) -> Digest {
    let files = watched_files(path);
    Digest::of(&Vec::from_iter(files.iter().map(|file| file.as_os_str())))
}

/// The folder's inventory, if the folder holds just the files that it lists.
pub(super) fn intact(folder: &Path) -> Option<Inventory> {
    let mut inventory: Inventory = disk::load(&folder.join(INVENTORY))?;
    let before = inventory.seals.clone();
    let whole = products_in(folder).eq(before.keys().cloned())
        && inventory.seals.iter_mut().all(|(path, seal)| seal.holds(&folder.join(path)));
    if whole && inventory.seals != before {
        // Others may be reading it.
        disk::save_atomically(&folder.join(INVENTORY), &inventory);
    }
    whole.then_some(inventory)
}

pub(super) fn seal(folder: &Path, inventory: &mut Inventory) {
    let sealed = |path: PathBuf| {
        Some((path.clone(), Seal::of(&folder.join(&path), inventory.seals.get(&path))?))
    };
    inventory.seals = products_in(folder).filter_map(sealed).collect();
    disk::save_atomically(&folder.join(INVENTORY), inventory);
}

fn products_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    disk::files_under(&folder.join("target"), |_| true)
        .into_iter()
        .map(|path| disk::relative(&path, folder))
}
