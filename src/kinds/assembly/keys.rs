//! The keys of an `assembly` case.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::problem::Result;
use crate::base::yaml::{Amount, Angle, At, Length, Named, NonNegative, OneOrMore, Text};
use crate::case::bodies::{Exclusion, Obstacle, PairOfNames};
use crate::case::robot::Robot;
use crate::case::scene::CapsuleShape;
use crate::case::source::Source;
use crate::case::table::TableSource;
use crate::robot::kinematics::Tolerance;

/// The name of the model that is composed from `library`.
pub const LIBRARY_MODEL: &str = "library";
const DEFAULT_TOLERANCE: Tolerance = Tolerance {
    mm: 0.001,
    rad: 0.001f64.to_radians(),
};

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Assembly {
    /// Robots, or tables of link poses, by name. Differences are each minus the first.
    #[serde(default)]
    pub models: Named<At<ModelKeys>>,
    /// Modules with their mounting frames. Adds the model `library`.
    pub library: Option<Source>,
    /// Each variant's installed modules, or `all` that the library allows. Sources get
    /// `{variant}` and `{modules}`.
    pub variants: Option<At<Variants>>,
    /// Joint values by the pose's name, and `random`; or a table. Joints not named are 0.
    pub poses: Option<At<Poses>>,
    /// Lists of poses, joined by straight lines in joint space; or `in_order` for all the poses.
    pub motions: Option<At<Motions>>,
    /// Pairs of poses whose clearances the report sets next to each other.
    #[serde(default)]
    pub side_by_side: Vec<PairOfNames>,
    /// Lays each model's first shared link onto the first model's before frames are compared.
    #[serde(default)]
    pub align_bases: bool,
    #[serde(default)]
    bodies: BodiesKey,
    /// Bodies around the judged model, or on it.
    #[serde(default)]
    pub obstacles: Vec<At<Obstacle>>,
    /// What your software recorded, or an operator saw. Adds the check `expect`.
    #[serde(default)]
    pub expect: Vec<At<Expectation>>,
    /// Added to those of the models' files.
    #[serde(default)]
    pub capsules: Vec<At<CapsuleKeys>>,
    /// `false` leaves out the shapes of the models' files.
    pub model_shapes: Option<bool>,
    /// Pairs of bodies or links whose clearance is not checked. `*` stands for any.
    #[serde(default)]
    pub exclude: Vec<Exclusion>,
    /// A MoveIt file, whose disabled pairs are excluded too. It may use xacro.
    pub srdf: Option<Source>,
    /// Conditions on joint values. Adds the check `rules`.
    #[serde(default)]
    pub rules: Vec<RuleKeys>,
    /// A table of shape, joint, slot, motor and node. Adds the check `labels`.
    pub labels: Option<TableSource>,
    /// How far a link may move from its approved pose without being a change.
    tolerance: Option<AssemblyTolerance>,
    #[serde(default)]
    pub checks: AssemblyChecks,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
pub enum ModelKeys {
    #[serde(rename = "Map:poses")]
    Recorded(Box<RecordedModel>),
    Map(Box<RobotModel>),
}

/// From the model's own names of links and joints to those of the case.
pub type NameMap = BTreeMap<String, At<String>>;

#[derive(Debug, Deserialize, JsonSchema)]
pub struct RecordedModel {
    /// Rows of pose, link, x, y, z, qw, qx, qy, qz. A program gets `{joints}`, a CSV file.
    pub poses: TableSource,
    /// From the model's own names of links and joints to those of the case.
    #[serde(default)]
    names: NameMap,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct RobotModel {
    /// From the model's own names of links and joints to those of the case.
    #[serde(default)]
    names: NameMap,
    #[serde(rename = "$rest")]
    #[schemars(flatten)]
    pub robot: At<Robot>,
}

impl ModelKeys {
    pub fn names(&self) -> &NameMap {
        match self {
            Self::Recorded(model) => &model.names,
            Self::Map(model) => &model.names,
        }
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
pub enum Variants {
    Scalar(All),
    Map(Named<At<Vec<Text>>>),
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum All {
    /// Every choice of modules that the library allows.
    All,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
pub enum Poses {
    Scalar(TableSource),
    #[serde(rename = "Map:file")]
    #[schemars(skip)]
    File(TableSource),
    #[serde(rename = "Map:run")]
    #[schemars(skip)]
    Run(TableSource),
    Map(ListedPoses),
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct ListedPoses {
    /// Seeded draws, named `random 1` and so on.
    pub random: Option<At<RandomPoses>>,
    #[serde(rename = "$rest")]
    #[schemars(flatten)]
    pub named: Named<BTreeMap<String, Amount>>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct RandomPoses {
    pub seed: u64,
    pub count: usize,
    /// For every joint; each joint's limits by default.
    pub range: Option<[Amount; 2]>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
pub enum Motions {
    Scalar(InOrder),
    List(Vec<At<Vec<At<String>>>>),
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum InOrder {
    /// From each pose to the next.
    InOrder,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct CapsuleKeys {
    /// The link's name by default.
    name: Option<String>,
    pub link: At<String>,
    /// The models that carry it; by default the one named `collision`, else the first.
    pub models: Option<OneOrMore<At<String>>>,
    #[serde(rename = "$rest")]
    #[schemars(flatten)]
    pub shape: CapsuleShape,
}

impl CapsuleKeys {
    pub fn name(&self) -> &str {
        self.name.as_ref().unwrap_or(&self.link)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum BodiesKey {
    /// Cylinders get round caps, and boxes and meshes are not used. This is the default.
    #[default]
    Capsules,
    /// Meshes, boxes and flat cylinders as they are.
    Exact,
}

/// One of `pair`, `nearest` and `joint`.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Expectation {
    /// Two bodies or links, whose gap is `clearance`.
    pair: Option<PairOfNames>,
    /// The two that are nearest of all that are checked.
    nearest: Option<PairOfNames>,
    /// A joint, by which the link `moves` hangs.
    joint: Option<At<String>>,
    moves: Option<At<String>>,
    /// Needed if there are several.
    pub pose: Option<At<String>>,
    /// Every variant that has the names, by default.
    pub variant: Option<At<String>>,
    pub clearance: Option<Length>,
    /// 0.001 mm by default.
    within: Option<NonNegative<Length>>,
}

pub enum Expected<'a> {
    Gap(&'a PairOfNames),
    Nearest(&'a PairOfNames),
    Moves {
        joint: &'a At<String>,
        link: &'a At<String>,
    },
}

impl At<Expectation> {
    pub fn expected(&self) -> Result<Expected<'_>> {
        let is_of_gap = self.pose.is_some() || self.clearance.is_some() || self.within.is_some();
        match (&self.pair, &self.nearest, &self.joint, &self.moves) {
            (Some(pair), None, None, None) if self.clearance.is_some() => Ok(Expected::Gap(pair)),
            (None, Some(pair), None, None) => Ok(Expected::Nearest(pair)),
            (None, None, Some(joint), Some(link)) if !is_of_gap => Ok(Expected::Moves { joint, link }),
            _ => Err(self.problem("an expectation has a `pair` and its `clearance`, or a `nearest` pair, or a `joint` and the link that it `moves`")),
        }
    }
}

impl Expectation {
    pub fn within_mm(&self) -> f64 {
        self.within.map_or(DEFAULT_TOLERANCE.mm, NonNegative::get)
    }
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
enum SrdfCheck {
    Scalar(bool),
    Map(Sampling),
}

/// The random poses in which "Never" pairs must not meet.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Sampling {
    pub seed: u64,
    pub count: usize,
}

impl Default for Sampling {
    fn default() -> Self {
        Self {
            seed: 0,
            count: 2000,
        }
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct RuleKeys {
    pub name: At<String>,
    /// Inequalities over joint values in the case's units, joined by `any(…)` and `all(…)`.
    pub holds: At<String>,
    /// The two capsules or links that the rule keeps apart.
    pub covers: Option<PairOfNames>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
enum AssemblyTolerance {
    Scalar(NonNegative<Length>),
    Map(PoseTolerance),
}

#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
#[schemars(inline)]
struct PoseTolerance {
    /// 0.001 mm by default.
    position: Option<NonNegative<Length>>,
    /// 0.001 deg by default.
    orientation: Option<NonNegative<Angle>>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct AssemblyChecks {
    /// How far a link of any model may be from where the first model has it.
    pub frame_position: Option<NonNegative<Length>>,
    /// How far it may be turned.
    pub frame_orientation: Option<NonNegative<Angle>>,
    /// The least gap between two bodies, in every pose.
    pub clearance: Option<At<Length>>,
    /// The least gap between two bodies, proved over every motion.
    pub swept_clearance: Option<At<Length>>,
    /// How far two models that both carry capsules may differ about a gap.
    pub clearance_agreement: Option<NonNegative<Length>>,
    /// Every pair that is not checked by volume must have a rule or a reason.
    #[serde(default)]
    pub coverage: bool,
    /// How far a mesh may stick out of its link's capsules.
    pub enclosure: Option<NonNegative<Length>>,
    /// Every pose is within them.
    #[serde(default)]
    pub joint_limits: bool,
    /// The models agree on the limits of position, speed and effort.
    #[serde(default)]
    pub limit_agreement: bool,
    /// Masses and inertias are physically possible.
    #[serde(default)]
    pub inertia: bool,
    /// Its names exist, its named poses are clear, and its "Never" pairs meet in no random pose.
    srdf: Option<SrdfCheck>,
}

impl AssemblyChecks {
    pub fn clearance_mm(&self) -> Option<f64> {
        self.clearance.as_ref().map(|it| it.value.0)
    }

    pub fn srdf(&self) -> Option<Sampling> {
        match self.srdf? {
            SrdfCheck::Scalar(is_on) => is_on.then(Sampling::default),
            SrdfCheck::Map(sampling) => Some(sampling),
        }
    }

    pub fn measure_volume(&self) -> bool {
        self.clearance.is_some() || self.swept_clearance.is_some()
    }
}

impl Assembly {
    pub fn tolerance(&self) -> Tolerance {
        let (position, orientation) = match self.tolerance {
            None => (None, None),
            Some(AssemblyTolerance::Scalar(position)) => (Some(position), None),
            Some(AssemblyTolerance::Map(both)) => (both.position, both.orientation),
        };
        Tolerance {
            mm: position.map_or(DEFAULT_TOLERANCE.mm, NonNegative::get),
            rad: orientation.map_or(DEFAULT_TOLERANCE.rad, NonNegative::get),
        }
    }

    pub fn model_names(&self) -> impl Iterator<Item = &str> {
        let names = self.models.iter().map(|model| model.0.as_str());
        names.chain(self.library.as_ref().map(|_| LIBRARY_MODEL))
    }

    pub fn is_exact(&self) -> bool {
        self.bodies == BodiesKey::Exact
    }

    /// Whether anything rests on the models' collision shapes.
    pub fn measures_bodies(&self) -> bool {
        let checks = &self.checks;
        let has_gap = self.expect.iter().any(|it| it.joint.is_none());
        checks.measure_volume()
            || has_gap
            || checks.clearance_agreement.is_some()
            || checks.enclosure.is_some()
            || checks.srdf().is_some()
    }
}
