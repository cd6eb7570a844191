//! The function to minimise, and where its derivatives come from.

mod definition;
mod differences;
mod dual;
mod evaluator;
mod inspection;
pub mod scaling;

pub use definition::Problem;
pub use dual::Dual;
pub use evaluator::Evaluator;
pub use inspection::{GradientCheck, Stationary};
