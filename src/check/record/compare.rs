//! Every difference between a recorded part and today's rows.

use super::difference::{Difference, place};
use super::entry::Part;
use super::numbers::{self, Number};
use super::rows::{Layout, Rows, point};
use super::size::{Class, Size, Surroundings};
use super::stretch;
use crate::diagnostic::shortened;
use crate::disk::Digest;
use crate::number::format::thousands;
use similar::{Algorithm, capture_diff_slices};

/// Aligning takes time that grows with the square of the number of new rows.
const MOST_ALIGNED: usize = 2_000;

/// Indices into an old list and a new one.
pub(super) type Pair = (Option<usize>, Option<usize>);

/// Pairs the items of two lists in order.
pub(super) fn aligned<T: serde::Serialize>(old: &[T], new: &[T]) -> Vec<Pair> {
    // By their digests, since the algorithms are large, and would be compiled for each type.
    let [old, new] = [old, new].map(|items| Vec::from_iter(items.iter().map(Digest::of)));
    let operations = capture_diff_slices(Algorithm::Myers, &old, &new);
    let pairs = operations.iter().flat_map(|operation| {
        let (mut olds, mut news) = (operation.old_range(), operation.new_range());
        std::iter::from_fn(move || {
            Some((olds.next(), news.next())).filter(|pair| *pair != (None, None))
        })
    });
    pairs.collect()
}

pub(super) fn differences(old: &Part, rows: &Rows) -> Vec<Difference> {
    if rows.are_other_points(old) {
        return vec![recounted(old, rows)];
    }
    let surroundings = surroundings(old, rows);
    let mut found = Vec::new();
    match rows {
        // A line that comes or goes must not make all those below it differ.
        Rows::Text(now, layout)
            if old.blocks.is_empty() && old.count() != now.len() && now.len() <= MOST_ALIGNED =>
        {
            let then: Vec<_> = old.rows.iter().map(|(_, row)| row).collect();
            for (a, b) in aligned(&then, &Vec::from_iter(now)) {
                if let (Some(a), Some(b)) = (a, b) {
                    found.extend(in_row(rows, layout, b, (then[a], &now[b]), surroundings[0]));
                    continue;
                }
                let place = b.map(|b| rows.place_of_row(b)).unwrap_or_default();
                let (was, is) = (a.map(|a| then[a].as_str()), b.map(|b| now[b].as_str()));
                found.push(Difference::text(place, was, is));
            }
        }
        Rows::Text(now, layout) => {
            for (index, then) in old.kept(0..now.len()) {
                found.extend(in_row(rows, layout, *index, (then, &now[*index]), surroundings[0]));
            }
        }
        Rows::Points(..) => {
            for (index, then) in old.kept(0..rows.count()) {
                let now = rows.get(*index).unwrap_or_default();
                let cells = then.split(' ').zip(now.split(' ')).enumerate();
                for (column, (a, b)) in cells.filter(|(_, (a, b))| a != b) {
                    let place = rows.place_of_cell(*index, column);
                    found.push(Difference::number(place, a, b, surroundings[column]));
                }
            }
        }
    }
    found.extend(stretch::differences(old, rows, &surroundings));
    let names_its_rows = matches!(rows, Rows::Text(_, Layout::Fields)) && old.blocks.is_empty();
    if old.count() != rows.count() && !names_its_rows {
        found.insert(0, recounted(old, rows));
    }
    found
}

fn recounted(old: &Part, rows: &Rows) -> Difference {
    let (was, is) = (thousands(old.count()), thousands(rows.count()));
    let remark = format!("the number of {}s was {was}, and is now {is}", rows.noun());
    Difference::remark(String::new(), &remark, Size::TEXT)
}

/// One for each column of points, or one for all of a text.
fn surroundings(old: &Part, rows: &Rows) -> Vec<Surroundings> {
    let kept = || old.rows.iter().map(|(_, row)| row);
    match rows {
        Rows::Text(_, layout) => {
            let all = kept().flat_map(|row| numbers::split(row).0);
            let floats = all.filter(|number| !number.is_integer());
            let scale = numbers::scale(floats.map(|number| number.value()));
            let single = matches!(layout, Layout::Items { single: true });
            vec![Surroundings { scale, linear: false, single }]
        }
        Rows::Points(data, _) => {
            let around = |column| {
                let linear = rows.is_linear(column);
                let scale = numbers::scale(kept().filter_map(|row| point(row).nth(column)));
                // A log axis shows the smallest numbers as plainly as the largest.
                Surroundings { scale: if linear { scale } else { 0.0 }, linear, single: false }
            };
            (0..data.columns.len()).map(around).collect()
        }
    }
}

fn in_row(
    rows: &Rows,
    layout: &Layout,
    index: usize,
    (old, new): (&str, &str),
    around: Surroundings,
) -> Vec<Difference> {
    if old == new {
        return Vec::new();
    }
    let cells = |row| Vec::from_iter(str::split(row, " | "));
    match layout {
        Layout::Words => vec![Difference::text(rows.place_of_row(index), Some(old), Some(new))],
        Layout::Table(columns) if [old, new].map(|row| cells(row).len()) == [columns.len(); 2] => {
            let pairs = cells(old).into_iter().zip(cells(new)).enumerate();
            let in_cell = |(column, (old, new)): (usize, _)| {
                let around = Surroundings { single: columns[column].1, ..around };
                in_text(&rows.place_of_cell(index, column), old, new, around)
            };
            pairs.filter(|(_, (old, new))| old != new).flat_map(in_cell).collect()
        }
        _ => in_text(&rows.place_of_row(index), old, new, around),
    }
}

/// Each number that moved or, if the words around them changed, the whole text.
fn in_text(row: &str, old: &str, new: &str, around: Surroundings) -> Vec<Difference> {
    let ((olds, old_end), (news, new_end)) = (numbers::split(old), numbers::split(new));
    // The padding of a column changes with the length of its numbers.
    let same_words = |(a, b): (&Number, &Number)| a.lead.trim() == b.lead.trim();
    let same_words = olds.len() == news.len()
        && old_end.trim_end() == new_end.trim_end()
        && olds.iter().zip(&news).all(same_words);
    let (mut found, mut name) = (Vec::new(), "");
    for (index, (a, b)) in olds.iter().zip(&news).enumerate() {
        let lead = a.lead.trim_matches(|c: char| !c.is_alphanumeric());
        if !lead.is_empty() {
            name = lead;
        }
        if a.text != b.text && olds.len() == news.len() {
            let after = match name {
                "" => String::new(),
                _ => format!("after `{}`", shortened(name, 40)),
            };
            let which =
                if olds.len() > 1 { format!("number {}", index + 1) } else { String::new() };
            found.push(Difference::number(place(&[row, &which, &after]), a.text, b.text, around));
        }
    }
    if !same_words || found.is_empty() {
        found.retain(|moved| moved.size.class == Class::Real);
        found.insert(0, Difference::text(row.into(), Some(old), Some(new)));
    }
    found
}
