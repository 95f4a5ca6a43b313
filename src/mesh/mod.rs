//! Triangle meshes: their files, where a part stands, and its sections. Lengths are in mm.

mod loops;
mod placement;
mod read;
mod section;
#[cfg(test)]
pub mod shapes;
mod shells;
mod union;
mod winding;

use std::collections::HashMap;

use nalgebra::Point3;

pub use self::placement::Placement;
pub use self::read::{UpAxis, read, read_model};
pub use self::section::{Part, Section};

/// 10 km. Far beyond it, floats are too coarse to measure a wall with.
pub const MAX_COORDINATE_MM: f64 = 1e7;

pub type Triangle = [Point3<f64>; 3];

/// Triangles that share their corners, each wound counter-clockwise seen from outside.
#[derive(Debug, Clone)]
pub struct Mesh {
    vertices: Vec<Point3<f64>>,
    triangles: Vec<[u32; 3]>,
    /// A slicer gives each of these its own walls, even where they touch.
    objects: usize,
}

impl Mesh {
    /// Joins equal corners, drops triangles with a repeated corner, and mends the winding.
    /// `None` if nothing is left.
    pub fn new(corners: impl IntoIterator<Item = Triangle>) -> Option<Self> {
        let corners = corners.into_iter();
        let mut known = HashMap::with_capacity(corners.size_hint().0 / 2);
        let mut vertices = Vec::new();
        let mut index_of = |point: Point3<f64>| {
            // Adding zero turns -0 into 0.
            let bits = [point.x, point.y, point.z].map(|value| (value + 0.0).to_bits());
            *known.entry(bits).or_insert_with(|| {
                vertices.push(point);
                vertices.len() as u32 - 1
            })
        };
        let mut triangles: Vec<_> = corners
            .filter(|[a, b, c]| a != b && b != c && c != a)
            .map(|triangle| triangle.map(&mut index_of))
            .collect();
        drop(known);
        winding::mend(&vertices, &mut triangles);
        (!triangles.is_empty()).then_some(Self {
            vertices,
            triangles,
            objects: 1,
        })
    }

    /// `None` if there are none.
    pub fn together(meshes: impl IntoIterator<Item = Self>) -> Option<Self> {
        meshes.into_iter().reduce(|mut all, mesh| {
            let first = all.vertices.len() as u32;
            let triangles = mesh
                .triangles
                .iter()
                .map(|it| it.map(|index| index + first));
            all.triangles.extend(triangles);
            all.vertices.extend(mesh.vertices);
            all.objects += mesh.objects;
            all
        })
    }

    pub fn triangle_count(&self) -> usize {
        self.triangles.len()
    }

    /// In the plate's frame.
    pub fn placed(mut self, placement: Placement) -> Self {
        let plate_from_mesh = placement.plate_from_mesh(&self.vertices);
        (self.vertices.iter_mut()).for_each(|point| *point = plate_from_mesh * *point);
        self
    }

    fn corners(&self, triangle: [u32; 3]) -> Triangle {
        triangle.map(|index| self.vertices[index as usize])
    }

    /// The lowest and the highest corner of the box around it.
    fn bounds(&self) -> [Point3<f64>; 2] {
        placement::bounds(self.vertices.iter().copied())
    }
}
