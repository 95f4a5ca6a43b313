//! The keys of a `transform` case.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::problem::{Problem, Result};
use crate::base::yaml::{Angle, At, Length, NonNegative};
use crate::case::placement::Placement;
use crate::case::table::TableSource;
use crate::case::toolpath::Toolpath;
use crate::robot::kinematics::Pose;
use crate::robot::kinematics::random::MAX_DRAWS;

const DEFAULT_POSITION_MM: f64 = 0.001;
const DEFAULT_NORMAL_DEG: f64 = 0.01;
const DEFAULT_RANGE_MM: [f64; 2] = [-500.0, 500.0];

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Transform {
    /// In the build plate's frame: `random`, a table of x, y and z, or a toolpath. Commands get them
    /// as `{points}`, in the `units` in force here, or else in mm.
    pub points: At<PointSource>,
    /// Where the build plate is in the frame of the result; at its origin by default.
    pub placement: Option<At<Placement>>,
    /// The output under test: one row for each point.
    pub result: TableSource,
    /// The way back. A command gets the result as `{points}`, or its own bytes as `{result}`. Adds the check `round_trip`.
    pub inverse: Option<TableSource>,
    #[serde(default)]
    pub checks: TransformChecks,
    /// How far the result may be from the approved one: a length, or one for each quantity.
    tolerance: Option<TransformTolerance>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
pub enum PointSource {
    Scalar(Toolpath),
    #[serde(rename = "Map:random")]
    Random(RandomPoints),
    #[schemars(skip)]
    Map(Toolpath),
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct RandomPoints {
    /// The draws of NumPy's `default_rng(seed).uniform(low, high, (count, 3))`, in mm.
    pub random: At<PointDraws>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct PointDraws {
    pub seed: u64,
    pub count: usize,
    /// `[low, high]` along each axis; 500 mm to either side by default.
    range: Option<[Length; 2]>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct TransformChecks {
    /// How far a point may be from where the placement puts it; 0.001 mm by default. Always runs.
    position: Option<NonNegative<Length>>,
    /// The angle by which a normal may be off. With it, every point gets a normal. Without it, 0.01 deg
    /// holds if both the points and the result have normals.
    pub normal: Option<NonNegative<Angle>>,
    /// How far `inverse` may leave a point from where it started; as `position` by default.
    round_trip: Option<At<NonNegative<Length>>>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
enum TransformTolerance {
    Scalar(NonNegative<Length>),
    Map(PointTolerances),
}

#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
#[schemars(inline)]
struct PointTolerances {
    /// 0.001 mm by default.
    position: Option<NonNegative<Length>>,
    /// 0.01 deg by default.
    normal: Option<NonNegative<Angle>>,
}

#[derive(Clone, Copy)]
pub struct Allowed {
    pub position_mm: f64,
    pub normal_deg: f64,
}

impl Allowed {
    fn new(position: Option<NonNegative<Length>>, normal: Option<NonNegative<Angle>>) -> Self {
        Self {
            position_mm: position.map_or(DEFAULT_POSITION_MM, NonNegative::get),
            normal_deg: normal.map_or(DEFAULT_NORMAL_DEG, |it| it.get().to_degrees()),
        }
    }
}

impl Transform {
    pub fn validate(&self) -> Result<()> {
        self.base_from_plate()?;
        if let Some(check) = self
            .checks
            .round_trip
            .as_ref()
            .filter(|_| self.inverse.is_none())
        {
            return Err(check
                .problem("`round_trip` needs the way back")
                .help("add `inverse: {run: [PROGRAM, \"{points}\", \"{out}\"]}`"));
        }
        if let Some(inverse) = &self.inverse
            && !(inverse.is_command() && (inverse.uses("points") || inverse.uses("result")))
        {
            let problem =
                Problem::new("`inverse` is not given the result, so it cannot take it back");
            return Err(problem
                .help("make it a command with \"{points}\" or \"{result}\"")
                .at_key(&inverse.key));
        }
        match &self.points.value {
            PointSource::Scalar(source) | PointSource::Map(source) => {
                source.options.resolve(source.units).map(drop)
            }
            PointSource::Random(RandomPoints { random }) => match random.range_mm() {
                _ if !(1..=MAX_DRAWS).contains(&random.count) => {
                    Err(random.problem(format!("`count` must be from 1 to {MAX_DRAWS}")))
                }
                [low, high] if low >= high => Err(random
                    .problem("`range` must rise")
                    .help("write it as `[-500 mm, 500 mm]`")),
                _ => Ok(()),
            },
        }
    }

    pub fn base_from_plate(&self) -> Result<Pose> {
        (self.placement.as_ref()).map_or(Ok(Pose::identity()), |it| it.holder_from_plate(false))
    }

    pub fn limits(&self) -> Allowed {
        Allowed::new(self.checks.position, self.checks.normal)
    }

    pub fn round_trip_limits(&self) -> Allowed {
        let own = self.checks.round_trip.as_deref().copied();
        Allowed::new(own.or(self.checks.position), self.checks.normal)
    }

    pub fn tolerance(&self) -> Allowed {
        match self.tolerance {
            Some(TransformTolerance::Map(given)) => Allowed::new(given.position, given.normal),
            Some(TransformTolerance::Scalar(position)) => Allowed::new(Some(position), None),
            None => Allowed::new(None, None),
        }
    }
}

impl PointDraws {
    pub fn range_mm(&self) -> [f64; 2] {
        self.range.map_or(DEFAULT_RANGE_MM, |it| it.map(f64::from))
    }
}
