//! One build of the robot, and each model's account of where its links are.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use super::volumes::Volumes;
use crate::base::bisect::blend;
use crate::base::problem::{Problem, Result};
use crate::base::text::fixed;
use crate::findings::bodies::listed;
use crate::robot::collision::solid::Solid;
use crate::robot::description::scene::WORLD;
use crate::robot::description::srdf::Srdf;
use crate::robot::kinematics::{Joint, JointKind, Limits, Pose, PoseError, Robot, Tolerance};

/// The model that clearances are judged on, if there is one of this name.
pub const COLLISION_MODEL: &str = "collision";

/// Rounding, in a link that stands still.
const STILL: Tolerance = Tolerance {
    mm: 1e-6,
    rad: 1e-9,
};

pub struct Variant {
    /// Empty if the case has no variants.
    pub name: String,
    pub joints: Vec<Driven>,
    pub poses: Vec<NamedPose>,
    /// Never empty. Differences are each minus the first.
    pub models: Vec<Model>,
    /// From one of `poses` to another.
    pub motions: Vec<[usize; 2]>,
    pub srdf: Rc<Srdf>,
    /// Each of the case's, in the frame that it names.
    pub obstacles: Vec<Solid>,
}

/// A joint that poses give a value to.
#[derive(Debug, Clone, PartialEq)]
pub struct Driven {
    pub name: String,
    pub kind: JointKind,
    pub limits: Option<Limits>,
}

/// One of a case's `poses`: a value for each of the variant's joints.
#[derive(Debug, Clone)]
pub struct NamedPose {
    pub name: String,
    pub values: Vec<f64>,
}

impl Variant {
    pub fn collision_index(&self) -> usize {
        let is_it = |model: &Model| model.name == COLLISION_MODEL;
        self.models.iter().position(is_it).unwrap_or(0)
    }

    pub fn collision_model(&self) -> &Model {
        &self.models[self.collision_index()]
    }

    /// `text`, with the variant's name before it if it has one.
    pub fn place(&self, text: &str) -> String {
        match (self.name.as_str(), text) {
            ("", only) | (only, "") => only.to_owned(),
            (name, _) => format!("{name}: {text}"),
        }
    }

    /// `text`, with the model's name before it if there are several.
    pub fn in_model(&self, model: &Model, text: &str) -> String {
        match self.models.len() {
            1 => text.to_owned(),
            _ => format!("{}: {text}", model.name),
        }
    }

    /// The models that have joints.
    pub fn mechanisms(&self) -> impl Iterator<Item = (&Model, &Mechanism)> {
        self.models
            .iter()
            .filter_map(|it| Some((it, it.mechanism.as_ref()?)))
    }

    pub fn motion_name(&self, motion: [usize; 2]) -> String {
        let [from, to] = motion.map(|pose| &self.poses[pose].name);
        format!("{from} → {to}")
    }

    /// Those of the collision model, part of the way through a motion. `None` if it has no joints.
    pub fn link_poses_along(&self, motion: [usize; 2], time: f64) -> Option<Vec<Pose>> {
        let mechanism = self.collision_model().mechanism.as_ref()?;
        let [from, to] = motion.map(|pose| mechanism.configuration(&self.poses[pose]));
        let configuration = Vec::from_iter(blend(&from, &to, time));
        Some(mechanism.robot.link_poses(&configuration))
    }

    /// The values, part of the way through a motion, of the joints that it moves.
    pub fn changing_joints(&self, motion: [usize; 2], time: f64) -> String {
        let [from, to] = motion.map(|pose| &self.poses[pose].values);
        let joints = self.joints.iter().zip(blend(from, to, time)).enumerate();
        listed(
            joints
                .filter(|it| from[it.0] != to[it.0])
                .map(|(_, (joint, value))| {
                    let (value, unit) =
                        (fixed(joint.kind.shown(value), 3), joint.kind.shown_unit());
                    format!("{} = {value} {unit}", joint.name)
                }),
        )
    }
}

/// Which of `variants` a table's cell names. Spreadsheets write `2.0` for `2`.
pub fn variant_called<'a>(cell: &str, variants: &[&'a str]) -> Option<&'a str> {
    let find = |name: &str| variants.iter().copied().find(|it| *it == name);
    find(cell).or_else(|| find(cell.strip_suffix(".0")?))
}

/// From a model's own names of links and joints to the case's.
#[derive(Debug, Clone, Default)]
pub struct Names(pub BTreeMap<String, String>);

impl Names {
    pub fn common<'a>(&'a self, own: &'a str) -> &'a str {
        self.0.get(own).map_or(own, String::as_str)
    }
}

pub struct Model {
    pub name: String,
    /// Those of the tree come first, in its order.
    pub frames: Vec<Frame>,
    /// Pose after pose, each of `frames`.
    pub world_from_frame: Vec<Pose>,
    /// False for a table that has only positions.
    pub is_oriented: bool,
    /// `None` for a table of link poses.
    pub mechanism: Option<Mechanism>,
}

pub struct Frame {
    pub name: String,
    pub own_name: String,
    pub parent: Option<usize>,
}

/// A model that can be put in any pose.
pub struct Mechanism {
    pub robot: Robot,
    pub volumes: Rc<Volumes>,
    pub names: Names,
    /// For each variable of the tree, which of the variant's joints it is.
    sources: Vec<usize>,
}

impl Mechanism {
    /// Adds the robot's joints to `joints`, where they are not yet.
    pub fn new(
        (robot, volumes): (Robot, Rc<Volumes>),
        names: Names,
        joints: &mut Vec<Driven>,
    ) -> Result<Self> {
        let mut sources = Vec::new();
        for variable in robot.tree.variables() {
            let (name, kind) = (names.common(&variable.name), variable.kind);
            let index = joints.iter().position(|joint| joint.name == name);
            let index = index.unwrap_or_else(|| {
                joints.push(Driven {
                    name: name.to_owned(),
                    kind,
                    limits: variable.limits,
                });
                joints.len() - 1
            });
            if joints[index].kind != kind {
                let message = format!("joint `{name}` turns in one model and slides in another");
                return Err(Problem::new(message));
            }
            if sources.contains(&index) {
                return Err(Problem::new(format!("`names` makes two joints `{name}`")));
            }
            sources.push(index);
        }
        Ok(Self {
            robot,
            volumes,
            names,
            sources,
        })
    }

    pub fn configuration(&self, pose: &NamedPose) -> Vec<f64> {
        self.sources.iter().map(|&it| pose.values[it]).collect()
    }

    pub fn moving_joints(&self) -> impl Iterator<Item = &Joint> {
        let joints = self.robot.tree.all_joints();
        joints.filter(|joint| joint.kind != JointKind::Fixed)
    }

    /// The joints that take a value and move none of `links`, by the case's names.
    pub fn joints_moving_none(&self, links: impl Iterator<Item = usize>) -> Vec<&str> {
        let tree = &self.robot.tree;
        let moving: HashSet<_> = links
            .flat_map(|link| tree.ancestry(link))
            .flat_map(|link| &tree.links()[link].joint)
            .flat_map(|joint| &joint.drive.terms)
            .map(|term| term.0)
            .collect();
        let variables = tree.variables().iter().enumerate();
        let idle = variables.filter(|it| !moving.contains(&it.0));
        idle.map(|it| self.names.common(&it.1.name)).collect()
    }

    /// By the case's name. Followers count.
    pub fn has_joint(&self, name: &str) -> bool {
        self.moving_joints()
            .any(|it| self.names.common(&it.name) == name)
    }

    /// Whether `name` is the joint's `own` name, or the case's for it.
    pub fn is_called(&self, own: &str, name: &str) -> bool {
        own == name || self.names.common(own) == name
    }

    /// Whether `name` is `joint`, or the joint that it follows.
    pub fn drives(&self, name: &str, joint: &Joint) -> bool {
        let leader = match joint.drive.terms[..] {
            [(variable, _)] => &self.robot.tree.variables()[variable].name,
            _ => &joint.name,
        };
        self.is_called(&joint.name, name) || self.is_called(leader, name)
    }

    /// The nearest joint that moves `link`.
    pub fn parent_joint(&self, link: usize) -> Option<&Joint> {
        let tree = &self.robot.tree;
        let mut joints = tree.ancestry(link).flat_map(|it| &tree.links()[it].joint);
        joints.find(|joint| joint.kind != JointKind::Fixed)
    }
}

impl Model {
    pub fn posed(name: &str, mechanism: Mechanism, poses: &[NamedPose]) -> Result<Self> {
        let Mechanism { robot, names, .. } = &mechanism;
        let frame = |own_name: &str, parent| Frame {
            name: names.common(own_name).to_owned(),
            own_name: own_name.to_owned(),
            parent,
        };
        let links = robot.tree.links().iter().enumerate();
        let links = links.map(|(index, link)| frame(&link.name, robot.tree.parent(index)));
        let mut frames: Vec<Frame> = links.collect();
        let has_tool = robot.named_tip.is_some() || robot.tip_from_tool != Pose::identity();
        let tip = has_tool.then(|| robot.tip()).transpose()?;
        let is_taken = frames.iter().any(|frame| frame.name == "tool");
        frames.extend(tip.map(|tip| frame(if is_taken { "(tool)" } else { "tool" }, Some(tip))));

        let (mut world_from_frame, mut root_from_link) = (Vec::new(), Vec::new());
        for pose in poses {
            let configuration = mechanism.configuration(pose);
            robot.tree.link_poses(&configuration, &mut root_from_link);
            root_from_link.extend(tip.map(|tip| root_from_link[tip] * robot.tip_from_tool));
            let world_from_root = root_from_link[robot.base].inverse();
            world_from_frame.extend(root_from_link.iter().map(|it| world_from_root * it));
        }
        Self {
            name: name.to_owned(),
            frames,
            world_from_frame,
            is_oriented: true,
            mechanism: Some(mechanism),
        }
        .checked()
    }

    pub(super) fn checked(self) -> Result<Self> {
        let mut seen = HashSet::new();
        if let Some(twin) = self.frames.iter().find(|it| !seen.insert(&it.name)) {
            let message = format!("`names` makes two links `{}`", twin.name);
            return Err(Problem::new(message));
        }
        let is_finite =
            |pose: &Pose| (pose.translation.vector.norm() + pose.rotation.w).is_finite();
        match self.world_from_frame.iter().all(is_finite) {
            true => Ok(self),
            false => Err(Problem::new("a link's pose is not finite")),
        }
    }

    /// Of each of `frames`.
    pub fn link_poses(&self, pose: usize) -> &[Pose] {
        &self.world_from_frame[pose * self.frames.len()..][..self.frames.len()]
    }

    pub fn link_pose(&self, pose: usize, frame: usize) -> &Pose {
        &self.world_from_frame[pose * self.frames.len() + frame]
    }

    /// Where `frame` is while every joint is at 0. `None` for a table of link poses.
    pub fn at_zero(&self, frame: usize) -> Option<Pose> {
        let Robot { tree, base, .. } = &self.mechanism.as_ref()?.robot;
        let (link, link_from_frame) = self.carrier(frame);
        Some(tree.chain(*base, link, link_from_frame, &[]).pose(&[]))
    }

    /// Whether the model has nothing before `frame`, or was told to give its links from there.
    pub fn is_base(&self, frame: usize) -> bool {
        let base = self.mechanism.as_ref().map(|it| it.robot.base);
        let first = self.named_frames().next().map(|it| it.0);
        base.is_some_and(|base| frame == base || (base == 0 && Some(frame) == first))
            && !self.moves(frame)
    }

    /// Whether the poses put `frame` in more than one place.
    pub fn moves(&self, frame: usize) -> bool {
        let mut poses = self
            .world_from_frame
            .iter()
            .skip(frame)
            .step_by(self.frames.len());
        let first = self.at_zero(frame).unwrap_or(*self.link_pose(0, frame));
        poses.any(|it| !STILL.admits(PoseError::between(&first, it)))
    }

    /// All but the root that is added to a scene.
    pub fn named_frames(&self) -> impl Iterator<Item = (usize, &Frame)> {
        let frames = self.frames.iter().enumerate();
        frames.filter(|(_, frame)| frame.name != WORLD)
    }

    pub fn frame_index(&self, name: &str) -> Option<usize> {
        self.frames.iter().position(|frame| frame.name == name)
    }

    /// By the case's name, or else by the model's own.
    pub fn frame_called(&self, name: &str) -> Option<usize> {
        let by_own = || self.frames.iter().position(|frame| frame.own_name == name);
        self.frame_index(name).or_else(by_own)
    }

    /// The link that `frame` is, or that carries it if it is the tool; and its pose there.
    pub fn carrier(&self, frame: usize) -> (usize, Pose) {
        match (&self.mechanism, self.frames[frame].parent) {
            (Some(it), Some(tip)) if frame == it.robot.tree.links().len() => {
                (tip, it.robot.tip_from_tool)
            }
            _ => (frame, Pose::identity()),
        }
    }
}
