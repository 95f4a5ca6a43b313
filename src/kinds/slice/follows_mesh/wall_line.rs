//! Where the outer wall belongs: the points of the material that are half a bead from its edge.

use std::f64::consts::FRAC_1_SQRT_2;

use nalgebra::{Rotation2, Vector2};

use crate::toolpath::index::PlanarIndex;
use crate::toolpath::planar::{Bounds, Point, Segment, sides};

/// How far the straight pieces of a round corner stand off the true arc.
const ARC_ERROR_MM: f64 = 0.0002;
/// Keeps an edge from trimming the line that it gives rise to.
const TRIM_SLACK_MM: f64 = 1e-6;
/// A mitre reaches at most this many half beads from its corner. Slicers stop at 2 or 3.
const MITRE_LIMIT: f64 = 4.0;

/// A corner that points into the material. Slicers round it, mitre it, or square the mitre off.
#[derive(Debug, Clone, Copy)]
pub struct Notch {
    tip: Point,
    /// Of the sides before and after it. The second lies clockwise of the first.
    normals: [Vector2<f64>; 2],
}

impl Notch {
    /// How far `point` is from the fan between the two normals, up to the mitre.
    pub fn beyond_mitre(&self, point: Point, half_bead: f64) -> f64 {
        let (arm, [before, after]) = (point - self.tip, self.normals);
        let past_sides = arm.dot(&before).max(arm.dot(&after)) - half_bead;
        let out_of_fan = before.perp(&arm).max(arm.perp(&after));
        past_sides
            .max(out_of_fan)
            .max(arm.norm() - self.mitre(half_bead))
            .max(0.0)
    }

    /// From the tip to the point of the mitre.
    pub fn mitre(&self, half_bead: f64) -> f64 {
        let cos_of_half = (self.normals[0] + self.normals[1]).norm() / 2.0;
        half_bead / cos_of_half.max(1.0 / MITRE_LIMIT)
    }

    /// The round corner, as tangents to its arc.
    fn arc(&self, half_bead: f64) -> impl Iterator<Item = Segment> {
        let [before, after] = self.normals;
        let angle = after.perp(&before).atan2(after.dot(&before));
        let steps = (angle / (8.0 * ARC_ERROR_MM / half_bead).sqrt())
            .ceil()
            .clamp(1.0, 400.0);
        let step = angle / steps;
        let (tip, radius) = (self.tip, half_bead / (step / 2.0).cos());
        let point = move |index: usize| match index as f64 {
            0.0 => tip + before * half_bead,
            index if index > steps => tip + after * half_bead,
            index => tip + Rotation2::new(-step * (index - 0.5)) * before * radius,
        };
        (0..=steps as usize).map(move |index| Segment::new(point(index), point(index + 1)))
    }
}

/// The line with round corners. Each piece carries the index of its contour. A contour whose line is
/// less than `smallest` across has none: no loop fits there. A tip up to `blunt` wide is one corner too.
pub fn trace(
    contours: &[Vec<Point>],
    edges: &PlanarIndex,
    half_bead: f64,
    [smallest, blunt]: [f64; 2],
) -> (PlanarIndex<usize>, PlanarIndex<Notch>) {
    let (mut line, mut notches, mut blocked) = (Vec::new(), Vec::new(), Vec::new());
    for (index, contour) in contours.iter().enumerate() {
        let (first, mut corners) = (line.len(), Vec::new());
        let mut keep_clear_parts = |piece: Segment| {
            let reach = half_bead - TRIM_SLACK_MM;
            edges.near(&piece, reach, |edge, ()| {
                blocked.extend(within_reach(&piece, edge, reach))
            });
            blocked.sort_unstable_by(|a: &[f64; 2], b| a[0].total_cmp(&b[0]));
            let mut clear_from = 0.0;
            for [start, end] in blocked.drain(..).chain([[1.0, 1.0]]) {
                if start > clear_from {
                    line.push((Segment::new(piece.at(clear_from), piece.at(start)), index));
                }
                clear_from = end.max(clear_from);
            }
        };
        for (side, next) in sides(contour).zip(sides(contour).cycle().skip(1)) {
            let inwards = side.left() * half_bead;
            keep_clear_parts(Segment::new(side.from + inwards, side.to + inwards));
            if side.along().perp(&next.along()) < 0.0 {
                let notch = Notch {
                    tip: side.to,
                    normals: [side.left(), next.left()],
                };
                notch.arc(half_bead).for_each(&mut keep_clear_parts);
                corners.push(notch);
            }
        }
        let all = corners.iter().copied().chain(blunt_tips(&corners, blunt));
        notches.extend(all.map(|it| (Segment::at_point(it.tip), it)));
        if Bounds::around(line[first..].iter().map(|it| it.0))
            .size()
            .max()
            < smallest
        {
            line.truncate(first);
        }
    }
    (PlanarIndex::new(line), PlanarIndex::new(notches))
}

/// Each run of a contour's `corners` that lie close together and turn far, as one corner.
fn blunt_tips(corners: &[Notch], width: f64) -> impl Iterator<Item = Notch> {
    corners
        .iter()
        .enumerate()
        .filter_map(move |(index, first)| {
            let others = corners[index + 1..].iter().chain(&corners[..index]);
            let last = others
                .take_while(|it| (it.tip - first.tip).norm() <= width)
                .last()?;
            let [before, after] = [first.normals[0], last.normals[1]];
            (after.perp(&before) > 0.0 && after.dot(&before) < FRAC_1_SQRT_2).then(|| Notch {
                tip: first.tip.lerp(&last.tip, 0.5),
                normals: [before, after],
            })
        })
}

/// Visits the notches whose mitre may reach `point`.
pub fn notches_near(
    notches: &PlanarIndex<Notch>,
    point: Point,
    half_bead: f64,
    mut visit: impl FnMut(&Notch),
) {
    notches.near(
        &Segment::at_point(point),
        MITRE_LIMIT * half_bead,
        |_, notch| visit(notch),
    );
}

/// The part of `piece`, from 0 to 1, that is nearer to `edge` than `reach`. It is one stretch,
/// since the places that near are a convex shape: two discs and the band between them.
fn within_reach(piece: &Segment, edge: &Segment, reach: f64) -> Option<[f64; 2]> {
    let along = piece.along();
    let disc = |center: Point| {
        let (arm, square) = (center - piece.from, along.norm_squared());
        let half = (reach * reach * square - along.perp(&arm).powi(2)).sqrt() / square;
        let middle = arm.dot(&along) / square;
        [middle - half, middle + half]
    };
    let slab = |normal: Vector2<f64>, low: f64, high: f64| {
        let (start, rate) = ((piece.from - edge.from).dot(&normal), along.dot(&normal));
        let (a, b) = ((low - start) / rate, (high - start) / rate);
        [a.min(b), a.max(b)]
    };
    let across = slab(edge.left(), -reach, reach);
    let lengthwise = slab(edge.along(), 0.0, edge.along().norm_squared());
    let band = [across[0].max(lengthwise[0]), across[1].min(lengthwise[1])];
    // A miss is NaN or back to front.
    let hits = [disc(edge.from), disc(edge.to), band]
        .into_iter()
        .filter(|[a, b]| a < b);
    let [start, end] = hits.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
    (start < 1.0 && end > 0.0).then_some([start, end])
}
