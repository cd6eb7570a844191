//! Programs → executables, by calling `rustc` directly.
//!
//! Starting rustc and linking cost more than most posts' own code, so many posts share a crate.
//! If that crate has any error, its posts are tried again apart, and so each of the `messages` is
//! the one that the post gets alone. `purity` reads from the machine code whether a run can vary.

mod browser;
mod cell_crates;
mod figure_calls;
mod files;
mod lint;
mod messages;
mod purity;
mod rustc;

pub use browser::BrowserCrates;
pub use purity::Reach;
pub use rustc::Mode;

use super::job::Job;
use super::libraries::Library;
use super::process::Cancel;
use super::program::Module;
use super::toolchain::Toolchain;
use crate::diagnostic::{Diagnostic, Progress, counted};
use crate::disk::{self, Digest, Reads, cannot_cache};
use files::module_file;
use rayon::prelude::*;
use rustc::{Attempt, Rustc};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const POSTS_PER_CRATE: usize = 50;

pub struct Compiler<'a> {
    rustc: Rustc<'a>,
}

/// What is known of a post's executable.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Compiled {
    /// Of the executable.
    pub digest: Digest,
    /// Which of the executable's posts this is.
    pub(super) index: usize,
    /// It was compiled as one function.
    pub uncut: bool,
    pub reach: Reach,
    pub mode: Mode,
    /// The `cfg`s of the variables that its cached cells move, and so cannot keep.
    pub moved: Vec<String>,
    /// What `include_str!`, `env!` and their kin took in. Paths start at the post's folder.
    pub reads: Reads,
}

impl Compiled {
    /// Whether every run gives the same events.
    pub fn is_pure(&self) -> bool {
        self.reach == Reach::Nothing
    }

    /// Whether a run may leave a trace, such as a file.
    pub fn has_effects(&self) -> bool {
        self.reach == Reach::Anything
    }

    pub fn executable(&self, job: &Job) -> PathBuf {
        if self.mode.is_quick() {
            job.executable.with_extension("quick")
        } else {
            job.executable.clone()
        }
    }
}

type Result = std::result::Result<Compiled, Vec<Diagnostic>>;

impl<'a> Compiler<'a> {
    /// `cache` is the project's cache folder.
    pub fn new(
        toolchain: &'a Toolchain,
        runtime: &'a Library,
        cache: &'a Path,
        cancel: &'a Cancel,
        progress: &'a Progress,
    ) -> Self {
        let mode = Mode::Optimised;
        Compiler {
            rustc: Rustc { toolchain, runtime, cache, cancel, progress, mode, browser: None },
        }
    }

    /// Compiles one post. A quick `mode` leaves out its `compile_fail` cells.
    pub fn compile_in(&self, mode: Mode, job: &Job) -> Result {
        Compiler { rustc: Rustc { mode, ..self.rustc } }.compile_alone(job)
    }

    /// Compiles to WebAssembly what has `compiled` natively, and gives the module and what it took
    /// in. The compiler's runtime must be the browser's.
    pub fn compile_for_browser(
        &self,
        job: &Job,
        compiled: &Compiled,
        crates: BrowserCrates,
    ) -> std::result::Result<(Vec<u8>, Reads), Vec<Diagnostic>> {
        let uncut = if compiled.uncut { job.program.uncut.as_ref() } else { None };
        let code = uncut.unwrap_or(&job.program.code);
        let rustc = Rustc { browser: Some(crates), ..self.rustc };
        let subject = format!("{} for the browser", job.source.name);
        let attempt = rustc.compile(&subject, &[(job, code)], &compiled.moved)?;
        if !attempt.errors.is_empty() {
            return Err(messages::translate(&attempt.errors, code, job, &attempt.folder));
        }
        let module = std::fs::read(attempt.executable().with_extension("wasm"));
        Ok((module.map_err(|error| cannot_cache(&error))?, attempt.reads(job)))
    }

    /// A post's warnings, or its errors if it has any. An `Err` is a fault of clippy's.
    pub fn lint(&self, clippy: &Path, job: &Job) -> crate::diagnostic::Result<Vec<Diagnostic>> {
        lint::lint(&self.rustc, clippy, job)
    }

    /// Gives a result for each job, in order.
    pub fn compile(&self, jobs: &[&Job]) -> Vec<Result> {
        let mut groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (index, job) in jobs.iter().enumerate() {
            let library = job.library.as_ref().map(|library| library.identity());
            let alone = if job.program.can_share_crate { None } else { Some(index) };
            groups.entry((library, alone)).or_default().push(index);
        }
        let size = |posts: usize| posts.div_ceil(rayon::current_num_threads()).min(POSTS_PER_CRATE);
        let crates: Vec<_> =
            groups.values().flat_map(|group| group.chunks(size(group.len()))).collect();
        self.compile_crates(jobs, &crates)
    }

    /// Each of the `crates` lists some of the jobs, and each job is in one.
    fn compile_crates(&self, jobs: &[&Job], crates: &[&[usize]]) -> Vec<Result> {
        let compile = |indices: &&[usize]| {
            let members: Vec<_> = indices.iter().map(|&index| jobs[index]).collect();
            Vec::from_iter(indices.iter().copied().zip(self.compile_together(&members)))
        };
        let results: BTreeMap<_, _> =
            crates.par_iter().with_max_len(1).flat_map_iter(compile).collect();
        results.into_values().collect()
    }

    fn compile_together(&self, jobs: &[&Job]) -> Vec<Result> {
        if let [job] = jobs {
            return vec![self.compile_alone(job)];
        }
        let subject =
            format!("{} and {}", jobs[0].source.name, counted(jobs.len() - 1, "other post"));
        let modules: Vec<_> = jobs.iter().map(|job| (*job, &job.program.code)).collect();
        let errors = match self.rustc.compile(&subject, &modules, &[]) {
            Ok(attempt) if attempt.errors.is_empty() => return self.install(jobs, &attempt, false),
            Ok(attempt) => attempt.errors,
            Err(_) => Vec::new(),
        };
        let is_blamed = |index: &usize| {
            let file = module_file(*index);
            errors.iter().any(|error| messages::concerns(error, &file))
        };
        let (mut apart, mut rest): (Vec<_>, Vec<_>) = (0..jobs.len()).partition(is_blamed);
        // If no post is blamed, each is tried alone.
        if apart.is_empty() {
            apart = std::mem::take(&mut rest);
        }
        let mut crates: Vec<_> = apart.chunks(1).collect();
        if !rest.is_empty() {
            crates.push(&rest);
        }
        self.compile_crates(jobs, &crates)
    }

    fn compile_alone(&self, job: &Job) -> Result {
        let (mut code, mut is_uncut) = (&job.program.code, false);
        let mut attempt = self.attempt(job, code)?;
        if !attempt.errors.is_empty()
            && let Some(uncut) = &job.program.uncut
        {
            (code, is_uncut) = (uncut, true);
            attempt = self.attempt(job, code)?;
        }
        if !attempt.errors.is_empty() {
            return Err(messages::translate(&attempt.errors, code, job, &attempt.folder));
        }
        self.install(&[job], &attempt, is_uncut).remove(0)
    }

    fn attempt(&self, job: &Job, code: &Module) -> std::result::Result<Attempt, Diagnostic> {
        // Only the compiler's errors tell which variables a cached cell has moved.
        let mut moved = job.known_moved_variables.clone();
        moved.retain(|cfg| job.program.has_moved_cfg(cfg));
        loop {
            let attempt = self.rustc.compile(&job.source.name, &[(job, code)], &moved)?;
            let origins =
                attempt.errors.iter().filter_map(|error| messages::generated_origin(error, code));
            let more = origins.filter_map(|origin| job.program.moved_cfg(origin)).map(String::from);
            let more: Vec<_> = more.filter(|cfg| !moved.contains(cfg)).collect();
            if more.is_empty() {
                return Ok(attempt);
            }
            moved.extend(more);
        }
    }

    /// Gives each post of a crate that compiled its own link to the executable.
    fn install(&self, jobs: &[&Job], attempt: &Attempt, uncut: bool) -> Vec<Result> {
        let built = attempt.executable();
        let digest = match Digest::of_file(&built) {
            Ok(digest) => digest,
            Err(error) => return vec![Err(cannot_cache(&error).into()); jobs.len()],
        };
        let mode = self.rustc.mode;
        let reaches = if mode.is_quick() {
            vec![purity::of_post(&attempt.incremental_objects(), jobs[0])]
        } else {
            purity::of_posts(&built.with_extension("o"), jobs)
        };
        let install = |(index, job): (usize, &&Job)| {
            let mut reads = attempt.reads(job);
            if mode == Mode::Optimised {
                reads.absorb(self.check_compile_fail_cells(job, &attempt.cfgs)?);
            }
            let (reach, moved) = (reaches[index], attempt.cfgs.clone());
            let compiled = Compiled { digest, index, uncut, reach, mode, moved, reads };
            disk::link(&built, &compiled.executable(job)).map_err(|error| cannot_cache(&error))?;
            Ok(compiled)
        };
        jobs.iter().enumerate().map(install).collect()
    }

    /// Makes sure that each `compile_fail` cell does, and gives what the compiler read for them.
    fn check_compile_fail_cells(
        &self,
        job: &Job,
        cfgs: &[String],
    ) -> std::result::Result<Reads, Vec<Diagnostic>> {
        let (mut reads, mut problems) = (Reads::default(), Vec::new());
        for cell in &job.program.compile_fail_programs {
            let attempt = self.rustc.compile(&job.source.name, &[(job, &cell.code)], cfgs)?;
            reads.absorb(attempt.reads(job));
            let found: Vec<_> = attempt.errors.iter().filter_map(messages::error_code).collect();
            if attempt.errors.is_empty() {
                let error = job.source.error(cell.span, "this `compile_fail` cell compiles");
                problems.push(error.hint("make it a plain `rust` cell, or restore its error"));
            } else if let Some(expected) = &cell.expected_error
                && !found.contains(&expected.as_str())
            {
                let message = format!("this cell fails to compile, but not with {expected}");
                let error = job.source.error(cell.span, message);
                problems.push(error.note(format!("its errors are [{}]", found.join(", "))));
            }
        }
        if problems.is_empty() { Ok(reads) } else { Err(problems) }
    }
}
