//! The built-in landscapes, and among them those that textbooks draw, with exact Hessians.

use super::Landscape;
use super::benchmark::least_squares_problems;
use crate::solver::vector::dot;
use crate::solver::{Problem, Stationary, matrix, require};

impl Landscape {
    /// The landscapes of two variables that have a constructor of their own.
    pub fn classics() -> Vec<Self> {
        vec![
            Self::bowl(),
            Self::valley(),
            Self::rotated_valley(),
            Self::saddle(),
            Self::quartic(),
            Self::rosenbrock(),
            Self::himmelblau(),
        ]
    }

    /// Fifteen standard problems of Moré, Garbow and Hillstrom (1981), with exact gradients.
    /// [`rosenbrock`](Self::rosenbrock) comes first. The rest are least-squares problems, whose
    /// Hessians are central differences of their gradients.
    pub fn benchmark() -> Vec<Self> {
        [Self::rosenbrock()].into_iter().chain(least_squares_problems()).collect()
    }

    /// The built-in landscape that has this `name`, in any case.
    #[track_caller]
    pub fn named(name: &str) -> Self {
        let mut all = Self::classics();
        all.extend(least_squares_problems());
        let Some(index) = all.iter().position(|known| known.name.eq_ignore_ascii_case(name)) else {
            let names: Vec<_> = all.iter().map(|known| known.name).collect();
            panic!("no landscape is named {name:?}; the names are {names:?}");
        };
        all.swap_remove(index)
    }

    /// `½ x·Ax`, given the rows of a symmetric `A`. The origin is its minimum if `A` is positive
    /// definite.
    #[track_caller]
    pub fn quadratic(rows: &[impl AsRef<[f64]>], start: &[f64]) -> Self {
        let a = matrix::symmetric_from_rows(rows);
        require::length("the start", start, rows.len());
        Self::quadratic_form("Quadratic", a, start)
    }

    fn quadratic_form(name: &'static str, a: Vec<f64>, start: &[f64]) -> Self {
        let (for_gradient, for_hessian) = (a.clone(), a.clone());
        let value = move |x: &[f64]| {
            0.5 * a.chunks_exact(x.len()).zip(x).map(|(row, x_i)| x_i * dot(row, x)).sum::<f64>()
        };
        let problem = Problem::new(value)
            .gradient(move |x, g| matrix::multiply(g, &for_gradient, x))
            .hessian(move |_, h| h.copy_from_slice(&for_hessian));
        let origin = vec![0.0; start.len()];
        let is_minimum = problem.classify(&origin) == Stationary::Minimum;
        Self::new(name, problem, start, is_minimum.then_some(&origin[..]).as_slice())
    }

    /// `x² + y²`, from (1.5, 1.5).
    pub fn bowl() -> Self {
        Self::quadratic_form("Bowl", vec![2.0, 0.0, 0.0, 2.0], &[1.5, 1.5])
            .ranges((-2.0, 2.0), (-2.0, 2.0))
    }

    /// `½ (x² + 100 y²)`, from (10, 1): a quadratic of condition number 100.
    pub fn valley() -> Self {
        Self::quadratic_form("Valley", vec![1.0, 0.0, 0.0, 100.0], &[10.0, 1.0])
            .ranges((-2.0, 11.0), (-3.0, 3.0))
    }

    /// The [`valley`](Self::valley) turned by 45°, from the same start.
    pub fn rotated_valley() -> Self {
        Self::quadratic_form("Rotated valley", vec![50.5, -49.5, -49.5, 50.5], &[10.0, 1.0])
            .ranges((-5.0, 11.0), (-5.0, 11.0))
    }

    /// `x² - 6xy + y²`, from (1.5, 2). It has a saddle at the origin, and no minimum.
    pub fn saddle() -> Self {
        Self::quadratic_form("Saddle", vec![2.0, -6.0, -6.0, 2.0], &[1.5, 2.0])
            .ranges((-2.5, 2.5), (-2.5, 2.5))
    }

    /// `x⁴ + 2y⁴`, from (1.5, 2). The Hessian vanishes at its minimum.
    pub fn quartic() -> Self {
        let cube = |x: f64| x * x * x;
        let problem = Problem::new(move |x| x[0] * cube(x[0]) + 2.0 * x[1] * cube(x[1]))
            .gradient(move |x, g| g.copy_from_slice(&[4.0 * cube(x[0]), 8.0 * cube(x[1])]))
            .hessian(|x, h| (h[0], h[3]) = (12.0 * x[0] * x[0], 24.0 * x[1] * x[1]));
        Self::new("Quartic", problem, &[1.5, 2.0], &[&[0.0, 0.0]]).ranges((-2.2, 2.2), (-2.2, 2.2))
    }

    /// `(1 - x)² + 100 (y - x²)²`, from (-1.2, 1): a narrow, bent valley (Rosenbrock, 1960).
    pub fn rosenbrock() -> Self {
        Self::rosenbrock_sum("Rosenbrock", 2, 2)
    }

    /// Rosenbrock's function summed over the separate pairs of an even number `n` of variables.
    #[track_caller]
    pub fn extended_rosenbrock(n: usize) -> Self {
        assert!(n > 0 && n.is_multiple_of(2), "`n` must be even and at least 2, not {n}");
        Self::rosenbrock_sum("Extended Rosenbrock", n, 2)
    }

    /// Rosenbrock's function summed over every two neighbours among `n` variables. The number of
    /// steps grows with `n`, and from `n = 4` there is also a higher minimum, with `x[0]` negative.
    #[track_caller]
    pub fn chained_rosenbrock(n: usize) -> Self {
        Self::rosenbrock_sum("Chained Rosenbrock", require::at_least("n", n, 2), 1)
    }

    /// The sum over the pairs `(x[i], x[i + 1])`, for every `stride`-th `i`.
    fn rosenbrock_sum(name: &'static str, n: usize, stride: usize) -> Self {
        let pairs = move || (0..n - 1).step_by(stride);
        let value = move |x: &[f64]| {
            let terms = pairs().map(|i| (1.0 - x[i], x[i + 1] - x[i] * x[i]));
            terms.map(|(a, b)| a * a + 100.0 * b * b).sum()
        };
        let problem = Problem::new(value)
            .gradient(move |x, g| {
                for i in pairs() {
                    let b = x[i + 1] - x[i] * x[i];
                    g[i] += -2.0 * (1.0 - x[i]) - 400.0 * x[i] * b;
                    g[i + 1] += 200.0 * b;
                }
            })
            .hessian(move |x, h| {
                for i in pairs() {
                    let (row, next_row) = (i * n + i, (i + 1) * n + i);
                    h[row] += 2.0 - 400.0 * x[i + 1] + 1200.0 * x[i] * x[i];
                    (h[row + 1], h[next_row]) = (-400.0 * x[i], -400.0 * x[i]);
                    h[next_row + 1] += 200.0;
                }
            });
        let start: Vec<f64> = [-1.2, 1.0].into_iter().cycle().take(n).collect();
        Self::new(name, problem, &start, &[&vec![1.0; n]]).ranges((-1.5, 1.5), (-0.5, 2.0))
    }

    /// `(x² + y - 11)² + (x + y² - 7)²`, from (-4, 4). It has four minima, all with f = 0
    /// (Himmelblau, 1972).
    pub fn himmelblau() -> Self {
        let terms = |x: &[f64]| [x[0] * x[0] + x[1] - 11.0, x[0] + x[1] * x[1] - 7.0];
        let problem = Problem::new(move |x| dot(&terms(x), &terms(x)))
            .gradient(move |x, g| {
                let [a, b] = terms(x);
                g.copy_from_slice(&[4.0 * x[0] * a + 2.0 * b, 2.0 * a + 4.0 * x[1] * b]);
            })
            .hessian(move |x, h| {
                let [a, b] = terms(x);
                h[0] = 4.0 * a + 8.0 * x[0] * x[0] + 2.0;
                h[1..3].fill(4.0 * (x[0] + x[1]));
                h[3] = 4.0 * b + 8.0 * x[1] * x[1] + 2.0;
            });
        let minima: [&[f64]; 4] = [
            &[3.0, 2.0],
            &[-2.805118086952745, 3.131312518250573],
            &[-3.779310253377747, -3.283185991286169],
            &[3.584428340330492, -1.848126526964404],
        ];
        Self::new("Himmelblau", problem, &[-4.0, 4.0], &minima).ranges((-5.0, 5.0), (-5.0, 5.0))
    }
}
