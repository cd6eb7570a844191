//! The kinds of mark, a file to each. A new kind is a new file and one line in the list below.
//!
//! A file holds the mark's struct and `KIND`, which `columns!` writes for most, its method on `Figure` and, behind the `draw`
//! feature, its `Draw`. `stairs.rs` is a short one to start from.

use super::Kind;

/// Declares each module and lists its `KIND`. `cargo fmt` does not look into a macro, so format
/// these files with `rustfmt --edition 2024 src/figure/marks/*.rs`.
macro_rules! marks {
    ($($module:ident,)*) => {
        $(pub mod $module;)*

        pub static KINDS: &[&Kind] = &[$(&$module::KIND),*];
    };
}

marks! {
    annotation,
    arrows,
    band,
    bars,
    boxes,
    colored_scatter,
    contour,
    error_bars,
    field,
    filled_contour,
    heatmap,
    histogram,
    hline,
    intervals,
    line,
    path,
    polygon,
    region,
    scatter,
    stairs,
    surface,
    text,
    vline,
}

/// The kind with this `name` in a record, or in what a running post sends.
pub fn named(name: &str) -> Option<&'static Kind> {
    KINDS.iter().copied().find(|kind| kind.name == name)
}
