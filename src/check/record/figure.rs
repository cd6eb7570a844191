//! A figure as the parts of an entry, and back. Styles are left out: they are not results.

use super::difference::place;
use super::rows::{Layout, Rows, point};
use crate::cell::figure::{Axis, Mark, Panel, Plot, Series, Style};
use crate::diagnostic::shortened;
use std::collections::HashMap;

pub(super) const TITLE: &str = "title";
pub(super) const PANEL: &str = "axes";

pub(super) fn parts(plot: &Plot) -> Vec<(String, Rows<'_>)> {
    let mut parts = Vec::new();
    if !plot.title.is_empty() {
        parts.push((TITLE.into(), Rows::Text(vec![plot.title.clone()], Layout::Fields)));
    }
    for panel in &plot.panels {
        let mut rows = Vec::new();
        rows.extend((!panel.title.is_empty()).then(|| format!("title: {}", panel.title)));
        for (name, axis) in [("x", &panel.x), ("y", &panel.y), ("z", &panel.z)] {
            rows.extend((!axis.label.is_empty()).then(|| format!("{name} label: {}", axis.label)));
            rows.extend(axis.range.map(|(from, to)| format!("{name} range: {from:?} {to:?}")));
            rows.extend(axis.log.then(|| format!("{name} scale: log")));
            rows.extend(
                axis.categories.iter().map(|category| format!("{name} category: {category}")),
            );
        }
        parts.push((PANEL.into(), Rows::Text(rows, Layout::Fields)));
        let named = |series: &Series| format!("{} \"{}\"", series.mark.name(), series.label);
        parts
            .extend(panel.series.iter().map(|series| (named(series), Rows::Points(series, panel))));
    }
    parts
}

/// For each part of a figure, given by its name and its first row, the words that place it.
pub(super) fn places<'a>(parts: &[(&'a str, Option<&'a str>)]) -> Vec<String> {
    let is_alone = parts.iter().filter(|(name, _)| *name == PANEL).count() == 1;
    let (mut panel, mut number) = (String::new(), 0);
    let (mut places, mut seen) = (Vec::new(), HashMap::new());
    for &(name, first_row) in parts {
        if name == PANEL && !is_alone {
            number += 1;
            panel = match first_row.and_then(|row| row.strip_prefix("title: ")) {
                Some(title) => format!("panel {number} \"{}\"", shortened(title, 40)),
                None => format!("panel {number}"),
            };
        }
        let namesakes = seen.entry((number, name)).or_insert(0);
        *namesakes += 1;
        let own = match *namesakes {
            1 => shortened(name, 80),
            count => format!("{} no. {count}", shortened(name, 80)),
        };
        places.push(place(&[&panel, &own]));
    }
    places
}

pub(super) fn panel<'a>(rows: impl Iterator<Item = &'a str>) -> Panel {
    let mut panel = Panel::default();
    for (key, value) in rows.filter_map(|row| row.split_once(": ")) {
        match key.split_once(' ') {
            Some(("x", what)) => set(&mut panel.x, what, value),
            Some(("y", what)) => set(&mut panel.y, what, value),
            Some((_, what)) => set(&mut panel.z, what, value),
            None => panel.title = value.into(),
        }
    }
    panel
}

fn set(axis: &mut Axis, what: &str, value: &str) {
    match what {
        "label" => axis.label = value.into(),
        "range" => {
            axis.range =
                value.split_once(' ').and_then(|(from, to)| from.parse().ok().zip(to.parse().ok()))
        }
        "scale" => axis.log = true,
        _ => axis.categories.push(value.into()),
    }
}

pub(super) fn series<'a>(name: &str, rows: impl Iterator<Item = &'a str>) -> Option<Series> {
    let (mark, label) = name.strip_suffix('"')?.split_once(" \"")?;
    let mark = Mark::ALL.into_iter().find(|known| known.name() == mark)?;
    let mut columns = vec![Vec::new(); mark.columns().len()];
    for row in rows {
        let mut numbers = point(row);
        columns.iter_mut().for_each(|column| column.push(numbers.next().unwrap_or(f64::NAN)));
    }
    Some(Series { label: label.into(), mark, columns, style: Style::default() })
}
