//! The least clearance over a motion, proved by bounding it on ever shorter spans.

use nalgebra::Vector3;

use super::capsule::ROUNDING;
use super::segment::{Segment, nearest_points};
use super::speed::Bounds;
use crate::base::bisect::{self, Goal, Least, Objective};

/// How closely the least clearance is found, in mm.
pub const PRECISION: f64 = 0.001;
/// Axes that are nearer have met. The square of this is still far from underflow.
const MIN_DISTANCE: f64 = 1e-100;

/// Two capsules, seen from the link of the first.
#[derive(Debug, Clone, Copy)]
pub struct Pair {
    pub still: Segment,
    /// The sum of both.
    pub radii: f64,
    /// Of the other capsule's axis.
    pub bounds: Bounds,
}

/// The least clearance of any of `pairs`, and whether it stays at or above `limit`.
///
/// `moving(pair, time)` gives the other axis of that pair, for times from 0 to 1.
pub fn least_clearance(
    pairs: &[Pair],
    moving: impl FnMut(usize, f64) -> Segment,
    limit: f64,
) -> Option<Least> {
    let goal = Goal {
        limit: limit - ROUNDING,
        precision: PRECISION,
    };
    bisect::least(&mut Sweep { pairs, moving }, pairs.len(), goal)
}

struct Sweep<'a, F> {
    pairs: &'a [Pair],
    moving: F,
}

#[derive(Clone)]
struct Instant {
    axis: Segment,
    /// Between the axes.
    distance: f64,
    /// From the still axis to the moving one. Zero where they meet.
    direction: Vector3<f64>,
}

impl<F: FnMut(usize, f64) -> Segment> Objective for Sweep<'_, F> {
    type Sample = Instant;

    fn sample(&mut self, pair: usize, time: f64) -> (f64, Instant) {
        let axis = (self.moving)(pair, time);
        let [here, there] = nearest_points(&self.pairs[pair].still, &axis);
        let instant = Instant {
            axis,
            distance: (there - here).norm(),
            direction: (there - here)
                .try_normalize(MIN_DISTANCE)
                .unwrap_or_default(),
        };
        (instant.distance - self.pairs[pair].radii, instant)
    }

    fn floor(&mut self, pair: usize, [start, end]: [f64; 2], ends: [&Instant; 2]) -> f64 {
        let (pair, span) = (&self.pairs[pair], end - start);
        let by_speed = (ends[0].distance + ends[1].distance - pair.bounds.speed * span) / 2.0;
        // A curve is no further from its chord than this, which it is half way.
        let off_chord = pair.bounds.acceleration * span * span / 8.0;
        let by_plane = separation(&pair.still, ends) - off_chord;
        by_speed.max(by_plane).max(0.0) - pair.radii
    }
}

/// A floor on the distance between the axes if both ends of the moving one went straight.
///
/// The speed alone would need 10⁸ steps for an arm that glides along 0.0001 mm above its limit.
/// This floor tightens with the square of the span. The extent of the gap along any direction no
/// longer than 1 is at most the distance. With the direction blended from one end of the span to
/// the other, that extent is a quadratic in time for each two ends of the axes, and a quadratic
/// is no less than the least of its Bernstein coefficients.
fn separation(still: &Segment, [first, last]: [&Instant; 2]) -> f64 {
    let mut least = f64::INFINITY;
    for fixed in still {
        for end in 0..2 {
            let (before, after) = (first.axis[end] - fixed, last.axis[end] - fixed);
            let mixed = (first.direction.dot(&after) + last.direction.dot(&before)) / 2.0;
            least = least
                .min(first.direction.dot(&before))
                .min(mixed)
                .min(last.direction.dot(&after));
        }
    }
    least
}
