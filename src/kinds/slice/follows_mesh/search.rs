//! Finds the worst point anywhere along a segment, not only at its ends.

use crate::toolpath::planar::{Point, Segment};

/// A stretch is passed over once it cannot beat the worst so far by more than this.
pub const PRECISION_MM: f64 = 0.0005;

/// What is known at one point.
#[derive(Debug, Clone, Copy)]
pub struct Probe {
    /// Changes no faster than the point moves, except where an allowance begins or ends.
    pub error: f64,
    /// A segment whose distance, plus this length, is never less than the error, at any point.
    pub witness: Option<(Segment, f64)>,
    /// An allowance made the error less than the plain distance.
    pub excused: bool,
}

impl Probe {
    pub const EXCUSED: Self = Self {
        error: 0.0,
        witness: None,
        excused: true,
    };
}

#[derive(Debug, Clone, Copy)]
pub struct Search {
    /// The worst error so far.
    pub worst: f64,
    /// Stretches shorter than this are not split.
    pub fine_step: f64,
    /// The same, between two points that are both excused.
    pub coarse_step: f64,
}

impl Search {
    /// The worst point of `segment`, if it is worse than any before. `probe` is told the worst
    /// so far, so that it can skip the allowances for an error that does not matter.
    pub fn along(
        &mut self,
        segment: Segment,
        probe: &impl Fn(Point, f64) -> Probe,
    ) -> Option<Point> {
        let mut found = None;
        let ends = [segment.from, segment.to].map(|end| self.visit(end, probe, &mut found));
        self.between(segment, ends, probe, &mut found);
        found
    }

    fn visit(
        &mut self,
        point: Point,
        probe: &impl Fn(Point, f64) -> Probe,
        found: &mut Option<Point>,
    ) -> Probe {
        let result = probe(point, self.worst + PRECISION_MM);
        if result.error > self.worst + PRECISION_MM {
            (self.worst, *found) = (result.error, Some(point));
        }
        result
    }

    fn between(
        &mut self,
        segment: Segment,
        [first, last]: [Probe; 2],
        probe: &impl Fn(Point, f64) -> Probe,
        found: &mut Option<Point>,
    ) {
        let length = segment.length_mm();
        let step = if first.excused && last.excused {
            self.coarse_step
        } else {
            self.fine_step
        };
        let witnesses = || [first.witness, last.witness].into_iter().flatten();
        // The distance to a segment is convex, so along another it is greatest at an end.
        let bound = witnesses()
            .map(|(witness, more)| {
                more + (witness.distance(segment.from)).max(witness.distance(segment.to))
            })
            .fold((first.error + last.error + length) / 2.0, f64::min);
        if bound <= self.worst + PRECISION_MM || length <= step.max(self.worst / 50.0) {
            return;
        }
        // Where a witness ends, another takes over. Short ones would make the recursion deep.
        let long = witnesses()
            .map(|it| it.0)
            .filter(|witness| witness.length_mm() > length / 8.0);
        let mut ends = long
            .flat_map(|witness| [witness.from, witness.to])
            .map(|end| segment.foot(end));
        let split = ends.find(|t| (0.01..0.99).contains(t));
        let point = segment.at(split.unwrap_or(0.5));
        let middle = self.visit(point, probe, found);
        self.between(
            Segment::new(segment.from, point),
            [first, middle],
            probe,
            found,
        );
        self.between(
            Segment::new(point, segment.to),
            [middle, last],
            probe,
            found,
        );
    }
}
