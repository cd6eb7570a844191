//! Posts publish the solver's bits, so they must not depend on the processor or the optimiser.

use docbuild::solver::*;

use crate::nist::datasets;
use crate::solve;

/// Recorded on x86-64. A deliberate change to a default moves it, and is drift in users' posts.
const DIGEST: u64 = 13078668195048126564;
const FITS_DIGEST: u64 = 6709548233283094089;

#[test]
fn every_path_has_its_recorded_bits() {
    let methods: [&dyn Method; 5] =
        [&Bfgs::new(), &Lbfgs::new(), &Dfp::new(), &ConjugateGradient::new(), &Newton::new()];
    let mut landscapes = Landscape::benchmark();
    landscapes.push(Landscape::chained_rosenbrock(20));

    let mut rng = Rng::new(0);
    let mut numbers: Vec<f64> = (0..100).map(|_| rng.normal()).collect();
    for landscape in &landscapes {
        for method in methods {
            numbers.extend(solve(method, landscape).path.into_iter().flat_map(|point| point.x));
        }
    }
    assert_eq!(digest(&numbers), DIGEST);
}

#[test]
fn fits_and_bounded_runs_have_their_recorded_bits() {
    let mut numbers = Vec::new();
    for data in datasets() {
        let problem = Problem::least_squares(data.y.len(), |x, r| data.residuals(x, r));
        for start in &data.starts {
            let run = LevenbergMarquardt::new().minimize(&problem, start);
            numbers.extend(problem.standard_errors(&run.x));
            numbers.extend(run.x);
        }
    }
    let Landscape { problem, start, .. } = Landscape::named("Wood");
    let problem = problem.bounds(&[-4.0; 4], &[0.5, 2.0, 2.0, 0.8]);
    for method in [&LevenbergMarquardt::new() as &dyn Method, &Lbfgs::new(), &NelderMead::new()] {
        numbers
            .extend(method.minimize(&problem, &start).path.into_iter().flat_map(|point| point.x));
    }
    assert_eq!(digest(&numbers), FITS_DIGEST);
}

fn digest(numbers: &[f64]) -> u64 {
    let mix =
        |digest: u64, x: &f64| (digest.rotate_left(17) ^ x.to_bits()).wrapping_mul(0x1_0000_01b3);
    numbers.iter().fold(0, mix)
}
