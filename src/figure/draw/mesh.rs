//! A grid as it is drawn: a table of heights over two axes, of a bounded size.

use super::scale::Scale;
use crate::figure::Grid;

#[derive(Default)]
pub struct Mesh {
    pub xs: Vec<f64>,
    pub ys: Vec<f64>,
    /// Row by row.
    pub zs: Vec<f64>,
}

impl Mesh {
    /// Keeps at most `max_side` evenly spread rows and columns, and drops an unfinished row.
    pub fn new(grid: &Grid, max_side: usize) -> Self {
        let count = grid.x.len().min(grid.y.len()).min(grid.z.len());
        let width = if count == 0 { 1 } else { Grid::row_length(&grid.y) };
        let spread = |all: usize| -> Vec<usize> {
            let kept = all.min(max_side);
            (0..kept).map(|k| k * (all - 1) / (kept - 1).max(1)).collect()
        };
        let rows = spread(count / width);
        let columns = spread(if rows.is_empty() { 0 } else { width });
        let cells = rows.iter().flat_map(|j| columns.iter().map(move |i| j * width + i));
        Mesh {
            xs: columns.iter().map(|&i| grid.x[i]).collect(),
            ys: rows.iter().map(|&j| grid.y[j * width]).collect(),
            zs: cells.map(|cell| grid.z[cell]).collect(),
        }
    }

    /// With x and y as places along their axes.
    pub fn placed(mut self, x: &Scale, y: &Scale) -> Self {
        self.xs.iter_mut().for_each(|value| *value = x.place(*value));
        self.ys.iter_mut().for_each(|value| *value = y.place(*value));
        self
    }

    pub fn vertex(&self, index: usize) -> [f64; 3] {
        [self.xs[index % self.xs.len()], self.ys[index / self.xs.len()], self.zs[index]]
    }

    /// Each cell as the indices of its corners, in order around it.
    pub fn cells(&self) -> impl Iterator<Item = [usize; 4]> {
        let width = self.xs.len();
        let firsts = (1..self.ys.len()).flat_map(move |j| (j - 1) * width..j * width - 1);
        firsts.map(move |first| [first, first + 1, first + 1 + width, first + width])
    }

    /// Interpolated between the corners of a cell; NaN outside the grid.
    pub fn height(&self, x: f64, y: f64) -> f64 {
        let (Some((i, s)), Some((j, t))) = (locate(&self.xs, x), locate(&self.ys, y)) else {
            return f64::NAN;
        };
        let along = |row: usize| {
            let first = row * self.xs.len() + i;
            self.zs[first] * (1.0 - s) + self.zs[first + 1] * s
        };
        along(j) * (1.0 - t) + along(j + 1) * t
    }
}

/// The interval that holds `value`, and how far along it that is.
fn locate(edges: &[f64], value: f64) -> Option<(usize, f64)> {
    let rising = edges.first()? < edges.last()?;
    let inner = edges.get(1..edges.len() - 1)?;
    let i = inner.partition_point(|&edge| (edge <= value) == rising);
    let share = (value - edges[i]) / (edges[i + 1] - edges[i]);
    (0.0..=1.0).contains(&share).then_some((i, share))
}
