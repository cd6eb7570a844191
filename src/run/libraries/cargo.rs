//! Asking cargo to resolve and build a package, with flags that the user's settings cannot change.

use super::Workshop;
use super::process::capture;
use crate::diagnostic::{Diagnostic, Result};
use crate::disk;
use regex_lite::{Captures, Regex};
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs};
use toml::{Table, toml};

/// What every crate in a post is compiled with. They come last, so they win over any profile.
pub(super) const CODE_FLAGS: [&str; 6] = [
    "-Copt-level=3",
    "-Cpanic=unwind",
    "-Coverflow-checks=on",
    "-Cdebug-assertions=off",
    "-Cdebuginfo=0",
    "-Cllvm-args=-disable-fp-call-folding",
];

/// The ways to call cargo for a lock file that may need new pins. They should be the newest
/// versions, but those at hand are better than none.
pub(super) const NEWEST: &[&[&str]] = &[&["--offline", "--locked"], &[], &["--offline"]];

/// The ways to call it when every version is pinned.
pub(super) const PINNED: &[&[&str]] = &[&["--offline"], &[]];

/// A package with nothing but a manifest, a lock file and a few sources.
pub(super) struct Package {
    pub name: &'static str,
    pub dependencies: Table,
    pub lock: String,
    pub sources: Vec<(&'static str, &'static [u8])>,
    pub flags: &'static [&'static str],
}

pub(super) struct Cargo<'a> {
    pub workshop: &'a Workshop<'a>,
    pub package: &'a Package,
    pub folder: &'a Path,
}

#[derive(Deserialize)]
pub(super) struct Metadata {
    pub packages: Vec<Member>,
    pub resolve: Graph,
}

#[derive(Deserialize)]
pub(super) struct Member {
    pub id: String,
    pub name: String,
    pub version: String,
    /// None for a package in a local folder.
    pub source: Option<String>,
    pub manifest_path: PathBuf,
}

#[derive(Deserialize)]
pub(super) struct Graph {
    pub root: String,
    pub nodes: Vec<Node>,
}

#[derive(Deserialize)]
pub(super) struct Node {
    pub id: String,
    pub deps: Vec<Edge>,
}

#[derive(Deserialize)]
pub(super) struct Edge {
    /// As code names it.
    pub name: String,
    pub pkg: String,
}

/// A crate that was built, or a build script that ran.
#[derive(Deserialize)]
pub(super) struct Product {
    pub package_id: String,
    #[serde(default)]
    pub filenames: Vec<PathBuf>,
    #[serde(default)]
    pub linked_paths: Vec<String>,
    pub out_dir: Option<PathBuf>,
}

impl Cargo<'_> {
    /// Writes the package out, completes its lock file, and fetches what is missing.
    pub fn resolve(&self, attempts: &[&[&str]]) -> Result<Metadata> {
        self.write_package().map_err(|error| super::cannot_cache(&error))?;
        let host = self.workshop.toolchain.host();
        let metadata = ["metadata", "--format-version=1", "--filter-platform", host];
        let mut failure = Diagnostic::error("cargo failed");
        for flags in attempts {
            match self.run(&[&metadata, *flags].concat()) {
                Ok(json) => {
                    let metadata = serde_json::from_str(&json);
                    return metadata.map_err(|error| Diagnostic::cannot("understand cargo", error));
                }
                // Offline, cargo blames everything on being offline.
                Err(error) if flags.is_empty() => failure = error,
                Err(_) => {}
            }
        }
        Err(failure)
    }

    pub fn build(&self) -> Result<Vec<Product>> {
        let json = self.run_on_target(&["build", "--message-format=json-render-diagnostics"])?;
        Ok(json.lines().filter_map(|line| serde_json::from_str(line).ok()).collect())
    }

    /// Makes cargo build a package again, which by itself it decides on file times alone.
    pub fn clean(&self, member: &Member) -> Result<String> {
        self.run_on_target(&["clean", "--package", &member.id])
    }

    fn write_package(&self) -> std::io::Result<()> {
        let (name, dependencies) = (self.package.name, self.package.dependencies.clone());
        let manifest = toml! {
            dependencies = dependencies
            [package]
            name = name
            version = "0.0.0"
            edition = "2024"
            [workspace]
            [profile.docbuild]
            inherits = "release"
            lto = false
            panic = "unwind"
            codegen-units = 16
            incremental = false
            strip = false
        };
        let manifest = manifest.to_string();
        let made =
            [("Cargo.toml", manifest.as_bytes()), ("Cargo.lock", self.package.lock.as_bytes())];
        for (name, bytes) in self.package.sources.iter().copied().chain(made) {
            let path = self.folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(self.folder))?;
            fs::write(path, bytes)?;
        }
        Ok(())
    }

    fn run_on_target(&self, arguments: &[&str]) -> Result<String> {
        let host = self.workshop.toolchain.host();
        self.run(&[arguments, &["--offline", "--profile=docbuild", "--target", host]].concat())
    }

    fn run(&self, arguments: &[&str]) -> Result<String> {
        let Workshop { toolchain, cancel, .. } = self.workshop;
        let mut cargo = Command::new(&toolchain.cargo);
        cargo.args(arguments).args(["--quiet", "--color=never"]).current_dir(self.folder);
        for (name, _) in env::vars_os() {
            if name.as_encoded_bytes().starts_with(b"CARGO_PROFILE_") {
                cargo.env_remove(name);
            }
        }
        let flags = [&CODE_FLAGS[..], &["--cap-lints=allow"], self.package.flags].concat();
        cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")).env("RUSTC", &toolchain.rustc);
        cargo.envs([
            ("RUSTC_WRAPPER", ""),
            ("RUSTC_WORKSPACE_WRAPPER", ""),
            ("CARGO_INCREMENTAL", "0"),
            // A config file outranks the manifest, and no flag undoes what this setting adds.
            ("CARGO_PROFILE_DOCBUILD_LTO", "false"),
        ]);
        cargo.envs(
            ["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"]
                .map(|name| (name, self.folder.join("target"))),
        );
        let done = capture(&mut cargo, Duration::MAX, cancel)
            .map_err(|error| Diagnostic::cannot("run cargo", error))?;
        if done.succeeded() {
            return Ok(done.stdout);
        }
        Err(Diagnostic::error("cargo failed").note(for_the_author(&done.stderr, self.folder)))
    }
}

/// What cargo said, without the package and the folder that the author never sees.
fn for_the_author(said: &str, folder: &Path) -> String {
    const NOISE: [&str; 5] = [
        "Caused by:",
        "required by package `docbuild_post",
        "failed to parse manifest at `Cargo.toml`",
        "To improve backtraces",
        "process didn't exit successfully",
    ];
    let pattern = |pattern| Regex::new(pattern).expect("a valid pattern");
    let shown = folder.display();
    let said = said.replace(&format!(" ({shown})"), "").replace(&format!("{shown}/"), "");
    let is_useful = |line: &&str| !line.is_empty() && !NOISE.iter().any(|part| line.contains(part));
    let said = said.lines().filter(is_useful).collect::<Vec<_>>().join("\n");
    let said = pattern("(package )?`docbuild_post[^`]*`").replace_all(&said, "the post");
    let said = pattern(r"dependency \((\S+)\)").replace_all(&said, "dependency `$1`");
    let said = pattern(r"--> (\.\./.*)").replace_all(&said, |found: &Captures| {
        format!("--> {}", disk::normalized(&folder.join(&found[1])).display())
    });
    said.trim().trim_start_matches("error: ").to_string()
}
