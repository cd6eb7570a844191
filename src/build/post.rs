//! One post's build, from top to bottom: compile, run, link, check, and then render or record.
//!
//! Each stage takes what the one before gave. A problem is added to the post's list and stops no
//! later stage that can still find others.

use super::check::{self, Checked, Outputs};
use super::compile::CompiledPost;
use super::context::Context;
use super::execute::{Request, Run, Status};
use super::export::{self, Resolved};
use super::inputs::{self, Inputs};
use super::job::Runnable;
use super::live::{self, Liveness, Module};
use super::memo::KeptPage;
use super::post_cache::PostCache;
use super::refs::Refs;
use super::rendered::Renderer;
use super::report::PostReport;
use super::result::{PostResult, Product};
use super::written::Writes;
use super::{accept, background, reuse, watched};
use crate::diagnostic::{Diagnostic, Level, ok_or_report};
use crate::disk::Digest;
use crate::html::Variant;
use crate::project::PostSource;
use crate::project::links::{self, Links};
use crate::run::{Offers, Recording, Transcript};
use crate::site::{LoosePage, Page, Placement, SiteFile};
use crate::{document, html};
use std::path::PathBuf;
use std::sync::Arc;

/// Whether the post need not even be parsed to know that its run is the same.
pub fn runs_as_before(cx: &Context, source: &PostSource) -> bool {
    let is_valid =
        |kept: &Arc<KeptPage>| reuse::runs_as_before(cx.policy, kept, source.digest, cx.common_key);
    source.blocking_error.is_none() && cx.memo.pages.get(&source.slug).is_some_and(is_valid)
}

// 1. Compile: see `compile`.

// 2. Run.

pub struct RanPost<'a> {
    source: &'a PostSource,
    runnable: Option<Runnable<'a>>,
    inputs: Option<Inputs>,
    pub run: Run,
    /// The recording of a second run, which must agree before anything is recorded.
    second_recording: Option<Recording>,
    /// Its program for the browser, if its page is live.
    module: Option<Module>,
    problems: Vec<Diagnostic>,
}

pub fn run<'a>(cx: &Context, post: CompiledPost<'a>) -> RanPost<'a> {
    let CompiledPost { source, runnable, is_deferred, mut problems } = post;
    let inputs = ok_or_report(inputs::read(source), &mut problems).flatten();
    let get = |runnable| {
        let request = Request::new(cx, source, runnable, inputs.as_ref())?;
        match (request.kept_run(), &cx.policy.pass) {
            (Some(kept), _) => Ok(kept),
            (None, Some(pass)) => background::run(&request, pass),
            (None, None) => request.run(),
        }
    };
    let run = match &runnable {
        Some(runnable) => ok_or_report(get(runnable), &mut problems).unwrap_or_default(),
        None if is_deferred => Run::with_status(Status::Deferred, None),
        None => Run::default(),
    };
    RanPost { source, runnable, inputs, run, second_recording: None, module: None, problems }
}

/// Runs the post a second time, if it is to be recorded.
pub fn repeat<'a>(cx: &Context, mut post: RanPost<'a>) -> RanPost<'a> {
    if cx.policy.writes_records
        && post.run.recording.as_deref().is_some_and(Recording::is_complete)
        && let Some(Runnable { job, compiled }) = &post.runnable
    {
        let second =
            ok_or_report(cx.runner.run(job, compiled, &Offers::default()), &mut post.problems);
        post.second_recording = second.map(|execution| execution.recording);
    }
    post
}

impl RanPost<'_> {
    fn transcript(&self, recording: Option<&Recording>) -> Transcript {
        match (&self.runnable, recording) {
            (Some(runnable), Some(recording)) if self.run.status == Status::Unfinished => {
                Transcript::so_far(recording, &runnable.job)
            }
            (Some(runnable), Some(recording)) => Transcript::read(recording, &runnable.job),
            _ => Transcript::blank(self.source.post()),
        }
    }

    fn is_quick(&self) -> bool {
        self.runnable.as_ref().is_some_and(|runnable| runnable.compiled.mode.is_quick())
    }

    fn watched(&self, cx: &Context) -> Vec<PathBuf> {
        if !cx.policy.is_preview {
            return Vec::new();
        }
        watched::files_of(cx.project, self.source, self.runnable.as_ref(), self.inputs.as_ref())
    }
}

/// Takes a post that has run through the remaining stages.
pub fn finish<'a>(cx: &Context, mut post: RanPost<'a>, writes: &Writes) -> PostResult<'a> {
    let (source, problems) = (post.source, &mut Vec::new());
    if post.run.status != Status::Done && post.run.recording.is_none() {
        let (watched, needs_full_pass) = (post.watched(cx), post.run.status == Status::Deferred);
        let report = PostReport::new(source, Vec::new(), post.problems, Vec::new());
        return PostResult { watched, needs_full_pass, ..PostResult::empty(source, report) };
    }
    post.run.keep(cx, source, writes);
    let linked = link(cx, source, writes, problems);
    problems.append(&mut post.problems);
    if let Some(runnable) = &post.runnable {
        post.module = live::prepare(cx, source, runnable, post.inputs.as_ref(), problems);
    }

    let module = post.module.as_ref().map(|module| module.digest);
    let run = post.run.recording.as_ref().map(|run| Digest::of(&(run.digest(), module)));
    let (checked, product) = match reusable_page(cx, source, &linked, run, problems) {
        Some(page) => (Checked::as_before(&page), Product::Page(page)),
        None => {
            let mut outputs = outputs(cx, &post, &linked, writes, problems);
            let checked = check(cx, source, &linked.refs, &mut outputs, problems);
            let product = if cx.policy.writes_records {
                record(cx, &post, &linked, &outputs, problems)
            } else {
                let render =
                    || render(cx, &post, &linked, &outputs.transcript, &checked, run, problems);
                cx.progress.task("rendering", &source.source.name, render)
            };
            (checked, product.unwrap_or(Product::Nothing))
        }
    };
    problems.append(&mut post.run.advice);
    let result = result(source, linked, checked, product, std::mem::take(problems));
    PostResult { watched: post.watched(cx), needs_full_pass: post.is_quick(), ..result }
}

/// For a post that [`runs_as_before`], its last page, if that is still right.
pub fn keep_page<'a>(
    cx: &Context,
    source: &'a PostSource,
    writes: &Writes,
) -> Option<PostResult<'a>> {
    let mut problems = Vec::new();
    let linked = link(cx, source, writes, &mut problems);
    let page = reusable_page(cx, source, &linked, cx.memo.pages.get(&source.slug)?.run, &problems)?;
    Some(result(source, linked, Checked::as_before(&page), Product::Page(page), problems))
}

// 3. Link: all that a page takes from outside its post and its run.

struct Linked {
    links: Links,
    copies: Vec<SiteFile>,
    refs: Refs,
    /// A digest of all that goes into the page but the run.
    page_key: Digest,
}

fn link(
    cx: &Context,
    source: &PostSource,
    writes: &Writes,
    problems: &mut Vec<Diagnostic>,
) -> Linked {
    let mut links = links::resolve(cx.project, cx.catalog, source);
    let mut copies = Vec::new();
    // A broken link has no bearing on a record.
    if !cx.policy.writes_records {
        problems.append(&mut links.problems);
        for file in &links.files {
            copies.extend(ok_or_report(
                cx.site.destination.stage_copy(&file.in_site, &file.on_disk),
                problems,
            ));
        }
    }
    let refs = Refs::read(cx.project, &source.slug);
    let are_written = Vec::from_iter(links.files.iter().map(|file| writes.includes(&file.on_disk)));
    let files =
        (source.digest, refs.digest(), cx.bibliographies.digests(source), &copies, are_written);
    let page_key = Digest::of(&(cx.common_key, files, &source.numbering, &links.destinations));
    Linked { links, copies, refs, page_key }
}

fn reusable_page(
    cx: &Context,
    source: &PostSource,
    linked: &Linked,
    run: Option<Digest>,
    problems: &[Diagnostic],
) -> Option<Arc<KeptPage>> {
    let kept = cx.memo.pages.get(&source.slug)?;
    let is_in_site = |file: &SiteFile| cx.site.destination.has(file);
    let is_valid = problems.is_empty()
        && reuse::liveness(cx.policy, kept, cx.goes_live)
        && reuse::page(cx.policy, kept, linked.page_key, run, is_in_site);
    is_valid.then(|| Arc::clone(kept))
}

// 4. Check.

fn outputs(
    cx: &Context,
    post: &RanPost,
    linked: &Linked,
    writes: &Writes,
    problems: &mut Vec<Diagnostic>,
) -> Outputs {
    let origin = |runnable: &Runnable| runnable.origin(cx.toolchain, post.inputs.as_ref());
    Outputs {
        transcript: post.transcript(post.run.recording.as_deref()),
        files: writes.guarded(post.source, &linked.links.files, &linked.refs, problems),
        origin: post.runnable.as_ref().map(origin).unwrap_or_default(),
    }
}

fn check(
    cx: &Context,
    source: &PostSource,
    refs: &Refs,
    outputs: &mut Outputs,
    problems: &mut Vec<Diagnostic>,
) -> Checked {
    if !cx.policy.judges {
        if !outputs.transcript.finished && outputs.transcript.running.is_none() {
            problems.extend(outputs.transcript.problems().cloned());
        }
        return Checked::default();
    }
    cx.progress.task("checking", &source.source.name, || {
        let mut checked = check::tests(source, refs, &mut outputs.transcript, problems);
        if !cx.policy.writes_records {
            checked.comparison = check::against_record(cx, source, refs, outputs, problems);
        }
        checked
    })
}

// 5. Render, or record.

/// Even a post that has failed is resolved into a document, so that one build finds its bad TeX too.
fn render(
    cx: &Context,
    post: &RanPost,
    linked: &Linked,
    transcript: &Transcript,
    checked: &Checked,
    run: Option<Digest>,
    problems: &mut Vec<Diagnostic>,
) -> Option<Product> {
    let source = post.source;
    let renderer = Renderer::load(PostCache::of(cx.project, &source.slug).rendered());
    let style = cx.bibliographies.style(source, problems);
    let inputs = document::Inputs {
        source: &source.source,
        post: source.post(),
        transcript,
        destinations: &linked.links.destinations,
        numbering: &source.numbering,
        bibliography: &cx.bibliographies.works(source, problems),
        judged: cx.policy.judges,
        typeset: &|tex, is_display| renderer.typeset(tex, is_display),
        draw: &|plot, alt, id| renderer.draw(plot, alt, id),
        cite: &|request| renderer.cite(style, request),
        parse: document::parse_passage,
    };
    let (document, mut unresolved) = document::resolve(inputs);
    problems.append(&mut unresolved);
    if problems.iter().any(|problem| problem.level == Level::Error) {
        return None;
    }
    let checks = checked.for_page(source.post(), transcript, cx.policy.judges);
    let variant = match post.module {
        Some(_) => Variant::Live,
        None if cx.policy.is_preview => Variant::Preview,
        None => Variant::Still,
    };
    let mut parts = html::page(&document, html::Options { slug: &source.slug, variant });
    if !cx.policy.judges {
        let kept = cx.catalog.posts.iter().filter_map(|post| cx.memo.pages.get(&post.slug));
        let entries = Vec::from_iter(kept.map(|kept| &kept.page.entry));
        let placement = Placement::Preview(&entries);
        let page = LoosePage::new(cx.site, source, &document, parts, &checks, placement);
        return ok_or_report(page, problems).map(Product::Trial);
    }
    let (mut live_files, mut liveness) = (Vec::new(), Liveness::of_still_page(source, transcript));
    if let (Some(module), Some(recording)) = (&post.module, &post.run.recording) {
        let staged = live::publish(cx, source, module, (inputs, &document, recording), &mut parts);
        (live_files, liveness) = (ok_or_report(staged, problems)?, Liveness::Live);
    }
    let links = &linked.links;
    let resolved =
        Resolved { source, document: &document, links, transcript, parts: &parts, checks: &checks };
    export::prepare(cx, resolved, problems);
    let stage_csv = |site: &_, path: &_, plot: &_| renderer.stage_csv(site, path, plot);
    let page = Page::write(cx.site, source, document, parts, &checks, stage_csv);
    renderer.save();
    let mut page = ok_or_report(page, problems)?;
    page.files.extend(live_files);
    Some(Product::Page(Arc::new(KeptPage {
        page,
        liveness,
        key: (problems.is_empty() && !post.is_quick()).then_some(linked.page_key),
        run,
        self_contained: reuse::self_contained(
            source,
            cx.common_key,
            post.runnable.as_ref(),
            post.inputs.as_ref(),
        ),
        tests: checked.tests.clone(),
        unrecorded: checked.comparison.unrecorded,
    })))
}

fn record(
    cx: &Context,
    post: &RanPost,
    linked: &Linked,
    outputs: &Outputs,
    problems: &mut Vec<Diagnostic>,
) -> Option<Product> {
    if problems.iter().any(Diagnostic::fails) {
        return None;
    }
    let second = post.transcript(post.second_recording.as_ref());
    let changes = accept::write_record(cx.project, post.source, &linked.refs, outputs, &second);
    ok_or_report(changes, problems).map(Product::Record)
}

fn result(
    source: &PostSource,
    linked: Linked,
    checked: Checked,
    product: Product,
    problems: Vec<Diagnostic>,
) -> PostResult<'_> {
    let report = PostReport::new(source, checked.tests, problems, checked.comparison.drift);
    PostResult {
        product,
        drifted: checked.comparison.drifted,
        linked: linked.copies,
        to_generated: linked.links.to_generated,
        ..PostResult::empty(source, report)
    }
}
