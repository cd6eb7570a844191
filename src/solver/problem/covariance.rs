//! How well the data determine the parameters of a fit.

use super::bounds::range;
use super::{Evaluator, Jacobian, Order};
use crate::solver::vector::{dot, norm};

/// Jacobi's method needs fewer than ten; the cap only rules out a hang.
const MAX_SWEEPS: usize = 60;

/// `s² (JᵀJ)⁻¹` row by row, from the singular values of `J` with its columns scaled to length 1.
pub fn estimate(evaluator: &mut Evaluator, x: &[f64], count: usize) -> Vec<f64> {
    let n = x.len();
    let mut residuals = vec![0.0; count];
    evaluator.residuals(x, &mut residuals);
    let mut jacobian = Jacobian::new(count, n);
    jacobian.update(evaluator, x, &residuals, Order::Central);
    jacobian.allow_for_noise(evaluator, x, &residuals);
    let Jacobian { norms, tolerance, .. } = &jacobian;
    if !(norm(&residuals) + norm(norms)).is_finite() {
        return vec![f64::NAN; n * n];
    }

    let mut columns: Vec<Vec<f64>> = (jacobian.columns().zip(norms))
        .map(|(column, norm)| column.iter().map(|a| a / norm.max(f64::MIN_POSITIVE)).collect())
        .collect();
    let vectors = orthogonalise(&mut columns);
    let (seen, unseen): (Vec<_>, Vec<_>) = columns
        .iter()
        .map(|column| norm(column))
        .zip(vectors)
        .partition(|(value, _)| value > tolerance);
    let freedom = count.saturating_sub(seen.len());
    let deviation = norm(&residuals) / (freedom as f64).sqrt();

    // The errors of `J` turn the unseen directions a little, towards parameters with no part in them.
    let least = seen.iter().map(|(value, _)| *value).fold(1.0, f64::min);
    let stray = (10.0 * tolerance / least).min(1e-3);
    let is_fixed = |j| range(evaluator.bounds(), j).0 == range(evaluator.bounds(), j).1;
    let spreads: Vec<Option<Vec<f64>>> = (0..n)
        .map(|j| {
            if freedom == 0 || unseen.iter().any(|(_, vector)| vector[j].abs() > stray) {
                return None;
            }
            Some(
                seen.iter()
                    .map(|(value, vector)| deviation / norms[j] * vector[j] / value)
                    .collect(),
            )
        })
        .collect();
    let entry = |i: usize, j: usize| match (&spreads[i], &spreads[j]) {
        _ if is_fixed(i) || is_fixed(j) => 0.0,
        (Some(a), Some(b)) => dot(a, b),
        _ if i == j => f64::INFINITY,
        _ => f64::NAN,
    };
    (0..n * n).map(|k| entry(k / n, k % n)).collect()
}

/// Rotates pairs of columns until all are orthogonal (Hestenes, 1958). Their lengths are then the
/// singular values, and the result holds the right singular vectors.
fn orthogonalise(columns: &mut [Vec<f64>]) -> Vec<Vec<f64>> {
    let n = columns.len();
    let mut vectors: Vec<Vec<f64>> =
        (0..n).map(|i| (0..n).map(|j| f64::from(i == j)).collect()).collect();
    for _ in 0..MAX_SWEEPS {
        let mut is_done = true;
        for (i, j) in (0..n).flat_map(|j| (0..j).map(move |i| (i, j))) {
            let (a, b) = (&columns[i], &columns[j]);
            let (aa, bb, ab) = (dot(a, a), dot(b, b), dot(a, b));
            if ab.abs() <= 1e-14 * (aa * bb).sqrt() || aa.min(bb) < 1e-32 {
                continue;
            }
            is_done = false;
            let cot = (bb - aa) / (2.0 * ab);
            let tan = cot.signum() / (cot.abs() + norm(&[1.0, cot]));
            let cos = norm(&[1.0, tan]).recip();
            for matrix in [&mut *columns, &mut vectors] {
                let (before, after) = matrix.split_at_mut(j);
                for (a, b) in before[i].iter_mut().zip(&mut after[0]) {
                    (*a, *b) = (cos * (*a - tan * *b), cos * (*b + tan * *a));
                }
            }
        }
        if is_done {
            break;
        }
    }
    vectors
}
