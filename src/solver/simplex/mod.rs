//! A search that needs only values of f.
//!
//! `nelder_mead` has the settings, and `search` moves the simplex, with help from `quadratic`
//! where f is smooth.

mod nelder_mead;
mod quadratic;
mod search;
mod vertex;

pub use nelder_mead::NelderMead;
