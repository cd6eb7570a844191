//! A figure as the parts of an entry, and back. Styles are left out: they are not results.

use super::difference::place;
use super::rows::{Layout, Rows, point};
use crate::diagnostic::shortened;
use crate::figure::{Axis, Dataset, Panel, Plot, Series, Style, marks};
use std::collections::HashMap;

pub(super) const TITLE: &str = "title";
pub(super) const PANEL: &str = "axes";

pub(super) fn parts(plot: &Plot) -> Vec<(String, Rows<'_>)> {
    let mut parts = Vec::new();
    if !plot.title.is_empty() {
        parts.push((TITLE.into(), Rows::Text(vec![plot.title.clone()], Layout::Fields)));
    }
    for panel in &plot.panels {
        parts.push((PANEL.into(), Rows::Text(fields(panel), Layout::Fields)));
        for data in panel.series.iter().flat_map(Series::datasets) {
            parts.push((format!("{} \"{}\"", data.name, data.label), Rows::Points(data, panel)));
        }
    }
    parts
}

fn fields(panel: &Panel) -> Vec<String> {
    let mut rows = Vec::new();
    if !panel.title.is_empty() {
        rows.push(format!("title: {}", panel.title));
    }
    for (name, axis) in [("x", &panel.x), ("y", &panel.y), ("z", &panel.z)] {
        if !axis.label.is_empty() {
            rows.push(format!("{name} label: {}", axis.label));
        }
        if let Some((from, to)) = axis.range {
            rows.push(format!("{name} range: {from:?} {to:?}"));
        }
        if axis.log {
            rows.push(format!("{name} scale: log"));
        }
        rows.extend(axis.categories.iter().map(|category| format!("{name} category: {category}")));
    }
    rows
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

/// The points of a mark or of a property, as a record keeps them or as picked from today's.
#[derive(Clone)]
pub struct Sample {
    pub name: String,
    pub label: String,
    /// Of equal length.
    pub columns: Vec<Vec<f64>>,
}

impl Sample {
    /// None if the part's name is not of the form `name "label"`.
    pub(super) fn read<'a>(part_name: &str, rows: impl Iterator<Item = &'a str>) -> Option<Self> {
        let (name, label) = part_name.strip_suffix('"')?.split_once(" \"")?;
        let points: Vec<Vec<f64>> = rows.map(|row| point(row).collect()).collect();
        let width = points.iter().map(Vec::len).max().unwrap_or(0);
        let column =
            |k| points.iter().map(|point| point.get(k).copied().unwrap_or(f64::NAN)).collect();
        let columns = (0..width).map(column).collect();
        Some(Sample { name: name.into(), label: label.into(), columns })
    }

    /// Indices beyond the data are left out.
    pub(super) fn picked(data: &Dataset, indices: impl IntoIterator<Item = usize>) -> Self {
        let indices: Vec<_> = indices.into_iter().filter(|&index| index < data.points()).collect();
        let pick = |column: &&[f64]| indices.iter().map(|&index| column[index]).collect();
        let columns = data.columns.iter().map(pick).collect();
        Sample { name: data.name.into(), label: data.label.into(), columns }
    }

    pub(super) fn whole(data: &Dataset) -> Self {
        let columns = data.columns.iter().map(|column| column.to_vec()).collect();
        Sample { name: data.name.into(), label: data.label.into(), columns }
    }

    pub fn points(&self) -> usize {
        self.columns.first().map_or(0, Vec::len)
    }

    /// Adds it to a panel: a mark as a new series, and a property to the series before it.
    pub(super) fn add_to(self, panel: &mut Panel, style: Style) {
        if let Some(kind) = marks::named(&self.name) {
            panel.series.push(Series { label: self.label, mark: (kind.read)(self.columns), style });
        } else if let Some(series) = panel.series.last_mut()
            && let Some(mark) = series.mark.with_property(&self.name, self.columns)
        {
            series.mark = mark;
        }
    }
}
