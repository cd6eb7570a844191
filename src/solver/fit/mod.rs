//! Nonlinear least squares.
//!
//! `descent` takes the steps that `model` proposes, with help from `curvature` where the residuals
//! are large and from `linear` where the going is slow. `arrival` says whether the place where they
//! end is a minimum, and `escape` looks further afield if that is in doubt.

mod arrival;
mod curvature;
mod descent;
mod escape;
mod levenberg_marquardt;
mod linear;
mod model;
mod region;
mod trial;

pub use levenberg_marquardt::LevenbergMarquardt;
