//! How far apart two numbers are, to the last bit.

use crate::cell::assert::distance;
use crate::number::Scalar;
use crate::number::format::thousands;

/// How many floats lie between the two, counting `-0.0` and `0.0` as neighbours; for integers,
/// their difference. Every NaN is at 0 from every other, and at no distance from any number.
pub fn ulps(a: Scalar, b: Scalar) -> Option<u128> {
    use Scalar::{Integer, Single};
    let (x, y) = (a.to_f64(), b.to_f64());
    if x.is_nan() || y.is_nan() {
        return (x.is_nan() && y.is_nan()).then_some(0);
    }
    let rank = |magnitude: u64, negative| {
        if negative { -1 - i128::from(magnitude) } else { magnitude.into() }
    };
    let single = |x: f64| rank((x as f32).abs().to_bits().into(), x.is_sign_negative());
    let double = |x: f64| rank(x.abs().to_bits(), x.is_sign_negative());
    Some(match (a, b) {
        (Integer(a), Integer(b)) => a.abs_diff(b),
        (Single(_), Single(_)) => single(x).abs_diff(single(y)),
        // An integer that no float holds equals none.
        (Integer(n), _) | (_, Integer(n)) => {
            double(x).abs_diff(double(y)).max((n as f64 as i128 != n).into())
        }
        _ => double(x).abs_diff(double(y)),
    })
}

/// "1 ULP apart, relative 1.1e-16".
pub fn describe(old: Scalar, new: Scalar) -> String {
    let relative = distance(old, new) / old.to_f64().abs();
    let relative =
        if relative.is_finite() { format!(", relative {relative:.1e}") } else { String::new() };
    match (ulps(old, new), old, new) {
        (None, ..) => "one is NaN".into(),
        (Some(n), Scalar::Integer(_), Scalar::Integer(_)) => {
            format!("{} apart{relative}", thousands(n.min(i128::MAX as u128)))
        }
        (Some(1), ..) => format!("1 ULP apart{relative}"),
        (Some(n), ..) => format!("{} ULPs apart{relative}", thousands(n)),
    }
}

/// A number as Rust or Python prints it.
pub fn parse(text: &str, single: bool) -> Option<Scalar> {
    match text.parse() {
        Ok(integer) => Some(Scalar::Integer(integer)),
        Err(_) if single => text.parse().ok().map(Scalar::Single),
        Err(_) => text.parse().ok().map(Scalar::Double),
    }
}
