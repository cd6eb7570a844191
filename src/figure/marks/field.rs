//! A vector field: an arrow in the middle of each cell of a grid, all scaled alike to fit.

use std::sync::Arc;

use crate::figure::dataset::unpack;
use crate::figure::sampling::{Interval, log_spaced, samples};
use crate::figure::{Along, Figure, Kind, Mark};

/// Arrows along a side, unless the author sets a resolution.
const DEFAULT_SIDE: usize = 17;

#[derive(Default)]
pub struct Field {
    pub x: Vec<f64>,
    pub y: Vec<f64>,
    pub u: Vec<f64>,
    pub v: Vec<f64>,
    /// The field at points that are evenly spread if x, y or both have a log scale. The function
    /// is gone by the time that the figure's scales are known.
    on_log_axes: Vec<((bool, bool), Arc<dyn Mark>)>,
}

pub static KIND: Kind = Kind {
    is_grid: true,
    sets_ranges: true,
    ..Kind::new(
        "field",
        &["x", "y", "u", "v"],
        &[Along::X, Along::Y, Along::Nothing, Along::Nothing],
        |columns| {
            let [x, y, u, v] = unpack(columns);
            Arc::new(Field { x, y, u, v, on_log_axes: Vec::new() })
        },
    )
};

type Function<'a> = &'a dyn Fn(f64, f64) -> (f64, f64);

impl Figure {
    /// The vector field of `f(x, y) -> (u, v)`. It is grey if it has no label.
    #[track_caller]
    pub fn field(
        self,
        label: impl AsRef<str>,
        xs: impl Interval,
        ys: impl Interval,
        f: impl Fn(f64, f64) -> (f64, f64),
    ) -> Self {
        self.add_field(label.as_ref(), xs.ends(), ys.ends(), &f)
    }

    #[track_caller]
    fn add_field(self, label: &str, xs: (f64, f64), ys: (f64, f64), f: Function) -> Self {
        let side = self.resolution.unwrap_or(DEFAULT_SIDE);
        let [log_xs, log_ys] = [xs, ys].map(|ends| log_spaced(ends, 2 * side + 1).map(middles));
        let (xs, ys) = (middles(samples(xs, 2 * side + 1)), middles(samples(ys, 2 * side + 1)));
        let mut field = Field::sample(&xs, &ys, f);
        for logs in [(true, false), (false, true), (true, true)] {
            let xs = if logs.0 { log_xs.as_ref() } else { Some(&xs) };
            let ys = if logs.1 { log_ys.as_ref() } else { Some(&ys) };
            if let (Some(xs), Some(ys)) = (xs, ys) {
                field.on_log_axes.push((logs, Arc::new(Field::sample(xs, ys, f))));
            }
        }
        self.add(label, Arc::new(field))
    }
}

/// Of the sides and the middles of cells in turn, the middles.
fn middles(halves: Vec<f64>) -> Vec<f64> {
    halves.into_iter().skip(1).step_by(2).collect()
}

impl Field {
    fn sample(xs: &[f64], ys: &[f64], f: Function) -> Self {
        let mut field = Field::default();
        for &y in ys {
            for &x in xs {
                let (u, v) = f(x, y);
                field.x.push(x);
                field.y.push(y);
                field.u.push(u);
                field.v.push(v);
            }
        }
        field
    }
}

impl Mark for Field {
    fn kind(&self) -> &'static Kind {
        &KIND
    }

    fn columns(&self) -> Vec<&[f64]> {
        vec![&self.x, &self.y, &self.u, &self.v]
    }

    fn for_log_axes(&self, x_is_log: bool, y_is_log: bool) -> Option<Arc<dyn Mark>> {
        let (_, field) = self.on_log_axes.iter().find(|(logs, _)| *logs == (x_is_log, y_is_log))?;
        Some(field.clone())
    }
}

#[cfg(feature = "draw")]
mod drawing {
    use super::Field;
    use crate::figure::dataset::rows;
    use crate::figure::draw::{
        Canvas, Context, Draw, Extents, Frame, Key, Layer, Role, arrow, palette, words,
    };
    use crate::figure::scene::geometry::{distance, is_finite};
    use crate::figure::scene::{Point, Stroke};
    use crate::figure::{Axis, Grid};
    use crate::maths;

    /// Rows and columns are left out until those that remain are this many pixels apart.
    const LEAST_SPACING: f64 = 10.0;
    /// How much of its cell the longest arrow crosses.
    const CELL_SHARE: f64 = 0.86;
    /// No arrow has fewer pixels, so that a field with one pole still shows its direction elsewhere.
    const SHORTEST: f64 = 5.5;

    impl Draw for Field {
        fn describe(&self, _: &Axis) -> Option<String> {
            let lengths: Vec<f64> =
                rows([&self.u, &self.v]).map(|[u, v]| maths::hypot(u, v)).collect();
            Some(format!("vector field with lengths {}", words::range(&lengths)?))
        }

        fn extend(&self, extents: &mut Extents) {
            extents.include_points(&self.x, &self.y);
            let ys: Vec<f64> = self.y.iter().copied().step_by(self.width()).collect();
            let xs = &self.x[..self.width().min(self.x.len())];
            for (extent, middles) in [(&mut extents.x, xs), (&mut extents.y, &ys)] {
                if let ([first, second, ..], [.., last_but_one, last]) = (middles, middles) {
                    extent.include_half_step(*second, *first);
                    extent.include_half_step(*last_but_one, *last);
                }
            }
        }

        fn role(&self) -> Role {
            Role::Guide
        }

        fn layer(&self) -> Layer {
            Layer::Areas
        }

        fn default_stroke(&self) -> Stroke {
            Stroke::new(palette::AXIS, 1.0)
        }

        fn draw_key(&self, canvas: &mut Canvas, key: &Key) {
            key.arrow(canvas);
        }

        fn draw(&self, canvas: &mut Canvas, Context { frame, appearance, .. }: &Context) {
            let (vectors, [across, down]) = self.vectors(frame);
            let largest = vectors.iter().flat_map(|(_, v)| v).fold(0.0, |a: f64, b| a.max(b.abs()));
            // In cells. Dividing by the largest part first keeps the squares finite.
            let reach =
                |[u, v]: Point| distance([0.0; 2], [u / largest / across, v / largest / down]);
            let longest = vectors.iter().map(|(_, vector)| reach(*vector)).fold(0.0, f64::max);
            let shortest = SHORTEST.min(0.3 * across.min(down));
            let centred = |&([x, y], vector): &(Point, Point)| {
                let vector = vector.map(|part| part / largest);
                let scale = (CELL_SHARE / longest).max(shortest / distance([0.0; 2], vector));
                let [u, v] = vector.map(|part| scale * part / 2.0);
                if is_finite(&[u, v]) { [[x - u, y - v], [x + u, y + v]] } else { [[x, y]; 2] }
            };
            let arrows: Vec<_> = vectors.iter().map(centred).collect();
            arrow::draw(canvas, frame, &arrows, appearance.stroke);
        }
    }

    impl Field {
        fn width(&self) -> usize {
            Grid::row_length(&self.y).max(1)
        }

        /// The pixel and the vector on the page of each point that is drawn, and their spacing.
        fn vectors(&self, frame: &Frame) -> (Vec<(Point, Point)>, [f64; 2]) {
            let points: Vec<_> = rows([&self.x, &self.y, &self.u, &self.v]).collect();
            let width = self.width();
            let pixel = |&[x, y, ..]: &[f64; 4]| frame.pixel(frame.place([x, y]));
            // The last points are the ones that a log axis can surely show.
            let gap = |back: usize, k: usize| {
                let (last, other) = (points.last()?, points.iter().nth_back(back)?);
                Some((pixel(last)[k] - pixel(other)[k]).abs()).filter(|gap| *gap > 0.0)
            };
            let gaps = [gap(1, 0), gap(width, 1)].map(|gap| gap.unwrap_or(LEAST_SPACING));
            let strides = gaps.map(|gap| (LEAST_SPACING / gap).ceil().clamp(1.0, 1e6));
            let mut vectors = Vec::new();
            for row in points.chunks(width).step_by(strides[1] as usize) {
                for point @ &[x, y, u, v] in row.iter().step_by(strides[0] as usize) {
                    let vector = [
                        u * frame.x.slope(x) * frame.rect.width(),
                        -v * frame.y.slope(y) * frame.rect.height(),
                    ];
                    if is_finite(&vector) && frame.rect.grown(0.5).contains(pixel(point)) {
                        vectors.push((pixel(point), vector));
                    }
                }
            }
            (vectors, [0, 1].map(|k| gaps[k] * strides[k]))
        }
    }
}
