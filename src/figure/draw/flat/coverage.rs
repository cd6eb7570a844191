//! The pixels that a shape covers: the last resort for one too tangled to draw point by point.

use crate::figure::scene::geometry::{Point, Rect, between};

pub struct Coverage {
    frame: Rect,
    /// For each pixel of each column, the row below the longest span that starts there.
    reach: Vec<Vec<u16>>,
}

impl Coverage {
    pub fn new(frame: Rect) -> Self {
        let column = vec![0; frame.height() as usize + 1];
        Coverage { frame, reach: vec![column; frame.width().ceil().max(1.0) as usize] }
    }

    /// Covers a segment that lies inside the frame.
    pub fn add_segment(&mut self, a: Point, b: Point) {
        let ([left, from], [right, to]) = if a[0] <= b[0] { (a, b) } else { (b, a) };
        let slope = (to - from) / (right - left);
        let last = self.column(right);
        let mut entry = from;
        for column in self.column(left)..last {
            let exit = from + slope * (self.frame.left + (column + 1) as f64 - left);
            self.add_span(column, entry, exit);
            entry = exit;
        }
        self.add_span(last, entry, to);
    }

    /// Covers a stretch of a band, given as x and the heights of its two edges at each end.
    pub fn add_strip(&mut self, a: [f64; 3], b: [f64; 3]) {
        let (a, b) = if a[0] <= b[0] { (a, b) } else { (b, a) };
        if b[0] < self.frame.left || a[0] > self.frame.right {
            return;
        }
        let (first, last) = (self.column(a[0]), self.column(b[0]));
        for column in first..=last {
            let share = (self.frame.left + column as f64 + 0.5 - a[0]) / (b[0] - a[0]);
            let [_, low, high] = between(a, b, share.clamp(0.0, 1.0));
            // The ends count in full, so that a spike within one column survives.
            if column == first {
                self.add_visible_span(column, a[1], a[2]);
            }
            if column == last {
                self.add_visible_span(column, b[1], b[2]);
            }
            self.add_visible_span(column, low, high);
        }
    }

    fn add_visible_span(&mut self, column: usize, from: f64, to: f64) {
        if from.max(to) >= self.frame.top && from.min(to) <= self.frame.bottom {
            self.add_span(column, from, to);
        }
    }

    fn column(&self, x: f64) -> usize {
        ((x - self.frame.left) as usize).min(self.reach.len() - 1)
    }

    fn add_span(&mut self, column: usize, from: f64, to: f64) {
        let reach = &mut self.reach[column];
        let row = |y: f64| ((y - self.frame.top) as u16).min(reach.len() as u16 - 1);
        let (from, to) = (row(from), row(to));
        let start = &mut reach[usize::from(from.min(to))];
        *start = (*start).max(from.max(to) + 1);
    }

    /// What is covered, column by column. The narrowest gaps close until about `budget` blocks do.
    pub fn blocks(&self, budget: usize) -> Vec<Rect> {
        let mut gap = 0;
        loop {
            let blocks = self.blocks_closing(gap);
            if blocks.len() <= budget.max(self.reach.len()) {
                return blocks;
            }
            gap += 1 + gap / 4;
        }
    }

    fn blocks_closing(&self, gap: usize) -> Vec<Rect> {
        let mut blocks = Vec::new();
        for (column, reach) in self.reach.iter().enumerate() {
            let mut spans: Vec<(usize, usize)> = Vec::new();
            for (start, &end) in reach.iter().enumerate().filter(|(_, end)| **end > 0) {
                match spans.last_mut() {
                    Some(last) if start <= last.1 + gap => last.1 = last.1.max(end.into()),
                    _ => spans.push((start, end.into())),
                }
            }
            blocks.extend(spans.into_iter().map(|(start, end)| {
                let corner = [self.frame.left + column as f64, self.frame.top + start as f64];
                Rect::new(corner, 1.0, (end - start) as f64)
            }));
        }
        blocks
    }
}
