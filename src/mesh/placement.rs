//! Where a part stands on the build plate.

use nalgebra::{Isometry3, Point2, Point3, Translation3, UnitQuaternion, center};

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Placement {
    /// X and Y as in the file, the lowest point at Z = 0.
    #[default]
    OnBed,
    AsIs,
    /// The middle of the bounding box at the origin, Z included.
    Centered,
    /// Turned so, then standing on the bed with the middle of its bounding box over this point.
    Over(Point2<f64>, UnitQuaternion<f64>),
    /// The mesh's frame in the plate's frame.
    Pose(Isometry3<f64>),
}

impl Placement {
    /// For a mesh with these vertices in its own frame.
    pub(super) fn plate_from_mesh(self, vertices: &[Point3<f64>]) -> Isometry3<f64> {
        let [min, max] = match self {
            Self::Over(_, turn) => bounds(vertices.iter().map(|it| turn * it)),
            _ => bounds(vertices.iter().copied()),
        };
        match self {
            Self::OnBed => Isometry3::translation(0.0, 0.0, -min.z),
            Self::AsIs => Isometry3::identity(),
            Self::Centered => (-center(&min, &max).coords).into(),
            Self::Over(point, turn) => {
                Translation3::from((point - center(&min, &max).xy()).push(-min.z)) * turn
            }
            Self::Pose(pose) => pose,
        }
    }
}

/// The lowest and the highest corner of the box around `points`.
pub fn bounds(points: impl Iterator<Item = Point3<f64>>) -> [Point3<f64>; 2] {
    let nothing = [f64::INFINITY, f64::NEG_INFINITY].map(|far| Point3::from([far; 3]));
    points.fold(nothing, |[min, max], it| [min.inf(&it), max.sup(&it)])
}
