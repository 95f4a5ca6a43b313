//! Distances between capsules, at rest and over a motion.

pub mod capsule;
pub mod segment;
pub mod speed;
pub mod sweep;
#[cfg(test)]
mod tests;
