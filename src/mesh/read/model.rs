//! A mesh as the shape of a body.

use crate::base::problem::Problem;
use crate::mesh::Triangle;

/// Of a [`Model`].
pub const MAX_TRIANGLES: usize = 5_000_000;

/// All the faces of a file, in its own unit and axes.
pub struct Model {
    pub triangles: Vec<Triangle>,
    /// If the file says.
    pub mm_per_unit: Option<f64>,
    pub up: UpAxis,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UpAxis {
    X,
    Y,
    Z,
}

pub fn too_many_triangles() -> Problem {
    Problem::new(format!(
        "more than {MAX_TRIANGLES} triangles, the limit for a body"
    ))
}
