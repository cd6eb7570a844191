//! Methods that learn the inverse Hessian `H` from how the gradient changes, and step along `-H∇f`.

mod bfgs;
mod boxed;
mod compact;
mod dense;
mod dfp;
mod lbfgs;
mod secant;

pub use bfgs::Bfgs;
pub use dfp::Dfp;
pub use lbfgs::Lbfgs;
use secant::Secant;

use super::driver::Driver;
use super::line_search::cautious_step;
use super::{LineSearch, Point, Run, Stop};

/// Whether a method departs from its textbook form to save evaluations.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Textbook,
    Tuned,
}

/// An estimate of the inverse Hessian.
trait Estimate {
    /// Whether it is still the identity.
    fn is_blank(&self) -> bool;

    /// Goes back to the identity.
    fn forget(&mut self);

    /// Writes `-H∇f` to `out`.
    fn direction(&mut self, here: &Point, out: &mut [f64]);

    /// Takes in one step. It may keep the buffers, leaving others of the same size.
    fn learn(&mut self, secant: &mut Secant);
}

fn descend(
    driver: Driver,
    name: &str,
    search: LineSearch,
    form: Form,
    estimate: &mut dyn Estimate,
) -> Run {
    let mut direction = driver.zeros();
    let mut secant = Secant::new(driver.dimension());
    driver.run(name, &mut |evaluator, here, next| {
        let t = loop {
            estimate.direction(here, &mut direction);
            let guess = if estimate.is_blank() { cautious_step(&direction) } else { 1.0 };
            match search.step(evaluator, here, &direction, guess, next) {
                // The estimate may be at fault, so the plain gradient gets a try too.
                Err(Stop::LineSearchFailed) if !estimate.is_blank() => estimate.forget(),
                outcome => break outcome?,
            }
        };
        secant.measure(here, next);
        if secant.curves_up() {
            if form == Form::Tuned {
                secant.correct(here, next);
            }
            estimate.learn(&mut secant);
        }
        Ok(t)
    })
}
