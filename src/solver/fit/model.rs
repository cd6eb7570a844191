//! The quadratic model of f about a point, `‖R u + z‖²`, and the steps that minimise it.
//!
//! Inside, a step `d` is `u[j] = d[j] * units[j]`, in which the Jacobian's columns have length 1.

use crate::solver::Point;
use crate::solver::problem::Jacobian;
use crate::solver::problem::bounds::{Bounds, range};
use crate::solver::triangle::Triangle;
use crate::solver::vector::{add_scaled, dot, norm, set_negated};

/// A damping too small to change a step, except that it picks the shortest of equally good ones.
const LEAST_DAMPING: f64 = 1e-30;

pub struct Model {
    r: Triangle,
    z: Vec<f64>,
    /// The length of each column, or 0 for a parameter that stays where it is.
    units: Vec<f64>,
    /// The trust region's `D`, in those units.
    weights: Vec<f64>,
    /// How far each `u[j]` may go down and up.
    room: Vec<(f64, f64)>,
    /// How many of the parameters that can move add nothing to the others.
    pub deficit: usize,
    /// How far the most nearly dependent of the other columns is from depending on the rest.
    pub least_pivot: f64,
    /// The most that added curvature has multiplied a pivot of `R` by.
    stiffening: f64,
    /// The `μ` of the last step.
    damping: f64,
    /// The factor of the last damped system.
    damped: Triangle,
    u: Vec<f64>,
    is_pinned: Vec<bool>,
    target: Vec<f64>,
    row: Vec<f64>,
    columns: Vec<f64>,
}

impl Model {
    pub fn new(n: usize) -> Self {
        let [z, units, weights, u, target, row] = [(); 6].map(|()| vec![0.0; n]);
        let (r, damped) = (Triangle::new(n), Triangle::new(n));
        let (room, is_pinned, columns) = (vec![(0.0, 0.0); n], vec![false; n], Vec::new());
        Self {
            r,
            z,
            units,
            weights,
            room,
            deficit: 0,
            least_pivot: 1.0,
            stiffening: 1.0,
            damping: 0.0,
            damped,
            u,
            is_pinned,
            target,
            row,
            columns,
        }
    }

    /// Becomes Gauss and Newton's model at `here`, with `scales` as the trust region's `D`.
    pub fn linearise(
        &mut self,
        jacobian: &Jacobian,
        residuals: &[f64],
        here: &Point,
        bounds: Option<&Bounds>,
        scales: &[f64],
    ) {
        self.columns.clear();
        self.stiffening = 1.0;
        for (j, column) in jacobian.columns().enumerate() {
            let (unit, (low, high)) = (jacobian.norms[j], range(bounds, j));
            if !unit.is_normal() || bounds.is_some_and(|bounds| bounds.holds(j, here)) {
                (self.units[j], self.weights[j], self.room[j]) = (0.0, 1.0, (0.0, 0.0));
                self.columns.extend(column.iter().map(|_| 0.0));
                continue;
            }
            let inverse = unit.recip();
            (self.units[j], self.weights[j]) = (unit, (scales[j] * inverse).min(1e50));
            self.room[j] = ((low - here.x[j]) * unit, (high - here.x[j]) * unit);
            self.columns.extend(column.iter().map(|entry| entry * inverse));
        }
        self.columns.extend_from_slice(residuals);
        self.r.factor(&mut self.columns, jacobian.tolerance, &mut self.z);
        self.deficit =
            self.units.iter().filter(|&&unit| unit > 0.0).count() - self.r.pivots().count();
        self.least_pivot = self.r.pivots().fold(1.0, f64::min);
    }

    /// Adds `dᵀ S d` to the model, unless that leaves it without a minimum.
    pub fn add_curvature(&mut self, s: &[f64]) {
        let n = self.z.len();
        let (mut hessian, mut gradient) = (vec![0.0; n * n], vec![0.0; n]);
        for i in 0..n {
            let row = self.r.row(i);
            add_scaled(&mut gradient, self.z[i], row);
            hessian.chunks_exact_mut(n).zip(row).for_each(|(out, &a)| add_scaled(out, a, row));
        }
        for (k, entry) in hessian.iter_mut().enumerate() {
            let (a, b) = (self.units[k / n], self.units[k % n]);
            if a > 0.0 && b > 0.0 {
                *entry += s[k] / a / b;
            }
        }
        if !self.damped.cholesky(&hessian) {
            return;
        }
        let ratios = (0..n).map(|i| (self.damped.row(i)[i] / self.r.row(i)[i]).abs());
        self.stiffening = ratios.fold(1.0, f64::max);
        std::mem::swap(&mut self.r, &mut self.damped);
        self.r.solve_transposed(&mut gradient);
        self.z = gradient;
    }

    /// Whether the added curvature, if any, is mild: it has not tripled any pivot.
    pub fn is_nearly_plain(&self) -> bool {
        self.stiffening <= 3.0
    }

    /// How far the model falls over the last step.
    pub fn predicted_drop(&self) -> f64 {
        let drop = |i: usize| {
            let change = dot(self.r.row(i), &self.u);
            -change * (2.0 * self.z[i] + change)
        };
        (0..self.z.len()).map(drop).sum()
    }

    /// `‖D d‖` of the last step.
    pub fn length(&mut self) -> f64 {
        self.row.iter_mut().zip(&self.u).zip(&self.weights).for_each(|((out, u), w)| *out = u * w);
        norm(&self.row)
    }

    /// Writes where the last step leads from `x`. What it takes to a bound lands exactly there.
    pub fn destination(&self, x: &[f64], bounds: Option<&Bounds>, out: &mut [f64]) {
        for (j, out) in out.iter_mut().enumerate() {
            let (low, high) = range(bounds, j);
            *out = match self.u[j] {
                0.0 => x[j],
                u if u <= self.room[j].0 => low,
                u if u >= self.room[j].1 => high,
                u => (x[j] + u / self.units[j]).clamp(low, high),
            };
        }
    }

    /// Takes the step with this `μ`.
    pub fn step_damped(&mut self, damping: f64) {
        self.damping = damping;
        self.u.fill(0.0);
        self.is_pinned
            .iter_mut()
            .zip(&self.units)
            .for_each(|(pinned, &unit)| *pinned = unit == 0.0);
        // Go towards the minimum until a bound is in the way, pin that parameter, and aim again.
        loop {
            self.aim();
            let mut first: Option<(usize, f64, f64)> = None;
            for (j, (&target, &(down, up))) in self.target.iter().zip(&self.room).enumerate() {
                if !self.is_pinned[j] && (target < down || target > up) {
                    let edge = target.clamp(down, up);
                    let part = (edge - self.u[j]) / (target - self.u[j]);
                    if first.is_none_or(|(_, least, _)| part < least) {
                        first = Some((j, part, edge));
                    }
                }
            }
            let Some((j, part, edge)) = first else {
                return self.u.copy_from_slice(&self.target);
            };
            self.u.iter_mut().zip(&self.target).for_each(|(u, target)| *u += part * (target - *u));
            (self.u[j], self.is_pinned[j]) = (edge, true);
        }
    }

    /// Sets `target` to the damped model's minimum over the parameters that are not pinned.
    fn aim(&mut self) {
        if self.damping == 0.0 && self.deficit == 0 && !self.is_pinned.contains(&true) {
            self.damped.copy_from(&self.r);
            set_negated(&mut self.target, &self.z);
            return self.damped.solve(&mut self.target);
        }
        let (weights, is_pinned) = (&self.weights, &self.is_pinned);
        let root = self.damping.sqrt();
        self.damped.set_diagonal(|j| {
            if is_pinned[j] { 0.0 } else { (root * weights[j]).max(LEAST_DAMPING.sqrt()) }
        });
        self.target.fill(0.0);
        for i in (0..self.z.len()).rev() {
            self.row.copy_from_slice(self.r.row(i));
            let mut value = -self.z[i];
            for j in (i..self.z.len()).filter(|&j| self.is_pinned[j]) {
                value -= std::mem::take(&mut self.row[j]) * self.u[j];
            }
            self.damped.add_equation(&mut self.target, &mut self.row, value);
        }
        self.damped.solve(&mut self.target);
        for j in (0..self.z.len()).filter(|&j| self.is_pinned[j]) {
            self.target[j] = self.u[j];
        }
    }

    /// Damps the last step, if it is longer than `radius`, until it has about that length. This is
    /// Newton's method on `1 / ‖D d‖`, which is nearly linear in `μ` (Moré, 1978). Tells whether
    /// the step is damped.
    pub fn shorten(&mut self, radius: f64) -> bool {
        let (mut low, mut high) = (self.damping, f64::INFINITY);
        for _ in 0..40 {
            let length = self.length();
            if length <= 1.1 * radius && (length >= 0.9 * radius || self.damping == low) {
                break;
            }
            if length < radius {
                high = self.damping;
            } else {
                low = self.damping;
            }
            self.row.iter_mut().zip(&self.weights).for_each(|(entry, w)| *entry *= w / length);
            self.damped.solve_transposed(&mut self.row);
            let newton = self.damping + (length / radius - 1.0) / dot(&self.row, &self.row);
            self.step_damped(match newton {
                _ if newton > low && newton < high => newton,
                _ if high.is_finite() => (low.sqrt() * high.sqrt()).max(1e-3 * high),
                _ => (10.0 * low).max(1e-6),
            });
        }
        self.damping > 0.0
    }

    /// Corrects the last step for the residuals' departure `e` from the model, given `Jᵀe`, which
    /// is used up. Returns `‖D d‖` of the correction.
    pub fn correct(&mut self, pull: &mut [f64]) -> f64 {
        for (pull, &unit) in pull.iter_mut().zip(&self.units) {
            *pull = if unit == 0.0 { 0.0 } else { -*pull / unit };
        }
        self.damped.solve_transposed(pull);
        self.damped.solve(pull);
        for (j, change) in pull.iter_mut().enumerate() {
            self.u[j] = (self.u[j] + *change).max(self.room[j].0).min(self.room[j].1);
            *change *= self.weights[j];
        }
        norm(pull)
    }
}
