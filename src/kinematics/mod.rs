//! Kinematic trees, the formats that describe them, and forward kinematics.
//!
//! Lengths are in mm and angles in radians, joint values included.

mod builder;
mod chain;
pub mod dh;
pub mod library;
mod pose;
pub mod random;
mod robot;
pub mod scene;
#[cfg(test)]
mod tests;
mod tree;
mod trigonometry;
pub mod urdf;
mod xml;

pub use builder::{JointSpec, Mimic, TreeBuilder};
pub use chain::{Chain, ChainJoint};
pub use pose::{Pose, angle_between, angle_between_vectors, pose_from_rpy};
pub use robot::Robot;
pub use tree::{Drive, Geometry, Joint, JointKind, Limits, Link, Shape, Tree, Variable};
pub use xml::Xml;
