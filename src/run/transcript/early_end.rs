//! Why a post did not run to its end.

use crate::run::process::{End, MAX_PRINTED};
use crate::run::runner::{MAX_EVENTS, Recording};

/// What the running step did, and a hint. `seconds` is the post's time limit.
pub fn explain(recording: &Recording, seconds: f64) -> (String, &'static str) {
    let printed = &recording.printed;
    let tail = printed_last(recording);
    match recording.end {
        End::TimedOut => (
            format!("timed out: the post's time limit is {seconds} s"),
            "if it needs longer, raise `timeout:` in the front matter",
        ),
        End::Flooded if printed.len() as u64 > MAX_PRINTED => (
            format!("printed too much: a post's output is limited to {} MiB", MAX_PRINTED >> 20),
            "print less, or draw a figure",
        ),
        End::Flooded => (
            format!(
                "sent too much: a post's values and figures are limited to {} MiB",
                MAX_EVENTS >> 20
            ),
            "assert or draw fewer values",
        ),
        _ if recording.erased => (
            "opened /dev/stdout or /dev/stderr as a file, which erases the post's output".into(),
            "write to `std::io::stdout()`, or in a shell redirect with `>&2`",
        ),
        End::Cancelled => ("was cancelled".into(), "build again"),
        End::Signalled(_) if overflowed_stack(recording) => (
            "ended in a stack overflow".into(),
            "look for endless recursion, and keep large arrays in a `Vec`",
        ),
        End::Signalled(_) if tail.contains("memory allocation of") => (
            "ran out of memory".into(),
            "look for a collection that grows without end, or a size that is far too large",
        ),
        End::Signalled(11) => {
            ("touched invalid memory (signal 11)".into(), "look at the post's `unsafe` code")
        }
        End::Signalled(6) => ("aborted (signal 6)".into(), "a post must run to its end"),
        End::Signalled(signal) => (
            format!("was killed by signal {signal}"),
            "check that there is memory and disk space to spare",
        ),
        End::Exited(code) => (
            format!("ended the post early, with exit status {code}"),
            "a post must run to its end: take out the `exit` or `return`",
        ),
    }
}

pub fn overflowed_stack(recording: &Recording) -> bool {
    matches!(recording.end, End::Signalled(_))
        && printed_last(recording).contains("has overflowed its stack")
}

fn printed_last(Recording { printed, .. }: &Recording) -> std::borrow::Cow<'_, str> {
    String::from_utf8_lossy(&printed[printed.len().saturating_sub(8192)..])
}
