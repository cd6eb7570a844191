//! The cached cells of a run that `serve` holds. An edit below one loses none of its work: the run
//! of the earlier program goes on until that cell has ended, and the new program waits.

use super::execute::Request;
use super::reuse;
use super::session::{HeldRun, PATIENCE, Pass, RunId};
use crate::diagnostic::Result;
use crate::disk::Digest;
use crate::post::Step;
use crate::run::{Job, Recording};
use std::sync::Arc;
use std::time::Instant;

/// Keeps the results that `held` has so far, of the cells that it shares with the `request`.
pub fn keep_finished(request: &Request, pass: &Pass, id: &RunId, held: &HeldRun) -> Result<()> {
    let Some(running) = held.running() else { return Ok(()) };
    let shared = reuse::shared_cells(&held.cell_keys, &request.cell_keys);
    let done = running.cached_cells_done().min(shared);
    if done > held.cells_kept {
        request.keep_cells(&running.execution()?.cells[..done], held.stamp);
        if let Some(now) = pass.session.runs().get(id).filter(|now| now.program == held.program) {
            now.cells_kept = done;
        }
    }
    Ok(())
}

/// Whether the `earlier` run is on its way to a result that the `request` lacks. If the author has
/// stopped it while the same code was waiting, that code stays stopped too.
pub fn is_awaited(request: &Request, earlier: &HeldRun) -> bool {
    // A younger run would not ask for a build when its cell ends.
    let Some(running) = earlier.running().filter(|it| it.start.elapsed() >= PATIENCE) else {
        return false;
    };
    let code = request.runnable.job.program.digest();
    if running.has_ended() && !(running.was_stopped() && earlier.awaited_by == Some(code)) {
        return false;
    }
    let shared = reuse::shared_cells(&earlier.cell_keys, &request.cell_keys);
    let offers = request.offers();
    earlier.stamp == Some(request.stamp)
        && (earlier.cells_kept..shared).any(|number| !offers.has(number))
}

/// Leaves the earlier run in the session, with its cached cells at the lines that they have now.
pub fn wait_for(request: &Request, pass: &Pass, id: &RunId) {
    let (job, mut runs) = (&request.runnable.job, pass.session.runs());
    let Some(earlier) = runs.get(id) else { return };
    (earlier.last_asked, earlier.awaited_by) = (Instant::now(), Some(job.program.digest()));
    let Some(running) = earlier.running().cloned() else { return };
    let places = job.step_places();
    for (&then, now) in running.cached_steps().iter().zip(job.cached_steps()) {
        Arc::make_mut(&mut earlier.places)[then] = places[now].clone();
    }
}

/// For each cached cell, a digest of the code up to its end, as it is typed.
pub fn code_to_cells(job: &Job) -> Vec<Digest> {
    let code = |step: &Step| match *step {
        Step::Cell(index) => (&job.post.cells[index].code.text, None),
        Step::Value(index) => {
            (&job.post.values[index].expression.text, Some(&job.post.values[index].spec))
        }
    };
    let up_to = |end| Digest::of(&Vec::from_iter(job.post.steps[..=end].iter().map(code)));
    job.cached_steps().into_iter().map(up_to).collect()
}

/// What the `earlier` run has given, while all that it has run is the `request`'s code too.
pub fn outputs_so_far(request: &Request, earlier: &HeldRun) -> Result<Recording> {
    let same = reuse::shared_cells(&earlier.code_to_cells, &code_to_cells(&request.runnable.job));
    if let Some(running) = earlier.running() {
        // In this order, since the run goes on.
        let recording = running.execution()?.recording;
        if running.cached_cells_done() < same {
            return Ok(recording);
        }
    }
    Ok(Recording::empty(request.runnable.compiled.uncut))
}
