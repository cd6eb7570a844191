//! Three methods find the minimum within bounds, and nothing calls the function outside them.

use docbuild::maths::exp;
use docbuild::solver::*;

use crate::nist::{datasets, worst_error};
use crate::{all_searches, assert_at};

fn methods() -> [Box<dyn Method>; 3] {
    [Box::new(LevenbergMarquardt::new()), Box::new(Lbfgs::new()), Box::new(NelderMead::new())]
}

/// A least-squares problem that panics if it is called outside its bounds.
fn guarded<'a>(
    count: usize,
    lows: &'a [f64],
    highs: &'a [f64],
    residuals: impl Fn(&[f64], &mut [f64]) + 'a,
) -> Problem<'a> {
    let problem = Problem::least_squares(count, move |x, r| {
        assert!((0..x.len()).all(|j| lows[j] <= x[j] && x[j] <= highs[j]), "called at {x:?}");
        residuals(x, r);
    });
    problem.bounds(lows, highs)
}

fn rosenbrock(x: &[f64], r: &mut [f64]) {
    r.copy_from_slice(&[1.0 - x[0], 10.0 * (x[1] - x[0] * x[0])]);
}

#[test]
fn active_idle_equal_and_narrow_bounds_are_honoured_from_any_start() {
    const INF: f64 = f64::INFINITY;
    let cases = [
        ([-INF, -INF], [0.5, INF], [0.5, 0.25]),
        ([1.5, -INF], [INF, INF], [1.5, 2.25]),
        ([-2.0, -2.0], [2.0, 2.0], [1.0, 1.0]),
        ([0.0, 0.0], [1.0, 1.0], [1.0, 1.0]),
        ([2.0, -1.0], [3.0, 3.0], [2.0, 3.0]),
        ([0.3, -INF], [0.3, INF], [0.3, 0.09]),
        ([0.3, -5.0], [0.3 + 1e-9, 5.0], [0.3, 0.09]),
        ([-3.0, -1.0], [0.0, 1.0], [0.0, 0.0]),
        ([0.3, 0.7], [0.3, 0.7], [0.3, 0.7]),
    ];
    for (lows, highs, wanted) in &cases {
        let problem = guarded(2, lows, highs, rosenbrock);
        for method in methods() {
            for start in [[-1.2, 1.0], [0.0, 0.0], [5.0, 5.0]] {
                let run = method.minimize(&problem, &start);
                assert!(
                    run.converged() && distance(&run.x, wanted) < 1e-5,
                    "{lows:?} {start:?} {run:?}"
                );
            }
        }
        assert!(problem.check_gradient(wanted).estimated.iter().all(|g| g.is_finite()));
        assert!(problem.hessian_at(wanted).iter().all(|h| h.is_finite()));
        problem.covariance(wanted);
        let run = Lbfgs::new().minimize_scaled(&problem, &[0.0, 0.0], &[0.7, 0.11]);
        assert_at(&run.x, wanted, 1e-4);
    }
}

#[test]
fn every_line_search_stays_within_bounds() {
    let problem = guarded(2, &[-2.0, 0.0], &[0.5, 2.0], rosenbrock);
    for search in all_searches() {
        let run = Lbfgs::new().line_search(search).minimize(&problem, &[-1.2, 1.0]);
        assert_at(&run.x, &[0.5, 0.25], 1e-5);
    }
}

#[test]
fn random_convex_problems_end_where_no_feasible_slope_is_left() {
    let mut rng = Rng::new(3);
    for n in (1..=8).cycle().take(64) {
        let rows = rng.points(n + 3, &vec![(-1.0, 1.0); n + 1]);
        let [lows, highs, start] = [(-1.0, 0.0), (0.0, 1.0), (-1.0, 1.0)]
            .map(|range| rng.points(1, &vec![range; n]).remove(0));
        let problem = guarded(n + 3, &lows, &highs, |x, r| {
            r.iter_mut().zip(&rows).for_each(|(r, row)| *r = dot(&row[..n], x) - 2.0 * row[n]);
        });
        for method in methods() {
            let run = method.minimize(&problem, &start);
            let gradient = problem.gradient_at(&run.x);
            let moved: Vec<f64> =
                (0..n).map(|j| (run.x[j] - gradient[j]).clamp(lows[j], highs[j])).collect();
            assert!(run.converged() && distance(&moved, &run.x) < 1e-5, "{run:?}");
        }
    }
}

#[test]
fn lbfgs_finds_many_bounds_in_few_steps() {
    for (n, most) in [(12, 12), (300, 40)] {
        let mut rng = Rng::new(8);
        let centre = rng.points(1, &vec![(-2.0, 2.0); n]).remove(0);
        let pull = |x: &[f64], i: usize| 0.1 * (x[i] - 4.0 * centre[i]);
        let problem = Problem::new(|x| {
            let springs: f64 =
                x.windows(2).map(|pair| (pair[1] - pair[0]) * (pair[1] - pair[0])).sum();
            0.5 * springs + (0..n).map(|i| 5.0 * pull(x, i) * pull(x, i)).sum::<f64>()
        })
        .gradient(|x, g| {
            for i in 0..n {
                g[i] = pull(x, i) + 2.0 * x[i] - x[i.max(1) - 1] - x[(i + 1).min(n - 1)];
            }
        })
        .bounds(&vec![-0.5; n], &vec![0.5; n]);
        let run = Lbfgs::new().minimize(&problem, &vec![0.0; n]);
        assert!(run.converged() && run.f_evals <= most, "{run:?}");
        assert!(run.x.iter().any(|x| x.abs() == 0.5));
        assert!(Lbfgs::textbook().grad_tol(1e-5).minimize(&problem, &vec![0.0; n]).converged());
    }
}

#[test]
fn bounds_that_are_never_met_do_not_keep_lbfgs_from_any_minimum() {
    for Landscape { problem, start, name, .. } in Landscape::benchmark() {
        let problem = problem.bounds(&vec![-1e9; start.len()], &vec![f64::INFINITY; start.len()]);
        let run = Lbfgs::new().minimize(&problem, &start);
        assert!(run.converged(), "{name} {run:?}");
    }
}

#[test]
fn a_fit_against_a_bound_is_the_fit_with_that_parameter_fixed() {
    for data in datasets().iter().filter(|data| data.y.len() < 60) {
        let n = data.certified.len();
        let (mut lows, mut highs) = (vec![f64::NEG_INFINITY; n], vec![f64::INFINITY; n]);
        lows[0] =
            data.certified[0] + 0.5 * data.standard_errors[0].max(1e-3 * data.certified[0].abs());
        let solve = |highs: &[f64]| {
            let problem = guarded(data.y.len(), &lows, highs, |x, r| data.residuals(x, r));
            LevenbergMarquardt::new().minimize(&problem, &data.starts[1])
        };
        let bounded = solve(&highs);
        highs[0] = lows[0];
        let fixed = solve(&highs);
        assert!(
            bounded.converged() && fixed.converged() && bounded.x[0] == lows[0],
            "{} {bounded:?} {fixed:?}",
            data.name
        );
        assert!(worst_error(&bounded.x, &fixed.x) < 1e-6, "{} {bounded:?} {fixed:?}", data.name);
    }
}

#[test]
fn an_amplitude_held_at_zero_has_converged() {
    let problem = guarded(5, &[0.0, 0.0], &[9.0, 9.0], |x, r| {
        (0..5).for_each(|i| r[i] = x[0] * exp(-x[1] * i as f64) + 1.0);
    });
    let run = LevenbergMarquardt::new().minimize(&problem, &[1.0, 1.0]);
    assert!(run.converged() && run.x[0] == 0.0, "{run:?}");
}
