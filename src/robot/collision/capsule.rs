//! Capsules, and the signed distance between two.

use nalgebra::{Isometry3, Point3};

use super::segment::{Segment, nearest_points};
use crate::robot::kinematics::{Geometry, Shape};

/// A clearance this far under its limit is at the limit, but for rounding. In mm.
pub const ROUNDING: f64 = 1e-9;

/// Every point within `radius` of `axis`. A sphere if the ends of `axis` coincide.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Capsule {
    pub axis: Segment,
    pub radius: f64,
}

impl Capsule {
    /// In the link's frame. A cylinder gets round caps; `None` for a shape that is not round.
    pub fn around(shape: &Shape) -> Option<Self> {
        let (radius, length) = match shape.geometry {
            Geometry::Sphere { radius } => (radius, 0.0),
            Geometry::Cylinder { radius, length } | Geometry::Capsule { radius, length } => {
                (radius, length)
            }
            Geometry::Box { .. } | Geometry::Mesh { .. } | Geometry::Other(_) => return None,
        };
        let axis = [-0.5, 0.5].map(|half| Point3::new(0.0, 0.0, half * length));
        Some(Self { axis, radius }.moved(&shape.link_from_shape))
    }

    pub fn moved(&self, new_from_old: &Isometry3<f64>) -> Self {
        Self {
            axis: self.axis.map(|end| new_from_old * end),
            radius: self.radius,
        }
    }

    /// The gap to `other`. Where they overlap, minus the shortest shift that parts them.
    pub fn clearance(&self, other: &Self) -> f64 {
        let [here, there] = nearest_points(&self.axis, &other.axis);
        (there - here).norm() - self.radius - other.radius
    }

    /// The point on each surface between which [`Self::clearance`] is measured.
    pub fn witnesses(&self, other: &Self) -> [Point3<f64>; 2] {
        let [here, there] = nearest_points(&self.axis, &other.axis);
        let towards = (there - here).try_normalize(0.0).unwrap_or_default();
        [here + towards * self.radius, there - towards * other.radius]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Random, corpus};

    fn capsule(numbers: &[f64]) -> Capsule {
        Capsule {
            axis: [0, 3].map(|start| Point3::from_slice(&numbers[start..start + 3])),
            radius: numbers[6],
        }
    }

    #[test]
    fn distances_match_exact_arithmetic() {
        let Some(path) = corpus("capsules/distances.csv") else {
            return;
        };
        let text = std::fs::read_to_string(path).unwrap();
        let rows: Vec<&str> = text.lines().skip(1).collect();
        assert_eq!(rows.len(), 300);
        for row in rows {
            let in_mm = |cell: &str| cell.parse::<f64>().unwrap() * 1000.0;
            let numbers: Vec<f64> = row.split(',').take(15).map(in_mm).collect();
            let (a, b) = (capsule(&numbers[..7]), capsule(&numbers[7..14]));
            for found in [a.clearance(&b), b.clearance(&a)] {
                assert!((found - numbers[14]).abs() < 1e-9, "{found} mm for {row}");
            }
        }
    }

    #[test]
    fn nearly_parallel_axes_keep_their_distance_in_any_frame() {
        let mut random = Random(4);
        for exponent in 0..18 {
            for gap in [0.0, 1e-6, 25.0] {
                // Seen from above they cross at the origin, `gap` apart.
                let spread = 1000.0 * 0.1f64.powi(exponent);
                let a = capsule(&[-700.0, 0.0, 0.0, 900.0, 0.0, 0.0, 3.0]);
                let b = capsule(&[-500.0, -spread, gap, 500.0, spread, gap, 2.0]);
                let mut vector = || [(); 3].map(|()| random.between(-2.0, 2.0)).into();
                let frame = Isometry3::new(vector(), vector());
                let found = a.moved(&frame).clearance(&b.moved(&frame));
                assert!((found - (gap - 5.0)).abs() < 1e-9, "{spread} {gap} {found}");
            }
        }
    }

    #[test]
    fn witnesses_lie_on_the_surfaces() {
        let ball = capsule(&[4.0, 0.0, 10.0, 4.0, 0.0, 10.0, 1.0]);
        let bar = capsule(&[0.0, 0.0, 0.0, 8.0, 0.0, 0.0, 2.0]);
        assert_eq!(bar.clearance(&ball), 7.0);
        let expected = [Point3::new(4.0, 0.0, 2.0), Point3::new(4.0, 0.0, 9.0)];
        assert_eq!(bar.witnesses(&ball), expected);
    }
}
