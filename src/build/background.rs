//! Getting a post's run under `serve`, where no build waits long for one.
//!
//! A run that is not over in a moment stays in the session, and asks for a build when it ends.

use super::execute::{Request, Run, Status};
use super::job::Runnable;
use super::session::restart::{Change, Echoes, FileKind, Restart, Situation};
use super::session::{HeldRun, PATIENCE, Pass, PassKind, QuickRun, RunId, State, Writer};
use super::{inputs, reuse, running_cells, written};
use crate::diagnostic::Result;
use crate::disk::{Digest, FileTime};
use crate::project::is_post;
use crate::run::{Mode, Reach, Running};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// So many slow runs go on at once, or one for each core if that is more. Other posts wait, unless
/// the author is at work on them.
const MOST_IN_BACKGROUND: usize = 4;
/// A run that takes longer leaves an author the time to save a file during it.
const SLOW: Duration = Duration::from_secs(1);

pub fn run(request: &Request, pass: &Pass) -> Result<Run> {
    let Request { cx, source, runnable, inputs, .. } = *request;
    if cx.policy.cancel.is_set() {
        return Ok(Run::with_status(Status::Deferred, None));
    }
    let tab = match &pass.kind {
        PassKind::Trial(tab) if !cx.policy.moved.is_empty() => Some(tab.clone()),
        _ => None,
    };
    let (program, inputs) = reuse::held_run_keys(cx.policy, cx.toolchain, runnable, inputs);
    let post =
        Post { request, pass, id: RunId { post: source.slug.clone(), tab }, program, inputs };
    if !cx.policy.judges && post.id.tab.is_none() {
        return post.outputs_so_far();
    }
    if let Some(earlier) = post.earlier() {
        running_cells::keep_finished(request, pass, &post.id, &earlier)?;
        if post.id.tab.is_none() && running_cells::is_awaited(request, &earlier) {
            running_cells::wait_for(request, pass, &post.id);
            return Ok(Run::with_status(Status::Unfinished, None));
        }
    }
    match post.held_or_new()? {
        Some(held) => post.results(held),
        None => Ok(Run::with_status(Status::Deferred, None)),
    }
}

struct Post<'a> {
    request: &'a Request<'a>,
    pass: &'a Pass,
    id: RunId,
    program: Digest,
    inputs: Digest,
}

impl Post<'_> {
    /// Of the run at the defaults, which only a build starts.
    fn outputs_so_far(&self) -> Result<Run> {
        if let Some(running) = self.held().as_ref().and_then(HeldRun::running) {
            return self.unfinished(running);
        }
        if let Some(earlier) = self.earlier().filter(|earlier| earlier.awaited_by.is_some()) {
            let so_far = running_cells::outputs_so_far(self.request, &earlier)?;
            return Ok(Run::with_status(Status::Unfinished, Some(so_far)));
        }
        Ok(Run::with_status(Status::Deferred, None))
    }

    /// The session's run of another program, or of other controls.
    fn earlier(&self) -> Option<HeldRun> {
        let mut runs = self.pass.session.runs();
        runs.get(&self.id).filter(|held| held.program != self.program).cloned()
    }

    /// The session's run of the same program.
    fn held(&self) -> Option<HeldRun> {
        let mut runs = self.pass.session.runs();
        let held = runs.get(&self.id).filter(|held| held.program == self.program)?;
        held.places = Arc::new(self.request.runnable.job.step_places());
        (held.last_asked, held.awaited_by) = (Instant::now(), None);
        Some(held.clone())
    }

    /// None if it cannot start with this program.
    fn held_or_new(&self) -> Result<Option<HeldRun>> {
        let Some(held) = self.held() else { return self.start(Echoes::default()) };
        let situation = self.situation(&held);
        let restarts = match (&held.state, situation.restart(&held.echoes)) {
            (State::Queued, _) | (_, Restart::Now) => true,
            (State::Ended { .. }, Restart::AfterItEnds) => true,
            (State::Ended { recording, written, .. }, Restart::No) => {
                // A run may have been killed for want of memory, say, so a save tries it again.
                let is_saved = situation
                    .changes
                    .iter()
                    .any(|it| it.path == self.request.source.path && it.writer == Writer::Author);
                (is_saved && !recording.is_complete())
                    || (self.id.tab.is_none() && self.request.must_rewrite_files())
                    || !reuse::are_as_left(written, &self.request.cx.project.root)
            }
            (State::Begun { .. }, _) => false,
        };
        if restarts {
            return self.start(situation.next(&held.echoes));
        }
        let ignored = situation.ignored_file(&held.echoes);
        self.update(|held| held.ignored_file = ignored.map(|it| self.request.cx.project.name(it)));
        Ok(Some(held))
    }

    fn situation(&self, held: &HeldRun) -> Situation {
        let Request { cx, source, runnable, inputs, .. } = *self.request;
        let change = |(path, writer): (PathBuf, Writer)| {
            let kind = match is_post(&path) {
                true if cx.catalog.post_in(&path).is_some() => FileKind::Post,
                _ if cx.project.is_source(&path) => FileKind::Source,
                _ => FileKind::Data,
            };
            Change { is_read: written::is_read_by(source, &path), path, writer, kind }
        };
        let mut changes = self.pass.session.changes().after(held.changes_before);
        changes.retain(|(path, writer)| {
            *writer == Writer::Author || !written::is_written_by(source, path)
        });
        Situation {
            changes: changes.into_iter().map(change).collect(),
            has_other_inputs: self.has_other_inputs(held),
            reads_anything: runnable.compiled.reach >= Reach::Reads && inputs.is_none(),
            may_write: runnable.compiled.has_effects(),
        }
    }

    fn has_other_inputs(&self, held: &HeldRun) -> bool {
        held.inputs != self.inputs || held.stamp.is_some_and(|then| then != self.request.stamp)
    }

    fn start(&self, echoes: Echoes) -> Result<Option<HeldRun>> {
        let session = &self.pass.session;
        session.forget(&self.id);
        if self.id.tab.is_none() {
            // Its trials are out of date too, and may hold the post's turn to run.
            session.runs().remove_if(|id, run| id.post == self.id.post && run.running().is_some());
        }
        let changes_before = session.changes().count();
        let Some(state) = self.begin()? else { return Ok(None) };
        let is_quick = self.request.runnable.compiled.mode.is_quick();
        let held = HeldRun {
            cell_keys: if is_quick { Vec::new() } else { self.request.cell_keys.clone() },
            cells_kept: 0,
            awaited_by: None,
            program: self.program,
            inputs: self.inputs,
            stamp: Some(self.request.stamp),
            code_to_cells: running_cells::code_to_cells(&self.request.runnable.job),
            changes_before,
            echoes,
            state,
            places: Arc::new(self.request.runnable.job.step_places()),
            file: self.request.source.source.name.clone(),
            ignored_file: None,
            last_asked: Instant::now(),
        };
        session.runs().insert(self.id.clone(), held.clone());
        Ok(Some(held))
    }

    fn begin(&self) -> Result<Option<State>> {
        let Request { cx, source, runnable: Runnable { job, compiled }, .. } = *self.request;
        let session = &self.pass.session;
        if self.must_queue() {
            return Ok(Some(State::Queued));
        }
        let offers = self.request.offers();
        // A cell is cached because it is slow.
        if compiled.mode.is_quick() && !(0..job.program.cached_cells.len()).all(|it| offers.has(it))
        {
            return Ok(None);
        }
        let (mut writing, mut start) = (None, None);
        if compiled.has_effects() {
            self.request.cache.note_trial_files(self.id.tab.is_some());
            writing = Some(session.changes().begin_writing());
            start = FileTime::boundary(&cx.project.scratch());
        }
        let (wake, path, began) = (Arc::clone(&session.wake), source.path.clone(), Instant::now());
        let wakes = self.id.tab.is_none() && compiled.mode == Mode::Optimised;
        let on_results = move || {
            let _lasts_as_long_as_the_run = &writing;
            if wakes && began.elapsed() >= PATIENCE {
                wake(&path);
            }
        };
        let running = cx.runner.start(job, compiled, &offers, on_results)?;
        Ok(running.map(|it| State::Begun { running: Arc::new(it), start }))
    }

    fn must_queue(&self) -> bool {
        let session = &self.pass.session;
        let is_edited =
            || session.changes().after(0).iter().any(|(path, _)| *path == self.request.source.path);
        let in_background = session.runs().count_in_background();
        in_background >= MOST_IN_BACKGROUND.max(rayon::current_num_threads())
            && self.id.tab.is_none()
            && !is_edited()
    }

    fn results(&self, held: HeldRun) -> Result<Run> {
        let Request { cx, runnable: Runnable { compiled, .. }, .. } = *self.request;
        let (running, start) = match &held.state {
            State::Queued => return Ok(Run::with_status(Status::Unfinished, None)),
            State::Ended { recording, written, .. } => {
                return Ok(self.request.reused(Arc::clone(recording), written));
            }
            State::Begun { running, start } => (running, *start),
        };
        if running.wait(PATIENCE, &cx.policy.cancel) && !running.was_stopped() {
            return self.ended(&held, running, start);
        }
        if compiled.mode.is_quick() {
            return Ok(self.give_up_quick_run());
        }
        running_cells::keep_finished(self.request, self.pass, &self.id, &held)?;
        self.unfinished(running)
    }

    fn ended(&self, held: &HeldRun, running: &Running, start: Option<FileTime>) -> Result<Run> {
        let Request { source, runnable: Runnable { job, compiled }, .. } = *self.request;
        let session = &self.pass.session;
        let execution = running.execution().inspect_err(|_| session.forget(&self.id))?;
        // Unoptimised code needs far more stack, for one.
        if compiled.mode.is_quick() && !execution.recording.is_complete() {
            return Ok(self.give_up_quick_run());
        }
        if self.id.tab.is_none() && execution.recording.is_complete() && !compiled.has_effects() {
            let times = execution.step_times.iter().enumerate();
            let uncached = times.filter(|(step, _)| !running.cached_steps().contains(step));
            let (took, program) = (uncached.map(|(_, time)| time).sum(), job.program.digest());
            match compiled.mode {
                Mode::Optimised => session.speeds().note_optimised_run(&source.slug, program, took),
                _ => self.note_quick_run(Some(took)),
            }
        }
        let shared = reuse::shared_cells(&held.cell_keys, &self.request.cell_keys);
        self.request.keep_cells(&execution.cells[..shared], held.stamp);
        let run = self.request.conclude(execution, start, !self.has_other_inputs(held));
        if let Some(recording) = run.recording.clone() {
            let was_slow = running.start.elapsed() > SLOW;
            let stamp = inputs::stamp(source, self.request.inputs);
            self.update(|held| {
                held.state = State::Ended { recording, written: Vec::new(), was_slow };
                held.stamp.take_if(|then| *then == stamp);
            });
        }
        if self.situation(held).restart(&held.echoes) != Restart::No {
            (session.wake)(&source.path);
        }
        Ok(run)
    }

    fn give_up_quick_run(&self) -> Run {
        self.pass.session.forget(&self.id);
        if self.id.tab.is_none() && !self.request.cx.policy.cancel.is_set() {
            self.note_quick_run(None);
        }
        Run::with_status(Status::Deferred, None)
    }

    fn note_quick_run(&self, took: Option<Duration>) {
        let Runnable { job, compiled } = self.request.runnable;
        let run = QuickRun { program: job.program.digest(), mode: compiled.mode, took };
        self.pass.session.speeds().note_quick_run(&self.id.post, run);
    }

    /// Only a trial shows the outputs so far.
    fn unfinished(&self, running: &Running) -> Result<Run> {
        if self.request.cx.policy.judges {
            return Ok(Run::with_status(Status::Unfinished, None));
        }
        let so_far = running.execution()?.recording;
        Ok(Run::with_status(Status::Unfinished, Some(so_far)))
    }

    fn update(&self, change: impl FnOnce(&mut HeldRun)) {
        let mut runs = self.pass.session.runs();
        runs.get(&self.id).filter(|held| held.program == self.program).map(change);
    }
}
