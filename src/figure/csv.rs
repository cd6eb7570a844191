//! A figure's data as CSV: a row for each point, and a column for each coordinate in use.

use super::text::plain;
use super::{Dataset, Plot, Series};

/// These come first, in this order. Any others follow as they first appear.
const LEADING_COLUMNS: [&str; 8] = ["x", "y", "z", "low", "high", "from", "to", "count"];

/// Every number is in the shortest form that reads back to the same bits.
pub fn csv(plot: &Plot) -> String {
    let names = column_names(plot);
    let has_panels = plot.panels.len() > 1;
    let keys = if has_panels { &["panel", "series", "mark"][..] } else { &["series", "mark"] };
    let mut csv = [keys, &names].concat().join(",") + "\n";
    for (i, panel) in plot.panels.iter().enumerate() {
        let panel_key = if has_panels { format!("{},", i + 1) } else { String::new() };
        let categories: Vec<String> = panel.x.categories.iter().map(|name| field(name)).collect();
        for data in panel.series.iter().flat_map(Series::datasets) {
            let key = format!("{panel_key}{},{}", field(data.label), data.name);
            push_rows(&mut csv, &key, &data, &names, &categories);
        }
    }
    csv
}

fn column_names(plot: &Plot) -> Vec<&'static str> {
    let mut names = Vec::new();
    for name in plot.series().flat_map(Series::datasets).flat_map(|data| data.column_names) {
        if !names.contains(name) {
            names.push(*name);
        }
    }
    let rank = |name: &&str| LEADING_COLUMNS.iter().position(|leading| leading == name);
    names.sort_by_key(|name| rank(name).unwrap_or(usize::MAX));
    names
}

fn push_rows(csv: &mut String, key: &str, data: &Dataset, names: &[&str], x_categories: &[String]) {
    let column = |name: &&str| {
        let categories = if *name == "x" { x_categories } else { &[] };
        (data.column(name).unwrap_or_default(), categories)
    };
    let columns: Vec<_> = names.iter().map(column).collect();
    for row in 0..data.points() {
        *csv += key;
        for (values, categories) in &columns {
            csv.push(',');
            if let Some(&value) = values.get(row) {
                push_value(csv, value, categories);
            }
        }
        csv.push('\n');
    }
}

fn push_value(csv: &mut String, value: f64, categories: &[String]) {
    if !categories.is_empty()
        && value == (value as usize) as f64
        && let Some(name) = categories.get(value as usize)
    {
        return csv.push_str(name);
    }
    // Several times quicker than std, and a figure's CSV is the bulk of a site.
    let mut buffer = zmij::Buffer::new();
    let digits = buffer.format(value);
    *csv += digits.strip_suffix(".0").unwrap_or(digits);
}

fn field(label: &str) -> String {
    let mut text = plain(label);
    // A spreadsheet would run such a field as a formula.
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        text.insert(0, '\'');
    }
    if text.contains([',', ';', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}
