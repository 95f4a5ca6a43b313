//! The formats that describe a robot.

pub mod dh;
pub mod edits;
pub mod library;
pub mod limits;
pub mod scene;
pub mod srdf;
pub mod urdf;
pub mod xacro;
