//! Where a part stands on the build plate.

use nalgebra::{Isometry3, Point3, center};

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Placement {
    /// X and Y as in the file, the lowest point at Z = 0.
    #[default]
    OnBed,
    AsIs,
    /// The middle of the bounding box at the origin, Z included.
    Centered,
    /// The mesh's frame in the plate's frame.
    Pose(Isometry3<f64>),
}

impl Placement {
    /// For a mesh with these bounds in its own frame.
    pub(super) fn plate_from_mesh(self, [min, max]: [Point3<f64>; 2]) -> Isometry3<f64> {
        match self {
            Self::OnBed => Isometry3::translation(0.0, 0.0, -min.z),
            Self::AsIs => Isometry3::identity(),
            Self::Centered => (-center(&min, &max).coords).into(),
            Self::Pose(pose) => pose,
        }
    }
}
