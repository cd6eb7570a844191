//! What one step reveals of the curvature.

use crate::solver::Point;
use crate::solver::vector::{add_scaled, dot, scale};

/// Below this relative decrease, the values of f are too noisy to say anything of the curvature.
const TRUSTED_DECREASE: f64 = 1e-8;

/// A step `s` and the change `y` in the gradient over it. An update makes `H y = s`.
pub struct Secant {
    pub s: Vec<f64>,
    pub y: Vec<f64>,
    /// `s·y`
    pub sy: f64,
    /// `y·y`
    yy: f64,
    /// `∇f·s` at the end of the step.
    end_slope: f64,
}

impl Secant {
    pub fn new(dimension: usize) -> Self {
        Self { s: vec![0.0; dimension], y: vec![0.0; dimension], sy: 0.0, yy: 0.0, end_slope: 0.0 }
    }

    pub fn measure(&mut self, from: &Point, to: &Point) {
        // All in one pass, because with many variables the time goes to reading memory.
        let (mut sy, mut yy, mut end_slope) = (0.0, 0.0, 0.0);
        for (i, (s, y)) in self.s.iter_mut().zip(&mut self.y).enumerate() {
            (*s, *y) = (to.x[i] - from.x[i], to.gradient[i] - from.gradient[i]);
            sy += *s * *y;
            yy += *y * *y;
            end_slope += *s * to.gradient[i];
        }
        (self.sy, self.yy, self.end_slope) = (sy, yy, end_slope);
    }

    /// Takes away the part along an `earlier` step, so that an update keeps what that one taught.
    /// This holds only where f is close to one quadratic over both, which makes `s·y` across them
    /// the same both ways; tells whether it is.
    pub fn make_conjugate_to(&mut self, earlier: &Self) -> bool {
        let along_s = dot(&self.s, &earlier.y) / earlier.sy;
        let along_y = dot(&earlier.s, &self.y) / earlier.sy;
        let rest = self.sy - along_s * along_y * earlier.sy;
        let asymmetry = (along_s - along_y) * (along_s - along_y) * earlier.sy;
        let is_quadratic =
            along_s * along_y > 0.0 && asymmetry < 0.01 * rest && rest > 1e-4 * self.sy;
        if is_quadratic {
            add_scaled(&mut self.s, -along_s, &earlier.s);
            add_scaled(&mut self.y, -along_y, &earlier.y);
            (self.sy, self.yy) = (rest, dot(&self.y, &self.y));
        }
        is_quadratic
    }

    /// Whether an update would keep `H` positive definite. A Wolfe search ensures it.
    pub fn curves_up(&self) -> bool {
        self.sy > 0.0 && self.sy.is_normal()
    }

    /// Scales `y` from the mean curvature over the step to the curvature at its end, as read from
    /// the cubic that matches both values and both slopes (Biggs, 1971). On a quadratic it changes
    /// nothing.
    pub fn correct(&mut self, from: &Point, to: &Point) {
        let decrease = from.f - to.f;
        if decrease > TRUSTED_DECREASE * from.f.abs() {
            let factor = 6.0 * (decrease + self.end_slope) / self.sy - 2.0;
            let factor = factor.clamp(0.1, 10.0);
            scale(&mut self.y, factor);
            self.sy *= factor;
            self.yy *= factor * factor;
        }
    }

    /// `s·y / y·y`: the multiple of the identity that comes nearest to `H y = s`.
    pub fn inverse_curvature(&self) -> f64 {
        self.sy / self.yy
    }
}
