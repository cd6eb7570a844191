//! A box plot for each category: quartiles, whiskers and outliers.

use std::sync::Arc;

use crate::figure::builder::column;
use crate::figure::checks::MAX_POINTS;
use crate::figure::dataset::unpack;
use crate::figure::{Along, Dataset, Figure, Kind, Mark};
use crate::number::Number;

/// A whisker ends at the last value within so many box heights of its box.
const WHISKER_REACH: f64 = 1.5;
const OUTLIERS_PROPERTY: &str = "outliers";

#[derive(Clone, Default)]
pub struct Boxes {
    /// Indices into the categories of the x axis.
    pub x: Vec<f64>,
    /// From the end of the lower whisker to that of the upper.
    pub heights: [Vec<f64>; 5],
    /// Their x and y.
    pub outliers: [Vec<f64>; 2],
}

pub static KIND: Kind = Kind::new(
    "boxes",
    &["x", "low", "q1", "median", "q3", "high"],
    &[Along::X, Along::Y, Along::Y, Along::Y, Along::Y, Along::Y],
    |columns| {
        let [x, heights @ ..] = unpack::<6>(columns);
        Arc::new(Boxes { x, heights, ..Boxes::default() })
    },
);

impl Figure {
    /// A box plot of the finite values of each sample. Further calls add boxes beside these.
    #[track_caller]
    pub fn boxes(
        self,
        label: impl AsRef<str>,
        categories: impl IntoIterator<Item: ToString>,
        samples: impl IntoIterator<Item: IntoIterator<Item: Number>>,
    ) -> Self {
        let mut names = categories.into_iter().map(|name| name.to_string());
        self.add_boxes(label.as_ref(), &mut names, &mut samples.into_iter().map(column))
    }

    #[track_caller]
    fn add_boxes(
        mut self,
        label: &str,
        names: &mut dyn Iterator<Item = String>,
        samples: &mut dyn Iterator<Item = Vec<f64>>,
    ) -> Self {
        let places = self.place_categories(&format!("boxes {label:?}"), names);
        let (mut boxes, count) = (Boxes::default(), places.len());
        for (index, x) in places.into_iter().enumerate() {
            let Some(sample) = samples.next() else {
                panic!("the boxes {label:?} have {count} categories, but {index} samples")
            };
            assert!(sample.len() <= MAX_POINTS, "a box sums up at most 20 million values");
            boxes.push(x, sample);
        }
        assert!(
            samples.next().is_none(),
            "the boxes {label:?} have more samples than their {count} categories"
        );
        self.add(label, Arc::new(boxes))
    }
}

impl Boxes {
    fn push(&mut self, x: f64, mut sample: Vec<f64>) {
        sample.retain(|value| value.is_finite());
        sample.sort_unstable_by(f64::total_cmp);
        let [q1, median, q3] = [0.25, 0.5, 0.75].map(|share| quantile(&sample, share));
        let reach = WHISKER_REACH * (q3 - q1);
        let (mut low, mut high) = (q1, q3);
        for value in sample {
            if value < q1 - reach || value > q3 + reach {
                self.outliers[0].push(x);
                self.outliers[1].push(value);
            } else if value < low {
                low = value;
            } else if value > high {
                high = value;
            }
        }
        self.x.push(x);
        for (column, height) in self.heights.iter_mut().zip([low, q1, median, q3, high]) {
            column.push(height);
        }
    }
}

/// Interpolates between the two nearest values, as NumPy and R do by default.
fn quantile(sorted: &[f64], share: f64) -> f64 {
    if sorted.is_empty() {
        return f64::NAN;
    }
    let rank = share * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[rank as usize], sorted[rank.ceil() as usize]);
    below + (rank.fract() * above - rank.fract() * below)
}

impl Mark for Boxes {
    fn kind(&self) -> &'static Kind {
        &KIND
    }

    fn columns(&self) -> Vec<&[f64]> {
        std::iter::once(&self.x).chain(&self.heights).map(Vec::as_slice).collect()
    }

    fn properties(&self) -> Vec<Dataset<'_>> {
        vec![Dataset {
            name: OUTLIERS_PROPERTY,
            label: "",
            column_names: &["x", "y"],
            axes: &[Along::X, Along::Y],
            columns: vec![&self.outliers[0], &self.outliers[1]],
            is_grid: false,
        }]
    }

    fn with_property(&self, name: &str, columns: Vec<Vec<f64>>) -> Option<Arc<dyn Mark>> {
        if name != OUTLIERS_PROPERTY {
            return None;
        }
        Some(Arc::new(Boxes { outliers: unpack(columns), ..self.clone() }))
    }
}

#[cfg(feature = "draw")]
mod drawing {
    use super::Boxes;
    use crate::figure::Axis;
    use crate::figure::dataset::rows;
    use crate::figure::draw::{Canvas, Context, Draw, Extents, Key, Layer, palette, words};
    use crate::figure::scene::{Marker, Stroke};

    const OPACITY: f64 = 0.22;
    /// In pixels.
    const MAX_WIDTH: f64 = 56.0;
    const BREAK: [f64; 2] = [f64::NAN; 2];

    impl Draw for Boxes {
        fn describe(&self, x_axis: &Axis) -> Option<String> {
            let medians = words::by_category(&self.x, &self.heights[2], x_axis)?;
            Some(format!("box plots with medians {medians}"))
        }

        fn extend(&self, extents: &mut Extents) {
            extents.x.include_all(&self.x);
            for heights in self.heights.iter().chain([&self.outliers[1]]) {
                extents.y.include_all(heights);
            }
        }

        fn layer(&self) -> Layer {
            Layer::Areas
        }

        fn default_stroke(&self) -> Stroke {
            Stroke::new(palette::AXIS, 1.3)
        }

        fn draw_key(&self, canvas: &mut Canvas, key: &Key) {
            key.patch(canvas, OPACITY);
            key.outline(canvas);
        }

        fn draw(&self, canvas: &mut Canvas, context: &Context) {
            let Context { frame, appearance, .. } = *context;
            let [low, q1, median, q3, high] = &self.heights;
            let middle = |x: f64| context.slot(x)[0].midpoint(context.slot(x)[1]);
            let (mut bodies, mut lines, mut medians) = (Vec::new(), Vec::new(), Vec::new());
            for [x, heights @ ..] in rows([&self.x, low, q1, median, q3, high]) {
                let [low, q1, median, q3, high] = heights.map(|y| frame.y.place_edge(y));
                let [from, to] = context.slot(x);
                let half = (0.42 * (to - from).abs()).min(MAX_WIDTH / 2.0 / frame.rect.width());
                let x = middle(x);
                let body = [[x - half, q1], [x - half, q3], [x + half, q3], [x + half, q1]];
                bodies.push(body.to_vec());
                lines.extend(body.into_iter().chain([body[0], BREAK]));
                for (start, end) in [(q1, low), (q3, high)] {
                    let cap = [[x - half / 2.0, end], [x + half / 2.0, end]];
                    lines.extend([[x, start], [x, end], cap[0], cap[1], BREAK]);
                }
                medians.extend([[x - half, median], [x + half, median], BREAK]);
            }
            frame.area(canvas, bodies, appearance.colour(), OPACITY, frame.budget / 2);
            frame.line(canvas, lines.into_iter(), appearance.stroke);
            frame.line(canvas, medians.into_iter(), Stroke { width: 2.4, ..appearance.stroke });
            let outliers = rows([&self.outliers[0], &self.outliers[1]]);
            let marker = Marker { radius: 1.9, ..appearance.marker(1) };
            frame.dots(canvas, outliers.map(|[x, y]| [middle(x), frame.y.place(y)]), marker);
        }
    }
}
