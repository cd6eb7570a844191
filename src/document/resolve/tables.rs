//! Tables: those that the author typed, and those that cells show.

use super::inlines::{InlineResolver, Nodes};
use crate::cell::event::Column;
use crate::diagnostic::Span;
use crate::document::tree::{Alignment, Row, Table};
use crate::run::{Output, ShownValue};
use pulldown_cmark::Alignment as Typed;

/// Reads the rows of the table that has just opened, and the node that closes it.
pub fn typed(columns: &[Typed], nodes: &mut Nodes, inlines: &mut InlineResolver) -> Table {
    let alignment = |column: &Typed| match column {
        Typed::None => None,
        Typed::Left => Some(Alignment::Left),
        Typed::Center => Some(Alignment::Center),
        Typed::Right => Some(Alignment::Right),
    };
    let head = typed_row(nodes, inlines).unwrap_or_default();
    let rows = std::iter::from_fn(|| typed_row(nodes, inlines)).collect();
    Table { alignments: columns.iter().map(alignment).collect(), head, rows }
}

/// None at the end of the table.
fn typed_row(nodes: &mut Nodes, inlines: &mut InlineResolver) -> Option<Row> {
    if nodes.next()?.nesting() < 0 {
        return None;
    }
    let mut row = Row::new();
    while nodes.next()?.nesting() > 0 {
        row.push(inlines.content(nodes));
    }
    Some(row)
}

/// The tables among a cell's outputs.
pub fn shown(outputs: &[(Span, Output)], inlines: &mut InlineResolver) -> Vec<Table> {
    let mut tables = Vec::new();
    for (span, output) in outputs {
        if let Output::Table { columns, rows } = output {
            tables.push(shown_table(columns, rows, *span, inlines));
        }
    }
    tables
}

fn shown_table(
    columns: &[Column],
    rows: &[Vec<ShownValue>],
    span: Span,
    inlines: &mut InlineResolver,
) -> Table {
    let mut table = Table::default();
    for (index, column) in columns.iter().enumerate() {
        let values = rows.iter().map(|row| row[index].exact.text.as_str());
        table.alignments.push(Some(alignment(column, values)));
        table.head.push(inlines.cell_text(&column.header, span));
    }
    for row in rows {
        table.rows.push(row.iter().map(|value| inlines.cell_text(&value.text, span)).collect());
    }
    table
}

/// Unless the author chose a side, a column goes right if at least half of it is numbers.
fn alignment<'v>(column: &Column, values: impl ExactSizeIterator<Item = &'v str>) -> Alignment {
    match column.align.as_deref() {
        Some("c") => Alignment::Center,
        Some("r") => Alignment::Right,
        Some(_) => Alignment::Left,
        None => {
            let count = values.len();
            let numbers = values.filter(|text| text.trim_matches('"').parse::<f64>().is_ok());
            if count > 0 && numbers.count() * 2 >= count {
                Alignment::Right
            } else {
                Alignment::Left
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_go_right_unless_the_author_says_otherwise() {
        let of = |align: Option<&str>, values: &[&str]| {
            let column = Column { align: align.map(String::from), ..Column::default() };
            alignment(&column, values.iter().copied())
        };
        assert_eq!(of(None, &["\"1.5\"", "\"none\""]), Alignment::Right);
        assert_eq!(of(None, &["1", "\"a\"", "\"b\""]), Alignment::Left);
        assert_eq!(of(None, &[]), Alignment::Left);
        assert_eq!(of(Some("l"), &["1"]), Alignment::Left);
    }
}
