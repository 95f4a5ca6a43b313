//! The convex pieces that every body is made of.

use nalgebra::{IsometryMatrix3, Matrix3, Point3, Vector3};

use super::segment::Segment;
use crate::mesh::Triangle;

/// A pose that turns many points.
pub type Frame = IsometryMatrix3<f64>;

#[derive(Debug, Clone)]
pub struct Cuboid {
    pub centre: Point3<f64>,
    /// Its columns are the directions of the edges.
    pub axes: Matrix3<f64>,
    pub half: Vector3<f64>,
}

/// About Z, with flat ends, and its middle at the origin.
#[derive(Debug, Clone, Copy)]
pub struct Cylinder {
    pub radius: f64,
    pub half_length: f64,
}

#[derive(Debug, Clone, Copy)]
pub enum Convex<'a> {
    Segment(&'a Segment),
    Triangle(&'a Triangle),
    Cuboid(&'a Cuboid),
    Cylinder(&'a Cylinder),
}

impl Cuboid {
    /// With its edges along the axes, and its middle at the origin.
    pub fn centred(size: [f64; 3]) -> Self {
        Self {
            centre: Point3::origin(),
            axes: Matrix3::identity(),
            half: Vector3::from(size) / 2.0,
        }
    }

    /// The least one with these `axes` that holds `points`.
    pub fn around<'a>(
        axes: Matrix3<f64>,
        points: impl IntoIterator<Item = &'a Point3<f64>>,
    ) -> Self {
        let [mut low, mut high] = [f64::INFINITY, f64::NEG_INFINITY].map(Vector3::repeat);
        for point in points {
            let along = axes.tr_mul(&point.coords);
            (low, high) = (low.inf(&along), high.sup(&along));
        }
        Self {
            centre: (axes * (low + high) / 2.0).into(),
            axes,
            half: (high - low) / 2.0,
        }
    }

    pub fn corners(&self) -> [Point3<f64>; 8] {
        std::array::from_fn(|corner| {
            let signs =
                Vector3::from_fn(|axis, _| if corner >> axis & 1 == 0 { -1.0 } else { 1.0 });
            self.centre + self.axes * self.half.component_mul(&signs)
        })
    }

    /// Zero for a point inside.
    pub fn distance(&self, point: &Point3<f64>) -> f64 {
        let beyond = self.axes.tr_mul(&(point - self.centre)).abs() - self.half;
        beyond.sup(&Vector3::zeros()).norm()
    }
}

impl Convex<'_> {
    /// A point of it that is furthest in `direction`.
    #[inline]
    pub fn support(self, direction: &Vector3<f64>) -> Point3<f64> {
        let further = |a: Point3<f64>, b: Point3<f64>| match direction.dot(&(b - a)) > 0.0 {
            true => b,
            false => a,
        };
        match self {
            Self::Segment(&[a, b]) => further(a, b),
            Self::Triangle(&[a, b, c]) => further(further(a, b), c),
            Self::Cuboid(Cuboid { centre, axes, half }) => {
                centre + axes * half.zip_map(&axes.tr_mul(direction), f64::copysign)
            }
            Self::Cylinder(it) => {
                let rim = direction.xy().try_normalize(0.0).unwrap_or_default() * it.radius;
                Point3::new(rim.x, rim.y, it.half_length.copysign(direction.z))
            }
        }
    }

    /// A point within it.
    pub fn middle(self) -> Point3<f64> {
        match self {
            Self::Segment([a, b]) => a.lerp(b, 0.5),
            Self::Triangle([a, b, c]) => (a + b.coords + c.coords) / 3.0,
            Self::Cuboid(it) => it.centre,
            Self::Cylinder(_) => Point3::origin(),
        }
    }
}
