//! The panics of all the post's threads, and which of them are failed assertions.

use super::channel::site;
use super::event::{Cause, Site};
use super::failure::Failure;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::panic::{Location, PanicHookInfo};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

/// How long a test waits for the threads that it left running. Some never end.
const GRACE: Duration = Duration::from_secs(1);

const NO_MESSAGE: &str = "explicit panic";

static COUNT: AtomicUsize = AtomicUsize::new(0);
/// The latest panic of each thread at each place, oldest first.
static LOG: Mutex<Vec<Panic>> = Mutex::new(Vec::new());

struct Panic {
    /// How many panics came before it.
    number: usize,
    thread: ThreadId,
    site: Site,
    /// `None` if the post's own hook took it.
    message: Option<String>,
    is_assertion: bool,
}

fn log() -> MutexGuard<'static, Vec<Panic>> {
    LOG.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The panic hook.
pub(super) fn remember(info: &PanicHookInfo) {
    let message = info.payload_as_str().unwrap_or(NO_MESSAGE);
    // std's words are all that tells an assertion in an included file or a library.
    let is_assertion =
        message.starts_with("assertion failed") || message.starts_with("assertion `");
    add(info.location().map(site).unwrap_or_default(), Some(message.into()), is_assertion);
}

/// This thread is unwinding out of an assertion that began when there were `since` panics.
#[cold]
pub(super) fn assertion_failed(location: &Location, since: usize) {
    let me = thread::current().id();
    if let Some(panic) = log().iter_mut().rfind(|panic| panic.thread == me && panic.number >= since)
    {
        panic.is_assertion = true;
        return;
    }
    add(site(location), None, true);
}

fn add(site: Site, message: Option<String>, is_assertion: bool) {
    let (thread, mut log) = (thread::current().id(), log());
    log.retain(|earlier| (earlier.thread, earlier.site) != (thread, site));
    log.push(Panic { number: COUNT.fetch_add(1, Relaxed), thread, site, message, is_assertion });
}

#[inline]
pub(super) fn count() -> usize {
    COUNT.load(Relaxed)
}

/// Why this thread has just unwound. Forgets the panics from number `since` on.
pub(super) fn cause_of_unwinding(since: usize) -> Failure {
    let seen = take(since).into_iter().filter_map(|panic| Some((panic.site, panic.message?)));
    let mut panics = Vec::from_iter(seen);
    // A thread's panic says more than the `join` that passes it on.
    let passes_on = |text: &str| text.ends_with("Any { .. }") || text == "a scoped thread panicked";
    let cause = panics.iter().rposition(|(_, message)| !passes_on(message));
    let cause = cause.map(|index| panics.remove(index)).or_else(|| panics.pop());
    let (site, message) = cause.unwrap_or((Site::default(), NO_MESSAGE.into()));
    Failure { site, cause: Cause::Panic, message }
}

/// The panics of other threads, from number `since` on: one for each place.
pub(super) fn of_other_threads(since: usize) -> Vec<Failure> {
    let (me, mut panics) = (thread::current().id(), take(since));
    panics.retain(|panic| panic.thread != me);
    panics.sort_by_key(|panic| (panic.site.line, panic.site.column, !panic.is_assertion));
    panics.dedup_by_key(|panic| panic.site);
    let failure = |Panic { site, message, is_assertion, .. }| Failure {
        site,
        cause: if is_assertion { Cause::ThreadAssertion } else { Cause::Thread },
        message: message.unwrap_or("assertion failed".into()),
    };
    panics.into_iter().map(failure).collect()
}

fn take(since: usize) -> Vec<Panic> {
    let mut log = log();
    let first = log.partition_point(|panic| panic.number < since);
    log.split_off(first)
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
