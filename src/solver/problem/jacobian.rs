//! The Jacobian of a fit, with difference steps that suit each parameter in any units.

use super::bounds::range;
use super::stencil::{RELATIVE_STEP, Shape, Stencil};
use super::{Evaluator, noise};
use crate::maths::cbrt;
use crate::solver::vector::{add_scaled, dot, norm};

/// About the square root of the machine epsilon.
const FORWARD_STEP: f64 = 1.5e-8;

/// A parameter that nears zero is still stepped as if it had this part of its greatest size.
const REMEMBERED_SIZE: f64 = 1e-3;

/// The relative errors of a column beyond which a better step is sought.
const FORWARD_ERROR: f64 = 1e-4;
const CENTRAL_ERROR: f64 = 1e-8;

const MAX_SAMPLES: usize = 14;

/// Forward differences give about eight digits; central ones cost twice as much and give ten.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Forward,
    Central,
}

#[derive(Clone, Default)]
struct Parameter {
    /// Its greatest magnitude so far.
    greatest: f64,
    /// The limits that a search for a step has put on the size that steps are relative to.
    floor: f64,
    ceiling: Option<f64>,
    /// Whether the last search found no effect on the residuals.
    is_idle: bool,
    /// The last step, and the second difference over it if it was central.
    step: f64,
    bend: f64,
}

impl Parameter {
    fn size(&self, x: f64) -> f64 {
        let size = x.abs().max(REMEMBERED_SIZE * self.greatest).max(self.floor);
        let size = size.min(self.ceiling.unwrap_or(size)).max(1e-7 * x.abs());
        if size == 0.0 { 1.0 } else { size }
    }
}

pub struct Jacobian {
    rows: usize,
    /// Column by column.
    entries: Vec<f64>,
    /// The length of each column.
    pub norms: Vec<f64>,
    /// The length of the rounding error to expect in the residuals.
    pub rounding: f64,
    /// Columns that differ by less than this, relative to their length, may be the same.
    pub tolerance: f64,
    /// Whether some column is known to depend very nearly on the others.
    pub is_ill_conditioned: bool,
    /// The length of the largest of the terms whose sum the residuals are.
    largest_term: f64,
    /// The error that was measured in the residuals, if it is well beyond rounding.
    noise: f64,
    parameters: Vec<Parameter>,
}

impl Jacobian {
    pub fn new(rows: usize, n: usize) -> Self {
        let (entries, parameters) = (vec![0.0; rows * n], vec![Parameter::default(); n]);
        let [rounding, tolerance, largest_term, noise] = [0.0; 4];
        Self {
            rows,
            entries,
            norms: vec![0.0; n],
            rounding,
            tolerance,
            is_ill_conditioned: false,
            largest_term,
            noise,
            parameters,
        }
    }

    pub fn columns(&self) -> std::slice::ChunksExact<'_, f64> {
        self.entries.chunks_exact(self.rows)
    }

    /// `out = factor * Jᵀv`
    pub fn multiply_transposed(&self, factor: f64, v: &[f64], out: &mut [f64]) {
        out.iter_mut().zip(self.columns()).for_each(|(out, column)| *out = factor * dot(column, v));
    }

    /// `out += J (to - from)`
    pub fn add_change(&self, from: &[f64], to: &[f64], out: &mut [f64]) {
        for (j, column) in self.columns().enumerate() {
            add_scaled(out, to[j] - from[j], column);
        }
    }

    /// The greatest magnitude that parameter `j` has had.
    pub fn greatest(&self, j: usize) -> f64 {
        self.parameters[j].greatest
    }

    /// The change in parameter `j` that would alter the residuals by as much as their largest term.
    pub fn reach(&self, j: usize) -> f64 {
        self.largest_term / self.norms[j]
    }

    /// What a change in parameter `j` is small beside: its value `x`, or less if the residuals
    /// bend sharply, as they do with the place of a narrow peak.
    pub fn yardstick(&self, j: usize, x: f64) -> f64 {
        self.parameters[j].ceiling.map_or(x.abs(), |ceiling| x.abs().min(0.1 * ceiling))
    }

    /// Whether the columns show that the residuals have nearly all the digits of an `f64`.
    pub fn is_clean(&self) -> bool {
        let has_idle = self.parameters.iter().any(|parameter| parameter.is_idle);
        !has_idle && !self.is_noisy() && self.tolerance <= 4.0 * CENTRAL_ERROR
    }

    pub fn is_noisy(&self) -> bool {
        self.noise > 0.0
    }

    /// Measures the noise in the residuals. If it is not what the steps were chosen for, becomes
    /// the Jacobian by better ones, and says so.
    pub fn allow_for_noise(
        &mut self,
        evaluator: &mut Evaluator,
        x: &[f64],
        residuals: &[f64],
    ) -> bool {
        let rounding = f64::EPSILON * self.largest_term;
        let noise = 1.5 * noise::measure(evaluator, x, residuals, rounding);
        if (0.3 * self.noise..=3.0 * self.noise).contains(&noise) {
            return false;
        }
        self.noise = noise;
        for parameter in &mut self.parameters {
            *parameter = Parameter { greatest: parameter.greatest, ..Parameter::default() };
        }
        self.update(evaluator, x, residuals, Order::Central);
        true
    }

    /// Becomes the Jacobian at `x`, where the residuals are `residuals`.
    pub fn update(
        &mut self,
        evaluator: &mut Evaluator,
        x: &[f64],
        residuals: &[f64],
        order: Order,
    ) {
        for (parameter, x) in self.parameters.iter_mut().zip(x) {
            parameter.greatest = parameter.greatest.max(x.abs());
        }
        if !evaluator.problem.has_jacobian() {
            return self.difference(evaluator, x, residuals, order);
        }
        let (bounds, given) = (evaluator.bounds(), evaluator.jacobian(x));
        for (j, column) in self.entries.chunks_exact_mut(self.rows).enumerate() {
            let (low, high) = range(bounds, j);
            if low < high {
                column
                    .iter_mut()
                    .zip(given[j..].iter().step_by(x.len()))
                    .for_each(|(a, b)| *a = *b);
            }
            self.norms[j] = norm(column);
        }
        self.estimate_rounding(x, residuals);
        self.tolerance = 1e-13;
    }

    /// Residuals are differences of larger terms, whose sizes `x[j] * J[j]` reveals.
    fn estimate_rounding(&mut self, x: &[f64], residuals: &[f64]) {
        let terms = x.iter().zip(&self.norms).map(|(x, norm)| x.abs() * norm);
        self.largest_term = terms.filter(|term| term.is_finite()).fold(norm(residuals), f64::max);
        self.rounding = (f64::EPSILON * self.largest_term).max(self.noise);
    }

    fn difference(
        &mut self,
        evaluator: &mut Evaluator,
        x: &[f64],
        residuals: &[f64],
        order: Order,
    ) {
        let bounds = evaluator.bounds();
        let function = &mut |x: &[f64], out: &mut [f64]| evaluator.residuals(x, out);
        let mut stencil = Stencil::new(function, x, residuals);
        let is_free = |&j: &usize| range(bounds, j).0 < range(bounds, j).1;
        for j in (0..x.len()).filter(is_free) {
            let (parameter, range) = (&mut self.parameters[j], range(bounds, j));
            let column = &mut self.entries[j * self.rows..][..self.rows];
            let size = parameter.size(x[j]);
            (parameter.step, parameter.bend) = match order {
                Order::Forward => (stencil.forward(j, FORWARD_STEP * size, range, column), 0.0),
                Order::Central => {
                    (stencil.sample(j, RELATIVE_STEP * size, range, column), stencil.bend(column))
                }
            };
            self.norms[j] = norm(column);
        }
        self.estimate_rounding(x, residuals);

        let (least_error, most_error) = match order {
            Order::Forward => (FORWARD_STEP, FORWARD_ERROR),
            Order::Central if self.is_noisy() => {
                // Twice the error at which this noise and truncation balance, for a typical column.
                let root = cbrt(self.noise / self.largest_term);
                (1e-10, (2.0 * root * root).max(CENTRAL_ERROR))
            }
            Order::Central => (1e-10, CENTRAL_ERROR),
        };
        let mut worst = least_error;
        for j in (0..x.len()).filter(is_free) {
            let parameter = &mut self.parameters[j];
            let column = &mut self.entries[j * self.rows..][..self.rows];
            let shape = Shape { rise: parameter.step * self.norms[j], bend: parameter.bend };
            let mut error = relative_error(shape, self.rounding);
            let is_unknown = parameter.greatest == 0.0 && parameter.floor == 0.0;
            parameter.is_idle &= shape.rise == 0.0 && shape.bend == 0.0;
            let is_still_idle = parameter.is_idle && (order == Order::Forward || x[j] != 0.0);
            let is_straight = order == Order::Central && shape.bend <= 8.0 * self.rounding;
            if (error > most_error || is_unknown) && !is_still_idle {
                let search = Search {
                    variable: j,
                    x: x[j],
                    range: range(bounds, j),
                    rounding: self.rounding,
                };
                error = search.run(&mut stencil, parameter, column);
                self.norms[j] = norm(column);
            } else if self.is_ill_conditioned
                && self.noise == 0.0
                && is_straight
                && (1e-12..most_error).contains(&error)
            {
                // Such a fit magnifies rounding, of which a longer step leaves less.
                parameter.floor = 100.0 * parameter.size(x[j]);
                stencil.sample(j, RELATIVE_STEP * parameter.floor, range(bounds, j), column);
                self.norms[j] = norm(column);
            }
            if self.norms[j] > 0.0 {
                worst = worst.max(error);
            }
        }
        self.estimate_rounding(x, residuals);
        self.tolerance = (4.0 * worst).min(if self.is_noisy() { 1e-4 } else { 1e-6 });
    }
}

/// The relative error of a difference: rounding, and truncation as the bend suggests it.
fn relative_error(Shape { rise, bend }: Shape, rounding: f64) -> f64 {
    let error = rounding / rise + (bend / rise) * (bend / rise) / 6.0;
    if error.is_nan() || rise.is_infinite() { f64::INFINITY } else { error }
}

/// A search for the central step at which rounding and truncation balance.
struct Search {
    variable: usize,
    x: f64,
    range: (f64, f64),
    rounding: f64,
}

impl Search {
    /// Writes the best column that it finds, and returns its relative error.
    fn run(&self, stencil: &mut Stencil, parameter: &mut Parameter, column: &mut [f64]) -> f64 {
        let mut step = RELATIVE_STEP * parameter.size(self.x);
        let (mut too_short, mut too_long) =
            (f64::EPSILON * self.x.abs(), self.range.1 - self.range.0);
        let (mut best_error, mut best_step) = (f64::INFINITY, step);
        let mut trial = vec![0.0; column.len()];
        let mut was_finite = false;
        for _ in 0..MAX_SAMPLES {
            let shape = self.sample(stencil, step, &mut trial);
            was_finite |= shape.rise.is_finite();
            // The column that `self.rounding` came from may have been far too short.
            let own = f64::EPSILON * self.x.abs() * (shape.rise / step);
            let rounding = if own.is_finite() { own.max(self.rounding) } else { self.rounding };
            let error = relative_error(shape, rounding);
            if error < best_error {
                (best_error, best_step) = (error, step);
                column.copy_from_slice(&trial);
            }
            let factor = better_step(shape, rounding);
            if factor > 1.0 {
                too_short = step;
            } else {
                too_long = too_long.min(step);
            }
            if error <= 0.1 * CENTRAL_ERROR
                || (0.3..3.0).contains(&factor)
                || too_long < 4.0 * too_short
            {
                break;
            }
            step *= factor;
            if step <= too_short || (step >= too_long && too_short > 0.0) {
                step = too_short.sqrt() * too_long.sqrt();
            }
        }

        parameter.is_idle = best_error > 0.1;
        if parameter.is_idle {
            column.fill(if was_finite { 0.0 } else { f64::NAN });
            return best_error;
        }
        let size = best_step / RELATIVE_STEP;
        if size < 0.5 * parameter.size(self.x) {
            (parameter.floor, parameter.ceiling) = (size, Some(size));
        } else {
            (parameter.floor, parameter.ceiling) = (size, None);
        }
        best_error
    }

    /// Keeps to one side if the residuals are not finite on the other.
    fn sample(&self, stencil: &mut Stencil, step: f64, out: &mut [f64]) -> Shape {
        stencil.sample(self.variable, step, self.range, out);
        if let Some(side) = stencil.finite_side(self.range) {
            stencil.sample(self.variable, step, side, out);
            if norm(out) == 0.0 {
                // Between a plateau and an overflow, a longer step would show nothing more.
                return Shape { rise: 0.0, bend: f64::INFINITY };
            }
        }
        stencil.shape(out)
    }
}

/// What to multiply the step by.
fn better_step(Shape { rise, bend }: Shape, rounding: f64) -> f64 {
    if !(rise + bend).is_finite() {
        1e-4
    } else if rise == 0.0 && bend == 0.0 {
        1e4
    } else if bend <= 8.0 * rounding {
        (1e10 * rounding / rise).clamp(1.0, 1e4)
    } else {
        cbrt(3.0 * (rounding / bend) * (rise / bend)).clamp(1e-4, 1e4)
    }
}
