//! The figure under construction: its panels, its series and their styles.
//!
//! Each mark adds its own methods. Every post compiles the generic ones again, so each of those
//! only converts its arguments and calls a function that is not generic.

use std::fmt;
use std::mem::ManuallyDrop;
use std::sync::Arc;

use super::checks::{self, MAX_POINTS};
use super::{Kind, Mark, Panel, Plot, Series, Style, ZValues};
use crate::number::Number;

const MAX_PANELS: usize = 24;

/// A figure under construction. [`show`](Figure::show) puts it on the page.
#[derive(Clone)]
#[must_use = "a figure appears only when you call `.show()` on it"]
pub struct Figure {
    /// Holds at least one panel.
    plot: ManuallyDrop<Plot>,
    /// Samples along each side of the next grid, when the author chose.
    pub(super) resolution: Option<usize>,
    /// Whether series and y calls now go to the last panel's right axis.
    pub(super) on_right: bool,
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

impl Figure {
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
        checks::size(self.plot.series());
        checks::settings(&self.plot);
        let mut plot = self.take_plot();
        plot.panels.iter_mut().for_each(suit_scales);
        plot
    }

    #[inline(never)]
    fn take_plot(&mut self) -> Plot {
        std::mem::take(&mut self.plot)
    }

    fn new(title: &str, panels: Vec<Panel>) -> Self {
        let plot = Plot { title: title.to_owned(), panels, columns: None };
        Figure { plot: ManuallyDrop::new(plot), resolution: None, on_right: false }
    }

    fn titled(title: &str) -> Self {
        Figure::new("", vec![Panel { title: title.to_owned(), ..Panel::default() }])
    }

    #[track_caller]
    fn joined(title: &str, figures: &mut dyn Iterator<Item = Figure>) -> Self {
        let mut panels = Vec::new();
        for mut figure in figures {
            checks::settings(&figure.plot);
            panels.extend(figure.take_plot().panels);
            assert!(panels.len() <= MAX_PANELS, "a figure holds at most {MAX_PANELS} panels");
        }
        assert!(!panels.is_empty(), "`panels` needs at least one figure");
        Figure::new(title, panels)
    }

    pub(super) fn plot_mut(&mut self) -> &mut Plot {
        &mut self.plot
    }

    /// The panel that takes new series.
    pub(super) fn panel(&mut self) -> &mut Panel {
        self.plot.panels.last_mut().expect("a figure has a panel")
    }

    #[track_caller]
    pub(super) fn add(mut self, label: &str, mark: Arc<dyn Mark>) -> Self {
        let kind = mark.kind();
        let series = Series { on_right: self.on_right, ..Series::new(label, mark) };
        checks::lengths(&series.data());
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
        checks::size(all.iter());
        self
    }

    /// For a kind of mark whose columns are x and y.
    #[track_caller]
    pub(super) fn add_points(self, kind: &Kind, label: &str, x: Vec<f64>, y: Vec<f64>) -> Self {
        self.add(label, (kind.read)(vec![x, y]))
    }

    /// Before a series is given colours: any others in its panel are on the same bar.
    #[track_caller]
    pub(super) fn check_colour_bar(&mut self, label: &str) {
        let name = self.panel().z_name().unwrap_or_default();
        assert!(
            name.is_empty() || label.is_empty() || name == label,
            "a panel has one colour bar, which cannot show both {name:?} and {label:?}: set them \
             side by side with `panels`"
        );
    }

    /// Before a heat map, a filled contour or a surface is added, which would hide another.
    #[track_caller]
    pub(super) fn check_first_coloured_grid(&mut self) {
        for series in &self.panel().series {
            let kind = series.mark.kind();
            assert!(
                kind.z_values != ZValues::Labelled,
                "a panel holds one {}: set several side by side with `panels`",
                kind.name
            );
        }
    }

    #[track_caller]
    pub(super) fn last_style(&mut self, call: &str) -> &mut Style {
        match self.panel().series.last_mut() {
            Some(series) => &mut series.style,
            None => panic!("`.{call}` styles the series before it: put it after `.line(…)`"),
        }
    }
}

/// A log axis may be chosen after the series on it.
fn suit_scales(panel: &mut Panel) {
    for index in 0..panel.series.len() {
        let series = &panel.series[index];
        if let Some(mark) = series.mark.for_log_axes(panel.x.log, panel.y_axis(series).log) {
            panel.series[index].mark = mark;
        }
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
    let mut column = Vec::new();
    for value in values {
        if !push(&mut column, value.to_f64()) {
            break;
        }
    }
    column
}

/// Whether there is room for more.
#[inline(never)]
fn push(column: &mut Vec<f64>, value: f64) -> bool {
    column.push(value);
    column.len() <= MAX_POINTS
}
