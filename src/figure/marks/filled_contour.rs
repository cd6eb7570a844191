//! A contour with a colour between each two levels.

use std::sync::Arc;

use super::contour::Contour;
use crate::figure::{Dataset, Figure, Kind, Mark, ZValues};

pub struct FilledContour(pub Contour);

pub static KIND: Kind = Kind {
    z_values: ZValues::Labelled,
    ..Kind::grid("filled_contour", |columns| {
        Arc::new(FilledContour(Contour::from_columns(columns)))
    })
};

impl Figure {
    /// Colours the contour before it between its levels, with a colour bar that carries its label.
    #[track_caller]
    pub fn filled(mut self) -> Self {
        const MISPLACED: &str = "`.filled` goes straight after the `.contour(…)` that it fills";
        let Some(series) = self.panel().series.last() else { panic!("{MISPLACED}") };
        let Some(contour) = series.mark_as::<Contour>() else { panic!("{MISPLACED}") };
        let (label, mark) = (series.label.clone(), Arc::new(FilledContour(contour.clone())));
        self.check_first_coloured_grid();
        self.check_colour_bar(&label);
        if let Some(series) = self.panel().series.last_mut() {
            series.mark = mark;
        }
        self
    }
}

impl Mark for FilledContour {
    fn kind(&self) -> &'static Kind {
        &KIND
    }

    fn columns(&self) -> Vec<&[f64]> {
        self.0.columns()
    }

    fn properties(&self) -> Vec<Dataset<'_>> {
        self.0.properties()
    }

    fn with_property(&self, name: &str, columns: Vec<Vec<f64>>) -> Option<Arc<dyn Mark>> {
        Some(Arc::new(FilledContour(self.0.with_levels(name, columns)?)))
    }
}

#[cfg(feature = "draw")]
mod drawing {
    use super::FilledContour;
    use crate::figure::Axis;
    use crate::figure::draw::{Canvas, Context, Draw, Extents, Layer, Role, levels, words};

    impl Draw for FilledContour {
        fn describe(&self, _: &Axis) -> Option<String> {
            Some(format!("filled contours of values {}", words::range(&self.0.grid.z)?))
        }

        fn extend(&self, extents: &mut Extents) {
            self.0.extend(extents);
            extents.z.include_all(&self.0.grid.z);
        }

        fn role(&self) -> Role {
            Role::ZValues
        }

        fn layer(&self) -> Layer {
            Layer::Background
        }

        fn bands(&self, z_axis: &Axis) -> Option<Vec<f64>> {
            Some(self.0.drawn_levels(z_axis))
        }

        /// Paints all that lies above each level in turn, so that no seam shows between two bands.
        fn draw(&self, canvas: &mut Canvas, context: &Context) {
            let Context { frame, z_axis, colour_bar: Some(bar), .. } = *context else { return };
            let mesh = self.0.mesh().placed(&frame.x, &frame.y);
            let heights = self.0.drawn_levels(z_axis);
            let budget = levels::budget(heights.len());
            for (shade, level) in [f64::NEG_INFINITY].into_iter().chain(heights).enumerate() {
                frame.area(canvas, levels::above(&mesh, level), bar.colour(shade), 1.0, budget);
            }
        }
    }
}
