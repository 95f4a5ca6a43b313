//! Distances between bodies, at rest and over a motion.

pub mod body;
mod boxes;
pub mod capsule;
pub mod convex;
pub mod enclosure;
mod facets;
mod gjk;
pub mod pair;
mod search;
pub mod segment;
mod silhouette;
pub mod solid;
mod speed;
pub mod surface;
pub mod sweep;
#[cfg(test)]
pub mod tests;
