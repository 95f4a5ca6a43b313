//! Robots: how they are described, how they move, and what they can hit.

pub mod collision;
pub mod description;
pub mod diagnosis;
pub mod kinematics;
pub mod series;
pub mod tables;
pub mod trajectory;
pub mod waypoints;
