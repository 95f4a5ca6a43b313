//! Down two trees of boxes: for the nearest points at rest, and for a floor under the gap in motion.

use nalgebra::{Point3, Vector3};

use super::convex::{Convex, Frame};
use super::gjk::{self, Bracket};
use super::segment::nearest_points;
use super::speed::Bounds;
use super::surface::Part;

/// Pieces that are nearer by less than this are not looked at, in mm. Flat faces have many.
const TIE: f64 = 1e-8;
/// Where a bracket stays wider than this, its lower end counts. In mm.
const MAX_DOUBT: f64 = 1e-4;
/// Axes that are nearer have met. The square of this is still far from underflow.
const MIN_DISTANCE: f64 = 1e-100;

/// Two points, in the frame of the first part.
#[derive(Debug, Clone, Copy)]
pub struct Nearest {
    pub distance: f64,
    pub points: [Point3<f64>; 2],
}

/// `None` if the parts are `below` apart, or more.
pub fn nearest(parts: [Part; 2], first_from_second: &Frame, below: f64) -> Option<Nearest> {
    let mut search = AtRest {
        frame: first_from_second,
        below,
        found: None,
    };
    let bracket = search.bracket(parts, between(parts, first_from_second));
    search.descend(parts, bracket);
    search.found
}

fn between([a, b]: [Part; 2], frame: &Frame) -> Vector3<f64> {
    frame * b.convex.middle() - a.convex.middle()
}

/// The two pairs of parts that the bulkier part's halves make.
fn halved([a, b]: [Part; 2]) -> Option<[[Part; 2]; 2]> {
    match a.bulk() >= b.bulk() {
        true => Some(a.halves()?.map(|half| [half, b])),
        false => Some(b.halves()?.map(|half| [a, half])),
    }
}

#[inline]
fn support_against(convex: Convex, frame: &Frame, direction: &Vector3<f64>) -> Point3<f64> {
    frame * convex.support(&-frame.rotation.matrix().tr_mul(direction))
}

fn bracket(
    [a, b]: [Convex; 2],
    frame: &Frame,
    guess: Vector3<f64>,
    suffices: impl Fn(f64, f64) -> bool,
) -> Bracket {
    if let (Convex::Segment(a), Convex::Segment(b)) = (a, b) {
        let points = nearest_points(a, &b.map(|end| frame * end));
        let offset = points[1] - points[0];
        return Bracket {
            lower: offset.norm(),
            direction: offset.try_normalize(MIN_DISTANCE).unwrap_or_default(),
            upper: offset.norm(),
            points,
        };
    }
    gjk::distance(
        |it| [a.support(it), support_against(b, frame, it)],
        guess,
        suffices,
    )
}

struct AtRest<'a> {
    frame: &'a Frame,
    below: f64,
    found: Option<Nearest>,
}

impl AtRest<'_> {
    /// Of boxes it is enough to know roughly how near they are.
    fn bracket(&self, parts: [Part; 2], guess: Vector3<f64>) -> Bracket {
        let (below, are_pieces) = (self.below, parts.iter().all(|it| it.bulk() < 0.0));
        let suffices = |lower: f64, upper: f64| {
            lower >= below || !are_pieces && upper < below && lower.max(0.0) + 1.0 > 0.7 * upper
        };
        bracket(parts.map(|it| it.convex), self.frame, guess, suffices)
    }

    fn descend(&mut self, parts: [Part; 2], bracket: Bracket) {
        if bracket.lower.max(0.0) >= self.below {
            return;
        }
        let Some(halves) = halved(parts) else {
            let distance = match bracket.lower > 0.0 {
                true => bracket.upper.min(bracket.lower + MAX_DOUBT),
                false => 0.0,
            };
            if distance < self.below {
                let points = bracket.points;
                (self.found, self.below) = (Some(Nearest { distance, points }), distance - TIE);
            }
            return;
        };
        let mut halves = halves.map(|it| (it, self.bracket(it, bracket.direction)));
        if halves[1].1.upper < halves[0].1.upper {
            halves.swap(0, 1);
        }
        for (parts, bracket) in halves {
            self.descend(parts, bracket);
        }
    }
}

/// How the second part moves, as seen from the first.
pub struct InMotion {
    /// At the start and at the end.
    pub first_from_second: [Frame; 2],
    /// In the first part's frame.
    pub bounds: Bounds,
}

impl InMotion {
    /// A distance that the parts keep throughout. Of a mesh it is only told whether that is `enough`.
    pub fn floor(&self, parts: [Part; 2], enough: f64) -> f64 {
        let guess = between(parts, &self.first_from_second[0]);
        match halved(parts) {
            None => self.floor_of_pieces(parts.map(|it| it.convex), guess),
            Some(_)
                if enough > 0.0 && self.keeps(parts, self.hull(parts, guess, enough), enough) =>
            {
                enough
            }
            Some(_) => 0.0,
        }
    }

    /// Every chord lies in the hull of where the second part starts and where it ends. This is how far
    /// that is from the first, as closely as it matters for `distance`.
    fn hull(&self, parts: [Part; 2], guess: Vector3<f64>, distance: f64) -> Bracket {
        let [a, b] = parts.map(|it| it.convex);
        let [start, end] = &self.first_from_second;
        let supports = |direction: &Vector3<f64>| {
            let (start, end) = (
                support_against(b, start, direction),
                support_against(b, end, direction),
            );
            [
                a.support(direction),
                if direction.dot(&(end - start)) < 0.0 {
                    end
                } else {
                    start
                },
            ]
        };
        let (least, most) = (
            distance + self.bounds.off_chord_along_axis,
            distance + self.bounds.off_chord(),
        );
        gjk::distance(supports, guess, |lower, upper| {
            lower >= most || upper < least
        })
    }

    fn keeps(&self, parts: [Part; 2], hull: Bracket, distance: f64) -> bool {
        if hull.lower >= distance + self.bounds.off_chord_along(&hull.direction) {
            return true;
        }
        // The hull of a part that turns is too wide, and the floor of two pieces costs more.
        let convex = parts.map(|it| it.convex);
        let suffices = |lower, upper| lower >= distance || upper < distance;
        let starts_clear =
            bracket(convex, &self.first_from_second[0], hull.direction, suffices).upper >= distance;
        if starts_clear && self.floor_of_pieces(convex, hull.direction) >= distance {
            return true;
        }
        let Some(halves) = halved(parts) else {
            return false;
        };
        // If either fails, the nearer is likely to.
        let mut halves = halves.map(|it| (it, self.hull(it, hull.direction, distance)));
        if halves[1].1.lower < halves[0].1.lower {
            halves.swap(0, 1);
        }
        halves
            .into_iter()
            .all(|(parts, hull)| self.keeps(parts, hull, distance))
    }

    /// The speed alone would need 10⁸ steps for an arm that glides along 0.0001 mm above its limit.
    /// The floor by planes tightens with the square of the span. The extent of the gap along any
    /// direction no longer than 1 is at most the distance. With the direction blended from one end
    /// of the span to the other, that extent is a quadratic in time for each two points, and a
    /// quadratic is no less than the least of its Bernstein coefficients.
    fn floor_of_pieces(&self, [a, b]: [Convex; 2], guess: Vector3<f64>) -> f64 {
        let [start, end] = &self.first_from_second;
        let [first, last] = [start, end].map(|it| bracket([a, b], it, guess, |_, _| false));
        let (before, after) = (first.direction, last.direction);
        let of_a = a.support(&(before + after));
        let of_b = b.support(
            &-(end.inverse_transform_vector(&before) + start.inverse_transform_vector(&after)),
        );
        let mixed = (before.dot(&(end * of_b - of_a)) + after.dot(&(start * of_b - of_a))) / 2.0;
        let off_chord = self
            .bounds
            .off_chord_along(&before)
            .max(self.bounds.off_chord_along(&after));
        let by_planes = first.lower.min(mixed).min(last.lower) - off_chord;
        let by_speed = (first.lower + last.lower - self.bounds.speed) / 2.0 - self.bounds.detour;
        by_planes.max(by_speed).max(0.0)
    }
}
