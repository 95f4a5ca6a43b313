//! A face with any number of corners, as triangles.

use nalgebra::{Point3, Vector3};

use crate::mesh::Triangle;

/// Beyond this, the search for ears would take too long, and a face is a fan.
const MAX_CLIPPED: usize = 2000;

/// A convex face becomes a fan from its first corner. Of others the ears are cut off, since a fan
/// would fill their notches.
pub fn triangulate(corners: &[Point3<f64>], triangles: &mut Vec<Triangle>) {
    let fan = |ring: &[Point3<f64>]| {
        Vec::from_iter((2..ring.len()).map(|last| [ring[0], ring[last - 1], ring[last]]))
    };
    if let &[a, b, c] = corners {
        return triangles.push([a, b, c]);
    }
    let area = |[a, b, c]: Triangle| (b - a).cross(&(c - a));
    let normal: Vector3<f64> = fan(corners).into_iter().map(area).sum();
    let turn = |triangle| area(triangle).dot(&normal);
    let corner = |ring: &[Point3<f64>], before: usize| {
        [0, 1, 2].map(|step| ring[(before + step) % ring.len()])
    };
    let mut ring = corners.to_vec();
    while (4..=MAX_CLIPPED).contains(&ring.len()) {
        let notches = (0..ring.len()).map(|before| corner(&ring, before));
        let notches = Vec::from_iter(notches.filter(|&it| turn(it) < 0.0).map(|it| it[1]));
        let is_ear = |&before: &usize| {
            let [a, b, c] = corner(&ring, before);
            let is_within = |&point: &Point3<f64>| {
                let sides = [[a, b, point], [b, c, point], [c, a, point]];
                ![a, b, c].contains(&point) && sides.into_iter().all(|it| turn(it) >= 0.0)
            };
            turn([a, b, c]) > 0.0 && !notches.iter().any(is_within)
        };
        let Some(before) = (0..ring.len()).find(is_ear).filter(|_| !notches.is_empty()) else {
            break;
        };
        triangles.push(corner(&ring, before));
        ring.remove((before + 1) % ring.len());
    }
    triangles.extend(fan(&ring));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_notch_stays_open_whichever_corner_comes_first() {
        // A square of 3 by 3, less a slot of 1 by 2.
        let xs = [0.0, 3.0, 3.0, 2.0, 2.0, 1.0, 1.0, 0.0];
        let ys = [0.0, 0.0, 3.0, 3.0, 1.0, 1.0, 3.0, 3.0];
        let mut ring = Vec::from_iter((0..8).map(|it| Point3::new(xs[it], 5.0, ys[it])));
        for _ in 0..8 {
            ring.rotate_left(1);
            let mut triangles = Vec::new();
            triangulate(&ring, &mut triangles);
            let area = |[a, b, c]: &Triangle| (b - a).cross(&(c - a)).norm() / 2.0;
            assert_eq!(triangles.iter().map(area).sum::<f64>(), 7.0);
        }
    }
}
