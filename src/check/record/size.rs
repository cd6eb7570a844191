//! How large a move is, and whether rounding explains it.

use serde::{Deserialize, Serialize};
use std::cmp::Ordering;

/// The largest relative move of an `f64` that counts as rounding.
pub const ROUNDING: f64 = 1e-12;

/// Smaller numbers are often errors or residuals, which rounding can move by all their size. So
/// their moves count as a share of this.
const SMALL: f64 = 1e-2;

/// A small number may also be a physical quantity, so this much of its relative move still counts.
const WEIGHT_OF_SMALL: f64 = 1e-4;

/// Orders changes: by class, then by score.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Size {
    pub(super) class: Class,
    /// The move as a share of the old value.
    score: f64,
    /// If rounding could have grown to this move in a long computation, its score as noise.
    #[serde(skip)]
    as_noise: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Class {
    #[default]
    Rounding,
    /// Something suggests noise, and nothing proves it.
    MaybeNoise,
    /// The record keeps too little to tell.
    Unknown,
    Real,
}

/// What a number stands among.
#[derive(Clone, Copy, Default)]
pub(super) struct Surroundings {
    /// The largest magnitude among its neighbours.
    pub scale: f64,
    /// It is drawn on a linear axis, where a move is as large as its share of `scale`.
    pub linear: bool,
    pub single: bool,
}

impl Size {
    /// Changed words, or another number of rows, rank with a value that doubles.
    pub(super) const TEXT: Size = Size::new(Class::Real, 1.0);
    pub(super) const GONE: Size = Size::new(Class::Real, f64::MAX);
    pub(super) const NOT_FINITE: Size = Size::new(Class::Real, f64::INFINITY);
    /// What is new is no drift, and is listed after what is known to have moved.
    pub const NEW: Size = Size::new(Class::Unknown, -1.0);

    pub(super) const fn new(class: Class, score: f64) -> Size {
        Size { class, score: if score.is_nan() { 0.0 } else { score }, as_noise: None }
    }

    pub fn is_rounding(self) -> bool {
        self.class == Class::Rounding
    }

    pub fn may_be_noise(self) -> bool {
        self.class == Class::MaybeNoise
    }

    pub(super) fn is_slight(self) -> bool {
        self.as_noise.is_some()
    }

    /// Of a move by more than rounding, in a number of this magnitude.
    pub(super) fn of_move(moved: f64, magnitude: f64, single: bool) -> Size {
        let share = moved / magnitude.max(SMALL);
        let score = share.max(WEIGHT_OF_SMALL * (moved / magnitude).min(1.0));
        let is_slight = share <= if single { 1e-4 } else { 1e-6 };
        Size { as_noise: is_slight.then_some(share), ..Size::new(Class::Real, score) }
    }

    /// Of a move from one float to another.
    pub(super) fn of(old: f64, new: f64, around: Surroundings) -> Size {
        if !old.is_finite() || !new.is_finite() {
            return Size::NOT_FINITE;
        }
        let Surroundings { scale, linear, single } = around;
        let (moved, larger) = ((new - old).abs(), old.abs().max(new.abs()));
        if moved == 0.0 {
            return Size::default();
        }
        let magnitude = if linear { old.abs().max(scale) } else { old.abs() };
        let size = Size::of_move(moved, magnitude, single);
        // Large counts lie close together, but no rounding takes one to the next.
        if !single && larger < 1e15 && old.fract() == 0.0 && new.fract() == 0.0 {
            return Size::new(Class::Real, size.score);
        }

        let in_last_digits = moved <= larger * if single { 1e-6 } else { ROUNDING };
        let has_cancelled =
            larger < SMALL && has_few_bits(old, single) && has_few_bits(new, single);
        let meets_zero = old == 0.0 || new == 0.0 || (old < 0.0) != (new < 0.0);
        // Neighbours that cancel leave noise in their last digit, and nothing far below it.
        let noise = noise_beside(scale, single);
        let looks_like_noise = moved <= larger * 1e-6 || (has_cancelled && meets_zero);
        let is_noise = moved <= noise && (linear || (looks_like_noise && moved >= noise * 1e-4));
        if in_last_digits || is_noise {
            return Size::new(Class::Rounding, moved / magnitude.max(SMALL));
        }
        if has_cancelled { size.doubted() } else { size }
    }

    /// The same move, given a sign of noise. Only a slight one loses its rank.
    pub(super) fn doubted(self) -> Size {
        match (self.class, self.as_noise) {
            (Class::Real, Some(score)) => Size::new(Class::MaybeNoise, score),
            _ => self,
        }
    }
}

/// What is left when two numbers cancel has at most half its bits, where a measured or typed
/// quantity has them all.
fn has_few_bits(x: f64, single: bool) -> bool {
    let bits = if single { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS };
    x.to_bits().trailing_zeros() >= f64::MANTISSA_DIGITS - bits / 2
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

impl PartialEq for Size {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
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
        Size::of(old, new, Surroundings { scale, ..Surroundings::default() })
    }

    #[test]
    fn last_digits_and_noise_around_zero_are_rounding() {
        let moves = [
            (0.1, 0.1_f64.next_up()),
            (0.1 + 0.2 - 0.3, -f64::EPSILON),
            (0.0, f64::EPSILON),
            (1e-8, 1e-8 + 1e-16),
            (0.0, -0.0),
        ];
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
            (1.0, 1.602e-19, -1.602e-19),
            (1.0, 1.602176565e-19, 1.602176634e-19),
            (1.0, 1e-15, 0.0),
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
            beside(0.0, 0.02, 0.021),
            beside(0.0, 1.0, 1.001),
            beside(0.0, 6.6e-34, 9.9e-30),
            beside(0.0, 2e-11, 3e-11),
            beside(0.0, 1.0, 1.0 + 1e-9),
            beside(0.0, 1.0, 1.0 + 1e-7).doubted(),
            beside(0.0, 0.0, 2e6_f64.next_up() - 2e6),
            beside(0.0, 2e-11, 5e-11).doubted(),
            beside(1.0, 1.0, 1.0_f64.next_up()),
        ];
        assert!(falling.is_sorted_by(|a, b| a > b), "{falling:?}");
    }

    #[test]
    fn rounding_elsewhere_casts_doubt_on_slight_moves_only() {
        let is_doubted = |old, new| beside(0.0, old, new).doubted().may_be_noise();
        assert!(is_doubted(0.0, 2.3e-10) && is_doubted(0.3, 0.3 + 1e-8));
        for (old, new) in [(1.0, 1.0001), (1e-5, 2e-5), (1e9, 1e9 + 1.0), (1.0, f64::NAN)] {
            assert!(!is_doubted(old, new), "{old} to {new}");
        }
    }
}
