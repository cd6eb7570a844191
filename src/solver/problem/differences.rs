//! Derivatives by central differences, `(f(x + h) - f(x - h)) / 2h`.

/// About the cube root of the machine epsilon, which balances truncation against rounding.
const RELATIVE_STEP: f64 = 6e-6;

type Function<'a> = dyn FnMut(&[f64], &mut [f64]) + 'a;

/// Writes the Jacobian of `function` row by row. The length of `out` tells how many rows there are.
pub fn jacobian(x: &[f64], out: &mut [f64], function: &mut Function) {
    let (n, rows) = (x.len(), out.len() / x.len());
    let (mut above, mut below) = (vec![0.0; rows], vec![0.0; rows]);
    let mut moved = x.to_vec();
    for column in 0..n {
        let step = RELATIVE_STEP * x[column].abs().max(1.0);
        let (high, low) = (x[column] + step, x[column] - step);
        for (coordinate, values) in [(high, &mut above), (low, &mut below)] {
            moved[column] = coordinate;
            values.fill(0.0);
            function(&moved, values);
        }
        moved[column] = x[column];
        for row in 0..rows {
            // `high - low` is the step as it was rounded, which `2 * step` is not.
            out[row * n + column] = (above[row] - below[row]) / (high - low);
        }
    }
}

pub fn gradient(x: &[f64], out: &mut [f64], f: &mut dyn FnMut(&[f64]) -> f64) {
    jacobian(x, out, &mut |x, value| value[0] = f(x));
}

/// The Jacobian of `gradient`, made symmetric.
pub fn hessian(x: &[f64], out: &mut [f64], gradient: &mut Function) {
    jacobian(x, out, gradient);
    let n = x.len();
    for i in 0..n {
        for j in 0..i {
            let mean = out[i * n + j].midpoint(out[j * n + i]);
            (out[i * n + j], out[j * n + i]) = (mean, mean);
        }
    }
}
