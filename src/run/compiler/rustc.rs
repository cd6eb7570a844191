//! One call of rustc: the crate that it is given, its flags, and what it says that it read.

use super::browser::{self, BrowserCrates};
use super::cell_crates;
use super::files::write_crate;
use super::messages::{self, Message};
use crate::diagnostic::{Diagnostic, Progress, Result};
use crate::disk::{self, Reads, Scratch, cannot_cache, scratch_in};
use crate::post::MAX_CELLS;
use crate::run::dep_info::DepInfo;
use crate::run::job::Job;
use crate::run::libraries::{CODE_FLAGS, Library, RUNTIME};
use crate::run::process::{Cancel, End, capture};
use crate::run::program::{Module, POST_FOLDER};
use crate::run::toolchain::Toolchain;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

pub const TIME_LIMIT: Duration = Duration::from_secs(900);
/// The folder, beside a quick crate's, in which rustc keeps its work.
const INCREMENTAL: &str = "incremental";

pub struct Rustc<'a> {
    pub toolchain: &'a Toolchain,
    pub runtime: &'a Library,
    /// The project's cache folder.
    pub cache: &'a Path,
    pub cancel: &'a Cancel,
    pub progress: &'a Progress,
    pub mode: Mode,
    /// None for a native program.
    pub browser: Option<BrowserCrates<'a>>,
}

/// The quick modes are incremental, for a first look at an edit. They can move a result's last bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Mode {
    #[default]
    Optimised,
    /// It compiles in half the time, and most code runs nearly as fast.
    Light,
    /// It compiles in a quarter of the time, and a loop in a cell may take tens of times as long.
    Unoptimised,
}

impl Mode {
    pub fn is_quick(self) -> bool {
        self != Mode::Optimised
    }

    fn flags(self) -> &'static [&'static str] {
        match self {
            Mode::Optimised => &["--emit=link,obj,dep-info", "-Ccodegen-units=1"],
            Mode::Light => {
                &["--emit=link,dep-info", "-Ccodegen-units=256", "-Copt-level=1", "-Clto=off"]
            }
            Mode::Unoptimised => &["--emit=link,dep-info", "-Ccodegen-units=32", "-Copt-level=0"],
        }
    }
}

/// One call of rustc, and what it left.
pub struct Attempt {
    pub folder: PathBuf,
    _scratch: Scratch,
    start: SystemTime,
    /// The names of those that it compiled, or tried to.
    crates: Vec<String>,
    pub cfgs: Vec<String>,
    /// Empty if it succeeded.
    pub errors: Vec<Message>,
}

impl Rustc<'_> {
    /// `program`, which is rustc or takes its flags, with those that every crate of posts needs.
    pub fn command(&self, program: &Path, jobs: &[&Job], scratch: &Path) -> Command {
        let mut rustc = Command::new(program);
        rustc.arg("--error-format=json").args(CODE_FLAGS);
        // This turns `debug_assert!` on without the checks that slow std's own loops.
        rustc.args(["-Aexplicit_builtin_cfgs_in_flags", "--cfg=debug_assertions"]);
        // An executable at a fixed address links a good tenth faster.
        rustc.args(cfg!(target_os = "linux").then_some("-Crelocation-model=static"));
        // Each cell's block nests in the last. Every thread of rustc gets this much, so no more.
        let depth = jobs.iter().map(|job| job.post.steps.len() + 1).max();
        let stack = (32 << 20) + (64 << 10) * depth.unwrap_or(0).min(MAX_CELLS);
        rustc.env("RUST_MIN_STACK", stack.to_string()).env("TMPDIR", scratch);
        let declared = self.browser.map_or(jobs[0].library.as_deref(), |crates| crates.declared);
        rustc.args(link_flags(self.runtime, declared));
        rustc
    }

    /// Compiles `modules` as one crate, with the libraries and in the folder of the first job.
    pub fn compile(
        &self,
        subject: &str,
        modules: &[(&Job, &Module)],
        cfgs: &[String],
    ) -> Result<Attempt> {
        let (job, scratch) = (modules[0].0, scratch_in(self.cache)?);
        // rustc reuses nothing that it compiled in another folder.
        let folder = if self.mode.is_quick() {
            job.executable.with_file_name("quick-crate")
        } else {
            scratch.path().to_path_buf()
        };
        let code: Vec<_> = modules.iter().map(|(_, code)| *code).collect();
        write_crate(&folder, &job.folder, &code).map_err(|error| cannot_cache(&error))?;
        let jobs = Vec::from_iter(modules.iter().map(|(job, _)| *job));
        let mut rustc = self.command(&self.toolchain.rustc, &jobs, scratch.path());
        rustc.current_dir(&folder).args(["-Awarnings", "--force-warn=unused_must_use"]);
        rustc.args(cfgs.iter().map(|cfg| format!("--cfg={cfg}")));
        if let Some(BrowserCrates { std, .. }) = self.browser {
            rustc.args(browser::flags(std, self.toolchain, &folder));
        }

        // The flags so far hold for the crates of cells too.
        let cells = cell_crates::commands(code[0], &rustc);
        rustc.args(["post.rs", "--edition=2024"]).args(cell_crates::externs(code[0]));
        rustc.arg("-Cstrip=symbols").args(self.mode.flags());
        if self.browser.is_some() {
            rustc.args(browser::prepare(&folder, job).map_err(|error| cannot_cache(&error))?);
        }
        if self.mode.is_quick() {
            rustc.arg(format!("-Cincremental=../{INCREMENTAL}"));
        }

        let start = SystemTime::now();
        let run = |rustc: &mut Command| capture(rustc, TIME_LIMIT, self.cancel);
        let done = self.progress.task("compiling", subject, || {
            cell_crates::compile(code[0], cells, &folder, run)?.map_or_else(|| run(&mut rustc), Ok)
        });
        let done = done.map_err(|error| Diagnostic::cannot("run rustc", error))?;
        let errors = messages::errors(&done.stderr);
        let has_compiled = done.end == End::Exited(0) && errors.is_empty();
        match done.end {
            End::Exited(0 | 1) if has_compiled || errors.iter().any(messages::is_about_code) => {
                let cells = code[0].cell_crates.iter().map(|cell| cell.name.clone());
                let crates = cells.chain(["post".to_string()]).collect();
                Ok(Attempt {
                    folder,
                    _scratch: scratch,
                    start,
                    crates,
                    cfgs: cfgs.to_vec(),
                    errors,
                })
            }
            end => {
                let error = Diagnostic::error(format!("rustc did not finish ({end:?})"));
                let said = errors.iter().map(|error| messages::headline(error, &folder));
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
    pub fn executable(&self) -> PathBuf {
        self.folder.join("post")
    }

    /// Those of a quick crate, and perhaps those of the one before.
    pub fn incremental_objects(&self) -> Vec<PathBuf> {
        let files = disk::files_under(&self.folder.with_file_name(INCREMENTAL), |_| true);
        files.into_iter().filter(|file| file.extension() == Some("o".as_ref())).collect()
    }

    /// What `include_str!`, `env!` and their kin took in.
    pub fn reads(&self, job: &Job) -> Reads {
        let scratch = self.folder.as_path();
        let (mut files, mut variables) = (Vec::new(), Vec::new());
        for name in &self.crates {
            let Ok(info) = DepInfo::read(&scratch.join(format!("{name}.d"))) else {
                return Reads::unknown();
            };
            files.extend(info.files);
            variables.extend(info.variables);
        }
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
