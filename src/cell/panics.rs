//! The panics of all the post's threads, and which of them the author caught.

use super::channel::site;
use super::event::{Cause, Site};
use super::failure::Failure;
use std::any::Any;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::panic::PanicHookInfo;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

/// How long a test waits for the threads that it left running. Some never end.
const GRACE: Duration = Duration::from_secs(1);

const NO_MESSAGE: &str = "explicit panic";

static LOG: Mutex<Log> = Mutex::new(Log { count: 0, latest: Vec::new() });

struct Log {
    count: usize,
    /// The latest panic of each thread, oldest first.
    latest: Vec<Panic>,
}

struct Panic {
    /// How many panics came before it.
    number: usize,
    thread: ThreadId,
    site: Site,
    message: String,
    caught: bool,
}

fn log() -> MutexGuard<'static, Log> {
    LOG.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The panic hook.
pub(super) fn remember(info: &PanicHookInfo) {
    let (thread, mut log) = (thread::current().id(), log());
    let panic = Panic {
        number: log.count,
        thread,
        site: info.location().map(site).unwrap_or_default(),
        message: info.payload_as_str().unwrap_or(NO_MESSAGE).to_string(),
        caught: false,
    };
    log.count += 1;
    log.latest.retain(|earlier| earlier.thread != thread);
    log.latest.push(panic);
}

pub(super) fn count() -> usize {
    log().count
}

/// Generated code passes the error of `catch_unwind`, or of a `join` that is inspected, through this.
pub fn __caught<E: Any>(error: E) -> E {
    let payload = (&error as &dyn Any).downcast_ref::<Box<dyn Any + Send>>();
    payload.inspect(|payload| mark_caught(&***payload));
    error
}

/// The same for a `catch_unwind` around threads, whose panics it catches too.
pub fn __caught_all<E>(error: E) -> E {
    log().latest.iter_mut().for_each(|panic| panic.caught = true);
    error
}

fn mark_caught(payload: &(dyn Any + Send)) {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or(NO_MESSAGE);
    let (me, mut log) = (thread::current().id(), log());
    // A payload does not name its thread, but it is the one that the hook saw.
    let candidates = log.latest.iter_mut().filter(|panic| !panic.caught && panic.message == text);
    if let Some(panic) = candidates.max_by_key(|panic| panic.thread == me) {
        panic.caught = true;
    }
}

/// Why this thread has just unwound. Forgets the panics from number `since` on.
pub(super) fn cause_of_unwinding(since: usize) -> Failure {
    let mut panics = take(since);
    // A thread's panic says more than the `join` that passes it on.
    let passes_on = |text: &str| text.ends_with("Any { .. }") || text == "a scoped thread panicked";
    let cause = panics.iter().rposition(|panic| !passes_on(&panic.message));
    let (site, message) = match cause.map(|index| panics.remove(index)).or_else(|| panics.pop()) {
        Some(panic) => (panic.site, panic.message),
        None => (Site::default(), NO_MESSAGE.into()),
    };
    Failure { site, cause: Cause::Panic, message }
}

/// The panics of other threads, from number `since` on, that nobody caught: one for each place.
pub(super) fn uncaught(since: usize) -> Vec<Failure> {
    let (me, mut panics) = (thread::current().id(), take(since));
    panics.retain(|panic| panic.thread != me && !panic.caught);
    panics.sort_by_key(|panic| (panic.site.line, panic.site.column));
    panics.dedup_by_key(|panic| panic.site);
    let failure = |Panic { site, message, .. }| Failure { site, cause: Cause::Thread, message };
    panics.into_iter().map(failure).collect()
}

fn take(since: usize) -> Vec<Panic> {
    let latest = &mut log().latest;
    latest.split_off(latest.partition_point(|panic| panic.number < since))
}

/// The threads that are running, where the system lists them.
pub(super) fn threads() -> BTreeSet<OsString> {
    let entries = std::fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    entries.map(|entry| entry.file_name()).collect()
}

pub(super) fn await_threads_but(earlier: &BTreeSet<OsString>) {
    let start = Instant::now();
    while !threads().is_subset(earlier) && start.elapsed() < GRACE {
        thread::sleep(Duration::from_millis(1));
    }
}
