//! The method's settings.

use super::descent::Descent;
use crate::solver::driver::{Driver, Limits};
use crate::solver::method::method;
use crate::solver::problem::Evaluator;
use crate::solver::{Run, require};

/// The method of Levenberg (1944) and Marquardt (1963), for a [`Problem::least_squares`]:
/// `x ← x + d`, where `(JᵀJ + μD²) d = -Jᵀr`, solved by QR.
///
/// `μ` keeps `‖D d‖` within a trust region, and `D` holds the lengths of the columns of `J`, which
/// makes the steps independent of units (Moré, 1978). A step is corrected for the bend that it
/// meets, and large residuals add a secant estimate of their curvature (Dennis, Gay and Welsch, 1981).
/// If the going is slow, it solves for the linear parameters at each trial (Golub and Pereyra, 1973).
///
/// It has converged once the undamped step changes no parameter in its first seven digits or so,
/// or is lost in rounding or in the residuals' own noise. A `grad_tol` replaces that test.
///
/// ```
/// use docbuild::{maths, solver::*};
///
/// let data = [(0.0, 3.0), (1.0, 1.5), (2.0, 0.75)];
/// let fit = Problem::least_squares(data.len(), |x, r| {
///     for (r, (t, y)) in r.iter_mut().zip(data) {
///         *r = x[0] * maths::exp(-x[1] * t) - y;
///     }
/// });
/// let run = LevenbergMarquardt::new().minimize(&fit, &[1.0, 0.0]);
/// assert!(distance(&run.x, &[3.0, maths::ln(2.0)]) < 1e-6);
/// ```
///
/// [`Problem::least_squares`]: crate::solver::Problem::least_squares
#[derive(Clone, Copy, Debug)]
pub struct LevenbergMarquardt {
    damping: Option<f64>,
    limits: Limits,
}

method!(LevenbergMarquardt, takes_bounds: true);

impl LevenbergMarquardt {
    /// The method with its default settings.
    pub fn new() -> Self {
        Self { damping: None, limits: Limits { grad_tol: None, ..Limits::default() } }
    }

    /// The first `μ`: 1e-3 trusts the start, and 1 or more suits a poor one. By default it is such
    /// that the first step is no longer than the start itself.
    #[track_caller]
    pub fn damping(self, damping: f64) -> Self {
        Self { damping: Some(require::positive("damping", damping)), ..self }
    }

    #[track_caller]
    fn drive(&self, driver: Driver) -> Run {
        let Some(count) = driver.problem.residual_count() else {
            panic!("`LevenbergMarquardt` needs a problem made by `Problem::least_squares`");
        };
        let mut evaluator = Evaluator::new(driver.problem);
        let mut start = driver.start();
        let has_grad_tol = self.limits.grad_tol.is_some();
        let mut descent =
            Descent::new(&mut evaluator, &mut start, count, self.damping, has_grad_tol);
        driver.run_from("Levenberg-Marquardt", evaluator, start, &mut |evaluator, here, next| {
            descent.step(evaluator, here, next).map(|()| 1.0)
        })
    }
}
