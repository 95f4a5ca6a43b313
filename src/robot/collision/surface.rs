//! A mesh in a tree of boxes, and what lies inside it.

use std::f64::consts::TAU;

use nalgebra::{Matrix3, Point3, Rotation3, Vector3};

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
    boxes: Vec<Cuboid>,
    /// A point of each of its separate pieces.
    pub seeds: Vec<Point3<f64>>,
    pub is_closed: bool,
}

/// A convex piece of a body, or a box around several.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub convex: Convex<'a>,
    triangles: &'a [Triangle],
    boxes: &'a [Cuboid],
}

impl<'a> Part<'a> {
    pub fn whole(convex: Convex<'a>) -> Self {
        Self {
            convex,
            triangles: &[],
            boxes: &[],
        }
    }

    fn of(triangles: &'a [Triangle], boxes: &'a [Cuboid]) -> Self {
        let convex = boxes
            .first()
            .map_or(Convex::Triangle(&triangles[0]), Convex::Cuboid);
        Self {
            convex,
            triangles,
            boxes,
        }
    }

    /// `None` for a piece.
    pub fn halves(self) -> Option<[Self; 2]> {
        let (_, boxes) = self.boxes.split_first()?;
        let (first, second) = self.triangles.split_at(self.triangles.len() / 2);
        let (of_first, of_second) = boxes.split_at(first.len() - 1);
        Some([Self::of(first, of_first), Self::of(second, of_second)])
    }

    /// To tell which of two to halve. Below zero for a piece.
    pub fn bulk(self) -> f64 {
        self.boxes.first().map_or(-1.0, |it| it.half.norm_squared())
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
        let Cuboid { centre, axes, half } = &self.boxes[0];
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
        if self.boxes.first().is_none_or(|it| it.distance(point) > 0.0) {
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

/// Sorts `triangles` into halves, again and again, and adds the box of each run.
fn enclose(triangles: &mut [Triangle], boxes: &mut Vec<Cuboid>) {
    if triangles.len() < 2 {
        return;
    }
    let corners = triangles.as_flattened();
    let fitted = Cuboid::around(principal_axes(corners), corners);
    // Parts are mostly drawn along their own axes, which uneven triangles would hide.
    let upright = Cuboid::around(Matrix3::identity(), corners);
    let area = |it: &Cuboid| it.half.dot(&it.half.yzx());
    let cuboid = if area(&fitted) < area(&upright) {
        fitted
    } else {
        upright
    };
    let longest = cuboid.axes.column(cuboid.half.imax()).into_owned();
    boxes.push(cuboid);
    let place = |[a, b, c]: &Triangle| longest.dot(&(a.coords + b.coords + c.coords));
    let middle = triangles.len() / 2;
    triangles.select_nth_unstable_by(middle, |a, b| place(a).total_cmp(&place(b)));
    let (first, second) = triangles.split_at_mut(middle);
    enclose(first, boxes);
    enclose(second, boxes);
}

fn principal_axes(points: &[Point3<f64>]) -> Matrix3<f64> {
    const MAX_STEPS: usize = 50;
    let mean = points.iter().map(|it| it.coords).sum::<Vector3<f64>>() / points.len() as f64;
    let offsets = points.iter().map(|it| it.coords - mean);
    let spread: Matrix3<f64> = offsets.map(|it| it * it.transpose()).sum();
    let axes = spread
        .try_symmetric_eigen(1e-9, MAX_STEPS)
        .map(|it| it.eigenvectors);
    // A box holds its points only if its axes are square to the last digit.
    let square = |it: Matrix3<f64>| *Rotation3::face_towards(&it.column(0), &it.column(1)).matrix();
    axes.map(square)
        .filter(|it| it.sum().is_finite())
        .unwrap_or_else(Matrix3::identity)
}
