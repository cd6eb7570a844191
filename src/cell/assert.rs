//! Assertions on numbers. Each sends its value to the record.

use super::channel::send;
use super::event::{Asserted, Claim, Comparison, Event, Reached, Tolerance, Value};
use super::harness::{COMPARED_NOTHING, reached};
use crate::number::Scalar;
use crate::number::{Number, Numbers};
use std::cmp::Ordering;
use std::fmt::Arguments;

/// Asserts that `|value - want| ≤ tolerance`, for numbers or, entry by entry, lists of them.
/// NaN fails. A message may follow, as in `assert!`.
#[macro_export]
macro_rules! assert_near {
    ($value:expr, $want:expr, $tolerance:expr $(, $($message:tt)*)?) => {
        $crate::cell::assert::near(
            ::core::stringify!($value), &$value, &$want, &$tolerance,
            $crate::message!($($($message)*)?),
        )
    };
}

/// Asserts that `value < bound`. NaN fails.
#[macro_export]
macro_rules! assert_lt {
    ($value:expr, $bound:expr $(, $($message:tt)*)?) => {
        $crate::cell::assert::ordered(
            ::core::stringify!($value), &$value, ::core::cmp::Ordering::Less, &$bound,
            $crate::message!($($($message)*)?),
        )
    };
}

/// Asserts that `value > bound`. NaN fails.
#[macro_export]
macro_rules! assert_gt {
    ($value:expr, $bound:expr $(, $($message:tt)*)?) => {
        $crate::cell::assert::ordered(
            ::core::stringify!($value), &$value, ::core::cmp::Ordering::Greater, &$bound,
            $crate::message!($($($message)*)?),
        )
    };
}

/// Asserts that `value` has the same bits as `name` in the post's reference outputs.
/// `ulps = n`, `abs = x` or `rel = x` may follow, to loosen the comparison.
#[macro_export]
macro_rules! assert_ref {
    ($name:expr, $value:expr $(, $kind:ident = $bound:expr)* $(,)?) => {
        $crate::cell::assert::reference(
            &$name, ::core::stringify!($value), &$value,
            $crate::cell::event::Tolerance::default()$(.$kind($bound))*,
        )
    };
}

/// Stands in for `assert_eq!` inside tests, so that what it compares is recorded too.
#[doc(hidden)]
#[macro_export]
macro_rules! assert_eq_recorded {
    ($left:expr, $right:expr $(, $($message:tt)*)?) => {
        match (&$left, &$right) {
            (left, right) => {
                ::core::assert_eq!(*left, *right $(, $($message)*)?);
                $crate::cell::assert::held(::core::stringify!($left), $crate::describe!(left));
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! message {
    () => { ::core::format_args!("") };
    ($($message:tt)+) => { ::core::format_args!(": {}", ::core::format_args!($($message)+)) };
}

#[track_caller]
pub fn near(
    expression: &str,
    value: &dyn Numbers,
    want: &dyn Numbers,
    tolerance: &dyn Number,
    message: Arguments,
) {
    let (values, wants, tolerance) = (flat(value), flat(want), tolerance.to_f64());
    let count = values.len();
    assert!(count == wants.len(), "`{expression}` has {count} numbers, not {}", wants.len());
    for (index, (&value, &want)) in values.iter().zip(&wants).enumerate() {
        let distance = distance(value, want);
        let entry = || if count == 1 { String::new() } else { format!(" at index {index}") };
        assert!(
            distance <= tolerance,
            "`{expression}`{} is {value}, not within {tolerance:?} of {want} (off by {distance:?}){message}",
            entry(),
        );
    }
    COMPARED_NOTHING.set(values.is_empty());
    record(expression, Claim::Held(value_of(&values)), !values.is_empty());
}

#[track_caller]
pub fn ordered(
    expression: &str,
    value: &dyn Number,
    order: Ordering,
    bound: &dyn Number,
    message: Arguments,
) {
    let (value, bound) = (value.scalar(), bound.scalar());
    let found = match (value, bound) {
        (Scalar::Integer(a), Scalar::Integer(b)) => Some(a.cmp(&b)),
        _ => value.to_f64().partial_cmp(&bound.to_f64()),
    };
    let side = if order == Ordering::Less { "below" } else { "above" };
    assert!(found == Some(order), "`{expression}` is {value}, not {side} {bound}{message}");
    held(expression, value_of(&[value]));
}

#[track_caller]
pub fn reference(name: &str, expression: &str, value: &dyn Numbers, tolerance: Tolerance) {
    let comparison = Comparison { name: name.to_string(), numbers: flat(value), tolerance };
    record(expression, Claim::Reference(comparison), true);
}

#[track_caller]
pub fn held(expression: &str, value: Value) {
    record(expression, Claim::Held(value), true);
}

#[track_caller]
fn record(expression: &str, claim: Claim, has_compared: bool) {
    if has_compared {
        reached(Reached::Assertion);
    }
    send(Event::Asserted(Asserted { expression: expression.to_string(), claim }));
}

/// `|a - b|`, exact for integers, and 0 between equal infinities.
pub fn distance(a: Scalar, b: Scalar) -> f64 {
    match (a, b) {
        (Scalar::Integer(a), Scalar::Integer(b)) => a.abs_diff(b) as f64,
        _ if a.to_f64() == b.to_f64() => 0.0,
        _ => (a.to_f64() - b.to_f64()).abs(),
    }
}

/// The numbers as one value: bare if there is just one, else a list.
pub fn value_of(numbers: &[Scalar]) -> Value {
    let single = numbers.iter().all(|number| matches!(number, Scalar::Single(_)));
    let debug = match numbers {
        [one] => one.to_string(),
        _ => format!("[{}]", numbers.iter().map(Scalar::to_string).collect::<Vec<_>>().join(", ")),
    };
    Value { debug, type_name: if single { "f32" } else { "f64" }.into(), ..Value::default() }
}

fn flat(numbers: &dyn Numbers) -> Vec<Scalar> {
    let mut out = Vec::new();
    numbers.flatten(&mut out);
    out
}

impl Tolerance {
    pub fn ulps(self, ulps: u64) -> Self {
        Tolerance { ulps: Some(ulps), ..self }
    }

    pub fn abs(self, bound: f64) -> Self {
        Tolerance { abs: Some(bound), ..self }
    }

    pub fn rel(self, bound: f64) -> Self {
        Tolerance { rel: Some(bound), ..self }
    }
}
