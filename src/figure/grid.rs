//! A function of two variables, sampled on a rectangle.

use super::dataset::unpack;

/// The points row by row, with x varying fastest.
#[derive(Clone)]
pub struct Grid {
    pub x: Vec<f64>,
    pub y: Vec<f64>,
    pub z: Vec<f64>,
}

impl Grid {
    pub const COLUMNS: &[&str] = &["x", "y", "z"];

    pub fn from_columns(columns: Vec<Vec<f64>>) -> Self {
        let [x, y, z] = unpack(columns);
        Grid { x, y, z }
    }

    pub fn columns(&self) -> Vec<&[f64]> {
        vec![&self.x, &self.y, &self.z]
    }

    /// How many points one row holds, given a grid's column of y.
    pub fn row_length(ys: &[f64]) -> usize {
        ys.iter().take_while(|y| y.to_bits() == ys[0].to_bits()).count()
    }
}
