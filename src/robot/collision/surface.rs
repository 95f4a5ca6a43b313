//! A mesh in a tree of boxes, and what lies inside it.

use std::f64::consts::TAU;

use nalgebra::{Matrix3, Point3, Vector3};

use super::boxes::{Node, enclose};
use super::convex::{Convex, Cuboid};
use crate::mesh::{Mesh, Triangle};

/// A point is inside if the mesh winds round it this nearly once, so a crack lets nothing out.
const ENCLOSED: f64 = 0.99;
/// Along nothing that a designer would draw.
const RAYS: [[f64; 3]; 3] = [
    [0.537, 0.291, 0.792],
    [-0.713, 0.619, -0.329],
    [0.211, -0.877, -0.431],
];

#[derive(Debug)]
pub struct Surface {
    triangles: Vec<Triangle>,
    /// Each holds a run of triangles, and is followed by the boxes of that run's two halves. A
    /// single triangle has none.
    boxes: Vec<Node>,
    /// A point of each of its separate pieces.
    pub seeds: Vec<Point3<f64>>,
    pub is_closed: bool,
    /// The upright box around it.
    pub extent: Cuboid,
}

/// A convex piece of a body, or a box around several.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub convex: Convex<'a>,
    triangles: &'a [Triangle],
    boxes: &'a [Node],
}

impl<'a> Part<'a> {
    pub fn whole(convex: Convex<'a>) -> Self {
        Self {
            convex,
            triangles: &[],
            boxes: &[],
        }
    }

    fn of(triangles: &'a [Triangle], boxes: &'a [Node]) -> Self {
        let convex = boxes.first().map_or(Convex::Triangle(&triangles[0]), |it| {
            Convex::Cuboid(&it.cuboid)
        });
        Self {
            convex,
            triangles,
            boxes,
        }
    }

    /// `None` for a piece.
    pub fn halves(self) -> Option<[Self; 2]> {
        let (node, boxes) = self.boxes.split_first()?;
        let (first, second) = self.triangles.split_at(node.split);
        let (of_first, of_second) = boxes.split_at(first.len() - 1);
        Some([Self::of(first, of_first), Self::of(second, of_second)])
    }

    /// To tell which of two to halve. Below zero for a piece.
    pub fn bulk(self) -> f64 {
        self.boxes
            .first()
            .map_or(-1.0, |it| it.cuboid.half.norm_squared())
    }

    pub fn triangles(self) -> &'a [Triangle] {
        self.triangles
    }

    /// How many more faces a ray leaves by than it enters by.
    fn crossings(self, from: &Point3<f64>, ray: &Vector3<f64>) -> i32 {
        let Some(halves) = self.halves() else {
            let [a, b, c] = self.triangles[0].map(|corner| corner - from);
            let volume = a.cross(&b).dot(&c);
            let sides = [a.cross(&b), b.cross(&c), c.cross(&a)];
            let is_hit = sides.iter().all(|side| side.dot(ray) * volume > 0.0);
            return i32::from(is_hit) * volume.signum() as i32;
        };
        let Cuboid { centre, axes, half } = &self.boxes[0].cuboid;
        let (start, along) = (axes.tr_mul(&(from - centre)), axes.tr_mul(ray));
        let (mut enters, mut leaves) = (0.0, f64::INFINITY);
        for axis in 0..3 {
            let reach = half[axis] + 1e-6;
            let [a, b] = [-reach, reach].map(|face| (face - start[axis]) / along[axis]);
            (enters, leaves) = (a.min(b).max(enters), a.max(b).min(leaves));
        }
        match enters <= leaves {
            true => halves.iter().map(|it| it.crossings(from, ray)).sum(),
            false => 0,
        }
    }
}

impl Surface {
    /// `None` if no triangle has three corners.
    pub fn new(triangles: impl IntoIterator<Item = Triangle>) -> Option<Self> {
        let mut shells = Mesh::new(triangles)?.shells();
        let mut boxes = Vec::with_capacity(shells.triangles.len());
        enclose(&mut shells.triangles, &mut boxes);
        Some(Self {
            extent: Cuboid::around(Matrix3::identity(), shells.triangles.as_flattened()),
            triangles: shells.triangles,
            boxes,
            seeds: shells.seeds,
            is_closed: shells.is_closed,
        })
    }

    pub fn root(&self) -> Part<'_> {
        Part::of(&self.triangles, &self.boxes)
    }

    pub fn contains(&self, point: &Point3<f64>) -> bool {
        if self
            .boxes
            .first()
            .is_none_or(|it| it.cuboid.distance(point) > 0.0)
        {
            return false;
        }
        // Rays are quick, but one may slip through a crack.
        let escapes = |ray: &&[f64; 3]| self.root().crossings(point, &Vector3::from(**ray)) == 0;
        RAYS.iter().filter(escapes).nth(1).is_none() && self.winding(point).abs() >= ENCLOSED
    }

    /// The solid angle of all triangles, by the formula of Van Oosterom and Strackee, in spheres.
    fn winding(&self, point: &Point3<f64>) -> f64 {
        let half_angle = |triangle: &Triangle| {
            let [a, b, c] =
                triangle.map(|corner| (corner - point).try_normalize(0.0).unwrap_or_default());
            a.cross(&b)
                .dot(&c)
                .atan2(1.0 + a.dot(&b) + b.dot(&c) + c.dot(&a))
        };
        self.triangles.iter().map(half_angle).sum::<f64>() / TAU
    }
}
