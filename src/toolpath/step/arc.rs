//! Arcs, and the planes that they lie in.

use std::f64::consts::TAU;

use nalgebra::{Point3, Vector3};

/// A circular or helical arc from a move's `from` to its `to`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Arc {
    /// On the axis, level with `from`.
    pub center: Point3<f64>,
    /// `None` if it is tilted. Then the move's posture has its normal, and it is part of a circle.
    pub plane: Option<Plane>,
    /// Positive is counter-clockwise seen from the positive end of the axis. May exceed a turn.
    pub sweep_rad: f64,
}

impl Arc {
    /// The one from the first point through the second to the third, with its normal and how far
    /// along the second is. `None` if they lie on a line.
    pub fn through([from, via, to]: [Point3<f64>; 3]) -> Option<(Self, Vector3<f64>, f64)> {
        /// The sine of the angle at `from`, below which the points are in line.
        const MIN_SINE: f64 = 1e-9;
        let (a, b) = (via - from, to - from);
        let across = a.cross(&b);
        let normal = across.try_normalize(MIN_SINE * a.norm() * b.norm())?;
        let to_center = (b * a.norm_squared() - a * b.norm_squared()).cross(&across);
        let center = from + to_center * (0.5 / across.norm_squared());
        let [to_via, sweep_rad] = [via, to].map(|point| {
            let (start, end) = (from - center, point - center);
            (start.cross(&end).dot(&normal).atan2(start.dot(&end))).rem_euclid(TAU)
        });
        let is_level = from.z == via.z && from.z == to.z;
        let arc = Self {
            center,
            plane: is_level.then_some(Plane::Xy),
            sweep_rad: sweep_rad * if is_level { normal.z.signum() } else { 1.0 },
        };
        Some((arc, normal, to_via / sweep_rad))
    }

    pub(super) fn length_mm(&self, from: Point3<f64>, to: Point3<f64>) -> f64 {
        let around = (self.radius_at(from) + self.radius_at(to)) / 2.0 * self.sweep_rad;
        let rise = self
            .plane
            .map(Plane::axes)
            .map(|[.., up]| to[up] - from[up]);
        around.hypot(rise.unwrap_or(0.0))
    }

    pub fn radius_at(&self, point: Point3<f64>) -> f64 {
        match self.plane.map(Plane::axes) {
            Some([u, v, _]) => (point[u] - self.center[u]).hypot(point[v] - self.center[v]),
            None => (point - self.center).norm(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Plane {
    Xy,
    Zx,
    Yz,
}

impl Plane {
    /// Indices of the two axes in the plane and of its normal, right-handed.
    pub fn axes(self) -> [usize; 3] {
        match self {
            Self::Xy => [0, 1, 2],
            Self::Zx => [2, 0, 1],
            Self::Yz => [1, 2, 0],
        }
    }
}
