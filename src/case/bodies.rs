//! The keys that add bodies to a robot, and that take pairs of them out.

use std::collections::HashMap;

use nalgebra::{Isometry3, Point3};
use schemars::JsonSchema;
use serde::Deserialize;

use super::pose::{Pose, PoseKeys};
use super::robot::UpAxisKey;
use super::scene::CapsuleShape;
use super::source::Source;
use crate::base::problem::{KeyPath, Problem, Result};
use crate::base::yaml::{At, Length, NonNegative};
use crate::robot::collision::body::{Body, Origin};
use crate::robot::collision::capsule::Capsule;
use crate::robot::collision::convex::{Cuboid, Cylinder};
use crate::robot::collision::pair::Pair;
use crate::robot::collision::solid::Form;
use crate::robot::kinematics::{Robot, Tree};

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

    /// The link that carries it and its frame there, unless it is on a link by name. A link that is
    /// called `tool` gives way to a tool that the case describes.
    pub fn on_base_or_tool(&self, robot: &Robot) -> Result<Option<(usize, Isometry3<f64>)>> {
        let has_tool =
            robot.tip_from_tool != Isometry3::identity() || robot.tree.link_index(TOOL).is_none();
        match &self.link {
            None => Ok(Some((robot.base, Isometry3::identity()))),
            Some(name) if name.value == TOOL && has_tool => Ok(Some((
                robot.tip().map_err(|it| it.at_key(&name.key))?,
                robot.tip_from_tool,
            ))),
            Some(_) => Ok(None),
        }
    }

    /// What `exclude` says of another body or its link would hold for this one too.
    pub fn demand_own_name<'a>(
        &self,
        others: &[Body],
        link_name: impl Fn(usize) -> &'a String,
    ) -> Result<()> {
        let name = &self.name;
        let is_taken = |it: &Body| {
            it.name == name.value
                || it.origin != Origin::Obstacle && *link_name(it.link) == name.value
        };
        match others.iter().any(is_taken) {
            true => Err(name
                .problem(format!("`{}` is already a body or its link", name.value))
                .help("give the obstacle a name of its own")),
            false => Ok(()),
        }
    }

    /// In the frame of its `link`.
    pub fn pose(&self) -> Result<Pose> {
        Pose::try_from(self.value.pose.clone()).map_err(|it| it.at_key(&self.key))
    }
}

pub fn validate_obstacles(obstacles: &[At<Obstacle>]) -> Result<()> {
    for obstacle in obstacles {
        obstacle.form()?;
        obstacle.pose()?;
    }
    Ok(())
}

/// For a case that measures surfaces.
pub fn refuse_negative(clearance: &Option<At<Length>>) -> Result<()> {
    match clearance.as_ref().filter(|it| it.value.0 < 0.0) {
        Some(limit) => Err(limit
            .problem("the depth of an overlap is measured only between capsules")
            .help("give a clearance of zero or more, and `exclude` what may touch")),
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
    pub fn apply(
        &self,
        pair: impl FnOnce() -> Pair,
        tree: Option<&Tree>,
        cuts: &mut Cuts,
    ) -> Result<Option<Pair>> {
        match (self, tree) {
            (Self::Checked, _) => Ok(Some(pair())),
            (Self::LeftOut(_), _) => Ok(None),
            (Self::Beyond(within), None) => {
                Err(within.problem("`within` needs a model with joints"))
            }
            (Self::Beyond(within), Some(tree)) => {
                let rest = pair()
                    .beyond_joint(tree, within.get())
                    .map_err(|it| it.at_key(&within.key))?;
                *cuts.0.entry(within.key.clone()).or_default() |= rest.is_some();
                Ok(rest)
            }
        }
    }
}

/// For each `within` that was applied, whether it left any pair to measure.
#[derive(Default)]
pub struct Cuts(HashMap<KeyPath, bool>);

impl Cuts {
    pub fn demand_remainders(self) -> Result<()> {
        match self
            .0
            .iter()
            .filter(|it| !it.1)
            .map(|it| it.0)
            .min_by_key(ToString::to_string)
        {
            Some(key) => Err(Problem::new(
                "one of the two is all within this distance of their joint",
            )
            .help("check its unit, or remove `within` to leave the pair out")
            .at_key(key)),
            None => Ok(()),
        }
    }
}
