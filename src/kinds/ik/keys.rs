//! The keys of an `ik` case.

use nalgebra::{Isometry3, UnitQuaternion};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::problem::Result;
use crate::base::units::Units;
use crate::base::yaml::{Angle, At, Length, NonNegative};
use crate::case::joints::{PerJointKind, RateCheck, refuse_off};
use crate::case::motion::{MotionChecks, MotionKeys};
use crate::case::placement::Placement;
use crate::case::pose::{Pose, PoseKeys};
use crate::case::robot::Robot;
use crate::case::source::Source;
use crate::case::table::TableSource;
use crate::case::toolpath::ToolpathOptions;
use crate::robot::kinematics::{ChainJoint, Tolerance};

const DEFAULT_POSITION_MM: f64 = 2.0;
const DEFAULT_TOLERANCE: Tolerance = Tolerance {
    mm: 0.01,
    rad: 0.001f64.to_radians(),
};

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Ik {
    pub robot: At<Robot>,
    /// G-code, a robot program, or a table of x, y and z, in the build plate's frame.
    pub targets: Source<TargetOptions>,
    /// Where the build plate is; at the robot's base by default.
    pub placement: Option<At<PlatePlacement>>,
    /// The output under test: one row of joint values for each target. A command gets the targets
    /// as `{targets}` or `{targets_in_base}`.
    pub joints: TableSource,
    #[serde(default)]
    pub checks: IkChecks,
    /// How far a joint may be from its approved value; 0.001 deg and 0.01 mm by default.
    tolerance: Option<PerJointKind>,
    #[serde(rename = "$rest")]
    #[schemars(flatten)]
    pub motion: MotionKeys,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
pub struct TargetOptions {
    /// `deposit` leaves out the moves that lay no material. A table needs `deposition` for it.
    pub only: Option<Only>,
    /// Cuts each move, arcs too, into equal parts no longer than this. A table needs `deposition` for it.
    pub max_step: Option<At<Length>>,
    #[serde(rename = "$rest")]
    #[schemars(flatten)]
    pub toolpath: ToolpathOptions,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Only {
    Deposit,
}

/// A `scene`, or the plate's pose in the base frame or on a `link`.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct PlatePlacement {
    /// The link that carries the plate, such as a positioner's table.
    pub link: Option<At<String>>,
    #[serde(rename = "$rest")]
    #[schemars(flatten)]
    place: At<Placement>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct IkChecks {
    /// The distance from the tool to its target; 2 mm by default. Always runs.
    position: Option<NonNegative<Length>>,
    /// Always runs.
    joint_limits: Option<At<bool>>,
    /// One row of joints for each target. Always runs.
    count: Option<At<bool>>,
    /// The angle by which the tool's +Z fails to oppose the target's normal.
    pub tool_axis: Option<NonNegative<Angle>>,
    /// The angle to the orientation that the targets' table gives, or to one for the whole path.
    pub orientation: Option<At<OrientationCheck>>,
    /// How far one joint may move from a waypoint to the next.
    pub joint_step: Option<At<PerJointKind>>,
    /// How far the tool may leave the straight line half way between two waypoints.
    pub midpoint: Option<NonNegative<Length>>,
    /// A share of the robot's own limits such as `100%`, one speed, or a speed for each joint.
    pub joint_speed: Option<At<RateCheck>>,
    /// How near the arm may come to a singularity. Near a straight wrist this is about its bend.
    pub singularity: Option<NonNegative<Angle>>,
    /// The solver's own flags must all be true.
    #[serde(default)]
    pub reachable: bool,
    /// The solver's times rise, and its velocities and accelerations fit its positions. Then
    /// `joint_limits` and `joint_speed` judge the motion between the waypoints too.
    timing: Option<bool>,
    #[serde(rename = "$rest")]
    #[schemars(flatten)]
    pub motion: MotionChecks,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
pub enum OrientationCheck {
    Scalar(NonNegative<Angle>),
    Map(FixedOrientation),
}

/// The tool's orientation in the plate's frame, by `rpy` or `wxyz`.
#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct FixedOrientation {
    within: NonNegative<Angle>,
    rpy: Option<[Angle; 3]>,
    wxyz: Option<[f64; 4]>,
}

impl Ik {
    pub fn tolerance(&self) -> Result<Tolerance> {
        let given = self.tolerance.as_ref();
        given.map_or(Ok(DEFAULT_TOLERANCE), |it| it.tolerance(DEFAULT_TOLERANCE))
    }

    /// The plate in the frame of the placement's `link`, or else of the base.
    pub fn holder_from_plate(&self) -> Result<Isometry3<f64>> {
        let placement = self.placement.as_ref();
        placement.map_or(Ok(Isometry3::identity()), |it| {
            it.place.holder_from_plate(it.link.is_some())
        })
    }
}

impl IkChecks {
    pub fn validate(&self) -> Result<()> {
        refuse_off([&self.joint_limits, &self.count])
    }

    pub fn timing(&self) -> bool {
        self.timing == Some(true)
    }

    /// Whether any check looks at the motion between the waypoints, as for a trajectory.
    pub fn judge_motion(&self) -> bool {
        self.timing() || !self.motion.names().is_empty()
    }

    /// Finds a bad key before the solver runs, and also where it gives no joints to check.
    pub fn validate_for(&self, joints: &[ChainJoint]) -> Result<()> {
        let is_unlimited = joints.iter().all(|it| it.variable.limits.is_none());
        if let Some(check) = self.joint_limits.as_ref().filter(|_| is_unlimited) {
            return Err(check.problem(
                "the check `joint_limits` would measure nothing: no joint of the robot has limits",
            ));
        }
        if let Some(check) = &self.joint_step {
            check.limits(joints)?;
        }
        if let Some(check) = &self.orientation {
            check.fixed()?;
        }
        if let Some(check) = &self.joint_speed {
            check.speed_limits(joints)?;
        }
        Ok(())
    }

    pub fn position_mm(&self) -> f64 {
        self.position.map_or(DEFAULT_POSITION_MM, NonNegative::get)
    }
}

impl TargetOptions {
    pub fn validate(&self) -> Result<()> {
        self.toolpath.resolve(Units::default())?;
        match self.max_step.as_ref().filter(|step| step.value.0 <= 0.0) {
            Some(step) => Err(step.problem("`max_step` must be above zero")),
            None => Ok(()),
        }
    }

    /// A key that is given, and applies only to moves.
    pub fn key_for_moves(&self) -> Option<&'static str> {
        (self.only.map(|_| "only")).or(self.max_step.as_ref().map(|_| "max_step"))
    }
}

impl At<OrientationCheck> {
    pub fn limit_rad(&self) -> f64 {
        let (OrientationCheck::Scalar(within)
        | OrientationCheck::Map(FixedOrientation { within, .. })) = self.value;
        within.get()
    }

    /// The orientation for the whole path, if the check gives one.
    pub fn fixed(&self) -> Result<Option<UnitQuaternion<f64>>> {
        let OrientationCheck::Map(FixedOrientation { rpy, wxyz, .. }) = self.value else {
            return Ok(None);
        };
        let pose = Pose::try_from(PoseKeys {
            xyz: None,
            rpy,
            wxyz,
        });
        let Pose(pose) = pose.map_err(|it| it.at_key(&self.key))?;
        Ok((rpy.is_some() || wxyz.is_some()).then_some(pose.rotation))
    }
}
