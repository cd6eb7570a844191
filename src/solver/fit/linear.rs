//! The parameters in which the residuals are linear, such as amplitudes and baselines.
//!
//! Many a curved valley is only these making up for a change in the others. Solving for them at
//! each trial straightens it (variable projection: Golub and Pereyra, 1973).

use super::trial::Trial;
use crate::solver::problem::bounds::range;
use crate::solver::problem::{Evaluator, Jacobian};
use crate::solver::triangle::Triangle;
use crate::solver::vector::{add_scaled, norm, scale};

#[derive(Default)]
pub struct Linear {
    parameters: Vec<usize>,
}

impl Linear {
    /// Moves each parameter far, and sees whether its column foretold the result. Those that pass
    /// stay moved, so that only one factor of a product does.
    pub fn find(evaluator: &mut Evaluator, jacobian: &Jacobian, here: &Trial) -> Self {
        let (mut base, mut parameters) = (here.clone(), Vec::new());
        for (j, column) in jacobian.columns().enumerate() {
            if !jacobian.norms[j].is_normal() {
                continue;
            }
            let longest = if here.x[j] == 0.0 { f64::INFINITY } else { 1e3 * here.x[j].abs() };
            let moved = moved(evaluator, &base, j, jacobian.reach(j).min(longest));
            let step = moved.x[j] - base.x[j];
            let mut miss = moved.residuals.clone();
            add_scaled(&mut miss, -1.0, &base.residuals);
            add_scaled(&mut miss, -step, column);
            if norm(&miss) < 1e-3 * step.abs() * jacobian.norms[j] {
                parameters.push(j);
                base = moved;
            }
        }
        Self { parameters }
    }

    pub fn contains(&self, j: usize) -> bool {
        self.parameters.contains(&j)
    }

    /// Gives them their best values for the rest of `trial`, if that lowers f within the bounds.
    pub fn refit(&self, evaluator: &mut Evaluator, jacobian: &Jacobian, trial: &mut Trial) {
        if self.parameters.is_empty() || !trial.f.is_finite() {
            return;
        }
        let (mut columns, mut units) = (Vec::new(), Vec::new());
        for &j in &self.parameters {
            let size = trial.x[j].abs().max(jacobian.reach(j).min(jacobian.greatest(j)));
            let step = if size > 0.0 { size } else { jacobian.reach(j) };
            let Trial { x, residuals: mut column, .. } = moved(evaluator, trial, j, step);
            add_scaled(&mut column, -1.0, &trial.residuals);
            let rise = norm(&column).max(f64::MIN_POSITIVE);
            scale(&mut column, rise.recip());
            columns.extend(column);
            units.push((x[j] - trial.x[j]) / rise);
        }
        columns.extend(&trial.residuals);
        let (mut r, mut excess) = (Triangle::new(units.len()), vec![0.0; units.len()]);
        r.factor(&mut columns, 1e-10, &mut excess);
        r.solve(&mut excess);

        let mut refitted = trial.clone();
        for (k, &j) in self.parameters.iter().enumerate() {
            let (low, high) = range(evaluator.bounds(), j);
            refitted.x[j] = (trial.x[j] - excess[k] * units[k]).clamp(low, high);
        }
        if !norm(&refitted.x).is_finite() {
            return;
        }
        refitted.evaluate(evaluator);
        if refitted.f < trial.f {
            *trial = refitted;
        }
    }
}

/// `from` with parameter `j` moved by `step`: away from zero, unless a bound is in the way.
fn moved(evaluator: &mut Evaluator, from: &Trial, j: usize, step: f64) -> Trial {
    let (x, (low, high)) = (from.x[j], range(evaluator.bounds(), j));
    let [outward, inward] = [step, -step].map(|step| (x + step * x.signum()).clamp(low, high));
    let mut moved = from.clone();
    moved.x[j] = if (outward - x).abs() >= 0.5 * (inward - x).abs() { outward } else { inward };
    moved.evaluate(evaluator);
    moved
}
