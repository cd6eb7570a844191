//! How large a move is, and whether rounding explains it.

use serde::{Deserialize, Serialize};
use std::cmp::Ordering;

/// The largest relative move of an `f64` that counts as rounding.
pub const ROUNDING: f64 = 1e-12;

/// Orders changes: by class, then by score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Size {
    pub(super) class: Class,
    /// The move as a share of the old value; for a tiny one, the move itself.
    score: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Class {
    #[default]
    Rounding,
    /// As small as noise, though nothing shows that it is noise.
    Tiny,
    /// The record keeps too little to tell.
    Unknown,
    Real,
}

/// What a number stands among.
#[derive(Clone, Copy, Default)]
pub(super) struct Setting {
    /// The largest magnitude among its neighbours.
    pub scale: f64,
    /// It is drawn on a linear axis, where a move is as large as its share of `scale`.
    pub linear: bool,
    pub single: bool,
}

impl Size {
    /// Changed words, or another number of rows, rank with a value that doubles.
    pub(super) const TEXT: Size = Size { class: Class::Real, score: 1.0 };
    pub(super) const GONE: Size = Size { class: Class::Real, score: f64::MAX };
    pub(super) const NOT_FINITE: Size = Size { class: Class::Real, score: f64::INFINITY };
    /// What is new is no drift, and is listed after what is known to have moved.
    pub const NEW: Size = Size { class: Class::Unknown, score: -1.0 };

    pub(super) fn new(class: Class, score: f64) -> Size {
        Size { class, score: if score.is_nan() { 0.0 } else { score } }
    }

    pub fn is_rounding(self) -> bool {
        self.class == Class::Rounding
    }

    /// Of a move from one float to another.
    pub(super) fn of(old: f64, new: f64, setting: Setting) -> Size {
        if !old.is_finite() || !new.is_finite() {
            return Size::NOT_FINITE;
        }
        let Setting { scale, linear, single } = setting;
        let (moved, larger) = ((new - old).abs(), old.abs().max(new.abs()));
        let meets_zero = old == 0.0 || new == 0.0 || (old < 0.0) != (new < 0.0);
        let base = match (linear, meets_zero) {
            (true, _) => old.abs().max(scale),
            (false, true) => old.abs().max(scale.min(1.0)),
            (false, false) => old.abs(),
        };
        let score = moved / if base > 0.0 { base } else { larger };

        // Large counts lie close together, but no rounding takes one to the next.
        let are_counts = !single && larger < 1e15 && old.fract() == 0.0 && new.fract() == 0.0;
        let in_last_digits = moved <= larger * if single { 1e-6 } else { ROUNDING };
        // Neighbours that cancel leave noise in their last digit, and nothing far below it.
        let noise = noise_beside(scale, single);
        let is_noise = moved <= noise
            && (linear || moved <= larger * 1e-6 || (meets_zero && larger >= noise * 1e-6));
        if moved == 0.0 || is_noise || (in_last_digits && !are_counts) {
            return Size::new(Class::Rounding, score);
        }
        // An error or a residual is often all noise. Far smaller numbers are more often physical
        // ones, unless they move by about their own size.
        let is_small = larger <= if single { 1e-6 } else { 1e-11 };
        if is_small && (larger >= 1e-17 || moved >= larger * 0.2) {
            return Size::new(Class::Tiny, moved);
        }
        Size::new(Class::Real, score)
    }
}

/// What rounding can leave in a result computed from numbers of this scale. It is capped, since a
/// huge neighbour may have nothing to do with the number in question.
pub(super) fn noise_beside(scale: f64, single: bool) -> f64 {
    if single {
        (4.0 * f64::from(f32::EPSILON) * scale).min(1e-6)
    } else {
        (64.0 * f64::EPSILON * scale).min(1e-10)
    }
}

impl Eq for Size {}

impl Ord for Size {
    fn cmp(&self, other: &Self) -> Ordering {
        self.class.cmp(&other.class).then(self.score.total_cmp(&other.score))
    }
}

impl PartialOrd for Size {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn beside(scale: f64, old: f64, new: f64) -> Size {
        Size::of(old, new, Setting { scale, ..Setting::default() })
    }

    #[test]
    fn last_digits_and_noise_around_zero_are_rounding() {
        let moves = [(0.1, 0.1_f64.next_up()), (1e-17, -2e-17), (0.0, 2e-16), (0.0, -0.0)];
        for (old, new) in moves {
            assert!(beside(1.0, old, new).is_rounding(), "{old} to {new}");
        }
    }

    #[test]
    fn no_neighbour_makes_a_real_change_rounding() {
        let moves = [
            (6e23, 1.0, 2.0),
            (6e23, 0.0, 1e-3),
            (3e8, 6.6e-34, 7.6e-34),
            (1.0, 1.6e-19, 3.2e-19),
            (1.0, 1e-40, 0.0),
            (1.0, 1.0, 1.0 + 1e-10),
            (1.0, 1e14, 1e14 + 1.0),
            (1.0, f64::MAX, f64::INFINITY),
            (1.0, f64::NAN, 0.0),
            (1e-17, 1e-17, -2e-17),
        ];
        for (scale, old, new) in moves {
            assert!(!beside(scale, old, new).is_rounding(), "{old} to {new}");
        }
    }

    #[test]
    fn what_may_be_noise_never_leads() {
        let falling = [
            beside(1.0, 1.0, f64::NAN),
            Size::GONE,
            beside(1.0, 2.0, 503.25),
            Size::TEXT,
            beside(12.0, 6.93, 11.93),
            beside(1.0, 0.0, 1e-9),
            beside(0.0, 3e-13, 5e-13),
            beside(0.0, 1e-17, -2e-17),
            beside(1.0, 1.0, 1.0_f64.next_up()),
        ];
        assert!(falling.is_sorted_by(|a, b| a > b), "{falling:?}");
    }
}
