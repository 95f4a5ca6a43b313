//! Straight lines, in space unless `D` says otherwise, and boxes around them.

use std::f64::consts::{FRAC_PI_2, TAU};

use nalgebra::{Point, Point3, SVector};

use super::step::{Arc, Motion, Move};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Segment<const D: usize = 3> {
    pub from: Point<f64, D>,
    pub to: Point<f64, D>,
}

impl<const D: usize> Segment<D> {
    pub fn new(from: Point<f64, D>, to: Point<f64, D>) -> Self {
        Self { from, to }
    }

    pub fn at_point(point: Point<f64, D>) -> Self {
        Self::new(point, point)
    }

    pub fn along(&self) -> SVector<f64, D> {
        self.to - self.from
    }

    pub fn at(&self, t: f64) -> Point<f64, D> {
        self.from + self.along() * t
    }

    pub fn length_mm(&self) -> f64 {
        self.along().norm()
    }

    /// From 0 to 1: where it comes nearest to `point`.
    pub fn foot(&self, point: Point<f64, D>) -> f64 {
        let square = self.along().norm_squared();
        if square == 0.0 {
            return 0.0;
        }
        ((point - self.from).dot(&self.along()) / square).clamp(0.0, 1.0)
    }
}

impl Segment {
    pub fn distance_to(&self, point: &Point3<f64>) -> f64 {
        (point - self.from - self.along() * self.foot(*point)).norm()
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds<const D: usize = 3> {
    pub min: Point<f64, D>,
    pub max: Point<f64, D>,
}

impl<const D: usize> Default for Bounds<D> {
    /// Holds nothing, and is infinitely far from everything.
    fn default() -> Self {
        Self {
            min: [f64::INFINITY; D].into(),
            max: [f64::NEG_INFINITY; D].into(),
        }
    }
}

impl<const D: usize> Bounds<D> {
    pub fn of(points: impl IntoIterator<Item = Point<f64, D>>) -> Self {
        let mut bounds = Self::default();
        points.into_iter().for_each(|point| bounds.add(&point));
        bounds
    }

    pub fn around(segments: impl IntoIterator<Item = Segment<D>>) -> Self {
        Self::of(segments.into_iter().flat_map(|it| [it.from, it.to]))
    }

    pub fn add(&mut self, point: &Point<f64, D>) {
        self.min = self.min.inf(point);
        self.max = self.max.sup(point);
    }

    pub fn join(&mut self, other: &Self) {
        self.min = self.min.inf(&other.min);
        self.max = self.max.sup(&other.max);
    }

    pub fn is_empty(&self) -> bool {
        self.min[0] > self.max[0]
    }

    pub fn center(&self) -> Point<f64, D> {
        nalgebra::center(&self.min, &self.max)
    }

    pub fn size(&self) -> SVector<f64, D> {
        self.max - self.min
    }
}

impl Bounds {
    /// Around the end of `step` and wherever an arc bulges on the way, but not around its start.
    #[inline]
    pub fn reached_by(step: &Move) -> Self {
        let end = Self {
            min: step.to,
            max: step.to,
        };
        match &step.motion {
            Motion::Arc(arc) => end.with_bulges(step, arc),
            _ => end,
        }
    }

    fn with_bulges(mut self, step: &Move, arc: &Arc) -> Self {
        let [u, v, _] = arc.plane.axes();
        let start = step.from - arc.center;
        let (start_rad, sweep) = (start[v].atan2(start[u]), arc.sweep_rad.abs());
        for quarter in 0..4 {
            let ahead = (f64::from(quarter) * FRAC_PI_2 - start_rad) * arc.sweep_rad.signum();
            let first = ahead.rem_euclid(TAU);
            if first < sweep {
                // The radius of a spiral changes, so its last pass may be the widest.
                let last = first + ((sweep - first) / TAU).floor() * TAU;
                self.add(&step.point_at(first / sweep));
                self.add(&step.point_at(last / sweep));
            }
        }
        self
    }
}
