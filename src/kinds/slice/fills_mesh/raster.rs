//! Square cells over the plate: which are in a section, and how much material each holds.

use std::f64::consts::FRAC_PI_8;

use crate::toolpath::planar::{Bounds, Point, Segment, sides};

/// Empty cells around a window, so that every cell that matters has all its neighbours.
const MARGIN: i64 = 2;

/// The cells whose middle is in a section, as runs: the row, the first column, the one after the last.
pub type Runs = Vec<[i64; 3]>;

pub fn runs(contours: &[Vec<Point>], cell_mm: f64) -> Runs {
    let first_from = |mm: f64| (mm / cell_mm).ceil() as i64;
    let mut crossings = Vec::new();
    for Segment { from, to } in contours.iter().flat_map(|it| sides(it)) {
        for row in first_from(from.y.min(to.y))..first_from(from.y.max(to.y)) {
            let share = (row as f64 * cell_mm - from.y) / (to.y - from.y);
            crossings.push([row, first_from(from.x + (to.x - from.x) * share)]);
        }
    }
    crossings.sort_unstable();
    let pairs = crossings.as_chunks().0.iter();
    pairs
        .map(|&[[row, from], [_, to]]| [row, from, to])
        .collect()
}

fn span(values: impl Iterator<Item = f64>) -> [f64; 2] {
    let none = [f64::INFINITY, f64::NEG_INFINITY];
    values.fold(none, |[least, most], it| [least.min(it), most.max(it)])
}

/// A rectangle of cells. Values for them are kept in rows, in plain vectors.
#[derive(Debug, Clone, Copy)]
pub struct Window {
    pub cell_mm: f64,
    first: [i64; 2],
    size: [usize; 2],
}

impl Window {
    pub fn around(bounds: Bounds, cell_mm: f64) -> Self {
        let [min, max] =
            [bounds.min, bounds.max].map(|it| [it.x, it.y].map(|mm| (mm / cell_mm).round() as i64));
        let size = [0, 1].map(|axis| (max[axis] - min[axis] + 2 * MARGIN + 1) as usize);
        Self {
            cell_mm,
            first: min.map(|it| it - MARGIN),
            size,
        }
    }

    fn count(&self) -> usize {
        self.size[0] * self.size[1]
    }

    pub fn middle(&self, cell: usize) -> Point {
        let [x, y] = [cell % self.size[0], cell / self.size[0]];
        Point::new(
            (self.first[0] + x as i64) as f64,
            (self.first[1] + y as i64) as f64,
        ) * self.cell_mm
    }

    pub fn cell_at(&self, point: Point) -> Option<usize> {
        let [x, y] = [0, 1]
            .map(|axis| ((point[axis] / self.cell_mm).round() as i64 - self.first[axis]) as usize);
        (x < self.size[0] && y < self.size[1]).then(|| y * self.size[0] + x)
    }

    /// The cells that are in every one of `sections`.
    pub fn within<'a>(&self, sections: impl Iterator<Item = &'a Runs>) -> Vec<bool> {
        let [width, height] = self.size;
        let (mut changes, mut wanted) = (vec![0_i32; self.count() + 1], 0);
        for runs in sections {
            wanted += 1;
            for &[row, from, to] in runs {
                let row = (row - self.first[1]) as usize;
                let [from, to] =
                    [from, to].map(|it| (it - self.first[0]).clamp(0, width as i64) as usize);
                if row < height {
                    changes[row * width + from] += 1;
                    changes[row * width + to] -= 1;
                }
            }
        }
        let mut count = 0;
        let cells = changes[..self.count()].iter().map(|change| {
            count += change;
            count == wanted
        });
        cells.collect()
    }

    /// The share of each cell that lines of these widths cover. A piece of line is spread over the
    /// four cells around it, so that evenly spaced lines give an even share.
    pub fn cover(&self, lines: impl Iterator<Item = (Segment, f64)>) -> Vec<f64> {
        let (mut shares, [width, height]) = (vec![0.0; self.count()], self.size);
        let origin = self.middle(0);
        let longest = 4.0 * (width + height) as f64;
        for (line, line_width) in lines {
            let (from, along) = (
                (line.from - origin) / self.cell_mm,
                line.along() / self.cell_mm,
            );
            let pieces = (2.0 * along.norm()).ceil().clamp(1.0, longest);
            let share = along.norm() / pieces * line_width / self.cell_mm;
            for piece in 0..pieces as usize {
                let at = from + along * ((piece as f64 + 0.5) / pieces);
                let (x, y) = (at.x as usize, at.y as usize);
                if at.min() >= 0.0 && x < width - 1 && y < height - 1 {
                    let (right, up, cell) = (at.x - x as f64, at.y - y as f64, y * width + x);
                    for (cell, share) in [(cell, share * (1.0 - up)), (cell + width, share * up)] {
                        shares[cell] += share * (1.0 - right);
                        shares[cell + 1] += share * right;
                    }
                }
            }
        }
        shares
    }

    /// The mean of each cell and its eight neighbours.
    pub fn blurred(&self, values: &[f64]) -> Vec<f64> {
        let mean = |values: &[f64], step: usize| {
            let threes = values.iter().zip(&values[step..]).zip(&values[2 * step..]);
            let mut means = vec![0.0; step];
            means.extend(threes.map(|((a, b), c)| (a + b + c) / 3.0));
            means.resize(values.len(), 0.0);
            means
        };
        mean(&mean(values, 1), self.size[0])
    }

    /// For each cell that `is_in`, how many king's moves it is from one that is not; else 0.
    pub fn depths(&self, is_in: impl Fn(usize) -> bool) -> Vec<u8> {
        let mut depths =
            Vec::from_iter((0..self.count()).map(|cell| u8::MAX * u8::from(is_in(cell))));
        let width = self.size[0];
        // Down the rows and along each, then the same from the far corner.
        for _ in 0..2 {
            for start in (width..self.count()).step_by(width) {
                let (before, row) = depths[start - width..start + width].split_at_mut(width);
                for (depth, three) in row[1..].iter_mut().zip(before.windows(3)) {
                    *depth = (*depth).min(three[0].min(three[1]).min(three[2]).saturating_add(1));
                }
                let mut last = u8::MAX;
                for depth in row {
                    last = last.saturating_add(1).min(*depth);
                    *depth = last;
                }
            }
            depths.reverse();
        }
        depths
    }

    /// In cells, the least and the most that `patch` measures across, of eight directions.
    pub fn widths(&self, patch: &[usize]) -> [f64; 2] {
        let width = |step: u8| {
            let (sin, cos) = (f64::from(step) * FRAC_PI_8).sin_cos();
            let middles = patch.iter().map(|it| self.middle(*it));
            span(middles.map(|it| it.x * cos + it.y * sin))
        };
        let widths = (0..8).map(width);
        span(widths.map(|[from, to]| (to - from) / self.cell_mm + 1.0))
    }

    /// The groups of cells of `mask` that hang together. None may be on the window's edge.
    pub fn patches(&self, mut mask: Vec<bool>) -> Vec<Vec<usize>> {
        let (mut patches, width) = (Vec::new(), self.size[0]);
        for seed in 0..mask.len() {
            if !std::mem::take(&mut mask[seed]) {
                continue;
            }
            let (mut patch, mut done) = (vec![seed], 0);
            while let Some(&cell) = patch.get(done) {
                done += 1;
                let neighbours = [cell - 1, cell + 1, cell - width, cell + width];
                patch.extend(
                    neighbours
                        .into_iter()
                        .filter(|it| std::mem::take(&mut mask[*it])),
                );
            }
            patches.push(patch);
        }
        patches
    }
}
