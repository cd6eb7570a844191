//! Mistakes in a cell stop it with a message.

use docbuild::figure::prelude::*;

#[test]
#[should_panic(expected = "unequal length: 3 values of x, but 2 of y")]
fn unequal_lengths() {
    let _ = figure("").line("a", 0..3, [1.0, 2.0]);
}

#[test]
#[should_panic(expected = "must be finite")]
fn a_range_of_nan() {
    let _ = figure("").x_range(0, f64::NAN);
}

#[test]
#[should_panic(expected = "a log axis needs a range above zero")]
fn a_log_axis_from_zero() {
    let _ = figure("").y_range(0, 1).log_y();
}

#[test]
#[should_panic(expected = "at most 24 panels")]
fn endless_panels() {
    let _ = panels("", std::iter::repeat(figure("")));
}

#[test]
#[should_panic(expected = "cannot share a panel")]
fn a_flat_line_on_a_surface() {
    let _ = figure("").surface("", 0.0..=1.0, 0.0..=1.0, |x, y| x * y).line("", [0], [0]);
}

#[test]
#[should_panic(expected = "`.levels` goes straight after the `.contour(…)`")]
fn levels_twice() {
    let _ = figure("").contour("", 0.0..=1.0, 0.0..=1.0, |x, y| x * y).levels([1]).levels([2]);
}
