//! Square cells over a path. Quicker to build than a tree and far smaller, since it holds only
//! numbers, and a long slanted line is no burden to it.

use std::cell::OnceCell;
use std::ops::{ControlFlow, RangeInclusive};

use nalgebra::Point3;

use super::farthest::{Curve, Near};
use crate::toolpath::segment::{Bounds, Segment};

/// How many segments set the grid's extent, and the part at each edge that is left outside it, so
/// that one wild move cannot put all others into one cell.
const SAMPLES: usize = 512;
const OUTLIERS: usize = 100;
const MAX_CELLS: usize = 1 << 18;
/// Long lines get larger cells, rather than more entries than this or than two each.
const MAX_CROSSINGS: usize = 1 << 21;
/// How far along the path from a hint a better one is looked for. Travel lies between infill lines.
const NEIGHBOURS: usize = 4;
/// A cell may hold one path a million times over. So many are tried, and more where lines are long.
const MAX_TRIED: usize = 256;

/// Numbered places, some of which hold a segment. Neighbours in number tend to be so in space.
pub trait Path {
    fn places(&self) -> usize;

    fn segment(&self, number: usize) -> Option<Segment>;

    fn segments(&self) -> impl Iterator<Item = (usize, Segment)> {
        (0..self.places()).filter_map(|number| Some((number, self.segment(number)?)))
    }
}

pub struct Grid<P> {
    path: P,
    /// Hints answer many questions, and a path that has not changed is asked none.
    cells: OnceCell<Cells>,
}

struct Cells {
    frame: Frame,
    /// Where each cell's entries start, row by row, and where the last one's end.
    starts: Vec<u32>,
    /// Rising within a cell.
    entries: Vec<u32>,
    most_tried: usize,
}

/// The cells at its edges go on for ever.
struct Frame {
    /// The two along which the path is widest.
    axes: [usize; 2],
    origin: [f64; 2],
    size_mm: f64,
    per_mm: f64,
    counts: [usize; 2],
}

impl<P: Path> Grid<P> {
    pub fn new(path: P) -> Self {
        let cells = OnceCell::new();
        Self { path, cells }
    }

    fn cells(&self) -> &Cells {
        self.cells.get_or_init(|| Cells::of(&self.path))
    }

    /// Visits the segments that are within `reach_mm` of `point`, those from `first` on before the
    /// others, and some twice. In a crowd it leaves some out.
    pub fn near(
        &self,
        point: &Point3<f64>,
        reach_mm: f64,
        first: usize,
        mut visit: impl FnMut(usize, &Segment) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let cells = self.cells();
        let [x, y] = cells.frame.flat(point);
        for row in cells.frame.span(1, y, reach_mm) {
            for column in cells.frame.span(0, x, reach_mm) {
                let entries = cells.entries(row, column..=column);
                let (early, late) =
                    entries.split_at(entries.partition_point(|it| (*it as usize) < first));
                let most = cells.most_tried;
                for &number in late.iter().take(most).chain(early.iter().rev().take(most)) {
                    if let Some(segment) = self.path.segment(number as usize)
                        && segment.squared_distance_to(point) <= reach_mm * reach_mm
                    {
                        visit(number as usize, &segment)?;
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }
}

/// The nearest segment so far.
struct Best<'a, P> {
    path: &'a P,
    point: &'a Point3<f64>,
    squared: f64,
    near: Option<Near>,
}

impl<P: Path> Best<'_, P> {
    #[inline]
    fn offer(&mut self, number: usize) {
        if let Some(segment) = self.path.segment(number) {
            let squared = segment.squared_distance_to(self.point);
            if squared < self.squared {
                (self.squared, self.near) = (squared, Some(Near { number, segment }));
            }
        }
    }

    /// Offers a few of a crowd, and then those around the nearest of them. Gives the best so far.
    fn sample(&mut self, entries: &[u32]) -> f64 {
        let (stride, mut nearest) = (entries.len().isqrt(), 0..0);
        for place in (0..entries.len()).step_by(stride) {
            let before = self.squared;
            self.offer(entries[place] as usize);
            if self.squared < before {
                nearest = place.saturating_sub(stride)..entries.len().min(place + stride);
            }
        }
        entries[nearest]
            .iter()
            .for_each(|it| self.offer(*it as usize));
        self.squared
    }
}

impl<P: Path> Curve for Grid<P> {
    fn close_to(&self, point: &Point3<f64>, hint: Option<Near>, enough_mm: f64) -> Option<Near> {
        let mut best = Best {
            path: &self.path,
            point,
            squared: f64::INFINITY,
            near: None,
        };
        let enough = enough_mm * enough_mm;
        if let Some(Near { number, .. }) = hint {
            (number.saturating_sub(NEIGHBOURS)..=number + NEIGHBOURS).for_each(|it| best.offer(it));
            if best.squared <= enough {
                return best.near;
            }
        }
        let cells = self.cells();
        let (frame, [x, y]) = (&cells.frame, cells.frame.flat(point));
        let mut radius = 0.0;
        while !cells.entries.is_empty() && f64::is_finite(radius) {
            for row in frame.span(1, y, best.squared.sqrt().min(radius)) {
                let spare = best.squared.min(radius * radius) - frame.gap_to_row(y, row).powi(2);
                let entries = cells.entries(row, frame.span(0, x, spare.max(0.0).sqrt()));
                // A poor one would do too, but would soon have to be replaced.
                if entries.len() > MAX_TRIED && best.sample(entries) <= enough / 16.0 {
                    return best.near;
                }
                entries.iter().for_each(|it| best.offer(*it as usize));
                if best.squared <= enough {
                    return best.near;
                }
            }
            if best.squared <= radius * radius {
                break;
            }
            radius = (2.0 * radius).max(frame.size_mm);
        }
        best.near
    }
}

impl Cells {
    fn of(path: &impl Path) -> Self {
        let (frame, count) = Frame::over(path);
        let mut starts = vec![0u32; frame.counts[0] * frame.counts[1] + 2];
        for (_, segment) in path.segments() {
            frame.cross(&segment, |cell| starts[cell + 2] += 1);
        }
        for cell in 1..starts.len() {
            starts[cell] += starts[cell - 1];
        }
        let mut entries = vec![0; starts[starts.len() - 1] as usize];
        for (number, segment) in path.segments() {
            frame.cross(&segment, |cell| {
                entries[starts[cell + 1] as usize] = number as u32;
                starts[cell + 1] += 1;
            });
        }
        Self {
            most_tried: MAX_TRIED + 8 * entries.len() / count.max(1),
            frame,
            starts,
            entries,
        }
    }

    fn entries(&self, row: usize, columns: RangeInclusive<usize>) -> &[u32] {
        let start = |column: usize| self.starts[row * self.frame.counts[0] + column] as usize;
        &self.entries[start(*columns.start())..start(columns.end() + 1)]
    }
}

impl Frame {
    /// With about as many cells as there are segments, and that number.
    fn over(path: &impl Path) -> (Self, usize) {
        let stride = path.places().div_ceil(SAMPLES).max(1);
        let (mut count, mut ends, mut length_mm) = (0usize, Vec::new(), 0.0);
        for (_, segment) in path.segments() {
            if count % stride == 0 {
                ends.extend([segment.from, segment.to]);
            }
            (count, length_mm) = (count + 1, length_mm + segment.along().abs().sum());
        }
        let mut bounds = Bounds::<3>::of([Point3::origin()]);
        for axis in (0..3).filter(|_| count > 0) {
            let (low, high) = (
                ends.len() / OUTLIERS,
                ends.len() - 1 - ends.len() / OUTLIERS,
            );
            let mut rank = |place| {
                let order = |a: &Point3<f64>, b: &Point3<f64>| a[axis].total_cmp(&b[axis]);
                ends.select_nth_unstable_by(place, order).1[axis]
            };
            (bounds.min[axis], bounds.max[axis]) = (rank(low), rank(high));
        }
        let thinnest = bounds.size().imin();
        let axes = [(thinnest + 1) % 3, (thinnest + 2) % 3];
        let [width, height] = axes.map(|axis| bounds.size()[axis]);
        let cells = count.clamp(1, MAX_CELLS) as f64;
        let sizes = [
            (width * height / cells).sqrt(),
            width.max(height) / cells,
            (length_mm / MAX_CROSSINGS.max(2 * count) as f64).min(width.max(height)),
        ];
        let size_mm = sizes.into_iter().fold(1e-6, f64::max);
        let frame = Self {
            axes,
            origin: axes.map(|axis| bounds.min[axis]),
            size_mm,
            per_mm: 1.0 / size_mm,
            counts: [width, height].map(|mm| (mm / size_mm) as usize + 1),
        };
        (frame, count)
    }

    #[inline]
    fn flat(&self, point: &Point3<f64>) -> [f64; 2] {
        [0, 1].map(|axis| point[self.axes[axis]] - self.origin[axis])
    }

    #[inline]
    fn place(&self, axis: usize, mm: f64) -> usize {
        ((mm * self.per_mm) as u32 as usize).min(self.counts[axis] - 1)
    }

    #[inline]
    fn span(&self, axis: usize, mm: f64, reach_mm: f64) -> RangeInclusive<usize> {
        self.place(axis, mm - reach_mm)..=self.place(axis, mm + reach_mm)
    }

    fn gap_to_row(&self, y: f64, row: usize) -> f64 {
        match row.cmp(&self.place(1, y)) {
            std::cmp::Ordering::Less => y - (row + 1) as f64 * self.size_mm,
            std::cmp::Ordering::Equal => 0.0,
            std::cmp::Ordering::Greater => row as f64 * self.size_mm - y,
        }
    }

    /// Visits each cell that `segment` passes through.
    #[inline]
    fn cross(&self, segment: &Segment, mut visit: impl FnMut(usize)) {
        let (a, b) = (self.flat(&segment.from), self.flat(&segment.to));
        let (low, high) = if a[1] <= b[1] { (a, b) } else { (b, a) };
        let (mut row, last) = (self.place(1, low[1]), self.place(1, high[1]));
        let mut entered = self.place(0, low[0]);
        while row <= last {
            let left = match row == last {
                true => self.place(0, high[0]),
                false => {
                    let t = ((row + 1) as f64 * self.size_mm - low[1]) / (high[1] - low[1]);
                    self.place(0, low[0] + (high[0] - low[0]) * t)
                }
            };
            for column in entered.min(left)..entered.max(left) + 1 {
                visit(row * self.counts[0] + column);
            }
            (row, entered) = (row + 1, left);
        }
    }
}
