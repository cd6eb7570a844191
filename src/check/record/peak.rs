//! The largest of several moves in a stretch, from how its two sums moved.

use super::sums::weight;

pub(super) struct Peak {
    pub at_least: f64,
    /// Good for ranking only: it can be out by a factor of ten or more.
    pub likely: f64,
}

impl Peak {
    /// `net` and `weighted` are the moves of the sums of `count` numbers. `seen` is the largest
    /// move of a kept row nearby.
    pub fn of(net: f64, weighted: f64, count: usize, seen: f64) -> Peak {
        let weights = Vec::from_iter((0..count.max(1)).map(weight));
        let count = weights.len() as f64;
        let mean = weights.iter().sum::<f64>() / count;
        let offsets = || weights.iter().map(|weight| (weight - mean).abs());
        // A move that all the numbers share drops out of this.
        let uneven = (weighted - mean * net).abs();
        let net = net.abs();
        if count < 2.0 {
            return Peak { at_least: net, likely: net };
        }
        let at_least = (net / count).max(uneven / offsets().sum::<f64>());

        // The weights are as if random, so this estimates the root of the summed squares of moves.
        let norm = uneven / (offsets().map(|offset| offset * offset).sum::<f64>() / count).sqrt();
        // Equal moves are `norm² / net` each. That can come out near 0 by chance, so the guess is
        // no less than the geometric mean of one move and a move shared by all.
        let narrow = (norm * (norm / net).min(1.0)).min(net.max(norm)).max(net / count.sqrt());
        // A broad move shows in the kept rows, which then measure it better, and should lead.
        let likely = if 2.0 * seen >= at_least { narrow.min(seen / 2.0) } else { narrow };
        Peak { at_least, likely: likely.max(at_least) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::ops::Range;

    const COUNT: usize = 3125;

    fn of_moves(rows: Range<usize>, each: f64, seen: f64) -> Peak {
        let weighted = rows.clone().map(|row| weight(row) * each).sum();
        Peak::of(each * rows.len() as f64, weighted, COUNT, seen)
    }

    #[test]
    fn a_narrow_move_is_not_spread_over_its_stretch() {
        for width in [2, 5, 30, 300] {
            for start in (0..COUNT - width).step_by(97) {
                let Peak { at_least, likely } = of_moves(start..start + width, 0.3, 0.0);
                assert!(at_least <= 0.3 && (0.01..6.0).contains(&likely), "{width}: {likely}");
            }
        }
    }

    #[test]
    fn a_broad_move_is_not_taken_for_a_spike() {
        let likely = of_moves(0..COUNT, 1e-4, 1e-4).likely;
        assert!((likely - 1e-4).abs() < 1e-9, "{likely}");
    }
}
