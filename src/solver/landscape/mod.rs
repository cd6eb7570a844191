//! Ready-made problems, with all that a test or a figure needs to know of them.

mod benchmark;
mod classic;

use super::Problem;
use super::vector::distance;

/// A problem with its usual start, its minima and a range to plot it over.
///
/// ```
/// use docbuild::solver::*;
///
/// let landscape = Landscape::himmelblau();
/// let run = Lbfgs::new().minimize(&landscape.problem, &landscape.start);
/// assert!(landscape.error(&run.x) < 1e-6);
/// ```
#[derive(Debug)]
pub struct Landscape {
    /// The name, as a title would show it.
    pub name: &'static str,
    /// The function, with its derivatives.
    pub problem: Problem<'static>,
    /// The standard start.
    pub start: Vec<f64>,
    /// The known isolated minima, lowest first.
    pub minima: Vec<Vec<f64>>,
    /// A range of the first variable that shows the start and the minima.
    pub x_range: (f64, f64),
    /// The same for the second variable.
    pub y_range: (f64, f64),
}

impl Landscape {
    /// A landscape of your own. Its plotting range takes in the start and the minima, with a margin.
    #[track_caller]
    pub fn new(
        name: &'static str,
        problem: Problem<'static>,
        start: &[f64],
        minima: &[&[f64]],
    ) -> Self {
        problem.require_fit("the start", start);
        let problem = problem.dimension(start.len());
        for minimum in minima {
            problem.require_fit("a minimum", minimum);
        }
        let range = |axis: usize| {
            let coordinates = minima.iter().chain([&start]).map(|x| *x.get(axis).unwrap_or(&0.0));
            let low = coordinates.clone().fold(f64::INFINITY, f64::min);
            let high = coordinates.fold(f64::NEG_INFINITY, f64::max);
            let margin = (0.25 * (high - low)).max(0.5);
            (low - margin, high + margin)
        };
        Self {
            name,
            problem,
            start: start.to_vec(),
            minima: minima.iter().map(|minimum| minimum.to_vec()).collect(),
            x_range: range(0),
            y_range: range(1),
        }
    }

    /// The same landscape with another plotting range.
    pub fn ranges(self, x_range: (f64, f64), y_range: (f64, f64)) -> Self {
        Self { x_range, y_range, ..self }
    }

    /// The distance from `x` to the nearest known minimum; infinite if there is none.
    #[track_caller]
    pub fn error(&self, x: &[f64]) -> f64 {
        self.problem.require_fit("the point", x);
        let distances = self.minima.iter().map(|minimum| distance(minimum, x));
        distances.reduce(f64::min).unwrap_or(f64::INFINITY)
    }
}
