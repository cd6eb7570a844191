//! The function along one line.

use crate::solver::Point;
use crate::solver::problem::Evaluator;
use crate::solver::vector::{dot, set_sum};

/// A relative change in f below this is taken to be rounding error.
pub const NOISE: f64 = 1e-10;

/// `φ` and `φ'` at one step size.
#[derive(Clone, Copy)]
pub struct Sample {
    pub t: f64,
    pub f: f64,
    pub slope: f64,
}

/// Each evaluation moves the trial point, so a search succeeds by returning the `t` that it last
/// evaluated, slope included.
pub struct Line<'a, 'problem> {
    pub origin: Sample,
    /// Whether some trial gave a NaN, which is then the likely cause if the search fails.
    pub met_nan: bool,
    evaluator: &'a mut Evaluator<'problem>,
    start: &'a [f64],
    direction: &'a [f64],
    trial: &'a mut Point,
}

impl<'a, 'problem> Line<'a, 'problem> {
    pub fn new(
        evaluator: &'a mut Evaluator<'problem>,
        here: &'a Point,
        direction: &'a [f64],
        trial: &'a mut Point,
    ) -> Self {
        let origin = Sample { t: 0.0, f: here.f, slope: dot(&here.gradient, direction) };
        Self { origin, met_nan: false, evaluator, start: &here.x, direction, trial }
    }

    pub fn value(&mut self, t: f64) -> f64 {
        set_sum(&mut self.trial.x, self.start, t, self.direction);
        self.trial.f = self.evaluator.value(&self.trial.x);
        self.met_nan |= self.trial.f.is_nan();
        self.trial.f
    }

    /// The slope where [`value`](Self::value) was last called.
    pub fn slope(&mut self) -> f64 {
        self.evaluator.gradient(&self.trial.x, &mut self.trial.gradient);
        let slope = dot(&self.trial.gradient, self.direction);
        self.met_nan |= slope.is_nan();
        slope
    }

    pub fn sample(&mut self, t: f64) -> Sample {
        Sample { t, f: self.value(t), slope: self.slope() }
    }

    /// Armijo's condition, which a NaN fails.
    pub fn decreases_enough(&self, t: f64, f: f64, c1: f64) -> bool {
        f <= self.origin.f + c1 * t * self.origin.slope
    }

    /// Whether the last trial step was too short to change any variable.
    pub fn stood_still(&self) -> bool {
        self.trial.x == self.start
    }
}
