//! A grid in three dimensions. Its mesh is the ground of its panel, which paints it under all paths.

use std::sync::Arc;

use crate::figure::sampling::Interval;
use crate::figure::{Figure, Grid, Kind, Mark, ZValues};

/// Samples along a side, unless the author sets a resolution.
const DEFAULT_SIDE: usize = 33;

pub struct Surface {
    pub grid: Grid,
}

pub static KIND: Kind = Kind {
    is_3d: true,
    z_values: ZValues::Labelled,
    ..Kind::grid("surface", |columns| Arc::new(Surface { grid: Grid::from_columns(columns) }))
};

impl Figure {
    /// `f(x, y)` in three dimensions, with the label on the upright axis.
    #[track_caller]
    pub fn surface(
        self,
        label: impl AsRef<str>,
        xs: impl Interval,
        ys: impl Interval,
        f: impl Fn(f64, f64) -> f64,
    ) -> Self {
        self.add_surface(label.as_ref(), xs.ends(), ys.ends(), &f)
    }

    #[track_caller]
    fn add_surface(
        mut self,
        label: &str,
        xs: (f64, f64),
        ys: (f64, f64),
        f: &dyn Fn(f64, f64) -> f64,
    ) -> Self {
        self.check_first_coloured_grid();
        let grid = self.sample(DEFAULT_SIDE, xs, ys, f);
        self.add(label, Arc::new(Surface { grid }))
    }
}

impl Mark for Surface {
    fn kind(&self) -> &'static Kind {
        &KIND
    }

    fn columns(&self) -> Vec<&[f64]> {
        self.grid.columns()
    }
}

#[cfg(feature = "draw")]
mod drawing {
    use super::Surface;
    use crate::figure::Axis;
    use crate::figure::draw::{Draw, Extents, Mesh, Role, words};

    const MAX_DRAWN_SIDE: usize = 65;

    impl Draw for Surface {
        fn describe(&self, _: &Axis) -> Option<String> {
            Some(format!("surface with heights {}", words::range(&self.grid.z)?))
        }

        fn extend(&self, extents: &mut Extents) {
            extents.x.include_all(&self.grid.x);
            extents.y.include_all(&self.grid.y);
            extents.z.include_all(&self.grid.z);
        }

        fn role(&self) -> Role {
            Role::ZValues
        }

        fn surface(&self) -> Option<Mesh> {
            Some(Mesh::new(&self.grid, MAX_DRAWN_SIDE))
        }
    }
}
