//! Points joined in order.

use std::sync::Arc;

use crate::figure::builder::column;
use crate::figure::dataset::unpack;
use crate::figure::{Figure, Kind, Mark};
use crate::number::Number;

pub struct Line {
    pub x: Vec<f64>,
    pub y: Vec<f64>,
}

pub const KIND: Kind = Kind::new("line", &["x", "y"], |columns| {
    let [x, y] = unpack(columns);
    Arc::new(Line { x, y })
});

impl Figure {
    /// Joins the points in order. NaN and infinity break the line.
    #[track_caller]
    pub fn line(
        self,
        label: impl AsRef<str>,
        xs: impl IntoIterator<Item: Number>,
        ys: impl IntoIterator<Item: Number>,
    ) -> Self {
        self.add_line(label.as_ref(), column(xs), column(ys))
    }

    #[track_caller]
    fn add_line(self, label: &str, x: Vec<f64>, y: Vec<f64>) -> Self {
        self.add(label, Arc::new(Line { x, y }))
    }
}

impl Mark for Line {
    fn kind(&self) -> &'static Kind {
        &KIND
    }

    fn columns(&self) -> Vec<&[f64]> {
        vec![&self.x, &self.y]
    }
}

#[cfg(feature = "draw")]
mod drawing {
    use super::Line;
    use crate::figure::Axis;
    use crate::figure::dataset::rows;
    use crate::figure::draw::{Appearance, Canvas, Context, Draw, Extents, Frame, Key, words};
    use crate::figure::scene::{Marker, Point, Symbol};

    /// The pixels between the points of a line that labels avoid.
    const OBSTACLE_SPACING: f64 = 6.0;

    impl Draw for Line {
        fn describe(&self, _: &Axis) -> Option<String> {
            Some(format!("line {}", words::course(rows([&self.x, &self.y]))?))
        }

        fn extend(&self, extents: &mut Extents) {
            extents.x.include_all(&self.x);
            extents.y.include_all(&self.y);
        }

        fn draw_key(&self, canvas: &mut Canvas, key: &Key) {
            key.line_with_marker(canvas);
        }

        fn draw(&self, canvas: &mut Canvas, context: &Context) {
            let Context { frame, appearance, style, .. } = context;
            let points = || rows([&self.x, &self.y]);
            let shows_zero = style.reaches_zero && frame.y.log;
            let is_at_foot = |&[_, y]: &[f64; 2]| shows_zero && y == 0.0;
            let place = |point: [f64; 2]| {
                if is_at_foot(&point) {
                    return [frame.x.place(point[0]), frame.y.place_edge(0.0).clamp(0.0, 1.0)];
                }
                frame.place(point)
            };
            frame.line(canvas, points().map(place), appearance.stroke);
            if appearance.markers {
                let places = points().map(|point| frame.place(point));
                frame.dots(canvas, places, appearance.marker(self.x.len()));
            }
            if shows_zero {
                let arrowhead =
                    Marker { symbol: Symbol::Arrowhead, colour: appearance.colour(), radius: 4.5 };
                frame.dots(canvas, points().filter(is_at_foot).map(place), arrowhead);
            }
            if style.shows_start {
                frame.dots(canvas, points().take(1).map(place), Appearance::START.marker(1));
            }
        }

        fn obstacles(&self, frame: &Frame) -> Vec<Point> {
            frame.points_along(rows([&self.x, &self.y]), OBSTACLE_SPACING)
        }
    }
}
