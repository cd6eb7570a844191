//! Getting the run of a compiled post: the kept one, or a new one with its kept cells.

use super::context::Context;
use super::inputs::{self, Inputs};
use super::job::Runnable;
use super::post_cache::{KeptRun, PostCache};
use super::session::{Pass, RunId, State};
use super::written::Writes;
use super::{advice, reuse};
use crate::diagnostic::{Diagnostic, Result};
use crate::disk::{Digest, FileTime};
use crate::project::PostSource;
use crate::run::{CellResult, Execution, Offers, Reach, Recording};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Default)]
pub struct Run {
    /// None if the post did not run.
    pub recording: Option<Arc<Recording>>,
    pub status: Status,
    /// For a new run that is worth keeping, its key.
    keep_as: Option<Digest>,
    /// When a new run began and ended, if it could write files.
    pub times: Option<(FileTime, FileTime)>,
    /// For a run that is reused, the linked files that it wrote.
    pub written_earlier: Vec<PathBuf>,
    /// How the next run could be spared.
    pub advice: Vec<Diagnostic>,
}

/// Only under `serve` is a post's run ever not done.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Status {
    #[default]
    Done,
    /// It goes on in the background, or was stopped there.
    Unfinished,
    /// It is left to a full pass.
    Deferred,
}

/// A post that is ready to run.
pub struct Request<'a> {
    pub cx: &'a Context<'a>,
    pub source: &'a PostSource,
    pub runnable: &'a Runnable<'a>,
    pub inputs: Option<&'a Inputs>,
    /// That of the inputs, when they were read.
    pub stamp: Digest,
    pub cache: PostCache,
    /// None if the run is neither reused nor kept.
    key: Option<Digest>,
    pub cell_keys: Vec<Digest>,
}

impl<'a> Request<'a> {
    pub fn new(
        cx: &'a Context<'a>,
        source: &'a PostSource,
        runnable: &'a Runnable<'a>,
        inputs: Option<&'a Inputs>,
    ) -> Result<Self> {
        require_known_inputs(runnable, inputs)?;
        Ok(Request {
            cx,
            source,
            runnable,
            inputs,
            stamp: inputs::stamp(source, inputs),
            cache: PostCache::of(cx.project, &source.slug),
            key: reuse::run_key(cx.policy, cx.toolchain, source, runnable, inputs),
            cell_keys: reuse::cell_keys(cx.toolchain, runnable, inputs),
        })
    }

    /// Whether a trial has written over the post's files, and no tab shows one any more.
    pub fn must_rewrite_files(&self) -> bool {
        let has_trial = |pass: &Pass| pass.session.runs().has_trial_of(&self.source.slug);
        self.runnable.compiled.has_effects()
            && self.cache.has_trial_files()
            && !self.cx.policy.pass.as_ref().is_some_and(has_trial)
    }

    pub fn kept_run(&self) -> Option<Run> {
        if self.must_rewrite_files() {
            return None;
        }
        let kept =
            self.key.and_then(|key| reuse::run(self.cache.run(), key, &self.cx.project.root))?;
        Some(self.reused(Arc::new(kept.recording), &kept.written))
    }

    pub fn reused(&self, recording: Arc<Recording>, written: &[(PathBuf, Digest)]) -> Run {
        let written_earlier =
            written.iter().map(|(path, _)| self.cx.project.root.join(path)).collect();
        Run { recording: Some(recording), written_earlier, ..Run::default() }
    }

    /// Runs the post, and waits for it.
    pub fn run(&self) -> Result<Run> {
        let Runnable { job, compiled } = self.runnable;
        let may_write = self.key.is_some() && compiled.has_effects();
        let start = if may_write { FileTime::now(&self.cx.project.scratch()) } else { None };
        let execution = self.cx.runner.run(job, compiled, &self.offers())?;
        self.keep_cells(&execution.cells, Some(self.stamp));
        if compiled.has_effects() {
            self.cache.note_trial_files(false);
        }
        Ok(self.conclude(execution, start, true))
    }

    pub fn offers(&self) -> Offers {
        let (policy, mut offers) = (self.cx.policy, Offers::default());
        if policy.reuses_cells {
            offers.at_defaults = self.cache.cell_results(&self.cell_keys, false);
        }
        if policy.reuses_cells && !policy.moved.is_empty() {
            offers.with_moved_controls = self.cache.cell_results(&self.cell_keys, true);
        }
        offers
    }

    /// The `results` are from an optimised run that began with the keys of this request, when the
    /// inputs had this `stamp`.
    pub fn keep_cells(&self, results: &[Option<CellResult>], stamp: Option<Digest>) {
        if results.iter().any(Option::is_some)
            && stamp == Some(self.stamp)
            && self.has_same_inputs()
        {
            self.cache.keep_cells(&self.cell_keys, !self.cx.policy.moved.is_empty(), results);
        }
    }

    /// Takes in a run that has ended, and began at `start`. Nothing of it is kept unless it
    /// `is_current`: it began with the inputs of this request.
    pub fn conclude(&self, execution: Execution, start: Option<FileTime>, is_current: bool) -> Run {
        let Execution { recording, step_times, .. } = execution;
        let times =
            start.and_then(|start| Some((start, FileTime::now(&self.cx.project.scratch())?)));
        let mut run = Run { times, ..Run::default() };
        if is_current && self.key.is_some() && recording.is_complete() && self.has_same_inputs() {
            run.keep_as = self.key;
        }
        if self.cx.policy.reuses_runs && advice::is_slow(&step_times) {
            let mut slow_run = self.cache.slow_run();
            run.advice = slow_run.update(&self.runnable.job, &step_times, self.key.is_some());
            self.cache.keep_slow_run(&slow_run);
        }
        Run { recording: Some(Arc::new(recording)), ..run }
    }

    fn has_same_inputs(&self) -> bool {
        inputs::read(self.source).is_ok_and(|after| after.as_ref() == self.inputs)
            && inputs::stamp(self.source, self.inputs) == self.stamp
    }
}

impl Run {
    pub fn with_status(status: Status, recording: Option<Recording>) -> Run {
        Run { status, recording: recording.map(Arc::new), ..Run::default() }
    }

    /// Saves a run that is worth it, now that it is known which linked files were written.
    pub fn keep(&self, cx: &Context, source: &PostSource, writes: &Writes) {
        let written =
            || self.times.map_or(Vec::new(), |times| writes.during(times, &cx.project.root));
        if let (Some(recording), Some(key)) = (self.recording.as_deref(), self.keep_as) {
            let kept = KeptRun { key, written: written(), recording };
            PostCache::of(cx.project, &source.slug).keep_run(&kept);
        }
        if let Some(pass) = &cx.policy.pass
            && self.times.is_some()
            && cx.policy.judges
            && let Some(held) =
                pass.session.runs().get(&RunId { post: source.slug.clone(), tab: None })
            && let State::Ended { written: held_written, .. } = &mut held.state
        {
            *held_written = written();
        }
    }
}

/// A cached cell would go stale on a file that nobody has named.
fn require_known_inputs(
    Runnable { job, compiled }: &Runnable,
    inputs: Option<&Inputs>,
) -> Result<()> {
    match job.program.cached_cells.first() {
        Some(cached) if compiled.reach >= Reach::Reads && inputs.is_none() => {
            let message =
                "this cell is cached, but docbuild cannot tell which files the post reads";
            let hint = "list them under `inputs:` in the front matter, or write `inputs: []`";
            Err(job.source.error(job.post.cells[cached.index].span, message).hint(hint))
        }
        _ => Ok(()),
    }
}
