//! The keys that add bodies to a robot, and that take pairs of them out.

use nalgebra::Point3;
use schemars::JsonSchema;
use serde::Deserialize;

use super::pose::{Pose, PoseKeys};
use super::scene::CapsuleShape;
use super::source::Source;
use crate::base::problem::{Problem, Result};
use crate::base::yaml::{At, Length, NonNegative};
use crate::robot::collision::capsule::Capsule;
use crate::robot::collision::convex::{Cuboid, Cylinder};
use crate::robot::collision::pair::Pair;
use crate::robot::collision::solid::Form;
use crate::robot::kinematics::Tree;

/// In `exclude`, every body.
pub const ANY: &str = "*";
/// As an obstacle's `link`, the robot's tool.
pub const TOOL: &str = "tool";

/// Two bodies or links; or two poses.
pub type PairOfNames = [At<String>; 2];

/// One of `box`, `sphere`, `cylinder`, `capsule` and `mesh`, and where it is.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Obstacle {
    pub name: At<String>,
    /// The link that carries it, or `tool`; the robot's base by default.
    pub link: Option<At<String>>,
    /// Its size along X, Y and Z, about its middle.
    #[serde(rename = "box")]
    cuboid: Option<[NonNegative<Length>; 3]>,
    /// Its radius.
    sphere: Option<SphereKeys>,
    /// With flat ends, along Z and about its middle.
    cylinder: Option<CylinderKeys>,
    capsule: Option<CapsuleShape>,
    /// An STL, OBJ, COLLADA or 3MF file. The first two are in the `units` around them.
    mesh: Option<Source<MeshOptions>>,
    #[serde(rename = "$rest")]
    #[schemars(flatten)]
    pose: PoseKeys,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
enum SphereKeys {
    Scalar(NonNegative<Length>),
    Map(Radius),
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(inline)]
struct Radius {
    radius: NonNegative<Length>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
enum CylinderKeys {
    /// Its radius, then its length.
    List([NonNegative<Length>; 2]),
    Map(RadiusAndLength),
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(inline)]
struct RadiusAndLength {
    radius: NonNegative<Length>,
    length: NonNegative<Length>,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
pub struct MeshOptions {
    /// A factor, or one for each of X, Y and Z.
    pub scale: Option<Scale>,
    pub up_axis: Option<UpAxisKey>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
pub enum Scale {
    Scalar(f64),
    List([f64; 3]),
}

/// What a COLLADA file's `<up_axis>` does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum UpAxisKey {
    /// Nothing, as in RViz and MoveIt. This is the default.
    Ignore,
    /// The mesh is turned so that this axis becomes Z.
    Apply,
}

pub enum ObstacleForm<'a> {
    Given(Form),
    Mesh(&'a Source<MeshOptions>),
}

impl At<Obstacle> {
    pub fn form(&self) -> Result<ObstacleForm<'_>> {
        let ball = |(SphereKeys::Scalar(radius) | SphereKeys::Map(Radius { radius }))| Capsule {
            axis: [Point3::origin(); 2],
            radius: radius.get(),
        };
        let can =
            |(CylinderKeys::List([radius, length])
             | CylinderKeys::Map(RadiusAndLength { radius, length }))| Cylinder {
                radius: radius.get(),
                half_length: length.get() / 2.0,
            };
        let given = [
            self.cuboid
                .map(|size| Form::Cuboid(Cuboid::centred(size.map(NonNegative::get)))),
            self.sphere.map(ball).map(Form::Capsule),
            self.cylinder.map(can).map(Form::Cylinder),
            self.capsule.as_ref().map(|it| Form::Capsule(it.0)),
        ];
        let given = given.into_iter().flatten().map(ObstacleForm::Given);
        let mut forms = given.chain(self.mesh.as_ref().map(ObstacleForm::Mesh));
        match (forms.next(), forms.next()) {
            (Some(form), None) => Ok(form),
            _ => Err(self.problem(
                "an obstacle has exactly one of `box`, `sphere`, `cylinder`, `capsule` and `mesh`",
            )),
        }
    }

    /// In the frame of its `link`.
    pub fn pose(&self) -> Result<Pose> {
        Pose::try_from(self.value.pose.clone()).map_err(|it| it.at_key(&self.key))
    }
}

pub fn validate_obstacles(obstacles: &[At<Obstacle>]) -> Result<()> {
    for (index, obstacle) in obstacles.iter().enumerate() {
        obstacle.form()?;
        obstacle.pose()?;
        let name = &obstacle.name;
        if obstacles[..index]
            .iter()
            .any(|it| it.name.value == name.value)
        {
            return Err(name.problem(format!("two obstacles are named `{}`", name.value)));
        }
    }
    Ok(())
}

/// For a case that measures surfaces.
pub fn refuse_negative(clearance: &Option<At<Length>>) -> Result<()> {
    match clearance.as_ref().filter(|it| it.value.0 < 0.0) {
        Some(limit) => Err(Problem::new(
            "the depth of an overlap is measured only between capsules",
        )
        .help("give a clearance of zero or more, and `exclude` what may touch")
        .at_key(&limit.key)),
        None => Ok(()),
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
pub enum Exclusion {
    List(PairOfNames),
    Map(Reasoned),
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Reasoned {
    pair: PairOfNames,
    /// Why the two need no check.
    reason: Option<String>,
    /// Leaves out only what is this near to the joint between them. It overrules an SRDF.
    within: Option<At<NonNegative<Length>>>,
}

impl Exclusion {
    pub fn pair(&self) -> &PairOfNames {
        let (Self::List(pair) | Self::Map(Reasoned { pair, .. })) = self;
        pair
    }

    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::List(_) => None,
            Self::Map(it) => it.reason.as_deref().filter(|it| !it.trim().is_empty()),
        }
    }

    pub fn within(&self) -> Option<&At<NonNegative<Length>>> {
        match self {
            Self::List(_) => None,
            Self::Map(it) => it.within.as_ref(),
        }
    }
}

/// What becomes of two bodies on different links.
pub enum Ruling<'a> {
    Checked,
    /// But for what is this near to their joint.
    Beyond(&'a At<NonNegative<Length>>),
    /// With the reason given, if any.
    LeftOut(Option<&'a str>),
}

impl<'a> Ruling<'a> {
    /// From the exclusions that name the two, and from an SRDF's.
    pub fn of(listed: &[&'a Exclusion], by_srdf: Option<Option<&'a str>>, are_rigid: bool) -> Self {
        let whole = listed
            .iter()
            .filter(|it| it.within().is_none())
            .map(|it| it.reason());
        let whole = whole.chain(are_rigid.then_some(Some("no joint moves one against the other")));
        let whole = whole.reduce(Option::or);
        let near = listed.iter().filter_map(|it| it.within());
        match (
            whole,
            near.max_by(|a, b| a.get().total_cmp(&b.get())),
            by_srdf,
        ) {
            (Some(reason), ..) => Self::LeftOut(reason.or(by_srdf.flatten())),
            (None, Some(within), _) => Self::Beyond(within),
            (None, None, Some(reason)) => Self::LeftOut(reason),
            (None, None, None) => Self::Checked,
        }
    }

    /// What is measured of `pair`, if anything. A table of link poses has no `tree`.
    pub fn apply(&self, pair: impl FnOnce() -> Pair, tree: Option<&Tree>) -> Result<Option<Pair>> {
        match (self, tree) {
            (Self::Checked, _) => Ok(Some(pair())),
            (Self::LeftOut(_), _) => Ok(None),
            (Self::Beyond(within), None) => {
                Err(within.problem("`within` needs a model with joints"))
            }
            (Self::Beyond(within), Some(tree)) => pair()
                .beyond_joint(tree, within.get())
                .map_err(|it| it.at_key(&within.key)),
        }
    }
}
