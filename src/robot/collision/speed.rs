//! How fast a body can move, and turn aside, as seen from another link.

use nalgebra::{Point3, Vector3};

use super::capsule::Capsule;

/// A joint that moves between the two links. Amounts are in radians, or in mm if it `slides`.
#[derive(Debug, Clone, Copy)]
pub struct Mover {
    pub slides: bool,
    /// From the start of the motion to its end.
    pub travel: f64,
    /// How far it may be from where a steady rate would have it.
    pub detour: f64,
    /// Where one point of the joint's child is at the start and at the end of the motion. For a
    /// turning joint the point is on the axis.
    pub anchor: [Point3<f64>; 2],
    /// At the start.
    pub axis: Vector3<f64>,
}

/// Limits that hold for every point of a body throughout a motion that takes one unit of time.
#[derive(Debug, Clone, Copy, Default)]
pub struct Bounds {
    /// If every joint went at a steady rate, as is `acceleration`.
    pub speed: f64,
    pub acceleration: f64,
    /// How far the point may be from where it then would be.
    pub detour: f64,
    /// The axis of the turn that is nearest to the watching link, or zero; and how far the other
    /// joints take the point off its chord. An arm that swings over a table keeps its height.
    pub axis: Vector3<f64>,
    pub off_chord_along_axis: f64,
}

impl Bounds {
    /// A curve is no further from its chord than this, which it is half way.
    pub fn off_chord(&self) -> f64 {
        self.acceleration / 8.0 + self.detour
    }

    /// The same along a `direction` that is no longer than 1.
    pub fn off_chord_along(&self, direction: &Vector3<f64>) -> f64 {
        let along = direction.dot(&self.axis);
        let across = (direction - self.axis * along).norm();
        (across * self.off_chord() + along.abs() * self.off_chord_along_axis).min(self.off_chord())
    }
}

/// `movers` lead from the link that carries the body back to the watching one. `reach` holds the
/// body at the start and at the end, in the frame of the anchors.
///
/// Only a slide changes the distance between one anchor and the next, and along a slide that
/// distance is convex. So it is greatest at the start or the end, and the sum of these bounds the
/// lever of each joint. A joint adds `rate × lever` to the speed. That velocity is itself turned
/// by the joints before it (twice over: the Coriolis term) and by its own. A detour is made joint
/// by joint, from the watching link on, so that each still has the lever of the steady motion.
pub fn bounds(movers: impl IntoIterator<Item = Mover>, reach: &[Capsule; 2]) -> Bounds {
    let furthest =
        |a: [Point3<f64>; 2], b: [Point3<f64>; 2]| (a[0] - b[0]).norm().max((a[1] - b[1]).norm());
    let (mut bounds, mut lever, mut after) = (Bounds::default(), reach[0].radius, None);
    for mover in movers {
        let to_end = |end: usize| furthest(mover.anchor, reach.map(|it| it.axis[end]));
        lever += after.map_or_else(|| to_end(0).max(to_end(1)), |it| furthest(mover.anchor, it));
        after = Some(mover.anchor);
        let travel = mover.travel.abs();
        bounds.axis = if mover.slides {
            Vector3::zeros()
        } else {
            mover.axis
        };
        bounds.off_chord_along_axis = bounds.off_chord();
        if mover.slides {
            bounds.speed += travel;
            bounds.detour += mover.detour;
        } else {
            bounds.acceleration += travel * (travel * lever + 2.0 * bounds.speed);
            bounds.speed += travel * lever;
            bounds.detour += mover.detour * lever;
        }
    }
    bounds
}
