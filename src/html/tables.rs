//! Tables.

use super::inlines;
use super::writer::Writer;
use crate::document::{Alignment, Row, Table};

/// Lets a wide table scroll by itself, from the keyboard too.
const SCROLLER: &str = "<div class=\"table\" tabindex=\"0\">";

/// One that the author typed.
pub fn typed(out: &mut Writer, table: &Table) {
    out.markup(&format!("{SCROLLER}<table>"));
    // An empty head is how Markdown writes a table that has none.
    if !table.head.iter().all(Vec::is_empty) {
        out.markup("<thead>");
        row(out, "th", &table.head, table);
        out.markup("</thead>");
    }
    out.markup("<tbody>\n");
    body(out, table);
    out.markup("</tbody></table>\n</div>\n");
}

/// One that a cell showed. Only its line breaks differ.
pub fn shown(out: &mut Writer, table: &Table) {
    out.markup(&format!("{SCROLLER}<table>\n<thead>"));
    row(out, "th", &table.head, table);
    out.markup("\n</thead>\n<tbody>\n");
    body(out, table);
    out.markup("</tbody></table></div>\n");
}

fn body(out: &mut Writer, table: &Table) {
    for cells in &table.rows {
        row(out, "td", cells, table);
        out.markup("\n");
    }
}

fn row(out: &mut Writer, tag: &str, cells: &Row, table: &Table) {
    out.markup("<tr>");
    let close = format!("</{tag}>");
    for (content, alignment) in cells.iter().zip(&table.alignments) {
        let style = match alignment {
            None => "",
            Some(Alignment::Left) => " style=\"text-align: left\"",
            Some(Alignment::Center) => " style=\"text-align: center\"",
            Some(Alignment::Right) => " style=\"text-align: right\"",
        };
        inlines::enclosed(out, &format!("<{tag}{style}>"), content, &close);
    }
    out.markup("</tr>");
}
