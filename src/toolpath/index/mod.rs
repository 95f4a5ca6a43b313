//! Finds the segments near a place: a tree, with a hull for the plane and one for space, and a grid.

mod farthest;
mod grid;
mod planar;
mod spatial;
#[cfg(test)]
mod tests;
mod tree;

pub use self::farthest::{ACCURACY, Curve, Search};
pub use self::grid::{Grid, Path};
pub use self::planar::PlanarIndex;
pub use self::spatial::SpatialIndex;
