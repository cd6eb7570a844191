//! Sliders and choices: their defaults in a build, the reader's values on a page that runs.

use super::channel::send;
use super::event::{Control, Event};
use crate::number::Number;
use std::ops::RangeInclusive;
use std::sync::{Mutex, OnceLock, PoisonError};

/// The value of each control that was moved, by label.
pub type Moved = Vec<(String, f64)>;

static MOVED: OnceLock<Moved> = OnceLock::new();

/// Whether a control that an earlier run showed would now have the same value.
pub(super) fn is_as_before(control: &Control) -> bool {
    let value = position(&control.label, control.range, control.whole);
    value.unwrap_or(control.default).to_bits() == control.value.to_bits()
}

/// The value of each control that the post has shown so far.
static SHOWN: Mutex<Vec<u64>> = Mutex::new(Vec::new());

pub(super) fn note_shown(control: &Control) {
    SHOWN.lock().unwrap_or_else(PoisonError::into_inner).push(control.value.to_bits());
}

pub(super) fn shown() -> Vec<u64> {
    SHOWN.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

fn position(label: &str, (low, high): (f64, f64), whole: bool) -> Option<f64> {
    let (_, value) = MOVED.get()?.iter().find(|(name, _)| name == label)?;
    // A URL may hold any number.
    let value = if whole { value.round() } else { *value };
    Some(value.clamp(low, high))
}

pub(super) fn set(moved: Moved) {
    MOVED.get_or_init(|| moved);
}

/// A number that a slider can set.
pub trait Slides: Number {
    const WHOLE: bool;
    fn from_f64(value: f64) -> Self;
}

macro_rules! slides {
    ($($whole:literal: $($number:ty),*;)*) => {$($(
        impl Slides for $number {
            const WHOLE: bool = $whole;
            fn from_f64(value: f64) -> Self {
                value as $number
            }
        }
    )*)*};
}

slides! {
    true: i8, i16, i32, i64, isize, u8, u16, u32, u64, usize;
    false: f32, f64;
}

/// A number in `range`: `default` in a build, and the slider's position once a reader moves it.
#[track_caller]
pub fn slider<T: Slides>(label: &str, range: RangeInclusive<T>, default: T) -> T {
    let (low, high, value) = (range.start().to_f64(), range.end().to_f64(), default.to_f64());
    offer(label, Vec::new(), (low, high), value, T::WHOLE).map_or(default, T::from_f64)
}

/// One of `options`: the first in a build, and then the one that a reader chooses.
#[track_caller]
pub fn choice<'a>(label: &str, options: &[&'a str]) -> &'a str {
    assert!(!options.is_empty(), "the choice {label:?} has no options");
    let names = options.iter().map(|option| option.to_string()).collect();
    let chosen = offer(label, names, (0.0, (options.len() - 1) as f64), 0.0, true);
    options[chosen.unwrap_or(0.0) as usize]
}

/// Shows the control, and gives its value if it was moved.
#[track_caller]
fn offer(
    label: &str,
    options: Vec<String>,
    (low, high): (f64, f64),
    default: f64,
    whole: bool,
) -> Option<f64> {
    assert!(
        low.is_finite() && high.is_finite() && (low..=high).contains(&default),
        "the slider {label:?} needs a finite range that holds its default, not {low}..={high} and {default}"
    );
    let moved = position(label, (low, high), whole);
    let value = moved.unwrap_or(default);
    let control =
        Control { label: label.into(), options, range: (low, high), value, default, whole };
    note_shown(&control);
    send(Event::Control(control));
    moved
}
