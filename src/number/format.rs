//! Ways to write a number in prose and in tables.

use super::{Number, Scalar};
use std::fmt;

/// A number written for readers. Its `Debug` text, which the record keeps, is the exact number.
#[derive(Clone)]
pub struct Formatted {
    exact: Scalar,
    text: String,
}

/// `22962` as `22,962`. A float is rounded to a whole number.
pub fn thousands(number: impl Number) -> Formatted {
    Formatted::new(number.scalar(), ",.0")
}

/// `0.000107` with one decimal as `1.1 × 10⁻⁴`.
pub fn scientific(number: impl Number, decimals: usize) -> Formatted {
    Formatted::new(number.scalar(), &format!(".{decimals}e"))
}

/// `3.14159` with two decimals as `3.14`.
pub fn fixed(number: impl Number, decimals: usize) -> Formatted {
    Formatted::new(number.scalar(), &format!(".{decimals}"))
}

impl Formatted {
    fn new(exact: Scalar, format: &str) -> Self {
        let format = Format::parse(format).expect("a valid format");
        Formatted { exact, text: format.apply(exact) }
    }
}

impl fmt::Display for Formatted {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl fmt::Debug for Formatted {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.exact)
    }
}

/// A number format, spelt `[,][.DECIMALS][e]`.
#[derive(Clone, Copy)]
pub(crate) struct Format {
    grouped: bool,
    decimals: Option<usize>,
    scientific: bool,
}

impl Format {
    pub(crate) fn parse(spec: &str) -> Option<Self> {
        let rest = spec.strip_prefix(',').unwrap_or(spec);
        let rest = rest.strip_suffix('e').unwrap_or(rest);
        let decimals = match rest {
            "" => None,
            _ => Some(rest.strip_prefix('.')?.parse::<u16>().ok()?.into()),
        };
        Some(Format { grouped: spec.starts_with(','), decimals, scientific: spec.ends_with('e') })
    }

    pub(crate) fn apply(self, number: Scalar) -> String {
        let x = number.to_f64();
        let text = match (self.decimals, self.scientific, number) {
            (Some(decimals), true, _) => format!("{x:.decimals$e}"),
            (None, true, _) => format!("{x:e}"),
            (None, false, _) | (Some(0), false, Scalar::Integer(_)) => number.to_string(),
            (Some(decimals), false, _) => format!("{x:.decimals$}"),
        };
        match text.split_once('e') {
            Some((mantissa, exponent)) => format!("{mantissa} × 10{}", superscript(exponent)),
            None if self.grouped => group_digits(&text),
            None => text,
        }
    }
}

/// The characters of an exponent, plain and raised.
pub const SUPERSCRIPTS: [(char, char); 11] = [
    ('-', '⁻'),
    ('0', '⁰'),
    ('1', '¹'),
    ('2', '²'),
    ('3', '³'),
    ('4', '⁴'),
    ('5', '⁵'),
    ('6', '⁶'),
    ('7', '⁷'),
    ('8', '⁸'),
    ('9', '⁹'),
];

fn superscript(exponent: &str) -> String {
    let raise = |c| SUPERSCRIPTS.iter().find(|(plain, _)| *plain == c).map_or(c, |pair| pair.1);
    exponent.chars().map(raise).collect()
}

fn group_digits(number: &str) -> String {
    let mut text = number.to_string();
    let first_digit = usize::from(number.starts_with('-'));
    let mut end = number.find('.').unwrap_or(number.len());
    while end > first_digit + 3 {
        end -= 3;
        text.insert(end, ',');
    }
    text
}
