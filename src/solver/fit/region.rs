//! The trust region, `‖D d‖ ≤ radius`.

use super::linear::Linear;
use super::model::Model;
use crate::solver::Point;
use crate::solver::problem::Jacobian;

pub struct Region {
    /// `D`
    pub scales: Vec<f64>,
    /// The greatest length of each column, with the earlier ones discounted.
    recent_norms: Vec<f64>,
    /// What the last step left for the next.
    pub radius: Option<f64>,
    first_damping: Option<f64>,
}

impl Region {
    pub fn new(n: usize, first_damping: Option<f64>) -> Self {
        Self { scales: vec![0.0; n], recent_norms: vec![0.0; n], radius: None, first_damping }
    }

    /// `D` follows the columns' lengths. That alone would let a parameter with little effect leap
    /// to where it has none, so a move as large as the parameter itself always has some cost.
    /// The `linear` parameters can do no such harm, and move almost freely.
    pub fn rescale(&mut self, jacobian: &Jacobian, linear: &Linear, here: &Point) {
        let (x, norms) = (&here.x, &jacobian.norms);
        let largest_term = norms.iter().zip(x).map(|(norm, x)| norm * x.abs()).fold(0.0, f64::max);
        // A parameter far from zero, such as a date, has a term that says nothing of the others.
        let cost = (0.1 * largest_term).min(here.f.sqrt());
        for (j, scale) in self.scales.iter_mut().enumerate() {
            let size = x[j].abs().max(0.01 * jacobian.greatest(j));
            let least = if size > 0.0 { cost / size } else { 0.0 };
            self.recent_norms[j] = norms[j].max(self.recent_norms[j] * 0.7);
            *scale =
                if linear.contains(j) { 1e-4 * norms[j] } else { self.recent_norms[j].max(least) };
        }
    }

    /// The radius for the first trial from `here`.
    pub fn first_radius(&mut self, jacobian: &Jacobian, model: &mut Model, here: &Point) -> f64 {
        // No step changes the model by more than its own size, or than it misses the data by.
        let widest = weighted_norm(&here.x, &jacobian.norms).max(here.f.sqrt());
        match (self.radius, self.first_damping.take()) {
            (Some(radius), _) => radius.min(widest),
            (None, Some(damping)) => {
                model.step_damped(damping);
                model.length()
            }
            (None, None) => {
                let own = weighted_norm(&here.x, &self.scales);
                if own > 1e-6 * widest { own.min(widest) } else { widest }
            }
        }
    }
}

/// The radius after a step of this length, over which f fell by `gain` times what was promised.
pub fn adjusted(radius: f64, length: f64, gain: f64) -> f64 {
    if gain > 0.75 {
        radius.max(length * if (gain - 1.0).abs() < 0.05 { 3.0 } else { 2.0 })
    } else if gain >= 0.25 {
        radius
    } else {
        0.5 * length.min(radius)
    }
}

fn weighted_norm(x: &[f64], weights: &[f64]) -> f64 {
    x.iter().zip(weights).map(|(x, weight)| (x * weight) * (x * weight)).sum::<f64>().sqrt()
}
