//! The function to minimise, and where its derivatives come from.

pub mod bounds;
mod covariance;
mod definition;
mod differences;
mod dual;
mod evaluator;
mod inspection;
mod jacobian;
mod noise;
pub mod scaling;
mod stencil;

pub use definition::Problem;
pub use dual::Dual;
pub use evaluator::Evaluator;
pub use inspection::{GradientCheck, Stationary};
pub use jacobian::{Jacobian, Order};
