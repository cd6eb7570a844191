//! Methods that solve a linear system in the curvature.

mod levenberg_marquardt;
mod newton;

pub use levenberg_marquardt::LevenbergMarquardt;
pub use newton::Newton;
