//! How rustc links a post against a library, and how the post then finds its shared libraries.

use super::cargo::BuildLog;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::env::consts::DLL_SUFFIX;
use std::path::{Path, PathBuf};

/// Stands for the library's folder, which may move. No path can hold it.
const HERE: &str = "\0";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Linking {
    /// Each crate's files, by its name in code. Its metadata may be a file of its own.
    pub crates: BTreeMap<String, Vec<String>>,
    /// The values of `-L`, by which rustc finds what those crates use.
    pub search_paths: Vec<String>,
}

impl Linking {
    /// The package's direct dependencies as cargo linked them, and the package itself.
    pub fn of(log: &BuildLog, package: &str, folder: &Path) -> Linking {
        let mut linking = Linking::default();
        for [flag, value] in log.arguments.array_windows() {
            match (flag.as_str(), value.split_once('=')) {
                ("--extern", Some((name, file))) => linking.add(name, file),
                ("-L", _) => linking.search_paths.push(value.clone()),
                _ => {}
            }
        }
        // To compile a library, cargo names a dependency's metadata alone. Linking needs its code.
        for artifact in &log.artifacts {
            let files: Vec<_> = artifact.filenames.iter().map(|file| file.to_string()).collect();
            if artifact.manifest_path.as_std_path() == folder.join("Cargo.toml") {
                linking.crates.insert(package.to_string(), files.clone());
            }
            for named in linking.crates.values_mut() {
                if named.iter().any(|file| files.contains(file)) {
                    *named =
                        files.iter().filter(|file| is_for_rustc(file, &files)).cloned().collect();
                }
            }
        }
        linking.replaced(&folder.to_string_lossy(), HERE)
    }

    /// With real paths, for a library that is now in `folder`.
    pub fn in_folder(&self, folder: &Path) -> Linking {
        self.clone().replaced(HERE, &folder.to_string_lossy())
    }

    /// The folders of the search path that hold a shared library.
    pub fn shared_library_folders(&self) -> Vec<PathBuf> {
        let is_shared = |entry: std::fs::DirEntry| {
            let name = entry.file_name().to_string_lossy().into_owned();
            name.ends_with(DLL_SUFFIX) || name.contains(&format!("{DLL_SUFFIX}."))
        };
        let folders = self.search_paths.iter().map(|path| match path.split_once('=') {
            Some((kind, folder)) if !kind.contains('/') => PathBuf::from(folder),
            _ => PathBuf::from(path),
        });
        folders
            .filter(|folder| folder.read_dir().into_iter().flatten().flatten().any(is_shared))
            .collect()
    }

    fn add(&mut self, name: &str, file: &str) {
        self.crates.entry(name.to_string()).or_default().push(file.to_string());
    }

    fn replaced(mut self, old: &str, new: &str) -> Linking {
        for path in self.crates.values_mut().flatten().chain(&mut self.search_paths) {
            *path = path.replace(old, new);
        }
        self
    }
}

/// A crate may also be built for C. rustc wants its rlib and metadata, if it has an rlib.
fn is_for_rustc(file: &str, all: &[String]) -> bool {
    let has_rlib = all.iter().any(|file| file.ends_with(".rlib"));
    file.ends_with(".rlib") || file.ends_with(".rmeta") || (!has_rlib && file.ends_with(DLL_SUFFIX))
}
