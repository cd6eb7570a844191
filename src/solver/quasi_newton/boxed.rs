//! L-BFGS within bounds: each step goes to the minimum of the quadratic model within them.

use std::collections::VecDeque;

use super::compact::Compact;
use super::{Estimate, Form, Secant};
use crate::solver::Point;
use crate::solver::problem::bounds::Bounds;

/// How many of the latest steps choose `γ`, and how many a new one is made conjugate to.
const RECENT: usize = 5;

/// Each round pins half of the variables that are in the way, so few steps need this many.
const MAX_ROUNDS: usize = 40;

pub struct Boxed<'a> {
    bounds: &'a Bounds,
    /// Oldest first.
    steps: VecDeque<Secant>,
    memory: usize,
    form: Form,
}

impl<'a> Boxed<'a> {
    pub fn new(bounds: &'a Bounds, memory: usize, form: Form) -> Self {
        Self { bounds, steps: VecDeque::new(), memory, form }
    }

    /// The largest recent `s·y / y·y`, with `y` in the free variables alone.
    fn gamma(&self, is_free: &[bool]) -> f64 {
        let gamma = |step: &Secant| {
            let free = step.y.iter().zip(is_free).filter(|&(_, &is_free)| is_free);
            let gamma = step.sy / free.map(|(y, _)| y * y).sum::<f64>();
            if gamma.is_finite() { gamma } else { step.inverse_curvature() }
        };
        let count = if self.form == Form::Tuned { RECENT } else { 1 };
        self.steps.iter().rev().take(count).map(gamma).fold(0.0, f64::max)
    }
}

impl Estimate for Boxed<'_> {
    fn is_blank(&self) -> bool {
        self.steps.is_empty()
    }

    fn forget(&mut self) {
        self.steps.clear();
    }

    /// Goes towards the model's minimum until bounds are in the way, pins those variables, and
    /// aims again.
    fn direction(&mut self, here: &Point, out: &mut [f64]) {
        let Bounds { lows, highs } = self.bounds;
        let is_free: Vec<bool> = (0..out.len()).map(|i| !self.bounds.holds(i, here)).collect();
        out.fill(0.0);
        if self.steps.is_empty() {
            (0..out.len()).filter(|&i| is_free[i]).for_each(|i| out[i] = -here.gradient[i]);
            return;
        }
        let within = |i: usize, step: f64| step.clamp(lows[i] - here.x[i], highs[i] - here.x[i]);
        let mut model = Compact::new(&self.steps, self.gamma(&is_free), is_free, &here.gradient);
        let mut target = out.to_vec();
        for _ in 0..MAX_ROUNDS {
            if !model.minimum(&mut target) {
                return;
            }
            // The variables that would leave, each with the part of the way that it can go.
            let mut leaving: Vec<(f64, usize)> = (0..out.len())
                .filter(|&i| model.is_free(i) && within(i, target[i]) != target[i])
                .map(|i| ((within(i, target[i]) - out[i]) / (target[i] - out[i]), i))
                .collect();
            if leaving.is_empty() {
                return out.copy_from_slice(&target);
            }
            leaving.sort_by(|a, b| a.0.total_cmp(&b.0));
            let (part, _) = leaving[(leaving.len() / 2).max(1) - 1];
            for i in (0..out.len()).filter(|&i| model.is_free(i)) {
                out[i] = within(i, out[i] + part * (target[i] - out[i]));
            }
            for &(_, i) in leaving.iter().take_while(|(own, _)| *own <= part) {
                // A hair too far, so that rounding cannot leave it short of the bound.
                out[i] = within(i, target[i]) * (1.0 + 4.0 * f64::EPSILON);
                target[i] = out[i];
                model.pin(i, out[i]);
            }
        }
    }

    fn learn(&mut self, secant: &mut Secant) {
        if self.form == Form::Tuned {
            for earlier in self.steps.iter().rev().take(RECENT) {
                if !secant.make_conjugate_to(earlier) {
                    break;
                }
            }
        }
        let is_full = self.steps.len() == self.memory;
        let spare = self.steps.pop_front_if(|_| is_full);
        let spare = spare.unwrap_or_else(|| Secant::new(secant.s.len()));
        self.steps.push_back(std::mem::replace(secant, spare));
    }
}
