//! The one model behind every robot format: links that hang from each other by joints.

use nalgebra::{DMatrix, DVector, Matrix3, Translation3, Unit, UnitQuaternion, Vector3};

use super::Pose;
use crate::base::problem::{Problem, Result};
use crate::base::units::{Dimension, MM_PER_METRE};

/// A valid tree; [`super::TreeBuilder`] makes one.
///
/// A configuration holds one value for each of [`Self::variables`], in that order.
#[derive(Debug, Clone)]
pub struct Tree {
    pub(super) links: Vec<Link>,
    pub(super) variables: Vec<Variable>,
}

#[derive(Debug, Clone)]
pub struct Link {
    pub name: String,
    /// What it hangs by. Only the root has none.
    pub joint: Option<Joint>,
    pub shapes: Vec<Shape>,
    pub details: LinkDetails,
}

/// What only an audit looks at. A fault in it stops no other check.
#[derive(Debug, Clone, Default)]
pub struct LinkDetails {
    pub visuals: Vec<Shape>,
    pub inertial: Option<Result<Inertial>>,
}

#[derive(Debug, Clone, Copy)]
pub struct Inertial {
    pub kg: f64,
    /// About the centre of mass.
    pub kg_m2: Matrix3<f64>,
}

#[derive(Debug, Clone)]
pub struct Joint {
    pub name: String,
    pub kind: JointKind,
    /// Floating or planar. It takes no value and stays at its origin, like a fixed joint.
    pub is_free: bool,
    /// Index of the parent link, always lower than the child's.
    pub parent: usize,
    /// Where the child link is while the joint's value is zero.
    pub parent_from_joint: Pose,
    /// In the child link's frame, through its origin.
    pub axis: Unit<Vector3<f64>>,
    /// rad/s or mm/s.
    pub speed_limit: Option<f64>,
    /// N·m or N.
    pub effort_limit: Option<f64>,
    /// A follower's too.
    pub limits: Option<Limits>,
    pub drive: Drive,
}

/// Adds `factor` times the value given for the variable `by` to the joint of the variable `driven`,
/// and so to the joints that mimic it.
pub struct Coupling {
    pub driven: usize,
    pub by: usize,
    pub factor: f64,
}

/// A continuous joint is a revolute one with no limits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum JointKind {
    Fixed,
    Revolute,
    Prismatic,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Limits {
    pub lower: f64,
    pub upper: f64,
}

impl Limits {
    /// How far `position` is outside them; negative inside.
    pub fn excess(self, position: f64) -> f64 {
        (self.lower - position).max(position - self.upper)
    }

    pub fn nearest(self, position: f64) -> f64 {
        match self.lower - position > position - self.upper {
            true => self.lower,
            false => self.upper,
        }
    }
}

/// A derivative of a joint's position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rate {
    Speed,
    Acceleration,
    Jerk,
}

impl Rate {
    pub const ALL: [Self; 3] = [Self::Speed, Self::Acceleration, Self::Jerk];

    pub fn order(self) -> usize {
        self as usize + 1
    }
}

/// A joint's value as a linear function of the configuration.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Drive {
    /// Index of a variable, and its factor. Empty for a fixed joint.
    pub terms: Vec<(usize, f64)>,
    pub offset: f64,
}

/// A joint that is given its own value: one that moves and mimics no other.
#[derive(Debug, Clone)]
pub struct Variable {
    pub name: String,
    pub kind: JointKind,
    pub limits: Option<Limits>,
    /// Index of the link that hangs by this joint.
    pub link: usize,
}

impl Variable {
    /// Its limits, if one end is finite.
    pub fn range(&self) -> Option<Limits> {
        self.limits
            .filter(|it| it.lower.is_finite() || it.upper.is_finite())
    }
}

/// A collision shape.
#[derive(Debug, Clone, PartialEq)]
pub struct Shape {
    pub name: Option<String>,
    pub link_from_shape: Pose,
    pub geometry: Geometry,
}

/// Centred on the shape's origin, with its length along Z.
#[derive(Debug, Clone, PartialEq)]
pub enum Geometry {
    Sphere {
        radius: f64,
    },
    Cylinder {
        radius: f64,
        length: f64,
    },
    /// `length` is between the centres of the caps.
    Capsule {
        radius: f64,
        length: f64,
    },
    Box {
        size: [f64; 3],
    },
    /// In a file of its own, whose numbers times `scale` are metres unless it states a unit.
    Mesh {
        uri: String,
        scale: [f64; 3],
    },
    /// What the file calls it, such as `plane`.
    Other(String),
}

impl Geometry {
    /// As URDF calls it.
    pub fn noun(&self) -> &str {
        match self {
            Self::Sphere { .. } => "sphere",
            Self::Cylinder { .. } => "cylinder",
            Self::Capsule { .. } => "capsule",
            Self::Box { .. } => "box",
            Self::Mesh { .. } => "mesh",
            Self::Other(noun) => noun,
        }
    }
}

impl JointKind {
    /// What the joint's value is.
    pub fn dimension(self) -> Dimension {
        match self {
            Self::Prismatic => Dimension::Length,
            Self::Revolute | Self::Fixed => Dimension::Angle,
        }
    }

    /// A metre or a radian, which ROS's files are in.
    pub fn si_unit(self) -> f64 {
        match self {
            Self::Prismatic => MM_PER_METRE,
            Self::Revolute | Self::Fixed => 1.0,
        }
    }

    pub fn rate_dimension(self, rate: Rate) -> Dimension {
        let dimensions = match self {
            Self::Prismatic => [Dimension::Speed, Dimension::Acceleration, Dimension::Jerk],
            Self::Revolute | Self::Fixed => [
                Dimension::AngularSpeed,
                Dimension::AngularAcceleration,
                Dimension::AngularJerk,
            ],
        };
        dimensions[rate as usize]
    }

    /// A value as reports give it, in [`Self::shown_unit`].
    pub fn shown(self, value: f64) -> f64 {
        match self {
            Self::Prismatic => value,
            Self::Revolute | Self::Fixed => value.to_degrees(),
        }
    }

    pub fn shown_rate_unit(self, rate: Rate) -> &'static str {
        self.rate_dimension(rate)
            .symbols()
            .next()
            .unwrap_or_default()
    }

    pub fn shown_unit(self) -> &'static str {
        match self {
            Self::Prismatic => "mm",
            Self::Revolute | Self::Fixed => "deg",
        }
    }
}

impl Drive {
    pub fn value(&self, configuration: &[f64]) -> f64 {
        let add = |sum, &(variable, factor): &(usize, f64)| sum + factor * configuration[variable];
        self.terms.iter().fold(self.offset, add)
    }

    /// How fast the joint goes, if the variables go at `rates`.
    pub fn rate(&self, rates: &[f64]) -> f64 {
        self.terms
            .iter()
            .map(|&(variable, factor)| factor * rates[variable])
            .sum()
    }

    /// Adds `factor` times a variable.
    pub(super) fn add(&mut self, variable: usize, factor: f64) {
        match self.terms.iter_mut().find(|term| term.0 == variable) {
            Some(term) => term.1 += factor,
            None => self.terms.push((variable, factor)),
        }
    }
}

impl Joint {
    pub fn parent_from_child(&self, configuration: &[f64]) -> Pose {
        let value = self.drive.value(configuration);
        match self.kind {
            JointKind::Fixed => self.parent_from_joint,
            JointKind::Revolute => {
                self.parent_from_joint * UnitQuaternion::from_axis_angle(&self.axis, value)
            }
            JointKind::Prismatic => {
                self.parent_from_joint * Translation3::from(self.axis.into_inner() * value)
            }
        }
    }
}

impl Tree {
    /// The root first, then depth first: a link comes before all that hang from it.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// Fixed ones too.
    pub fn all_joints(&self) -> impl Iterator<Item = &Joint> {
        self.links.iter().flat_map(|link| &link.joint)
    }

    pub fn joint(&self, name: &str) -> Option<&Joint> {
        self.all_joints().find(|joint| joint.name == name)
    }

    /// Whether it moves without taking a value of its own.
    pub fn is_follower(&self, joint: &Joint) -> bool {
        joint.kind != JointKind::Fixed && self.variable_index(&joint.name).is_none()
    }

    /// In the order of their links.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    pub fn link_index(&self, name: &str) -> Option<usize> {
        self.links.iter().position(|link| link.name == name)
    }

    pub fn variable_index(&self, name: &str) -> Option<usize> {
        self.variables.iter().position(|joint| joint.name == name)
    }

    /// [`Self::link_index`], for a name that the user typed.
    pub fn find_link(&self, name: &str) -> Result<usize> {
        let names = self.links.iter().map(|link| &link.name);
        let unknown = || Problem::unknown("link", name, names);
        self.link_index(name).ok_or_else(unknown)
    }

    /// [`Self::variable_index`], for a name that the user typed.
    pub fn find_variable(&self, name: &str) -> Result<usize> {
        self.variable_index(name).ok_or_else(|| {
            let why = match self.joint(name) {
                None => {
                    let names = self.variables.iter().map(|joint| &joint.name);
                    return Problem::unknown("joint", name, names);
                }
                Some(joint) if joint.is_free => "is floating or planar",
                Some(joint) if joint.kind == JointKind::Fixed => "is fixed",
                Some(_) => "follows another",
            };
            Problem::new(format!("joint `{name}` {why}, so it takes no value"))
        })
    }

    pub fn parent(&self, link: usize) -> Option<usize> {
        self.links[link].joint.as_ref().map(|joint| joint.parent)
    }

    /// `link`, its parent, and so on up to the root.
    pub fn ancestry(&self, link: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(link), |&link| self.parent(link))
    }

    /// Fills `root_from_link` with the pose of each of [`Self::links`].
    pub fn link_poses(&self, configuration: &[f64], root_from_link: &mut Vec<Pose>) {
        root_from_link.clear();
        for link in &self.links {
            root_from_link.push(match &link.joint {
                Some(joint) => {
                    root_from_link[joint.parent] * joint.parent_from_child(configuration)
                }
                None => Pose::identity(),
            });
        }
    }

    /// Puts other limits in place of a variable's own.
    pub fn limit(&mut self, variable: usize, limits: Option<Limits>, speed: Option<f64>) {
        self.variables[variable].limits = limits;
        if let Some(joint) = &mut self.links[self.variables[variable].link].joint {
            (joint.limits, joint.speed_limit) = (limits, speed);
        }
    }

    /// The configuration in which the variables' joints really stand at `positions`. Only coupling
    /// makes it another.
    pub fn configuration_for(&self, positions: Vec<f64>) -> Vec<f64> {
        let drives = || {
            self.variables
                .iter()
                .flat_map(|it| &self.links[it.link].joint)
                .map(|it| &it.drive)
        };
        if drives().all(|it| it.terms.len() == 1) {
            return positions;
        }
        let mut factors = DMatrix::zeros(positions.len(), positions.len());
        for (joint, drive) in drives().enumerate() {
            drive
                .terms
                .iter()
                .for_each(|&(variable, factor)| factors[(joint, variable)] = factor);
        }
        let solved = factors.lu().solve(&DVector::from_column_slice(&positions));
        solved.map_or(positions, |it| it.as_slice().to_vec())
    }

    pub fn couple(&mut self, couplings: &[Coupling]) {
        for joint in self.links.iter_mut().flat_map(|link| &mut link.joint) {
            for (variable, share) in joint.drive.terms.clone() {
                for coupling in couplings.iter().filter(|it| it.driven == variable) {
                    joint.drive.add(coupling.by, share * coupling.factor);
                }
            }
        }
    }
}
