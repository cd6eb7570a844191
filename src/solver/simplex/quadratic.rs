//! The quadratic through a simplex's vertices and the midpoints of its edges, as in the appendix of
//! Nelder and Mead (1965). Where f is smooth, its minimum saves many reflections.

use super::vertex::{Vertex, between};
use crate::solver::matrix::eigenpairs;
use crate::solver::problem::Evaluator;
use crate::solver::vector::{add_scaled, dot, norm, scale};

/// A step this short, in edges of the simplex, leaves the minimum at the best vertex.
const SHORTEST_STEP: f64 = 0.01;

/// The quadratic is not believed further than this many edges away.
const LONGEST_STEP: f64 = 100.0;

/// A principal axis of the quadratic, which along it is `slope t + curvature t² / 2`. A unit of `t`
/// is about an edge of the simplex.
struct Axis {
    direction: Vec<f64>,
    slope: f64,
    curvature: f64,
}

/// What came of a step towards the quadratic's minimum.
pub struct Leap {
    /// The lowest point that was seen.
    pub lowest: Vertex,
    /// If f behaved as the quadratic said, the edges of a simplex that suits it there.
    pub edges: Option<Vec<Vec<f64>>>,
}

/// Whether f is a parabola, and not a line or a kink, along two of the edges. That takes four
/// evaluations at most, where the quadratic takes one for each edge.
pub fn is_plausible(evaluator: &mut Evaluator, vertices: &[Vertex]) -> bool {
    let Some((to, others)) = vertices.split_last() else { return false };
    others.iter().take(2).all(|from| {
        let [a, b] = [1.0, 2.0].map(|k| Vertex::at(evaluator, between(&from.x, &to.x, k / 3.0)).f);
        let (near, far) = (from.f - 2.0 * a + b, a - 2.0 * b + to.f);
        let bend = near + far;
        bend > 0.05 * (to.f - from.f) && (near - far).abs() < 0.05 * bend
    })
}

/// `vertices` has the best first.
pub fn leap(evaluator: &mut Evaluator, vertices: &[Vertex]) -> Leap {
    let best = &vertices[0];
    let mut lowest = best.clone();
    let mut value = |x: Vec<f64>| {
        let vertex = Vertex::at(evaluator, x);
        let f = vertex.f;
        if f < lowest.f {
            lowest = vertex;
        }
        f
    };
    let edges = axes(vertices, &mut value).and_then(|axes| {
        let drop = descend(&axes, best, &mut value)?;
        // Each edge raises f by a small part of that drop, so the next quadratic is more exact.
        let edge = |mut axis: Axis| {
            let length = (0.02 * drop / axis.curvature).sqrt();
            scale(&mut axis.direction, length.clamp(0.003, 2.0));
            axis.direction
        };
        Some(axes.into_iter().map(edge).collect())
    });
    Leap { lowest, edges }
}

/// A curvature that is not positive is made so, which turns the step downhill.
fn axes(vertices: &[Vertex], value: &mut dyn FnMut(Vec<f64>) -> f64) -> Option<Vec<Axis>> {
    let (best, others) = vertices.split_first()?;
    let n = others.len();
    let mut rise_between = |a: &Vertex, b: &Vertex| value(between(&a.x, &b.x, 0.5)) - best.f;
    let halfway: Vec<f64> = others.iter().map(|other| rise_between(best, other)).collect();
    let (mut gradient, mut hessian) = (vec![0.0; n], vec![0.0; n * n]);
    for i in 0..n {
        let rise = others[i].f - best.f;
        gradient[i] = 4.0 * halfway[i] - rise;
        hessian[i * n + i] = 4.0 * (rise - 2.0 * halfway[i]);
        for j in 0..i {
            let entry = 4.0 * (rise_between(&others[i], &others[j]) - halfway[i] - halfway[j]);
            (hessian[i * n + j], hessian[j * n + i]) = (entry, entry);
        }
    }

    let pairs = eigenpairs(&hessian)?;
    let least = 1e-12 * pairs.iter().map(|pair| pair.value.abs()).fold(0.0, f64::max);
    if !least.is_normal() {
        return None;
    }
    let axes = pairs.iter().map(|pair| {
        let mut direction = vec![0.0; best.x.len()];
        for (other, weight) in others.iter().zip(&pair.vector) {
            let offsets = other.x.iter().zip(&best.x).map(|(to, from)| to - from);
            direction.iter_mut().zip(offsets).for_each(|(sum, offset)| *sum += weight * offset);
        }
        let (slope, curvature) = (dot(&gradient, &pair.vector), pair.value.abs().max(least));
        Axis { direction, slope, curvature }
    });
    Some(axes.collect())
}

/// Searches along Newton's step, and returns the drop in f if it bears the quadratic out.
fn descend(axes: &[Axis], from: &Vertex, value: &mut dyn FnMut(Vec<f64>) -> f64) -> Option<f64> {
    let steps: Vec<f64> = axes.iter().map(|axis| -axis.slope / axis.curvature).collect();
    let (mut end, mut promise) = (from.x.clone(), 0.0);
    for (axis, &step) in axes.iter().zip(&steps) {
        add_scaled(&mut end, step, &axis.direction);
        promise -= 0.5 * axis.slope * step;
    }
    let mut drop_at = |t: f64| from.f - value(between(&from.x, &end, t));
    let length = norm(&steps);
    if length <= SHORTEST_STEP {
        // Rounding may hide so small a drop.
        return Some(drop_at(1.0).max(0.0));
    }
    let mut t = (LONGEST_STEP / length).min(1.0);
    for _ in 0..3 {
        let (mut drop, expected) = (drop_at(t), promise * t * (2.0 - t));
        if drop > 0.3 * expected {
            // Where the curvature falls off, the minimum is further than the quadratic says.
            let mut is_short = drop > 1.1 * expected;
            while is_short && t < 100.0 {
                t *= 2.0;
                let further = drop_at(t);
                (is_short, drop) = (further > drop, drop.max(further));
            }
            return drop.is_finite().then_some(drop);
        }
        t *= 0.35;
        if t * length < 1.0 {
            break;
        }
    }
    None
}
