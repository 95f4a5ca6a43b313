//! Meshes and STL files for tests.

use std::f64::consts::TAU;
use std::fmt::Write;

use nalgebra::{Point2, Point3};

use super::{Mesh, Part, Placement, Triangle};

pub type Ring = Vec<[f64; 2]>;

pub fn rectangle([x0, y0]: [f64; 2], [x1, y1]: [f64; 2]) -> Ring {
    vec![[x0, y0], [x1, y0], [x1, y1], [x0, y1]]
}

/// A regular polygon about the origin whose sides are `apothem` from it.
pub fn regular(sides: usize, apothem: f64) -> Ring {
    let radius = apothem / (TAU / 2.0 / sides as f64).cos();
    let angles = (0..sides).map(|side| TAU * side as f64 / sides as f64);
    angles
        .map(|angle| [radius * angle.cos(), radius * angle.sin()])
        .collect()
}

pub fn reversed(ring: Ring) -> Ring {
    ring.into_iter().rev().collect()
}

/// The sides between two rings, which are all that a section cuts. Clockwise rings make a hole.
pub fn loft(bottom: &Ring, top: &Ring, [z0, z1]: [f64; 2]) -> Vec<Triangle> {
    let at = |ring: &Ring, index: usize, z| {
        let [x, y] = ring[index % ring.len()];
        Point3::new(x, y, z)
    };
    let side = |index| {
        let (a, b) = (at(bottom, index, z0), at(bottom, index + 1, z0));
        let (c, d) = (at(top, index + 1, z1), at(top, index, z1));
        [[a, b, c], [a, c, d]]
    };
    (0..bottom.len()).flat_map(side).collect()
}

pub fn prism(ring: &Ring, heights: [f64; 2]) -> Vec<Triangle> {
    loft(ring, ring, heights)
}

pub fn cuboid([x0, y0, z0]: [f64; 3], [x1, y1, z1]: [f64; 3]) -> Vec<Triangle> {
    let ring = rectangle([x0, y0], [x1, y1]);
    let cap = |corners: [usize; 3], z| corners.map(|i| Point3::new(ring[i][0], ring[i][1], z));
    let caps = [
        cap([0, 2, 1], z0),
        cap([0, 3, 2], z0),
        cap([0, 1, 2], z1),
        cap([0, 2, 3], z1),
    ];
    [&prism(&ring, [z0, z1])[..], &caps].concat()
}

pub fn part(triangles: Vec<Triangle>) -> Part {
    Part::new(Mesh::new(triangles).unwrap(), Placement::AsIs)
}

pub fn signed_area(contour: &[Point2<f64>]) -> f64 {
    let sides = contour.iter().zip(contour.iter().cycle().skip(1));
    sides.map(|(a, b)| a.coords.perp(&b.coords) / 2.0).sum()
}

pub fn binary_stl(triangles: &[Triangle]) -> Vec<u8> {
    let mut bytes = vec![0; 80];
    bytes.extend((triangles.len() as u32).to_le_bytes());
    for triangle in triangles {
        bytes.extend([0; 12]);
        let numbers = triangle.iter().flat_map(|corner| corner.iter());
        bytes.extend(numbers.flat_map(|&number| (number as f32).to_le_bytes()));
        bytes.extend([0; 2]);
    }
    bytes
}

pub fn ascii_stl(triangles: &[Triangle]) -> String {
    let mut text = "solid part\n".to_owned();
    for triangle in triangles {
        text += "facet normal 0 0 0\nouter loop\n";
        for corner in triangle {
            writeln!(text, "vertex {} {} {}", corner.x, corner.y, corner.z).unwrap();
        }
        text += "endloop\nendfacet\n";
    }
    text + "endsolid part\n"
}
