//! Whether a fit has arrived, by tests that no choice of units changes.

use super::model::Model;
use crate::solver::problem::bounds::{Bounds, range};
use crate::solver::problem::{Evaluator, Jacobian};
use crate::solver::{Point, Stop};

/// A sum of squares that has fallen by this factor is zero, as far as rounding lets it be.
const VANISHED: f64 = 1e-28;

/// A column that has shrunk by this factor may have lost its effect for good.
const FADED: f64 = 1e-5;

/// Why the steps came to an end.
#[derive(Clone, Copy, PartialEq)]
pub enum End {
    /// The undamped step is negligible, or is lost in rounding.
    Settled,
    /// The model promises a drop that no step delivers.
    Stalled,
    /// The same, and some step led to a NaN.
    Walled,
}

/// What the tests remember of the run.
pub struct Arrival {
    pub start: Point,
    /// The greatest length that each column has had.
    greatest_norms: Vec<f64>,
    /// The fewest columns that have depended on others, and the greatest of the least pivots.
    least_deficit: usize,
    best_pivot: f64,
    /// Whether the latest columns are far more dependent than that.
    has_degenerated: bool,
}

impl Arrival {
    pub fn new(start: &Point) -> Self {
        let greatest_norms = vec![0.0; start.x.len()];
        Self {
            start: start.clone(),
            greatest_norms,
            least_deficit: usize::MAX,
            best_pivot: 0.0,
            has_degenerated: false,
        }
    }

    /// Takes note of a Jacobian, and of the model that was made from it.
    pub fn observe(&mut self, jacobian: &Jacobian, model: &Model) {
        self.greatest_norms.iter_mut().zip(&jacobian.norms).for_each(|(a, b)| *a = a.max(*b));
        if model.deficit < self.least_deficit {
            (self.least_deficit, self.best_pivot) = (model.deficit, 0.0);
        }
        if model.deficit == self.least_deficit {
            self.best_pivot = self.best_pivot.max(model.least_pivot);
        }
        self.has_degenerated =
            model.deficit > self.least_deficit || model.least_pivot < 1e-6 * self.best_pivot;
    }

    /// The largest relative change of a parameter from `here` to `to`. A parameter that tends to
    /// zero has no digits to settle, so a change counts as none once it is all rounding.
    pub fn relative_change(&self, jacobian: &Jacobian, here: &Point, to: &[f64]) -> f64 {
        let has_vanished = here.f <= VANISHED * self.start.f;
        let relative = |j: usize| {
            let change = (to[j] - here.x[j]).abs();
            let is_rounding = change * jacobian.norms[j] <= jacobian.rounding;
            if is_rounding
                || (has_vanished && to[j].abs().max(change) <= 1e-7 * jacobian.greatest(j))
            {
                return 0.0;
            }
            change / jacobian.yardstick(j, here.x[j])
        };
        (0..to.len()).map(relative).fold(0.0, f64::max)
    }

    fn is_level(&self, j: usize, here: &Point) -> bool {
        here.gradient[j].abs() <= 2e-6 * self.greatest_norms[j] * here.f.sqrt()
    }

    /// Whether the slope alone calls for a change in the sixth digit of some parameter.
    pub fn is_steep(&self, here: &Point, bounds: Option<&Bounds>) -> bool {
        self.greatest_norms.iter().enumerate().any(|(j, norm)| {
            let is_held = bounds.is_some_and(|bounds| bounds.holds(j, here));
            let change = 0.5 * here.gradient[j].abs() / norm / norm;
            !is_held && !self.is_level(j, here) && change > 1e-6 * here.x[j].abs()
        })
    }

    /// How a run that ends at `here` is reported.
    pub fn verdict(
        &self,
        end: End,
        evaluator: &mut Evaluator,
        jacobian: &Jacobian,
        here: &Point,
    ) -> Stop {
        if here.f == 0.0 {
            return Stop::SmallGradient;
        }
        if here.f.sqrt() <= 100.0 * jacobian.rounding && here.f <= 1e-16 * self.start.f {
            return Stop::SmallStep;
        }
        let bounds = evaluator.bounds();
        let is_free = |&j: &usize| !bounds.is_some_and(|bounds| bounds.holds(j, here));
        let has_faded = |j: usize| jacobian.norms[j] <= FADED * self.greatest_norms[j];
        let variables = 0..here.x.len();
        // Where `J` is singular at a minimum the model is no guide, but the slopes still vanish.
        if end != End::Settled && !variables.clone().filter(is_free).all(|j| self.is_level(j, here))
        {
            return if end == End::Walled { Stop::NotANumber } else { Stop::LineSearchFailed };
        }

        let is_singular = end != End::Settled || self.has_degenerated;
        let has_run_off =
            |j: usize| self.start.x[j] != 0.0 && here.x[j].abs() > 100.0 * self.start.x[j].abs();
        let is_held = |j: usize| !is_free(&j) && here.gradient[j] != 0.0;
        let has_held = variables.clone().any(is_held);
        let is_flat = self.greatest_norms.iter().all(|&norm| norm == 0.0);
        if (is_singular && variables.clone().any(has_run_off))
            || (is_flat && variables.clone().any(|j| is_free(&j)))
        {
            return Stop::SingularHessian;
        }
        for j in variables.filter(|&j| has_faded(j) && !is_held(j)) {
            // A parameter may be unused, or be switched off by another that a bound holds at zero.
            let may_be_idle = self.greatest_norms[j] == 0.0 || has_held;
            if !is_minimum_along(j, may_be_idle, evaluator, jacobian, here) {
                return Stop::SingularHessian;
            }
        }
        Stop::SmallStep
    }
}

/// Tells a minimum from a plateau, by moving one parameter each way. A long move must raise f, and
/// a shorter one must not lower it.
fn is_minimum_along(
    j: usize,
    may_be_idle: bool,
    evaluator: &mut Evaluator,
    jacobian: &Jacobian,
    here: &Point,
) -> bool {
    let (low, high) = range(evaluator.bounds(), j);
    let noise = 8.0 * jacobian.rounding * here.f.sqrt();
    let reach = here.x[j].abs().max(1e-3 * jacobian.greatest(j));
    let reach = if reach == 0.0 { 1e-3 } else { reach };
    let (mut rises, mut is_idle) = (true, may_be_idle);
    let mut x = here.x.clone();
    for part in [-1.0_f64, 1.0, -0.1, 0.1] {
        x[j] = (here.x[j] + part * reach).clamp(low, high);
        if x[j] != here.x[j] {
            let change = evaluator.value(&x) - here.f;
            let least = if part.abs() == 1.0 { noise } else { -noise };
            rises &= change > least || change.is_nan();
            is_idle &= change.abs() <= noise;
        }
    }
    rises || is_idle
}
