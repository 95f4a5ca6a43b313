//! Kinematic trees and forward kinematics.
//!
//! Lengths are in mm and angles in radians, joint values included.

mod builder;
mod chain;
mod configurations;
mod pose;
pub mod random;
mod robot;
#[cfg(test)]
mod tests;
mod tolerance;
mod tree;

pub use self::builder::{JointSpec, Mimic, TreeBuilder};
pub use self::chain::{Chain, ChainJoint};
pub use self::configurations::Configurations;
pub use self::pose::{Pose, angle_between, angle_between_vectors, pose_from_rpy, z_onto};
pub use self::robot::Robot;
pub use self::tolerance::{Aspect, PoseError, Tolerance};
pub use self::tree::{
    Coupling, Drive, Geometry, Inertial, Joint, JointKind, Limits, Link, LinkDetails, Rate, Shape,
    Tree, Variable,
};
