//! Robots: how they are described, how they move, and what they can hit.

pub mod collision;
pub mod description;
pub mod kinematics;
