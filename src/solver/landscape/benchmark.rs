//! Problems from Moré, Garbow and Hillstrom, "Testing unconstrained optimization software" (1981).
//!
//! Minima with no closed form are given to twelve digits.

use std::f64::consts::TAU;

use super::Landscape;
use crate::maths::{atan, exp, sin_cos};
use crate::solver::Problem;
use crate::solver::vector::dot;

/// All fifteen but Rosenbrock's function, which is a classic too.
pub fn least_squares_problems() -> Vec<Landscape> {
    vec![
        freudenstein_roth(),
        powell_badly_scaled(),
        brown_badly_scaled(),
        beale(),
        helical_valley(),
        bard(),
        box_three_dimensional(),
        powell_singular(),
        wood(),
        kowalik_osborne(),
        brown_dennis(),
        watson(),
        penalty_one(),
        variably_dimensioned(),
    ]
}

/// A problem given by its `M` residuals and their Jacobian, as functions of `N` variables.
fn squares<const N: usize, const M: usize>(
    residuals: impl Fn([f64; N]) -> [f64; M] + 'static,
    jacobian: impl Fn([f64; N]) -> [[f64; N]; M] + 'static,
) -> Problem<'static> {
    let array = |x: &[f64]| std::array::from_fn(|i| x[i]);
    Problem::least_squares(M, move |x, out| out.copy_from_slice(&residuals(array(x))))
        .jacobian(move |x, out| out.copy_from_slice(jacobian(array(x)).as_flattened()))
}

/// `[entry(1.0), entry(2.0), …]`, because the paper counts from one.
fn numbered<T, const M: usize>(entry: impl Fn(f64) -> T) -> [T; M] {
    std::array::from_fn(|index| entry((index + 1) as f64))
}

fn freudenstein_roth() -> Landscape {
    let problem = squares(
        |[x, y]| [-13.0 + x + ((5.0 - y) * y - 2.0) * y, -29.0 + x + ((y + 1.0) * y - 14.0) * y],
        |[_, y]| [[1.0, (10.0 - 3.0 * y) * y - 2.0], [1.0, (3.0 * y + 2.0) * y - 14.0]],
    );
    let minima: [&[f64]; 2] = [&[5.0, 4.0], &[11.4127789869, -0.896805253274]];
    Landscape::new("Freudenstein and Roth", problem, &[0.5, -2.0], &minima)
}

fn powell_badly_scaled() -> Landscape {
    let problem = squares(
        |[x, y]| [1e4 * x * y - 1.0, exp(-x) + exp(-y) - 1.0001],
        |[x, y]| [[1e4 * y, 1e4 * x], [-exp(-x), -exp(-y)]],
    );
    let (small, large) = (1.09815932970e-5, 9.10614673987);
    Landscape::new("Powell badly scaled", problem, &[0.0, 1.0], &[&[small, large], &[large, small]])
}

fn brown_badly_scaled() -> Landscape {
    let problem = squares(
        |[x, y]| [x - 1e6, y - 2e-6, x * y - 2.0],
        |[x, y]| [[1.0, 0.0], [0.0, 1.0], [y, x]],
    );
    Landscape::new("Brown badly scaled", problem, &[1.0, 1.0], &[&[1e6, 2e-6]])
}

fn beale() -> Landscape {
    let problem = squares(
        |[x, y]| [1.5 - x * (1.0 - y), 2.25 - x * (1.0 - y * y), 2.625 - x * (1.0 - y * y * y)],
        |[x, y]| [[y - 1.0, x], [y * y - 1.0, 2.0 * x * y], [y * y * y - 1.0, 3.0 * x * y * y]],
    );
    Landscape::new("Beale", problem, &[1.0, 1.0], &[&[3.0, 0.5]]).ranges((-1.0, 4.0), (-1.0, 1.5))
}

fn helical_valley() -> Landscape {
    let problem = squares(
        |[x, y, z]| {
            let turns = atan(y / x) / TAU + if x < 0.0 { 0.5 } else { 0.0 };
            [10.0 * (z - 10.0 * turns), 10.0 * ((x * x + y * y).sqrt() - 1.0), z]
        },
        |[x, y, _]| {
            let squared = x * x + y * y;
            let (around, outward) = (100.0 / (TAU * squared), 10.0 / squared.sqrt());
            [[around * y, -around * x, 10.0], [outward * x, outward * y, 0.0], [0.0, 0.0, 1.0]]
        },
    );
    Landscape::new("Helical valley", problem, &[-1.0, 0.0, 0.0], &[&[1.0, 0.0, 0.0]])
}

fn bard() -> Landscape {
    const Y: [f64; 15] =
        [0.14, 0.18, 0.22, 0.25, 0.29, 0.32, 0.35, 0.39, 0.37, 0.58, 0.73, 0.96, 1.34, 2.10, 4.39];
    let data: [_; 15] = numbered(|u| (u, 16.0 - u, u.min(16.0 - u), Y[u as usize - 1]));
    let problem = squares(
        move |[a, b, c]| data.map(|(u, v, w, y)| y - (a + u / (v * b + w * c))),
        move |[_, b, c]| {
            data.map(|(u, v, w, _)| {
                let divisor = v * b + w * c;
                let factor = u / (divisor * divisor);
                [-1.0, factor * v, factor * w]
            })
        },
    );
    Landscape::new("Bard", problem, &[1.0; 3], &[&[0.0824105597498, 1.13303609203, 2.34369517864]])
}

/// Besides its two isolated minima, f is zero along the line `(a, a, 0)`.
fn box_three_dimensional() -> Landscape {
    let data: [_; 10] = numbered(|i| (0.1 * i, exp(-0.1 * i) - exp(-i)));
    let problem = squares(
        move |[a, b, c]| data.map(|(t, y)| exp(-t * a) - exp(-t * b) - c * y),
        move |[a, b, _]| data.map(|(t, y)| [-t * exp(-t * a), t * exp(-t * b), -y]),
    );
    let minima: [&[f64]; 2] = [&[1.0, 10.0, 1.0], &[10.0, 1.0, -1.0]];
    Landscape::new("Box three-dimensional", problem, &[0.0, 10.0, 20.0], &minima)
}

fn powell_singular() -> Landscape {
    let (root5, root10) = (5.0_f64.sqrt(), 10.0_f64.sqrt());
    let problem = squares(
        move |[a, b, c, d]| {
            let (u, v) = (b - 2.0 * c, a - d);
            [a + 10.0 * b, root5 * (c - d), u * u, root10 * v * v]
        },
        move |[a, b, c, d]| {
            let (u, v) = (2.0 * (b - 2.0 * c), 2.0 * root10 * (a - d));
            [
                [1.0, 10.0, 0.0, 0.0],
                [0.0, 0.0, root5, -root5],
                [0.0, u, -2.0 * u, 0.0],
                [v, 0.0, 0.0, -v],
            ]
        },
    );
    Landscape::new("Powell singular", problem, &[3.0, -1.0, 0.0, 1.0], &[&[0.0; 4]])
}

fn wood() -> Landscape {
    let (root10, root90) = (10.0_f64.sqrt(), 90.0_f64.sqrt());
    let problem = squares(
        move |[a, b, c, d]| {
            let (first, second) = (10.0 * (b - a * a), root90 * (d - c * c));
            [first, 1.0 - a, second, 1.0 - c, root10 * (b + d - 2.0), (b - d) / root10]
        },
        move |[a, _, c, _]| {
            [
                [-20.0 * a, 10.0, 0.0, 0.0],
                [-1.0, 0.0, 0.0, 0.0],
                [0.0, 0.0, -2.0 * root90 * c, root90],
                [0.0, 0.0, -1.0, 0.0],
                [0.0, root10, 0.0, root10],
                [0.0, 1.0 / root10, 0.0, -1.0 / root10],
            ]
        },
    );
    Landscape::new("Wood", problem, &[-3.0, -1.0, -3.0, -1.0], &[&[1.0; 4]])
}

fn kowalik_osborne() -> Landscape {
    const U: [f64; 11] = [4.0, 2.0, 1.0, 0.5, 0.25, 0.167, 0.125, 0.1, 0.0833, 0.0714, 0.0625];
    const Y: [f64; 11] =
        [0.1957, 0.1947, 0.1735, 0.16, 0.0844, 0.0627, 0.0456, 0.0342, 0.0323, 0.0235, 0.0246];
    let data: [_; 11] = std::array::from_fn(|i| (U[i], Y[i]));
    let problem = squares(
        move |[a, b, c, d]| data.map(|(u, y)| y - a * u * (u + b) / (u * (u + c) + d)),
        |[a, b, c, d]| {
            U.map(|u| {
                let divisor = u * (u + c) + d;
                let ratio = u * (u + b) / divisor;
                [-ratio, -a * u / divisor, a * ratio * u / divisor, a * ratio / divisor]
            })
        },
    );
    let minimum = [0.192806934579, 0.191282328734, 0.123056506926, 0.136062330684];
    Landscape::new("Kowalik and Osborne", problem, &[0.25, 0.39, 0.415, 0.39], &[&minimum])
}

fn brown_dennis() -> Landscape {
    let data: [_; 20] = numbered(|i| (i / 5.0, exp(i / 5.0), sin_cos(i / 5.0)));
    let terms = move |[a, b, c, d]: [f64; 4]| {
        data.map(|(t, exp, (sin, cos))| (t, sin, a + t * b - exp, c + d * sin - cos))
    };
    let problem = squares(
        move |x| terms(x).map(|(_, _, u, v)| u * u + v * v),
        move |x| terms(x).map(|(t, sin, u, v)| [2.0 * u, 2.0 * u * t, 2.0 * v, 2.0 * v * sin]),
    );
    let minimum = [-11.5944399048, 13.2036300512, -0.403439488177, 0.236778774456];
    Landscape::new("Brown and Dennis", problem, &[25.0, 5.0, -5.0, -1.0], &[&minimum])
}

/// Fits a polynomial `p` of degree 5 to `p' = p² + 1` at 29 points. The last two residuals hold it
/// to the equation and to `p = 0` at the origin.
fn watson() -> Landscape {
    const N: usize = 6;
    // For each `t`, the powers of `t` and their derivatives; the last two rows have `t = 0`.
    let bases: [_; 31] = numbered(|i| {
        let t = if i <= 29.0 { i / 29.0 } else { 0.0 };
        let (mut powers, mut slopes) = ([1.0; N], [0.0; N]);
        for k in 1..N {
            (powers[k], slopes[k]) = (t * powers[k - 1], k as f64 * powers[k - 1]);
        }
        (powers, slopes)
    });
    let problem = squares(
        move |x: [f64; N]| {
            let mut residuals = bases.each_ref().map(|(powers, slopes)| {
                let p = dot(powers, &x);
                dot(slopes, &x) - p * p - 1.0
            });
            residuals[29] = x[0];
            residuals
        },
        move |x| {
            let mut rows = bases.each_ref().map(|(powers, slopes)| {
                let p = dot(powers, &x);
                std::array::from_fn(|k| slopes[k] - 2.0 * p * powers[k])
            });
            rows[29] = [1.0, 0.0, 0.0, 0.0, 0.0, 0.0];
            rows
        },
    );
    let minimum = [
        -0.0157250864015,
        1.01243486937,
        -0.232991625957,
        1.26043008780,
        -1.51372892272,
        0.992996432431,
    ];
    Landscape::new("Watson", problem, &[0.0; N], &[&minimum])
}

fn penalty_one() -> Landscape {
    const N: usize = 10;
    let weight = 1e-5_f64.sqrt();
    let problem = Problem::least_squares(N + 1, move |x, r| {
        r.iter_mut().zip(x).for_each(|(r, x)| *r = weight * (x - 1.0));
        r[N] = dot(x, x) - 0.25;
    })
    .jacobian(move |x, j| {
        for k in 0..N {
            (j[k * N + k], j[N * N + k]) = (weight, 2.0 * x[k]);
        }
    });
    Landscape::new("Penalty I", problem, &numbered::<_, N>(|i| i), &[&[0.158122301113; N]])
}

fn variably_dimensioned() -> Landscape {
    const N: usize = 10;
    let weights: [f64; N] = numbered(|i| i);
    let excess = move |x: &[f64]| weights.iter().zip(x).map(|(w, x)| w * (x - 1.0)).sum::<f64>();
    let problem = Problem::least_squares(N + 2, move |x, r| {
        r.iter_mut().zip(x).for_each(|(r, x)| *r = x - 1.0);
        r[N] = excess(x);
        r[N + 1] = r[N] * r[N];
    })
    .jacobian(move |x, j| {
        let excess = excess(x);
        for (k, weight) in weights.into_iter().enumerate() {
            (j[k * N + k], j[N * N + k], j[(N + 1) * N + k]) = (1.0, weight, 2.0 * excess * weight);
        }
    });
    let start = weights.map(|i| 1.0 - i / N as f64);
    Landscape::new("Variably dimensioned", problem, &start, &[&[1.0; N]])
}
