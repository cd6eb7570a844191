//! A transcript, as the outputs that the record guards.

use super::entry::Kind;
use super::rows::{Layout, Published, Rows};
use super::{figure, inline};
use crate::cell::assert::value_of;
use crate::cell::event::{Claim, Column, Control};
use crate::diagnostic::Span;
use crate::disk::Digest;
use crate::post::{Post, Step, rust};
use crate::run::{Download, Exact, Output, Picture, ShownValue, StepResult, Transcript};
use std::collections::{HashMap, HashSet};

/// A file with a longer line is cut at its commas and spaces instead.
const LONGEST_ROW: usize = 1_000;

/// A file that the run wrote and the page links to.
pub struct WrittenFile {
    /// Its path from the post's folder.
    pub name: String,
    /// Of the link.
    pub span: Span,
    pub bytes: Vec<u8>,
}

/// All that one place in one cell gave out, which in a loop is many values.
struct CallValues {
    kind: Kind,
    name: String,
    span: Span,
    single: bool,
    rows: Vec<String>,
}

#[derive(Default)]
struct Calls<'a> {
    index: HashMap<(Kind, Span, &'a str), usize>,
    values: Vec<CallValues>,
}

pub fn published<'a>(
    post: &Post,
    transcript: &'a Transcript,
    files: &[WrittenFile],
) -> Vec<Published<'a>> {
    let (mut all, mut section) = (Vec::new(), 0);
    for &step in &post.steps {
        match step {
            Step::Cell(index) => {
                let (cell, result) = (&post.cells[index], &transcript.cells[index]);
                section += 1;
                if cell.options.record {
                    let (label, shows_output) = (cell.label.as_deref(), cell.shows_output());
                    all.extend(of_cell(result, label, shows_output, false));
                    let of_tests = of_cell(result, label, shows_output, true).into_iter();
                    all.extend(of_tests.map(|item| Published { of_test_function: true, ..item }));
                }
            }
            Step::Value(index) => {
                let value = &post.values[index];
                if let Some(written) = transcript.value(index)
                    && value.recorded
                {
                    all.extend(inline::of_value(value, written, section));
                }
            }
        }
    }
    let mut files = Vec::from_iter(files);
    files.sort_by_key(|file| &file.name);
    files.dedup_by_key(|file| &file.name);
    all.extend(files.into_iter().map(of_file));
    all
}

/// What the cell's `#[test]` functions gave out if `of_tests`, else the rest.
fn of_cell<'a>(
    result: &'a StepResult,
    label: Option<&str>,
    shows_output: bool,
    of_tests: bool,
) -> Vec<Published<'a>> {
    let (mut calls, mut controls) = (Calls::default(), HashSet::new());
    let (mut printed, mut others) = (None, Vec::new());
    let outputs = if shows_output { &result.outputs[..] } else { &[] };
    let is_test = |span: &Span| result.tests.iter().any(|test| test.span == *span);
    for (span, output) in outputs.iter().filter(|(span, _)| is_test(span) == of_tests) {
        match output {
            Output::Printed(text) => printed.get_or_insert((*span, String::new())).1.push_str(text),
            Output::Shown { expression, value } => calls.add(Kind::Shown, *span, expression, value),
            Output::Plot(plot) => {
                let name = label.unwrap_or(plot.title()).into();
                let item = Published::new(Kind::Figure, name, *span, figure::parts(plot));
                others.push(Published { plot: Some(plot), ..item });
            }
            Output::Table { columns, rows } => {
                let table = of_table(label, *span, columns, rows);
                others.extend(inline::of_table(&table.name, *span, rows));
                others.push(table);
            }
            Output::Control(control) => {
                let item = of_control(control, *span);
                if controls.insert((&control.label, item.text().to_vec())) {
                    others.push(item);
                }
            }
            Output::Picture(picture) => {
                let Picture { format, width, height, bytes, .. } = picture;
                let shape = format!("{}, {width} × {height}, ", format.extension());
                let (name, rows) = (label.unwrap_or_default().into(), by_digest(&shape, bytes));
                let item = Published::bare(Kind::Picture, name, *span, rows);
                others.push(Published { picture: Some(picture), ..item });
            }
            Output::Markdown(text) => {
                others.push(Published::bare(Kind::Markdown, String::new(), *span, lines(text)));
            }
            Output::Html(html) => {
                let rows = by_digest("", html.as_bytes());
                others.push(Published::bare(Kind::Html, String::new(), *span, rows));
            }
            Output::Download(Download { name, bytes }) => {
                let rows = by_digest("", bytes);
                others.push(Published::bare(Kind::Download, name.clone(), *span, rows));
            }
            Output::Inline(_) => {}
        }
    }
    let in_tests = Vec::from_iter(result.tests.iter().filter_map(|test| test.assertions.clone()));
    for (index, (span, asserted)) in result.assertions.iter().enumerate() {
        if in_tests.iter().any(|made| made.contains(&index)) != of_tests {
            continue;
        }
        let value = match &asserted.claim {
            Claim::Held(value) => value.clone(),
            Claim::Reference(comparison) => value_of(&comparison.numbers),
        };
        calls.add(Kind::Asserted, *span, &asserted.expression, &value.into());
    }
    let printed = printed
        .map(|(span, text)| Published::bare(Kind::Printed, String::new(), span, lines(&text)));
    let values = calls.values.into_iter().map(|CallValues { kind, name, span, single, rows }| {
        Published::bare(kind, name, span, Rows::Text(rows, Layout::Items { single }))
    });
    printed.into_iter().chain(values).chain(others).collect()
}

impl<'a> Calls<'a> {
    fn add(&mut self, kind: Kind, span: Span, expression: &'a str, value: &Exact) {
        let index = *self.index.entry((kind, span, expression)).or_insert_with(|| {
            let name = rust::canonical(expression);
            self.values.push(CallValues {
                kind,
                name,
                span,
                single: value.single,
                rows: Vec::new(),
            });
            self.values.len() - 1
        });
        self.values[index].rows.extend(inline::rows_of(&value.text));
    }
}

fn lines<'a>(text: &str) -> Rows<'a> {
    let lines = text.strip_suffix('\n').unwrap_or(text).split('\n');
    Rows::Text(lines.map(String::from).collect(), Layout::Lines)
}

/// One row, which starts with `lead` and ends with the digest.
fn by_digest<'a>(lead: &str, bytes: &[u8]) -> Rows<'a> {
    let row = format!("{lead}{} bytes, digest {}", bytes.len(), Digest::of_bytes(bytes));
    Rows::Text(vec![row], Layout::Words)
}

fn of_table<'a>(
    label: Option<&str>,
    span: Span,
    columns: &[Column],
    rows: &[Vec<ShownValue>],
) -> Published<'a> {
    let headers = Vec::from_iter(columns.iter().map(|column| column.header.as_str())).join(" | ");
    let row = |row: &Vec<ShownValue>| {
        Vec::from_iter(row.iter().map(|cell| cell.exact.text.as_str())).join(" | ")
    };
    let column = |(index, column): (usize, &Column)| {
        (column.header.clone(), rows.iter().any(|row| row[index].exact.single))
    };
    let layout = Layout::Table(columns.iter().enumerate().map(column).collect());
    let name = label.unwrap_or(&headers).to_string();
    let parts = vec![
        ("headers".into(), Rows::Text(vec![headers], Layout::Fields)),
        ("rows".into(), Rows::Text(rows.iter().map(row).collect(), layout)),
    ];
    Published::new(Kind::Table, name, span, parts)
}

fn of_control<'a>(control: &Control, span: Span) -> Published<'a> {
    let Control { label, options, range: (low, high), value, whole, .. } = control;
    let number = |x: &f64| if *whole { x.to_string() } else { format!("{x:?}") };
    let rows = if options.is_empty() {
        vec![
            format!("default: {}", number(value)),
            format!("range: {} {}", number(low), number(high)),
        ]
    } else {
        options.iter().map(|option| format!("option: {option}")).collect()
    };
    Published::bare(Kind::Control, label.clone(), span, Rows::Text(rows, Layout::Fields))
}

/// Text is kept as rows, so that a number that moves has a size. Anything else has a digest.
fn of_file<'a>(WrittenFile { name, span, bytes }: &WrittenFile) -> Published<'a> {
    let is_short = |row: &str| row.len() <= LONGEST_ROW;
    let pieces = |text| str::split_inclusive(text, [',', ' ', '\n']);
    let (part, rows) = match str::from_utf8(bytes).ok().filter(|text| !text.contains('\0')) {
        Some(text) if text.split('\n').all(is_short) => {
            (if text.ends_with('\n') { "" } else { "no final newline" }, lines(text))
        }
        Some(text) if pieces(text).all(is_short) => {
            let items = pieces(text).map(String::from).collect();
            ("", Rows::Text(items, Layout::Items { single: false }))
        }
        _ => ("binary", by_digest("", bytes)),
    };
    Published::new(Kind::File, name.clone(), *span, vec![(part.into(), rows)])
}
