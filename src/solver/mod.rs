//! Minimisation and curve fitting, with the same bits on every processor.
//!
//! Describe a [`Problem`], pick a [`Method`], and read the [`Run`] that comes back:
//!
//! ```
//! use docbuild::solver::*;
//!
//! let problem = Problem::new(|x: &[f64]| (x[0] - 3.0) * (x[0] - 3.0) + 10.0 * x[1] * x[1])
//!     .gradient(|x: &[f64], g: &mut [f64]| {
//!         g[0] = 2.0 * (x[0] - 3.0);
//!         g[1] = 20.0 * x[1];
//!     });
//! let run = Bfgs::new().grad_tol(1e-8).minimize(&problem, &[0.0, 1.0]);
//! assert_eq!(run.stop, Stop::SmallGradient);
//! assert!(distance(&run.x, &[3.0, 0.0]) < 1e-8);
//! ```
//!
//! A method only says how to get from one point to the next. One loop, in `driver.rs`, tests for
//! a [`Stop`], counts evaluations and keeps the path for all of them.
//!
//! Closures are boxed as they come in, so a caller compiles none of the numerical code. A failure
//! of the mathematics is a [`Stop`]; only a mistake in the call, such as a negative tolerance,
//! panics, and it does so at the caller's line.

mod conjugate;
mod driver;
mod first_order;
mod fit;
mod landscape;
mod line_search;
mod matrix;
mod method;
mod multistart;
mod path;
mod point;
mod problem;
mod quasi_newton;
mod require;
mod rng;
mod run;
mod second_order;
mod simplex;
mod triangle;
mod vector;

pub use conjugate::{ConjugateGradient, LinearConjugateGradient, Restart};
pub use first_order::{Adagrad, Adam, GradientDescent, HeavyBall, Nesterov, RmsProp, Sgd};
pub use fit::LevenbergMarquardt;
pub use landscape::Landscape;
pub use line_search::LineSearch;
pub use method::Method;
pub use multistart::Multistart;
pub use path::Iterate;
pub use point::Point;
pub use problem::{Dual, GradientCheck, Problem, Stationary};
pub use quasi_newton::{Bfgs, Dfp, Lbfgs};
pub use rng::Rng;
pub use run::{Run, Stop};
pub use second_order::Newton;
pub use simplex::NelderMead;
pub use vector::{distance, dot, norm};
