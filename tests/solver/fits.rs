//! `LevenbergMarquardt` at its defaults, and the uncertainty of what it finds.

use docbuild::maths::{exp, ln, powf, sin};
use docbuild::solver::*;

use crate::nist::{Dataset, datasets, worst_error};
use crate::{assert_at, assert_near};

pub fn fit(problem: &Problem, start: &[f64]) -> Run {
    LevenbergMarquardt::new().minimize(problem, start)
}

#[track_caller]
pub fn assert_fits(problem: &Problem, start: &[f64], wanted: &[f64]) {
    let run = fit(problem, start);
    assert!(run.converged() && worst_error(&run.x, wanted) <= 1e-6, "from {start:?}: {run:?}");
}

/// The residuals `miss(x, t)` at t = 0, 1, … 11.
pub fn curve<'a>(miss: impl Fn(&[f64], f64) -> f64 + 'a) -> Problem<'a> {
    Problem::least_squares(12, move |x, r| (0..12).for_each(|i| r[i] = miss(x, i as f64)))
}

fn times(x: &[f64], units: &[f64]) -> Vec<f64> {
    x.iter().zip(units).map(|(x, unit)| x * unit).collect()
}

fn in_units<'a>(data: &'a Dataset, units: &'a [f64], residual_unit: f64) -> Problem<'a> {
    Problem::least_squares(data.y.len(), move |x, r| {
        data.residuals(&Vec::from_iter(x.iter().zip(units).map(|(x, unit)| x / unit)), r);
        r.iter_mut().for_each(|r| *r *= residual_unit);
    })
}

#[test]
fn every_nist_fit_has_the_certified_digits_in_any_units() {
    let mut rng = Rng::new(1);
    let mut failures = Vec::new();
    for data in datasets() {
        for (decades, residual_unit) in [(0.0, 1.0), (9.0, 3e-11), (9.0, 7e8), (40.0, 1e-30)] {
            let unit = |_| powf(10.0, decades * rng.range(-1.0, 1.0));
            let units: Vec<f64> = data.certified.iter().map(unit).collect();
            let problem = in_units(&data, &units, residual_unit);
            for start in &data.starts {
                let run = fit(&problem, &times(start, &units));
                let error = worst_error(&run.x, &times(&data.certified, &units));
                let errors = problem.standard_errors(&run.x);
                let spread = worst_error(&errors, &times(&data.standard_errors, &units));
                // Lanczos1's residuals are 1e-13, so rounding its data to doubles alone costs 4e-4.
                let allowed = if data.name == "Lanczos1" { 1e-2 } else { 1e-4 };
                if !run.converged() || error > 1e-6 || spread > allowed {
                    failures.push(format!("{} {error:e} {spread:e} {run:?}", data.name));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn singular_and_badly_scaled_problems_need_no_jacobian() {
    type Residuals = fn(&[f64], &mut [f64]);
    let cases: [(usize, Residuals, &[f64], f64); 4] = [
        // Freudenstein and Roth's, and Jennrich and Sampson's: `J` is singular at the minimum.
        (
            2,
            |x, r| {
                r.copy_from_slice(&[
                    -13.0 + x[0] + ((5.0 - x[1]) * x[1] - 2.0) * x[1],
                    -29.0 + x[0] + ((x[1] + 1.0) * x[1] - 14.0) * x[1],
                ])
            },
            &[0.5, -2.0],
            48.98425367924,
        ),
        (
            10,
            |x, r| {
                (1..=10).for_each(|i| {
                    r[i - 1] = (2 + 2 * i) as f64 - exp(i as f64 * x[0]) - exp(i as f64 * x[1])
                })
            },
            &[0.3, 0.4],
            124.3621823556,
        ),
        // Powell's singular function, and Brown's badly scaled one.
        (
            4,
            |x, r| {
                r.copy_from_slice(&[
                    x[0] + 10.0 * x[1],
                    x[2] - x[3],
                    powf(x[1] - 2.0 * x[2], 2.0),
                    powf(x[0] - x[3], 2.0),
                ])
            },
            &[3.0, -1.0, 0.0, 1.0],
            0.0,
        ),
        (
            3,
            |x, r| r.copy_from_slice(&[x[0] - 1e6, x[1] - 2e-6, x[0] * x[1] - 2.0]),
            &[1.0, 1.0],
            0.0,
        ),
    ];
    for (count, residuals, start, least) in cases {
        let run = fit(&Problem::least_squares(count, residuals), start);
        assert!(run.converged() && (run.f - least).abs() <= 1e-11 * least + 1e-18, "{run:?}");
    }
}

#[test]
fn parameters_may_start_at_zero_or_near_it_in_any_units() {
    for unit in [1e-15, 1e-6, 1.0, 1e6, 1e15] {
        let decay = curve(|x, t| x[0] / unit * exp(-x[1] / unit * t) - 3.0 * exp(-0.4 * t));
        for start in [[0.0, 0.0], [unit, 0.0], [0.0, unit], [1e-12 * unit, 1e-12 * unit]] {
            assert_fits(&decay, &start, &[3.0 * unit, 0.4 * unit]);
        }
    }
}

#[test]
fn parameters_may_end_at_zero() {
    for unit in [1e-12, 1.0, 1e12] {
        for noise in [0.0, 0.1] {
            // The noise is symmetric about the middle, so the slope is zero.
            let wobble = |t: f64| if (3.0..9.0).contains(&t) { noise } else { -noise };
            let level = curve(|x, t| x[0] * exp(x[1] / unit * (t - 5.5)) - 2.0 - wobble(t));
            for slope in [0.0, 0.1 * unit] {
                let run = fit(&level, &[1.0, slope]);
                assert!(run.converged(), "{run:?}");
                assert_at(&[run.x[0], run.x[1] / unit], &[2.0, 0.0], 1e-8);
                let wanted = noise * (1.2f64 / 143.0).sqrt() / 2.0;
                assert_near(level.standard_errors(&run.x)[1] / unit, wanted, 1e-7);
            }
        }
        for miss in [|x: f64| exp(x) - 1.0, |x| x * x, |x| x * x + 1.0] {
            let run =
                fit(&Problem::least_squares(1, |x, r| r[0] = miss(x[0] / unit)), &[0.7 * unit]);
            assert!(run.converged() && run.x[0].abs() < 1e-6 * unit, "{run:?}");
        }
    }
}

#[test]
fn a_narrow_peak_far_from_the_origin_is_found() {
    for origin in [1e3, 1e6, 1.7e9] {
        let peak = |x: &[f64], t: f64| x[0] * exp(-powf((origin + t - x[1]) / x[2], 2.0));
        let problem = curve(|x, t| peak(x, t) - peak(&[2.0, origin + 5.25, 1.5], t));
        let run = fit(&problem, &[1.0, origin + 4.5, 2.0]);
        assert!(run.converged(), "{run:?}");
        assert_at(&run.x, &[2.0, origin + 5.25, 1.5], 1e-5);
    }
}

#[test]
fn a_fit_backs_away_from_nan_and_may_start_beside_it() {
    let logarithm = curve(|x, t| ln(x[0] + t) - ln(1e-3 + t));
    assert_fits(&logarithm, &[50.0], &[1e-3]);
    let root = curve(|x, t| (1.0 - x[0]).sqrt() * t - 0.5 * t);
    assert_fits(&root, &[1.0], &[0.75]);
    let walled = curve(|x, _| if x[0] > 1.0 { f64::NAN } else { x[0] - 2.0 });
    assert_eq!(fit(&walled, &[0.5]).stop, Stop::NotANumber);
    assert_eq!(fit(&walled, &[1.5]).stop, Stop::NotANumber);
    assert!(walled.standard_errors(&[1.5])[0].is_nan());
}

#[test]
fn a_plateau_or_a_slope_without_end_is_not_called_converged() {
    let rise = curve(|x, t| x[0] * (1.0 - exp(-x[1] * t)) - 3.0 * (1.0 - exp(-0.4 * t)));
    let line = curve(|x, t| x[0] * (1.0 - exp(-x[1] * t)) - t - 0.01 * t * t)
        .bounds(&[0.0; 2], &[f64::INFINITY; 2]);
    let far_peak = curve(|x, t| x[0] * exp(-(t - x[1]) * (t - x[1])) - 1.0);
    let endless = curve(|x, _| 1.0 + 1.0 / x[0]).bounds(&[1.0], &[f64::INFINITY]);
    let runs = [
        fit(&rise, &[1.0, 900.0]),
        fit(&line, &[1.0, 1.0]),
        fit(&far_peak, &[1.0, 500.0]),
        fit(&endless, &[1.0]),
    ];
    for (run, is_right) in runs.iter().zip([runs[0].f < 1e-20, false, false, false]) {
        assert_eq!(run.converged(), is_right, "{run:?}");
    }
}

#[test]
fn noise_in_the_model_is_not_mistaken_for_arrival() {
    let miss =
        |x: &[f64], t: f64| x[0] * exp(-x[1] * t) - 3.0 * exp(-0.2 * t) - 0.02 * sin(3.0 * t);
    let best = fit(&curve(miss), &[1.0, 1.0]).x;
    for k in 0..40 {
        let size = powf(10.0, -11.0 + 0.1 * f64::from(k));
        let noisy = curve(|x, t| miss(x, t) + size * sin(1e13 * (x[0] + x[1]) * (t + 1.0)));
        let run = fit(&noisy, &[1.0, 1.0]);
        assert!(!run.converged() || worst_error(&run.x, &best) < 1e-5, "{size} {run:?}");
    }
}

#[test]
fn the_authors_grad_tol_decides() {
    let problem = curve(|x, t| x[0] * exp(-x[1] * t) - 3.0 * exp(-0.4 * t) - 0.1 * sin(t));
    for tol in [1e-1, 1e-4, 1e-9] {
        let run = LevenbergMarquardt::new().grad_tol(tol).minimize(&problem, &[1.0, 1.0]);
        assert_eq!(run.stop, Stop::SmallGradient);
        assert_eq!(run.path.iter().filter(|point| point.grad_norm <= tol).count(), 1);
    }
    assert!(!LevenbergMarquardt::new().grad_tol(1e-30).minimize(&problem, &[1.0, 1.0]).converged());
}

#[test]
fn more_damping_shortens_the_first_step() {
    let problem = curve(|x, t| x[0] * t - t);
    for damping in [1e-3, 1.0, 9.0] {
        let run = LevenbergMarquardt::new().damping(damping).minimize(&problem, &[2.0]);
        assert_near(run.path[1].step_length, 1.0 / (1.0 + damping), 1e-6);
    }
}

#[test]
fn a_straight_line_has_the_textbook_covariance() {
    let line = curve(|x, t| x[0] + x[1] * t - sin(t));
    let run = fit(&line, &[0.0, 0.0]);
    // Σ1 = 12, Σt = 66 and Σt² = 506.
    let wanted = [506.0, -66.0, -66.0, 12.0].map(|entry| run.f / 10.0 * entry / 1716.0);
    assert!(worst_error(line.covariance(&run.x).as_slice(), &wanted) < 1e-8);
}

#[test]
fn only_what_the_data_do_not_determine_has_an_infinite_error() {
    let data = |t: f64| 3.0 * exp(-0.4 * t) + 0.05 * sin(3.0 * t);
    let plain = curve(|x, t| x[0] * exp(-x[1] * t) - data(t));
    let best = fit(&plain, &[1.0, 1.0]).x;
    let amplitudes: [fn(&[f64]) -> f64; 3] =
        [|x| x[0] * x[2], |x| x[0] + 1e3 * x[2], |x| x[0] * exp(x[2])];
    for amplitude in amplitudes {
        let redundant = curve(|x, t| amplitude(x) * exp(-x[1] * t) - data(t));
        let run = fit(&redundant, &[1.0, 1.0, 0.01, 7.0]);
        assert!(
            run.converged() && worst_error(&[amplitude(&run.x), run.x[1]], &best) < 1e-6,
            "{run:?}"
        );
        let errors = redundant.standard_errors(&run.x);
        assert_eq!([errors[0], errors[2], errors[3]], [f64::INFINITY; 3]);
        assert_near(errors[1] / plain.standard_errors(&best)[1], 1.0, 1e-5);
        assert!(redundant.covariance(&run.x)[(0, 1)].is_nan());
    }
    let no_freedom = Problem::least_squares(1, |x, r| r[0] = x[0] - 1.0);
    assert_eq!(no_freedom.standard_errors(&[1.0]), [f64::INFINITY]);

    let fixed = curve(|x, t| x[0] * x[2] * exp(-x[1] * t) - data(t))
        .bounds(&[0.0, 0.0, 1.0], &[9.0, 9.0, 1.0]);
    let errors = fixed.standard_errors(&[best[0], best[1], 1.0]);
    assert!(errors[2] == 0.0 && worst_error(&errors[..2], &plain.standard_errors(&best)) < 1e-8);
}
