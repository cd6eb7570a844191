//! Numbers in words, for the text alternatives of marks.

use super::decimal::Decimal;
use crate::figure::scene::geometry::is_finite;

/// Where a line starts and ends.
pub fn course<const N: usize>(points: impl Iterator<Item = [f64; N]>) -> Option<String> {
    let mut points = points.filter(is_finite);
    let first = points.next()?;
    Some(format!("from {} to {}", point(&first), point(&points.last().unwrap_or(first))))
}

/// The least and the greatest of the finite values.
pub fn range(values: &[f64]) -> Option<String> {
    let finite = || values.iter().copied().filter(|value| value.is_finite());
    let [least, greatest] = [finite().reduce(f64::min)?, finite().reduce(f64::max)?].map(number);
    if least == greatest {
        return Some(format!("at {least}"));
    }
    Some(format!("from {least} to {greatest}"))
}

pub fn point(coordinates: &[f64]) -> String {
    format!("({})", coordinates.iter().map(|&value| number(value)).collect::<Vec<_>>().join(", "))
}

/// Counts in full, and anything else to three figures.
pub fn number(value: f64) -> String {
    if !value.is_finite() || (value.fract() == 0.0 && value.abs() < 1e9) {
        return (value + 0.0).to_string();
    }
    let rounded = Decimal::rounded(value, 3);
    if (1e-3..1e6).contains(&rounded.value().abs()) {
        rounded.value().to_string()
    } else if rounded.digits % 100 == 0 {
        format!("{}e{}", rounded.digits / 100, rounded.magnitude())
    } else {
        format!("{value:.2e}")
    }
}
