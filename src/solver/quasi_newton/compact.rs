//! The L-BFGS model with some variables pinned, in the compact form of Byrd, Lu, Nocedal and Zhu
//! (1995): its Hessian is `(I - W M Wᵀ) / γ`, where the columns of `W` are the scaled `y` and `s`.
//!
//! With the pinned variables `P` moved by `d[P]`, the minimum in the free ones `F` is
//! `d[F] = W[F] c - γ g[F]`, where `(M⁻¹ - W[F]ᵀW[F]) c = W[P]ᵀd[P] - γ W[F]ᵀg[F]`.

use std::collections::VecDeque;

use super::Secant;
use crate::solver::matrix::solve;
use crate::solver::vector::{add_scaled, dot};

/// This many rows of `W` stay in the cache while their products are summed.
const BLOCK: usize = 128;

pub struct Compact<'a> {
    /// Each column of `W`, as a factor and a vector: every `y`, and then every `s`.
    columns: Vec<(f64, &'a [f64])>,
    gamma: f64,
    gradient: &'a [f64],
    is_free: Vec<bool>,
    /// The two sides of the system for `c`.
    matrix: Vec<f64>,
    rhs: Vec<f64>,
}

impl<'a> Compact<'a> {
    /// The variables that are not free stay where they are.
    pub fn new(
        steps: &'a VecDeque<Secant>,
        gamma: f64,
        is_free: Vec<bool>,
        gradient: &'a [f64],
    ) -> Self {
        let ys = steps.iter().map(|step| (gamma.sqrt() / step.sy.sqrt(), &step.y[..]));
        let ss = steps.iter().map(|step| ((gamma.sqrt() * step.sy.sqrt()).recip(), &step.s[..]));
        let (columns, size) = (ys.chain(ss).collect(), 2 * steps.len());
        let (matrix, rhs) = (vec![0.0; size * size], vec![0.0; size]);
        let mut model = Self { columns, gamma, gradient, is_free, matrix, rhs };
        (0..steps.len()).for_each(|a| model.matrix[a * size + a] = -1.0);
        let (free, pinned): (Vec<_>, Vec<_>) = (0..gradient.len()).partition(|&i| model.is_free[i]);
        free.chunks(BLOCK).chain(pinned.chunks(BLOCK)).for_each(|rows| model.add_rows(rows));
        for (a, b) in (0..size).flat_map(|a| (0..a).map(move |b| (a, b))) {
            model.matrix[b * size + a] = model.matrix[a * size + b];
        }
        model
    }

    /// Sums into the lower triangle some rows of `W`, which are all free or all pinned. Where `M⁻¹`
    /// has a product over all variables, what is left is that over the pinned ones.
    fn add_rows(&mut self, rows: &[usize]) {
        let (size, are_free) = (self.rhs.len(), self.is_free[rows[0]]);
        let mut entries = Vec::with_capacity(size * rows.len());
        for (factor, column) in &self.columns {
            entries.extend(rows.iter().map(|&i| factor * column[i]));
        }
        let column = |a: usize| &entries[a * rows.len()..][..rows.len()];
        for a in 0..size {
            for b in 0..=a {
                // `M⁻¹` has every `s·s`, and each `s·y` whose `s` is the later.
                let is_in_m = a >= size / 2 && (b >= size / 2 || a - size / 2 > b);
                if are_free && !is_in_m {
                    self.matrix[a * size + b] -= dot(column(a), column(b));
                } else if is_in_m && !are_free {
                    self.matrix[a * size + b] += dot(column(a), column(b));
                }
            }
        }
        if are_free {
            let gradient: Vec<f64> = rows.iter().map(|&i| self.gradient[i]).collect();
            (0..size).for_each(|a| self.rhs[a] -= self.gamma * dot(column(a), &gradient));
        }
    }

    pub fn is_free(&self, i: usize) -> bool {
        self.is_free[i]
    }

    /// Fixes the move of free variable `i`.
    pub fn pin(&mut self, i: usize, step: f64) {
        let row: Vec<f64> =
            self.columns.iter().map(|(factor, column)| factor * column[i]).collect();
        for (out, &entry) in self.matrix.chunks_exact_mut(row.len()).zip(&row) {
            add_scaled(out, entry, &row);
        }
        add_scaled(&mut self.rhs, step + self.gamma * self.gradient[i], &row);
        self.is_free[i] = false;
    }

    /// Writes the moves of the free variables to the minimum. `false` if rounding has left none.
    pub fn minimum(&self, out: &mut [f64]) -> bool {
        let Some(weights) = solve(&self.matrix, &self.rhs) else { return false };
        let mut moves: Vec<f64> = self.gradient.iter().map(|g| -self.gamma * g).collect();
        for ((factor, column), weight) in self.columns.iter().zip(weights) {
            add_scaled(&mut moves, factor * weight, column);
        }
        (0..out.len()).filter(|&i| self.is_free[i]).for_each(|i| out[i] = moves[i]);
        dot(out, out).is_finite()
    }
}
