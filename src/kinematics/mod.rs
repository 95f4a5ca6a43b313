//! Kinematic trees, the formats that describe them, and forward kinematics.
//!
//! Lengths are in mm and angles in radians, joint values included.

mod builder;
mod pose;
mod tree;

pub use builder::{JointSpec, Mimic, TreeBuilder};
pub use pose::{Pose, angle_between, angle_between_vectors, pose_from_rpy};
pub use tree::{Drive, Geometry, Joint, JointKind, Limits, Link, Shape, Tree, Variable};
