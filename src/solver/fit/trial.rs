//! A point that a fit has tried.

use crate::solver::problem::Evaluator;
use crate::solver::vector::dot;

#[derive(Clone)]
pub struct Trial {
    pub x: Vec<f64>,
    pub residuals: Vec<f64>,
    pub f: f64,
}

impl Trial {
    /// Fills in the rest from `x`.
    pub fn evaluate(&mut self, evaluator: &mut Evaluator) {
        self.residuals.fill(0.0);
        evaluator.residuals(&self.x, &mut self.residuals);
        self.f = dot(&self.residuals, &self.residuals);
    }
}
