//! Finds the segments near a place: one tree, with a hull for the plane and one for space.

mod planar;
mod spatial;
mod tree;

pub use self::planar::PlanarIndex;
pub use self::spatial::{ACCURACY, SpatialIndex};
