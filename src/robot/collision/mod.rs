//! Distances between capsules, at rest and over a motion.

pub mod body;
pub mod capsule;
pub mod motion;
pub mod segment;
mod speed;
pub mod sweep;
#[cfg(test)]
mod tests;
