//! What the record keeps of a stretch of rows: a digest, which shows that something moved, and
//! sums, which show how far. All of it is part of the record's format.

use super::numbers;
use crate::disk::Digest;
use std::fmt;

/// Magnitudes further apart than this hide each other's moves in a sum.
const WIDE: f64 = 1e3;

/// How every NaN enters a digest.
const NAN: [u8; 8] = 0x7ff8_0000_0000_0000_u64.to_le_bytes();

pub(super) enum Stretch<'a> {
    Text(Vec<&'a str>),
    /// By columns.
    Points(Vec<Vec<f64>>),
}

pub(super) struct Sums {
    /// A digest of all that no rounding changes: words, whole numbers, NaNs and infinities.
    pub shape: String,
    pub columns: Vec<ColumnSums>,
}

#[derive(Clone, Copy)]
pub(super) struct ColumnSums {
    pub plain: f64,
    /// Each number has a weight of its own. So moves do not cancel here, and if just one number
    /// moved, the ratio of the two sums' moves is its weight.
    pub weighted: f64,
    /// The weighted sum of logarithms, where small numbers stand beside large ones and matter.
    pub logs: Option<f64>,
}

impl Stretch<'_> {
    /// Of every bit.
    pub fn digest(&self) -> String {
        let mut bytes = Vec::new();
        match self {
            Stretch::Text(rows) => {
                for row in rows {
                    bytes.extend(row.as_bytes());
                    bytes.push(0xff);
                }
            }
            Stretch::Points(columns) => {
                for column in columns {
                    let bytes_of = |x: f64| if x.is_nan() { NAN } else { x.to_le_bytes() };
                    let all: Vec<[u8; 8]> = column.iter().map(|x| bytes_of(*x)).collect();
                    bytes.extend_from_slice(all.as_flattened());
                }
            }
        }
        Digest::of_bytes(&bytes).to_string()
    }

    /// All the numbers of a text make one column.
    pub fn columns(&self) -> Vec<Vec<f64>> {
        match self {
            Stretch::Text(rows) => {
                let all = rows.iter().flat_map(|row| numbers::split(row).0);
                vec![all.map(|number| number.value()).collect()]
            }
            Stretch::Points(columns) => columns.clone(),
        }
    }

    pub fn shape(&self) -> String {
        let mut shape = String::new();
        match self {
            Stretch::Text(rows) => {
                for (numbers, rest) in rows.iter().map(|row| numbers::split(row)) {
                    for number in numbers {
                        let stays = number.is_integer() || !number.value().is_finite();
                        shape.extend([number.lead.trim(), if stays { number.text } else { "#" }]);
                    }
                    shape.extend([rest, "\n"]);
                }
            }
            Stretch::Points(columns) => {
                let all = columns.iter().flatten().enumerate();
                let odd = all.filter(|(_, x)| !x.is_finite());
                shape.extend(odd.map(|(index, x)| format!("{index} {x}\n")));
            }
        }
        match shape.as_str() {
            "" => "-".into(),
            _ => Digest::of_bytes(shape.as_bytes()).to_string()[..8].into(),
        }
    }

    pub fn sums(&self, is_linear: impl Fn(usize) -> bool) -> Sums {
        let sums = |(index, column): (usize, Vec<f64>)| {
            let magnitudes = column.iter().filter(|x| x.is_finite()).map(|x| x.abs());
            let least = magnitudes.fold(f64::INFINITY, f64::min);
            let is_wide = numbers::scale(column.iter().copied()) > least * WIDE;
            ColumnSums::of(&column, is_wide && !is_linear(index))
        };
        let columns = self.columns().into_iter().enumerate().map(sums).collect();
        Sums { shape: self.shape(), columns }
    }
}

impl ColumnSums {
    pub fn of(column: &[f64], with_logs: bool) -> Self {
        let finite = || column.iter().enumerate().filter(|(_, x)| x.is_finite());
        let logs = || total(finite().map(|(index, x)| weight(index) * signed_log(*x)));
        ColumnSums {
            plain: total(finite().map(|(_, x)| *x)),
            weighted: total(finite().map(|(index, x)| weight(index) * x)),
            logs: with_logs.then(logs),
        }
    }
}

/// From 1/2 to 1, with no pattern that data could follow: SplitMix64's output for `index`.
pub(super) fn weight(index: usize) -> f64 {
    let mut bits = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    f64::from_bits(0.5_f64.to_bits() | ((bits ^ (bits >> 31)) >> 12))
}

/// About 1023 + log₂|x|, with the sign of `x`, from its bits alone.
fn signed_log(x: f64) -> f64 {
    (x.abs().to_bits() as f64 / (1_u64 << 52) as f64).copysign(x)
}

/// Neumaier's compensated sum.
fn total(terms: impl Iterator<Item = f64>) -> f64 {
    let (mut sum, mut lost) = (0.0_f64, 0.0);
    for term in terms {
        let next = sum + term;
        lost += if sum.abs() >= term.abs() { (sum - next) + term } else { (term - next) + sum };
        sum = next;
    }
    sum + lost
}

impl Sums {
    pub fn parse(text: &str) -> Option<Sums> {
        let mut words = text.split_whitespace();
        let column = |word: &str| {
            let sums: Option<Vec<f64>> = word.split(',').map(|sum| sum.parse().ok()).collect();
            match sums?[..] {
                [plain, weighted] => Some(ColumnSums { plain, weighted, logs: None }),
                [plain, weighted, logs] => Some(ColumnSums { plain, weighted, logs: Some(logs) }),
                _ => None,
            }
        };
        Some(Sums {
            shape: words.next()?.into(),
            columns: words.map(column).collect::<Option<_>>()?,
        })
    }
}

impl fmt::Display for Sums {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.shape)?;
        for ColumnSums { plain, weighted, logs } in &self.columns {
            write!(f, " {plain:?},{weighted:?}")?;
            logs.iter().try_for_each(|logs| write!(f, ",{logs:?}"))?;
        }
        Ok(())
    }
}
