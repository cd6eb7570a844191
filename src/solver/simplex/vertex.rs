//! A point of a simplex.

use crate::solver::problem::Evaluator;
use crate::solver::vector::norm;

#[derive(Clone)]
pub struct Vertex {
    pub x: Vec<f64>,
    pub f: f64,
}

impl Vertex {
    /// A NaN ranks last, so that the simplex backs away from it.
    pub fn at(evaluator: &mut Evaluator, mut x: Vec<f64>) -> Self {
        if let Some(bounds) = evaluator.bounds() {
            bounds.clamp(&mut x);
        }
        let f = if norm(&x).is_finite() { evaluator.value(&x) } else { f64::NAN };
        Self { x, f: if f.is_nan() { f64::INFINITY } else { f } }
    }
}

/// `from + t (to - from)`
pub fn between(from: &[f64], to: &[f64], t: f64) -> Vec<f64> {
    from.iter().zip(to).map(|(from, to)| from + t * (to - from)).collect()
}
