//! The keys of an `fk` case.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::problem::Result;
use crate::base::yaml::{Amount, Angle, At, Length, Named, NonNegative, Text};
use crate::case::robot::Robot;
use crate::case::table::TableSource;
use crate::robot::kinematics::Tolerance;
use crate::robot::kinematics::random::MAX_DRAWS;

const DEFAULT_POSITION_MM: f64 = 0.001;
const DEFAULT_TOLERANCE: Tolerance = Tolerance {
    mm: 0.001,
    rad: 0.0001f64.to_radians(),
};

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Fk {
    pub robot: At<Robot>,
    /// Rows of joint values, a table, or `random`.
    pub joints: At<FkJoints>,
    /// One or more routes, which must all agree with the robot.
    pub against: At<Against>,
    #[serde(default)]
    pub checks: FkChecks,
    /// How far the poses may be from the approved ones: a length, or one for each quantity.
    tolerance: Option<FkTolerance>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
pub enum FkJoints {
    Scalar(TableSource),
    List(Vec<At<JointRow>>),
    #[serde(rename = "Map:random")]
    Random(RandomJoints),
    #[schemars(skip)]
    Map(TableSource),
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
pub enum JointRow {
    /// A value for each joint, from the base to the tip.
    List(Vec<Amount>),
    /// Joints that are not named are 0.
    Map(BTreeMap<String, Amount>),
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct RandomJoints {
    /// The draws of NumPy's `default_rng(seed).uniform(low, high, (count, joints))`.
    pub random: Draws,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Draws {
    pub seed: u64,
    pub count: At<usize>,
    /// `[low, high]` for every joint, or for some by name. Each joint's limits by default.
    pub range: Option<DrawRange>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
pub enum DrawRange {
    List(Box<[Amount; 2]>),
    Map(BTreeMap<String, [Amount; 2]>),
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Against {
    /// The tool's pose in closed form, over `q1`, `q2`, … or the joints' names.
    pub formula: Option<At<PoseFormula>>,
    /// Recorded poses, or a program that gets the joint values as `{joints}`. The output under test.
    pub poses: Option<TableSource>,
    /// A second model of the robot.
    pub robot: Option<At<Robot>>,
}

/// Angles are in radians, and lengths in the `units` in force.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct PoseFormula {
    /// Names for numbers and for parts of the formula. Each may use those above it.
    #[serde(rename = "let")]
    pub names: Option<Named<At<Text>>>,
    pub x: At<Text>,
    pub y: At<Text>,
    pub z: At<Text>,
    /// Roll, pitch and yaw about the fixed X, Y and Z axes.
    pub rpy: Option<[At<Text>; 3]>,
    /// A unit quaternion, scalar first.
    pub wxyz: Option<[At<Text>; 4]>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct FkChecks {
    /// The distance between the positions; 0.001 mm by default. Always runs.
    position: Option<NonNegative<Length>>,
    /// The angle between the orientations.
    pub orientation: Option<At<NonNegative<Angle>>>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
enum FkTolerance {
    Scalar(NonNegative<Length>),
    Map(PoseTolerances),
}

#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
#[schemars(inline)]
struct PoseTolerances {
    /// 0.001 mm by default.
    position: Option<NonNegative<Length>>,
    /// 0.0001 deg by default.
    orientation: Option<NonNegative<Angle>>,
}

impl At<Against> {
    pub fn validate(&self) -> Result<()> {
        let Against {
            formula,
            poses,
            robot,
        } = &self.value;
        robot.as_ref().map(At::<Robot>::format).transpose()?;
        if formula.is_none() && poses.is_none() && robot.is_none() {
            return Err(self
                .problem("`against` names nothing to compare with")
                .help("add `formula`, `poses` or `robot`"));
        }
        if let Some(formula) = formula
            .as_ref()
            .filter(|it| it.rpy.is_some() && it.wxyz.is_some())
        {
            return Err(formula
                .problem("the formula has both `rpy` and `wxyz`")
                .help("keep one"));
        }
        Ok(())
    }
}

impl At<FkJoints> {
    pub fn validate(&self) -> Result<()> {
        match &self.value {
            FkJoints::List(rows) if rows.is_empty() => Err(self.problem("`joints` has no rows")),
            FkJoints::Random(RandomJoints { random })
                if !(1..=MAX_DRAWS).contains(&random.count) =>
            {
                Err(random
                    .count
                    .problem(format!("`count` must be from 1 to {MAX_DRAWS}")))
            }
            _ => Ok(()),
        }
    }
}

impl FkChecks {
    pub fn position_mm(&self) -> f64 {
        self.position.map_or(DEFAULT_POSITION_MM, NonNegative::get)
    }
}

impl Fk {
    pub fn tolerance(&self) -> Tolerance {
        let given = match self.tolerance {
            Some(FkTolerance::Scalar(position)) => PoseTolerances {
                position: Some(position),
                orientation: None,
            },
            Some(FkTolerance::Map(given)) => given,
            None => PoseTolerances::default(),
        };
        Tolerance {
            mm: given
                .position
                .map_or(DEFAULT_TOLERANCE.mm, NonNegative::get),
            rad: given
                .orientation
                .map_or(DEFAULT_TOLERANCE.rad, NonNegative::get),
        }
    }
}
