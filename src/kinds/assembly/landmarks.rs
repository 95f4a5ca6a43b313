//! What the golden keeps of a body.

use nalgebra::Point3;

use crate::robot::collision::solid::{Form, Solid};

/// Starts the name of the landmark that says which mesh a body is.
pub const MESH: &str = "mesh";
pub const CAPSULE_ENDS: [&str; 2] = ["from", "to"];

/// A radius and some named points. No point of the body moves further than they do.
pub fn landmarks(solid: &Solid) -> (f64, Vec<(String, Point3<f64>)>) {
    let named = |name: &str, point: Point3<f64>| (name.to_owned(), solid.link_from_form * point);
    let corners = |noun: &str| {
        let corners = (1..).zip(solid.extent().corners());
        Vec::from_iter(corners.map(|(number, it)| named(&format!("corner {number} of {noun}"), it)))
    };
    match &solid.form {
        Form::Capsule(it) => (
            it.radius,
            CAPSULE_ENDS
                .map(String::from)
                .into_iter()
                .zip(it.axis)
                .collect(),
        ),
        Form::Cylinder(it) => {
            // A tilt moves the rim as far as it moves the axis at the rim's distance.
            let (end, rim) = (it.half_length, it.half_length.hypot(it.radius));
            let heights = [
                ("bottom", -end),
                ("top", end),
                ("lower rim", -rim),
                ("upper rim", rim),
            ];
            (
                it.radius,
                heights
                    .map(|(name, z)| named(name, Point3::new(0.0, 0.0, z)))
                    .into(),
            )
        }
        Form::Cuboid(_) => (0.0, corners("the box")),
        Form::Mesh { identity, .. } => {
            let own = named(&format!("{MESH} {identity}"), solid.extent().centre);
            (0.0, [corners("its bounds"), vec![own]].concat())
        }
    }
}
