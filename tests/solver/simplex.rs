//! `NelderMead`, where a gradient would not help.

use docbuild::maths::{ln, sin};
use docbuild::solver::*;

use crate::assert_at;

#[track_caller]
fn assert_finds(f: impl Fn(&[f64]) -> f64, start: &[f64], wanted: &[f64], tolerance: f64) {
    let run = NelderMead::new().minimize(&Problem::new(f), start);
    assert!(run.converged() && distance(&run.x, wanted) <= tolerance, "{run:?}");
    assert!(run.g_evals == 0 && run.grad_norm.is_nan());
}

#[test]
fn it_finds_the_minimum_at_a_kink() {
    assert_finds(|x| (x[0] - 0.3).abs(), &[1.0], &[0.3], 1e-7);
    assert_finds(
        |x| (1.0 - x[0]).abs() + 10.0 * (x[1] - x[0] * x[0]).abs(),
        &[-1.2, 1.0],
        &[1.0; 2],
        1e-6,
    );
    for n in [3, 5, 8] {
        let wanted: Vec<f64> = (0..n).map(|j| 0.7 * j as f64).collect();
        let misses = |x: &[f64]| Vec::from_iter(x.iter().zip(&wanted).map(|(x, c)| (x - c).abs()));
        assert_finds(|x| misses(x).iter().sum(), &vec![1.0; n], &wanted, 1e-6);
        assert_finds(|x| misses(x).into_iter().fold(0.0, f64::max), &vec![1.0; n], &wanted, 1e-6);
    }
}

#[test]
fn it_copes_with_noise_nan_units_and_many_variables() {
    let bowl = |x: &[f64]| x.iter().map(|x| (x - 2.0) * (x - 2.0)).sum::<f64>();
    assert_finds(|x| bowl(x) + 1e-6 * sin(1e9 * (x[0] + 0.7 * x[1])), &[0.0; 2], &[2.0; 2], 1e-2);
    assert_finds(|x| 10.0 * x[0] - ln(x[0]), &[0.9], &[0.1], 1e-6);
    assert_finds(|x| bowl(&[1e12 * x[0], 1e12 * x[1]]), &[1e-12, 5e-12], &[2e-12; 2], 1e-18);
    assert_finds(bowl, &[0.3; 30], &[2.0; 30], 1e-6);
}

#[test]
fn a_smooth_minimum_takes_a_few_quadratics() {
    for n in [2, 5, 12] {
        let rows = Rng::new(4).points(3 * n, &vec![(-1.0, 1.0); n + 1]);
        let problem = Problem::least_squares(3 * n, |x, r| {
            r.iter_mut().zip(&rows).for_each(|(r, row)| *r = dot(&row[..n], x) - row[n]);
        });
        let start = vec![1.0; n];
        let run = NelderMead::new().minimize(&problem, &start);
        assert_at(&run.x, &LevenbergMarquardt::new().minimize(&problem, &start).x, 1e-6);
        assert!(run.converged() && run.f_evals <= 8 * (n + 1) * (n + 2), "{run:?}");
    }
}

#[test]
fn its_tolerances_apply_to_the_simplex() {
    // A kink, because the last digits of a smooth minimum cost next to nothing.
    let kinked = Problem::new(|x| (x[0] - 1.0).abs() + 3.0 * (x[1] - x[0]).abs());
    let solve = |method: NelderMead| method.minimize(&kinked, &[-1.2, 0.4]);
    let full = solve(NelderMead::new());
    let short = solve(NelderMead::new().step_tol(1e-3));
    let level = solve(NelderMead::new().f_tol(1e-4));
    assert_eq!((short.stop, level.stop), (Stop::SmallStep, Stop::SmallChange));
    for run in [short, level] {
        assert!(run.f_evals < full.f_evals);
        assert_at(&run.x, &[1.0, 1.0], 1e-2);
    }
}

#[test]
fn it_names_its_failures() {
    let stop =
        |f: fn(&[f64]) -> f64| NelderMead::new().minimize(&Problem::new(f), &[1.0, 1.0]).stop;
    assert_eq!(stop(|x| x[0] + x[1]), Stop::Diverged);
    assert_eq!(stop(|_| f64::NAN), Stop::NotANumber);
    assert_eq!(stop(|x| if x == [1.0; 2] { 1.0 } else { f64::NAN }), Stop::NotANumber);
}
