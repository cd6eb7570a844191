//! A figure from top to bottom: the title, rows of panels, the legend.

use super::canvas::Canvas;
use super::{flat, legend, palette, space, styles};
use crate::figure::Plot;
use crate::figure::scene::{Point, Property, Rect, Scene};
use crate::figure::text::{self, Label};

const BETWEEN_ROWS: f64 = 14.0;
/// The points that a figure's long series share. At ten bytes each, that is well under 200 KB.
const POINT_BUDGET: usize = 14_000;
/// Enough for a noisy line across a wide frame.
const LEAST_BUDGET: usize = 3_500;

#[derive(Clone, Copy)]
pub struct Page {
    width: f64,
    max_columns: usize,
}

impl Page {
    pub const WIDE: Page = Page { width: 640.0, max_columns: 3 };
    pub const NARROW: Page = Page { width: 340.0, max_columns: 1 };
}

pub fn scene(plot: &Plot, page: Page, alt: &str) -> Scene {
    let mut canvas = Canvas::default();
    let appearances = styles::assign(plot);
    let columns = page.max_columns.min(match plot.panels.len() {
        0 | 1 => 1,
        2 | 4 => 2,
        _ => 3,
    });
    let width = (page.width / columns as f64).floor();
    let height = (90.0 + 0.38 * width).round();
    let budget = budget(plot);
    let title_size = if plot.panels.len() == 1 { text::TITLE } else { text::AXIS_NAME };

    let title = heading(&plot.title, text::TITLE, page.width);
    draw_heading(&mut canvas, &title, [page.width / 2.0, 2.0]);
    let mut top = 2.0 + text::total_height(&title);
    let rows = plot.panels.chunks(columns).zip(appearances.chunks(columns));
    for (row, (panels, appearances)) in rows.enumerate() {
        if row > 0 || !title.is_empty() {
            top += BETWEEN_ROWS;
        }
        let titles: Vec<_> =
            panels.iter().map(|panel| heading(&panel.title, title_size, width)).collect();
        let tallest = titles.iter().map(|lines| text::total_height(lines)).fold(0.0, f64::max);
        let titles_end = top + tallest;
        let mut bottom = top;
        for (column, (panel, title)) in panels.iter().zip(&titles).enumerate() {
            // Half pixels make the frame's lines sharp.
            let corner = [column as f64 * width + 0.5, titles_end + 9.5];
            let room = Rect::new(corner, width - 1.0, height);
            let title_top = titles_end - text::total_height(title);
            draw_heading(&mut canvas, title, [room.center()[0], title_top]);
            let end = if panel.is_3d() {
                space::draw(&mut canvas, panel, &appearances[column], room)
            } else {
                flat::draw(&mut canvas, panel, &appearances[column], room, budget)
            };
            bottom = bottom.max(end);
        }
        top = bottom.ceil();
    }
    let bottom = legend::draw(&mut canvas, plot, &appearances, page.width, top);

    let title = text::plain(plot.title());
    Scene {
        width: page.width,
        height: (bottom + 4.0).ceil(),
        title: if title.is_empty() { "Figure".to_owned() } else { title },
        description: alt.to_owned(),
        background: palette::BACKGROUND,
        nodes: canvas.into_nodes(),
    }
}

/// How many points one series may draw. A long line's markers count as a second series.
fn budget(plot: &Plot) -> usize {
    let long = plot.series().filter(|series| series.data().points() > LEAST_BUDGET);
    let shares: usize = long.map(|series| if series.style.markers { 2 } else { 1 }).sum();
    (POINT_BUDGET / shares.max(1)).max(LEAST_BUDGET)
}

fn heading(text: &str, size: f64, width: f64) -> Vec<Label> {
    // Headings are bold, which is wider than a label measures.
    Label::new(text, size).wrap((width - 12.0) / 1.1, 4)
}

fn draw_heading(canvas: &mut Canvas, lines: &[Label], top_middle: Point) {
    if !lines.is_empty() {
        canvas.group([Property::Bold], |canvas| {
            canvas.paragraph(lines, top_middle, palette::TEXT);
        });
    }
}
