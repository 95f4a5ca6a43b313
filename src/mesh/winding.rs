//! Mends triangles that face the wrong way.
//!
//! Neighbours across an edge must agree, and within each patch of neighbours the greater area
//! wins. A whole shell that faces inwards stays so, since that is how a cavity is written.

use nalgebra::Point3;

const NONE: u32 = u32::MAX;

/// Across one edge.
#[derive(Clone, Copy)]
struct Neighbour {
    /// [`NONE`] at a rim.
    triangle: u32,
    disagrees: bool,
}

pub fn mend(vertices: &[Point3<f64>], triangles: &mut [[u32; 3]]) {
    let neighbours = neighbours(triangles);
    let mut turned: Vec<Option<bool>> = vec![None; triangles.len()];
    let mut patch = Vec::new();
    for seed in 0..triangles.len() {
        if turned[seed].is_some() {
            continue;
        }
        turned[seed] = Some(false);
        patch.clear();
        patch.push((seed, false));
        let (mut done, mut area_turned_less_kept) = (0, 0.0);
        while let Some(&(triangle, turn)) = patch.get(done) {
            done += 1;
            let [a, b, c] = triangles[triangle].map(|index| vertices[index as usize]);
            let area = (b - a).cross(&(c - a)).norm();
            area_turned_less_kept += if turn { area } else { -area };
            for Neighbour {
                triangle: other,
                disagrees,
            } in neighbours[triangle]
            {
                if other != NONE && turned[other as usize].is_none() {
                    turned[other as usize] = Some(turn != disagrees);
                    patch.push((other as usize, turn != disagrees));
                }
            }
        }
        for &(triangle, turn) in &patch {
            if turn != (area_turned_less_kept > 0.0) {
                triangles[triangle].swap(1, 2);
            }
        }
    }
    if is_inside_out(vertices, triangles) {
        triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
    }
}

/// Only edges with exactly two triangles count: where bodies touch, there are more.
fn neighbours(triangles: &[[u32; 3]]) -> Vec<[Neighbour; 3]> {
    let mut edges = Vec::with_capacity(triangles.len() * 3);
    for (triangle, corners) in triangles.iter().enumerate() {
        for side in 0..3 {
            let (from, to) = (corners[side], corners[(side + 1) % 3]);
            let key = u64::from(from.min(to)) << 32 | u64::from(from.max(to));
            edges.push((key, triangle as u32, side as u8, from < to));
        }
    }
    edges.sort_unstable_by_key(|edge| edge.0);
    let across = |triangle, disagrees| Neighbour {
        triangle,
        disagrees,
    };
    let mut neighbours = vec![[across(NONE, false); 3]; triangles.len()];
    for shared in edges.chunk_by(|a, b| a.0 == b.0) {
        if let &[(_, a, a_side, a_rises), (_, b, b_side, b_rises)] = shared {
            neighbours[a as usize][a_side as usize] = across(b, a_rises == b_rises);
            neighbours[b as usize][b_side as usize] = across(a, a_rises == b_rises);
        }
    }
    neighbours
}

fn is_inside_out(vertices: &[Point3<f64>], triangles: &[[u32; 3]]) -> bool {
    let Some(&apex) = vertices.first() else {
        return false;
    };
    let volume = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| vertices[index as usize] - apex);
        a.cross(&b).dot(&c)
    };
    triangles.iter().map(volume).sum::<f64>() < 0.0
}
