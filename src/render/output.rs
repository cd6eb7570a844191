//! Printed text, shown values, tables and controls as HTML.

use super::html::escape;
use super::prose::TABLE_START;
use crate::cell::event::{Column, Control, Doubts};
use crate::diagnostic::Span;
use crate::run::{Output, Written};
use regex_lite::Regex;
use std::fmt::Write;
use std::sync::LazyLock;

/// More is abridged on the page. The record keeps it all.
const MOST_LINES: usize = 400;
const LONGEST_LINE: usize = 10_000;
const LONGEST_VALUE: usize = 1_000;

pub(super) fn text(outputs: &[(Span, Output)]) -> String {
    static COLOUR_CODE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("\x1b\\[[0-9;?]*[A-Za-z]").unwrap());
    let (mut text, mut doubts) = (String::new(), Doubts::default());
    for (_, output) in outputs {
        match output {
            Output::Printed(printed) => text.push_str(printed),
            Output::Shown { expression, value } => {
                doubts.by_columns |= value.page.doubts.by_columns;
                doubts.sorted |= value.page.doubts.sorted;
                let name = expression.split_whitespace().collect::<Vec<_>>().join(" ");
                let lead = if name.is_empty() { name } else { format!("{name} = ") };
                let fresh_line = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
                let _ = writeln!(
                    text,
                    "{fresh_line}{lead}{}",
                    laid_out(value.shown(), lead.chars().count())
                );
            }
            _ => {}
        }
    }
    let mut lines: Vec<_> = text.lines().collect();
    let gap = format!("… {} more lines …", lines.len().saturating_sub(MOST_LINES));
    if lines.len() > MOST_LINES {
        lines.splice(MOST_LINES * 3 / 4..lines.len() - MOST_LINES / 4, [gap.as_str()]);
    }
    // As on a terminal, a carriage return starts the line again.
    let as_seen = |line: &str| {
        let line = line.trim_end_matches('\r').rsplit('\r').next().unwrap_or(line);
        escape(&COLOUR_CODE.replace_all(&crate::diagnostic::shortened(line, LONGEST_LINE), ""))
    };
    let lines: Vec<_> = lines.into_iter().map(as_seen).collect();
    format!(
        "<pre class=\"output\" tabindex=\"0\"><samp>{}</samp></pre>\n{}",
        lines.join("\n"),
        remarks(doubts)
    )
}

fn remarks(Doubts { by_columns, sorted }: Doubts) -> String {
    let lead = "<p class=\"remark\">Inside a type whose fields docbuild cannot see,";
    let mut html = String::new();
    if by_columns {
        html += &format!(
            "{lead} a nalgebra matrix is listed column by column, and so looks transposed.</p>\n"
        );
    }
    if sorted {
        html += &format!("{lead} maps and sets are sorted, whatever their own order.</p>\n");
    }
    html
}

/// A list of lists a row to a line, and a long value without its middle.
fn laid_out(value: &str, indent: usize) -> String {
    if !value.starts_with("[[") || value.contains('"') {
        return abridged(value, ", ", LONGEST_VALUE);
    }
    let gap = format!("],\n{} [", " ".repeat(indent));
    let rows: Vec<_> =
        value.split("], [").map(|row| abridged(row, ", ", LONGEST_VALUE / 4)).collect();
    abridged(&rows.join(&gap), &gap, LONGEST_VALUE * 4)
}

fn abridged(text: &str, separator: &str, limit: usize) -> String {
    if text.len() <= limit {
        return text.to_string();
    }
    let head = text[..text.floor_char_boundary(limit * 2 / 3)].rfind(separator);
    let from = text.ceil_char_boundary(text.len() - limit / 4);
    match (head, text[from..].find(separator).map(|at| from + at)) {
        (Some(head), Some(tail)) => {
            let omitted = text[head..tail].matches(separator).count();
            format!("{}{separator}… {omitted} more …{}", &text[..head], &text[tail..])
        }
        _ => crate::diagnostic::shortened(text, limit),
    }
}

/// `html` sets the text of a header or a cell.
pub(super) fn table(
    columns: &[Column],
    rows: &[Vec<Written>],
    mut html: impl FnMut(&str) -> String,
) -> String {
    let alignment = |(index, column): (usize, &Column)| {
        let is_number =
            |row: &&Vec<Written>| row[index].exact.text.trim_matches('"').parse::<f64>().is_ok();
        match column.align.as_deref() {
            Some("c") => "center",
            Some("r") => "right",
            None if rows.iter().filter(is_number).count() * 2 >= rows.len().max(1) => "right",
            _ => "left",
        }
    };
    let alignments: Vec<_> = columns.iter().enumerate().map(alignment).collect();
    let row = |tag: &str, cells: &mut dyn Iterator<Item = String>| {
        let cells = cells
            .zip(&alignments)
            .map(|(html, side)| format!("<{tag} style=\"text-align: {side}\">{html}</{tag}>"));
        format!("<tr>{}</tr>\n", cells.collect::<String>())
    };
    let head = row("th", &mut columns.iter().map(|column| html(&column.header)));
    let body: String = rows
        .iter()
        .map(|cells| row("td", &mut cells.iter().map(|cell| html(&cell.text))))
        .collect();
    format!("{TABLE_START}<table>\n<thead>{head}</thead>\n<tbody>\n{body}</tbody></table></div>\n")
}

pub(super) fn control(control: &Control, label_html: &str, live: bool) -> String {
    let Control { label, options, range: (low, high), value, whole } = control;
    let state = if live { "autocomplete=\"off\"" } else { "disabled" };
    let attributes = format!("name=\"{0}\" aria-label=\"{0}\" {state}", escape(label));
    let input = if options.is_empty() {
        let step = if *whole { "1" } else { "any" };
        format!(
            "<input type=\"range\" min=\"{low}\" max=\"{high}\" step=\"{step}\" value=\"{value}\" {attributes}><output>{value}</output>"
        )
    } else {
        let option = |(index, option): (usize, &String)| {
            let selected = if index as f64 == *value { " selected" } else { "" };
            format!("<option value=\"{index}\"{selected}>{}</option>", escape(option))
        };
        format!(
            "<select {attributes}>{}</select>",
            options.iter().enumerate().map(option).collect::<String>()
        )
    };
    format!("<label class=\"control\"><span>{label_html}</span>{input}</label>\n")
}

pub(super) fn controls(content: &str, live: bool, first: bool) -> String {
    let remark = "<p class=\"remark\">This page shows the defaults. To move the controls, get its source and run <code>docbuild serve</code>.</p>";
    format!(
        "<div class=\"controls\">\n{content}{}</div>\n",
        if first && !live { remark } else { "" }
    )
}
