//! Where a build plate is: by its pose, or by a scene whose Y is up.

use nalgebra::{Isometry3, Quaternion, UnitQuaternion, Vector3};
use schemars::JsonSchema;
use serde::Deserialize;

use super::pose::{Pose, PoseKeys};
use crate::base::problem::Result;
use crate::base::yaml::{At, Length};

/// A `scene`, or the plate's pose.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Placement {
    /// Positions or poses in a scene whose Y is up.
    scene: Option<YUpScene>,
    #[serde(rename = "$rest")]
    #[schemars(flatten)]
    pose: PoseKeys,
}

#[derive(Debug, Deserialize, JsonSchema)]
struct YUpScene {
    build_plate: InScene,
    /// At the scene's origin by default.
    robot: Option<InScene>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
enum InScene {
    List([Length; 3]),
    Map(Pose),
}

impl At<Placement> {
    /// The plate in the frame that holds it. `is_on_link` if that is not the robot's base.
    pub fn holder_from_plate(&self, is_on_link: bool) -> Result<Isometry3<f64>> {
        let Placement { scene, pose } = &self.value;
        let has_pose =
            is_on_link || pose.xyz.is_some() || pose.rpy.is_some() || pose.wxyz.is_some();
        match scene {
            Some(_) if has_pose => Err(self
                .problem("`scene` places the plate by itself")
                .help("remove the other keys")),
            Some(scene) => Ok(scene
                .robot
                .map_or_else(Isometry3::identity, InScene::z_up)
                .inv_mul(&scene.build_plate.z_up())),
            None => Ok(Pose::try_from(pose.clone())
                .map_err(|it| it.at_key(&self.key))?
                .0),
        }
    }
}

impl Placement {
    /// The plate in the scene, with Z up: where it would be if the robot stood at the origin.
    pub fn scene_from_plate(&self) -> Option<Isometry3<f64>> {
        self.scene.as_ref().map(|it| it.build_plate.z_up())
    }
}

impl InScene {
    /// The same pose with the axes of both scene and object relabelled, so that Z is up.
    fn z_up(self) -> Isometry3<f64> {
        let Isometry3 {
            translation,
            rotation,
        } = match self {
            Self::List([x, y, z]) => Isometry3::translation(x.0, y.0, z.0),
            Self::Map(pose) => pose.0,
        };
        let relabelled = |v: Vector3<f64>| Vector3::new(v.x, -v.z, v.y);
        let rotation = Quaternion::from_parts(rotation.w, relabelled(rotation.imag()));
        Isometry3::from_parts(
            relabelled(translation.vector).into(),
            UnitQuaternion::new_unchecked(rotation),
        )
    }
}
