//! Pairs two stretches by likeness: an edit distance, within a band of diagonals.

use std::collections::VecDeque;

use super::sketch::Sketch;

/// Of an item that is added or lost.
pub const UNPAIRED: f64 = 1.0;
/// For each pair on a diagonal that the lengths do not call for, so that chance never leads there.
const DETOUR: f64 = 0.06;
const MIN_MARGIN: usize = 2;
const MAX_MARGIN: usize = 64;
/// A band this narrow costs little more than reading the items, and is always afforded.
const FREE_WIDTH: usize = 16;
const MAX_WIDTH: usize = 4096;
const SPARE_CELLS: usize = 30_000_000;

/// The work that all alignments of one comparison may spend on wide bands. Without it they are
/// still true, but may pair items that a reader would not.
pub struct Effort(usize);

impl Default for Effort {
    fn default() -> Self {
        Self(SPARE_CELLS)
    }
}

impl Effort {
    fn affords(&mut self, rows: usize, width: usize) -> bool {
        let left = self.0.checked_sub(rows * width);
        match left.filter(|_| width <= MAX_WIDTH) {
            _ if width <= FREE_WIDTH => true,
            Some(left) => {
                self.0 = left;
                true
            }
            None => false,
        }
    }
}

#[derive(Clone, Copy)]
enum Way {
    Pair,
    SkipShort,
    SkipLong,
}

/// Two stretches, each as its length and the sketch of an item.
pub struct Stretches<'a> {
    pub short: (usize, &'a dyn Fn(usize) -> Sketch),
    pub long: (usize, &'a dyn Fn(usize) -> Sketch),
}

impl Stretches<'_> {
    /// Calls `pair` with an item of the short one and its partner.
    pub fn pair(&self, effort: &mut Effort, pair: impl FnMut(usize, usize)) {
        let (rows, excess) = (self.short.0, self.long.0 - self.short.0);
        let wide = (SPARE_CELLS / 30 / rows.max(1)).clamp(MIN_MARGIN, MAX_MARGIN);
        let mut margins = [wide, MIN_MARGIN].into_iter().map(|it| it.min(rows));
        match margins.find(|margin| effort.affords(rows, excess + 2 * margin + 1)) {
            Some(margin) => self.in_band(margin, pair),
            None => self.around_one_gap(pair),
        }
    }

    /// The cell `(row, lane)` stands before the short one's item `row`, and the long one's item
    /// `row + lane - margin`.
    fn in_band(&self, margin: usize, mut pair: impl FnMut(usize, usize)) {
        let ((rows, short), (columns, long)) = (self.short, self.long);
        let last = margin + columns - rows;
        let width = last + margin + 1;
        let mut ways = vec![Way::SkipLong; (rows + 1) * width];
        let first = |lane: usize| lane.checked_sub(margin).map(|it| it as f64 * UNPAIRED);
        let mut costs = Vec::from_iter((0..width).map(|it| first(it).unwrap_or(f64::INFINITY)));
        let (mut window, mut start) = (VecDeque::new(), 0);
        for row in 1..=rows {
            if row > margin + 1 {
                window.pop_front();
                start += 1;
            }
            window.extend((start + window.len()..columns.min(row + last)).map(long));
            let item = short(row - 1);
            for lane in 0..width {
                let partner = (row + lane).checked_sub(margin + 1 + start);
                let detour = f64::from(u8::from(lane < margin || lane > last)) * DETOUR;
                let paired = partner.and_then(|at| window.get(at));
                let paired = paired.map(|it| costs[lane] + item.distance(it) + detour);
                let mut best = (paired.unwrap_or(f64::INFINITY), Way::Pair);
                for (from, way) in [
                    (lane + 1, Way::SkipShort),
                    (lane.wrapping_sub(1), Way::SkipLong),
                ] {
                    if let Some(cost) = costs.get(from).filter(|it| *it + UNPAIRED < best.0) {
                        best = (cost + UNPAIRED, way);
                    }
                }
                (costs[lane], ways[row * width + lane]) = best;
            }
        }
        let (mut row, mut lane) = (rows, last);
        while row > 0 {
            match ways[row * width + lane] {
                Way::Pair => {
                    row -= 1;
                    pair(row, row + lane - margin);
                }
                Way::SkipShort => (row, lane) = (row - 1, lane + 1),
                Way::SkipLong => lane -= 1,
            }
        }
    }

    /// All that the long one has more is taken to be in one place.
    fn around_one_gap(&self, mut pair: impl FnMut(usize, usize)) {
        let ((rows, short), (columns, long)) = (self.short, self.long);
        let excess = columns - rows;
        let (mut cost, mut least, mut gap) = (0.0, 0.0, 0);
        for row in 0..rows {
            let item = short(row);
            cost += item.distance(&long(row)) - item.distance(&long(row + excess));
            if cost <= least {
                (least, gap) = (cost, row + 1);
            }
        }
        (0..rows).for_each(|row| pair(row, if row < gap { row } else { row + excess }));
    }
}
