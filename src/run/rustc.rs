//! One call of rustc: the crate that it is given, its flags, and what it says that it read.

use super::dep_info::DepInfo;
use super::generate::POST_FOLDER;
use super::libraries::{CODE_FLAGS, Library, RUNTIME};
use super::process::{End, capture};
use super::rustc_messages::{self, Message};
use super::{Job, Workshop, cannot_cache};
use crate::cell::channel::SOURCE_ENDING;
use crate::diagnostic::Diagnostic;
use crate::disk::{self, Reads};
use crate::post::{MAX_CELLS, Snippet};
use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, SystemTime};
use std::{fs, io};
use tempfile::TempDir;

const TIME_LIMIT: Duration = Duration::from_secs(900);

/// One call of rustc, and what it left.
pub(super) struct Attempt {
    pub folder: TempDir,
    start: SystemTime,
    /// None if it succeeded.
    pub errors: Option<Vec<Message>>,
}

impl Workshop<'_> {
    /// Compiles `modules` as one crate, with the libraries and in the folder of `job`.
    pub(super) fn rustc(
        &self,
        subject: &str,
        job: &Job,
        modules: &[&Snippet],
    ) -> Result<Attempt, Diagnostic> {
        let folder = self.scratch()?;
        write_crate(folder.path(), &job.folder, modules).map_err(|error| cannot_cache(&error))?;
        let mut rustc = Command::new(&self.toolchain.rustc);
        rustc.current_dir(folder.path()).args(["post.rs", "--edition=2024", "--error-format=json"]);
        rustc
            .args(["--emit=link,obj,dep-info", "-Ccodegen-units=1", "-Cstrip=symbols"])
            .args(CODE_FLAGS);
        // This turns `debug_assert!` on without the checks that slow std's own loops.
        rustc.args(["-Awarnings", "-Aexplicit_builtin_cfgs_in_flags", "--cfg=debug_assertions"]);
        // An executable at a fixed address links a good tenth faster.
        rustc.args(cfg!(target_os = "linux").then_some("-Crelocation-model=static"));
        rustc.arg("--force-warn=unused_must_use");
        // Each cell's block nests in the last. Every thread of rustc gets this much, so no more.
        let depth = modules.iter().map(|module| module.text.matches("::enter(").count()).max();
        let stack = (32 << 20) + (64 << 10) * depth.unwrap_or(0).min(MAX_CELLS);
        rustc.env("RUST_MIN_STACK", stack.to_string()).env("TMPDIR", folder.path());
        rustc.args(link_flags(self.libraries.runtime()?, job.library.as_deref()));

        let start = SystemTime::now();
        let done = self
            .progress
            .task("compiling", subject, || capture(&mut rustc, TIME_LIMIT, self.cancel));
        let done = done.map_err(|error| Diagnostic::cannot("run rustc", error))?;
        let errors = rustc_messages::errors(&done.stderr);
        match done.end {
            End::Exited(0) if errors.is_empty() => Ok(Attempt { folder, start, errors: None }),
            End::Exited(0 | 1) if errors.iter().any(Message::is_about_code) => {
                Ok(Attempt { folder, start, errors: Some(errors) })
            }
            end => {
                let error = Diagnostic::error(format!("rustc did not finish ({end:?})"));
                let said = errors.iter().map(|error| error.headline(folder.path()));
                let hint = "check that there is memory and disk space to spare";
                Err(said.fold(error, Diagnostic::note).in_file(&job.source.name).hint(hint))
            }
        }
    }
}

/// The flags by which rustc finds the runtime and the declared crates.
fn link_flags(runtime: &Library, declared: Option<&Library>) -> Vec<String> {
    let libraries = || [runtime].into_iter().chain(declared);
    // A declared `nalgebra` replaces the runtime's, but nothing replaces the runtime.
    let mut crates: BTreeMap<_, _> = libraries().flat_map(Library::crates).collect();
    crates.extend(runtime.crates().filter(|(name, _)| *name == RUNTIME));
    let mut flags = Vec::new();
    for (name, files) in crates {
        flags.extend(files.iter().map(|file| format!("--extern={name}={file}")));
    }
    let search_paths = libraries().flat_map(|library| &library.linking.search_paths);
    flags.extend(search_paths.map(|path| format!("-L{path}")));
    flags
}

impl Attempt {
    /// What `include_str!`, `env!` and their kin took in.
    pub fn reads(&self, job: &Job) -> Reads {
        let scratch = self.folder.path();
        let Ok(DepInfo { files, variables }) = DepInfo::read(&scratch.join("post.d")) else {
            return Reads::unknown();
        };
        let mut reads = Reads::default();
        for file in files {
            if let Ok(path) = file.strip_prefix(POST_FOLDER) {
                reads.add_file(&job.folder, path.to_path_buf(), self.start);
                continue;
            }
            let path = disk::normalized(&scratch.join(file));
            let is_generated = path.parent() == Some(scratch);
            if !is_generated {
                reads.add_file(&job.folder, path, self.start);
            }
        }
        variables.iter().for_each(|name| reads.add_variable(name));
        reads
    }
}

pub(super) fn module_file(index: usize) -> String {
    format!("post_{index}{SOURCE_ENDING}")
}

fn write_crate(folder: &Path, post_folder: &Path, modules: &[&Snippet]) -> io::Result<()> {
    // `no_builtins` keeps LLVM from rewriting calls of `pow` and its kin.
    let (mut root, mut posts) = (String::from("#![no_builtins]\n"), String::new());
    for (index, module) in modules.iter().enumerate() {
        fs::write(folder.join(module_file(index)), &module.text)?;
        let _ = writeln!(root, "#[path = {:?}] mod post_{index};", module_file(index));
        let _ = write!(posts, "post_{index}::__run, ");
    }
    let _ = writeln!(root, "fn main() {{ docbuild::cell::harness::main(&[{posts}]) }}");
    fs::write(folder.join("post.rs"), root)?;
    std::os::unix::fs::symlink(post_folder, folder.join(POST_FOLDER))
}
