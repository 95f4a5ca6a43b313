//! The nearest points of two line segments.

use nalgebra::Point3;

/// Its two ends, which may coincide.
pub type Segment = [Point3<f64>; 2];

/// One point on each segment, such that no other two are nearer.
///
/// The least distance lies either at an end of one segment or inside both. Every candidate is a
/// real pair of points, so nearly parallel segments need no threshold: where the inner solution
/// is ill-conditioned, an end does as well.
pub fn nearest_points(a: &Segment, b: &Segment) -> [Point3<f64>; 2] {
    let mut best = [a[0], nearest_on(b, &a[0])];
    let mut offer = |pair: [Point3<f64>; 2]| {
        if (pair[1] - pair[0]).norm_squared() < (best[1] - best[0]).norm_squared() {
            best = pair;
        }
    };
    offer([a[1], nearest_on(b, &a[1])]);
    offer([nearest_on(a, &b[0]), b[0]]);
    offer([nearest_on(a, &b[1]), b[1]]);

    let (along_a, along_b) = (a[1] - a[0], b[1] - b[0]);
    let normal = along_a.cross(&along_b);
    let fraction = (b[0] - a[0]).cross(&along_b).dot(&normal) / normal.norm_squared();
    if fraction > 0.0 && fraction < 1.0 {
        let on_a = a[0] + along_a * fraction;
        offer([on_a, nearest_on(b, &on_a)]);
    }
    best
}

fn nearest_on(segment: &Segment, point: &Point3<f64>) -> Point3<f64> {
    let along = segment[1] - segment[0];
    let length_squared = along.norm_squared();
    if length_squared == 0.0 {
        return segment[0];
    }
    segment[0] + along * ((point - segment[0]).dot(&along) / length_squared).clamp(0.0, 1.0)
}
