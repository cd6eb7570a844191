//! A way on from a place where the Jacobian is singular, and so shows none.

use super::linear::Linear;
use super::trial::Trial;
use crate::solver::problem::{Evaluator, Jacobian};

/// The lowest of a few distant points, if it is clearly below `here`. Each has its linear
/// parameters solved for, without which it would seldom be.
pub fn lower_point(
    evaluator: &mut Evaluator,
    jacobian: &Jacobian,
    linear: &Linear,
    start: &[f64],
    here: &Trial,
) -> Option<Trial> {
    let nonlinear = || (0..start.len()).filter(|&j| !linear.contains(j));
    let mut places = Vec::new();
    // A step that leapt onto a plateau has left better places behind it.
    for part in [0.0, 0.002, 0.02, 0.2] {
        let mut x = here.x.clone();
        nonlinear().for_each(|j| x[j] = start[j] + part * (here.x[j] - start[j]));
        places.push(x);
    }
    // A rate or a power near zero makes its term pass for another, as `exp(0 t)` does for a baseline.
    for j in nonlinear() {
        let reach = jacobian.reach(j);
        if reach.is_finite() && reach > 100.0 * here.x[j].abs() {
            for part in [-1.0, -0.1, 0.1, 1.0] {
                let mut x = here.x.clone();
                x[j] += part * reach;
                places.push(x);
            }
        }
    }

    places.dedup();
    let mut least = (1.0 - 1e-6) * here.f - 100.0 * jacobian.rounding * here.f.sqrt();
    let mut lowest = None;
    for mut x in places {
        if let Some(bounds) = evaluator.bounds() {
            bounds.clamp(&mut x);
        }
        let mut trial = Trial { x, ..here.clone() };
        trial.evaluate(evaluator);
        linear.refit(evaluator, jacobian, &mut trial);
        if trial.f < least {
            (least, lowest) = (trial.f, Some(trial));
        }
    }
    lowest
}
