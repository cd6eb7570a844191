//! What a generated program calls around the author's code.

use super::channel::{self, send, send_from};
use super::control::{self, Moved};
use super::event::{Event, Reached, Site};
use super::failure::{Failure, Outcome};
use super::panics;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe, Location};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicUsize};
use std::thread;

/// What was [`Reached`], on any thread, since the running test began.
static REACHED: AtomicU8 = AtomicU8::new(0);
static AWAITS_THREADS: AtomicBool = AtomicBool::new(false);
/// How many panics there were before the running step.
static EARLIER_PANICS: AtomicUsize = AtomicUsize::new(0);

/// Runs `post` with these controls `moved`, and sends its events down the channel that is open.
/// A process, or an instance of a module, does this once.
pub(super) fn run(mut post: fn() -> Outcome, moved: Moved) {
    control::set(moved);
    panic::set_hook(Box::new(panics::remember));
    match attempt(&mut post, || EARLIER_PANICS.load(Relaxed)) {
        Ok(()) => {
            panics::of_other_threads(0).into_iter().for_each(Failure::report);
            send(Event::Finished);
        }
        Err(failure) => failure.report(),
    }
}

pub fn enter(step: usize) {
    EARLIER_PANICS.store(panics::count(), Relaxed);
    channel::clock_in();
    send_from(Site::default(), Event::Enter(step));
}

/// Stands before an assertion, or at the start of a function that has some.
#[inline]
pub fn reached(level: Reached) {
    // Threads that only read the level do not contend for it.
    if REACHED.load(Relaxed) < level as u8 {
        REACHED.fetch_max(level as u8, Relaxed);
    }
}

thread_local! {
    /// The assertion that is running had no numbers to compare.
    pub(super) static COMPARED_NOTHING: Cell<bool> = const { Cell::new(false) };
}

/// Lives while an assertion runs, and so learns how that ends, whichever panic hook is set.
pub struct Watch {
    level: Reached,
    location: &'static Location<'static>,
    earlier_panics: usize,
    was_unwinding: bool,
}

#[inline]
#[track_caller]
pub fn watch(level: Reached) -> Watch {
    COMPARED_NOTHING.set(false);
    let (earlier_panics, was_unwinding) = (panics::count(), thread::panicking());
    Watch { level, location: Location::caller(), earlier_panics, was_unwinding }
}

impl Drop for Watch {
    #[inline]
    fn drop(&mut self) {
        if thread::panicking() && !self.was_unwinding {
            panics::assertion_failed(self.location, self.earlier_panics);
        }
        if !COMPARED_NOTHING.replace(false) {
            reached(self.level);
        }
    }
}

/// Makes each test wait for the threads that it starts, whose assertions may yet fail.
pub fn await_threads() {
    AWAITS_THREADS.store(true, Relaxed);
}

/// Runs the `#[test]` function of the running cell that has this index.
pub fn test(index: usize, mut body: fn() -> Outcome) {
    send_from(Site::default(), Event::EnterTest(index));
    isolate_erased(&mut body);
    // To a test fence around it, it is an assertion.
    reached(Reached::Assertion);
}

/// Runs a step whose failure does not end the post: a test, or a cell that should panic.
///
/// The `body` is inlined into this, and this into nothing. So in a quick compilation a post's tests
/// are a codegen unit of their own, for another core.
#[inline(never)]
pub fn isolate(body: impl FnOnce() -> Outcome) {
    let mut body = Some(body);
    // Through `map_or`, the whole body would be inlined and optimised once more.
    isolate_erased(&mut || match body.take() {
        Some(body) => body(),
        None => Ok(()),
    });
}

fn isolate_erased(body: &mut dyn FnMut() -> Outcome) {
    let (reached_before, since) = (REACHED.swap(0, Relaxed), panics::count());
    let threads = AWAITS_THREADS.load(Relaxed).then(panics::threads);
    let outcome = attempt(body, || since);
    threads.iter().for_each(panics::await_threads_but);
    let of_threads = panics::of_other_threads(since);
    match outcome {
        Ok(()) => of_threads.into_iter().for_each(Failure::report),
        Err(failure) => failure.report(),
    }
    let levels = [Reached::Nothing, Reached::Function, Reached::Assertion, Reached::OwnAssertion];
    let level = levels[usize::from(REACHED.swap(reached_before, Relaxed))];
    send_from(Site::default(), Event::Leave(level));
}

/// Runs the rest of a long post as a function of its own, which keeps compile time linear.
#[inline(never)]
pub fn hand_on(rest: Box<dyn FnOnce() -> Outcome + '_>) -> Outcome {
    rest()
}

/// `since` gives the number of the first panic that can be the cause of this one.
fn attempt(body: &mut dyn FnMut() -> Outcome, since: impl Fn() -> usize) -> Outcome {
    let unwound = |_| Err(panics::cause_of_unwinding(since()));
    panic::catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(unwound)
}
