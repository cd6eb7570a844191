//! BFGS without the matrix, for any number of variables.

use std::collections::VecDeque;

use super::boxed::Boxed;
use super::{Estimate, Form, Secant, descend};
use crate::solver::driver::{Driver, Limits};
use crate::solver::method::method;
use crate::solver::vector::{add_scaled, add_scaled_then_dot, dot, scale, set_negated};
use crate::solver::{LineSearch, Point, Run, require};

/// What the remembered steps may take by default. Beyond it, reading them costs more time than
/// they save.
const DEFAULT_BYTES: usize = 96 << 20;

/// Limited-memory BFGS (Liu and Nocedal, 1989). `H` is what the BFGS updates for the last `m` steps
/// would make of `γI`. Two loops over those steps give `H∇f` in O(mn) time and memory. Within
/// [`bounds`](crate::solver::Problem::bounds), it goes to the minimum of the same model within them
/// (Byrd, Lu, Nocedal and Zhu, 1995), in O(m²n) time.
///
/// ```
/// use docbuild::solver::*;
///
/// let large = Landscape::extended_rosenbrock(1000);
/// let run = Lbfgs::new().memory(5).minimize(&large.problem, &large.start);
/// assert!(distance(&run.x, &large.minima[0]) < 1e-5);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Lbfgs {
    /// `None` leaves it to the number of variables.
    memory: Option<usize>,
    search: LineSearch,
    form: Form,
    limits: Limits,
}

method!(Lbfgs, takes_bounds: true);

impl Lbfgs {
    /// The form that needs the fewest evaluations: `m = 20`, `γ` the largest stored `s·y / y·y`,
    /// `y` corrected with the values of f (Biggs, 1971), and a strong Wolfe search. Beyond
    /// 300,000 variables `m` falls to what fits in 96 MiB, but not below 5.
    pub fn new() -> Self {
        let search = LineSearch::strong_wolfe();
        Self { memory: None, search, form: Form::Tuned, limits: Limits::default() }
    }

    /// The plain form: `m = 10`, `γ` the latest `s·y / y·y`, `y` as measured, and Wolfe bisection.
    pub fn textbook() -> Self {
        let search = LineSearch::wolfe_bisection();
        Self { memory: Some(10), search, form: Form::Textbook, ..Self::new() }
    }

    /// The number `m` of steps to remember. Each takes two vectors.
    #[track_caller]
    pub fn memory(self, steps: usize) -> Self {
        Self { memory: Some(require::at_least("memory", steps, 1)), ..self }
    }

    /// Chooses each step size with this search.
    pub fn line_search(self, search: LineSearch) -> Self {
        Self { search, ..self }
    }

    fn drive(&self, driver: Driver) -> Run {
        let fitting = DEFAULT_BYTES / (2 * size_of::<f64>() * driver.dimension());
        let memory = self.memory.unwrap_or(fitting.clamp(5, 20));
        if let Some(bounds) = &driver.problem.bounds {
            let mut boxed = Boxed::new(bounds, memory, self.form);
            return descend(driver, "L-BFGS", self.search, self.form, &mut boxed);
        }
        let mut history = History { steps: VecDeque::new(), memory, form: self.form };
        descend(driver, "L-BFGS", self.search, self.form, &mut history)
    }
}

/// The remembered steps, oldest first.
struct History {
    steps: VecDeque<Remembered>,
    memory: usize,
    form: Form,
}

struct Remembered {
    secant: Secant,
    /// `1 / s·y`
    rho: f64,
    gamma: f64,
    /// What the first loop leaves for the second.
    alpha: f64,
}

impl Remembered {
    fn new(secant: Secant) -> Self {
        Self { rho: 1.0 / secant.sy, gamma: secant.inverse_curvature(), alpha: 0.0, secant }
    }
}

impl History {
    fn gamma(&self) -> f64 {
        let mut gammas = self.steps.iter().map(|step| step.gamma);
        let gamma = match self.form {
            Form::Textbook => gammas.next_back(),
            Form::Tuned => gammas.reduce(f64::max),
        };
        gamma.unwrap_or(1.0)
    }
}

impl Estimate for History {
    fn is_blank(&self) -> bool {
        self.steps.is_empty()
    }

    fn forget(&mut self) {
        self.steps.clear();
    }

    fn direction(&mut self, here: &Point, out: &mut [f64]) {
        set_negated(out, &here.gradient);
        let gamma = self.gamma();
        let steps = &mut self.steps;
        let Some(newest) = steps.back() else { return };

        // Each pass over `out` also takes the inner product that the next pass needs.
        let mut product = dot(&newest.secant.s, out);
        for i in (0..steps.len()).rev() {
            steps[i].alpha = steps[i].rho * product;
            let next = if i > 0 { &steps[i - 1].secant.s } else { &steps[0].secant.y };
            product = add_scaled_then_dot(out, -steps[i].alpha, &steps[i].secant.y, next);
        }
        scale(out, gamma);
        product *= gamma;
        for (i, Remembered { secant, rho, alpha, .. }) in steps.iter().enumerate() {
            let factor = alpha - rho * product;
            match steps.get(i + 1) {
                Some(next) => product = add_scaled_then_dot(out, factor, &secant.s, &next.secant.y),
                None => add_scaled(out, factor, &secant.s),
            }
        }
    }

    fn learn(&mut self, secant: &mut Secant) {
        let is_full = self.steps.len() == self.memory;
        let oldest = self.steps.pop_front_if(|_| is_full);
        let spare = oldest.map_or_else(|| Secant::new(secant.s.len()), |step| step.secant);
        self.steps.push_back(Remembered::new(std::mem::replace(secant, spare)));
    }
}
