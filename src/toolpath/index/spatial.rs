//! The tree in space.

use std::f64::consts::FRAC_1_SQRT_2;

use nalgebra::Point3;

use super::farthest::{Curve, Farthest, Near, Search};
use super::tree::{Hull, Index};
use crate::toolpath::segment::{Bounds, Segment};

/// Each segment carries its place in the order given.
pub type SpatialIndex = Index<3, Prism, usize>;

/// How many segments are looked at to choose where to split.
const MAX_SAMPLES: usize = 32;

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

impl SpatialIndex {
    pub fn numbered(segments: impl IntoIterator<Item = Segment>) -> Self {
        Self::new(segments.into_iter().zip(0..).collect())
    }

    /// See [`Search::farthest`].
    pub fn farthest(&self, segment: &Segment, beyond_mm: f64) -> Option<Farthest> {
        Search::new(self).farthest(segment, beyond_mm)
    }
}

impl Curve for SpatialIndex {
    fn close_to(&self, point: &Point3<f64>, _: Option<Near>, _: f64) -> Option<Near> {
        let &(segment, number) = self.nearest_item(point)?;
        Some(Near { number, segment })
    }
}
