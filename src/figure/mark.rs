//! What every kind of mark provides. The kinds themselves are in `marks/`.

use std::any::Any;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use super::Dataset;
#[cfg(feature = "draw")]
use super::draw::Draw;

/// The typed data of one series. Its bounds let a cell send a figure to another thread.
pub trait Mark: Draw + Any + Send + Sync + RefUnwindSafe {
    fn kind(&self) -> &'static Kind;

    /// Its numbers, in the order of [`Kind::columns`].
    fn columns(&self) -> Vec<&[f64]>;

    /// Further numbers that the author gave, such as a contour's levels. The record keeps each
    /// property as a part of its own, after the mark's.
    fn properties(&self) -> Vec<Dataset<'_>> {
        Vec::new()
    }

    /// This mark with a property set, if it has one of that name.
    fn with_property(&self, _name: &str, _columns: Vec<Vec<f64>>) -> Option<Arc<dyn Mark>> {
        None
    }
}

/// Makes a mark from its columns.
type Read = fn(Vec<Vec<f64>>) -> Arc<dyn Mark>;

/// What all marks of one type share.
pub struct Kind {
    /// The word for it in records, CSV and messages. Released records depend on it.
    pub name: &'static str,
    pub columns: &'static [&'static str],
    pub read: Read,
    /// Whether its columns are those of a [`Grid`](super::Grid). A grid sets its panel's ranges.
    pub is_grid: bool,
    pub is_3d: bool,
}

impl Kind {
    /// A list of points on a flat panel.
    pub const fn new(name: &'static str, columns: &'static [&'static str], read: Read) -> Self {
        Kind { name, columns, read, is_grid: false, is_3d: false }
    }
}

/// Without the feature, a mark need not say how it is drawn.
#[cfg(not(feature = "draw"))]
pub trait Draw {}

#[cfg(not(feature = "draw"))]
impl<T> Draw for T {}
