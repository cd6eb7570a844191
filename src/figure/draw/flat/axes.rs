//! Ticks, their labels and the names of the axes, around a frame.

use super::frame::Frame;
use crate::figure::Axis;
use crate::figure::draw::canvas::Canvas;
use crate::figure::draw::palette::{self, AXIS_STROKE, GRID_STROKE};
use crate::figure::draw::scale::Scale;
use crate::figure::draw::ticks::{self, Tick};
use crate::figure::scene::{Anchor, Point, Property, Rect};
use crate::figure::text::{self, Label};

const TICK: f64 = 4.0;
const MINOR_TICK: f64 = 2.0;
/// From the frame to a tick's label.
const GAP: f64 = 8.0;
/// The widest name that is not turned on its side: a letter or two.
const MAX_SYMBOL_WIDTH: f64 = 16.0;
const LONGEST_CATEGORY: f64 = 150.0;

/// It is measured before the frame is placed.
pub struct VerticalAxis {
    pub ticks: Vec<Tick>,
    minor_places: Vec<f64>,
    name: Vec<Label>,
}

impl VerticalAxis {
    pub fn new(axis: &Axis, name: &str, scale: &Scale, room: Rect) -> Self {
        let length = room.height();
        let mut ticks = if axis.categories.is_empty() {
            ticks::fitted(scale, length, 38.0, Label::height)
        } else {
            ticks::thinned(category_ticks(axis, scale), length, Label::height)
        };
        shorten(&mut ticks, 0.42 * room.width());
        let name = Label::new(name, text::AXIS_NAME).wrap(length, 3);
        VerticalAxis { ticks, minor_places: ticks::minor_places(scale, length), name }
    }

    pub fn width(&self) -> f64 {
        (self.ticks_width() + text::total_height(&self.name) + 2.0).ceil()
    }

    /// The name, if it is short enough to stand the right way up.
    fn symbol(&self) -> Option<&Label> {
        match &self.name[..] {
            [line] if line.width() <= MAX_SYMBOL_WIDTH => Some(line),
            _ => None,
        }
    }

    fn ticks_width(&self) -> f64 {
        GAP + text::widest(self.ticks.iter().map(|tick| &tick.label)) + 4.0
    }

    pub fn draw_left_of(&self, canvas: &mut Canvas, rect: Rect) {
        self.draw_ticks(canvas, rect, rect.left, -1.0, Anchor::End);
        self.draw_name(canvas, [rect.left - self.width() + 1.0, rect.center()[1]]);
    }

    pub fn draw_right_of(&self, canvas: &mut Canvas, rect: Rect) {
        self.draw_ticks(canvas, rect, rect.right, 1.0, Anchor::Start);
        self.draw_name(canvas, [rect.right + self.ticks_width(), rect.center()[1]]);
    }

    fn draw_ticks(&self, canvas: &mut Canvas, rect: Rect, x: f64, outward: f64, anchor: Anchor) {
        let at = |place: f64, out: f64| [x + outward * out, rect.bottom - place * rect.height()];
        draw_tick_marks(canvas, &self.ticks, &self.minor_places, at);
        for tick in &self.ticks {
            canvas.text(&tick.label, at(tick.place, GAP), anchor, palette::MUTED);
        }
    }

    fn draw_name(&self, canvas: &mut Canvas, start: Point) {
        if let Some(symbol) = self.symbol() {
            let middle = [start[0] + symbol.height() / 2.0 - 2.0, start[1]];
            canvas.text(symbol, middle, Anchor::Middle, palette::TEXT);
        } else if !self.name.is_empty() {
            canvas.group([Property::QuarterTurn(start)], |canvas| {
                canvas.paragraph(&self.name, start, palette::TEXT);
            });
        }
    }
}

pub fn bottom_ticks(axis: &Axis, frame: &Frame) -> Vec<Tick> {
    if axis.categories.is_empty() {
        ticks::fitted(&frame.x, frame.rect.width(), 50.0, |label| label.width() + 16.0)
    } else {
        category_ticks(axis, &frame.x)
    }
}

/// Draws the x axis within the sides of `room`, and gives the y below it.
pub fn draw_bottom(
    canvas: &mut Canvas,
    axis: &Axis,
    ticks: &[Tick],
    frame: &Frame,
    room: Rect,
) -> f64 {
    let rect = frame.rect;
    let at = |place: f64, out: f64| [rect.left + place * rect.width(), rect.bottom + out];
    let slot = if axis.categories.is_empty() {
        room.width()
    } else {
        rect.width() / ticks.len().max(1) as f64 - 6.0
    };
    let fits = |label: &Label| label.widest_word() <= slot && label.wrap(slot, 4).len() < 4;
    let mut bottom = rect.bottom + GAP;
    if ticks.iter().all(|tick| fits(&tick.label)) {
        draw_tick_marks(canvas, ticks, &ticks::minor_places(&frame.x, rect.width()), at);
        for tick in ticks {
            let lines = tick.label.wrap(slot, 3);
            let half = text::widest(&lines) / 2.0;
            let [x, top] = at(tick.place, GAP - 1.0);
            let x = x.min(room.right - half).max(room.left + half);
            bottom = bottom.max(canvas.paragraph(&lines, [x, top], palette::MUTED));
        }
    } else {
        let mut ticks = ticks::thinned(ticks.to_vec(), rect.width(), |label| label.size + 1.0);
        shorten(&mut ticks, LONGEST_CATEGORY);
        draw_tick_marks(canvas, &ticks, &[], at);
        for Tick { place, label } in &ticks {
            let end = at(*place, GAP);
            canvas.group([Property::QuarterTurn(end)], |canvas| {
                canvas.text(label, end, Anchor::End, palette::MUTED);
            });
            bottom = bottom.max(end[1] + label.width() + 2.0);
        }
    }
    let middle = rect.center()[0];
    let width = 2.0 * (middle - room.left).min(room.right - middle);
    let name = Label::new(&axis.label, text::AXIS_NAME).wrap(width, 3);
    canvas.paragraph(&name, [middle, bottom + 1.0], palette::TEXT)
}

pub fn grid_lines(canvas: &mut Canvas, frame: &Frame, x_ticks: &[Tick], y_ticks: &[Tick]) {
    for &Tick { place, .. } in x_ticks {
        canvas.line(&[frame.pixel([place, 0.0]), frame.pixel([place, 1.0])], GRID_STROKE);
    }
    for &Tick { place, .. } in y_ticks {
        canvas.line(&[frame.pixel([0.0, place]), frame.pixel([1.0, place])], GRID_STROKE);
    }
}

/// Draws the axis as one line that steps out and back at each tick.
fn draw_tick_marks(
    canvas: &mut Canvas,
    ticks: &[Tick],
    minor: &[f64],
    at: impl Fn(f64, f64) -> Point,
) {
    let major = ticks.iter().map(|tick| (tick.place, TICK));
    for marks in [major.collect::<Vec<_>>(), minor.iter().map(|&p| (p, MINOR_TICK)).collect()] {
        let step = |&(place, length): &(f64, f64)| [0.0, length, 0.0].map(|out| at(place, out));
        if !marks.is_empty() {
            canvas.line(&marks.iter().flat_map(step).collect::<Vec<_>>(), AXIS_STROKE);
        }
    }
}

fn category_ticks(axis: &Axis, scale: &Scale) -> Vec<Tick> {
    let tick = |(i, name): (usize, &String)| Tick {
        place: scale.place(i as f64),
        label: Label::new(name, text::NORMAL),
    };
    let ticks = axis.categories.iter().enumerate().map(tick);
    ticks.filter(|tick| (0.0..=1.0).contains(&tick.place)).collect()
}

fn shorten(ticks: &mut [Tick], width: f64) {
    for tick in ticks {
        if let Some(line) = tick.label.wrap(width, 1).pop() {
            tick.label = line;
        }
    }
}
