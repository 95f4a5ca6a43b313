//! The keys of a `trajectory` case.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::problem::Result;
use crate::base::yaml::{Angle, At, Length, NonNegative, Time};
use crate::case::joints::{PerJointKind, RateCheck, refuse_off};
use crate::case::motion::{MotionChecks, MotionKeys};
use crate::case::robot::Robot;
use crate::case::table::TableSource;
use crate::robot::kinematics::Tolerance;

const DEFAULT_TOLERANCE: Tolerance = Tolerance {
    mm: 0.01,
    rad: 0.001f64.to_radians(),
};
const DEFAULT_TIME_S: f64 = 0.001;

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Trajectory {
    pub robot: At<Robot>,
    /// The output under test: a table with a `time`, or a ROS JointTrajectory as YAML or JSON.
    pub joints: TableSource,
    #[serde(default)]
    pub checks: TrajectoryChecks,
    /// How far a joint may be from its approved value at the same time; 0.001 deg and 0.01 mm by default.
    tolerance: Option<TrajectoryTolerance>,
    #[serde(rename = "$rest")]
    #[schemars(flatten)]
    pub motion: MotionKeys,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
enum TrajectoryTolerance {
    Scalar(PerJointKind),
    Map(EachTolerance),
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
struct EachTolerance {
    angle: Option<NonNegative<Angle>>,
    length: Option<NonNegative<Length>>,
    /// For when it starts and ends; 1 ms by default.
    time: Option<NonNegative<Time>>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct TrajectoryChecks {
    /// Between the points too. Always runs.
    joint_limits: Option<At<bool>>,
    /// The times rise, and stated velocities and accelerations fit the positions. Always runs.
    timing: Option<At<bool>>,
    /// A share of the limits such as `100%`, one speed, or a speed for each joint.
    pub joint_speed: Option<At<RateCheck>>,
    #[serde(rename = "$rest")]
    #[schemars(flatten)]
    pub motion: MotionChecks,
}

impl Trajectory {
    pub fn tolerance(&self) -> Result<Tolerance> {
        match &self.tolerance {
            None => Ok(DEFAULT_TOLERANCE),
            Some(TrajectoryTolerance::Scalar(one)) => one.tolerance(DEFAULT_TOLERANCE),
            Some(TrajectoryTolerance::Map(each)) => Ok(Tolerance {
                mm: each.length.map_or(DEFAULT_TOLERANCE.mm, NonNegative::get),
                rad: each.angle.map_or(DEFAULT_TOLERANCE.rad, NonNegative::get),
            }),
        }
    }

    pub fn tolerance_s(&self) -> f64 {
        match &self.tolerance {
            Some(TrajectoryTolerance::Map(EachTolerance {
                time: Some(time), ..
            })) => time.get(),
            _ => DEFAULT_TIME_S,
        }
    }
}

impl TrajectoryChecks {
    pub fn validate(&self) -> Result<()> {
        refuse_off([&self.joint_limits, &self.timing])
    }
}
