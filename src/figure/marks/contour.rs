//! Level curves of a grid, each level with its value written on it.

use std::sync::Arc;

use crate::figure::builder::column;
use crate::figure::dataset::unpack;
use crate::figure::sampling::Interval;
use crate::figure::{Dataset, Figure, Grid, Kind, Mark};
use crate::number::Number;

/// Samples along a side, unless the author sets a resolution.
const DEFAULT_SIDE: usize = 121;
const MAX_LEVELS: usize = 100;
const LEVELS_PROPERTY: &str = "levels";

pub struct Contour {
    pub grid: Grid,
    /// The heights of the curves, if the author chose them.
    pub levels: Option<Vec<f64>>,
}

pub const KIND: Kind = Kind {
    is_grid: true,
    ..Kind::new("contour", Grid::COLUMNS, |columns| {
        Arc::new(Contour { grid: Grid::from_columns(columns), levels: None })
    })
};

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
        let Some(Contour { grid, levels: None }) = series.mark_as() else { panic!("{MISPLACED}") };
        assert!(heights.len() <= MAX_LEVELS, "a contour has at most {MAX_LEVELS} levels");
        assert!(heights.iter().all(|z| z.is_finite()), "levels must be finite: {heights:?}");
        series.mark = Arc::new(Contour { grid: grid.clone(), levels: Some(heights) });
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
            columns: vec![levels],
            is_grid: false,
        }]
    }

    fn with_property(&self, name: &str, columns: Vec<Vec<f64>>) -> Option<Arc<dyn Mark>> {
        if name != LEVELS_PROPERTY {
            return None;
        }
        let [levels] = unpack(columns);
        Some(Arc::new(Contour { grid: self.grid.clone(), levels: Some(levels) }))
    }
}

#[cfg(feature = "draw")]
mod drawing {
    use std::collections::BTreeMap;

    use super::Contour;
    use crate::figure::Axis;
    use crate::figure::draw::{
        Canvas, Context, Decimal, Draw, Extents, Layer, Mesh, Role, palette, ticks, words,
    };
    use crate::figure::scene::{Anchor, Point, Rect, Stroke, geometry};
    use crate::figure::text;

    const MAX_DRAWN_SIDE: usize = 300;
    /// About how many levels are drawn when the author chose none.
    const LEVELS: usize = 9;
    /// Enough points for one smooth level, however many there are.
    const LEAST_BUDGET: usize = 1_000;

    /// A side of a cell, as the indices of its ends, the lesser first.
    type Edge = (usize, usize);

    impl Draw for Contour {
        fn describe(&self, _: &Axis) -> Option<String> {
            Some(format!("contours of values {}", words::range(&self.grid.z)?))
        }

        fn extend(&self, extents: &mut Extents) {
            extents.x.include_all(&self.grid.x);
            extents.y.include_all(&self.grid.y);
            extents.prefers_equal_axes = true;
        }

        fn role(&self) -> Role {
            Role::Guide
        }

        fn layer(&self) -> Layer {
            Layer::Areas
        }

        fn default_stroke(&self) -> Stroke {
            Stroke::new(palette::CONTOUR, 0.9)
        }

        fn draw(&self, canvas: &mut Canvas, context: &Context) {
            let Context { frame, appearance, z_axis, obstacles, .. } = *context;
            let mesh = Mesh::new(&self.grid, MAX_DRAWN_SIDE).placed(&frame.x, &frame.y);
            let mut levels = match &self.levels {
                Some(chosen) => chosen.clone(),
                None => automatic_levels(&mesh.zs, z_axis),
            };
            levels.retain(|level| level.is_finite());
            let obstacles = obstacles();
            let mut boxes: Vec<Rect> = Vec::new();
            let mut labels = Vec::new();
            for &level in &levels {
                let curve = frame.clip(trace(&mesh, level).into_iter());
                let budget = LEAST_BUDGET.max(frame.budget / levels.len());
                frame.clipped_line(canvas, &curve, appearance.stroke, budget);
                // The second step drops the zeros that the first leaves at the end.
                let label = Decimal::exact(Decimal::rounded(level, 4).value()).label(text::SMALL);
                if let Some(rect) = label_box(&curve, label.width(), frame.rect, &boxes, &obstacles)
                {
                    boxes.push(rect);
                    labels.push(label);
                }
            }
            for (rect, label) in boxes.iter().zip(&labels) {
                canvas.polygon(&rect.corners(), palette::BACKGROUND, 0.9);
                canvas.text(label, rect.center(), Anchor::Middle, palette::MUTED);
            }
        }
    }

    /// Even steps, unless most values lie near the least, as in a bowl or a valley. Then the levels
    /// enclose areas that grow as squares, which spaces them evenly on the page however steep f is.
    fn automatic_levels(values: &[f64], axis: &Axis) -> Vec<f64> {
        let wanted = |z: &f64| axis.range.is_none_or(|(a, b)| a.min(b) <= *z && *z <= a.max(b));
        let mut values: Vec<f64> =
            values.iter().copied().filter(|z| z.is_finite()).filter(wanted).collect();
        values.sort_unstable_by(f64::total_cmp);
        let (Some(&least), Some(&greatest)) = (values.first(), values.last()) else {
            return Vec::new();
        };
        let is_bowl = axis.log || values[values.len() / 2] < 0.6 * least + 0.4 * greatest;
        let mut levels: Vec<f64> = if is_bowl {
            let rank = |k: usize| values[(values.len() - 1) * k * k / (LEVELS * LEVELS + LEVELS)];
            let rounded = |k: usize| {
                let slack = 0.2 * (rank(k) - rank(k - 1));
                let mut forms = (1..=17).map(|figures| Decimal::rounded(rank(k), figures).value());
                forms.find(|form| (form - rank(k)).abs() <= slack).unwrap_or(rank(k))
            };
            (1..=LEVELS).map(rounded).collect()
        } else {
            ticks::round_numbers(least, greatest, 2 * LEVELS)
                .into_iter()
                .map(Decimal::value)
                .collect()
        };
        levels.retain(|&level| least < level && level < greatest);
        levels.dedup();
        levels
    }

    /// The curves of one level by marching squares, with NaN between them.
    fn trace(mesh: &Mesh, level: f64) -> Vec<[f64; 2]> {
        // Each segment has the higher ground on the same side, so it ends where the next one starts.
        let mut next: BTreeMap<Edge, Edge> = BTreeMap::new();
        for corners in mesh.cells() {
            let heights = corners.map(|corner| mesh.zs[corner]);
            let high = heights.map(|z| z > level);
            if high == [high[0]; 4] || !geometry::is_finite(&heights) {
                continue;
            }
            let edge = |k: usize| {
                (corners[k].min(corners[(k + 1) % 4]), corners[k].max(corners[(k + 1) % 4]))
            };
            // In a saddle, the middle of the cell decides which corners are joined.
            let turn = if heights.iter().sum::<f64>() / 4.0 > level { 3 } else { 1 };
            for entry in (0..4).filter(|&k| !high[k] && high[(k + 1) % 4]) {
                let mut others = (1..4).map(|n| (entry + n * turn) % 4);
                if let Some(exit) = others.find(|&k| high[k] && !high[(k + 1) % 4]) {
                    next.insert(edge(entry), edge(exit));
                }
            }
        }
        let crossing = |(a, b): Edge| {
            let (a, b) = (mesh.vertex(a), mesh.vertex(b));
            let [x, y, _] = geometry::between(a, b, (level - a[2]) / (b[2] - a[2]));
            [x, y]
        };
        let mut ends: Vec<Edge> = next.values().copied().collect();
        ends.sort_unstable();
        // Open curves go first, so that none is entered in the middle.
        let mut starts: Vec<Edge> = next.keys().copied().collect();
        starts.sort_by_cached_key(|start| ends.binary_search(start).is_ok());
        let mut points = Vec::new();
        for mut edge in starts {
            if next.contains_key(&edge) {
                points.push(crossing(edge));
                while let Some(following) = next.remove(&edge) {
                    points.push(crossing(following));
                    edge = following;
                }
                points.push([f64::NAN; 2]);
            }
        }
        points
    }

    /// The flattest clear stretch of the curve that can hold a label.
    fn label_box(
        curve: &[Point],
        width: f64,
        frame: Rect,
        taken: &[Rect],
        obstacles: &[Point],
    ) -> Option<Rect> {
        let steepness =
            |[a, b]: &[Point; 2]| (a[1] - b[1]).abs() / (geometry::distance(*a, *b) + 1e-9);
        let stretches = curve.array_windows().filter(|[a, b]| !(a[0] + b[0]).is_nan());
        let mut stretches: Vec<_> = stretches.step_by(curve.len() / 100 + 1).collect();
        stretches.sort_by(|a, b| steepness(a).total_cmp(&steepness(b)));
        let around = |&[[x, y], _]: &[Point; 2]| {
            Rect::new([x - width / 2.0 - 2.0, y - 5.5], width + 4.0, 11.0)
        };
        stretches.into_iter().map(around).find(|candidate| {
            let padded = candidate.grown(4.0);
            padded.corners().iter().all(|corner| frame.contains(*corner))
                && !taken.iter().any(|other| other.overlaps(&padded))
                && !obstacles.iter().any(|point| padded.contains(*point))
        })
    }
}
