//! One post's build, from top to bottom: compile, run, link, check, and then render or record.
//!
//! Each stage takes what the one before gave. A problem is added to the post's list and stops no
//! later stage that can still find others.

use super::check::{self, Comparison, Outputs, Tested};
use super::context::Context;
use super::inputs::{self, Inputs};
use super::job::{self, Runnable};
use super::memo::KeptPage;
use super::post_cache::{KeptProgram, KeptRun, PostCache};
use super::refs::Refs;
use super::report::PostReport;
use super::result::{PostResult, Product};
use super::written::{self, Writes};
use super::{accept, reuse, watched};
use crate::check::Verdict;
use crate::diagnostic::{Diagnostic, Level, Result, keep};
use crate::disk::{Digest, FileTime, SCRATCH};
use crate::project::PostSource;
use crate::project::links::{self, Links};
use crate::render::Article;
use crate::run::{Compiled, Compiler, Job, Recording, Transcript};
use crate::site::{Checks, Page, SiteFile};
use rayon::iter::Either;
use rayon::prelude::*;
use std::path::PathBuf;
use std::sync::Arc;

/// Builds `posts`, and gives their results in order. Fails only if the runtime cannot be built.
pub fn build_posts<'a>(cx: &Context, posts: &[&'a PostSource]) -> Result<Vec<PostResult<'a>>> {
    let (unchanged, changed): (Vec<_>, Vec<_>) =
        posts.iter().partition(|post| runs_as_before(cx, post));
    let compiled = compile(cx, &changed)?;

    // A run may write a file that any post links to. Then links wait until such runs have ended.
    let has_links = |post: &PostSource| post.linked_urls().next().is_some();
    let may_write =
        compiled.iter().any(CompiledPost::is_impure) && posts.iter().any(|post| has_links(post));
    let start =
        if may_write { FileTime::boundary(&cx.project.cache().join(SCRATCH)) } else { None };
    let no_writes = Writes::default();
    let (waiting, mut results): (Vec<_>, Vec<_>) =
        compiled.into_par_iter().with_max_len(1).partition_map(|post| {
            let must_wait = may_write && (post.is_impure() || has_links(post.source));
            let post = run(cx, post);
            if must_wait {
                Either::Left(post)
            } else {
                Either::Right(finish(cx, repeat(cx, post), &no_writes))
            }
        });
    let earlier = waiting.iter().flat_map(|post| &post.written_earlier).cloned().collect();
    let writes = Writes::find(cx.project, posts, start, earlier);
    let waiting: Vec<_> =
        waiting.into_par_iter().with_max_len(1).map(|post| repeat(cx, post)).collect();
    results
        .par_extend(waiting.into_par_iter().with_max_len(1).map(|post| finish(cx, post, &writes)));

    // An unchanged post keeps its page, unless something around it has changed.
    let keep_page = |&post: &&'a PostSource| {
        unchanged_result(cx, post, &writes).map_or(Either::Left(post), Either::Right)
    };
    let (outdated, kept): (Vec<_>, Vec<_>) = unchanged.par_iter().partition_map(keep_page);
    let outdated = compile(cx, &outdated)?.into_par_iter().with_max_len(1);
    results.par_extend(outdated.map(|post| finish(cx, run(cx, post), &writes)));
    results.extend(kept);
    results.sort_by_key(|result| (&result.source.slug, &result.source.path));
    Ok(results)
}

fn runs_as_before(cx: &Context, source: &PostSource) -> bool {
    let kept = cx.memo.pages.get(&source.slug);
    source.obstacle.is_none()
        && kept.is_some_and(|kept| {
            reuse::runs_as_before(cx.policy, kept, source.digest, cx.page_basis)
        })
}

// 1. Compile. This is done for many posts at once, since they share calls of rustc.

struct CompiledPost<'a> {
    source: &'a PostSource,
    /// None if it has no code, or none that compiles.
    runnable: Option<Runnable<'a>>,
    problems: Vec<Diagnostic>,
}

impl CompiledPost<'_> {
    fn is_impure(&self) -> bool {
        self.runnable.as_ref().is_some_and(|runnable| !runnable.compiled.is_pure)
    }
}

fn compile<'a>(cx: &Context, posts: &[&'a PostSource]) -> Result<Vec<CompiledPost<'a>>> {
    let prepare = |&source: &&'a PostSource| {
        let problems = source.obstacle.iter().chain(source.parse_problems()).cloned().collect();
        let mut post = CompiledPost { source, runnable: None, problems };
        let Some(job) = keep(job::of(cx, source), &mut post.problems).flatten() else {
            return Either::Left(post);
        };
        match reuse::program(PostCache::of(cx.project, &source.slug).program(), &job, cx.toolchain)
        {
            Some(compiled) => {
                Either::Left(CompiledPost { runnable: Some(Runnable { job, compiled }), ..post })
            }
            None => Either::Right((post, job)),
        }
    };
    let (mut done, to_do): (Vec<_>, Vec<_>) = posts.par_iter().partition_map(prepare);
    let results = call_compiler(cx, &Vec::from_iter(to_do.iter().map(|(_, job)| job)))?;
    for ((mut post, job), result) in to_do.into_iter().zip(results) {
        if let Some(compiled) = keep(result, &mut post.problems) {
            let kept = KeptProgram { key: reuse::program_key(&job, cx.toolchain), compiled };
            PostCache::of(cx.project, &post.source.slug).keep_program(&kept);
            post.runnable = Some(Runnable { job, compiled: kept.compiled });
        }
        done.push(post);
    }
    Ok(done)
}

type CompileResult = std::result::Result<Compiled, Vec<Diagnostic>>;

fn call_compiler(cx: &Context, jobs: &[&Job]) -> Result<Vec<CompileResult>> {
    if jobs.is_empty() {
        return Ok(Vec::new());
    }
    let (runtime, cache) = (cx.libraries.runtime()?, cx.project.cache());
    let compiler = Compiler::new(cx.toolchain, runtime, &cache, &cx.policy.cancel, cx.progress);
    // One post keeps only one core busy, and another can get ready to render it.
    let warm_up = || {
        if jobs.len() == 1 && cx.policy.writes_site {
            cx.site.theme.warm_up();
        }
    };
    Ok(rayon::join(|| compiler.compile(jobs), warm_up).0)
}

// 2. Run.

struct RanPost<'a> {
    source: &'a PostSource,
    runnable: Option<Runnable<'a>>,
    inputs: Option<Inputs>,
    recording: Option<Recording>,
    /// That of a second run, which must agree before anything is recorded.
    second_recording: Option<Recording>,
    /// For a new run that is worth keeping: its key, and when it began and ended.
    to_keep: Option<(Digest, Option<(FileTime, FileTime)>)>,
    /// For a run that is reused, the linked files that it wrote.
    written_earlier: Vec<PathBuf>,
    problems: Vec<Diagnostic>,
}

fn run<'a>(
    cx: &Context,
    CompiledPost { source, runnable, mut problems }: CompiledPost<'a>,
) -> RanPost<'a> {
    let inputs = keep(inputs::read(source), &mut problems).flatten();
    let (mut recording, mut to_keep, mut written_earlier) = (None, None, Vec::new());
    if let Some(runnable) = &runnable {
        let key = reuse::run_key(cx.policy, cx.toolchain, source, runnable, inputs.as_ref());
        let (cache, root) = (PostCache::of(cx.project, &source.slug), &cx.project.root);
        if let Some(kept) = key.and_then(|key| reuse::run(cache.run(), key, root)) {
            written_earlier.extend(kept.written.iter().map(|(path, _)| root.join(path)));
            recording = Some(kept.recording);
        } else {
            let may_write = key.is_some() && !runnable.compiled.is_pure;
            let now =
                || may_write.then(|| FileTime::now(&cx.project.cache().join(SCRATCH))).flatten();
            let start = now();
            recording = keep(cx.runner.run(&runnable.job, &runnable.compiled), &mut problems);
            if let (Some(key), Some(recording)) = (key, &recording)
                && let Ok(after) = inputs::read(source)
                && reuse::should_keep_run(recording, inputs.as_ref(), after.as_ref())
            {
                to_keep = Some((key, start.zip(now())));
            }
        }
    }
    RanPost {
        source,
        runnable,
        inputs,
        recording,
        second_recording: None,
        to_keep,
        written_earlier,
        problems,
    }
}

fn repeat<'a>(cx: &Context, mut post: RanPost<'a>) -> RanPost<'a> {
    let is_complete = post.recording.as_ref().is_some_and(Recording::is_complete);
    if cx.policy.writes_records
        && is_complete
        && let Some(Runnable { job, compiled }) = &post.runnable
    {
        post.second_recording = keep(cx.runner.run(job, compiled), &mut post.problems);
    }
    post
}

fn keep_run(cx: &Context, post: &RanPost, writes: &Writes) {
    if let (Some((key, times)), Some(recording)) = (post.to_keep, &post.recording) {
        let written = times.map_or(Vec::new(), |times| writes.during(times, &cx.project.root));
        PostCache::of(cx.project, &post.source.slug).keep_run(&KeptRun { key, written, recording });
    }
}

// 3. Link: all that a page takes from outside its post and its run.

struct Linked {
    links: Links,
    copies: Vec<SiteFile>,
    refs: Refs,
    /// A digest of all that goes into the page but the run.
    page_key: Digest,
    problems: Vec<Diagnostic>,
}

fn link(cx: &Context, source: &PostSource, writes: &Writes) -> Linked {
    let mut links = links::resolve(cx.project, cx.catalog, source);
    let mut problems = std::mem::take(&mut links.problems);
    let (mut copies, mut are_written) = (Vec::new(), Vec::new());
    for file in &links.files {
        copies.extend(keep(
            cx.site.destination.stage_copy(&file.in_site, &file.on_disk),
            &mut problems,
        ));
        are_written.push(writes.includes(&file.on_disk));
    }
    // Links have no bearing on a record.
    if cx.policy.writes_records {
        problems.clear();
    }
    let refs = Refs::read(cx.project, &source.slug);
    let files =
        (source.digest, refs.digest(), cx.bibliographies.digests(source), &copies, are_written);
    let page_key = Digest::of(&(cx.page_basis, files, &source.numbering, &links.destinations));
    Linked { links, copies, refs, page_key, problems }
}

/// The last build's page, if it was made from the same `run` and all else is the same too.
fn reusable_page(
    cx: &Context,
    source: &PostSource,
    linked: &Linked,
    run: Option<Digest>,
) -> Option<Arc<KeptPage>> {
    let kept = cx.memo.pages.get(&source.slug)?;
    let holds = linked.problems.is_empty()
        && reuse::page(cx.policy, kept, linked.page_key, run, |file| cx.site.destination.has(file));
    holds.then(|| Arc::clone(kept))
}

fn unchanged_result<'a>(
    cx: &Context,
    source: &'a PostSource,
    writes: &Writes,
) -> Option<PostResult<'a>> {
    let (linked, run) = (link(cx, source, writes), cx.memo.pages.get(&source.slug)?.run);
    let page = reusable_page(cx, source, &linked, run)?;
    Some(result(source, linked, Ending::reusing(page), Vec::new()))
}

// 4. Check, and 5. render or record.

/// What the last stages made of a post.
struct Ending {
    product: Product,
    tested: Tested,
    comparison: Comparison,
}

impl Ending {
    fn reusing(page: Arc<KeptPage>) -> Ending {
        let tested = Tested { tests: page.tests.clone(), ..Tested::default() };
        Ending { product: Product::Page(page), tested, comparison: Comparison::default() }
    }
}

fn finish<'a>(cx: &Context, mut post: RanPost<'a>, writes: &Writes) -> PostResult<'a> {
    keep_run(cx, &post, writes);
    let source = post.source;
    let mut linked = link(cx, source, writes);
    linked.problems.append(&mut post.problems);
    let run = post.recording.as_ref().map(Recording::digest);
    let ending = match reusable_page(cx, source, &linked, run) {
        Some(page) => Ending::reusing(page),
        None if cx.policy.writes_records => record(cx, &post, &mut linked, writes),
        None => check_and_render(cx, &post, &mut linked, writes, run),
    };
    let watched = if cx.policy.is_preview {
        watched::files_of(cx.project, source, post.runnable.as_ref(), post.inputs.as_ref())
    } else {
        Vec::new()
    };
    result(source, linked, ending, watched)
}

fn transcript(post: &RanPost, recording: Option<&Recording>) -> Transcript {
    match (&post.runnable, recording) {
        (Some(runnable), Some(recording)) => Transcript::read(recording, &runnable.job),
        _ => Transcript::blank(post.source.post()),
    }
}

fn outputs(cx: &Context, post: &RanPost, linked: &mut Linked, writes: &Writes) -> Outputs {
    let guarded = writes.guarded(post.source, &linked.links.files, &linked.refs);
    let read = |file| keep(written::read(post.source, file), &mut linked.problems);
    let origin = |runnable: &Runnable| runnable.origin(cx.toolchain, post.inputs.as_ref());
    Outputs {
        transcript: transcript(post, post.recording.as_ref()),
        files: guarded.into_iter().filter_map(read).collect(),
        origin: post.runnable.as_ref().map(origin).unwrap_or_default(),
    }
}

fn check_and_render(
    cx: &Context,
    post: &RanPost,
    linked: &mut Linked,
    writes: &Writes,
    run: Option<Digest>,
) -> Ending {
    let (source, name) = (post.source, &post.source.source.name);
    let mut outputs = outputs(cx, post, linked, writes);
    let (mut tested, mut comparison) = (Tested::default(), Comparison::default());
    if cx.policy.judges {
        cx.progress.task("checking", name, || {
            tested = check::tests(source, &linked.refs, &mut outputs.transcript);
            comparison = check::against_record(cx, source, &linked.refs, &outputs);
        });
    } else if !outputs.transcript.finished {
        tested.problems.extend(outputs.transcript.problems().cloned());
    }
    linked.problems.extend(tested.problems.drain(..).chain(comparison.problems.drain(..)));

    let checks = Checks {
        tests: tested.tests.iter().filter(|test| test.verdict == Verdict::Passed).count(),
        references: tested.references,
        recorded: comparison.recorded,
        unrecorded: comparison.unrecorded,
        drifted: comparison.drifted.is_some(),
        ..Checks::of(source.post(), cx.policy.judges)
    };
    let rendered = cx
        .progress
        .task("rendering", name, || render(cx, source, &outputs.transcript, linked, &checks));
    let product = match rendered {
        None => Product::Nothing,
        Some(Either::Right(html)) => Product::Trial(html),
        Some(Either::Left(page)) => Product::Page(Arc::new(KeptPage {
            page,
            key: linked.problems.is_empty().then_some(linked.page_key),
            run,
            self_contained: reuse::self_contained(
                source,
                cx.page_basis,
                post.runnable.as_ref(),
                post.inputs.as_ref(),
            ),
            tests: tested.tests.clone(),
            unrecorded: comparison.unrecorded,
        })),
    };
    Ending { product, tested, comparison }
}

/// Gives a page, or for a trial its HTML alone. Even a post that has failed is resolved into a
/// document, so that one build finds its bad TeX too.
fn render(
    cx: &Context,
    source: &PostSource,
    transcript: &Transcript,
    linked: &mut Linked,
    checks: &Checks,
) -> Option<Either<Page, String>> {
    let article = Article {
        slug: &source.slug,
        source: &source.source,
        post: source.post(),
        transcript,
        destinations: &linked.links.destinations,
        numbering: &source.numbering,
        bibliography: &cx.bibliographies.works(source, &mut linked.problems),
        live: cx.policy.is_preview,
        judged: cx.policy.judges,
    };
    let mut rendered = article.render();
    linked.problems.append(&mut rendered.problems);
    if linked.problems.iter().any(|problem| problem.level == Level::Error) {
        return None;
    }
    let written = if cx.policy.judges {
        Page::write(cx.site, source, rendered, checks).map(Either::Left)
    } else {
        Page::html(cx.site, source, rendered, checks).map(Either::Right)
    };
    keep(written, &mut linked.problems)
}

fn record(cx: &Context, post: &RanPost, linked: &mut Linked, writes: &Writes) -> Ending {
    let source = post.source;
    let mut outputs = outputs(cx, post, linked, writes);
    let mut tested = check::tests(source, &linked.refs, &mut outputs.transcript);
    linked.problems.append(&mut tested.problems);
    for file in writes.guarded(source, &linked.links.files, &linked.refs) {
        if writes.differs_now(&file.on_disk) {
            linked.problems.push(written::unrepeated(source, file));
        }
    }
    let mut product = Product::Nothing;
    if linked.problems.is_empty() {
        let second = transcript(post, post.second_recording.as_ref());
        let changes = accept::write_record(cx.project, source, &linked.refs, &outputs, &second);
        product = keep(changes, &mut linked.problems).map_or(Product::Nothing, Product::Record);
    }
    Ending { product, tested, comparison: Comparison::default() }
}

fn result<'a>(
    source: &'a PostSource,
    linked: Linked,
    ending: Ending,
    watched: Vec<PathBuf>,
) -> PostResult<'a> {
    let Ending { product, tested, comparison } = ending;
    PostResult {
        source,
        report: PostReport::new(source, tested.tests, linked.problems, comparison.drift),
        product,
        drifted: comparison.drifted,
        linked: linked.copies,
        to_generated: linked.links.to_generated,
        watched,
    }
}
