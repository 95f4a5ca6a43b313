//! Merges the loops of bodies that touch or overlap into the outline of their material.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;
use nalgebra::{Point2, Vector2};

use super::loops::Chain;

/// Faces this near each other touch. STL keeps about seven digits, so they seldom meet exactly.
const TOUCHING_MM: f64 = 0.002;
/// How many times farther than its sides a corner may move.
const MAX_MITRE: f64 = 10.0;
/// A point this near the line through its neighbours only marks a face's diagonal.
const STRAIGHT_MM: f64 = 1e-5;

/// Outlines run counter-clockwise and holes clockwise; none crosses another.
pub fn outline(loops: Vec<Chain>) -> Vec<Chain> {
    let loops: Vec<Chain> = loops.iter().filter_map(straightened).collect();
    let merged = merge(&loops);
    if loops.len() < 2 {
        return merged;
    }
    let swollen = merge(&moved_outwards(&merged, TOUCHING_MM / 2.0));
    if swollen.len() == merged.len() && merged.len() == loops.len() {
        return merged;
    }
    merge(&moved_outwards(&swollen, -TOUCHING_MM / 2.0))
}

fn merge(loops: &[Chain]) -> Vec<Chain> {
    if loops.is_empty() {
        return Vec::new();
    }
    let plain = |chain: &Chain| chain.iter().map(|point| [point.x, point.y]).collect();
    let loops: Vec<Vec<[f64; 2]>> = loops.iter().map(plain).collect();
    let shapes = loops.simplify_shape_as::<i64>(FillRule::NonZero);
    let contours = shapes.into_iter().flatten();
    contours
        .filter_map(|contour| straightened(&contour.into_iter().map(Point2::from).collect()))
        .collect()
}

/// `None` if no area is left.
fn straightened(chain: &Chain) -> Option<Chain> {
    let is_straight = |a: Point2<f64>, b: Point2<f64>, c: Point2<f64>| {
        (b - a).perp(&(c - a)).abs() <= STRAIGHT_MM * (c - a).norm()
    };
    let mut kept = Chain::with_capacity(chain.len());
    for (index, &point) in chain.iter().enumerate() {
        let before = *kept.last().or(chain.last())?;
        let after = *chain.get(index + 1).or(kept.first())?;
        if !is_straight(before, point, after) {
            kept.push(point);
        }
    }
    (kept.len() > 2).then_some(kept)
}

fn moved_outwards(contours: &[Chain], by_mm: f64) -> Vec<Chain> {
    let outwards = |from: Point2<f64>, to: Point2<f64>| {
        let along = (to - from).try_normalize(0.0).unwrap_or_default();
        Vector2::new(along.y, -along.x)
    };
    let moved = |contour: &Chain| {
        let at = |index: usize| contour[index % contour.len()];
        let corner = |index| {
            let (a, b) = (
                outwards(at(index), at(index + 1)),
                outwards(at(index + 1), at(index + 2)),
            );
            // The mitre, kept short at a needle's tip.
            at(index + 1) + (a + b) * (by_mm / (1.0 + a.dot(&b)).max(2.0 / (MAX_MITRE * MAX_MITRE)))
        };
        (0..contour.len()).map(corner).collect()
    };
    contours.iter().map(moved).collect()
}
