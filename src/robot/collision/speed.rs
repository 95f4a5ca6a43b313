//! How fast a capsule can move, and turn aside, as seen from another link.

use nalgebra::Point3;

use super::segment::Segment;

/// What one joint does over a whole motion, at a steady rate.
#[derive(Debug, Clone, Copy)]
pub enum Travel {
    /// In radians.
    Turn(f64),
    /// In mm.
    Slide(f64),
}

/// A joint that moves between the two links.
#[derive(Debug, Clone, Copy)]
pub struct Mover {
    pub travel: Travel,
    /// Where one point of the joint's child is at the start and at the end of the motion. For a
    /// turning joint the point is on the axis.
    pub anchor: [Point3<f64>; 2],
}

/// Limits that hold for every point of an axis throughout a motion that takes one unit of time.
#[derive(Debug, Clone, Copy, Default)]
pub struct Bounds {
    pub speed: f64,
    pub acceleration: f64,
}

/// `movers` are in order from the watching link to the one that carries the axis. `axis` is where
/// that is at the start and at the end, in the frame of the anchors.
///
/// Only a slide changes the distance between one anchor and the next, and along a slide that
/// distance is convex. So it is greatest at the start or the end, and the sum of these bounds the
/// lever of each joint. A joint adds `rate × lever` to the speed. That velocity is itself turned
/// by the joints before it (twice over: the Coriolis term) and by its own.
pub fn bounds(movers: &[Mover], axis: &[Segment; 2]) -> Bounds {
    let Some(last) = movers.last() else {
        return Bounds::default();
    };
    let furthest =
        |a: [Point3<f64>; 2], b: [Point3<f64>; 2]| (a[0] - b[0]).norm().max((a[1] - b[1]).norm());
    let to_end = |end: usize| furthest(last.anchor, axis.map(|segment| segment[end]));
    let (mut lever, mut after) = (to_end(0).max(to_end(1)), last.anchor);
    let mut bounds = Bounds::default();
    for mover in movers.iter().rev() {
        lever += furthest(mover.anchor, after);
        after = mover.anchor;
        match mover.travel {
            Travel::Slide(length) => bounds.speed += length.abs(),
            Travel::Turn(angle) => {
                let own = angle.abs() * lever;
                bounds.acceleration += angle.abs() * (own + 2.0 * bounds.speed);
                bounds.speed += own;
            }
        }
    }
    bounds
}
