//! The steps of a fit: a trust region around the model's minimum.

use std::borrow::Cow;

use super::arrival::{Arrival, End};
use super::curvature::Curvature;
use super::escape;
use super::linear::Linear;
use super::model::Model;
use super::region::{self, Region};
use super::trial::Trial;
use crate::solver::problem::{Evaluator, Jacobian, Order};
use crate::solver::vector::{dot, norm, set_sum};
use crate::solver::{Point, Stop};

/// A step that changes no parameter by more than this part of itself is the last.
const LAST_STEP: f64 = 2e-7;

/// The same with a given Jacobian, whose steps are cheap and have more digits to offer.
const LAST_EXACT_STEP: f64 = 1e-11;

/// Each refusal at least halves the region, so this many take it past any useful size.
const MAX_TRIALS: usize = 100;

const MAX_CORRECTIONS: usize = 4;

/// A fit that takes more steps than this is likely to be in a curved valley.
const SLOW: usize = 16;

/// How often a fit may go on after its steps have ended; the cap only rules out a hang.
const MAX_REVIVALS: usize = 6;

pub struct Descent {
    /// These two are at the current point.
    residuals: Vec<f64>,
    jacobian: Jacobian,
    order: Order,
    model: Model,
    curvature: Curvature,
    arrival: Arrival,
    /// It is sought only when needed, since that takes evaluations.
    linear: Linear,
    steps: usize,
    revivals: usize,
    region: Region,
    /// The author's `grad_tol` decides what has converged.
    has_grad_tol: bool,
    /// The relative change that the last undamped step would have made.
    last_change: f64,
    /// The least drop that the model has promised below rounding, and the steps taken since.
    least_promise: f64,
    idle_steps: usize,
    has_settled: bool,
    /// Whether the last step, a tiny one, changed the residuals just as the Jacobian foretold.
    is_smooth: bool,
    trial: Trial,
    spare: Trial,
    /// Scratch, with an entry for each residual and for each parameter.
    departure: Vec<f64>,
    pull: Vec<f64>,
}

impl Descent {
    /// Fills in `start`.
    pub fn new(
        evaluator: &mut Evaluator,
        start: &mut Point,
        count: usize,
        first_damping: Option<f64>,
        has_grad_tol: bool,
    ) -> Self {
        let n = start.x.len();
        let is_precise = has_grad_tol || evaluator.problem.has_jacobian();
        let order = if is_precise { Order::Central } else { Order::Forward };
        let [mut trial, spare] =
            [(); 2].map(|()| Trial { x: start.x.clone(), residuals: vec![0.0; count], f: 0.0 });
        trial.evaluate(evaluator);
        start.f = trial.f;
        let mut jacobian = Jacobian::new(count, n);
        if start.f.is_finite() {
            jacobian.update(evaluator, &start.x, &trial.residuals, order);
        }
        jacobian.multiply_transposed(2.0, &trial.residuals, &mut start.gradient);
        Self {
            residuals: trial.residuals.clone(),
            jacobian,
            order,
            model: Model::new(n),
            curvature: Curvature::new(n),
            arrival: Arrival::new(start),
            linear: Linear::default(),
            steps: 0,
            revivals: 0,
            region: Region::new(n, first_damping),
            has_grad_tol,
            last_change: 0.0,
            least_promise: f64::INFINITY,
            idle_steps: 0,
            has_settled: false,
            is_smooth: false,
            trial,
            spare,
            departure: vec![0.0; count],
            pull: vec![0.0; n],
        }
    }

    pub fn step(
        &mut self,
        evaluator: &mut Evaluator,
        here: &Point,
        next: &mut Point,
    ) -> Result<(), Stop> {
        let mut here = Cow::Borrowed(here);
        self.steps += 1;
        if self.steps.is_multiple_of(SLOW) && !self.has_settled {
            if self.jacobian.allow_for_noise(evaluator, &here.x, &self.residuals) {
                self.resume(here.to_mut());
            }
            self.linear = Linear::find(evaluator, &self.jacobian, &self.current(&here));
        }
        loop {
            let Err(end) = self.advance(evaluator, &here, next) else { return Ok(()) };
            if self.order == Order::Forward && here.f > 0.0 {
                // Forward differences are too rough to have the last word.
                self.jacobian.update(evaluator, &here.x, &self.residuals, Order::Central);
                (self.order, self.region.radius) = (Order::Central, None);
                let gradient = &mut here.to_mut().gradient;
                self.jacobian.multiply_transposed(2.0, &self.residuals, gradient);
                continue;
            }
            let may_go_on = self.revivals < MAX_REVIVALS && here.f > 0.0;
            let is_clean = self.jacobian.is_clean()
                && (self.is_smooth || here.f.sqrt() <= 100.0 * self.jacobian.rounding);
            // Noise spoils the differences, and may have ended the steps early.
            if may_go_on
                && !is_clean
                && self.jacobian.allow_for_noise(evaluator, &here.x, &self.residuals)
            {
                self.revivals += 1;
                self.resume(here.to_mut());
                continue;
            }
            let stop = match end {
                End::Walled if self.has_grad_tol => Stop::NotANumber,
                _ if self.has_grad_tol => Stop::LineSearchFailed,
                _ => self.arrival.verdict(end, evaluator, &self.jacobian, &here),
            };
            let is_singular = stop == Stop::SingularHessian || self.model.deficit > 0;
            if may_go_on && is_singular && self.escape(evaluator, &here, next) {
                self.revivals += 1;
                return Ok(());
            }
            return Err(stop);
        }
    }

    fn current(&self, here: &Point) -> Trial {
        Trial { x: here.x.clone(), residuals: self.residuals.clone(), f: here.f }
    }

    /// Forgets what earlier Jacobians taught, and takes the gradient from the present one.
    fn resume(&mut self, here: &mut Point) {
        self.jacobian.multiply_transposed(2.0, &self.residuals, &mut here.gradient);
        (self.order, self.has_settled, self.is_smooth) = (Order::Central, false, false);
        (self.idle_steps, self.least_promise) = (0, f64::INFINITY);
        self.curvature = Curvature::new(here.x.len());
        self.region = Region::new(here.x.len(), None);
    }

    /// Moves to a distant point that is lower, if it finds one.
    fn escape(&mut self, evaluator: &mut Evaluator, here: &Point, next: &mut Point) -> bool {
        let (here, start) = (self.current(here), &self.arrival.start.x);
        self.linear = Linear::find(evaluator, &self.jacobian, &here);
        let Some(lower) =
            escape::lower_point(evaluator, &self.jacobian, &self.linear, start, &here)
        else {
            return false;
        };
        (next.x, next.f, self.residuals) = (lower.x, lower.f, lower.residuals);
        self.jacobian.update(evaluator, &next.x, &self.residuals, Order::Central);
        self.resume(next);
        true
    }

    fn advance(
        &mut self,
        evaluator: &mut Evaluator,
        here: &Point,
        next: &mut Point,
    ) -> Result<(), End> {
        if self.has_settled || here.f == 0.0 {
            return Err(End::Settled);
        }
        let bounds = evaluator.bounds();
        self.region.rescale(&self.jacobian, &self.linear, here);
        self.model.linearise(&self.jacobian, &self.residuals, here, bounds, &self.region.scales);
        self.jacobian.is_ill_conditioned = self.model.least_pivot < 3e-3;
        self.arrival.observe(&self.jacobian, &self.model);
        if let Some(curvature) = self.curvature.if_helpful() {
            self.model.add_curvature(curvature);
        }
        self.model.step_damped(0.0);
        self.model.destination(&here.x, bounds, &mut self.trial.x);
        let change = self.arrival.relative_change(&self.jacobian, here, &self.trial.x);
        if self.curvature.if_helpful().is_some()
            && change <= LAST_STEP
            && self.arrival.is_steep(here, bounds)
        {
            // Noise in the Jacobian can pass for a curvature so great that no step seems needed.
            (self.curvature, self.region.radius) = (Curvature::new(here.x.len()), None);
            return self.advance(evaluator, here, next);
        }
        let promise = self.model.predicted_drop();
        let noise = 4.0 * self.jacobian.rounding * here.f.sqrt();

        let is_exact = evaluator.problem.has_jacobian();
        let is_last =
            !self.has_grad_tol && change <= if is_exact { LAST_EXACT_STEP } else { LAST_STEP };
        if promise <= noise {
            // f can no longer judge a step, so the steps go on while the model's promise shrinks.
            self.idle_steps =
                if promise < 0.5 * self.least_promise { 0 } else { self.idle_steps + 1 };
            self.least_promise = self.least_promise.min(promise);
        }
        let patience = if self.has_grad_tol || is_exact { 4 } else { 2 };
        if self.idle_steps >= patience
            || self.trial.x == here.x
            || (is_last && self.order == Order::Forward)
        {
            self.idle_steps = 0;
            self.least_promise = f64::INFINITY;
            return Err(End::Settled);
        }
        if is_last {
            self.trial.evaluate(evaluator);
            self.is_smooth = self.was_foretold(here) && self.model.is_nearly_plain();
            if self.trial.f > here.f + noise || self.trial.f.is_nan() {
                return Err(End::Settled);
            }
            self.has_settled = true;
        } else {
            self.search(evaluator, here, noise).map_err(|end| {
                // Residuals with fewer digits than rounding would leave stall a little early.
                if promise <= noise || promise <= 1e-12 * here.f { End::Settled } else { end }
            })?;
            // If the next Jacobian is likely to be the last, it had better be precise.
            let coming = change * (change / self.last_change).min(1.0);
            if coming <= 5.0 * LAST_STEP || promise <= 1e3 * noise {
                self.order = Order::Central;
            }
            self.last_change = change;
        }
        self.accept(evaluator, here, next);
        Ok(())
    }

    /// Whether the residuals at `trial` are what the Jacobian predicts, but for rounding.
    fn was_foretold(&mut self, here: &Point) -> bool {
        let Self { jacobian, trial, residuals, departure, .. } = self;
        set_sum(departure, &trial.residuals, -1.0, residuals);
        jacobian.add_change(&trial.x, &here.x, departure);
        let terms = (0..here.x.len()).map(|j| (trial.x[j] - here.x[j]).abs() * jacobian.norms[j]);
        norm(departure) <= 20.0 * jacobian.rounding + 1e-5 * terms.sum::<f64>()
    }

    /// Shrinks the trust region until a step lowers f, and leaves that step in `trial`.
    fn search(&mut self, evaluator: &mut Evaluator, here: &Point, noise: f64) -> Result<(), End> {
        let mut radius = self.region.first_radius(&self.jacobian, &mut self.model, here);
        let (mut end, mut was_refused) = (End::Stalled, false);
        for _ in 0..MAX_TRIALS {
            let is_damped = self.model.shorten(radius);
            let (promise, length) = (self.model.predicted_drop(), self.model.length());
            if is_damped && promise <= noise {
                if was_refused {
                    break;
                }
                radius *= 10.0;
                self.model.step_damped(0.0);
                continue;
            }
            self.model.destination(&here.x, evaluator.bounds(), &mut self.trial.x);
            if !norm(&self.trial.x).is_finite() || self.trial.x == here.x {
                break;
            }
            // A change of sign often turns the model into another, so a damped step first goes
            // most of the way to zero.
            let flips = |j: usize| {
                self.trial.x[j] * here.x[j] < 0.0
                    && !self.linear.contains(j)
                    && here.x[j].abs() > 0.1 * self.jacobian.greatest(j)
            };
            if is_damped && (0..here.x.len()).any(flips) {
                radius = 0.7 * length.min(radius);
                continue;
            }
            self.trial.evaluate(evaluator);
            if promise <= noise && self.trial.f <= here.f + noise {
                return Ok(());
            }
            self.follow_bend(evaluator, here, promise, length);
            if here.f - self.trial.f < 0.75 * promise {
                self.linear.refit(evaluator, &self.jacobian, &mut self.trial);
            }

            let gain = (here.f - self.trial.f) / promise;
            radius = region::adjusted(radius, length, gain);
            if gain > 1e-4 && promise > 0.0 {
                self.region.radius = Some(radius);
                return Ok(());
            }
            if self.trial.f.is_nan() {
                end = End::Walled;
            }
            was_refused = true;
            self.model.step_damped(0.0);
        }
        Err(end)
    }

    /// A trial shows how the residuals bend away from the model. Aiming off for that costs one
    /// evaluation where a new Jacobian costs n, and lets long steps follow a curved valley.
    fn follow_bend(&mut self, evaluator: &mut Evaluator, here: &Point, promise: f64, length: f64) {
        let Self { jacobian, model, trial, spare, departure, pull, .. } = self;
        // `spare` is where the model was last right.
        spare.x.copy_from_slice(&here.x);
        spare.residuals.copy_from_slice(&self.residuals);
        let mut longest = 0.5 * length;
        for _ in 0..MAX_CORRECTIONS {
            let shortfall = trial.f - (here.f - promise);
            let worthwhile = 0.2 * promise;
            if !trial.f.is_finite() || shortfall <= worthwhile {
                return;
            }
            set_sum(departure, &trial.residuals, -1.0, &spare.residuals);
            jacobian.add_change(&trial.x, &spare.x, departure);
            jacobian.multiply_transposed(1.0, departure, pull);
            let correction = model.correct(pull);
            if correction > longest || correction.is_nan() {
                return;
            }
            longest = 0.7 * correction;

            model.destination(&here.x, evaluator.bounds(), &mut spare.x);
            departure.copy_from_slice(&trial.residuals);
            jacobian.add_change(&trial.x, &spare.x, departure);
            if dot(departure, departure) > (trial.f - worthwhile).min(here.f) {
                return;
            }
            spare.evaluate(evaluator);
            if spare.f >= trial.f || spare.f.is_nan() {
                return;
            }
            std::mem::swap(trial, spare);
        }
    }

    /// Moves to `trial`.
    fn accept(&mut self, evaluator: &mut Evaluator, here: &Point, next: &mut Point) {
        std::mem::swap(&mut self.residuals, &mut self.trial.residuals);
        next.x.copy_from_slice(&self.trial.x);
        next.f = self.trial.f;
        self.jacobian.multiply_transposed(2.0, &self.residuals, &mut self.pull);
        if self.has_settled && !evaluator.problem.has_jacobian() {
            // The last step is far shorter than those of the differences, which still stand.
            return next.gradient.copy_from_slice(&self.pull);
        }
        self.jacobian.update(evaluator, &next.x, &self.residuals, self.order);
        self.jacobian.multiply_transposed(2.0, &self.residuals, &mut next.gradient);
        self.curvature.learn(here, next, &mut self.pull);
    }
}
