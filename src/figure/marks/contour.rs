//! Level curves of a grid, with their values written on them.

use std::sync::Arc;

use crate::figure::builder::column;
use crate::figure::dataset::unpack;
use crate::figure::sampling::Interval;
use crate::figure::{Along, Dataset, Figure, Grid, Kind, Mark};
use crate::number::Number;

/// Samples along a side, unless the author sets a resolution.
const DEFAULT_SIDE: usize = 121;
const MAX_LEVELS: usize = 100;
const LEVELS_PROPERTY: &str = "levels";

#[derive(Clone)]
pub struct Contour {
    pub grid: Grid,
    /// The heights of the curves, if the author chose them.
    pub levels: Option<Vec<f64>>,
}

pub static KIND: Kind = Kind::grid("contour", |columns| Arc::new(Contour::from_columns(columns)));

impl Contour {
    pub(super) fn from_columns(columns: Vec<Vec<f64>>) -> Self {
        Contour { grid: Grid::from_columns(columns), levels: None }
    }

    pub(super) fn with_levels(&self, name: &str, columns: Vec<Vec<f64>>) -> Option<Self> {
        if name != LEVELS_PROPERTY {
            return None;
        }
        let [levels] = unpack(columns);
        Some(Contour { grid: self.grid.clone(), levels: Some(levels) })
    }
}

impl Figure {
    /// Level curves of `f(x, y)`. The label may be empty.
    #[track_caller]
    pub fn contour(
        self,
        label: impl AsRef<str>,
        xs: impl Interval,
        ys: impl Interval,
        f: impl Fn(f64, f64) -> f64,
    ) -> Self {
        self.add_contour(label.as_ref(), xs.ends(), ys.ends(), &f)
    }

    /// Chooses the heights at which the contour before it is drawn.
    #[track_caller]
    pub fn levels(self, heights: impl IntoIterator<Item: Number>) -> Self {
        self.add_levels(column(heights))
    }

    #[track_caller]
    fn add_contour(
        self,
        label: &str,
        xs: (f64, f64),
        ys: (f64, f64),
        f: &dyn Fn(f64, f64) -> f64,
    ) -> Self {
        let grid = self.sample(DEFAULT_SIDE, xs, ys, f);
        self.add(label, Arc::new(Contour { grid, levels: None }))
    }

    #[track_caller]
    fn add_levels(mut self, heights: Vec<f64>) -> Self {
        const MISPLACED: &str =
            "`.levels` goes straight after the `.contour(…)` that it belongs to";
        let Some(series) = self.panel().series.last_mut() else { panic!("{MISPLACED}") };
        assert!(series.mark.properties().is_empty(), "{MISPLACED}");
        assert!(heights.len() <= MAX_LEVELS, "a contour has at most {MAX_LEVELS} levels");
        assert!(heights.iter().all(|z| z.is_finite()), "levels must be finite: {heights:?}");
        let Some(mark) = series.mark.with_property(LEVELS_PROPERTY, vec![heights]) else {
            panic!("{MISPLACED}")
        };
        series.mark = mark;
        self
    }
}

impl Mark for Contour {
    fn kind(&self) -> &'static Kind {
        &KIND
    }

    fn columns(&self) -> Vec<&[f64]> {
        self.grid.columns()
    }

    fn properties(&self) -> Vec<Dataset<'_>> {
        let Some(levels) = &self.levels else { return Vec::new() };
        vec![Dataset {
            name: LEVELS_PROPERTY,
            label: "",
            column_names: &["z"],
            axes: &[Along::Z],
            columns: vec![levels],
            is_grid: false,
        }]
    }

    fn with_property(&self, name: &str, columns: Vec<Vec<f64>>) -> Option<Arc<dyn Mark>> {
        Some(Arc::new(self.with_levels(name, columns)?))
    }
}

#[cfg(feature = "draw")]
mod drawing {
    use super::Contour;
    use crate::figure::Axis;
    use crate::figure::draw::{
        Canvas, Context, Draw, Extents, Layer, Mesh, Role, level_labels, levels, palette, words,
    };
    use crate::figure::scene::Stroke;

    const MAX_DRAWN_SIDE: usize = 300;

    impl Contour {
        pub(in crate::figure::marks) fn mesh(&self) -> Mesh {
            Mesh::new(&self.grid, MAX_DRAWN_SIDE)
        }

        /// Rising, and each once.
        pub(in crate::figure::marks) fn drawn_levels(&self, z_axis: &Axis) -> Vec<f64> {
            let mut heights = match &self.levels {
                Some(chosen) => chosen.clone(),
                None => levels::automatic(&self.mesh().zs, z_axis),
            };
            heights.retain(|level| level.is_finite());
            heights.sort_by(f64::total_cmp);
            heights.dedup();
            heights
        }
    }

    impl Draw for Contour {
        fn describe(&self, _: &Axis) -> Option<String> {
            if let Some([level]) = self.levels.as_deref() {
                return Some(format!("the curve of the value {}", words::number(*level)));
            }
            Some(format!("contours of values {}", words::range(&self.grid.z)?))
        }

        fn extend(&self, extents: &mut Extents) {
            extents.include_points(&self.grid.x, &self.grid.y);
            extents.prefers_equal_axes = true;
        }

        fn role(&self) -> Role {
            Role::Guide
        }

        fn layer(&self) -> Layer {
            Layer::Areas
        }

        fn default_stroke(&self) -> Stroke {
            let is_lone = self.levels.as_ref().is_some_and(|levels| levels.len() == 1);
            // One curve is what its figure shows. Many are the ground for something else.
            if is_lone {
                Stroke::new(palette::AXIS, 1.5)
            } else {
                Stroke::new(palette::CONTOUR, 0.9)
            }
        }

        fn draw(&self, canvas: &mut Canvas, context: &Context) {
            let Context { frame, appearance, z_axis, obstacles, .. } = *context;
            let mesh = self.mesh().placed(&frame.x, &frame.y);
            let heights = self.drawn_levels(z_axis);
            let curve = |&level: &f64| frame.clip(levels::curves(&mesh, level).into_iter());
            let curves: Vec<_> = heights.iter().map(curve).collect();
            let budget = levels::budget(heights.len());
            for curve in &curves {
                frame.clipped_line(canvas, curve, appearance.stroke, budget);
            }
            if heights.len() > 1 {
                level_labels::draw(canvas, &heights, &curves, frame.rect, obstacles());
            }
        }
    }
}
