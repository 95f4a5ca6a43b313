//! Capsules on the links of a tree.

use nalgebra::Point3;

use super::capsule::Capsule;
use crate::robot::kinematics::{Geometry, Shape};

pub struct Body {
    pub name: String,
    pub link: usize,
    /// In the link's frame.
    pub capsule: Capsule,
    pub is_from_model: bool,
    pub is_cylinder: bool,
}

impl Body {
    /// One that is not in the robot's own file.
    pub fn added(name: &str, link: usize, capsule: Capsule) -> Self {
        Self {
            name: name.to_owned(),
            link,
            capsule,
            is_from_model: false,
            is_cylinder: false,
        }
    }

    /// A cylinder gets round caps. For a shape that no capsule stands for, what its file calls it.
    pub fn of_shape(name: String, link: usize, shape: &Shape) -> Result<Self, &str> {
        let (radius, length) = match shape.geometry {
            Geometry::Other(ref kind) => return Err(kind),
            Geometry::Sphere { radius } => (radius, 0.0),
            Geometry::Cylinder { radius, length } | Geometry::Capsule { radius, length } => {
                (radius, length)
            }
        };
        let axis = [-0.5, 0.5].map(|half| Point3::new(0.0, 0.0, half * length));
        Ok(Self {
            name,
            link,
            capsule: Capsule { axis, radius }.moved(&shape.link_from_shape),
            is_from_model: true,
            is_cylinder: matches!(shape.geometry, Geometry::Cylinder { .. }),
        })
    }
}

/// The indices of each two bodies that are on different links.
pub fn pairs(bodies: &[Body]) -> impl Iterator<Item = [usize; 2]> {
    let count = bodies.len();
    let all = (0..count).flat_map(move |a| (a + 1..count).map(move |b| [a, b]));
    all.filter(|&[a, b]| bodies[a].link != bodies[b].link)
}
