//! One place where an output differs from the record.

use super::numbers::{brief, is_integer};
use super::size::{Class, Size, Surroundings};
use crate::cell::assert::distance;
use crate::check::distance::{parse, ulps};
use crate::diagnostic::shortened;
use serde::Serialize;
use std::ops::Range;

/// More ULPs than this tell a reader nothing.
const FEW_ULPS: u128 = 1000;

#[derive(Clone, Default, Serialize)]
pub struct Difference {
    /// Empty for an output that is one value.
    pub place: String,
    pub old: Option<String>,
    pub new: Option<String>,
    absolute: Option<f64>,
    relative: Option<f64>,
    ulps: Option<u64>,
    at_least: Option<f64>,
    at_most: Option<f64>,
    /// For a bound, the guess at the largest move by which it is ranked.
    pub(super) ranked_as: Option<f64>,
    pub(super) precision: Precision,
    #[serde(rename = "rounding", serialize_with = "as_rounding")]
    pub size: Size,
    /// What is known besides the numbers.
    #[serde(rename = "remark")]
    pub(super) remark: Option<String>,
    #[serde(skip)]
    is_text: bool,
    /// For the drawings: the rows that it concerns, and for an estimate its column and old value.
    #[serde(skip)]
    pub(super) rows: Vec<Range<usize>>,
    #[serde(skip)]
    pub(super) estimate: Option<(usize, f64)>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Precision {
    #[default]
    Exact,
    /// The old value was worked out from a stretch's sums.
    Estimate,
    /// Only the stretch is known, and bounds on its largest move.
    Bound,
}

fn as_rounding<S: serde::Serializer>(size: &Size, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bool(size.is_rounding())
}

impl Difference {
    /// Between two numbers, as they are written.
    pub(super) fn number(place: String, old: &str, new: &str, around: Surroundings) -> Self {
        let (Some(a), Some(b)) = (parse(old, around.single), parse(new, around.single)) else {
            return Difference::text(place, Some(old), Some(new));
        };
        if ulps(a, b) == Some(0) {
            return Difference::text(place, Some(old), Some(new));
        }
        let (x, y, absolute) = (a.to_f64(), b.to_f64(), distance(a, b));
        let mut size = Size::of(x, y, around);
        let mut ulps = ulps(a, b).filter(|&count| count <= FEW_ULPS && (y - x).is_finite());
        if is_integer(old) && is_integer(new) {
            (size, ulps) = (Size::new(Class::Real, absolute / x.abs().max(1.0)), None);
        }
        Difference {
            place,
            old: Some(old.into()),
            new: Some(new.into()),
            absolute: Some(absolute).filter(|size| size.is_finite()),
            relative: Some(absolute / x.abs()).filter(|size| size.is_finite()),
            ulps: ulps.map(|count| count as u64),
            size,
            ..Difference::default()
        }
    }

    /// With no `old` the text is new, and with no `new` it is gone.
    pub(super) fn text(place: String, old: Option<&str>, new: Option<&str>) -> Self {
        // Long texts are quoted from where they part.
        let pairs = old.unwrap_or("").char_indices().zip(new.unwrap_or("").chars());
        let shared = pairs.take_while(|((_, a), b)| a == b).last().map_or(0, |((at, _), _)| at);
        let quote = |text: &str| match shared {
            0..80 => shortened(text, 160),
            _ => format!("…{}", shortened(&text[text.floor_char_boundary(shared - 40)..], 160)),
        };
        let (old, new) = (old.map(quote), new.map(quote));
        Difference { place, old, new, size: Size::TEXT, is_text: true, ..Difference::default() }
    }

    pub(super) fn remark(place: String, remark: &str, size: Size) -> Self {
        Difference { place, remark: Some(remark.into()), size, ..Difference::default() }
    }

    /// A move to `new`, from an `old` that is known to within `error`.
    pub(super) fn estimate(
        place: String,
        old: f64,
        new: f64,
        error: f64,
        at: Surroundings,
    ) -> Self {
        let known = |digits: &usize| {
            brief(old, *digits).parse().is_ok_and(|short: f64| (short - old).abs() <= error)
        };
        let digits = (1..17).find(known).unwrap_or(17);
        let old = if old.abs() <= error { 0.0 } else { brief(old, digits).parse().unwrap_or(old) };
        let exact = Difference::number(place, &format!("{old:?}"), &format!("{new:?}"), at);
        Difference { precision: Precision::Estimate, ulps: None, ..exact }
    }

    /// Somewhere in a stretch, with what is known of the largest move there.
    pub(super) fn bounded(self, at_least: Option<f64>, at_most: Option<f64>) -> Self {
        Difference { precision: Precision::Bound, at_least, at_most, ..self }
    }

    /// "absolute 5, relative 0.722".
    pub fn distance(&self) -> String {
        let ulps = self.ulps.map(|n| format!("{n} ULP{} apart", if n == 1 { "" } else { "s" }));
        let named = |name: &str, size: Option<f64>| Some(format!("{name} {}", brief(size?, 3)));
        let sizes = [ulps, named("absolute", self.absolute), named("relative", self.relative)];
        let sizes = Vec::from_iter(sizes.into_iter().flatten()).join(", ");
        let bounds = [named("at least", self.at_least), named("at most", self.at_most)];
        let bounds = Vec::from_iter(bounds.into_iter().flatten()).join(" and ");
        let mut words = Vec::from_iter(self.remark.clone());
        if !sizes.is_empty() {
            words.push(sizes);
        }
        if !bounds.is_empty() {
            words.push(format!("the largest move is {bounds}, which is only a bound"));
        }
        words.extend(named("ranked as", self.ranked_as));
        if self.precision == Precision::Estimate {
            words.push("estimated from the record's sums".into());
        }
        if self.size.may_be_noise() {
            words.push("may be noise".into());
        }
        words.join("; ")
    }

    /// "row 2: was 6.93, and is now 11.93 (absolute 5, relative 0.722)".
    pub fn sentence(&self) -> String {
        let quoted = |text: &str| if self.is_text { format!("`{text}`") } else { text.into() };
        let about = if self.precision == Precision::Estimate { "about " } else { "" };
        let values = match (&self.old, &self.new) {
            (Some(old), Some(new)) => {
                format!("was {about}{}, and is now {}", quoted(old), quoted(new))
            }
            (Some(old), None) => format!("{} is gone", quoted(old)),
            (None, Some(new)) => format!("{} is new", quoted(new)),
            (None, None) => String::new(),
        };
        let what = match (values, self.distance()) {
            (values, distance) if values.is_empty() || distance.is_empty() => values + &distance,
            (values, distance) => format!("{values} ({distance})"),
        };
        if self.place.is_empty() { what } else { format!("{}: {what}", self.place) }
    }
}

/// The pieces of a place that are not empty, as one.
pub(super) fn place(pieces: &[&str]) -> String {
    Vec::from_iter(pieces.iter().copied().filter(|piece| !piece.is_empty())).join(", ")
}
