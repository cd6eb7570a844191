//! Gives each series its colour and style. Series that share a label share them, in every panel.

use std::collections::{BTreeMap, BTreeSet};

use super::appearance::Appearance;
use super::mark::Role;
use super::palette;
use crate::figure::{Plot, Series, Style};

/// The appearance of each series of each panel.
pub fn assign(plot: &Plot) -> Vec<Vec<Appearance>> {
    let mut shared: BTreeMap<&str, Style> = BTreeMap::new();
    for series in plot.series().filter(|series| !series.label.is_empty()) {
        let style = shared.entry(&series.label).or_default();
        *style = merged(*style, series.style);
    }

    let chosen: BTreeSet<usize> = plot.series().filter_map(|series| series.style.color).collect();
    let mut free = (0..).filter(|index| !chosen.contains(index));
    let mut appearance = |series: &Series| {
        let mut own = series.style;
        let style = shared.get_mut(series.label.as_str()).unwrap_or(&mut own);
        if style.color.is_none() && takes_a_colour(series) {
            style.color = free.next();
            // Once the palette has run out, dashes tell the entries of the legend apart.
            if !series.label.is_empty() && !style.dashed && !style.dotted {
                let round = style.color.unwrap_or(0) / palette::SERIES.len() % 3;
                style.dashed = round == 1;
                style.dotted = round == 2;
            }
        }
        Appearance::new(series.mark.default_stroke(), *style)
    };
    plot.panels.iter().map(|panel| panel.series.iter().map(&mut appearance).collect()).collect()
}

fn takes_a_colour(series: &Series) -> bool {
    match series.mark.role() {
        Role::Data => true,
        Role::Guide => !series.label.is_empty(),
        Role::ZValues => false,
    }
}

fn merged(a: Style, b: Style) -> Style {
    Style {
        dashed: a.dashed || b.dashed,
        dotted: a.dotted || b.dotted,
        thin: a.thin || b.thin,
        markers: a.markers || b.markers,
        reaches_zero: a.reaches_zero || b.reaches_zero,
        shows_start: a.shows_start || b.shows_start,
        color: a.color.or(b.color),
    }
}
