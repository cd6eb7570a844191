//! Getting the run of a compiled post: the kept one, or a new one with its kept cells.

use super::context::Context;
use super::inputs::{self, Inputs};
use super::job::Runnable;
use super::post_cache::{KeptRun, PostCache};
use super::written::Writes;
use super::{advice, reuse};
use crate::diagnostic::{Diagnostic, Result};
use crate::disk::{Digest, FileTime};
use crate::project::PostSource;
use crate::run::{Execution, Reach, Recording};
use std::cell::LazyCell;
use std::path::PathBuf;

#[derive(Default)]
pub struct Run {
    /// None if the post did not run.
    pub recording: Option<Recording>,
    /// For a new run that is worth keeping, its key.
    keep_as: Option<Digest>,
    /// When such a run began and ended, if it could write files.
    times: Option<(FileTime, FileTime)>,
    /// For a run that is reused, the linked files that it wrote.
    pub written_earlier: Vec<PathBuf>,
    /// How the next run could be spared.
    pub advice: Vec<Diagnostic>,
}

impl Run {
    pub fn of(
        cx: &Context,
        source: &PostSource,
        runnable: &Runnable,
        inputs: Option<&Inputs>,
    ) -> Result<Run> {
        let (Runnable { job, compiled }, root) = (runnable, &cx.project.root);
        require_known_inputs(runnable, inputs)?;
        let cache = PostCache::of(cx.project, &source.slug);
        let key = reuse::run_key(cx.policy, cx.toolchain, source, runnable, inputs);
        if let Some(kept) = key.and_then(|key| reuse::run(cache.run(), key, root)) {
            let written_earlier = kept.written.iter().map(|(path, _)| root.join(path)).collect();
            return Ok(Run { recording: Some(kept.recording), written_earlier, ..Run::default() });
        }

        let cell_keys = reuse::cell_keys(cx.toolchain, runnable, inputs);
        let mut kept_cells = Vec::new();
        if cx.policy.reuses_cells {
            kept_cells.extend(cell_keys.iter().map(|&key| cache.cell(key)));
        }
        let may_write = key.is_some() && !compiled.is_pure();
        let now = || if may_write { FileTime::now(&cx.project.scratch()) } else { None };
        let start = now();
        let Execution { recording, cells, step_times } =
            cx.runner.run(job, compiled, &kept_cells)?;
        let mut run = Run { times: start.zip(now()), ..Run::default() };

        let has_same_inputs =
            LazyCell::new(|| inputs::read(source).is_ok_and(|after| after.as_ref() == inputs));
        if reuse::should_keep_cells(cx.policy, &cells) && *has_same_inputs {
            cache.keep_cells(&cell_keys, &cells);
        }
        if key.is_some() && recording.is_complete() && *has_same_inputs {
            run.keep_as = key;
        }
        if cx.policy.reuses_runs && advice::is_slow(&step_times) {
            let mut slow_run = cache.slow_run();
            run.advice = slow_run.update(job, &step_times, key.is_some());
            cache.keep_slow_run(&slow_run);
        }
        Ok(Run { recording: Some(recording), ..run })
    }

    /// Saves a run that is worth it, now that it is known which linked files were written.
    pub fn keep(&self, cx: &Context, source: &PostSource, writes: &Writes) {
        if let (Some(recording), Some(key)) = (&self.recording, self.keep_as) {
            let written =
                self.times.map_or(Vec::new(), |times| writes.during(times, &cx.project.root));
            PostCache::of(cx.project, &source.slug).keep_run(&KeptRun { key, written, recording });
        }
    }
}

/// A cached cell would go stale on a file that nobody has named.
fn require_known_inputs(
    Runnable { job, compiled }: &Runnable,
    inputs: Option<&Inputs>,
) -> Result<()> {
    match job.program.cached_cells.first() {
        Some(cached) if compiled.reach == Reach::Anything && inputs.is_none() => {
            let message =
                "this cell is cached, but docbuild cannot tell which files the post reads";
            let hint = "list them under `inputs:` in the front matter, or write `inputs: []`";
            Err(job.source.error(job.post.cells[cached.index].span, message).hint(hint))
        }
        _ => Ok(()),
    }
}
