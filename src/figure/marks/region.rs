//! The area where a condition holds, as its outlines.

use std::sync::Arc;

use crate::figure::dataset::unpack;
use crate::figure::sampling::{Interval, log_spaced, samples};
use crate::figure::trace::{Crossing, Lattice};
use crate::figure::{Along, Dataset, Figure, Kind, Mark};

/// Samples along a side, unless the author sets a resolution.
const DEFAULT_SIDE: usize = 201;
/// How often the step between two samples is halved to find the edge.
const BISECTIONS: usize = 20;
const BOUNDS_PROPERTY: &str = "bounds";

#[derive(Clone, Default)]
pub struct Region {
    pub x: Vec<f64>,
    pub y: Vec<f64>,
    /// Which outline each point is on. A sample of the points keeps this, as it would not a break.
    pub outline: Vec<f64>,
    /// The ends in x and in y of the rectangle that was searched.
    pub bounds: [Vec<f64>; 2],
}

pub static KIND: Kind = Kind {
    sets_ranges: true,
    is_joined: true,
    ..Kind::new(
        "region",
        &["x", "y", "outline"],
        &[Along::X, Along::Y, Along::Nothing],
        |columns| {
            let [x, y, outline] = unpack(columns);
            Arc::new(Region { x, y, outline, ..Region::default() })
        },
    )
};

type Condition<'a> = &'a dyn Fn(f64, f64) -> bool;

impl Figure {
    /// Shades the area where `f(x, y)` is true.
    #[track_caller]
    pub fn region(
        self,
        label: impl AsRef<str>,
        xs: impl Interval,
        ys: impl Interval,
        f: impl Fn(f64, f64) -> bool,
    ) -> Self {
        self.add_region(label.as_ref(), xs.ends(), ys.ends(), &f)
    }

    #[track_caller]
    fn add_region(self, label: &str, xs: (f64, f64), ys: (f64, f64), f: Condition) -> Self {
        let side = self.resolution.unwrap_or(DEFAULT_SIDE);
        let mut region = Region::trace(&for_any_scale(xs, side), &for_any_scale(ys, side), f);
        region.bounds = [vec![xs.0, xs.1], vec![ys.0, ys.1]];
        self.add(label, Arc::new(region))
    }
}

/// Rising samples that are close on a linear axis and, where there could be one, on a log axis.
#[track_caller]
fn for_any_scale((from, to): (f64, f64), count: usize) -> Vec<f64> {
    let even = samples(if to < from { (to, from) } else { (from, to) }, count);
    let (low, step) = (even[0], even[1] - even[0]);
    let Some(mut values) = log_spaced((low, even[count - 1]), count) else { return even };
    let close = values.windows(2).take_while(|pair| pair[1] - pair[0] < step / 2.0).count();
    values.truncate(close + 1);
    values.extend(even.iter().filter(|&&value| value > values[close]).collect::<Vec<_>>());
    values
}

impl Region {
    fn trace(xs: &[f64], ys: &[f64], f: Condition) -> Self {
        let point = |index: usize| [xs[index % xs.len()], ys[index / xs.len()]];
        let holds = |[x, y]: [f64; 2]| f(x, y);
        let inside: Vec<_> = (0..xs.len() * ys.len()).map(|at| Some(holds(point(at)))).collect();
        let lattice = Lattice {
            width: xs.len(),
            height: ys.len(),
            is_high: &inside,
            is_middle_high: &|corners| holds(middle(point(corners[0]), point(corners[2]))),
        };
        let mut region = Region::default();
        for (number, outline) in lattice.outlines().iter().enumerate() {
            for &Crossing { high, low } in outline {
                let [x, y] = edge(point(high), point(low), &holds);
                region.x.push(x);
                region.y.push(y);
                region.outline.push(number as f64);
            }
        }
        region
    }
}

/// The last point on the way from `inside` to `outside` at which the condition holds.
fn edge(mut inside: [f64; 2], mut outside: [f64; 2], holds: &dyn Fn([f64; 2]) -> bool) -> [f64; 2] {
    if inside == outside {
        return inside;
    }
    for _ in 0..BISECTIONS {
        let between = middle(inside, outside);
        if holds(between) {
            inside = between;
        } else {
            outside = between;
        }
    }
    inside
}

fn middle(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0].midpoint(b[0]), a[1].midpoint(b[1])]
}

impl Mark for Region {
    fn kind(&self) -> &'static Kind {
        &KIND
    }

    fn columns(&self) -> Vec<&[f64]> {
        vec![&self.x, &self.y, &self.outline]
    }

    fn properties(&self) -> Vec<Dataset<'_>> {
        vec![Dataset {
            name: BOUNDS_PROPERTY,
            label: "",
            column_names: &["x", "y"],
            axes: &[Along::X, Along::Y],
            columns: vec![&self.bounds[0], &self.bounds[1]],
            is_grid: false,
        }]
    }

    fn with_property(&self, name: &str, columns: Vec<Vec<f64>>) -> Option<Arc<dyn Mark>> {
        if name != BOUNDS_PROPERTY {
            return None;
        }
        Some(Arc::new(Region { bounds: unpack(columns), ..self.clone() }))
    }
}

#[cfg(feature = "draw")]
mod drawing {
    use super::Region;
    use crate::figure::Axis;
    use crate::figure::dataset::rows;
    use crate::figure::draw::{Canvas, Context, Draw, Extents, Key, Layer, palette, words};
    use crate::figure::scene::Stroke;

    /// Pale, since regions often overlap.
    const OPACITY: f64 = 0.16;

    impl Draw for Region {
        fn describe(&self, x_axis: &Axis) -> Option<String> {
            match words::span(&self.x, &self.y, x_axis) {
                Some(span) => Some(format!("region with {span}")),
                None => Some("empty region".to_owned()),
            }
        }

        fn extend(&self, extents: &mut Extents) {
            extents.include_points(&self.bounds[0], &self.bounds[1]);
            extents.include_points(&self.x, &self.y);
        }

        fn layer(&self) -> Layer {
            Layer::Areas
        }

        fn default_stroke(&self) -> Stroke {
            Stroke::new(palette::AXIS, 1.5)
        }

        fn draw_key(&self, canvas: &mut Canvas, key: &Key) {
            key.patch(canvas, OPACITY);
            key.outline(canvas);
        }

        fn draw(&self, canvas: &mut Canvas, Context { frame, appearance, .. }: &Context) {
            let points: Vec<_> = rows([&self.x, &self.y, &self.outline]).collect();
            let place = |[x, y, _]: [f64; 3]| frame.place_corner([x, y]);
            let (mut rings, mut edge) = (Vec::new(), Vec::new());
            for outline in points.chunk_by(|a, b| a[2] == b[2]) {
                rings.push(outline.iter().copied().map(place).collect());
                // Where the search ended, the region may go on, so it has no edge there.
                let is_edge = |from: &[f64; 3], to: &[f64; 3]| {
                    !(0..2).any(|k| from[k] == to[k] && self.bounds[k].contains(&to[k]))
                };
                // An outline ends where it began, but the record's sample of one may not.
                let outline = [outline, &outline[..1]].concat();
                for stretch in outline.chunk_by(is_edge).filter(|stretch| stretch.len() > 1) {
                    edge.extend(stretch.iter().copied().map(place).chain([[f64::NAN; 2]]));
                }
            }
            frame.area(canvas, rings, appearance.colour(), OPACITY, frame.budget);
            frame.line(canvas, edge.into_iter(), appearance.stroke);
        }
    }
}
