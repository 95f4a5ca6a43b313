//! The index in the plane, whose hull is a box.

use nalgebra::Vector2;

use super::tree::{Hull, Index};
use crate::toolpath::planar::{Bounds, Point, Segment};

pub type PlanarIndex<T = ()> = Index<2, Bounds, T>;

impl Hull<2> for Bounds {
    const MAX_IN_LEAF: usize = 4;

    fn of_segment(segment: &Segment) -> Self {
        Self::of([segment.from, segment.to])
    }

    fn joined(&self, other: &Self) -> Self {
        let mut both = *self;
        both.join(other);
        both
    }

    fn split_axis<'a>(segments: impl ExactSizeIterator<Item = &'a Segment>) -> usize {
        Self::around(segments.copied()).size().imax()
    }

    /// The box must be near both the segment's own box and its line.
    fn reach_test(segment: &Segment, reach_mm: f64) -> impl Fn(&Self) -> bool {
        let (own, left) = (Self::of_segment(segment), segment.left());
        move |other| {
            let apart = (other.min - own.max).sup(&(own.min - other.max));
            let half = other.size() / 2.0;
            let aside = (other.min + half - segment.from).dot(&left).abs() - half.dot(&left.abs());
            apart.sup(&Vector2::zeros()).norm_squared() <= reach_mm * reach_mm && aside <= reach_mm
        }
    }

    fn remoteness(segment: &Segment, point: &Point) -> f64 {
        (point - segment.at(segment.foot(*point))).norm_squared()
    }

    fn min_remoteness(&self, point: &Point) -> f64 {
        self.distance_squared(*point)
    }
}

impl<T> PlanarIndex<T> {
    /// The distance to the nearest segment, and that segment.
    pub fn nearest(&self, point: Point) -> Option<(f64, Segment)> {
        let (segment, _) = self.nearest_item(&point)?;
        Some((segment.distance(point), *segment))
    }

    /// The least distance from `segment`, or `reach` if nothing is nearer.
    pub fn clearance(&self, segment: &Segment, reach: f64) -> f64 {
        let mut least = reach;
        self.near(segment, reach, |other, _| {
            least = least.min(segment.gap(other))
        });
        least
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Random;

    #[test]
    fn the_tree_agrees_with_trying_every_segment() {
        let mut random = Random(3);
        let mut segment = || {
            let [x, y, dx, dy] = [50.0, 50.0, 5.0, 5.0].map(|size| random.between(-size, size));
            Segment::new(Point::new(x, y), Point::new(x + dx, y + dy))
        };
        for count in 0..150 {
            let all: Vec<_> = (0..count).map(|_| (segment(), ())).collect();
            let (tree, query) = (PlanarIndex::new(all.clone()), segment());
            let nearest = all
                .iter()
                .map(|item| item.0.distance(query.from))
                .reduce(f64::min);
            assert_eq!(tree.nearest(query.from).map(|found| found.0), nearest);
            let clearance = all
                .iter()
                .map(|item| query.gap(&item.0))
                .fold(9.0, f64::min);
            assert_eq!(tree.clearance(&query, 9.0), clearance);
        }
    }
}
