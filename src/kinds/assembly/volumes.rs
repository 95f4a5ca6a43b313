//! A robot's shapes as solids, with the meshes that the case needs read.

use nalgebra::{Matrix3, Point3};

use super::keys::Assembly;
use crate::base::problem::Result;
use crate::base::text::number;
use crate::base::yaml::At;
use crate::case::robot::Robot;
use crate::robot::collision::body::shape_names;
use crate::robot::collision::convex::Cuboid;
use crate::robot::collision::solid::Solid;
use crate::robot::kinematics::{Geometry, Link, Pose, Shape, Tree};
use crate::sources::meshes::MeshFinder;
use crate::sources::{Placeholders, Sources};

/// A shape's middle may be outside its link's visuals by this share of their size.
const ASTRAY: f64 = 0.25;
/// The shapes of a link may be this many times larger or smaller than its visuals.
const OUT_OF_SCALE: f64 = 20.0;

#[derive(Default)]
pub struct Volumes {
    /// For each link, each of its collision shapes. Empty if no mesh was needed.
    shapes: Vec<Vec<Solid>>,
    /// For each link, the visuals that `enclosure` falls back on.
    visuals: Vec<Vec<Solid>>,
    /// The shapes that are far from their visuals, in words.
    pub astray: Vec<String>,
}

impl Volumes {
    pub fn load(
        case: &Assembly,
        keys: &At<Robot>,
        tree: &Tree,
        sources: &mut Sources,
        with: &Placeholders,
    ) -> Result<Self> {
        let encloses = case.checks.enclosure.is_some();
        let needs_meshes = encloses || case.is_exact() && case.model_shapes != Some(false);
        let finder = needs_meshes
            .then(|| MeshFinder::new(keys, sources, with))
            .transpose()?;
        let mut volumes = Self::default();
        for (index, link) in tree.links().iter().enumerate() {
            if let Some(finder) = &finder {
                let shapes = finder.solids(link, &link.shapes, sources)?;
                let has_mesh = shapes.iter().any(|it| it.surface().is_some());
                let visuals = if encloses && !has_mesh {
                    &link.details.visuals[..]
                } else {
                    &[]
                };
                // Projects often leave visual meshes out. Such a link is listed as not verified.
                let is_there = |shape: &Shape| extent(shape, Some(finder), sources).is_some();
                let visuals = if visuals.iter().all(is_there) {
                    visuals
                } else {
                    &[]
                };
                volumes.visuals.push(finder.solids(link, visuals, sources)?);
                volumes.shapes.push(shapes);
            }
            if case.measures_bodies() {
                volumes.find_astray(index, link, finder.as_ref(), sources);
            }
        }
        Ok(volumes)
    }

    /// `shape` is number `index` of `link`. `None` if it cannot be measured, or was not read.
    pub fn solid(&self, link: usize, index: usize, shape: &Shape) -> Option<Solid> {
        let read = self.shapes.get(link).map(|it| it[index].clone());
        read.or_else(|| Solid::of_shape(shape))
    }

    pub fn visuals(&self, link: usize) -> &[Solid] {
        self.visuals.get(link).map_or(&[], Vec::as_slice)
    }

    fn find_astray(
        &mut self,
        index: usize,
        link: &Link,
        finder: Option<&MeshFinder>,
        sources: &Sources,
    ) -> Option<()> {
        let solids = link
            .shapes
            .iter()
            .enumerate()
            .map(|(number, it)| self.solid(index, number, it));
        let shapes: Vec<_> = solids
            .map(|it| it.map(|it| corners(&it.extent(), &it.link_from_form)))
            .collect::<Option<_>>()?;
        let visuals = link.details.visuals.iter().filter(|_| !shapes.is_empty());
        let visuals: Vec<_> = visuals
            .map(|it| extent(it, finder, sources))
            .collect::<Option<_>>()?;
        let around = |corners: &[Point3<f64>]| Cuboid::around(Matrix3::identity(), corners);
        let seen = around(Some(visuals.as_flattened()).filter(|it| !it.is_empty())?);
        let [size, own_size] =
            [&seen, &around(shapes.as_flattened())].map(|it| 2.0 * it.half.norm());
        let has_mesh = link
            .shapes
            .iter()
            .any(|it| matches!(it.geometry, Geometry::Mesh { .. }));
        if has_mesh && own_size.max(size) > OUT_OF_SCALE * own_size.min(size) {
            let (name, own_size, size) = (&link.name, number(own_size), number(size));
            self.astray.push(format!(
                "`{name}` is {own_size} mm across, and its visual {size} mm"
            ));
            return None;
        }
        for (name, corners) in shape_names(&link.name, &link.shapes).iter().zip(&shapes) {
            let Cuboid {
                centre: middle,
                half,
                ..
            } = around(corners);
            // One of several may well round off an end, as long as it touches.
            let is_apart = ((middle - seen.centre).abs() - half - seen.half).max() > 0.0;
            if seen.distance(&middle) > ASTRAY * size && (is_apart || shapes.len() == 1) {
                self.astray.push(format!(
                    "`{name}` by {} mm",
                    number((middle - seen.centre).norm())
                ));
            }
        }
        Some(())
    }
}

/// The corners of the box around a shape, in its link's frame.
fn extent(
    shape: &Shape,
    finder: Option<&MeshFinder>,
    sources: &Sources,
) -> Option<[Point3<f64>; 8]> {
    match Solid::of_shape(shape) {
        Some(solid) => Some(corners(&solid.extent(), &solid.link_from_form)),
        None => Some(corners(
            &finder?.extent(shape, sources)?,
            &shape.link_from_shape,
        )),
    }
}

fn corners(cuboid: &Cuboid, link_from_own: &Pose) -> [Point3<f64>; 8] {
    cuboid.corners().map(|it| link_from_own * it)
}
