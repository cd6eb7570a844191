//! A flat panel: its scales, the frame that fits between their labels, and its series in order.

use std::collections::BTreeMap;

use super::axes::{self, VerticalAxis};
use super::colour_bar::ColourBar;
use super::frame::Frame;
use super::simplify;
use crate::figure::draw::appearance::Appearance;
use crate::figure::draw::canvas::Canvas;
use crate::figure::draw::extents::{extents, has_grid, z_name};
use crate::figure::draw::mark::{Context, Layer};
use crate::figure::draw::palette::AXIS_STROKE;
use crate::figure::draw::scale::{Extent, Extents, Fit, Scale};
use crate::figure::scene::geometry::{self, Point, Rect};
use crate::figure::{Axis, Panel, Series};

/// Room for half of the last label on the x axis.
const RIGHT_MARGIN: f64 = 16.0;
const LEAST_WIDTH: f64 = 20.0;
const MAX_OBSTACLES: usize = 2_000;

/// Draws the frame at the top of `room`, and gives the y below its labels.
pub fn draw(
    canvas: &mut Canvas,
    panel: &Panel,
    appearances: &[Appearance],
    room: Rect,
    budget: usize,
) -> f64 {
    let extents = extents(panel);
    let (x, y) = scales(panel, &extents);
    let colour_bar = z_name(panel).map(|name| ColourBar::new(&panel.z, name, extents.z, room));

    let left = room.left + VerticalAxis::new(&panel.y, &panel.y.label, &y, room).width();
    let right = room.right - colour_bar.as_ref().map_or(RIGHT_MARGIN, ColourBar::width);
    let mut rect = Rect { left, right: right.max(left + LEAST_WIDTH), ..room };
    if extents.prefers_equal_axes && colour_bar.is_none() {
        rect = with_equal_axes(rect, &x, &y);
    }
    // The frame's height may have changed, and with it the ticks and their width.
    let y_axis =
        VerticalAxis::new(&panel.y, &panel.y.label, &y, Rect { bottom: rect.bottom, ..room });
    rect.left = rect.left.max(room.left + y_axis.width()).min(rect.right - LEAST_WIDTH);
    let frame = Frame { rect, x, y, budget };
    let x_ticks = axes::bottom_ticks(&panel.x, &frame);

    let layer = |canvas: &mut Canvas, layer| {
        draw_layer(canvas, panel, appearances, &frame, colour_bar.as_ref(), layer);
    };
    layer(canvas, Layer::Background);
    if !has_grid(panel) {
        let ruled = if panel.x.categories.is_empty() { &x_ticks[..] } else { &[] };
        axes::grid_lines(canvas, &frame, ruled, &y_axis.ticks);
    }
    canvas.outline(rect, AXIS_STROKE);
    layer(canvas, Layer::Areas);
    layer(canvas, Layer::Lines);
    y_axis.draw_left_of(canvas, rect);
    axes::draw_bottom(canvas, &panel.x, &x_ticks, &frame, room)
}

fn draw_layer(
    canvas: &mut Canvas,
    panel: &Panel,
    appearances: &[Appearance],
    frame: &Frame,
    colour_bar: Option<&ColourBar>,
    layer: Layer,
) {
    let mut kinds: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, series) in panel.series.iter().enumerate() {
        kinds.entry(series.mark.kind().name).or_default().push(index);
    }
    for (index, series) in panel.series.iter().enumerate() {
        if series.mark.layer() != layer {
            continue;
        }
        let of_kind = &kinds[series.mark.kind().name];
        let context = Context {
            frame,
            appearance: appearances[index],
            style: series.style,
            z_axis: &panel.z,
            colour_bar,
            index_in_kind: of_kind.partition_point(|&other| other < index),
            count_of_kind: of_kind.len(),
            obstacles: &|| obstacles(panel, frame),
        };
        series.mark.draw(canvas, &context);
    }
}

fn obstacles(panel: &Panel, frame: &Frame) -> Vec<Point> {
    let all = panel.series.iter().flat_map(|series| series.mark.obstacles(frame));
    let (points, _) =
        simplify::dots(all.filter(geometry::is_finite).collect(), frame.rect, MAX_OBSTACLES);
    points
}

/// The frame in which both axes have one scale, unless that would be very wide or very tall.
fn with_equal_axes(rect: Rect, x: &Scale, y: &Scale) -> Rect {
    let ((left, right), (bottom, top)) = (x.ends(), y.ends());
    let ratio = (top - bottom) / (right - left);
    if x.log || y.log || !(0.4..=1.25).contains(&ratio) {
        return rect;
    }
    let width = rect.width().min(1.15 * rect.height() / ratio).round();
    let left = rect.left + ((rect.width() - width) / 2.0).floor();
    Rect::new([left, rect.top], width, (width * ratio).round())
}

fn scales(panel: &Panel, extents: &Extents) -> (Scale, Scale) {
    let x_fit = if has_grid(panel) { Fit::Exact } else { Fit::Margins };
    let y_fit = if extents.has_baseline { Fit::FromZero } else { x_fit };
    let mut y = extents.y;
    if panel.y.log
        && panel.series.iter().any(points_to_zero)
        && let Some((least, _)) = y.ends
    {
        // Two more decades give the line room to fall to the foot of the frame.
        y.include(least / 100.0);
    }
    (scale(&panel.x, extents.x, x_fit), scale(&panel.y, y, y_fit))
}

fn points_to_zero(series: &Series) -> bool {
    series.style.reaches_zero && series.data().column("y").is_some_and(|ys| ys.contains(&0.0))
}

fn scale(axis: &Axis, mut extent: Extent, fit: Fit) -> Scale {
    if axis.categories.is_empty() {
        return Scale::new(axis, extent, fit);
    }
    extent.include_all(&[-0.6, axis.categories.len() as f64 - 0.4]);
    Scale::new(axis, extent, Fit::Exact)
}
