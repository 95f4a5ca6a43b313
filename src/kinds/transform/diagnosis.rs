//! Names the mistakes in a change of frame, where together they account for every row.

use nalgebra::{Matrix3, Rotation3, UnitQuaternion, Vector3};

use super::points::direction;
use crate::base::text::{fixed, number};
use crate::base::units::{MM_PER_INCH, MM_PER_METRE};
use crate::findings::robot::{AXES, point_mm};
use crate::robot::kinematics::Pose;

/// Rounding may leave this share of the points' spread, or else the check's limit.
const LEFT_OVER: f64 = 0.005;
/// Metres with three decimals leave this share of a small part.
const LEFT_OVER_WHEN_SHRUNK: f64 = 0.1;
/// But no more than this share of the error, or any guess would explain one that is just past its limit.
const MAX_LEFT_OVER: f64 = 0.4;
/// Fewer rows fit almost any guess.
const MIN_ROWS: usize = 3;
const UNITS: [(f64, &str); 5] = [
    (MM_PER_METRE, "metres and millimetres"),
    (MM_PER_INCH, "inches and millimetres"),
    (10.0, "centimetres and millimetres"),
    (100.0, "metres and centimetres"),
    (MM_PER_METRE / MM_PER_INCH, "metres and inches"),
];

/// Points in mm, or normals.
pub struct Mismatch<'a> {
    pub given: &'a [Vector3<f64>],
    pub found: &'a [Vector3<f64>],
    /// What should take the one to the other.
    pub right: Pose,
    /// Its offset, were the robot at the scene's origin.
    pub in_scene: Option<Vector3<f64>>,
    pub limit: f64,
    pub are_normals: bool,
}

/// A guess at the turn, in words unless it is the right one.
struct Turn {
    matrix: Matrix3<f64>,
    /// What the guess does to the offset as well.
    after: Matrix3<f64>,
    words: Option<String>,
}

impl Mismatch<'_> {
    /// A sentence for each mistake; none if no one change of frame gives what was found.
    pub fn explanation(&self) -> Vec<String> {
        if self.given.len() != self.found.len() || self.given.len() < MIN_ROWS {
            return Vec::new();
        }
        if self.are_normals && self.are_moved_as_points() {
            return vec![
                "The placement's offset is added to them, as if they were points.".to_owned(),
            ];
        }
        // Normals have no offset to take out.
        let weight = if self.are_normals {
            0.0
        } else {
            1.0 / self.given.len() as f64
        };
        let middles = [self.given, self.found].map(|all| all.iter().sum::<Vector3<f64>>() * weight);
        let rows = || {
            (self.given.iter().zip(self.found))
                .map(|(given, found)| [given - middles[0], found - middles[1]])
        };
        let spreads =
            [0, 1].map(|side| rows().map(|it| it[side].norm_squared()).sum::<f64>().sqrt());
        let size = rows().map(|it| it[0].norm()).fold(0.0, f64::max);
        let own = if self.are_normals {
            Vector3::zeros()
        } else {
            self.right.translation.vector
        };
        let errors = (self.given.iter().zip(self.found))
            .map(|(given, found)| self.right * given + own - found);
        let worst = errors.map(|it| it.norm()).fold(0.0, f64::max);
        let turns = self.turns(rows().map(|[given, found]| found * given.transpose()).sum());
        let factors = UNITS.iter().flat_map(|it| [it.0, 1.0 / it.0]);
        let scales = Vec::from_iter(
            [1.0]
                .into_iter()
                .chain(factors)
                .chain([spreads[1] / spreads[0]])
                .filter(|it| *it > 0.0 && it.is_finite()),
        );
        let mut fits = Vec::new();
        for (turn, &scale) in turns
            .iter()
            .flat_map(|turn| scales.iter().map(move |scale| (turn, scale)))
        {
            let share = if scale <= 1.0 / MM_PER_INCH {
                LEFT_OVER_WHEN_SHRUNK
            } else {
                LEFT_OVER
            };
            let allowed = (self.limit * scale.min(1.0))
                .max(share * scale * size)
                .min(MAX_LEFT_OVER * worst);
            let mut left =
                rows().map(|[given, found]| (scale * turn.matrix * given - found).norm());
            if let Some(left) =
                left.try_fold(0.0, |most: f64, it| (it <= allowed).then(|| most.max(it)))
            {
                let offset = middles[1] - scale * turn.matrix * middles[0];
                // An offset is known no better than the rows are.
                let slack = allowed.min((self.limit * scale).max(4.0 * left).max(1e-9 * worst));
                fits.push((
                    self.offset(offset, scale * turn.after, slack),
                    turn,
                    scale,
                    left,
                ));
            }
        }
        // Flat or few points fit several turns, and the offset tells which it is.
        let Some(((_, offset), turn, scale, left)) = fits.into_iter().min_by_key(|it| it.0.0)
        else {
            return Vec::new();
        };
        let rest = (!self.are_normals && left > self.limit * scale).then(|| {
            format!(
                "That leaves up to {} mm, which is still beyond the limit.",
                number(left / scale)
            )
        });
        let size = (scale != 1.0).then(|| format!("They come out {}", scaled(scale)));
        [size, turn.words.clone(), offset, rest]
            .into_iter()
            .flatten()
            .collect()
    }

    /// In any units, and whether or not they were normalised afterwards.
    fn are_moved_as_points(&self) -> bool {
        let offset = self.right.translation.vector;
        let fits = |factor: f64| {
            let mut pairs = self.given.iter().zip(self.found);
            pairs.all(|(given, found)| {
                let (right, moved) = (self.right * given, self.right * given + factor * offset);
                found.angle(&moved)
                    <= LEFT_OVER
                        .min(MAX_LEFT_OVER * found.angle(&right))
                        .max(self.limit)
            })
        };
        offset != Vector3::zeros()
            && [1.0, 1.0 / MM_PER_METRE, 1.0 / MM_PER_INCH]
                .into_iter()
                .any(fits)
    }

    /// The simplest first. `covariance` gives the last, which is fitted.
    fn turns(&self, covariance: Matrix3<f64>) -> Vec<Turn> {
        let (right, same) = (
            self.right.rotation.to_rotation_matrix().into_inner(),
            Matrix3::identity(),
        );
        let turn = |matrix, after, words: &str| Turn {
            matrix,
            after,
            words: Some(words.to_owned()),
        };
        let mut turns = vec![
            Turn {
                matrix: right,
                after: same,
                words: None,
            },
            turn(same, same, "The placement's turn was left out."),
            turn(
                right.transpose(),
                same,
                "The placement's turn goes the other way.",
            ),
            turn(
                right.transpose(),
                -right.transpose(),
                "This is the inverse of the placement: it goes the other way.",
            ),
        ];
        turns.extend(
            self.are_normals
                .then(|| turn(-right, same, "They are reversed.")),
        );
        let mut relabelled = Vec::new();
        for (axes, words, steps) in relabellings() {
            relabelled.extend([
                (
                    2 * steps,
                    turn(axes * right, axes, &format!("They come out with {words}.")),
                ),
                (
                    2 * steps,
                    turn(
                        right * axes,
                        same,
                        &format!("They are taken with {words}, and then placed."),
                    ),
                ),
                (
                    2 * steps + 3,
                    turn(
                        axes,
                        same,
                        &format!(
                            "They are taken with {words}, and the placement's turn was left out."
                        ),
                    ),
                ),
            ]);
        }
        relabelled.sort_by_key(|it| it.0);
        turns.extend(relabelled.into_iter().map(|it| it.1));
        // Points on a line, and normals that are all alike, leave a turn about themselves open.
        let svd = covariance.try_svd(true, true, f64::EPSILON, 1000);
        let svd =
            svd.filter(|it| it.singular_values[1] > LEFT_OVER.powi(2) * it.singular_values[0]);
        if let Some((mut u, v_t)) = svd.and_then(|it| it.u.zip(it.v_t)) {
            let hand = (u * v_t).determinant().signum();
            u.column_mut(2).scale_mut(hand);
            let error = UnitQuaternion::from(Rotation3::from_matrix_unchecked(
                u * v_t * right.transpose(),
            ));
            turns.extend(error.axis_angle().map(|(axis, angle)| {
                let words = format!(
                    "They are turned by {} deg about {}.",
                    fixed(angle.to_degrees(), 4),
                    direction(&axis)
                );
                turn(u * v_t, same, &words)
            }));
        }
        turns
    }

    /// How far-fetched it is, and what to say. `after` has been done to the right offset.
    fn offset(&self, found: Vector3<f64>, after: Matrix3<f64>, slack: f64) -> (u8, Option<String>) {
        let (own, is) = (self.right.translation.vector, |it: Vector3<f64>| {
            (it - found).norm() <= slack
        });
        if self.are_normals || is(after * own) {
            return (0, None);
        }
        let mut guesses = vec![
            (Vector3::zeros(), "was left out".to_owned()),
            (own, "is right".to_owned()),
            (-after * own, "is subtracted, not added".to_owned()),
            (2.0 * after * own, "is added twice".to_owned()),
            (
                after * (self.right * own),
                "is added before the turn, not after it".to_owned(),
            ),
            (
                -after * (self.right * own),
                "is subtracted before the turn, not added after it".to_owned(),
            ),
        ];
        guesses.extend(self.in_scene.map(|it| {
            (
                after * it,
                "lacks the robot's own place in the scene".to_owned(),
            )
        }));
        let factors = UNITS.iter().flat_map(|it| [it.0, 1.0 / it.0]);
        guesses.extend(factors.map(|it| {
            (
                it * after * own,
                format!("is added {}", scaled(it).trim_end_matches('.')),
            )
        }));
        guesses.extend(
            relabellings()
                .map(|(axes, words, _)| (after * axes * own, format!("is added with {words}"))),
        );
        match guesses.into_iter().find(|it| is(it.0)) {
            Some((_, words)) => (
                1,
                Some(format!(
                    "The placement's offset of {} {words}.",
                    point_mm(&own)
                )),
            ),
            None => {
                let error = after.try_inverse().unwrap_or_default() * found - own;
                (
                    2,
                    Some(format!(
                        "Each is off by a constant offset of {}.",
                        point_mm(&error)
                    )),
                )
            }
        }
    }
}

fn scaled(factor: f64) -> String {
    let (by, way) = if factor > 1.0 {
        (factor, "large")
    } else {
        (1.0 / factor, "small")
    };
    match UNITS.iter().find(|it| (it.0 / by - 1.0).abs() < 1e-12) {
        Some((_, units)) => format!(
            "{} times too {way}: the units differ, as {units} do.",
            number(by)
        ),
        None => format!("{} times too {way}.", fixed(by, 9)),
    }
}

/// Every way to swap and mirror axes, with how many slips it takes.
fn relabellings() -> impl Iterator<Item = (Matrix3<f64>, String, usize)> {
    let orders = [
        [0, 1, 2],
        [0, 2, 1],
        [1, 0, 2],
        [2, 1, 0],
        [1, 2, 0],
        [2, 0, 1],
    ];
    let all = [0, 1, 2, 4, 3, 5, 6, 7]
        .into_iter()
        .flat_map(move |signs| orders.map(|order| (order, signs)));
    all.skip(1).map(|(order, signs): ([usize; 3], u8)| {
        let is_negated = |row: usize| signs >> row & 1 == 1;
        let matrix = Matrix3::from_fn(|row, column| {
            f64::from(order[row] == column) * if is_negated(row) { -1.0 } else { 1.0 }
        });
        let moved = Vec::from_iter((0..3).filter(|&it| order[it] != it).map(|it| AXES[it]));
        let negated = Vec::from_iter(
            (0..3)
                .filter(|&it| is_negated(it))
                .map(|it| AXES[order[it]]),
        );
        let spelled = [0, 1, 2].map(|row| {
            format!(
                "{}{}",
                if is_negated(row) { "-" } else { "" },
                AXES[order[row]].to_lowercase()
            )
        });
        let clause = |axes: Vec<&str>, verb| {
            (!axes.is_empty()).then(|| format!("{} {verb}", axes.join(" and ")))
        };
        let steps = moved.len().saturating_sub(1) + negated.len();
        let (what, steps) = match (order, signs) {
            ([0, 2, 1], 4) => ("Y and Z swapped, from Z-up to Y-up".to_owned(), 1),
            ([0, 2, 1], 2) => ("Y and Z swapped, from Y-up to Z-up".to_owned(), 1),
            _ => (
                Vec::from_iter(
                    clause(moved, "swapped")
                        .into_iter()
                        .chain(clause(negated, "mirrored")),
                )
                .join(", and "),
                steps,
            ),
        };
        let hand = if matrix.determinant() < 0.0 {
            ", which is left-handed"
        } else {
            ""
        };
        (
            matrix,
            format!("{what}: ({}){hand}", spelled.join(", ")),
            steps,
        )
    })
}
