//! The method's settings.

use super::search::Simplex;
use crate::solver::driver::{Driver, Limits};
use crate::solver::method::method;
use crate::solver::problem::Evaluator;
use crate::solver::{Point, Run};

/// The simplex method of Nelder and Mead (1965), for a function with kinks or noise. Its
/// coefficients adapt to the number of variables (Gao and Han, 2012). Where f proves smooth, it
/// also leaps to the minimum of a quadratic through the simplex.
///
/// A step ends when the best vertex improves. The run has converged once the simplex has shrunk to
/// eight digits of each variable or its values differ only by rounding, and a fresh simplex there
/// finds nothing better. `step_tol` and `f_tol` replace the eight digits by limits on the simplex's
/// width and on the spread of its values. There is no gradient: `grad_norm` is NaN, and a
/// `grad_tol` is refused.
///
/// ```
/// use docbuild::solver::*;
///
/// let kinked = Problem::new(|x| (x[0] - 3.0).abs() + 2.0 * (x[1] + 1.0).abs());
/// let run = NelderMead::new().minimize(&kinked, &[0.0, 0.0]);
/// assert!(run.converged() && distance(&run.x, &[3.0, -1.0]) < 1e-6);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct NelderMead {
    limits: Limits,
}

method!(NelderMead, takes_bounds: true);

impl NelderMead {
    /// The method with its default settings.
    pub fn new() -> Self {
        Self { limits: Limits { grad_tol: None, ..Limits::default() } }
    }

    #[track_caller]
    fn drive(&self, mut driver: Driver) -> Run {
        assert!(
            self.limits.grad_tol.is_none(),
            "`NelderMead` has no gradient for `grad_tol` to test; use `step_tol` or `f_tol`"
        );
        // They apply to the simplex, since its best vertex may move little while it is still wide.
        (driver.limits.step_tol, driver.limits.f_tol) = (None, None);
        let mut evaluator = Evaluator::new(driver.problem);
        let x = driver.start().x;
        let start = Point { f: evaluator.value(&x), x, gradient: Vec::new() };
        let mut simplex = Simplex::new(&evaluator, &start, self.limits);
        driver.run_from("Nelder-Mead", evaluator, start, &mut |evaluator, here, next| {
            let best = simplex.improve(evaluator, here.f)?;
            next.x.copy_from_slice(&best.x);
            next.f = best.f;
            Ok(1.0)
        })
    }
}
