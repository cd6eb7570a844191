//! The inverse Hessian as a full matrix, which BFGS and DFP share.

use super::{Estimate, Form, Secant, descend};
use crate::solver::Point;
use crate::solver::driver::Driver;
use crate::solver::vector::scale;
use crate::solver::{LineSearch, Run, matrix};

/// Updates the matrix `h` in place, given the step and `hy = H y`.
pub type Update = fn(h: &mut [f64], secant: &Secant, hy: &[f64]);

#[track_caller]
pub fn minimize(driver: Driver, name: &str, search: LineSearch, form: Form, update: Update) -> Run {
    let n = driver.dimension();
    let mut h = Vec::new();
    assert!(
        h.try_reserve_exact(n.saturating_mul(n)).is_ok(),
        "{name} needs a {n} by {n} matrix, which does not fit in memory; use `Lbfgs`"
    );
    h.resize(n * n, 0.0);
    let mut estimate = Dense { h, hy: driver.zeros(), blank: true, form, update };
    estimate.forget();
    let run = descend(driver, name, search, form, &mut estimate);
    Run { inverse_hessian: Some(matrix::to_nalgebra(&estimate.h)), ..run }
}

struct Dense {
    h: Vec<f64>,
    hy: Vec<f64>,
    blank: bool,
    form: Form,
    update: Update,
}

impl Estimate for Dense {
    fn is_blank(&self) -> bool {
        self.blank
    }

    fn forget(&mut self) {
        self.h.fill(0.0);
        matrix::diagonal(&mut self.h, self.hy.len()).for_each(|entry| *entry = 1.0);
        self.blank = true;
    }

    fn direction(&mut self, here: &Point, out: &mut [f64]) {
        matrix::multiply(out, &self.h, &here.gradient);
        scale(out, -1.0);
    }

    fn learn(&mut self, secant: &mut Secant) {
        if self.blank && self.form == Form::Tuned {
            scale(&mut self.h, secant.inverse_curvature());
        }
        self.blank = false;
        matrix::multiply(&mut self.hy, &self.h, &secant.y);
        (self.update)(&mut self.h, secant, &self.hy);
    }
}
