//! Rigid poses, and angles that stay accurate near zero.

use nalgebra::{Isometry3, UnitQuaternion, Vector3};

/// A rotation and a translation in mm. Name one by both frames: `base_from_tool`.
pub type Pose = Isometry3<f64>;

/// Roll, pitch and yaw about the fixed X, Y and Z axes, in that order, as in URDF.
pub fn pose_from_rpy(xyz_mm: [f64; 3], [roll, pitch, yaw]: [f64; 3]) -> Pose {
    let rotation = UnitQuaternion::from_euler_angles(roll, pitch, yaw);
    Pose::from_parts(xyz_mm.into(), rotation)
}

/// A rotation that takes Z to `axis`, accurate also where they are nearly opposite.
pub fn z_onto(axis: &Vector3<f64>) -> UnitQuaternion<f64> {
    let (tilt, bearing) = (axis.xy().norm().atan2(axis.z), axis.y.atan2(axis.x));
    UnitQuaternion::from_euler_angles(0.0, tilt, bearing)
}

/// The angle of the rotation that takes `a` to `b`, from 0 to π. An `acos` would lose half its digits.
pub fn angle_between(a: &UnitQuaternion<f64>, b: &UnitQuaternion<f64>) -> f64 {
    let between = a.inverse() * b;
    2.0 * between.imag().norm().atan2(between.w.abs())
}

/// The angle between two directions, from 0 to π.
pub fn angle_between_vectors(a: &Vector3<f64>, b: &Vector3<f64>) -> f64 {
    a.cross(b).norm().atan2(a.dot(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiny_angles_keep_their_digits() {
        let start = UnitQuaternion::from_euler_angles(0.3, -1.1, 2.0);
        for angle in [1e-12, 1e-9, 1e-3, 3.0] {
            let turn = UnitQuaternion::from_axis_angle(&Vector3::y_axis(), angle);
            let negated = UnitQuaternion::new_unchecked(-(start * turn).into_inner());
            assert!((angle_between(&start, &negated) - angle).abs() < 1e-15);
            let turned = turn * Vector3::x();
            assert!((angle_between_vectors(&Vector3::x(), &turned) - angle).abs() < 1e-15);
        }
    }
}
