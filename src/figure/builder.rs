//! The figure under construction: its panels, axes and styles, and the limits on its size.
//!
//! Each mark adds its own methods. Every post compiles the generic ones again, so each of those
//! only converts its arguments and calls a function that is not generic.

use std::fmt;
use std::mem::ManuallyDrop;
use std::sync::Arc;

use super::{Axis, Dataset, Kind, Mark, Panel, Plot, Series, Style};
use crate::number::{Number, collect};

pub(super) const MAX_POINTS: usize = 20_000_000;
const MAX_SERIES: usize = 2_000;
const MAX_PANELS: usize = 24;

/// A figure under construction. [`show`](Figure::show) puts it on the page.
#[derive(Clone)]
#[must_use = "a figure appears only when you call `.show()` on it"]
pub struct Figure {
    /// Holds at least one panel.
    plot: ManuallyDrop<Plot>,
    /// Samples along each side of the next grid, when the author chose.
    pub(super) resolution: Option<usize>,
}

/// Written out so that it is compiled here, once. A derived one is compiled into every post.
impl Drop for Figure {
    #[inline(never)]
    fn drop(&mut self) {
        self.take_plot();
    }
}

/// Starts a figure. The title may be empty and, like every label, may hold `$maths$`.
pub fn figure(title: impl AsRef<str>) -> Figure {
    Figure::titled(title.as_ref())
}

/// Sets figures side by side, with one legend. Axis settings on the result apply to every panel.
#[track_caller]
pub fn panels(title: impl AsRef<str>, figures: impl IntoIterator<Item = Figure>) -> Figure {
    Figure::joined(title.as_ref(), &mut figures.into_iter())
}

#[derive(Clone, Copy)]
enum Direction {
    X,
    Y,
    Z,
}

impl Figure {
    pub fn x_label(self, label: impl AsRef<str>) -> Self {
        self.label_axis(Direction::X, label.as_ref())
    }

    pub fn y_label(self, label: impl AsRef<str>) -> Self {
        self.label_axis(Direction::Y, label.as_ref())
    }

    /// Names the height of a surface, or the colour bar of a heat map.
    pub fn z_label(self, label: impl AsRef<str>) -> Self {
        self.label_axis(Direction::Z, label.as_ref())
    }

    /// Fixes the ends of the axis; `from > to` reverses it. Data beyond them is clipped.
    #[track_caller]
    pub fn x_range(self, from: impl Number, to: impl Number) -> Self {
        self.fix_range(Direction::X, from.to_f64(), to.to_f64())
    }

    #[track_caller]
    pub fn y_range(self, from: impl Number, to: impl Number) -> Self {
        self.fix_range(Direction::Y, from.to_f64(), to.to_f64())
    }

    #[track_caller]
    pub fn z_range(self, from: impl Number, to: impl Number) -> Self {
        self.fix_range(Direction::Z, from.to_f64(), to.to_f64())
    }

    #[track_caller]
    pub fn log_x(self) -> Self {
        self.change_axis(Direction::X, &|axis| axis.log = true)
    }

    #[track_caller]
    pub fn log_y(self) -> Self {
        self.change_axis(Direction::Y, &|axis| axis.log = true)
    }

    #[track_caller]
    pub fn log_z(self) -> Self {
        self.change_axis(Direction::Z, &|axis| axis.log = true)
    }

    #[track_caller]
    pub fn dashed(mut self) -> Self {
        self.last_style("dashed").dashed = true;
        self
    }

    #[track_caller]
    pub fn dotted(mut self) -> Self {
        self.last_style("dotted").dotted = true;
        self
    }

    #[track_caller]
    pub fn thin(mut self) -> Self {
        self.last_style("thin").thin = true;
        self
    }

    /// Marks each point of the last line or path.
    #[track_caller]
    pub fn markers(mut self) -> Self {
        self.last_style("markers").markers = true;
        self
    }

    /// Gives the last series the palette's colour `n`, counted from 0. The palette repeats.
    #[track_caller]
    pub fn color(mut self, n: usize) -> Self {
        self.last_style("color").color = Some(n);
        self
    }

    /// The figure's data, in place of showing it.
    #[track_caller]
    pub fn into_plot(mut self) -> Plot {
        check_size(self.plot.series());
        self.take_plot()
    }

    #[inline(never)]
    fn take_plot(&mut self) -> Plot {
        std::mem::take(&mut self.plot)
    }

    fn titled(title: &str) -> Self {
        let panel = Panel { title: title.to_owned(), ..Panel::default() };
        let plot = Plot { title: String::new(), panels: vec![panel] };
        Figure { plot: ManuallyDrop::new(plot), resolution: None }
    }

    #[track_caller]
    fn joined(title: &str, figures: &mut dyn Iterator<Item = Figure>) -> Self {
        let panels: Vec<Panel> =
            figures.flat_map(|mut figure| figure.take_plot().panels).take(MAX_PANELS + 1).collect();
        assert!(!panels.is_empty(), "`panels` needs at least one figure");
        assert!(panels.len() <= MAX_PANELS, "a figure holds at most {MAX_PANELS} panels");
        let plot = Plot { title: title.to_owned(), panels };
        Figure { plot: ManuallyDrop::new(plot), resolution: None }
    }

    /// The panel that takes new series.
    pub(super) fn panel(&mut self) -> &mut Panel {
        self.plot.panels.last_mut().expect("a figure has a panel")
    }

    #[track_caller]
    pub(super) fn add(mut self, label: &str, mark: Arc<dyn Mark>) -> Self {
        let kind = mark.kind();
        let series = Series::new(label, mark);
        check_lengths(&series.data());
        let all = &mut self.panel().series;
        if let Some(first) = all.first() {
            assert!(
                first.mark.kind().is_3d == kind.is_3d,
                "`{}` and `{}` cannot share a panel: a surface takes only `path`s, which have \
                 three coordinates",
                first.mark.kind().name,
                kind.name,
            );
        }
        all.push(series);
        check_size(all.iter());
        self
    }

    /// For a kind of mark that would hide another of its kind.
    #[track_caller]
    pub(super) fn check_first_of(&mut self, kind: &Kind) {
        assert!(
            self.panel().series.iter().all(|series| series.mark.kind().name != kind.name),
            "a panel holds one {}: set several side by side with `panels`",
            kind.name
        );
    }

    #[track_caller]
    pub(super) fn last_style(&mut self, call: &str) -> &mut Style {
        match self.panel().series.last_mut() {
            Some(series) => &mut series.style,
            None => panic!("`.{call}` styles the series before it: put it after `.line(…)`"),
        }
    }

    fn label_axis(self, direction: Direction, label: &str) -> Self {
        self.change_axis(direction, &|axis| axis.label = label.to_owned())
    }

    #[track_caller]
    fn fix_range(self, direction: Direction, from: f64, to: f64) -> Self {
        assert!(
            from.is_finite() && to.is_finite(),
            "the ends of a range must be finite, but they are {from:?} and {to:?}"
        );
        self.change_axis(direction, &|axis| axis.range = Some((from, to)))
    }

    #[track_caller]
    fn change_axis(mut self, direction: Direction, change: &dyn Fn(&mut Axis)) -> Self {
        for panel in &mut self.plot.panels {
            let axis = match direction {
                Direction::X => &mut panel.x,
                Direction::Y => &mut panel.y,
                Direction::Z => &mut panel.z,
            };
            change(axis);
            if axis.log
                && let Some((from, to)) = axis.range
            {
                assert!(
                    from > 0.0 && to > 0.0,
                    "a log axis needs a range above zero, but this one is {from:?} to {to:?}"
                );
            }
        }
        self
    }
}

/// Lets a cell that ends on a figure be told to show it.
impl fmt::Debug for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "figure {:?}", self.plot.title())
    }
}

/// Stops just past the limit, so that an endless iterator such as `0..` is an error, not a hang.
pub(super) fn column(values: impl IntoIterator<Item: Number>) -> Vec<f64> {
    collect(values.into_iter().take(MAX_POINTS + 1))
}

#[track_caller]
fn check_lengths(data: &Dataset) {
    for (name, column) in data.column_names.iter().zip(&data.columns) {
        assert!(
            column.len() == data.points(),
            "the {} {:?} has columns of unequal length: {} values of {}, but {} of {name}",
            data.name,
            data.label,
            data.points(),
            data.column_names[0],
            column.len(),
        );
    }
}

#[track_caller]
fn check_size<'a>(all: impl Iterator<Item = &'a Series>) {
    let (mut count, mut points) = (0, 0);
    for series in all {
        count += 1;
        points += series.data().points();
    }
    assert!(
        count <= MAX_SERIES,
        "a figure holds at most {MAX_SERIES} series: join some into one, with a NaN between them"
    );
    assert!(
        points <= MAX_POINTS,
        "a figure holds at most 20 million points: draw every n-th one, with `.step_by(n)`"
    );
}
