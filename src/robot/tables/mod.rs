//! Joints, poses and times in tables, under the names that people give them.

mod csv;
pub mod directions;
mod joints;
mod members;
mod numbered;
mod poses;
mod rates;
#[cfg(test)]
mod tests;
mod times;
mod trajectory;

pub use self::csv::{Csv, size_of};
pub use self::joints::{configurations, joint_columns, joint_fields, refuse_shared, variables};
pub use self::members::members;
pub use self::poses::{
    POSE_FIELDS, UNIT_SLACK, inherited_normals, normal_columns, normals, normals_as_written,
    point_columns, points, rotation_from_wxyz, rotations, tool_axes,
};
pub use self::rates::{rate_fields, rates};
pub use self::times::{durations, speeds};
pub use self::trajectory::{TimedJoints, timed_joints};
