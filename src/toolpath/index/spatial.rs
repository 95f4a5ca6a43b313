//! The index in space, and how far one curve strays from another.

use std::f64::consts::FRAC_1_SQRT_2;

use nalgebra::Point3;

use super::tree::{Hull, Index};
use crate::toolpath::segment::{Bounds, Segment};

/// Ends the search where the limit is zero, and no share of it helps.
const ROUNDING_MM: f64 = 1e-9;

/// Each segment carries its place in the order given.
pub type SpatialIndex = Index<3, Prism, usize>;

/// How many segments are looked at to choose where to split.
const MAX_SAMPLES: usize = 32;

/// After this many, the ends of a stretch are as near as floats can be.
const MAX_HALVINGS: u32 = 48;

/// Distances are found to this part of their size.
pub const ACCURACY: f64 = 1e-4;

/// Extents along X, Y, Z and both diagonals. A plain box around slanted infill would cover the part.
#[derive(Debug, Clone, Copy)]
pub struct Prism {
    low: [f64; 5],
    high: [f64; 5],
}

impl Default for Prism {
    fn default() -> Self {
        Self {
            low: [f64::INFINITY; 5],
            high: [f64::NEG_INFINITY; 5],
        }
    }
}

impl Prism {
    fn of_point(point: &Point3<f64>) -> Self {
        let (sum, difference) = (point.x + point.y, point.x - point.y);
        let (rising, falling) = (sum * FRAC_1_SQRT_2, difference * FRAC_1_SQRT_2);
        let low = [point.x, point.y, point.z, rising, falling];
        Self { low, high: low }
    }

    /// No more than the distance between anything in the one and anything in the other.
    fn gap(&self, other: &Self) -> f64 {
        let [x, y, z, rising, falling] = std::array::from_fn(|i| {
            let gap = (self.low[i] - other.high[i]).max(other.low[i] - self.high[i]);
            gap.max(0.0).powi(2)
        });
        ((x + y).max(rising + falling) + z).sqrt()
    }
}

impl Hull<3> for Prism {
    const MAX_IN_LEAF: usize = 8;

    fn of_segment(segment: &Segment) -> Self {
        Self::of_point(&segment.from).joined(&Self::of_point(&segment.to))
    }

    fn joined(&self, other: &Self) -> Self {
        Self {
            low: std::array::from_fn(|i| self.low[i].min(other.low[i])),
            high: std::array::from_fn(|i| self.high[i].max(other.high[i])),
        }
    }

    fn split_axis<'a>(segments: impl ExactSizeIterator<Item = &'a Segment>) -> usize {
        let stride = segments.len().div_ceil(MAX_SAMPLES);
        let middles = segments.step_by(stride).map(|segment| segment.at(0.5));
        Bounds::of(middles).size().imax()
    }

    fn reach_test(segment: &Segment, reach_mm: f64) -> impl Fn(&Self) -> bool {
        let own = Self::of_segment(segment);
        move |other| other.gap(&own) <= reach_mm
    }

    fn remoteness(segment: &Segment, point: &Point3<f64>) -> f64 {
        segment.distance_to(point)
    }

    fn min_remoteness(&self, point: &Point3<f64>) -> f64 {
        self.gap(&Self::of_point(point))
    }
}

/// The point of a curve that is farthest from another curve.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Farthest {
    pub distance_mm: f64,
    pub point: Point3<f64>,
    /// Which of the indexed segments is nearest to it.
    pub nearest: usize,
}

impl SpatialIndex {
    pub fn numbered(segments: impl IntoIterator<Item = Segment>) -> Self {
        Self::new(segments.into_iter().zip(0..).collect())
    }

    /// The point of `segment` that is farthest from all indexed segments, if that is more than
    /// `beyond_mm`. `None` too if nothing is indexed.
    pub fn farthest(&self, segment: &Segment, beyond_mm: f64) -> Option<Farthest> {
        let mut search = FarthestSearch {
            index: self,
            limit_mm: beyond_mm,
            found: None,
        };
        let ends = [search.probe(segment.from)?, search.probe(segment.to)?];
        search.between(ends, MAX_HALVINGS);
        search.found
    }
}

struct FarthestSearch<'a> {
    index: &'a SpatialIndex,
    limit_mm: f64,
    found: Option<Farthest>,
}

#[derive(Clone, Copy)]
struct Probe<'a> {
    point: Point3<f64>,
    nearest: &'a Segment,
}

impl<'a> FarthestSearch<'a> {
    fn probe(&mut self, point: Point3<f64>) -> Option<Probe<'a>> {
        let (nearest, number) = self.index.nearest_item(&point)?;
        let distance_mm = nearest.distance_to(&point);
        if distance_mm > self.limit_mm {
            self.limit_mm = distance_mm;
            self.found = Some(Farthest {
                distance_mm,
                point,
                nearest: *number,
            });
        }
        Some(Probe { point, nearest })
    }

    /// The distance to one segment is convex along a line, so its values at the ends bound it.
    fn between(&mut self, [start, end]: [Probe<'a>; 2], depth: u32) {
        let bound = f64::min(
            start.nearest.distance_to(&end.point),
            end.nearest.distance_to(&start.point),
        );
        if bound <= self.limit_mm * (1.0 + ACCURACY) + ROUNDING_MM || depth == 0 {
            return;
        }
        if let Some(middle) = self.probe(nalgebra::center(&start.point, &end.point)) {
            self.between([start, middle], depth - 1);
            self.between([middle, end], depth - 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Random;

    fn random_segment(random: &mut Random) -> Segment {
        let mut point = || [50.0, 50.0, 1.0].map(|size| random.between(-size, size));
        let (from, towards) = (Point3::from(point()), Point3::from(point()));
        let to = from + (towards - from) * 0.2;
        Segment { from, to }
    }

    #[test]
    fn the_tree_agrees_with_trying_everything() {
        let mut random = Random(1);
        let segments: Vec<_> = (0..200).map(|_| random_segment(&mut random)).collect();
        let index = SpatialIndex::numbered(segments.iter().copied());
        for _ in 0..50 {
            let query = random_segment(&mut random);
            let mut visited = Vec::new();
            index.near(&query, 1.0, |_, &number| visited.push(number));
            let mut sampled: f64 = 0.0;
            for point in (0..=500).map(|n| query.at(f64::from(n) / 500.0)) {
                let distances = segments.iter().map(|segment| segment.distance_to(&point));
                for (number, distance) in distances.clone().enumerate() {
                    assert!(distance > 1.0 || visited.contains(&number));
                }
                sampled = sampled.max(distances.fold(f64::INFINITY, f64::min));
            }
            let found = index.farthest(&query, 0.0).unwrap().distance_mm;
            assert!(found >= sampled * 0.999 && found <= sampled + 0.03);
        }
    }
}
