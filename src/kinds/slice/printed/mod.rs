//! What a job lays down, as the checks against the mesh need it: the beads at each height, and the
//! slab of the part that they stand for.

pub mod beads;
pub mod layer;
mod sorter;
pub mod stack;
pub mod survey;
