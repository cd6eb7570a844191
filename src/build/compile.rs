//! The first stage of a post's build. It is done for many posts at once, since they share calls of
//! rustc.

use super::context::Context;
use super::job::{self, Runnable};
use super::post_cache::{KeptProgram, PostCache, Slot};
use super::reuse;
use super::session::{PassKind, QuickRun, Session};
use crate::diagnostic::{Diagnostic, Result, ok_or_report};
use crate::disk;
use crate::project::PostSource;
use crate::run::{Compiled, Compiler, Job, Mode};
use rayon::iter::Either;
use rayon::prelude::*;

pub struct CompiledPost<'a> {
    pub source: &'a PostSource,
    /// None if it has no code, or none that compiles.
    pub runnable: Option<Runnable<'a>>,
    /// It has no program yet, and this build makes none.
    pub is_deferred: bool,
    pub problems: Vec<Diagnostic>,
}

impl CompiledPost<'_> {
    pub fn has_effects(&self) -> bool {
        self.runnable.as_ref().is_some_and(|runnable| runnable.compiled.has_effects())
    }
}

/// A post that has no program yet.
struct ToDo<'a> {
    post: CompiledPost<'a>,
    job: Job<'a>,
    /// Its last program could leave a trace, so it must not run twice.
    had_effects: bool,
}

type CompileResult = std::result::Result<Compiled, Vec<Diagnostic>>;

pub fn compile<'a>(cx: &Context, posts: &[&'a PostSource]) -> Result<Vec<CompiledPost<'a>>> {
    let (mut done, to_do): (Vec<_>, Vec<_>) =
        posts.par_iter().partition_map(|source| prepare(cx, source));
    if !cx.policy.compiles {
        done.extend(to_do.into_iter().map(|it| CompiledPost { is_deferred: true, ..it.post }));
        return Ok(done);
    }
    let results = call_compiler(cx, &to_do)?;
    for (ToDo { mut post, job, .. }, result) in to_do.into_iter().zip(results) {
        if let Some(compiled) = ok_or_report(result, &mut post.problems) {
            let kept = KeptProgram { key: reuse::program_key(&job, cx.toolchain), compiled };
            let slot = if kept.compiled.mode.is_quick() { Slot::Quick } else { cx.policy.slot() };
            PostCache::of(cx.project, &post.source.slug).keep_program(slot, &kept);
            post.runnable = Some(Runnable { job, compiled: kept.compiled });
        }
        done.push(post);
    }
    Ok(done)
}

fn prepare<'a>(cx: &Context, source: &'a PostSource) -> Either<CompiledPost<'a>, ToDo<'a>> {
    let problems = source.blocking_error.iter().chain(source.parse_problems()).cloned().collect();
    let mut post = CompiledPost { source, runnable: None, is_deferred: false, problems };
    let Some(mut job) = ok_or_report(job::of(cx, source), &mut post.problems).flatten() else {
        return Either::Left(post);
    };
    let cache = PostCache::of(cx.project, &source.slug);
    let kept = cache.program(cx.policy.slot());
    let had_effects = kept.as_ref().is_some_and(|kept| kept.compiled.has_effects());
    job.known_moved_variables =
        kept.as_ref().map_or(Vec::new(), |kept| kept.compiled.moved.clone());
    let mut compiled = reuse::program(kept, &job, cx.toolchain);
    if compiled.is_none() && cx.policy.compiles {
        compiled = take_over_program(cx, &cache, &job);
    }
    if compiled.is_none() && may_run_quickly(cx, source, &job) {
        compiled = reuse::program(cache.program(Slot::Quick), &job, cx.toolchain);
    }
    match compiled {
        Some(compiled) => {
            Either::Left(CompiledPost { runnable: Some(Runnable { job, compiled }), ..post })
        }
        None => Either::Right(ToDo { post, job, had_effects }),
    }
}

/// What `serve` has compiled serves a command too, and the other way round.
fn take_over_program(cx: &Context, cache: &PostCache, job: &Job) -> Option<Compiled> {
    let other = if cx.policy.slot() == Slot::Preview { Slot::Command } else { Slot::Preview };
    let kept =
        cache.program(other).filter(|kept| kept.key == reuse::program_key(job, cx.toolchain))?;
    disk::link(&cache.executable(other), &job.executable).ok()?;
    cache.keep_program(cx.policy.slot(), &kept);
    reuse::program(Some(kept), job, cx.toolchain)
}

fn may_run_quickly(cx: &Context, source: &PostSource, job: &Job) -> bool {
    cx.policy.pass.as_ref().is_some_and(|pass| {
        !matches!(pass.kind, PassKind::Full)
            && !pass.session.speeds().has_failed(&source.slug, job.program.digest())
    })
}

fn call_compiler(cx: &Context, to_do: &[ToDo]) -> Result<Vec<CompileResult>> {
    if to_do.is_empty() {
        return Ok(Vec::new());
    }
    let (runtime, cache) = (cx.libraries.runtime()?, cx.project.cache());
    let compiler = Compiler::new(cx.toolchain, runtime, &cache, &cx.policy.cancel, cx.progress);
    let compile = || match &cx.policy.pass {
        // More posts than cores are compiled sooner in shared crates.
        Some(pass)
            if matches!(pass.kind, PassKind::First(_))
                && to_do.len() <= rayon::current_num_threads() =>
        {
            to_do
                .par_iter()
                .map(|it| compile_for_first_look(&compiler, &pass.session, it))
                .collect()
        }
        _ => compiler.compile(&Vec::from_iter(to_do.iter().map(|it| &it.job))),
    };
    // One post keeps only one core busy, and another can get ready to render it.
    let warm_up = || {
        if to_do.len() == 1 && cx.policy.writes_site {
            crate::document::warm_up();
        }
    };
    Ok(rayon::join(compile, warm_up).0)
}

fn compile_for_first_look(compiler: &Compiler, session: &Session, to_do: &ToDo) -> CompileResult {
    let ToDo { post, job, had_effects } = to_do;
    let (slug, program) = (&post.source.slug, job.program.digest());
    let mode = session.speeds().mode(slug);
    if mode.is_quick() && !had_effects && !session.speeds().has_failed(slug, program) {
        let compiled = compiler.compile_in(mode, job)?;
        if !compiled.has_effects() {
            return Ok(compiled);
        }
        session.speeds().note_quick_run(slug, QuickRun { program, mode, took: None });
    }
    compiler.compile_in(Mode::Optimised, job)
}
