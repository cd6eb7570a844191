//! The error in residuals that have fewer digits than an `f64`: those computed in `f32`, by an
//! adaptive integrator, or beside a large constant.

use super::Evaluator;
use super::bounds::range;
use crate::solver::vector::{add_scaled, dot};

const POINTS: usize = 8;

/// The length of the noise in the residuals near `x`, or 0 if none stands out from `rounding`.
///
/// Along a line, the higher differences of a smooth function die away, and those of noise level
/// out (Hamming, 1971; Moré and Wild, 2011).
pub fn measure(evaluator: &mut Evaluator, x: &[f64], residuals: &[f64], rounding: f64) -> f64 {
    // The first spacing is well above an `f32`'s. The second resolves a narrow peak far from zero.
    for spacing in [1e-4, 1e-7] {
        let wide = levels(walk(evaluator, x, residuals, spacing));
        let (slope, fourth, sixth) = (wide[0], wide[3], wide[5]);
        if sixth <= 3.0 * rounding {
            break;
        }
        // A kink or a sharp peak can look the same, but not on a closer view. There are two,
        // because even spacing can by chance hide a rounding.
        let mut persists =
            |part: f64| levels(walk(evaluator, x, residuals, part * spacing))[5] >= 0.2 * sixth;
        if sixth >= 0.4 * fourth && sixth <= 0.05 * slope && (persists(0.037) || persists(0.083)) {
            return sixth;
        }
    }
    0.0
}

/// The residuals at evenly spaced points, from `x` towards the side where the bounds leave room.
fn walk(evaluator: &mut Evaluator, x: &[f64], residuals: &[f64], spacing: f64) -> Vec<Vec<f64>> {
    let stride = |j: usize| {
        let (low, high) = range(evaluator.bounds(), j);
        let room = if high - x[j] >= x[j] - low { high - x[j] } else { low - x[j] };
        // Unequal parts, so that the changes do not cancel in a ratio or a difference.
        let stride = spacing * x[j].abs() * (1.0 + (0.618 * j as f64).fract());
        stride.min(room.abs() / (2 * POINTS) as f64).copysign(room)
    };
    let strides: Vec<f64> = (0..x.len()).map(stride).collect();
    let mut rows = vec![residuals.to_vec()];
    for k in 1..POINTS {
        let (mut point, mut row) = (x.to_vec(), vec![0.0; residuals.len()]);
        add_scaled(&mut point, k as f64, &strides);
        evaluator.residuals(&point, &mut row);
        rows.push(row);
    }
    rows
}

/// For each order of difference from the first, the noise that alone would explain it.
fn levels(mut rows: Vec<Vec<f64>>) -> Vec<f64> {
    let (mut levels, mut gain) = (Vec::new(), 1.0);
    for order in 1..rows.len() {
        for i in 1..rows.len() {
            let (before, after) = rows.split_at_mut(i);
            add_scaled(&mut before[i - 1], -1.0, &after[0]);
        }
        rows.pop();
        // Differences of order k multiply a variance by (2k)! / (k!)².
        gain *= 4.0 - 2.0 / order as f64;
        let squares: f64 = rows.iter().map(|row| dot(row, row)).sum();
        levels.push((squares / rows.len() as f64 / gain).sqrt());
    }
    levels
}
