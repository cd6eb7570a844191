//! Random numbers that a seed fixes for good.

use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng as _, SeedableRng};

use super::require;
use crate::maths;

/// A seeded generator: O'Neill's PCG XSL RR 128/64. A seed gives the same numbers on every machine.
///
/// ```
/// use docbuild::solver::Rng;
///
/// let mut rng = Rng::new(7);
/// let noise: Vec<f64> = (0..100).map(|_| 0.1 * rng.normal()).collect();
/// assert_eq!(noise[0], 0.1 * Rng::new(7).normal());
/// ```
#[derive(Clone, Debug)]
pub struct Rng(Pcg64);

impl Rng {
    /// The generator for this seed.
    pub fn new(seed: u64) -> Self {
        Self(Pcg64::seed_from_u64(seed))
    }

    /// All that the generator holds.
    pub(crate) fn state(&self) -> (u128, u128) {
        (self.0.state(), self.0.stream())
    }

    pub(crate) fn from_state((state, stream): (u128, u128)) -> Self {
        Self(Pcg64::from_state(state, stream))
    }

    /// A number from 0 up to, but not including, 1.
    pub fn uniform(&mut self) -> f64 {
        const BITS: u32 = f64::MANTISSA_DIGITS;
        (self.0.next_u64() >> (u64::BITS - BITS)) as f64 / (1_u64 << BITS) as f64
    }

    /// A number drawn uniformly between `low` and `high`.
    #[track_caller]
    pub fn range(&mut self, low: f64, high: f64) -> f64 {
        let width = high - low;
        assert!(width >= 0.0 && width.is_finite(), "{low} to {high} is not a finite, rising range");
        low + width * self.uniform()
    }

    /// A number from the standard normal distribution, by the Box-Muller transform.
    pub fn normal(&mut self) -> f64 {
        let radius = (-2.0 * maths::ln(1.0 - self.uniform())).sqrt();
        radius * maths::cos(std::f64::consts::TAU * self.uniform())
    }

    /// One of `0..bound`, each as likely as the others.
    #[track_caller]
    pub fn below(&mut self, bound: usize) -> usize {
        let bound = require::at_least("bound", bound, 1) as u64;
        // Draws past the last whole multiple of `bound` would favour the small results.
        let fair = u64::MAX - u64::MAX % bound;
        loop {
            let draw = self.0.next_u64();
            if draw < fair {
                return (draw % bound) as usize;
            }
        }
    }

    /// Puts `items` in a random order, by the Fisher-Yates shuffle.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// `count` points drawn uniformly from a box, given as a range for each coordinate.
    #[track_caller]
    pub fn points(&mut self, count: usize, ranges: &[(f64, f64)]) -> Vec<Vec<f64>> {
        let mut points = vec![Vec::new(); count];
        for point in &mut points {
            for &(low, high) in ranges {
                point.push(self.range(low, high));
            }
        }
        points
    }
}
