//! Joints, poses and times in tables, under the names that people give them.

mod csv;
mod joints;
mod poses;
#[cfg(test)]
mod tests;
mod times;

pub use self::csv::{Csv, size_of};
pub use self::joints::{configurations, joint_columns, joint_fields, variables};
pub use self::poses::{POSE_FIELDS, UNIT_SLACK, normals, points, rotation_from_wxyz, rotations};
pub use self::times::durations;
