//! Today's outputs as a record, with long parts cut down to a sample and its stretches.

use super::entry::{Block, Format, Kind, Origin, Part, Record, RecordEntry};
use super::inline;
use super::rows::{Published, Rows};
use crate::figure::{Dataset, Grid};
use std::collections::BTreeSet;

/// How much of a part is kept.
#[derive(Clone, Copy)]
struct Detail {
    /// A part with no more rows than this is kept whole.
    whole: usize,
    stretches: usize,
    /// A long grid keeps a lattice with this many points on a side.
    lattice: usize,
}

/// Text has the first. A post's figures have the first at which they fit into [`BUDGET`]. The
/// steps are far apart, so that a new figure seldom changes how the others are written.
const DETAILS: [Detail; 4] = [
    Detail { whole: 300, stretches: 32, lattice: 16 },
    Detail { whole: 100, stretches: 12, lattice: 12 },
    Detail { whole: 30, stretches: 4, lattice: 8 },
    Detail { whole: 8, stretches: 1, lattice: 4 },
];

/// In lines of the record.
const BUDGET: usize = 12_000;

impl Record {
    pub fn new(origin: Origin, published: &[Published]) -> Self {
        let detail = detail_of_figures(published);
        let entry = |item: &Published| {
            let part = |(name, rows): &(String, Rows)| match rows {
                Rows::Text(..) => abridged(name, rows, DETAILS[0]),
                Rows::Points(..) => abridged(name, rows, detail),
            };
            let parts = item.parts.iter().map(part).collect();
            RecordEntry { kind: item.kind, name: item.name.clone(), parts }
        };
        let in_prose = |item: &&Published| matches!(item.kind, Kind::Inline | Kind::Formatted);
        let mut entries: Vec<_> =
            published.iter().filter(|item| !in_prose(item)).map(entry).collect();
        // Inline values come last and by name, so that moving one leaves the file as it is.
        for uses in inline::by_name(published.iter().filter(in_prose)) {
            if !inline::varies(&uses) {
                entries.extend(inline::first_of_each_section(&uses).map(entry));
                continue;
            }
            for (number, item) in (1..).zip(uses) {
                let mut entry = entry(item);
                if item.kind == Kind::Inline {
                    entry.parts[0].name = format!("use {number}");
                }
                entries.push(entry);
            }
        }
        Record { format: Format::Second, origin, entries }
    }

    /// How many outputs it guards. Formatted text is no output of its own.
    pub fn outputs(&self) -> usize {
        self.entries.iter().filter(|entry| entry.kind != Kind::Formatted).count()
    }
}

fn detail_of_figures(published: &[Published]) -> Detail {
    let fits = |detail: &Detail| {
        let lines = |(_, rows): &(String, Rows)| match rows {
            Rows::Text(..) => 0,
            Rows::Points(data, _) if data.points() <= detail.whole => data.points(),
            Rows::Points(data, _) if data.is_grid => {
                detail.lattice * detail.lattice + detail.stretches
            }
            Rows::Points(..) => 4 * detail.stretches,
        };
        published.iter().flat_map(|item| &item.parts).map(lines).sum::<usize>() <= BUDGET
    };
    DETAILS.into_iter().find(fits).unwrap_or(DETAILS[3])
}

fn abridged(name: &str, rows: &Rows, detail: Detail) -> Part {
    let (name, count) = (name.to_string(), rows.count());
    let row = |index| Some((index, rows.get(index)?));
    if count <= detail.whole {
        return Part { name, rows: (0..count).filter_map(row).collect(), blocks: Vec::new() };
    }
    let size = count.div_ceil(detail.stretches);
    let block = |start| {
        let end = count.min(start + size);
        let stretch = rows.stretch(start..end)?;
        let sums = stretch.sums(|column| rows.is_linear(column)).to_string();
        Some(Block { start, end, digest: stretch.digest(), sums })
    };
    let blocks = (0..count).step_by(size).filter_map(block).collect();
    Part { name, rows: sample(rows, size, detail).into_iter().filter_map(row).collect(), blocks }
}

/// The points that a record with room to spare would keep.
pub(super) fn fullest_sample(rows: &Rows) -> BTreeSet<usize> {
    match rows.count() {
        count if count <= DETAILS[0].whole => (0..count).collect(),
        count => sample(rows, count.div_ceil(DETAILS[0].stretches), DETAILS[0]),
    }
}

/// Enough rows to draw the old figure, or to quote an old value, for stretches of `size` rows.
fn sample(rows: &Rows, size: usize, detail: Detail) -> BTreeSet<usize> {
    let count = rows.count();
    let starts = (0..count).step_by(size);
    let mut kept: BTreeSet<_> = starts.clone().chain([count - 1]).collect();
    let Rows::Points(data, _) = rows else { return kept };
    if data.is_grid {
        return lattice(data, detail.lattice);
    }
    if !rows.is_linear(0) {
        let growing = std::iter::successors(Some(1), |index| Some(index + index / 2 + 1));
        kept.extend(growing.take_while(|&index| index < size));
    }
    let heights = data.columns[data.columns.len() - 1];
    let by_height = |a: &usize, b: &usize| heights[*a].total_cmp(&heights[*b]);
    for start in starts {
        let finite = (start..count.min(start + size)).filter(|&index| heights[index].is_finite());
        kept.extend(finite.clone().min_by(by_height));
        kept.extend(finite.max_by(by_height));
    }
    kept
}

fn lattice(grid: &Dataset, side: usize) -> BTreeSet<usize> {
    let width = Grid::row_length(grid.columns[1]);
    let spread = |length: usize| (0..side).map(move |step| step * (length - 1) / (side - 1));
    let row = |row: usize| spread(width).map(move |column| row * width + column);
    spread(grid.points() / width).flat_map(row).collect()
}
