//! The functions that are timed on their own.

use std::path::Path;

use super::mm_and_degrees;
use crate::base::input::Input;
use crate::base::problem::Result;
use crate::base::units::MM_PER_METRE;
use crate::base::xml::Xml;
use crate::base::yaml::Document;
use crate::robot::collision::body;
use crate::robot::collision::pair::{self, Pair};
use crate::robot::description::urdf;
use crate::robot::kinematics::{Chain, JointKind, Pose, Robot, Tree};
use crate::sources::Sources;
use crate::sources::motion::{self, Surroundings};
use crate::toolpath::read::{Format, Reading};
use crate::toolpath::step::Step;

pub struct Toolpath(Input);

impl Toolpath {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self(Input::from_bytes("job", bytes))
    }

    /// Needs every move to be read and interpreted.
    pub fn length_mm(&self) -> Result<f64> {
        let mut length_mm = 0.0;
        let mut reading = Reading::default();
        reading.table.layout.outer_units = mm_and_degrees();
        let language = reading.language(Format::of(&self.0)?);
        let mut reader = language.open(&self.0)?;
        reader.observe_all(|step| {
            if let Step::Move(step) = step {
                length_mm += step.length_mm();
            }
        })?;
        Ok(length_mm)
    }
}

pub struct Arm(Chain);

impl Arm {
    pub fn new(urdf: &str, tip: &str) -> Result<Self> {
        let mut robot = Robot::new(urdf::read(&Xml::new(urdf)?)?);
        robot.named_tip = Some(robot.tree.find_link(tip)?);
        robot.chain().map(Self)
    }

    pub fn pose(&self, joints: &[f64]) -> Pose {
        self.0.pose(joints)
    }
}

/// A robot's bodies, and the pairs of them that its SRDF leaves to be checked.
pub struct Bodies {
    tree: Tree,
    pairs: Vec<Pair>,
}

impl Bodies {
    /// Both are YAML: the keys of a robot, and those beside it in a trajectory.
    pub fn new(robot: &str, keys: &str) -> Result<Self> {
        let (robot_keys, keys) = (
            Document::new("robot", robot).read()?,
            Document::new("keys", keys).read()?,
        );
        let checks = Document::new("checks", "clearance: 0").read()?;
        let mut sources = Sources::new(Path::new("."), None);
        let (robot, _) = motion::limited_robot(&robot_keys, (&keys, &checks), &mut sources)?;
        let Surroundings { srdf, bodies } =
            motion::surroundings((&robot_keys, &robot), (&keys, &checks), &mut sources)?;
        let tree = robot.tree;
        let all = body::pairs(&bodies).map(|pair| Pair::new(pair.map(|it| &bodies[it]), false));
        let is_checked = |it: &Pair| {
            let names = it.links.map(|link| tree.links()[link].name.as_str());
            srdf.exclusion(names).is_none() && !body::are_rigid(&tree, it.links)
        };
        Ok(Self {
            pairs: all.filter(is_checked).collect(),
            tree,
        })
    }

    /// `joints` are in metres and radians.
    pub fn least_gap_mm(&self, joints: &[(&str, f64)]) -> Result<f64> {
        let (mut configuration, mut poses) = (vec![0.0; self.tree.variables().len()], Vec::new());
        for (name, value) in joints {
            let index = self.tree.find_variable(name)?;
            let slides = self.tree.variables()[index].kind == JointKind::Prismatic;
            configuration[index] = value * if slides { MM_PER_METRE } else { 1.0 };
        }
        self.tree.link_poses(&configuration, &mut poses);
        Ok(pair::nearest(&self.pairs, &poses, f64::INFINITY).map_or(f64::NAN, |it| it.1.mm))
    }
}

/// The position, then the rotation matrix column by column.
pub fn metres_and_columns(pose: &Pose) -> Vec<f64> {
    let (position, rotation) = (
        pose.translation.vector / MM_PER_METRE,
        pose.rotation.to_rotation_matrix(),
    );
    [position.as_slice(), rotation.matrix().as_slice()].concat()
}
