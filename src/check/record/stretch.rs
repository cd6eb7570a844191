//! What moved between the rows that the record keeps of a long part.

use super::difference::{Difference, place};
use super::entry::{Block, Part};
use super::numbers::{self, brief};
use super::peak::Peak;
use super::rows::{Layout, Rows, extent, point};
use super::size::{Class, ROUNDING, Size, Surroundings, noise_beside};
use super::sums::{ColumnSums, Stretch, Sums, weight};

/// `surroundings` has one for each column.
pub(super) fn differences(
    old: &Part,
    rows: &Rows,
    surroundings: &[Surroundings],
) -> Vec<Difference> {
    let mut found = Vec::new();
    for block in &old.blocks {
        let Some(mut now) = rows.stretch(block.range()) else { break };
        // The moves of kept rows are known, so they are taken back, and what is left is hidden.
        restore(&mut now, block.start, old.kept(block.range()));
        if now.digest() != block.digest {
            found.push(Hidden { old, block, rows, now, surroundings }.difference());
        }
    }
    for class in [Class::Unknown, Class::MaybeNoise, Class::Rounding] {
        let is_vague = |one: &mut Difference| one.size.class == class && one.estimate.is_none();
        let alike = found.extract_if(.., is_vague).collect();
        found.extend(merged(alike, rows));
    }
    found
}

fn restore<'a>(now: &mut Stretch<'a>, start: usize, kept: &'a [(usize, String)]) {
    for (index, row) in kept {
        match now {
            Stretch::Text(rows) => rows[index - start] = row,
            Stretch::Points(columns) => {
                columns.iter_mut().zip(point(row)).for_each(|(all, x)| all[index - start] = x)
            }
        }
    }
}

/// Stretches of which the same little is known, as one difference.
fn merged(alike: Vec<Difference>, rows: &Rows) -> Option<Difference> {
    let ranges: Vec<_> = alike.iter().flat_map(|found| found.rows.clone()).collect();
    let mut all = alike.into_iter().max_by_key(|found| found.size)?;
    if let [first, .., last] = &ranges[..] {
        let among = rows.place_of_stretch(first.start..last.end);
        all.place = format!("{} stretches {among}", ranges.len());
    }
    all.rows = ranges;
    Some(all)
}

/// A stretch that differs in rows that the record does not keep.
struct Hidden<'a> {
    old: &'a Part,
    block: &'a Block,
    rows: &'a Rows<'a>,
    now: Stretch<'a>,
    surroundings: &'a [Surroundings],
}

impl Hidden<'_> {
    fn difference(&self) -> Difference {
        let columns = self.now.columns();
        let sums = Sums::parse(&self.block.sums).filter(|sums| sums.columns.len() == columns.len());
        let Some(sums) = sums else { return self.by_extremes(&columns) };
        let by_sums = |(index, old)| self.by_sums(index, &columns[index], old);
        let moves = sums.columns.iter().copied().enumerate().filter_map(by_sums);
        let largest = moves.max_by_key(|found| found.size);
        let same_shape = sums.shape == self.now.shape();
        match largest {
            Some(found) if same_shape => found,
            Some(found) if found.size.class == Class::Real && !found.size.is_slight() => found,
            _ if same_shape => self.somewhere("moved by rounding", Size::default()),
            _ if matches!(self.now, Stretch::Points(_)) => {
                self.somewhere("a NaN or an infinity came or went", Size::NOT_FINITE)
            }
            _ => self.somewhere("words, a whole number or a NaN changed", Size::TEXT),
        }
    }

    /// None if the sums of this column moved by no more than rounding.
    fn by_sums(&self, column: usize, values: &[f64], old: ColumnSums) -> Option<Difference> {
        let (new, around) = (ColumnSums::of(values, old.logs.is_some()), self.surroundings[column]);
        let (net, weighted) = (new.plain - old.plain, new.weighted - old.weighted);
        if !net.is_finite() || !weighted.is_finite() {
            let size = Size::new(Class::Unknown, 0.0);
            return Some(self.somewhere("numbers too large to add up have moved", size));
        }
        let count = values.len().max(1) as f64;
        let mass: f64 = values.iter().filter(|x| x.is_finite()).map(|x| x.abs()).sum();
        let (each, share) = if around.single { (1e-6, 1e-9) } else { (ROUNDING, 1e-14) };
        let largest = numbers::scale(values.iter().copied());
        // Noise is seldom at its worst, and all of one sign, throughout a stretch.
        let noise = if around.linear { noise_beside(around.scale, false) } else { 0.0 };
        let rounding = each * largest + share * (mass + net.abs()) + noise * (1.0 + count / 16.0);
        if net.abs().max(weighted.abs()) <= rounding {
            // Each logarithm is about 1,000, and is rounded in its turn.
            let logs = (new.logs? - old.logs?).abs() / count;
            let remark = "numbers far smaller than their neighbours moved, by an unknown amount";
            let size = Size::new(Class::Unknown, logs);
            return (logs > ROUNDING).then(|| self.somewhere(remark, size));
        }

        // The closest fit first, since in a long stretch several weights fit a loose one.
        for error in [4.0 * f64::EPSILON * (mass + net.abs()), rounding] {
            let fits = |index: &usize| (weight(*index) * net - weighted).abs() <= error;
            let by_chance = 4.0 * count * error / net.abs();
            if let [index] = Vec::from_iter((0..values.len()).filter(fits).take(2))[..]
                && by_chance < 0.01
            {
                return Some(self.one_move(column, index, values[index], net, error));
            }
        }
        let (beyond, at_most) = self.bounds(column, values).unzip();
        let peak = Peak::of(net, weighted, values.len(), self.largest_kept_move(column));
        let at_least = peak.at_least.max(beyond.unwrap_or(0.0));
        let likely = peak.likely.min(at_most.unwrap_or(f64::INFINITY)).max(at_least);
        let subject = match self.rows {
            Rows::Points(data, _) => format!("values of {}", data.column_names[column]),
            Rows::Text(..) => "numbers".into(),
        };
        let net = if net.abs() <= rounding { 0.0 } else { net };
        let remark = format!("{subject} moved, and their sum by {}", brief(net, 3));
        let mut size = Size::of_move(likely, self.base(column, largest), around.single);
        // Rounding of every number, all one way, could add up to this much.
        if at_least <= each * largest {
            size = size.doubted();
        }
        let mut found = self.somewhere(&remark, size).bounded(Some(at_least), at_most);
        found.ranked_as = Some(likely);
        Some(found)
    }

    /// Among the kept rows of this stretch and the two beside it.
    fn largest_kept_move(&self, column: usize) -> f64 {
        let (start, end) = (self.block.start, self.block.end);
        let nearby = start.saturating_sub(end - start)..end + (end - start);
        let values = |row: &str| match self.rows {
            Rows::Points(..) => Vec::from_iter(point(row).nth(column)),
            Rows::Text(..) => numbers::split(row).0.iter().map(|number| number.value()).collect(),
        };
        let moves = self.old.kept(nearby).iter().flat_map(|(index, then)| {
            let now = self.rows.get(*index).unwrap_or_default();
            values(then).into_iter().zip(values(&now)).map(|(old, new)| new - old)
        });
        numbers::scale(moves)
    }

    fn one_move(&self, column: usize, index: usize, new: f64, net: f64, error: f64) -> Difference {
        let old = if new.is_finite() { new - net } else { -net };
        let (row, place) = self.locate(column, index);
        let mut found = Difference::estimate(place, old, new, error, self.surroundings[column]);
        // The sums moved by more than rounding, whatever the estimate's last digits are.
        if found.size.is_rounding() {
            let single = self.surroundings[column].single;
            found.size = Size::of_move(net.abs(), self.base(column, old.abs()), single);
        }
        found.rows.push(row..row + 1);
        found.estimate = Some((column, old));
        found
    }

    /// The row of a column's number, and its place in words.
    fn locate(&self, column: usize, mut index: usize) -> (usize, String) {
        let start = self.block.start;
        let Stretch::Text(rows) = &self.now else {
            return (start + index, self.rows.place_of_cell(start + index, column));
        };
        for (row, text) in (start..).zip(rows) {
            let numbers = numbers::split(text).0;
            if index >= numbers.len() {
                index -= numbers.len();
                continue;
            }
            if let Rows::Text(_, Layout::Table(_)) = self.rows {
                let bars = numbers[..=index].iter().map(|n| n.lead.matches(" | ").count());
                return (row, self.rows.place_of_cell(row, bars.sum()));
            }
            let which =
                if numbers.len() > 1 { format!("number {}", index + 1) } else { String::new() };
            return (row, place(&[&self.rows.place_of_row(row), &which]));
        }
        (start, String::new())
    }

    /// Format 1 has no sums, and so cannot show that a move is only rounding.
    fn by_extremes(&self, columns: &[Vec<f64>]) -> Difference {
        let (last, remark) = (columns.len() - 1, "moved between the rows that the record keeps");
        let Some((at_least, at_most)) = self.bounds(last, &columns[last]) else {
            let remark = format!("{remark}, by an unknown amount");
            return self.somewhere(&remark, Size::new(Class::Unknown, 0.0));
        };
        let base = self.base(last, numbers::scale(columns[last].iter().copied()));
        if at_least > base * ROUNDING {
            let mut size = Size::of_move(at_least, base, false);
            // A slight lower bound does not show that the move is slight.
            if size.is_slight() {
                size.class = Class::Unknown;
            }
            return self.somewhere(remark, size).bounded(Some(at_least), Some(at_most));
        }
        self.somewhere(remark, Size::new(Class::Unknown, at_most)).bounded(None, Some(at_most))
    }

    /// The least and the most that the largest move can be, if the kept rows hold the extremes.
    fn bounds(&self, column: usize, values: &[f64]) -> Option<(f64, f64)> {
        let Rows::Points(data, _) = self.rows else { return None };
        if data.is_grid || column + 1 != data.columns.len() {
            return None;
        }
        let kept = self.old.kept(self.block.range()).iter();
        let kept: Vec<_> = kept.filter_map(|(_, row)| point(row).nth(column)).collect();
        let ((old_low, old_high), (low, high)) = (extent(&kept), extent(values));
        let at_least = (high - old_high).max(old_low - low).max(0.0);
        let at_most = (high - old_low).max(old_high - low);
        (at_most.is_finite() && at_most > 0.0).then_some((at_least, at_most))
    }

    /// What a move in this column is a share of.
    fn base(&self, column: usize, largest_here: f64) -> f64 {
        let Surroundings { scale, linear, .. } = self.surroundings[column];
        if linear && scale > 0.0 { scale } else { largest_here }
    }

    fn somewhere(&self, remark: &str, size: Size) -> Difference {
        let place = self.rows.place_of_stretch(self.block.range());
        let mut found = Difference::remark(place, remark, size).bounded(None, None);
        found.rows.push(self.block.range());
        found
    }
}
