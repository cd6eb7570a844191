//! The series of a flat panel, layer by layer.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::colour_bar::ColourBar;
use super::frame::Frame;
use super::simplify;
use crate::figure::dataset::rows;
use crate::figure::draw::appearance::Appearance;
use crate::figure::draw::canvas::Canvas;
use crate::figure::draw::extents::has_grid;
use crate::figure::draw::mark::{Context, Layer};
use crate::figure::draw::{groups, palette};
use crate::figure::marks::{colored_scatter, error_bars, intervals, scatter, text::Text};
use crate::figure::scene::{Point, Property};
use crate::figure::{Panel, Series, names};

const MAX_OBSTACLES: usize = 2_000;
/// A series of more points has no halo, which would double its bytes and hide the colours.
const MAX_HALOED: usize = 2_000;

pub struct Painter<'a> {
    panel: &'a Panel,
    /// For each series.
    contexts: Vec<Context<'a>>,
    /// Whether colours fill the frame, against which a series could be lost.
    has_background: bool,
    obstacles: OnceCell<Vec<Point>>,
    /// Which nodes of the canvas are what a legend should not hide.
    pub data: Vec<Range<usize>>,
}

impl<'a> Painter<'a> {
    /// `frames` are those of the left axis and the right.
    pub fn new(
        panel: &'a Panel,
        appearances: &[Appearance],
        frames: [&'a Frame; 2],
        colour_bar: Option<&'a ColourBar<'a>>,
    ) -> Self {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for series in &panel.series {
            *counts.entry(series.mark.kind().name).or_default() += 1;
        }
        let (is_busy, shifts) = (has_grid(panel), groups::shifts(panel));
        let named_dots = named_dots(panel);
        let mut contexts = Vec::new();
        for ((series, &appearance), shift) in panel.series.iter().zip(appearances).zip(shifts) {
            contexts.push(Context {
                frame: if series.on_right { frames[1] } else { frames[0] },
                label: &series.label,
                appearance,
                style: series.style,
                z_axis: &panel.z,
                colour_bar,
                shift,
                count_of_kind: counts[series.mark.kind().name],
                is_busy,
                names_a_dot: spot_of_words(series).is_some_and(|spot| named_dots.contains(&spot)),
                obstacles: &|| &[],
            });
        }
        let has_background =
            panel.series.iter().any(|series| series.mark.layer() == Layer::Background);
        Painter { panel, contexts, has_background, obstacles: OnceCell::new(), data: Vec::new() }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, layer: Layer) {
        for (index, series) in self.panel.series.iter().enumerate() {
            if series.mark.layer() != layer {
                continue;
            }
            let start = canvas.nodes().len();
            self.draw_series(canvas, series, index);
            if !series.mark.kind().is_grid {
                self.data.push(start..canvas.nodes().len());
            }
        }
    }

    fn draw_series(&self, canvas: &mut Canvas, series: &Series, index: usize) {
        let obstacles = || self.obstacles.get_or_init(|| self.find_obstacles()).as_slice();
        let context = Context { obstacles: &obstacles, ..self.contexts[index] };
        let draw = |canvas: &mut Canvas| series.mark.draw(canvas, &context);
        let has_halo = self.has_background
            && !series.mark.kind().is_grid
            && series.data().points() <= MAX_HALOED;
        canvas.group([Property::Series(names::entry(self.panel, series).into())], |canvas| {
            if has_halo { canvas.with_halo(palette::BACKGROUND, draw) } else { draw(canvas) }
        });
    }

    fn find_obstacles(&self) -> Vec<Point> {
        let each = self.panel.series.iter().zip(&self.contexts);
        let all = each.flat_map(|(series, context)| series.mark.obstacles(context));
        let rect = self.contexts[0].frame.rect;
        let inside = all.filter(|at| rect.contains(*at));
        simplify::dots(inside.collect(), rect, MAX_OBSTACLES).0
    }
}

/// The bits of a point's x and y, and whether it is on the right axis.
type Spot = ([u64; 2], bool);

fn spot(series: &Series, point: [f64; 2]) -> Spot {
    (point.map(|value| (value + 0.0).to_bits()), series.on_right)
}

fn spot_of_words(series: &Series) -> Option<Spot> {
    let Text { x, y } = series.mark_as()?;
    Some(spot(series, rows([x, y]).next()?))
}

/// The spots that have both words and a dot.
fn named_dots(panel: &Panel) -> BTreeSet<Spot> {
    let words: BTreeSet<Spot> = panel.series.iter().filter_map(spot_of_words).collect();
    let mut named = BTreeSet::new();
    if words.is_empty() {
        return named;
    }
    let dotted = [&scatter::KIND, &colored_scatter::KIND, &error_bars::KIND, &intervals::KIND];
    for series in &panel.series {
        let data = series.data();
        if (series.style.markers || dotted.iter().any(|kind| kind.name == data.name))
            && let (Some(x), Some(y)) = (data.column("x"), data.column("y"))
        {
            let spots = rows([x, y]).map(|point| spot(series, point));
            named.extend(spots.filter(|spot| words.contains(spot)));
        }
    }
    named
}
