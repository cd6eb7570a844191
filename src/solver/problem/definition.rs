//! A problem, and the ways to describe one.

use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use super::bounds::Bounds;
use super::dual::{self, Dual, DualFn};
use crate::solver::require;

type ScalarFn<'a> = Box<dyn Fn(&[f64]) -> f64 + 'a>;
pub(super) type VectorFn<'a> = Box<dyn Fn(&[f64], &mut [f64]) + 'a>;
/// The sum of the losses of some samples.
type LossFn<'a> = Box<dyn Fn(&[f64], Range<usize>) -> f64 + 'a>;
pub(super) type LossGradientFn<'a> = Box<dyn Fn(&[f64], usize, &mut [f64]) + 'a>;

/// The form of f, which some methods exploit.
pub(super) enum Objective<'a> {
    Plain(ScalarFn<'a>),
    Squares { count: usize, residuals: VectorFn<'a>, jacobian: Option<VectorFn<'a>> },
    Mean { count: usize, loss: LossFn<'a>, gradient: Option<LossGradientFn<'a>> },
}

/// A function to minimise. Its closures may borrow local data.
///
/// A derivative that is not given comes from central differences. Every buffer that a closure
/// fills arrives zeroed, and matrices are stored row by row.
///
/// ```
/// use docbuild::solver::*;
///
/// let centre = vec![1.0, 2.0];
/// let problem = Problem::new(|x| distance(x, &centre) * distance(x, &centre));
/// assert!(distance(&problem.gradient_at(&[0.0, 0.0]), &[-2.0, -4.0]) < 1e-9);
/// ```
pub struct Problem<'a> {
    pub(super) objective: Objective<'a>,
    pub(super) gradient: Option<VectorFn<'a>>,
    pub(super) hessian: Option<VectorFn<'a>>,
    pub(super) dimension: Option<usize>,
    pub(in crate::solver) bounds: Option<Bounds>,
}

impl<'a> Problem<'a> {
    /// The problem of minimising `f`.
    pub fn new(f: impl Fn(&[f64]) -> f64 + 'a) -> Self {
        Self::of(Objective::Plain(Box::new(f)))
    }

    /// The sum of the squares of `count` residuals, which `residuals(x, r)` writes to `r`. Every
    /// method but [`Sgd`](crate::solver::Sgd) takes it; [`LevenbergMarquardt`](crate::solver::LevenbergMarquardt)
    /// needs it.
    #[track_caller]
    pub fn least_squares(count: usize, residuals: impl Fn(&[f64], &mut [f64]) + 'a) -> Self {
        let count = require::at_least("count", count, 1);
        Self::of(Objective::Squares { count, residuals: Box::new(residuals), jacobian: None })
    }

    /// The mean of `loss(x, i)` over the samples `i` in `0..count`. [`Sgd`](crate::solver::Sgd) needs it.
    #[track_caller]
    pub fn mean(count: usize, loss: impl Fn(&[f64], usize) -> f64 + 'a) -> Self {
        let count = require::at_least("count", count, 1);
        // The loop is here so that `loss` is inlined. It has no iterator, which is slow unoptimised.
        let sum = move |x: &[f64], Range { start: mut sample, end }| {
            let mut sum = -0.0;
            while sample < end {
                sum += loss(x, sample);
                sample += 1;
            }
            sum
        };
        Self::of(Objective::Mean { count, loss: Box::new(sum), gradient: None })
    }

    /// The problem of minimising `f`, with exact derivatives. A gradient costs n calls of `f`, and
    /// a Hessian n(n + 1)/2.
    ///
    /// ```
    /// use docbuild::solver::Problem;
    ///
    /// let problem = Problem::autodiff(|x| (1.0 - x[0]).powi(2) + 3.0 * x[0] * x[1].exp());
    /// assert_eq!(problem.gradient_at(&[2.0, 0.0]), [5.0, 6.0]);
    /// assert_eq!(problem.hessian_at(&[2.0, 0.0])[(0, 1)], 3.0);
    /// ```
    pub fn autodiff(f: impl Fn(&[Dual]) -> Dual + 'a) -> Self {
        Self::differentiated(Rc::new(f))
    }

    /// Apart from `autodiff`, so that a caller compiles none of it.
    fn differentiated(f: Rc<DualFn<'a>>) -> Self {
        let (for_gradient, for_hessian) = (f.clone(), f.clone());
        Self::new(move |x| dual::value(&*f, x))
            .gradient(move |x, out| dual::gradient(&*for_gradient, x, out))
            .hessian(move |x, out| dual::hessian(&*for_hessian, x, out))
    }

    fn of(objective: Objective<'a>) -> Self {
        Self { objective, gradient: None, hessian: None, dimension: None, bounds: None }
    }

    /// Gives the gradient: `gradient(x, g)` writes `∂f/∂x[i]` to `g[i]`.
    pub fn gradient(mut self, gradient: impl Fn(&[f64], &mut [f64]) + 'a) -> Self {
        self.gradient = Some(Box::new(gradient));
        self
    }

    /// Gives the Hessian: `hessian(x, h)` writes `∂²f/∂x[i]∂x[j]` to `h[i * n + j]`.
    pub fn hessian(mut self, hessian: impl Fn(&[f64], &mut [f64]) + 'a) -> Self {
        self.hessian = Some(Box::new(hessian));
        self
    }

    /// Gives the Jacobian of a [`least_squares`](Self::least_squares) problem: `jacobian(x, j)`
    /// writes `∂r[i]/∂x[k]` to `j[i * n + k]`.
    #[track_caller]
    pub fn jacobian(mut self, jacobian: impl Fn(&[f64], &mut [f64]) + 'a) -> Self {
        let Objective::Squares { jacobian: slot, .. } = &mut self.objective else {
            panic!("`jacobian` needs a problem made by `Problem::least_squares`");
        };
        *slot = Some(Box::new(jacobian));
        self
    }

    /// Gives the gradient of one sample's loss in a [`mean`](Self::mean): `gradient(x, i, g)`
    /// writes that of sample `i` to `g`.
    #[track_caller]
    pub fn sample_gradient(mut self, gradient: impl Fn(&[f64], usize, &mut [f64]) + 'a) -> Self {
        let Objective::Mean { gradient: slot, .. } = &mut self.objective else {
            panic!("`sample_gradient` needs a problem made by `Problem::mean`");
        };
        *slot = Some(Box::new(gradient));
        self
    }

    /// Declares the number of variables, so that a point of another length is refused by name.
    #[track_caller]
    pub fn dimension(mut self, n: usize) -> Self {
        if let Some(bounds) = &self.bounds {
            require::length("`lows`", &bounds.lows, n);
        }
        self.dimension = Some(require::at_least("dimension", n, 1));
        self
    }

    /// Keeps each `x[i]` from `lows[i]` to `highs[i]`. An infinite bound is no bound, and equal
    /// bounds fix a variable. No method and no difference calls the function outside them, and a
    /// start outside is moved to the nearest point within.
    ///
    /// `LevenbergMarquardt`, `Lbfgs` and `NelderMead` honour bounds. The other methods panic.
    ///
    /// ```
    /// use docbuild::solver::*;
    ///
    /// let problem = Problem::new(|x| dot(x, x)).bounds(&[1.0, -1.0], &[f64::INFINITY, 1.0]);
    /// let run = Lbfgs::new().minimize(&problem, &[3.0, 0.5]);
    /// assert!(run.converged() && distance(&run.x, &[1.0, 0.0]) < 1e-6);
    /// ```
    #[track_caller]
    pub fn bounds(mut self, lows: &[f64], highs: &[f64]) -> Self {
        self.require_fit("`lows`", lows);
        self.bounds = Some(Bounds::new(lows, highs));
        self.dimension(lows.len())
    }

    pub(in crate::solver) fn residual_count(&self) -> Option<usize> {
        match self.objective {
            Objective::Squares { count, .. } => Some(count),
            _ => None,
        }
    }

    pub(in crate::solver) fn has_jacobian(&self) -> bool {
        matches!(self.objective, Objective::Squares { jacobian: Some(_), .. })
    }

    pub(in crate::solver) fn sample_count(&self) -> Option<usize> {
        match self.objective {
            Objective::Mean { count, .. } => Some(count),
            _ => None,
        }
    }

    #[track_caller]
    pub(in crate::solver) fn require_fit(&self, name: &str, x: &[f64]) {
        assert!(!x.is_empty(), "{name} is empty, but must have a number for each variable");
        if let Some(dimension) = self.dimension {
            require::length(name, x, dimension);
        }
    }

    #[track_caller]
    pub(super) fn require_inside(&self, x: &[f64]) {
        self.require_fit("the point", x);
        let Some(Bounds { lows, highs }) = &self.bounds else { return };
        for (i, ((x, low), high)) in x.iter().zip(lows).zip(highs).enumerate() {
            if x < low || x > high {
                panic!("variable {i} of the point is {x}, outside its bounds of {low} and {high}");
            }
        }
    }
}

impl fmt::Debug for Problem<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Problem")
            .field("dimension", &self.dimension)
            .finish_non_exhaustive()
    }
}
