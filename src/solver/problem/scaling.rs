//! A problem in the variables `z[i] = x[i] / scales[i]`, by the chain rule.

use super::bounds::Bounds;
use super::definition::{LossGradientFn, Objective, Problem, VectorFn};

pub fn scaled<'a>(problem: &'a Problem, scales: &'a [f64]) -> Problem<'a> {
    let x = move |z: &[f64]| {
        let mut x = z.to_vec();
        unscale(problem, &mut x, scales);
        x
    };
    let divided = |x: &[f64]| x.iter().zip(scales).map(|(x, scale)| x / scale).collect();
    let derivative = |inner: &'a Option<VectorFn>, chain_rule: fn(&mut [f64], &[f64])| {
        inner.as_ref().map(|inner| -> VectorFn {
            Box::new(move |z, out| {
                inner(&x(z), out);
                chain_rule(out, scales);
            })
        })
    };
    let objective = match &problem.objective {
        Objective::Plain(f) => Objective::Plain(Box::new(move |z| f(&x(z)))),
        Objective::Squares { count, residuals, jacobian } => Objective::Squares {
            count: *count,
            residuals: Box::new(move |z, out| residuals(&x(z), out)),
            jacobian: derivative(jacobian, scale_rows),
        },
        Objective::Mean { count, loss, gradient } => Objective::Mean {
            count: *count,
            loss: Box::new(move |z, samples| loss(&x(z), samples)),
            gradient: gradient.as_ref().map(|gradient| -> LossGradientFn {
                Box::new(move |z, sample, out| {
                    gradient(&x(z), sample, out);
                    scale_rows(out, scales);
                })
            }),
        },
    };
    Problem {
        objective,
        gradient: derivative(&problem.gradient, scale_rows),
        hessian: derivative(&problem.hessian, scale_both_sides),
        dimension: problem.dimension,
        bounds: (problem.bounds.as_ref())
            .map(|bounds| Bounds { lows: divided(&bounds.lows), highs: divided(&bounds.highs) }),
    }
}

/// Turns `z` into `x`, which rounding must not take past a bound.
pub fn unscale(problem: &Problem, z: &mut [f64], scales: &[f64]) {
    scale_rows(z, scales);
    if let Some(bounds) = &problem.bounds {
        bounds.clamp(z);
    }
}

/// Multiplies a vector, or each row of a matrix, by `scales` entry by entry.
fn scale_rows(rows: &mut [f64], scales: &[f64]) {
    rows.iter_mut().zip(scales.iter().cycle()).for_each(|(entry, scale)| *entry *= scale);
}

/// Turns `M` into `S M S`, where `S` is the diagonal matrix of `scales`.
pub fn scale_both_sides(matrix: &mut [f64], scales: &[f64]) {
    let n = scales.len();
    matrix.iter_mut().enumerate().for_each(|(k, entry)| *entry *= scales[k / n] * scales[k % n]);
}
