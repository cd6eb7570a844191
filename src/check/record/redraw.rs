//! A changed figure as it was and as it is, both at the resolution of the record.

use super::abridge::fullest_sample;
use super::change::Change;
use super::difference::Precision;
use super::entry::{Kind, Part};
use super::figure::{self, PANEL, TITLE};
use super::rows::{Rows, extent, running_column};
use crate::cell::figure::{Plot, Series};
use std::collections::{BTreeMap, HashMap};

pub struct Redrawn {
    pub before: Plot,
    /// None if the figure is gone.
    pub after: Option<Plot>,
    /// Some series has fewer points here than on the page.
    pub is_sampled: bool,
    /// The largest first.
    pub moved: Vec<SeriesChange>,
}

pub struct SeriesChange {
    /// The index of today's panel.
    pub panel: usize,
    /// The points that the record keeps, and those that its sums give away; a grid's lattice.
    pub old: Series,
    /// Today's points of the same indices, as far as there are any.
    pub new: Series,
    /// For a grid: x, y and the move of each point off the lattice that is known to have moved.
    pub off_lattice: Vec<[f64; 3]>,
    /// If the largest move is at no known point, where it may be: ranges of x, or of a grid's y.
    pub stretches: Vec<(f64, f64)>,
}

/// None unless the record has the output as a figure.
pub fn redraw(change: &Change) -> Option<Redrawn> {
    let old = change.old.filter(|old| old.kind == Kind::Figure)?;
    let today = change.new.map_or(&[][..], |new| &new.parts);
    let after = change.new.and_then(|new| new.plot).cloned();
    let mut redrawn =
        Redrawn { before: Plot::default(), after, is_sampled: false, moved: Vec::new() };
    let (partners, positions) =
        (HashMap::<_, _>::from_iter(change.pairs.clone()), positions(today));
    let mut ranks = HashMap::new();
    for (rank, (part, _)) in change.differences.iter().enumerate() {
        ranks.entry(*part).or_insert(rank);
    }
    let mut moved = BTreeMap::new();
    for (index, part) in old.parts.iter().enumerate() {
        let rows = part.rows.iter().map(|(_, row)| row.as_str());
        if part.name == TITLE {
            redrawn.before.title = rows.collect();
            continue;
        } else if part.name == PANEL {
            redrawn.before.panels.push(figure::panel(rows));
            continue;
        }
        let Some(mut series) = figure::series(&part.name, rows) else { continue };
        if let Some(&partner) = partners.get(&index)
            && let rows @ Rows::Points(now, _) = &today[partner].1
            && now.mark == series.mark
        {
            // The record keeps no styles, and the eye should see only what changed.
            series.style = now.style;
            let (panel, place) = positions[partner];
            if let Some(&rank) = ranks.get(&Some(partner)) {
                let found = series_change(change, partner, panel, part, series, now);
                let shown = if part.count() == now.points() {
                    found.new.clone()
                } else {
                    picked(now, fullest_sample(rows))
                };
                redrawn.is_sampled |= shown.points() < now.points() || !part.blocks.is_empty();
                redrawn.after.as_mut()?.panels[panel].series[place] = shown;
                series = found.old.clone();
                moved.insert(rank, found);
            } else {
                series = (*now).clone();
            }
        }
        redrawn.before.panels.last_mut()?.series.push(series);
    }
    redrawn.moved = moved.into_values().collect();
    Some(redrawn)
}

/// For each part that is a series, the index of its panel, and its own index there.
fn positions(parts: &[(String, Rows)]) -> Vec<(usize, usize)> {
    let (mut panels, mut start) = (0_usize, 0);
    let position = |(index, (name, _)): (usize, &(String, Rows))| {
        if name == PANEL {
            (panels, start) = (panels + 1, index + 1);
        }
        (panels.saturating_sub(1), index.saturating_sub(start))
    };
    parts.iter().enumerate().map(position).collect()
}

fn series_change(
    change: &Change,
    partner: usize,
    panel: usize,
    part: &Part,
    mut old: Series,
    now: &Series,
) -> SeriesChange {
    let mut indices: Vec<_> = part.rows.iter().map(|(index, _)| *index).collect();
    let (mut off_lattice, mut stretches) = (Vec::new(), Vec::new());
    let own = change.differences.iter().filter(|(at, _)| *at == Some(partner));
    let own: Vec<_> = own.map(|(_, difference)| difference).collect();
    for difference in &own {
        let Some((column, was)) = difference.estimate else {
            if own[0].precision == Precision::Bound && difference.size.class == own[0].size.class {
                let running = &now.columns[running_column(now)];
                stretches.extend(difference.rows.iter().map(|rows| extent(&running[rows.clone()])));
            }
            continue;
        };
        let row = difference.rows[0].start;
        let mut point: Vec<_> = now.columns.iter().map(|all| all[row]).collect();
        if now.mark.is_grid() {
            off_lattice.push([point[0], point[1], point[column] - was]);
        } else if let Err(position) = indices.binary_search(&row) {
            point[column] = was;
            indices.insert(position, row);
            old.columns.iter_mut().zip(point).for_each(|(all, x)| all.insert(position, x));
        }
    }
    SeriesChange { panel, old, new: picked(now, indices), off_lattice, stretches }
}

fn picked(series: &Series, indices: impl IntoIterator<Item = usize>) -> Series {
    let indices: Vec<_> = indices.into_iter().filter(|&index| index < series.points()).collect();
    let pick = |column: &Vec<f64>| indices.iter().map(|&index| column[index]).collect();
    let (label, columns) = (series.label.clone(), series.columns.iter().map(pick).collect());
    Series { label, mark: series.mark, columns, style: series.style }
}
