//! The outline of a solid as seen along an axis, closely enough for a picture.

use std::f64::consts::TAU;

use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;
use nalgebra::{Point3, Vector3};

use super::solid::Solid;
use super::surface::Part;
use crate::robot::kinematics::Pose;

/// A mesh is drawn as the hulls of up to 2 to the power of this many clusters.
const DEPTH: usize = 8;
const DIRECTIONS: usize = 48;

impl Solid {
    /// Closed contours in two of the world's `axes`. Holes run the other way round.
    pub fn silhouette(&self, world_from_link: &Pose, axes: [usize; 2]) -> Vec<Vec<[f64; 2]>> {
        let world_from_form = world_from_link * self.link_from_form;
        let directions = Vec::from_iter((0..DIRECTIONS).map(|step| {
            let (sin, cos) = (TAU * (step as f64 + 0.5) / DIRECTIONS as f64).sin_cos();
            let in_world = Vector3::ith(axes[0], cos) + Vector3::ith(axes[1], sin);
            world_from_form.inverse_transform_vector(&in_world)
        }));
        let hull = |part: &Part| {
            let furthest = |direction: &Vector3<f64>| {
                let reach = |it: &&Point3<f64>| direction.dot(&it.coords);
                let corners = part.triangles().iter().flatten();
                let corner = corners
                    .max_by(|a, b| reach(a).total_cmp(&reach(b)))
                    .copied();
                let core = corner.unwrap_or_else(|| part.convex.support(direction));
                let point = world_from_form * (core + direction * self.margin());
                axes.map(|axis| point[axis])
            };
            let mut hull = Vec::from_iter(directions.iter().map(furthest));
            hull.dedup();
            hull
        };
        let mut parts = vec![self.core()];
        for _ in 0..DEPTH {
            parts = parts
                .into_iter()
                .flat_map(|it| it.halves().map_or(vec![it], Vec::from))
                .collect();
        }
        let hulls = Vec::from_iter(parts.iter().map(hull));
        let merged = hulls.simplify_shape_as::<i64>(FillRule::NonZero).concat();
        // A sheet that is seen on edge has no area.
        if merged.is_empty() { hulls } else { merged }
    }
}
