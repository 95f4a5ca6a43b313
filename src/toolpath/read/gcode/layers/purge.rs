//! Tells a purge line from a first layer, in a file that marks neither.

use nalgebra::Point3;

use super::heights::MIN_STEP_MM;
use crate::toolpath::step::Move;

/// How many depositing moves from the start of a file to judge by.
pub const MOVES_NEEDED: usize = 2000;

const MAX_PURGE_MOVES: usize = 32;
/// A purge is a stroke or two side by side.
const WIDEST_MM: f64 = 3.0;

/// The last line of the purge: a thin stroke at the start, on which the part does not stand.
pub fn last_line(deposits: &[Move]) -> Option<u64> {
    let ends_stroke = |count: &usize| deposits[count - 1].to != deposits[*count].from;
    let is_purge = |count: &usize| {
        let (purge, part) = deposits.split_at(*count);
        let ((low, high), (part_low, part_high)) = (bounds(purge), bounds(part));
        let is_apart = (0..2)
            .any(|axis| low[axis] > part_high[axis] + 1.0 || high[axis] < part_low[axis] - 1.0);
        let starts_lower = part[0].to.z < purge[count - 1].to.z - MIN_STEP_MM;
        let is_one_layer = part_high.z.max(high.z) - part_low.z.min(low.z) < MIN_STEP_MM;
        // A first layer may be larger than the moves at hand.
        let is_whole_file = deposits.len() < MOVES_NEEDED;
        is_thin(low, high)
            && (starts_lower
                || is_apart && !is_thin(part_low, part_high) && !(is_one_layer && is_whole_file))
    };
    let count = (1..deposits.len().min(MAX_PURGE_MOVES))
        .rev()
        .filter(ends_stroke)
        .find(is_purge)?;
    Some(deposits[count - 1].line)
}

fn is_thin(low: Point3<f64>, high: Point3<f64>) -> bool {
    (high - low).xy().min() <= WIDEST_MM
}

fn bounds(moves: &[Move]) -> (Point3<f64>, Point3<f64>) {
    let points = moves
        .iter()
        .flat_map(|step| [step.from, step.point_at(0.25), step.point_at(0.5), step.to]);
    let empty = (
        Point3::from([f64::INFINITY; 3]),
        Point3::from([f64::NEG_INFINITY; 3]),
    );
    points.fold(empty, |(low, high), point| {
        (low.inf(&point), high.sup(&point))
    })
}
