//! A million points give a small file that still shows every outlier.

use docbuild::figure::prelude::*;

use crate::gallery::noise;
use crate::{drawn, in_frame};

const COUNT: usize = 1_000_000;

/// Noise in a narrow strip, but for one spike each way.
fn spiky() -> Vec<f64> {
    let mut ys: Vec<f64> = noise(1).take(COUNT).collect();
    (ys[123_457], ys[765_431]) = (9.0, -8.0);
    ys
}

fn assert_small_with_spikes(figure: Figure) {
    let svg = drawn(figure.y_range(-10, 10)).svg;
    assert!(svg.len() < 200_000, "{} bytes", svg.len());
    let points = in_frame(&svg).concat();
    for spike in [0.95, 0.1] {
        assert!(points.iter().any(|[_, y]| (y - spike).abs() < 0.005), "lost {spike}");
    }
}

#[test]
fn a_noisy_line() {
    assert_small_with_spikes(figure("").line("", 0..COUNT, spiky()));
}

#[test]
fn a_line_that_doubles_back() {
    let xs = noise(2).zip(0..COUNT).map(|(jitter, i)| i as f64 + 2e4 * jitter);
    assert_small_with_spikes(figure("").line("", xs, spiky()));
}

#[test]
fn a_line_full_of_breaks() {
    let xs = (0..COUNT).map(|i| if i % 3 == 0 { f64::NAN } else { i as f64 });
    assert_small_with_spikes(figure("").line("", xs, spiky()));
}

#[test]
fn a_dense_scatter() {
    assert_small_with_spikes(figure("").scatter("", noise(2).take(COUNT), spiky()));
}
