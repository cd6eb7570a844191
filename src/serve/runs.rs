//! What is running now, and the means to stop it.

use crate::build::{Goal, Policy, Report, build};
use crate::diagnostic::Progress;
use crate::project::Project;
use crate::run::Cancel;
use std::sync::{Arc, Mutex};

#[derive(Default)]
pub struct Runs(Mutex<Vec<Arc<Running>>>);

struct Running {
    run: Run,
    cancel: Cancel,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Run {
    Build,
    /// Of one post, with its controls moved.
    Trial,
}

impl Runs {
    /// Builds the project, after stopping any trial: those hold the project's lock, and are out of
    /// date. None if it was overtaken.
    pub fn build(&self, project: &Project, goal: Goal) -> Option<Report> {
        let run = if matches!(goal, Goal::Trial(_)) { Run::Trial } else { Run::Build };
        let policy = Policy::of(goal);
        let this = Arc::new(Running { run, cancel: policy.cancel.clone() });
        let mut all = self.0.lock().unwrap();
        all.iter().filter(|other| other.run == Run::Trial).for_each(|trial| trial.cancel.set());
        all.push(Arc::clone(&this));
        drop(all);
        // What would end another command is here a problem like any other.
        let report = build(project, &policy, &Progress::start())
            .unwrap_or_else(|problems| Report { problems, ..Report::default() });
        self.0.lock().unwrap().retain(|other| !Arc::ptr_eq(other, &this));
        if policy.cancel.is_set() { None } else { Some(report) }
    }

    /// A build before a trial, which may only be waiting for it.
    pub fn current(&self) -> Option<Run> {
        self.0.lock().unwrap().iter().map(|running| running.run).min()
    }

    pub fn cancel_all(&self) {
        self.0.lock().unwrap().iter().for_each(|running| running.cancel.set());
    }
}
