//! A robot, in any of its formats.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::placeholder::mentions;
use super::pose::Pose;
use super::source::Source;
use crate::base::problem::{Problem, Result};
use crate::base::yaml::{Amount, Angle, At, Length, Text};
use crate::robot::description::dh;
use crate::robot::kinematics::{self, Coupling, JointKind, Limits, Rate, Tree};

/// One of `urdf`, `dh`, `scene` and `builtin`, and the frames that matter.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Robot {
    /// A URDF or xacro file.
    pub urdf: Option<Source>,
    /// A Denavit-Hartenberg table.
    pub dh: Option<At<Dh>>,
    /// An exported object hierarchy, in JSON or YAML.
    pub scene: Option<Source>,
    /// `abb-irb6700-200-260`.
    pub builtin: Option<At<String>>,
    /// For xacro and meshes: folders that hold ROS packages, or each package's folder by its name.
    pub packages: Option<At<Packages>>,
    /// For xacro: values for `$(arg …)`.
    pub args: Option<At<BTreeMap<String, Text>>>,
    /// For xacro: values for `$(optenv …)` and `$(env …)`. The machine's own are never read.
    pub env: Option<At<BTreeMap<String, Text>>>,
    pub up_axis: Option<UpAxisKey>,
    /// The link whose frame poses are given in; the root by default.
    pub base: Option<At<String>>,
    /// The link that carries the tool; `tool0` or the only end by default.
    pub tip: Option<At<String>>,
    /// The tool in the tip's frame.
    pub tool: Option<Pose>,
    /// What other joints add to a joint: with `{joint_3: {joint_2: -1}}`, joint 3 stands at its own
    /// value less that of joint 2.
    pub coupling: Option<BTreeMap<String, BTreeMap<String, At<f64>>>>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
pub enum Packages {
    Scalar(String),
    List(Vec<String>),
    Map(BTreeMap<String, String>),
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

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Dh {
    convention: Convention,
    joints: Vec<At<DhJoint>>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Convention {
    /// Rz(θ) Tz(d) Tx(a) Rx(α).
    Standard,
    /// Rx(α) Tx(a) Rz(θ) Tz(d).
    Modified,
}

/// What is left out is zero.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
struct DhJoint {
    /// `joint_1` and so on by default.
    name: Option<String>,
    #[serde(rename = "type", default)]
    kind: DhKind,
    d: Option<Length>,
    a: Option<Length>,
    alpha: Option<Angle>,
    /// The fixed angle of a prismatic joint.
    theta: Option<Angle>,
    /// Added to the joint's value.
    offset: Option<Amount>,
    /// The lowest and the highest value, without the offset.
    limits: Option<[Amount; 2]>,
    /// The highest speed, such as `110 deg/s`.
    speed: Option<Amount>,
}

#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum DhKind {
    #[default]
    Revolute,
    Prismatic,
}

pub enum Format<'a> {
    Urdf(&'a Source),
    Dh(&'a At<Dh>),
    Scene(&'a Source),
    BuiltIn(&'a At<String>),
}

impl At<Robot> {
    /// Also validates.
    pub fn format(&self) -> Result<Format<'_>> {
        let xacro_keys = [
            self.packages.as_ref().map(|it| &it.key),
            self.args.as_ref().map(|it| &it.key),
            self.env.as_ref().map(|it| &it.key),
        ];
        if let (Some(key), None) = (xacro_keys.into_iter().flatten().next(), &self.urdf) {
            return Err(Problem::new("this key is for a xacro file under `urdf`").at_key(key));
        }
        let formats = [
            self.urdf.as_ref().map(Format::Urdf),
            self.dh.as_ref().map(Format::Dh),
            self.scene.as_ref().map(Format::Scene),
            self.builtin.as_ref().map(Format::BuiltIn),
        ];
        let mut formats = formats.into_iter().flatten();
        match (formats.next(), formats.next()) {
            (Some(format), None) => Ok(format),
            _ => {
                Err(self.problem("a robot has exactly one of `urdf`, `dh`, `scene` and `builtin`"))
            }
        }
    }
}

impl Robot {
    /// Whether `{placeholder}` appears in its file's source or in its `args` or `env`.
    pub fn uses(&self, placeholder: &str) -> bool {
        let mut sources = self.urdf.iter().chain(&self.scene);
        let mut args = self.args.iter().chain(&self.env).flat_map(|it| it.values());
        sources.any(|it| it.uses(placeholder)) || args.any(|it| mentions(it, placeholder))
    }

    /// `tree` with this robot's coupling, base, tip and tool.
    pub fn around(&self, mut tree: Tree) -> Result<kinematics::Robot> {
        let mut couplings = Vec::new();
        for (driven, shares) in self.coupling.iter().flatten() {
            for (by, factor) in shares {
                let find = |name| {
                    tree.find_variable(name)
                        .map_err(|it| it.at_key(&factor.key))
                };
                if driven == by {
                    return Err(factor.problem("a joint cannot be coupled to itself"));
                }
                couplings.push(Coupling {
                    driven: find(driven)?,
                    by: find(by)?,
                    factor: factor.value,
                });
            }
        }
        tree.couple(&couplings);
        let link = |name: &Option<At<String>>| {
            let find = |name: &At<String>| tree.find_link(name).map_err(|it| it.at_key(&name.key));
            name.as_ref().map(find).transpose()
        };
        Ok(kinematics::Robot {
            base: link(&self.base)?.unwrap_or(0),
            named_tip: link(&self.tip)?,
            tip_from_tool: self.tool.unwrap_or_default().0,
            tree,
        })
    }
}

impl Dh {
    pub fn tree(&self) -> Result<Tree> {
        if self.joints.is_empty() {
            return Err(Problem::new("the table has no joints"));
        }
        let rows = self
            .joints
            .iter()
            .zip(1..)
            .map(|(joint, number)| joint.row(number));
        let convention = match self.convention {
            Convention::Standard => dh::Convention::Standard,
            Convention::Modified => dh::Convention::Modified,
        };
        dh::tree(convention, &rows.collect::<Result<Vec<_>>>()?)
    }
}

impl At<DhJoint> {
    fn row(&self, number: usize) -> Result<dh::Row> {
        let d = self.d.unwrap_or_default().0;
        let offset = |kind: JointKind| {
            self.offset
                .as_ref()
                .map_or(Ok(0.0), |it| it.resolve(kind.dimension()))
        };
        let (kind, d, theta) = match self.kind {
            DhKind::Revolute if self.theta.is_some() => {
                return Err(self
                    .problem("`theta` is for a prismatic joint")
                    .help("a revolute joint has an `offset`"));
            }
            DhKind::Revolute => (JointKind::Revolute, d, offset(JointKind::Revolute)?),
            DhKind::Prismatic => (
                JointKind::Prismatic,
                d + offset(JointKind::Prismatic)?,
                self.theta.unwrap_or_default().0,
            ),
        };
        Ok(dh::Row {
            name: self
                .name
                .clone()
                .unwrap_or_else(|| format!("joint_{number}")),
            kind,
            theta,
            d,
            a: self.a.unwrap_or_default().0,
            alpha: self.alpha.unwrap_or_default().0,
            limits: self
                .limits
                .as_ref()
                .map(|ends| limits(ends, kind))
                .transpose()?,
            speed_limit: self
                .speed
                .as_ref()
                .map(|it| rate_limit(it, kind, Rate::Speed))
                .transpose()?,
        })
    }
}

pub fn limits([low, high]: &[Amount; 2], kind: JointKind) -> Result<Limits> {
    let (lower, upper) = (
        low.resolve(kind.dimension())?,
        high.resolve(kind.dimension())?,
    );
    match lower <= upper {
        true => Ok(Limits { lower, upper }),
        false => Err(low.0.problem("the lower end is above the upper end")),
    }
}

pub fn rate_limit(amount: &Amount, kind: JointKind, rate: Rate) -> Result<f64> {
    match amount.resolve(kind.rate_dimension(rate))? {
        limit if limit > 0.0 => Ok(limit),
        _ => Err(amount.0.problem(format!(
            "{} limit must be above zero",
            ["a speed", "an acceleration", "a jerk"][rate as usize]
        ))),
    }
}
