//! Fits with a curved valley, a degenerate start, or a model that has few digits.

use docbuild::maths::{exp, powf, sin};
use docbuild::solver::*;

use crate::fits::{assert_fits, curve, fit};
use crate::nist::{datasets, worst_error};

fn decay(x: &[f64], t: f64) -> f64 {
    x[0] * exp(-x[1] * t) + x[2]
}

#[test]
fn a_small_decay_on_a_large_baseline_is_found_from_zero() {
    let wanted = [100.0, 0.5, 1e6];
    let problem = curve(|x, t| decay(x, t) - decay(&wanted, t));
    for amplitude in [0.0, 60.0] {
        for rate in [0.0, 0.3, 1.2] {
            for baseline in [0.0, 7e5, 1.5e6] {
                assert_fits(&problem, &[amplitude, rate, baseline], &wanted);
            }
        }
    }
}

#[test]
fn a_fit_that_leaps_onto_a_plateau_comes_back() {
    let hill = |x: &[f64], t: f64| x[3] + x[0] / (1.0 + powf(x[1] / powf(3.0, t), x[2]));
    let wanted = [90.0, 300.0, 1.3, 5.0];
    let problem =
        curve(|x, t| hill(x, t) - hill(&wanted, t)).bounds(&[0.0; 4], &[f64::INFINITY; 4]);
    for midpoint in [70.0, 150.0, 600.0, 1200.0] {
        for baseline in [2.0, 12.0] {
            assert_fits(&problem, &[0.0, midpoint, 1.0, baseline], &wanted);
        }
    }
}

#[test]
fn a_valley_that_an_amplitude_bends_is_followed_quickly() {
    let data = datasets().into_iter().find(|data| data.name == "MGH10").unwrap();
    let problem = Problem::least_squares(data.y.len(), |x, r| data.residuals(x, r));
    let run = fit(&problem, &data.starts[0]);
    assert!(run.converged() && run.f_evals < 800, "{run:?}");
}

#[test]
fn a_narrow_line_at_a_high_frequency_has_six_digits_of_its_width() {
    let line = |x: &[f64], offset: f64| x[0] / (1.0 + powf(offset / x[2], 2.0));
    for pitch in 1..=8 {
        let data = |t: f64| line(&[2.0, 0.0, 1.5], t - 5.25) + 0.2 * sin(f64::from(pitch) * t);
        let near = fit(&curve(|x, t| line(x, t - x[1]) - data(t)), &[1.0, 4.5, 2.0]).x;
        for origin in [1e4, 1e5, 1e6, 3e6, 1e7] {
            let far = curve(|x, t| line(x, origin + t - x[1]) - data(t));
            assert_fits(&far, &[1.0, origin + 4.5, 2.0], &[near[0], origin + near[1], near[2]]);
        }
    }
}

#[test]
fn a_pulse_at_a_date_is_found_from_an_amplitude_of_zero() {
    let pulse = |x: &[f64], t: f64| x[0] * exp(-powf((59000.0 + 0.002 * t - x[1]) / x[2], 2.0));
    let wanted = [3.0, 59000.011, 0.004];
    let problem = curve(|x, t| pulse(x, t) - pulse(&wanted, t));
    assert_fits(&problem, &[0.0, 59000.009, 0.005], &wanted);
}

#[test]
fn the_date_of_a_pulse_has_its_standard_error_in_any_units() {
    let pulse = |height: f64, offset: f64| height / powf(1.0 + offset * offset / 4.0, 2.0);
    let data = |t: f64| pulse(3.0, t - 5.25) + 0.05 * sin(3.0 * t);
    let near = curve(|x, t| pulse(x[0], t - x[1]) - data(t));
    let best = fit(&near, &[1.0, 5.0]).x;
    for unit in [1.0, 0.3, 7e-5, 86400.0] {
        let far = curve(|x, t| pulse(x[0], 8e7 + t - x[1] / unit) - data(t));
        let errors = far.standard_errors(&[best[0], (8e7 + best[1]) * unit]);
        let error = worst_error(&[errors[0], errors[1] / unit], &near.standard_errors(&best));
        assert!(error < 1e-4, "{unit} {error}");
    }
}

#[test]
fn a_cubic_far_from_the_origin_has_six_digits() {
    let cubic = |x: &[f64], t: f64| x[0] + t * (x[1] + t * (x[2] + t * x[3]));
    let wanted = [30.0, -0.1, 4e-4, -3e-7];
    // A fourth difference is orthogonal to every cubic, so it leaves the best one as it is.
    for first in 0..8 {
        let wobble = |t: f64| [1.0, -4.0, 6.0, -4.0, 1.0].get((t as usize).wrapping_sub(first));
        let data = |t: f64| cubic(&wanted, 270.0 + 6.0 * t) + wobble(t).unwrap_or(&0.0);
        assert_fits(
            &curve(|x, t| cubic(x, 270.0 + 6.0 * t) - data(t)),
            &[1.0, 0.0, 0.0, 0.0],
            &wanted,
        );
    }
}

#[test]
fn a_model_with_few_digits_converges_as_far_as_they_allow() {
    let models: [fn(&[f64], f64) -> f64; 4] = [
        |x, t| f64::from(decay(x, t) as f32),
        |x, t| f64::from(x[0] as f32 * exp(f64::from(-x[1] as f32) * t) as f32 + x[2] as f32),
        |x, t| (decay(x, t) + 1e8) - 1e8,
        |x, t| decay(x, t) * (1.0 + 1e-8 * sin(1e14 * (x[0] + x[1] + x[2]) * (t + 1.0))),
    ];
    let data = |t: f64| decay(&[3.0, 0.4, 1.0], t) + 0.05 * sin(3.0 * t);
    let exact = curve(|x, t| decay(x, t) - data(t));
    let best = fit(&exact, &[1.0; 3]).x;
    for model in models {
        let rough = curve(|x, t| model(x, t) - data(t));
        for start in [[1.0; 3], [5.0, 0.1, 0.0], [2.9, 0.45, 1.1]] {
            let run = fit(&rough, &start);
            assert!(run.converged() && worst_error(&run.x, &best) < 2e-5, "{run:?}");
            let errors = rough.standard_errors(&run.x);
            assert!(worst_error(&errors, &exact.standard_errors(&best)) < 1e-3, "{errors:?}");
        }
    }
}

#[test]
fn a_wrong_jacobian_is_not_taken_for_noise() {
    let problem = curve(|x, t| x[0] * t - sin(t) - t).jacobian(|_, out| out.fill(-1.0));
    assert_eq!(fit(&problem, &[3.0]).stop, Stop::LineSearchFailed);
}
