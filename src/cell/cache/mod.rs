//! What a generated program calls around a cell with `cache: true`.
//!
//! The cell's statements are a closure that writes its variables out as bytes. The cells below read
//! them back from those bytes, whether the closure has just run or the host has kept them. So a
//! cached run and a fresh one differ in nothing but time.

mod values;
mod variables;

pub use variables::{NotCached, PlainData, Probe, Slot, answers};

use super::channel::{self, send_from};
use super::event::{Event, Message};
use super::failure::{Failure, Outcome};
use super::wire::Wire;
use super::{control, panics};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The file in which the host offers the cached cell with this number what it gave before: its
/// [`context`], its [`Replay`] and its variables. There may be one from a run at the defaults, and
/// one from a run with moved controls.
pub fn offer_file(number: usize, has_moved: bool) -> String {
    format!("offer-{number}-{has_moved}")
}

/// The file in which a cached cell that has run leaves its context and its variables.
pub fn result_file(number: usize) -> String {
    format!("result-{number}")
}

/// The events of a cell, each after the text that was printed before it; and the text after them.
pub type Replay = (Vec<(Vec<u8>, Message)>, Vec<u8>);

/// What the cell at this `step` gave in a run, if it ran to its end. The events count `margin` more
/// bytes than were `printed`.
#[inline]
pub fn replay_of(step: usize, mut events: &[u8], printed: &[u8], margin: usize) -> Option<Replay> {
    let mut messages = std::iter::from_fn(|| Message::take(&mut events));
    let start = messages
        .find(|message| matches!(message.event, Event::Enter(entered) if entered == step))?;

    let (mut replayed, mut from) = (Vec::new(), start.printed.checked_sub(margin)?);
    for message in messages {
        // An assertion does not say how much had been printed.
        let to = from.max(message.printed.saturating_sub(margin));
        let text = printed.get(from..to)?.to_vec();
        from = to;
        if let Event::Enter(_) = message.event {
            return Some((replayed, text));
        }
        replayed.push((text, message));
    }
    None
}

/// The contents of an [`offer_file`], from those of a [`result_file`].
#[inline]
pub fn offer(result: &[u8], replay: &Replay) -> Option<Vec<u8>> {
    let (context, variables) = result.split_at_checked(size_of::<u64>())?;
    let mut bytes = context.to_vec();
    replay.put(&mut bytes);
    bytes.extend_from_slice(variables);
    Some(bytes)
}

/// A digest of the types of the variables so far. A later cell can change one by inference.
static TYPES: AtomicU64 = AtomicU64::new(0);

#[inline]
pub fn note_type<T: ?Sized>(_: &T) {
    note(std::any::type_name::<T>());
}

fn note(type_name: &str) {
    let mut hasher = DefaultHasher::new();
    (TYPES.load(Relaxed), type_name).hash(&mut hasher);
    TYPES.store(hasher.finish(), Relaxed);
}

/// A digest of what reaches a cached cell and is known only to the running post.
fn context() -> u64 {
    let mut hasher = DefaultHasher::new();
    (TYPES.load(Relaxed), control::shown()).hash(&mut hasher);
    hasher.finish()
}

/// Gives the variables of a cached cell, as bytes. As a `Fn`, its `body` cannot change those above.
/// A body that reaches its end writes at least one byte, so there are none if it returned early.
pub fn cell(number: usize, body: &dyn Fn(&mut Vec<u8>) -> Outcome) -> Result<Vec<u8>, Failure> {
    let (context, folder) = (context(), channel::folder());
    for has_moved in [false, true] {
        let offer = std::fs::read(folder.join(offer_file(number, has_moved))).unwrap_or_default();
        if let Some(variables) = replay(&offer, context) {
            return Ok(variables.to_vec());
        }
    }
    let (mut variables, panics_before) = (Vec::new(), panics::count());
    body(&mut variables)?;
    // A panic on another thread counts at the end of the post, and a replay would lose it.
    if panics::count() == panics_before && !variables.is_empty() {
        let mut result = Vec::new();
        context.put(&mut result);
        result.extend_from_slice(&variables);
        // The host must never take a part of the file, as after a kill or on a full disk.
        let unfinished = folder.join("unfinished");
        let written = std::fs::write(&unfinished, result);
        let _ =
            written.and_then(|()| std::fs::rename(unfinished, folder.join(result_file(number))));
    }
    Ok(variables)
}

/// Gives out again what the cell gave, and returns its variables. None if the offer does not hold.
fn replay(mut offer: &[u8], context: u64) -> Option<&[u8]> {
    if u64::take(&mut offer)? != context {
        return None;
    }
    let (events, last_text) = Replay::take(&mut offer)?;
    let controls = events.iter().filter_map(|(_, message)| match &message.event {
        Event::Control(control) => Some(control),
        _ => None,
    });
    if !controls.clone().all(control::is_as_before) {
        return None;
    }
    controls.for_each(control::note_shown);
    let print = |text: &[u8]| std::io::stdout().write_all(text).expect("failed printing to stdout");
    for (text, Message { site, event, .. }) in events {
        print(&text);
        send_from(site, event);
    }
    print(&last_text);
    Some(offer)
}
