//! How far one curve strays from another.

use nalgebra::Point3;

use crate::toolpath::segment::Segment;

/// Between vertices, distances are found to this part of their size.
pub const ACCURACY: f64 = 1e-4;
/// Ends the search where the limit is zero, and no share of it helps.
const ROUNDING_MM: f64 = 1e-9;
/// After this many, the ends of a stretch are as near as floats can be.
const MAX_HALVINGS: u32 = 48;

/// Numbered segments that can be searched.
pub trait Curve {
    /// The nearest to `point`, or any that is within `enough_mm`. `hint` was the last answer.
    /// `None` if there are no segments.
    fn close_to(&self, point: &Point3<f64>, hint: Option<Near>, enough_mm: f64) -> Option<Near>;
}

#[derive(Debug, Clone, Copy)]
pub struct Near {
    pub number: usize,
    pub segment: Segment,
}

/// The point of a curve that is farthest from another curve.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Farthest {
    pub distance_mm: f64,
    pub point: Point3<f64>,
    /// Which segment of the other curve is nearest to it.
    pub nearest: usize,
}

/// Most of a curve only has to be shown to be no worse than the worst so far. One segment of the
/// other curve shows that for a whole stretch, and often for the next segment too.
pub struct Search<'a, C> {
    curve: &'a C,
    last: Option<Near>,
    limit_mm: f64,
    found: Option<Farthest>,
}

impl<'a, C: Curve> Search<'a, C> {
    pub fn new(curve: &'a C) -> Self {
        Self {
            curve,
            last: None,
            limit_mm: 0.0,
            found: None,
        }
    }

    /// The point of `segment` that is farthest from the curve, if that is more than `beyond_mm`.
    /// `None` too if the curve is empty.
    pub fn farthest(&mut self, segment: &Segment, beyond_mm: f64) -> Option<Farthest> {
        self.limit_mm = beyond_mm;
        let [start, end] = [self.probe(segment.from)?, self.probe(segment.to)?];
        // The distance to one segment is convex along a line, so its values at the ends bound it.
        let covers = |near: Near, point| self.is_within(&near, point);
        if start.number != end.number && !covers(start, &segment.to) && !covers(end, &segment.from)
        {
            self.last = Some(start);
            self.cover(segment, [0.0, 1.0], MAX_HALVINGS);
            self.last = Some(end);
        }
        self.found.take()
    }

    fn is_within(&self, near: &Near, point: &Point3<f64>) -> bool {
        near.segment.squared_distance_to(point) <= self.limit_mm * self.limit_mm
    }

    #[inline]
    fn probe(&mut self, point: Point3<f64>) -> Option<Near> {
        if self.last.is_some_and(|last| self.is_within(&last, &point)) {
            return self.last;
        }
        let near = self.curve.close_to(&point, self.last, self.limit_mm)?;
        let distance_mm = near.segment.distance_to(&point);
        if distance_mm > self.limit_mm {
            self.limit_mm = distance_mm;
            self.found = Some(Farthest {
                distance_mm,
                point,
                nearest: near.number,
            });
        }
        self.last = Some(near);
        self.last
    }

    /// Goes along a span of `segment`, from each near segment's reach into the next one's.
    fn cover(&mut self, segment: &Segment, [mut t, end]: [f64; 2], halvings: u32) {
        while t < end {
            let limit_before = self.limit_mm;
            let Some(near) = self.probe(segment.at(t)) else {
                return;
            };
            let radius = self.limit_mm * (1.0 + ACCURACY) + ROUNDING_MM;
            let next = segment.leaves(&near.segment, radius, t);
            // Up a slope each step would be tiny, so its top is looked for first.
            if self.limit_mm > limit_before || next <= t {
                if next < end && halvings > 0 && next > t {
                    let middle = next.midpoint(end);
                    self.cover(segment, [middle, end], halvings - 1);
                    self.cover(segment, [next, middle], halvings - 1);
                }
                return;
            }
            t = next;
        }
    }
}
