//! Values in prose, and the text that formats make of values.
//!
//! An expression most often has one value between two cells, and is then recorded once however
//! often it is used. One that varies there, such as `dice.next()`, is recorded at each use.

use super::entry::Kind;
use super::numbers::{self, Number};
use super::rows::{Layout, Published, Rows};
use crate::diagnostic::{Span, shortened};
use crate::disk::Digest;
use crate::post::{Value, rust};
use crate::run::ShownValue;
use regex_lite::Regex;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// A longer value is kept an item to a row, so that a diff shows which item moved.
const ONE_ROW: usize = 120;

/// An `f32` and an `f64` that are written alike differ only after this many digits.
const DIGITS_OF_F32: usize = 7;

pub(super) fn rows_of(value: &str) -> Vec<String> {
    if value.len() <= ONE_ROW {
        return vec![value.to_string()];
    }
    let items = value.split_inclusive(", ");
    items.map(|item| item.strip_suffix(' ').unwrap_or(item).to_string()).collect()
}

/// The value and, if its format may show more, what readers see of it.
pub(super) fn of_value<'a>(
    value: &Value,
    written: &ShownValue,
    section: usize,
) -> Vec<Published<'a>> {
    static HELPER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(?:thousands\((.+)\)|(?:fixed|scientific)\((.+), \d+\))$").unwrap()
    });
    let ShownValue { exact, text, .. } = written;
    let expression = rust::canonical(&value.expression.text);
    let is_number = exact.text.parse::<f64>().is_ok();
    let argument = HELPER.captures(&expression).and_then(|found| found.get(1).or(found.get(2)));
    // A helper that writes a number is only its format.
    let (name, rows, helper) = match argument {
        Some(number) if is_number => {
            let call = [&expression[..number.start()], "_", &expression[number.end()..]].concat();
            (number.as_str(), vec![exact.text.clone()], Some(call))
        }
        _ => (expression.as_str(), exact_rows(written), None),
    };
    let item = |kind, part: String, rows| {
        let rows = Rows::Text(rows, Layout::Items { single: exact.single });
        Published { section, ..Published::new(kind, name.into(), value.span, vec![(part, rows)]) }
    };
    let mut items = vec![item(Kind::Inline, String::new(), rows.clone())];
    let spec = value.spec.as_ref().map(|spec| format!("{{:{spec}}}"));
    let format = Vec::from_iter(helper.iter().chain(&spec).map(String::as_str)).join(" ");
    let shows_no_more = is_number && digits(text) <= digits(&exact.text);
    if !format.is_empty() && !shows_no_more {
        let whole = rows.join(" ");
        let of =
            if whole.len() <= 40 { whole } else { Digest::of_bytes(whole.as_bytes()).to_string() };
        let is_implied = helper.is_some() || follows_from(text, &exact.text);
        let formatted = item(Kind::Formatted, format!("{format} of {of}"), rows_of(text));
        items.push(Published { is_implied, ..formatted });
    }
    items
}

/// The cells of a table whose format shows digits that their exact text does not have.
pub(super) fn of_table<'a>(
    name: &str,
    span: Span,
    rows: &[Vec<ShownValue>],
) -> Option<Published<'a>> {
    let shows_more = |cell: &&ShownValue| {
        digits(&cell.text) > digits(&cell.exact.text).max(DIGITS_OF_F32)
            && cell.exact.text.parse::<f64>().is_ok()
    };
    let cells: Vec<_> = rows.iter().flatten().filter(shows_more).collect();
    if cells.is_empty() {
        return None;
    }
    // A table does not say what its formats are, but the pattern of a cell's digits does.
    let key = |cell: &&ShownValue| {
        let pattern = cell.text.replace(|c: char| c.is_ascii_digit(), "0");
        format!("{} {pattern}\n", cell.exact.text)
    };
    let key = Digest::of_bytes(cells.iter().map(key).collect::<String>().as_bytes());
    let texts = cells.iter().map(|cell| cell.text.clone()).collect();
    let parts = vec![(format!("cells of {key}"), Rows::Text(texts, Layout::Fields))];
    let item = Published::new(Kind::Formatted, shortened(name, 80), span, parts);
    Some(Published { is_implied: true, ..item })
}

/// The exact value and, if its `Display` is the author's own work, that text too.
fn exact_rows(ShownValue { exact, plain, text }: &ShownValue) -> Vec<String> {
    let is_implied = *plain == exact.text
        || plain.parse::<f64>().is_ok() && exact.text.parse::<f64>().is_ok()
        || format!("{plain:?}") == exact.text;
    match (exact.text.is_empty(), is_implied) {
        (true, _) => rows_of(if plain.is_empty() { text } else { plain }),
        (_, true) => rows_of(&exact.text),
        _ => [rows_of(&exact.text), rows_of(plain)].concat(),
    }
}

/// How many significant digits stand in `text`.
fn digits(text: &str) -> usize {
    let mantissa = text.split(['e', '×']).next().unwrap_or(text);
    mantissa.bytes().filter(u8::is_ascii_digit).skip_while(|digit| *digit == b'0').count()
}

/// Whether each number of `text` is that of `exact`, rounded.
fn follows_from(text: &str, exact: &str) -> bool {
    let (shown, known) = (numbers::split(text).0, numbers::split(exact).0);
    let is_rounded = |(shown, known): (&Number, &Number)| {
        let decimals = digits(shown.text).saturating_sub(1);
        let rounded = format!("{:.decimals$e}", known.value()).parse();
        shown.value() == 0.0 || rounded == Ok(shown.value())
    };
    let is_whole = exact.parse::<i128>().is_ok() || exact.starts_with('"');
    is_whole || (shown.len() == known.len() && shown.iter().zip(&known).all(is_rounded))
}

/// The uses of each expression, and of each format of each of its values, by name.
pub(super) fn by_name<'p, 'a: 'p>(
    items: impl Iterator<Item = &'p Published<'a>>,
) -> impl Iterator<Item = Vec<&'p Published<'a>>> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for item in items {
        groups.entry((&item.name, item.kind, &item.parts[0].0)).or_default().push(item);
    }
    groups.into_values()
}

/// Whether two uses differ with no cell between them.
pub(super) fn varies(uses: &[&Published]) -> bool {
    uses.array_windows().any(|[a, b]| a.section == b.section && a.text() != b.text())
}

pub(super) fn first_of_each_section<'p, 'a: 'p>(
    uses: &[&'p Published<'a>],
) -> impl Iterator<Item = &'p Published<'a>> {
    uses.chunk_by(|a, b| a.section == b.section).map(|section| section[0])
}
