//! What every kind of mark provides. The kinds themselves are in `marks/`.

use std::any::Any;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

#[cfg(feature = "draw")]
use super::draw::Draw;
use super::{Along, Dataset};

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

    /// What takes its place in a finished figure, if it is sampled otherwise on such axes.
    fn for_log_axes(&self, _x_is_log: bool, _y_is_log: bool) -> Option<Arc<dyn Mark>> {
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
    /// For each column.
    pub axes: &'static [Along],
    pub read: Read,
    /// Whether its first two columns are the x and y of a [`Grid`](super::Grid).
    pub is_grid: bool,
    /// Whether it decides its panel's ranges, so that other marks are clipped to it.
    pub sets_ranges: bool,
    pub is_3d: bool,
    /// Whether its points are joined in order, so that a sample of them has another shape.
    pub is_joined: bool,
    /// Whether it draws its series' label, at its x and y.
    pub is_words: bool,
    pub z_values: ZValues,
}

/// Whether a mark is coloured by z. On a flat panel, that gives a colour bar.
#[derive(Clone, Copy, PartialEq)]
pub enum ZValues {
    Plain,
    /// It is, and the series' label is for the legend.
    Coloured,
    /// It is, and the series' label names the z axis.
    Labelled,
}

impl Kind {
    /// A list of points on a flat panel.
    pub const fn new(
        name: &'static str,
        columns: &'static [&'static str],
        axes: &'static [Along],
        read: Read,
    ) -> Self {
        Kind {
            name,
            columns,
            axes,
            read,
            is_grid: false,
            sets_ranges: false,
            is_3d: false,
            is_joined: false,
            is_words: false,
            z_values: ZValues::Plain,
        }
    }

    /// A [`Grid`](super::Grid) on a flat panel.
    pub const fn grid(name: &'static str, read: Read) -> Self {
        let kind = Kind::new(name, &["x", "y", "z"], &[Along::X, Along::Y, Along::Z], read);
        Kind { is_grid: true, sets_ranges: true, ..kind }
    }
}

/// Defines a mark that is only its columns: the struct, its `KIND` and its `Mark`. Each column is
/// given with the axis that it lies along, and any further fields are those of the [`Kind`].
///
/// A `KIND` is a static, since each post that used a constant would compile the whole mark again.
macro_rules! columns {
    (
        $mark:ident, $name:literal, { $($(#[$doc:meta])* $column:ident: $along:ident),* $(,)? }
        $(, $field:ident: $value:expr)* $(,)?
    ) => {
        pub struct $mark {
            $($(#[$doc])* pub $column: Vec<f64>,)*
        }

        pub static KIND: $crate::figure::Kind = $crate::figure::Kind {
            $($field: $value,)*
            ..$crate::figure::Kind::new(
                $name,
                &[$(stringify!($column)),*],
                &[$($crate::figure::Along::$along),*],
                |columns| {
                    let [$($column),*] = $crate::figure::dataset::unpack(columns);
                    std::sync::Arc::new($mark { $($column),* })
                },
            )
        };

        impl $crate::figure::Mark for $mark {
            fn kind(&self) -> &'static $crate::figure::Kind {
                &KIND
            }

            fn columns(&self) -> Vec<&[f64]> {
                vec![$(&self.$column),*]
            }
        }
    };
}

pub(super) use columns;

/// Without the feature, a mark need not say how it is drawn.
#[cfg(not(feature = "draw"))]
pub trait Draw {}

#[cfg(not(feature = "draw"))]
impl<T> Draw for T {}
