//! The legend. It stands under the panels, where it can hide no data.

use super::appearance::Appearance;
use super::canvas::Canvas;
use super::key::Key;
use super::mark::Role;
use super::palette;
use crate::figure::scene::{Anchor, Point};
use crate::figure::text::{self, Label};
use crate::figure::{Mark, Plot};

const MAX_ENTRIES: usize = 24;
/// From the start of a key to its text.
const INDENT: f64 = Key::WIDTH + 7.0;
const BETWEEN_ENTRIES: f64 = 18.0;

struct LegendEntry<'a> {
    lines: Vec<Label>,
    subject: Subject<'a>,
}

type StyledMark<'a> = (&'a dyn Mark, Appearance);

/// What an entry explains.
enum Subject<'a> {
    /// The series with one label: the first of each kind of mark. Their keys overlap.
    Series(Vec<StyledMark<'a>>),
    /// The ring where a solver's path begins.
    Start,
    /// The entries that there is no room for.
    Rest,
}

impl LegendEntry<'_> {
    fn width(&self) -> f64 {
        INDENT + text::widest(&self.lines) + BETWEEN_ENTRIES
    }

    fn height(&self) -> f64 {
        text::total_height(&self.lines)
    }

    fn draw(&self, canvas: &mut Canvas, [left, top]: Point) {
        let mut y = top + self.lines.first().map_or(0.0, Label::height) / 2.0;
        let start = [left, y];
        match &self.subject {
            Subject::Series(marks) => {
                for &(mark, appearance) in marks {
                    mark.draw_key(canvas, &Key { start, appearance });
                }
            }
            Subject::Start => Key { start, appearance: Appearance::START }.marker(canvas),
            Subject::Rest => {}
        }
        for line in &self.lines {
            canvas.text(line, [left + INDENT, y], Anchor::Start, palette::TEXT);
            y += line.height();
        }
    }
}

/// Draws the entries in as few rows of aligned columns as fit, and gives the y below them.
pub fn draw(
    canvas: &mut Canvas,
    plot: &Plot,
    appearances: &[Vec<Appearance>],
    width: f64,
    mut top: f64,
) -> f64 {
    let entries = entries(plot, appearances, width - INDENT - 8.0);
    let total = |widths: &[f64]| widths.iter().sum::<f64>() - BETWEEN_ENTRIES;
    let fits = |widths: &Vec<f64>| widths.len() == 1 || total(widths) <= width - 8.0;
    let mut layouts = (1..=entries.len()).map(|rows| column_widths(&entries, rows));
    // One column always fits, so only an empty legend has no layout.
    let Some(widths) = layouts.find(fits) else { return top };
    top += 6.0;
    for row in entries.chunks(widths.len()) {
        let mut left = (width - total(&widths)) / 2.0;
        for (entry, column_width) in row.iter().zip(&widths) {
            entry.draw(canvas, [left, top]);
            left += column_width;
        }
        top += row.iter().map(LegendEntry::height).fold(0.0, f64::max) + 2.0;
    }
    top
}

fn column_widths(entries: &[LegendEntry], rows: usize) -> Vec<f64> {
    let columns = entries.len().div_ceil(rows);
    let widest = |first| {
        let column = entries.iter().skip(first).step_by(columns);
        column.map(LegendEntry::width).fold(0.0, f64::max)
    };
    (0..columns).map(widest).collect()
}

fn entries<'a>(
    plot: &'a Plot,
    appearances: &[Vec<Appearance>],
    text_width: f64,
) -> Vec<LegendEntry<'a>> {
    let mut subjects = subjects(plot, appearances);
    let rest;
    if subjects.len() > MAX_ENTRIES {
        rest = format!("and {} more", subjects.len() - (MAX_ENTRIES - 1));
        subjects.truncate(MAX_ENTRIES - 1);
        subjects.push((&rest, Subject::Rest));
    }
    let entry = |(label, subject)| LegendEntry {
        lines: Label::new(label, text::NORMAL).wrap(text_width, 4),
        subject,
    };
    subjects.into_iter().map(entry).collect()
}

/// Each label once, in the order of the calls.
fn subjects<'a>(plot: &'a Plot, appearances: &[Vec<Appearance>]) -> Vec<(&'a str, Subject<'a>)> {
    let mut labelled: Vec<(&str, Vec<StyledMark>)> = Vec::new();
    for (series, &appearance) in plot.series().zip(appearances.iter().flatten()) {
        let mark = &*series.mark;
        if series.label.trim().is_empty() || mark.role() == Role::ZValues {
            continue;
        }
        let Some((_, marks)) = labelled.iter_mut().find(|(label, _)| *label == series.label) else {
            labelled.push((&series.label, vec![(mark, appearance)]));
            continue;
        };
        if marks.iter().all(|(other, _)| other.kind().name != mark.kind().name) {
            marks.push((mark, appearance));
        }
    }
    let mut subjects: Vec<_> =
        labelled.into_iter().map(|(label, marks)| (label, Subject::Series(marks))).collect();
    if plot.series().any(|series| series.style.shows_start) {
        subjects.push(("start", Subject::Start));
    }
    subjects
}
