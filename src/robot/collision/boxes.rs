//! Builds the tree of boxes around a mesh.

use nalgebra::{Matrix3, Point3, Rotation3, Vector3};

use super::convex::Cuboid;
use crate::mesh::Triangle;

const BINS: usize = 16;
/// Fewer triangles are just halved.
const MIN_BINNED: usize = 12;

#[derive(Debug)]
pub struct Node {
    pub cuboid: Cuboid,
    /// How many triangles the first half has.
    pub split: usize,
}

/// Sorts `triangles` into halves, again and again, and adds the box of each run.
pub fn enclose(triangles: &mut [Triangle], boxes: &mut Vec<Node>) {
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
    let split = partition(triangles, &cuboid);
    boxes.push(Node { cuboid, split });
    let (first, second) = triangles.split_at_mut(split);
    enclose(first, boxes);
    enclose(second, boxes);
}

/// The low and the high corner of a box, in the frame of a larger one.
type Span = [Vector3<f64>; 2];

const NOTHING: (usize, Span) = (
    0,
    [
        Vector3::new(f64::MAX, f64::MAX, f64::MAX),
        Vector3::new(f64::MIN, f64::MIN, f64::MIN),
    ],
);

fn span(triangle: &Triangle, within: &Cuboid) -> Span {
    let [a, b, c] = triangle.map(|it| within.axes.tr_mul(&(it - within.centre)));
    [a.inf(&b).inf(&c), a.sup(&b).sup(&c)]
}

/// By its place along one of the three axes, or else by its size: meshes from CAD have long
/// slivers beside fine detail.
fn bin([low, high]: Span, sorting: usize, within: &Cuboid) -> usize {
    let share = match sorting {
        3 => (high - low).max() / within.half.max() / 2.0,
        axis => 0.5 + (low[axis] + high[axis]) / within.half[axis] / 4.0,
    };
    ((share * BINS as f64) as usize).min(BINS - 1)
}

/// Puts the triangles in two groups, and gives the size of the first.
fn partition(triangles: &mut [Triangle], within: &Cuboid) -> usize {
    let Some((sorting, last)) = cheapest_cut(triangles, within) else {
        let (middle, axis) = (triangles.len() / 2, within.axes.column(within.half.imax()));
        let place = |[a, b, c]: &Triangle| axis.dot(&(a.coords + b.coords + c.coords));
        triangles.select_nth_unstable_by(middle, |a, b| place(a).total_cmp(&place(b)));
        return middle;
    };
    let mut count = 0;
    for index in 0..triangles.len() {
        if bin(span(&triangles[index], within), sorting, within) <= last {
            triangles.swap(index, count);
            count += 1;
        }
    }
    count
}

/// A sorting, and the last bin of the first group. A group costs its box's area for each triangle.
fn cheapest_cut(triangles: &[Triangle], within: &Cuboid) -> Option<(usize, usize)> {
    if triangles.len() < MIN_BINNED {
        return None;
    }
    let joined = |a: (usize, Span), b: &(usize, Span)| {
        (a.0 + b.0, [a.1[0].inf(&b.1[0]), a.1[1].sup(&b.1[1])])
    };
    let mut sortings = [[NOTHING; BINS]; 4];
    for own in triangles.iter().map(|it| span(it, within)) {
        for (sorting, bins) in sortings.iter_mut().enumerate() {
            let bin = &mut bins[bin(own, sorting, within)];
            *bin = joined(*bin, &(1, own));
        }
    }
    // A lopsided tree would be too deep to descend.
    let cost = |bins: &[(usize, Span)]| {
        let (count, [low, high]) = bins.iter().fold(NOTHING, joined);
        (count > triangles.len() / BINS)
            .then(|| count as f64 * (high - low).dot(&(high - low).yzx()))
    };
    let cuts =
        (0..sortings.len()).flat_map(|sorting| (0..BINS - 1).map(move |last| (sorting, last)));
    let costs = cuts
        .filter(|it| sortings[it.0][it.1].0 > 0)
        .filter_map(|(sorting, last)| {
            let (first, second) = sortings[sorting].split_at(last + 1);
            Some((cost(first)? + cost(second)?, (sorting, last)))
        });
    costs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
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
