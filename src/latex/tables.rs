//! Tables in the style of booktabs, each in a file that any paper can `\input`.

use super::floats::Size;
use super::writer::{Writer, environment};
use super::{floats, inlines};
use crate::document::{Alignment, Caption, Inline, Row, Table, text};
use crate::post::Kind;

/// A table with more lines may break across pages.
const MOST_LINES: usize = 36;
/// About how many characters fit across the page.
const PAGE_WIDTH: usize = 90;
/// And across one of two columns.
const COLUMN_WIDTH: usize = 64;
/// The longest entry that is never wrapped.
const SHORT: usize = 28;

pub fn captioned(out: &mut Writer, tables: &[Table], caption: &Caption) -> String {
    let layouts = Vec::from_iter(tables.iter().map(Layout::of));
    let height: usize = layouts.iter().map(|layout| layout.height).sum();
    let size = if height > MOST_LINES && !out.position.is_boxed {
        Size::Long
    } else if layouts.iter().any(|layout| layout.width > COLUMN_WIDTH) {
        Size::Wide
    } else {
        Size::Column
    };
    let name = caption.label.id.clone().or(out.name.clone());
    floats::captioned(out, caption, Kind::Table, size, |out| {
        let inputs = tables.iter().zip(&layouts).map(|(table, layout)| {
            let is_long = size == Size::Long && layout.height > MOST_LINES;
            let tex = tabular(out, table, layout, is_long);
            let path =
                out.add_file("tables", name.as_deref().unwrap_or("table"), "tex", tex.into_bytes());
            let command = if is_long { "fittedlong" } else { "fitted" };
            format!("\\{command}{{\\input{{{path}}}}}")
        });
        Vec::from_iter(inputs).join("\n\\par\\medskip\n")
    })
}

fn tabular(out: &mut Writer, table: &Table, layout: &Layout, is_long: bool) -> String {
    let mut lines = String::from("\\toprule\n");
    if !table.head.iter().all(|entry| crate::document::is_blank(entry)) {
        lines += &format!("{}\\midrule\n", row(out, &table.head));
    }
    if is_long {
        lines += "\\endhead\n\\bottomrule\n\\endfoot\n";
    }
    for entries in &table.rows {
        lines += &row(out, entries);
    }
    let columns = format!("{{{}}}", layout.columns);
    if is_long {
        // It counts itself, though the caption above it has done so.
        return environment("longtable", &columns, &lines) + "\\addtocounter{table}{-1}%\n";
    }
    environment("tabular", &columns, &(lines + "\\bottomrule")) + "%\n"
}

fn row(out: &mut Writer, entries: &Row) -> String {
    let entry = |entry: &Vec<Inline>| match &entry[..] {
        [Inline::Text(words)] if words.parse::<f64>().is_ok() => super::text::value(out, words),
        _ => inlines::line(out, entry),
    };
    Vec::from_iter(entries.iter().map(entry)).join(" & ") + " \\\\\n"
}

struct Layout {
    /// The argument of `tabular`.
    columns: String,
    /// In characters, if nothing were wrapped.
    width: usize,
    /// In lines, with no head.
    height: usize,
}

impl Layout {
    /// If the table is too wide, its columns of long text share what the others leave.
    fn of(table: &Table) -> Layout {
        let length = |row: &Row, column: usize| {
            row.get(column).map_or(0, |entry| text::plain(entry).chars().count())
        };
        let width_of = |column: usize| {
            let rows = [&table.head].into_iter().chain(&table.rows);
            rows.map(|row| length(row, column)).max().unwrap_or(0) + 3
        };
        let widths = Vec::from_iter((0..table.alignments.len()).map(width_of));
        let total: usize = widths.iter().sum();
        let long: usize = widths.iter().filter(|width| **width > SHORT).sum();
        let room = PAGE_WIDTH.saturating_sub(total - long).max(SHORT) as f64 / PAGE_WIDTH as f64;
        let (mut columns, mut heights) = (String::new(), vec![1; table.rows.len()]);
        for (column, (alignment, &width)) in table.alignments.iter().zip(&widths).enumerate() {
            if total <= PAGE_WIDTH || width <= SHORT {
                columns.push(match alignment {
                    Some(Alignment::Right) => 'r',
                    Some(Alignment::Center) => 'c',
                    Some(Alignment::Left) | None => 'l',
                });
                continue;
            }
            let share = (room * width as f64 / long as f64 - 0.03).max(0.15);
            columns += &format!(">{{\\raggedright\\arraybackslash}}p{{{share:.2}\\linewidth}}");
            for (height, row) in heights.iter_mut().zip(&table.rows) {
                let lines = length(row, column).div_ceil((share * PAGE_WIDTH as f64) as usize);
                *height = lines.max(*height);
            }
        }
        Layout { columns, width: total, height: heights.iter().sum() }
    }
}
