//! One post's way through a build: link, run, check, render.

use super::catalog::Listed;
use super::links::{self, Resolved};
use super::memo::Page;
use super::page::Checks;
use super::pipeline::Build;
use super::publish::SiteFile;
use super::refs::Refs;
use super::running::{self, Inputs, Runnable};
use super::{Goal, PostReport};
use crate::check::record::{Origin, Size, Summary};
use crate::check::{self, Test};
use crate::diagnostic::{Diagnostic, Level, Result};
use crate::disk::Digest;
use crate::post::{Link, Post};
use crate::render::drift::Drifted;
use crate::run::{Recording, Transcript};
use std::sync::Arc;

/// A post on its way.
pub struct Work<'a> {
    pub listed: &'a Listed,
    pub refs: Refs,
    pub resolved: Resolved,
    /// A digest of all that goes into its page but the run.
    key: Digest,
    pub problems: Vec<Diagnostic>,
    pub tests: Vec<Test>,
    pub page: Option<Arc<Page>>,
    pub drifted: Option<Drifted>,
    drift: Vec<Summary>,
    /// What `accept` changed, a line each.
    pub changes: Vec<(Size, String)>,
    /// The page of a trial.
    pub trial: Option<String>,
}

/// What became of a post.
pub struct Outcome<'a> {
    pub listed: &'a Listed,
    pub report: PostReport,
    /// None if a problem leaves no page fit to show.
    pub page: Option<Arc<Page>>,
    pub linked: Vec<SiteFile>,
    pub awaited: Vec<(String, Link)>,
    pub drifted: Option<Drifted>,
    pub changes: Vec<(Size, String)>,
    pub trial: Option<String>,
}

impl Work<'_> {
    pub fn keep<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|problem| self.problems.push(problem)).ok()
    }

    pub fn keep_all<T>(&mut self, result: std::result::Result<T, Vec<Diagnostic>>) -> Option<T> {
        result.map_err(|problems| self.problems.extend(problems)).ok()
    }
}

impl Build<'_> {
    /// Does what every post needs in every build, which for most is all.
    pub(super) fn begin<'a>(&self, listed: &'a Listed) -> Work<'a> {
        let mut resolved = links::resolve(self.project, self.catalog, listed);
        let refs = Refs::read(self.project, &listed.slug);
        let files = (listed.digest, refs.digest(), self.bibliographies.digests(listed));
        let key = Digest::of(&(self.basis, files, &listed.numbering, &resolved.destinations));
        let mut problems = Vec::from_iter(listed.obstacle.clone());
        // Links have no bearing on a record.
        if !matches!(self.plan.goal, Goal::Accept { .. }) {
            problems.append(&mut resolved.problems);
        }
        let mut work = Work {
            listed,
            refs,
            resolved,
            key,
            problems,
            tests: Vec::new(),
            page: None,
            drifted: None,
            drift: Vec::new(),
            changes: Vec::new(),
            trial: None,
        };
        self.recall(&mut work, |page| page.self_contained && self.plan.goal.publishes());
        work
    }

    /// Takes the page of the last build, if its run `stands` and all else is the same.
    fn recall(&self, work: &mut Work, stands: impl Fn(&Page) -> bool) {
        let Some(page) = self.memo.pages.get(&work.listed.slug) else { return };
        if matches!(self.plan.goal, Goal::Build | Goal::Check | Goal::Preview)
            && page.key == work.key
            && stands(page)
            && work.problems.is_empty()
            && (page.unrecorded == 0 || !self.plan.strict)
            && page.files.iter().all(|file| self.destination.has(file))
        {
            (work.tests, work.page) = (page.tests.clone(), Some(Arc::clone(page)));
        }
    }

    /// With no `runnable`, the post has no code, or none that compiles.
    pub(super) fn finish<'a>(
        &self,
        mut work: Work<'a>,
        runnable: Option<&Runnable>,
    ) -> Outcome<'a> {
        let (listed, post) = (work.listed, &work.listed.parsed(self.settings).0);
        let inputs = work.keep(running::inputs(post, listed.folder())).flatten();
        let recording = runnable.and_then(|runnable| work.keep(self.run(runnable, &inputs)));
        let run = recording.as_ref().map(Recording::digest).unwrap_or_default();
        self.recall(&mut work, |page| page.run == run);
        if work.page.is_some() {
            return self.conclude(work);
        }

        let (progress, name) = (self.workshop.progress, &listed.source.name);
        let mut transcript = match recording.zip(runnable) {
            Some((recording, runnable)) => Transcript::read(&recording, &runnable.job),
            None => Transcript::blank(post),
        };
        let origin = runnable.map(|runnable| runnable.origin(&inputs)).unwrap_or_default();
        let checks = progress
            .task("checking", name, || self.check(&mut work, post, &mut transcript, &origin));
        let rendered =
            progress.task("rendering", name, || self.render(&mut work, post, &transcript, &checks));
        if let Some((entry, files)) = work.keep(rendered).flatten() {
            work.page = Some(Arc::new(Page {
                // A page that has drifted is shown by `serve`, but is no answer for a later build.
                key: if work.problems.is_empty() { work.key } else { Digest::default() },
                self_contained: inputs.is_none()
                    && runnable.is_none_or(Runnable::is_self_contained),
                tests: work.tests.clone(),
                unrecorded: checks.unrecorded,
                run,
                entry,
                files,
            }));
        }
        self.conclude(work)
    }

    fn run(&self, runnable: &Runnable, inputs: &Option<Inputs>) -> Result<Recording> {
        match &self.plan.goal {
            Goal::Trial(moved) => runnable.run(moved, false),
            goal if goal.publishes() => runnable.recall_or_run(inputs, self.plan.timed),
            _ => runnable.run(&Vec::new(), self.plan.timed),
        }
    }

    fn check(
        &self,
        work: &mut Work,
        post: &Post,
        transcript: &mut Transcript,
        origin: &Origin,
    ) -> Checks {
        let (project, listed) = (self.project, work.listed);
        let mut checks = Checks::of(post, self.plan.goal.is_judged());
        if !checks.judged {
            work.problems.extend(transcript.problems().filter(|_| !transcript.finished).cloned());
            return checks;
        }
        checks.references = self.judge(work, post, transcript);
        checks.tests = work.tests.len();
        let comparison =
            work.refs.compare(project, listed, post, transcript, origin, self.plan.strict);
        (checks.recorded, checks.unrecorded) = (comparison.recorded, comparison.unrecorded);
        checks.drifted = comparison.drifted.is_some();
        (work.drifted, work.drift) = (comparison.drifted, comparison.drift);
        work.problems.extend(comparison.problems);
        checks
    }

    /// Gives the tests their verdicts, and counts the reference values.
    pub(super) fn judge(&self, work: &mut Work, post: &Post, transcript: &mut Transcript) -> usize {
        let references = work.refs.judge(self.project, work.listed, post, transcript);
        work.problems.extend(transcript.problems().cloned());
        work.tests = check::tests(post, &work.listed.source, transcript);
        work.keep(references).unwrap_or_default()
    }

    pub(super) fn conclude<'a>(&self, mut work: Work<'a>) -> Outcome<'a> {
        let mut linked = Vec::new();
        for (path, original) in std::mem::take(&mut work.resolved.files) {
            linked.extend(work.keep(self.destination.stage_copy(&path, &original)));
        }
        let Work { listed, resolved, mut problems, tests, page, drifted, changes, trial, .. } =
            work;
        let file = listed.source.name.clone();
        problems.sort_by_key(|problem| match problem.places.first() {
            // Drift stays in its own order, the largest first.
            _ if problem.level == Level::Drift => (usize::MAX, 1),
            Some(place) if place.file == file && place.line > 0 => (place.line, place.column),
            _ => (usize::MAX, 0),
        });
        let report =
            PostReport { slug: listed.slug.clone(), file, tests, problems, drift: work.drift };
        Outcome { listed, report, page, linked, awaited: resolved.awaited, drifted, changes, trial }
    }
}
