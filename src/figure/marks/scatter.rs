//! A dot at each point.

use std::sync::Arc;

use crate::figure::builder::column;
use crate::figure::dataset::unpack;
use crate::figure::{Figure, Kind, Mark};
use crate::number::Number;

pub struct Scatter {
    pub x: Vec<f64>,
    pub y: Vec<f64>,
}

pub const KIND: Kind = Kind::new("scatter", &["x", "y"], |columns| {
    let [x, y] = unpack(columns);
    Arc::new(Scatter { x, y })
});

impl Figure {
    /// A dot at each point.
    #[track_caller]
    pub fn scatter(
        self,
        label: impl AsRef<str>,
        xs: impl IntoIterator<Item: Number>,
        ys: impl IntoIterator<Item: Number>,
    ) -> Self {
        self.add_scatter(label.as_ref(), column(xs), column(ys))
    }

    #[track_caller]
    fn add_scatter(self, label: &str, x: Vec<f64>, y: Vec<f64>) -> Self {
        self.add(label, Arc::new(Scatter { x, y }))
    }
}

impl Mark for Scatter {
    fn kind(&self) -> &'static Kind {
        &KIND
    }

    fn columns(&self) -> Vec<&[f64]> {
        vec![&self.x, &self.y]
    }
}

#[cfg(feature = "draw")]
mod drawing {
    use super::Scatter;
    use crate::figure::Axis;
    use crate::figure::dataset::rows;
    use crate::figure::draw::{Canvas, Context, Draw, Extents, Frame, Key, words};
    use crate::figure::scene::Point;

    impl Draw for Scatter {
        fn describe(&self, _: &Axis) -> Option<String> {
            if let ([x], [y]) = (&self.x[..], &self.y[..]) {
                return Some(format!("point at {}", words::point(&[*x, *y])));
            }
            let (xs, ys) = (words::range(&self.x)?, words::range(&self.y)?);
            Some(format!("{} points, with x {xs} and y {ys}", self.x.len()))
        }

        fn extend(&self, extents: &mut Extents) {
            extents.x.include_all(&self.x);
            extents.y.include_all(&self.y);
        }

        fn draw_key(&self, canvas: &mut Canvas, key: &Key) {
            key.marker(canvas);
        }

        fn draw(&self, canvas: &mut Canvas, Context { frame, appearance, .. }: &Context) {
            let places = rows([&self.x, &self.y]).map(|point| frame.place(point));
            frame.dots(canvas, places, appearance.marker(self.x.len()));
        }

        fn obstacles(&self, frame: &Frame) -> Vec<Point> {
            // Nothing lies between two dots.
            frame.points_along(rows([&self.x, &self.y]), f64::INFINITY)
        }
    }
}
