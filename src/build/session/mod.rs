//! What `serve` keeps in memory from one build to the next.
//!
//! A slow post's run outlasts the build that began it. The session holds such `runs`, and a log of
//! `changes` to files, by which a later build decides to `restart` one or to leave it.

mod changes;
pub(super) mod restart;
mod runs;
mod speeds;

pub use changes::Writer;
pub(super) use runs::{HeldRun, PATIENCE, State};
pub use runs::{Phase, RunId, RunStatus};
pub(super) use speeds::QuickRun;

use super::report::PostReport;
use super::result::{PostResult, Product};
use crate::project::{Catalog, PostSource};
use changes::ChangeLog;
use runs::Runs;
use speeds::Speeds;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Instant, SystemTime};

pub struct Session {
    runs: Mutex<Runs>,
    changes: Mutex<ChangeLog>,
    speeds: Mutex<Speeds>,
    /// The last report of each post that had problems.
    reports: Mutex<HashMap<String, PostReport>>,
    /// The file of each post whose page waits for a slow run, by its slug.
    unfinished: Mutex<BTreeMap<String, String>>,
    /// Asks for a build of the post at this path, whose run has new results.
    pub(super) wake: Arc<dyn Fn(&Path) + Send + Sync>,
}

/// One build's place in a session.
pub struct Pass {
    pub session: Arc<Session>,
    pub kind: PassKind,
    pub start: Instant,
}

pub enum PassKind {
    /// Shows the posts that these files concern as soon as it can, and defers other work.
    First(HashSet<PathBuf>),
    /// Does all the work, with optimised programs.
    Full,
    /// Renders one page for this tab from a program that is compiled already.
    Trial(String),
}

impl Session {
    pub fn new(wake: impl Fn(&Path) + Send + Sync + 'static) -> Session {
        Session {
            runs: Mutex::default(),
            changes: Mutex::default(),
            speeds: Mutex::default(),
            reports: Mutex::default(),
            unfinished: Mutex::default(),
            wake: Arc::new(wake),
        }
    }

    /// Notes that `path` has changed at some time in `when`, and says whose work that is.
    pub fn note_change(&self, path: PathBuf, when: &Range<SystemTime>) -> Writer {
        self.changes().add(path, when)
    }

    /// Whether a post that can write files has been running at any time in `when`.
    pub fn was_writing(&self, when: &Range<SystemTime>) -> bool {
        self.changes().was_writing(when)
    }

    pub fn statuses(&self) -> Vec<RunStatus> {
        let mut statuses = self.runs().statuses();
        for (post, file) in self.unfinished.lock().unwrap().iter() {
            let id = RunId { post: post.clone(), tab: None };
            if statuses.iter().all(|status| status.id != id) {
                statuses.push(RunStatus { id, file: file.clone(), phase: Phase::Updating });
            }
        }
        statuses
    }

    /// Stops a run, which keeps its outputs so far until its post changes.
    pub fn stop(&self, id: &RunId) {
        self.runs().stop(id);
    }

    /// Stops a run and drops it, so that the next build begins it again.
    pub fn forget(&self, id: &RunId) {
        self.runs().remove(id);
    }

    pub(super) fn runs(&self) -> MutexGuard<'_, Runs> {
        self.runs.lock().unwrap()
    }

    pub(super) fn changes(&self) -> MutexGuard<'_, ChangeLog> {
        self.changes.lock().unwrap()
    }

    pub(super) fn speeds(&self) -> MutexGuard<'_, Speeds> {
        self.speeds.lock().unwrap()
    }

    pub(super) fn last_report(&self, slug: &str) -> Option<PostReport> {
        self.reports.lock().unwrap().get(slug).cloned()
    }
}

impl Pass {
    /// Gives the test of whether this pass does a post's work.
    pub(super) fn focus(&self, catalog: &Catalog) -> impl Fn(&PostSource) -> bool {
        // Any post may depend on a file that is not a post.
        let only = match &self.kind {
            PassKind::First(paths) if paths.iter().all(|it| catalog.post_in(it).is_some()) => {
                Some(paths)
            }
            _ => None,
        };
        move |post| only.is_none_or(|paths| paths.contains(&post.path))
    }

    /// A post stays unfinished from one slow run to the next, until it has a page or a problem.
    pub(super) fn note_unfinished(&self, results: &[PostResult]) {
        let mut unfinished = self.session.unfinished.lock().unwrap();
        let is_unfinished = |result: &&PostResult| {
            matches!(result.product, Product::Nothing)
                && !result.report.failed()
                && (!result.needs_full_pass || unfinished.contains_key(&result.source.slug))
        };
        let posts = results.iter().filter(is_unfinished).map(|result| result.source);
        *unfinished = posts.map(|post| (post.slug.clone(), post.source.name.clone())).collect();
    }

    /// Remembers the posts' reports, and drops the runs that none of them needs any more.
    pub(super) fn conclude(&self, reports: &[PostReport], skipped: &HashSet<String>) {
        let failed = reports.iter().filter(|report| report.failed());
        let failed: HashMap<_, _> = failed.map(|it| (it.slug.clone(), it.clone())).collect();
        self.session.runs().remove_if(|id, run| {
            // An error that is saved below a slow cell must not cost that cell's work.
            let is_wanted = skipped.contains(&id.post)
                || (failed.contains_key(&id.post) && run.has_cells_to_keep());
            id.tab.is_none() && run.last_asked < self.start && !is_wanted
        });
        *self.session.reports.lock().unwrap() = failed;
    }
}
