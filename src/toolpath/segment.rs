//! Straight lines in space, and boxes around them.

use std::f64::consts::{FRAC_PI_2, TAU};

use nalgebra::{Point3, Vector3};

use super::step::{Arc, Motion, Move};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Segment {
    pub from: Point3<f64>,
    pub to: Point3<f64>,
}

impl Segment {
    pub fn at(&self, t: f64) -> Point3<f64> {
        self.from + (self.to - self.from) * t
    }

    pub fn length_mm(&self) -> f64 {
        (self.to - self.from).norm()
    }

    pub fn distance_to(&self, point: &Point3<f64>) -> f64 {
        let (along, offset) = (self.to - self.from, point - self.from);
        let squared = along.norm_squared();
        let t = match squared > 0.0 {
            true => (offset.dot(&along) / squared).clamp(0.0, 1.0),
            false => 0.0,
        };
        (offset - along * t).norm()
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    pub min: Point3<f64>,
    pub max: Point3<f64>,
}

impl Default for Bounds {
    /// Holds nothing.
    fn default() -> Self {
        Self {
            min: Vector3::repeat(f64::INFINITY).into(),
            max: Vector3::repeat(f64::NEG_INFINITY).into(),
        }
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

    pub fn add(&mut self, point: &Point3<f64>) {
        self.min = self.min.inf(point);
        self.max = self.max.sup(point);
    }

    pub fn join(&mut self, other: &Self) {
        self.min = self.min.inf(&other.min);
        self.max = self.max.sup(&other.max);
    }

    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    pub fn center(&self) -> Point3<f64> {
        nalgebra::center(&self.min, &self.max)
    }

    pub fn size(&self) -> Vector3<f64> {
        self.max - self.min
    }
}
