//! A position with an optional rotation.

use nalgebra::{Isometry3, Quaternion, Translation3, UnitQuaternion};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::problem::{Problem, Result};
use crate::base::text::number;
use crate::base::yaml::{Angle, Length};
use crate::robot::tables::UNIT_SLACK;

/// The posed frame in the frame that holds it, in mm.
#[derive(Debug, Clone, Copy, PartialEq, Default, Deserialize, JsonSchema)]
#[serde(try_from = "PoseKeys")]
#[schemars(with = "PoseKeys")]
pub struct Pose(pub Isometry3<f64>);

/// A position, with at most one of `rpy` and `wxyz`.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
pub struct PoseKeys {
    pub xyz: Option<[Length; 3]>,
    /// Roll, pitch and yaw about the fixed X, Y and Z axes, as in URDF.
    pub rpy: Option<[Angle; 3]>,
    /// A unit quaternion, scalar first.
    pub wxyz: Option<[f64; 4]>,
}

impl TryFrom<PoseKeys> for Pose {
    type Error = Problem;

    fn try_from(keys: PoseKeys) -> Result<Self> {
        let rotation = match (keys.rpy, keys.wxyz) {
            (None, None) => UnitQuaternion::identity(),
            (Some([r, p, y]), None) => UnitQuaternion::from_euler_angles(r.0, p.0, y.0),
            (None, Some([w, x, y, z])) => {
                let quaternion = Quaternion::new(w, x, y, z);
                if (quaternion.norm() - 1.0).abs() > UNIT_SLACK {
                    let message = format!("`wxyz` has length {}", number(quaternion.norm()));
                    return Err(Problem::new(message).help("a rotation's quaternion has length 1"));
                }
                UnitQuaternion::from_quaternion(quaternion)
            }
            (Some(_), Some(_)) => {
                return Err(Problem::new("a pose has both `rpy` and `wxyz`").help("keep one"));
            }
        };
        let [x, y, z] = keys.xyz.unwrap_or_default();
        Ok(Self(Isometry3::from_parts(
            Translation3::new(x.0, y.0, z.0),
            rotation,
        )))
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::Point3;

    use super::*;
    use crate::base::yaml::Document;

    fn pose(text: &str) -> Result<Pose> {
        Document::new("a.yaml", text).read()
    }

    #[test]
    fn roll_comes_before_yaw() {
        // Roll takes Y to Z, which yaw leaves alone; a third of a turn about (1, 1, 1) does too.
        for rotation in ["rpy: [90 deg, 0, 90 deg]", "wxyz: [0.5, 0.5, 0.5, 0.5]"] {
            let Pose(pose) = pose(&format!("{{xyz: [1 m, 0, 0], {rotation}}}")).unwrap();
            let moved = pose * Point3::new(0.0, 1.0, 0.0);
            assert!((moved - Point3::new(1000.0, 0.0, 1.0)).norm() < 1e-12);
        }
    }

    #[test]
    fn a_doubtful_rotation_is_refused() {
        assert!(pose("{wxyz: [0, 0, 0, 0]}").is_err());
        assert!(pose("{wxyz: [1, 0, 0, 0], rpy: [0, 0, 0]}").is_err());
    }
}
