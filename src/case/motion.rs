//! The keys of a motion in time, which `trajectory` and `ik` share.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::bodies::{ANY, Exclusion, Obstacle, refuse_negative, validate_obstacles};
use super::joints::{PerJointKind, RateCheck};
use super::source::Source;
use crate::base::problem::Result;
use crate::base::yaml::{Amount, At, Length, NonNegative, Speed, Time};
use crate::robot::kinematics::{Tree, Variable};
use crate::robot::trajectory::{Interpolation, Trajectory};

#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct MotionKeys {
    /// MoveIt's `joint_limits.yaml`, whose limits come before the robot's own.
    pub limits: Option<Source>,
    /// Where the joints stand that the output leaves out. `*` stands for all the rest.
    #[serde(default)]
    hold: BTreeMap<String, Amount>,
    /// How the joints move between points; by default, through all that the points state.
    interpolation: Option<At<InterpolationKey>>,
    /// Points this near in time are samples of a smooth motion; 50 ms by default. With 0, the
    /// curve through them is judged as it is.
    sampled_below: Option<NonNegative<Time>>,
    /// Bodies around the robot, or on it.
    #[serde(default)]
    pub obstacles: Vec<At<Obstacle>>,
    /// Pairs of bodies or links whose clearance is not checked. `*` stands for any.
    #[serde(default)]
    pub exclude: Vec<Exclusion>,
    /// A MoveIt file, whose disabled pairs are excluded too. It may use xacro.
    pub srdf: Option<Source>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum InterpolationKey {
    Straight,
    /// Through the stated velocities.
    Cubic,
    /// Through the stated velocities and accelerations.
    Quintic,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct MotionChecks {
    /// A share of the limits such as `100%`, one value such as `5 rad/s2`, or one for each joint.
    pub joint_acceleration: Option<At<RateCheck>>,
    /// Likewise, as in `50 rad/s3`.
    pub joint_jerk: Option<At<RateCheck>>,
    /// The highest speed of the tool against the base.
    pub tool_speed: Option<NonNegative<Speed>>,
    /// Joint values by name, or a named pose of the SRDF.
    pub starts_at: Option<At<EndCheck>>,
    /// Joint values by name, or a named pose of the SRDF.
    pub ends_at: Option<At<EndCheck>>,
    /// The least gap between two bodies, proved between the points too.
    pub clearance: Option<At<Length>>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
pub enum EndCheck {
    Scalar(String),
    /// A value for each joint of the output, in the robot's order.
    List(Vec<Amount>),
    Map(Box<EndPose>),
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct EndPose {
    /// The case's `tolerance` by default.
    pub within: Option<PerJointKind>,
    /// A named pose of the SRDF.
    pub pose: Option<String>,
    #[serde(rename = "$rest")]
    #[schemars(flatten)]
    pub joints: BTreeMap<String, Amount>,
}

impl MotionChecks {
    pub fn names(&self) -> Vec<&'static str> {
        let all = [
            ("joint_acceleration", self.joint_acceleration.is_some()),
            ("joint_jerk", self.joint_jerk.is_some()),
            ("tool_speed", self.tool_speed.is_some()),
            ("starts_at", self.starts_at.is_some()),
            ("ends_at", self.ends_at.is_some()),
            ("clearance", self.clearance.is_some()),
        ];
        all.into_iter().filter(|it| it.1).map(|it| it.0).collect()
    }
}

impl MotionKeys {
    pub fn validate(&self, checks: &MotionChecks) -> Result<()> {
        validate_obstacles(&self.obstacles)?;
        refuse_negative(&checks.clearance)
    }

    /// For each variable of `tree` that is not `given`, where it stands if the case says.
    pub fn held(&self, tree: &Tree, given: &[usize]) -> Result<Vec<Option<f64>>> {
        for (name, amount) in self.hold.iter().filter(|it| it.0 != ANY) {
            let variable = tree
                .find_variable(name)
                .map_err(|it| it.at_key(&amount.0.key))?;
            if given.contains(&variable) {
                let problem = amount
                    .0
                    .problem(format!("`{name}` is held, but the output moves it"));
                return Err(problem.help("remove it from `hold`"));
            }
        }
        let held = |(index, variable): (usize, &Variable)| {
            let amount = self.hold.get(&variable.name).or(self.hold.get(ANY));
            let amount = amount.filter(|_| !given.contains(&index));
            amount
                .map(|it| it.resolve(variable.kind.dimension()))
                .transpose()
        };
        tree.variables().iter().enumerate().map(held).collect()
    }

    /// Says how `trajectory` moves between its points.
    pub fn shape(&self, trajectory: &mut Trajectory) -> Result<()> {
        trajectory.interpolation = trajectory.implied();
        if let Some(key) = &self.interpolation {
            let (asked, needs) = match key.value {
                InterpolationKey::Straight => (Interpolation::Straight, ""),
                InterpolationKey::Cubic => (Interpolation::Cubic, "velocities"),
                InterpolationKey::Quintic => {
                    (Interpolation::Quintic, "velocities and accelerations")
                }
            };
            if asked > trajectory.interpolation {
                return Err(key.problem(format!("this needs points that state their {needs}")));
            }
            trajectory.interpolation = asked;
        }
        if let Some(time) = self.sampled_below {
            trajectory.sampled_below = time.get();
        }
        Ok(())
    }
}
