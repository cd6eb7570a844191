//! Upper triangular factors `R` of `JᵀJ`, which keep the digits that forming `JᵀJ` would lose.

use super::vector::{add_scaled, dot, norm};

/// Stored row by row. A variable that adds nothing to those before it has a row of zeros.
pub struct Triangle {
    n: usize,
    entries: Vec<f64>,
}

impl Triangle {
    pub fn new(n: usize) -> Self {
        Self { n, entries: vec![0.0; n * n] }
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.entries.copy_from_slice(&other.entries);
    }

    pub fn row(&self, i: usize) -> &[f64] {
        &self.entries[i * self.n..][..self.n]
    }

    /// The magnitudes on the diagonal, but for those of the rows of zeros.
    pub fn pivots(&self) -> impl Iterator<Item = f64> {
        (0..self.n).map(|i| self.row(i)[i].abs()).filter(|&pivot| pivot != 0.0)
    }

    /// Becomes the `R` of `J = QR`, by Householder's reflections, and writes `Qᵀb` to `projection`.
    /// `columns` holds those of `J`, of length 1 or 0, and then `b`; it is used up. A column within
    /// `tolerance` of the span of those before it counts as dependent.
    pub fn factor(&mut self, columns: &mut [f64], tolerance: f64, projection: &mut [f64]) {
        let (n, m) = (self.n, columns.len() / (self.n + 1));
        self.entries.fill(0.0);
        projection.fill(0.0);
        let mut rank = 0;
        for k in 0..n {
            let (column, later) = columns[k * m..].split_at_mut(m);
            let column = &mut column[rank..];
            let length = dot(column, column).sqrt();
            if length <= tolerance {
                continue;
            }
            let pivot = -length.copysign(column[0]);
            column[0] -= pivot;
            let weight = (pivot * column[0]).recip();
            self.entries[k * n + k] = pivot;
            for (j, other) in (k + 1..).zip(later.chunks_exact_mut(m)) {
                let other = &mut other[rank..];
                add_scaled(other, weight * dot(column, other), column);
                if j < n {
                    self.entries[k * n + j] = other[0];
                } else {
                    projection[k] = other[0];
                }
            }
            rank += 1;
        }
    }

    /// Becomes the Cholesky factor of a symmetric matrix, apart from the variables that have a
    /// zero on its diagonal. `false` if the rest is not safely positive definite.
    pub fn cholesky(&mut self, matrix: &[f64]) -> bool {
        let n = self.n;
        self.entries.copy_from_slice(matrix);
        for i in 0..n {
            let (row, below) = self.entries[i * n..].split_at_mut(n);
            if matrix[i * n + i] == 0.0 {
                row.fill(0.0);
                continue;
            }
            if row[i].is_nan() || row[i] <= 1e-13 * matrix[i * n + i].abs() {
                return false;
            }
            let inverse = row[i].sqrt().recip();
            row[..i].fill(0.0);
            row[i..].iter_mut().for_each(|entry| *entry *= inverse);
            for (j, other) in (i + 1..).zip(below.chunks_exact_mut(n)) {
                add_scaled(&mut other[j..], -row[j], &row[j..]);
            }
        }
        true
    }

    pub fn set_diagonal(&mut self, entry: impl Fn(usize) -> f64) {
        self.entries.fill(0.0);
        (0..self.n).for_each(|i| self.entries[i * self.n + i] = entry(i));
    }

    /// Adds the equation `row·x = value` to the least-squares system `R x = rhs`, by Givens's
    /// rotations. `row` is used up.
    pub fn add_equation(&mut self, rhs: &mut [f64], row: &mut [f64], mut value: f64) {
        for (i, own) in self.entries.chunks_exact_mut(self.n).enumerate() {
            if row[i] == 0.0 {
                continue;
            }
            let length = norm(&[own[i], row[i]]);
            let (cos, sin) = (own[i] / length, row[i] / length);
            let rotated = |a: f64, b: f64| (cos * a + sin * b, cos * b - sin * a);
            own[i..].iter_mut().zip(&mut row[i..]).for_each(|(a, b)| (*a, *b) = rotated(*a, *b));
            (rhs[i], value) = rotated(rhs[i], value);
        }
    }

    /// `x ← R⁻¹x`, with a zero for each row of zeros.
    pub fn solve(&self, x: &mut [f64]) {
        for i in (0..self.n).rev() {
            let row = self.row(i);
            x[i] =
                if row[i] == 0.0 { 0.0 } else { (x[i] - dot(&row[i + 1..], &x[i + 1..])) / row[i] };
        }
    }

    /// `x ← R⁻ᵀx`, with a zero for each row of zeros.
    pub fn solve_transposed(&self, x: &mut [f64]) {
        for i in 0..self.n {
            let row = self.row(i);
            let entry = if row[i] == 0.0 { 0.0 } else { x[i] / row[i] };
            x[i] = entry;
            add_scaled(&mut x[i + 1..], -entry, &row[i + 1..]);
        }
    }
}
