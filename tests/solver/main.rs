//! The solver library, through its public interface.

mod bounds;
mod derivatives;
mod directions;
mod fits;
mod hard_fits;
mod landscapes;
mod misuse;
mod nist;
mod random;
mod same_bits;
mod simplex;
mod step_counts;
mod stops;

use docbuild::solver::*;

fn solve(method: &dyn Method, landscape: &Landscape) -> Run {
    method.minimize(&landscape.problem, &landscape.start)
}

#[track_caller]
fn assert_near(found: f64, wanted: f64, tolerance: f64) {
    assert!((found - wanted).abs() <= tolerance, "{found} is not within {tolerance} of {wanted}");
}

#[track_caller]
fn assert_at(found: &[f64], wanted: &[f64], tolerance: f64) {
    assert!(
        distance(found, wanted) <= tolerance,
        "{found:?} is not within {tolerance} of {wanted:?}"
    );
}

fn exact_searches() -> [LineSearch; 3] {
    [LineSearch::golden_section(), LineSearch::fibonacci(), LineSearch::quadratic_interpolation()]
}

fn all_searches() -> Vec<LineSearch> {
    let inexact = [LineSearch::armijo(), LineSearch::wolfe_bisection(), LineSearch::strong_wolfe()];
    [inexact, exact_searches()].concat()
}

/// Every method that takes a line search, with this one.
fn methods_with(search: LineSearch) -> Vec<Box<dyn Method>> {
    vec![
        Box::new(GradientDescent::new().line_search(search)),
        Box::new(Newton::new().line_search(search)),
        Box::new(Bfgs::new().line_search(search)),
        Box::new(Dfp::new().line_search(search)),
        Box::new(Lbfgs::new().line_search(search)),
        Box::new(ConjugateGradient::new().line_search(search)),
    ]
}
