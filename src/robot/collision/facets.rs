//! Any solid as triangles, and one with a ball cut out of it.

use std::f64::consts::{FRAC_PI_2, PI, SQRT_2, TAU};
use std::sync::Arc;

use nalgebra::Point3;

use super::convex::{Convex, Cuboid, Frame};
use super::search;
use super::solid::{Form, Solid};
use super::surface::{Part, Surface};
use crate::mesh::Triangle;
use crate::robot::kinematics::{Pose, z_onto};

/// Round a curved shape. They depart from it by 0.06% of its radius at most.
const SIDES: usize = 128;
/// A cut leaves triangles of up to this share of the ball's radius on its rim.
const RIM: f64 = 0.02;

/// Where the facets of a curved shape lie.
#[derive(Clone, Copy)]
pub(super) enum Fit {
    /// With their corners on it.
    Within,
    Around,
}

impl Solid {
    /// In the link's frame.
    pub(super) fn facets(&self, fit: Fit) -> Vec<Triangle> {
        let outwards = match fit {
            Fit::Within => 1.0,
            Fit::Around => 1.0 / (PI / SIDES as f64).cos(),
        };
        let can =
            |radius: f64, half: f64| [[0.0, -half], [radius, -half], [radius, half], [0.0, half]];
        let mut link_from_own = self.link_from_form;
        let own = match &self.form {
            Form::Mesh { surface, .. } => surface.root().triangles().to_vec(),
            Form::Cylinder(it) => turned(&can(it.radius * outwards, it.half_length), SIDES),
            Form::Cuboid(Cuboid { half, .. }) => {
                let corner = |it: Point3<f64>| it.coords.map(f64::round).component_mul(half).into();
                turned(&can(SQRT_2, 1.0), 4)
                    .into_iter()
                    .map(|it| it.map(corner))
                    .collect()
            }
            Form::Capsule(it) => {
                let (along, radius) = (it.axis[1] - it.axis[0], it.radius * outwards * outwards);
                link_from_own = Pose::from_parts(it.axis[0].into(), z_onto(&along));
                let quarter = |from: f64, height: f64| {
                    let angles =
                        (0..=SIDES / 4).map(move |step| from + TAU * step as f64 / SIDES as f64);
                    // The cosine of a right angle is not quite zero, and would leave a hole.
                    angles.map(move |it| {
                        [
                            radius * it.cos() * f64::from(it.cos() > 1e-9),
                            height + radius * it.sin(),
                        ]
                    })
                };
                turned(
                    &Vec::from_iter(quarter(-FRAC_PI_2, 0.0).chain(quarter(0.0, along.norm()))),
                    SIDES,
                )
            }
        };
        own.into_iter()
            .map(|it| it.map(|corner| link_from_own * corner))
            .collect()
    }

    /// Its surface outside a ball, and a little inside. `None` if there is none.
    pub(super) fn without_ball(&self, centre: Point3<f64>, radius: f64) -> Option<Self> {
        let origin = [Point3::origin(); 2];
        let is_cut = |triangle: &Triangle| {
            let parts = [Convex::Segment(&origin), Convex::Triangle(triangle)].map(Part::whole);
            search::nearest(parts, &Frame::identity(), radius).is_some()
        };
        let facets = self.facets(Fit::Around).into_iter();
        let mut pending = Vec::from_iter(facets.map(|it| it.map(|corner| corner - centre.coords)));
        let mut kept = Vec::new();
        while let Some(triangle) = pending.pop() {
            if triangle.iter().all(|it| it.coords.norm() <= radius) {
                continue;
            }
            match bisected(&triangle) {
                (longest, halves) if longest > RIM * radius && is_cut(&triangle) => {
                    pending.extend(halves)
                }
                _ => kept.push(triangle),
            }
        }
        let (surface, identity) = (Arc::new(Surface::new(kept)?), String::new());
        Some(Self {
            link_from_form: centre.into(),
            form: Form::Mesh { surface, identity },
        })
    }

    /// This solid as a mesh, which can tell what is inside it.
    pub(super) fn faceted(self: &Arc<Self>) -> Arc<Self> {
        let surface = self
            .surface()
            .is_none()
            .then(|| Surface::new(self.facets(Fit::Around)))
            .flatten();
        surface.map_or_else(
            || self.clone(),
            |surface| {
                Arc::new(Self {
                    link_from_form: Pose::identity(),
                    form: Form::Mesh {
                        surface: Arc::new(surface),
                        identity: String::new(),
                    },
                })
            },
        )
    }
}

/// The length of the longest side, and the two triangles that halve it.
pub(super) fn bisected(&[a, b, c]: &Triangle) -> (f64, [Triangle; 2]) {
    let length = |[a, b, _]: &Triangle| (b - a).norm();
    let longer = |x: Triangle, y: Triangle| if length(&y) > length(&x) { y } else { x };
    let [a, b, c] = longer(longer([a, b, c], [b, c, a]), [c, a, b]);
    let middle = (a + b.coords) / 2.0;
    ((b - a).norm(), [[a, middle, c], [middle, b, c]])
}

/// A profile of radii and heights, from the bottom up, turned about Z.
fn turned(profile: &[[f64; 2]], sides: usize) -> Vec<Triangle> {
    let at = |[radius, z]: [f64; 2], side: usize| {
        let (sin, cos) = (TAU * ((side % sides) as f64 + 0.5) / sides as f64).sin_cos();
        Point3::new(radius * cos, radius * sin, z)
    };
    let mut triangles = Vec::new();
    for &[low, high] in profile.array_windows() {
        for side in 0..sides {
            let [a, b, c, d] = [
                at(low, side),
                at(low, side + 1),
                at(high, side + 1),
                at(high, side),
            ];
            triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
    triangles.retain(|[a, b, c]| a != b && b != c && c != a);
    triangles
}
