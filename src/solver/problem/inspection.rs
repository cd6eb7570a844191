//! What an author can ask of a problem at a point: its derivatives, whether a hand-written gradient
//! is right, and the second-derivative test.

use nalgebra::DMatrix;

use super::{Evaluator, Problem, differences};
use crate::solver::matrix;
use crate::solver::vector::largest_magnitude;

/// An eigenvalue this small beside the largest could be zero, in a Hessian found by differences.
const NEGLIGIBLE: f64 = 1e-9;

/// What kind of point one with zero gradient is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stationary {
    /// f curves up in every direction.
    Minimum,
    /// f curves down in every direction.
    Maximum,
    /// f curves up in one direction and down in another.
    Saddle,
    /// The Hessian is singular or not finite, and does not tell.
    Inconclusive,
}

/// A problem's own gradient beside central differences of its f.
#[derive(Clone, Debug)]
pub struct GradientCheck {
    /// The gradient that the problem gives.
    pub given: Vec<f64>,
    /// The gradient by central differences.
    pub estimated: Vec<f64>,
    /// The variable on which the two differ most.
    pub worst: usize,
    /// That difference, over the largest entry of `estimated` or over 1 if that is more.
    pub error: f64,
}

impl GradientCheck {
    /// Whether `error` is below 1e-6, as it is for a right gradient of a well-scaled f.
    pub fn passed(&self) -> bool {
        self.error < 1e-6
    }
}

impl Problem<'_> {
    /// The value at `x`.
    #[track_caller]
    pub fn value_at(&self, x: &[f64]) -> f64 {
        self.require_fit("the point", x);
        Evaluator::new(self).value(x)
    }

    /// The gradient at `x`.
    #[track_caller]
    pub fn gradient_at(&self, x: &[f64]) -> Vec<f64> {
        self.require_fit("the point", x);
        let mut gradient = vec![0.0; x.len()];
        Evaluator::new(self).gradient(x, &mut gradient);
        gradient
    }

    /// The Hessian at `x`.
    #[track_caller]
    pub fn hessian_at(&self, x: &[f64]) -> DMatrix<f64> {
        self.require_fit("the point", x);
        matrix::to_nalgebra(&Evaluator::new(self).hessian(x))
    }

    /// Checks a hand-written gradient at `x`.
    ///
    /// ```
    /// use docbuild::solver::Problem;
    ///
    /// let slip = Problem::new(|x| x[0] * x[1]).gradient(|x, g| g.copy_from_slice(&[x[1], -x[0]]));
    /// let check = slip.check_gradient(&[2.0, 3.0]);
    /// assert!(!check.passed());
    /// assert_eq!(check.worst, 1);
    /// ```
    #[track_caller]
    pub fn check_gradient(&self, x: &[f64]) -> GradientCheck {
        let given = self.gradient_at(x);
        let mut estimated = vec![0.0; x.len()];
        let mut evaluator = Evaluator::new(self);
        differences::gradient(x, &mut estimated, &mut |x| evaluator.value(x));

        // `total_cmp` ranks a NaN above every number, so that a NaN fails the check.
        let gap = |i: usize| (given[i] - estimated[i]).abs();
        let worst = (0..x.len()).max_by(|&i, &j| gap(i).total_cmp(&gap(j))).unwrap_or_default();
        let error = gap(worst) / largest_magnitude(&estimated).max(1.0);
        GradientCheck { given, estimated, worst, error }
    }

    /// The eigenvalues of the Hessian at `x`, least first; all NaN if the Hessian is not finite.
    #[track_caller]
    pub fn hessian_eigenvalues(&self, x: &[f64]) -> Vec<f64> {
        self.require_fit("the point", x);
        match matrix::eigenpairs(&Evaluator::new(self).hessian(x)) {
            Some(pairs) => pairs.iter().map(|pair| pair.value).collect(),
            None => vec![f64::NAN; x.len()],
        }
    }

    /// Classifies `x`, which is taken to be stationary, by the signs of the Hessian's eigenvalues.
    /// One below 1e-9 of the largest counts as zero.
    ///
    /// ```
    /// use docbuild::solver::*;
    ///
    /// let cap = Problem::autodiff(|x| -x[0] * x[0] - x[1] * x[1]);
    /// assert_eq!(cap.classify(&[0.0, 0.0]), Stationary::Maximum);
    /// ```
    #[track_caller]
    pub fn classify(&self, x: &[f64]) -> Stationary {
        let eigenvalues = self.hessian_eigenvalues(x);
        let zero = NEGLIGIBLE * largest_magnitude(&eigenvalues);
        match (eigenvalues[0], eigenvalues[x.len() - 1]) {
            (least, _) if least > zero => Stationary::Minimum,
            (_, most) if most < -zero => Stationary::Maximum,
            (least, most) if least < -zero && most > zero => Stationary::Saddle,
            _ => Stationary::Inconclusive,
        }
    }
}
