//! The outline of material: loops merged, moved, closed and slit.

use std::f64::consts::PI;

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::simplify::SimplifyShape;
use i_overlay::float::single::SingleFloatOverlay;
use i_overlay::mesh::float::outline::offset::OutlineOffset;
use i_overlay::mesh::float::style::{LineJoin, OutlineStyle};
use nalgebra::{Point2, Vector2};

use super::loops::{Chain, Cut};

/// Faces this near each other touch. STL keeps about seven digits, so they seldom meet exactly.
const TOUCHING_MM: f64 = 0.002;
/// How many times farther than its sides a corner may move.
const MAX_MITRE: f64 = 10.0;
/// A point this near the line through its neighbours only marks a face's diagonal.
const STRAIGHT_MM: f64 = 1e-5;
/// An offset squares off a corner sharper than this, whose mitre would be over three times as long.
const SHARPEST_MITRE_RAD: f64 = 0.68;
const ROUND_STEP_RAD: f64 = 0.4;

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

pub fn offset(contours: Vec<Chain>, mm: f64) -> Vec<Chain> {
    if mm.abs() < STRAIGHT_MM || contours.is_empty() {
        return contours;
    }
    let style = OutlineStyle::new(mm).line_join(LineJoin::Miter(SHARPEST_MITRE_RAD));
    chains(plain(&contours).outline_as::<i64>(&style))
}

/// Fills what a disc of this radius cannot reach, but for the fillets of corners that keep their mitre.
pub fn closed(contours: Vec<Chain>, radius_mm: f64) -> Vec<Chain> {
    if radius_mm < STRAIGHT_MM || contours.is_empty() {
        return contours;
    }
    let swollen = plain(&offset(contours.clone(), radius_mm));
    let round = OutlineStyle::new(-radius_mm).line_join(LineJoin::Round(ROUND_STEP_RAD));
    let closed = swollen.outline_as::<i64>(&round);
    let widest_fillet = radius_mm.powi(2)
        * (1.0 / (SHARPEST_MITRE_RAD / 2.0).tan() - (PI - SHARPEST_MITRE_RAD) / 2.0);
    let mut fills = closed.overlay_as::<i64>(
        &plain(&contours),
        OverlayRule::Difference,
        FillRule::NonZero,
    );
    fills.retain(|fill| fill.iter().map(|it| area(it)).sum::<f64>() > widest_fillet);
    match fills.is_empty() {
        true => contours,
        false => outline([contours, offset(chains(fills), TOUCHING_MM / 2.0)].concat()),
    }
}

fn area(contour: &[[f64; 2]]) -> f64 {
    let sides = contour.iter().zip(contour.iter().cycle().skip(1));
    sides.map(|(a, b)| (a[0] * b[1] - a[1] * b[0]) / 2.0).sum()
}

pub fn slit(contours: &[Chain], cuts: &[Cut]) -> Vec<Chain> {
    let strip = |&[from, to]: &Cut| {
        let along = (to - from).try_normalize(0.0)? * TOUCHING_MM;
        let (from, to, left) = (from - along, to + along, Vector2::new(-along.y, along.x));
        Some(vec![from - left, to - left, to + left, from + left])
    };
    let strips = plain(&Vec::from_iter(cuts.iter().filter_map(strip)));
    chains(plain(contours).overlay_as::<i64>(&strips, OverlayRule::Difference, FillRule::NonZero))
}

fn merge(loops: &[Chain]) -> Vec<Chain> {
    if loops.is_empty() {
        return Vec::new();
    }
    chains(plain(loops).simplify_shape_as::<i64>(FillRule::NonZero))
}

fn plain(loops: &[Chain]) -> Vec<Vec<[f64; 2]>> {
    let plain = |chain: &Chain| chain.iter().map(|point| [point.x, point.y]).collect();
    loops.iter().map(plain).collect()
}

fn chains(shapes: Vec<Vec<Vec<[f64; 2]>>>) -> Vec<Chain> {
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
