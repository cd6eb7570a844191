//! Calls a problem's closures, counts the calls, and fills in the derivatives that it lacks.

use super::bounds::Bounds;
use super::definition::{Objective, Problem};
use super::differences;
use crate::solver::Point;
use crate::solver::vector::{add_scaled, dot, scale};

pub struct Evaluator<'a> {
    pub problem: &'a Problem<'a>,
    pub f_evals: usize,
    pub g_evals: usize,
    pub h_evals: usize,
    // f and its gradient are made of these two.
    residuals: Memo,
    jacobian: Memo,
}

impl<'a> Evaluator<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let (residuals, jacobian) = (Memo::default(), Memo::default());
        Self { problem, f_evals: 0, g_evals: 0, h_evals: 0, residuals, jacobian }
    }

    pub fn bounds(&self) -> Option<&'a Bounds> {
        self.problem.bounds.as_ref()
    }

    /// Fills in the value and the gradient at `point.x`.
    pub fn complete(&mut self, point: &mut Point) {
        point.f = self.value(&point.x);
        self.gradient(&point.x, &mut point.gradient);
    }

    pub fn value(&mut self, x: &[f64]) -> f64 {
        match &self.problem.objective {
            Objective::Plain(f) => {
                self.f_evals += 1;
                f(x)
            }
            Objective::Squares { .. } => {
                self.update_residuals(x);
                dot(&self.residuals.values, &self.residuals.values)
            }
            Objective::Mean { count, loss, .. } => {
                self.f_evals += 1;
                loss(x, 0..*count) / *count as f64
            }
        }
    }

    pub fn gradient(&mut self, x: &[f64], out: &mut [f64]) {
        out.fill(0.0);
        match (&self.problem.gradient, &self.problem.objective) {
            (Some(gradient), _) => {
                self.g_evals += 1;
                gradient(x, out);
            }
            (None, Objective::Squares { .. }) => {
                self.update_residuals(x);
                self.update_jacobian(x);
                let rows = self.jacobian.values.chunks_exact(x.len());
                rows.zip(&self.residuals.values).for_each(|(row, r)| add_scaled(out, 2.0 * r, row));
            }
            (None, Objective::Mean { count, gradient: Some(_), .. }) => {
                self.g_evals += 1;
                self.batch_gradient(x, 0..*count, out);
            }
            (None, _) => differences::gradient(x, self.bounds(), out, &mut |x| self.value(x)),
        }
    }

    pub fn hessian(&mut self, x: &[f64]) -> Vec<f64> {
        let n = x.len();
        let mut out = vec![0.0; n * n];
        if let Some(hessian) = &self.problem.hessian {
            self.h_evals += 1;
            hessian(x, &mut out);
        } else {
            differences::hessian(x, self.bounds(), &mut out, &mut |x, g| self.gradient(x, g));
        }
        out
    }

    /// Writes the residuals of a least-squares problem to a zeroed buffer.
    pub fn residuals(&mut self, x: &[f64], out: &mut [f64]) {
        let Objective::Squares { residuals, .. } = &self.problem.objective else {
            unreachable!("only a sum of squares has residuals");
        };
        self.f_evals += 1;
        residuals(x, out);
    }

    /// The Jacobian of a least-squares problem, row by row.
    pub fn jacobian(&mut self, x: &[f64]) -> &[f64] {
        self.update_jacobian(x);
        &self.jacobian.values
    }

    /// The gradient of the mean loss over some of the samples. It is not counted.
    pub fn batch_gradient(
        &self,
        x: &[f64],
        batch: impl ExactSizeIterator<Item = usize>,
        out: &mut [f64],
    ) {
        let Objective::Mean { loss, gradient, .. } = &self.problem.objective else {
            unreachable!("only a mean has samples");
        };
        let size = batch.len();
        let mut one = vec![0.0; x.len()];
        out.fill(0.0);
        for sample in batch {
            match gradient {
                Some(gradient) => gradient(x, sample, &mut one),
                None => {
                    differences::gradient(x, None, &mut one, &mut |x| loss(x, sample..sample + 1))
                }
            }
            // For a few variables, `fill` would take longer than the sample's gradient.
            out.iter_mut().zip(&mut one).for_each(|(sum, one)| *sum += std::mem::take(one));
        }
        scale(out, 1.0 / size as f64);
    }

    fn update_residuals(&mut self, x: &[f64]) {
        if let Objective::Squares { count, residuals, .. } = &self.problem.objective
            && let Some(out) = self.residuals.stale(x, *count)
        {
            self.f_evals += 1;
            residuals(x, out);
        }
    }

    fn update_jacobian(&mut self, x: &[f64]) {
        if let Objective::Squares { count, residuals, jacobian } = &self.problem.objective
            && let Some(out) = self.jacobian.stale(x, count * x.len())
        {
            if let Some(jacobian) = jacobian {
                self.g_evals += 1;
                jacobian(x, out);
            } else {
                differences::jacobian(x, self.problem.bounds.as_ref(), out, &mut |x, r| {
                    self.f_evals += 1;
                    residuals(x, r);
                });
            }
        }
    }
}

/// The values of a function at the last point where it was called.
#[derive(Default)]
struct Memo {
    x: Vec<f64>,
    values: Vec<f64>,
}

impl Memo {
    /// A zeroed buffer for the values at `x`, unless they are there already.
    fn stale(&mut self, x: &[f64], length: usize) -> Option<&mut [f64]> {
        if self.x == x {
            return None;
        }
        x.clone_into(&mut self.x);
        self.values.clear();
        self.values.resize(length, 0.0);
        Some(&mut self.values)
    }
}
