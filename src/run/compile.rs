//! Programs → executables, by calling rustc directly.
//!
//! Starting rustc and linking cost more than most posts' own code, so many posts share a crate.
//! If that crate has any error, its posts are tried again apart, and so every message is the one
//! that the post gets alone.

use super::rustc::{Attempt, module_file};
use super::rustc_messages::{self, Message};
use super::{Job, Workshop, cannot_cache, sealed};
use crate::diagnostic::{Diagnostic, counted};
use crate::disk::{self, Digest, Reads};
use crate::post::Role;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

const POSTS_PER_CRATE: usize = 50;

/// The name of the executable, and of its [`Compiled`], on a post's shelf.
pub(super) const EXECUTABLE: &str = "program";
const COMPILED: &str = "compiled";

#[derive(Clone, Serialize, Deserialize)]
pub struct Compiled {
    pub(super) key: Digest,
    executable: Digest,
    /// Which of the executable's posts this is.
    pub(super) index: usize,
    pub(super) uncut: bool,
    /// Nothing from outside can reach it, so every run gives the same events.
    pub sealed: bool,
    /// What `include_str!`, `env!` and their kin took in. Paths start at the post's folder.
    pub reads: Reads,
}

pub type Outcome = Result<Compiled, Vec<Diagnostic>>;

impl Workshop<'_> {
    /// Fails as a whole only if the runtime cannot be built.
    pub fn compile(&self, jobs: &[&Job]) -> Result<Vec<Outcome>, Diagnostic> {
        let mut outcomes: Vec<_> = jobs.par_iter().map(|job| self.cached(job).map(Ok)).collect();
        let mut groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (index, job) in jobs.iter().enumerate().filter(|(index, _)| outcomes[*index].is_none())
        {
            let library = job.library.as_ref().map(|library| library.identity());
            groups
                .entry((library, (!job.program.sociable).then_some(index)))
                .or_default()
                .push(index);
        }
        if !groups.is_empty() {
            self.libraries.runtime()?;
        }
        let size = |posts: usize| posts.div_ceil(rayon::current_num_threads()).min(POSTS_PER_CRATE);
        let crates: Vec<_> =
            groups.values().flat_map(|group| group.chunks(size(group.len()))).collect();
        let compile = |indices: &&[usize]| {
            self.together(&indices.iter().map(|&index| jobs[index]).collect::<Vec<_>>())
        };
        let compiled: Vec<_> = crates.par_iter().with_max_len(1).flat_map_iter(compile).collect();
        for (&index, outcome) in crates.into_iter().flatten().zip(compiled) {
            outcomes[index] = Some(outcome);
        }
        Ok(outcomes.into_iter().flatten().collect())
    }

    fn key(&self, job: &Job) -> Digest {
        let refutations = job.program.refutations.iter();
        let refutations: Vec<_> =
            refutations.map(|(cell, code)| (&code.text, expected_code(job, *cell))).collect();
        let library = job.library.as_ref().map(|library| library.identity());
        let maker = (env!("DOCBUILD_BUILD"), self.toolchain.identity());
        Digest::of(&(maker, library, &job.program.code.text, refutations))
    }

    fn cached(&self, job: &Job) -> Option<Compiled> {
        let shelf = self.shelf(job.slug);
        disk::load::<Compiled>(&shelf.join(COMPILED)).filter(|compiled| {
            let executable = shelf.join(EXECUTABLE);
            compiled.key == self.key(job)
                && compiled.reads.hold(&job.folder)
                && is_executable(&executable)
                && Digest::of_file(&executable).is_ok_and(|digest| digest == compiled.executable)
        })
    }

    fn together(&self, jobs: &[&Job]) -> Vec<Outcome> {
        if let [job] = jobs {
            return vec![self.alone(job)];
        }
        let modules: Vec<_> = jobs.iter().map(|job| &job.program.code).collect();
        let errors = match self.rustc(
            &format!("{} and {}", jobs[0].source.name, counted(jobs.len() - 1, "other post")),
            jobs[0],
            &modules,
        ) {
            Ok(attempt) => match attempt.errors {
                Some(errors) => errors,
                None => return self.shelve(jobs, &attempt, false),
            },
            // No post is blamed, so each is tried alone.
            Err(_) => Vec::new(),
        };
        let blamed =
            |index: &usize| errors.iter().any(|error| error.concerns(&module_file(*index)));
        let (mut apart, mut rest): (Vec<_>, Vec<_>) = (0..jobs.len()).partition(blamed);
        if apart.is_empty() {
            apart = std::mem::take(&mut rest);
        }
        let parts: Vec<_> =
            apart.chunks(1).chain([&rest[..]]).filter(|part| !part.is_empty()).collect();
        let retry = |part: &&[usize]| {
            let outcomes =
                self.together(&part.iter().map(|&index| jobs[index]).collect::<Vec<_>>());
            part.iter().copied().zip(outcomes).collect::<Vec<_>>()
        };
        let outcomes: BTreeMap<_, _> = parts.par_iter().flat_map_iter(retry).collect();
        outcomes.into_values().collect()
    }

    fn alone(&self, job: &Job) -> Outcome {
        let attempt =
            |code| self.rustc(&job.source.name, job, &[code]).map_err(|error| vec![error]);
        let (mut code, mut last) = (&job.program.code, attempt(&job.program.code)?);
        let uncut = job.program.uncut.as_ref().filter(|_| last.errors.is_some());
        if let Some(uncut) = uncut {
            (code, last) = (uncut, attempt(uncut)?);
        }
        match &last.errors {
            Some(errors) => Err(rustc_messages::translate(errors, code, job, last.folder.path())),
            None => self.shelve(&[job], &last, uncut.is_some()).remove(0),
        }
    }

    /// Gives each post of a crate that compiled its own link to the executable.
    fn shelve(&self, jobs: &[&Job], attempt: &Attempt, uncut: bool) -> Vec<Outcome> {
        let built = attempt.folder.path().join("post");
        let executable = Digest::of_file(&built).unwrap_or_default();
        let sealed = sealed::posts(&built.with_extension("o"), jobs);
        let shelve = |(index, job): (usize, &&Job)| {
            let mut reads = attempt.reads(job);
            self.refute(job, &mut reads)?;
            let compiled = Compiled {
                key: self.key(job),
                executable,
                index,
                uncut,
                sealed: sealed[index],
                reads,
            };
            let shelf = self.shelf(job.slug);
            link(&built, &shelf).map_err(|error| vec![cannot_cache(&error)])?;
            disk::save(&shelf.join(COMPILED), &compiled);
            Ok(compiled)
        };
        jobs.iter().enumerate().map(shelve).collect()
    }

    /// Makes sure that each `compile_fail` cell does.
    fn refute(&self, job: &Job, reads: &mut Reads) -> Result<(), Vec<Diagnostic>> {
        let mut problems = Vec::new();
        for (cell, code) in &job.program.refutations {
            let attempt = self.rustc(&job.source.name, job, &[code])?;
            reads.absorb(attempt.reads(job));
            let error = |message: String| job.source.error(job.post.cells[*cell].span, message);
            let codes: Vec<_> = attempt.errors.iter().flatten().filter_map(Message::code).collect();
            match (&attempt.errors, expected_code(job, *cell)) {
                (None, _) => problems.push(
                    error("this `compile_fail` cell compiles".into())
                        .hint("make it a plain `rust` cell, or restore its error"),
                ),
                (_, Some(code)) if !codes.contains(&code) => problems.push(
                    error(format!("this cell fails to compile, but not with {code}"))
                        .note(format!("its errors are [{}]", codes.join(", "))),
                ),
                _ => {}
            }
        }
        if problems.is_empty() { Ok(()) } else { Err(problems) }
    }
}

fn expected_code<'a>(job: &Job<'a>, cell: usize) -> Option<&'a str> {
    let Role::CompileFail(code) = &job.post.cells[cell].role else { return None };
    code.as_deref()
}

fn link(executable: &Path, shelf: &Path) -> io::Result<()> {
    let to = shelf.join(EXECUTABLE);
    fs::create_dir_all(shelf)?;
    let _ = fs::remove_file(&to);
    fs::hard_link(executable, &to).or_else(|_| fs::copy(executable, &to).map(drop))
}

fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    path.metadata().is_ok_and(|file| file.permissions().mode() & 0o100 != 0)
}
