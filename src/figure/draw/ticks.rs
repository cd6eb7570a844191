//! Round numbers along an axis, as many as their labels have room for.

use super::decimal::Decimal;
use super::scale::Scale;
use crate::figure::text::{self, Label};
use crate::maths;

#[derive(Clone)]
pub struct Tick {
    /// From 0 to 1 along the axis.
    pub place: f64,
    pub label: Label,
}

/// Ticks that cut the axis into at most about `intervals` parts, in order of place.
pub fn ticks(scale: &Scale, intervals: usize) -> Vec<Tick> {
    let (low, high) = scale.ends();
    let mut ticks = if scale.log {
        log_ticks(scale, intervals)
    } else {
        let most = if scale.whole { (high - low).ceil() as usize } else { usize::MAX };
        even_ticks(scale, &round_numbers(low, high, intervals.min(most)))
    };
    ticks.sort_by(|a, b| a.place.total_cmp(&b.place));
    ticks.dedup_by(|a, b| a.place == b.place);
    ticks
}

/// The places of 2 to 9 times each power of ten, when a log axis has room for them.
pub fn minor_places(scale: &Scale, length: f64) -> Vec<f64> {
    let (low, high) = scale.ends();
    if !scale.log || length / (high - low) < 36.0 {
        return Vec::new();
    }
    let numbers = in_each_decade(scale, &[1, 2, 3, 4, 5, 6, 7, 8, 9]);
    numbers.into_iter().filter_map(|number| place(scale, number)).collect()
}

/// The multiples between `low` and `high` of a step of 1, 2 or 5 times a power of ten.
pub fn round_numbers(low: f64, high: f64, intervals: usize) -> Vec<Decimal> {
    let intervals = intervals.max(2) as f64;
    // Finer steps than these would fall between floats.
    let finest = (low.abs().max(high.abs()) * f64::EPSILON).max(1e-322);
    let least_step = (high / intervals - low / intervals).max(finest);
    let decade = Decimal::exact(least_step).magnitude();
    let steps = [(1, decade), (2, decade), (5, decade), (1, decade + 1)];
    let steps = steps.map(|(digits, exponent)| Decimal { digits, exponent });
    let first = steps.iter().position(|step| step.value() >= 0.999 * least_step).unwrap_or(3);
    let multiples = |step: Decimal| {
        let size = step.value();
        let range = (low / size - 1e-9).ceil() as i64..=(high / size + 1e-9).floor() as i64;
        range.map(|k| Decimal { digits: k * step.digits, ..step }).collect::<Vec<_>>()
    };
    // One tick gives no scale, so a finer step is better than that.
    let mut candidates = steps[..=first].iter().rev().map(|&step| multiples(step));
    candidates.find(|numbers| numbers.len() >= 2).unwrap_or_else(|| multiples(steps[0]))
}

fn even_ticks(scale: &Scale, numbers: &[Decimal]) -> Vec<Tick> {
    let largest = numbers.iter().max_by_key(|number| number.digits.abs());
    let is_extreme = largest.is_some_and(|number| number.is_extreme());
    labelled(scale, numbers, if is_extreme { Decimal::scientific } else { Decimal::positional })
}

fn log_ticks(scale: &Scale, intervals: usize) -> Vec<Tick> {
    let (low, high) = scale.ends();
    let decades = high - low;
    let strides = [1, 2, 3, 4, 5, 10, 20, 25, 50, 100, 200].into_iter();
    let mut fitting = strides.filter(|&stride| decades <= f64::from(stride) * intervals as f64);
    let stride = fitting.next().unwrap_or(200);
    let mut powers = in_each_decade(scale, &[1]);
    powers.retain(|power| power.exponent % stride == 0);
    let powers = labelled(scale, &powers, Decimal::scientific);
    if powers.len() >= 2 || decades > 2.0 {
        return powers;
    }
    let finer = labelled(scale, &in_each_decade(scale, &[1, 2, 5]), Decimal::label);
    if finer.len() >= 3 {
        return finer;
    }
    let [low, high] = [low, high].map(|log| maths::powf(10.0, log).min(f64::MAX));
    even_ticks(scale, &round_numbers(low, high, intervals.min(5)))
}

fn in_each_decade(scale: &Scale, digits: &[i64]) -> Vec<Decimal> {
    let (low, high) = scale.ends();
    let exponents = low.floor() as i32..=high.ceil() as i32;
    exponents
        .flat_map(|exponent| digits.iter().map(move |&digits| Decimal { digits, exponent }))
        .collect()
}

fn labelled(scale: &Scale, numbers: &[Decimal], write: fn(Decimal, f64) -> Label) -> Vec<Tick> {
    let tick = |&n: &Decimal| Some(Tick { place: place(scale, n)?, label: write(n, text::NORMAL) });
    numbers.iter().filter_map(tick).collect()
}

fn place(scale: &Scale, number: Decimal) -> Option<f64> {
    let place = scale.place(number.value());
    (-1e-6..=1.0 + 1e-6).contains(&place).then(|| place.clamp(0.0, 1.0))
}

/// Ticks for an axis `length` pixels long, about `spacing` apart, and fewer if their labels need
/// it. `room` says how much of the axis a label takes.
pub fn fitted(scale: &Scale, length: f64, spacing: f64, room: impl Fn(&Label) -> f64) -> Vec<Tick> {
    let most = ((length / spacing) as usize).max(5);
    let mut candidates = (2..=most).rev().map(|intervals| ticks(scale, intervals));
    let fitting = candidates.find(|ticks| are_apart(ticks, length, &room));
    fitting.unwrap_or_else(|| thinned(ticks(scale, 2), length, room))
}

/// Every n-th tick, for the least n that keeps the labels apart.
pub fn thinned(ticks: Vec<Tick>, length: f64, room: impl Fn(&Label) -> f64) -> Vec<Tick> {
    let every = |n| ticks.iter().step_by(n).cloned().collect::<Vec<_>>();
    (1..=ticks.len()).map(every).find(|ticks| are_apart(ticks, length, &room)).unwrap_or_default()
}

fn are_apart(ticks: &[Tick], length: f64, room: impl Fn(&Label) -> f64) -> bool {
    ticks
        .array_windows()
        .all(|[a, b]| (b.place - a.place).abs() * length >= room(&a.label).midpoint(room(&b.label)))
}
