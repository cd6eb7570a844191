//! The parabola through a function's values at three points along one variable.

use crate::solver::vector::norm;

/// About the cube root of the machine epsilon, which balances truncation against rounding.
pub const RELATIVE_STEP: f64 = 6e-6;

/// Writes its values at a point to a zeroed buffer.
pub type Function<'a> = dyn FnMut(&[f64], &mut [f64]) + 'a;

/// The sizes of the first and the second difference.
#[derive(Clone, Copy)]
pub struct Shape {
    pub rise: f64,
    pub bend: f64,
}

pub struct Stencil<'a> {
    function: &'a mut Function<'a>,
    x: Vec<f64>,
    /// The values at `x`. Only `sample` with room on both sides can do without them.
    centre: &'a [f64],
    /// The variable that was last sampled, and how far it was moved for `first` and `second`.
    variable: usize,
    offsets: [f64; 2],
    first: Vec<f64>,
    second: Vec<f64>,
    scratch: Vec<f64>,
}

impl<'a> Stencil<'a> {
    pub fn new(function: &'a mut Function<'a>, x: &[f64], centre: &'a [f64]) -> Self {
        // Forward differences need none of these, so `sample` sizes them.
        let [first, second, scratch] = [(); 3].map(|()| Vec::new());
        Self {
            function,
            x: x.to_vec(),
            centre,
            variable: 0,
            offsets: [0.0; 2],
            first,
            second,
            scratch,
        }
    }

    /// Writes the values with `variable` at `coordinate`, and returns the move as it was rounded.
    fn evaluate(&mut self, variable: usize, coordinate: f64, out: &mut [f64]) -> f64 {
        let here = std::mem::replace(&mut self.x[variable], coordinate);
        out.fill(0.0);
        (self.function)(&self.x, out);
        self.x[variable] = here;
        coordinate - here
    }

    /// Writes a derivative from one evaluation, and returns the step that it took.
    pub fn forward(
        &mut self,
        variable: usize,
        step: f64,
        (low, high): (f64, f64),
        out: &mut [f64],
    ) -> f64 {
        let x = self.x[variable];
        let step = if high - x >= step.min(x - low) { step } else { -step };
        let offset = self.evaluate(variable, (x + step).clamp(low, high), out);
        let inverse = offset.recip();
        out.iter_mut().zip(self.centre).for_each(|(out, centre)| *out = (*out - centre) * inverse);
        offset.abs()
    }

    /// Writes a derivative from two evaluations: one on each side, or near a bound both on the
    /// side that has room. Returns the step that it took.
    pub fn sample(
        &mut self,
        variable: usize,
        step: f64,
        (low, high): (f64, f64),
        out: &mut [f64],
    ) -> f64 {
        let x = self.x[variable];
        let is_central = x.is_nan() || (low <= x - step && x + step <= high);
        let [a, b] = if is_central {
            [x + step, x - step]
        } else {
            let end = if high - x >= x - low { x + 2.0 * step } else { x - 2.0 * step };
            let end = end.clamp(low, high);
            [x.midpoint(end), end]
        };
        for buffer in [&mut self.first, &mut self.second, &mut self.scratch] {
            buffer.resize(self.centre.len(), 0.0);
        }
        let (mut first, mut second) =
            (std::mem::take(&mut self.first), std::mem::take(&mut self.second));
        let [p, q] =
            [self.evaluate(variable, a, &mut first), self.evaluate(variable, b, &mut second)];
        let rows = out.iter_mut().zip(first.iter().zip(&second).zip(self.centre));
        for (out, ((first, second), centre)) in rows {
            *out = if is_central {
                (first - second) / (a - b)
            } else if p == 0.0 || p == q {
                // The bounds are so close that they leave no room for a third point.
                if q == 0.0 { 0.0 } else { (second - centre) / q }
            } else {
                ((first - centre) * (q / p) - (second - centre) * (p / q)) / (q - p)
            };
        }
        (self.variable, self.offsets, self.first, self.second) = (variable, [p, q], first, second);
        p.abs()
    }

    /// The shape of the last sample, which gave `derivative`.
    pub fn shape(&mut self, derivative: &[f64]) -> Shape {
        Shape { rise: self.offsets[0].abs() * norm(derivative), bend: self.bend(derivative) }
    }

    /// The size of its second difference alone.
    pub fn bend(&mut self, derivative: &[f64]) -> f64 {
        let (step, rows) = (self.offsets[0], self.first.iter().zip(self.centre).zip(derivative));
        for (bend, ((first, centre), slope)) in self.scratch.iter_mut().zip(rows) {
            *bend = 2.0 * (first - centre - step * slope);
        }
        norm(&self.scratch)
    }

    /// How far the last sample's parabola misses the function half a step from the centre.
    pub fn misfit(&mut self, derivative: &[f64]) -> f64 {
        let (step, mut misses) = (self.offsets[0], std::mem::take(&mut self.scratch));
        let offset = self.evaluate(self.variable, self.x[self.variable] + 0.5 * step, &mut misses);
        let part = offset / step;
        for (i, miss) in misses.iter_mut().enumerate() {
            let curve = self.first[i] - self.centre[i] - step * derivative[i];
            *miss = (*miss - self.centre[i]) - offset * derivative[i] - part * part * curve;
        }
        self.scratch = misses;
        norm(&self.scratch)
    }

    /// The half of `range` on which the last sample was finite, if it was on one side alone.
    pub fn finite_side(&self, (low, high): (f64, f64)) -> Option<(f64, f64)> {
        let x = self.x[self.variable];
        match (
            self.offsets[1] < 0.0 && self.offsets[0] > 0.0,
            norm(&self.first).is_finite(),
            norm(&self.second).is_finite(),
        ) {
            (true, true, false) => Some((x, high)),
            (true, false, true) => Some((low, x)),
            _ => None,
        }
    }
}
