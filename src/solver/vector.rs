//! Arithmetic on slices, in an order that no processor or optimiser changes.

use super::require;

/// Long sums run in this many independent lanes, which the compiler can vectorise without
/// reordering anything.
const LANES: usize = 8;

/// The sum of `term(a[i], b[i])`.
#[inline(always)]
#[track_caller]
fn sum_pairs(a: &[f64], b: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    require::length("the second vector", b, a.len());
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sum = 0.0;
    if !a_blocks.is_empty() {
        let mut lanes = [0.0; LANES];
        for (a, b) in a_blocks.iter().zip(b_blocks) {
            for lane in 0..LANES {
                lanes[lane] += term(a[lane], b[lane]);
            }
        }
        sum = lanes.iter().sum();
    }
    a_rest.iter().zip(b_rest).fold(sum, |sum, (&a, &b)| sum + term(a, b))
}

/// The inner product `a·b`.
#[inline]
#[track_caller]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    sum_pairs(a, b, |a, b| a * b)
}

/// The 2-norm, right even where the squares overflow or underflow.
pub fn norm(a: &[f64]) -> f64 {
    let squared = dot(a, a);
    if squared.is_normal() || squared.is_nan() {
        return squared.sqrt();
    }
    let largest = largest_magnitude(a);
    if largest == 0.0 || largest.is_infinite() {
        return largest;
    }
    largest * sum_pairs(a, a, |a, _| (a / largest) * (a / largest)).sqrt()
}

/// The 2-norm of `a - b`.
#[track_caller]
pub fn distance(a: &[f64], b: &[f64]) -> f64 {
    sum_pairs(a, b, |a, b| (a - b) * (a - b)).sqrt()
}

pub fn largest_magnitude(a: &[f64]) -> f64 {
    a.iter().fold(0.0, |largest, a| a.abs().max(largest))
}

/// `out += factor * a`
pub fn add_scaled(out: &mut [f64], factor: f64, a: &[f64]) {
    out.iter_mut().zip(a).for_each(|(out, a)| *out += factor * a);
}

/// `out += factor * a`, then returns `out·b`. One pass over long vectors is faster than two.
pub fn add_scaled_then_dot(out: &mut [f64], factor: f64, a: &[f64], b: &[f64]) -> f64 {
    let (out_blocks, out_rest) = out.as_chunks_mut::<LANES>();
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    add_scaled(out_rest, factor, a_rest);
    let rest = dot(out_rest, b_rest);
    if out_blocks.is_empty() {
        return rest;
    }
    let mut lanes = [0.0; LANES];
    for ((out, a), b) in out_blocks.iter_mut().zip(a_blocks).zip(b_blocks) {
        for lane in 0..LANES {
            out[lane] += factor * a[lane];
            lanes[lane] += out[lane] * b[lane];
        }
    }
    lanes.iter().sum::<f64>() + rest
}

/// `out = a + factor * b`
pub fn set_sum(out: &mut [f64], a: &[f64], factor: f64, b: &[f64]) {
    out.iter_mut().zip(a).zip(b).for_each(|((out, a), b)| *out = a + factor * b);
}

/// `out = -a`
pub fn set_negated(out: &mut [f64], a: &[f64]) {
    out.iter_mut().zip(a).for_each(|(out, a)| *out = -a);
}

/// `out *= factor`
pub fn scale(out: &mut [f64], factor: f64) {
    out.iter_mut().for_each(|out| *out *= factor);
}
