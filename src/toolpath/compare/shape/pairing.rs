//! Gives each stretch of bead at most one partner that lies along it in the other layer.

use std::cell::LazyCell;

use crate::base::problem::{Problem, Result};
use crate::toolpath::compare::piece::{Axes, Piece};
use crate::toolpath::compare::rules::{Mode, Rules};
use crate::toolpath::index::SpatialIndex;
use crate::toolpath::segment::Segment;

/// A smaller part of a bead is what rounding left between two others.
pub const MIN_FRACTION: f64 = 1e-9;
/// Keeps two beads without flow from dividing by zero.
const MIN_FLOW: f64 = 1e-12;
/// The most pairs of overlapping beads that are weighed in one layer.
const MAX_OVERLAPS: usize = 4_000_000;

/// The part of a bead's length by which its twin's ends may be off, well under the half at which a
/// neighbour would do.
const TWIN_SLACK: f64 = 1.0 / 8.0;

/// As much as the worst gap and the worst flow cost together, so that a bead laid alike comes first.
const UNLIKE_COST: f64 = 2.0;

/// Two stretches that are within the tolerance of each other all along.
#[derive(Debug, Clone, Copy)]
pub struct Share {
    pub beads: [usize; 2],
    /// From where to where on each bead, as fractions. The second may run backwards.
    pub spans: [[f64; 2]; 2],
}

impl Share {
    /// The span on one side, lower end first.
    pub fn span(&self, side: usize) -> [f64; 2] {
        let [start, end] = self.spans[side];
        [start.min(end), start.max(end)]
    }

    /// The part between two fractions of the way along it.
    fn part(&self, fractions: [f64; 2]) -> Self {
        let cut = |[start, end]: [f64; 2]| fractions.map(|t| start + (end - start) * t);
        Self {
            beads: self.beads,
            spans: self.spans.map(cut),
        }
    }
}

/// Whether two beads are laid alike, apart from where and how thick.
pub fn are_laid_alike(a: &Piece, b: &Piece, rules: &Rules) -> bool {
    a.tool == b.tool && a.state == b.state && (rules.mode != Mode::Beads || a.has_feed_of(b, rules))
}

pub fn pair_up(beads: [&[Piece]; 2], rules: &Rules) -> Result<Vec<Share>> {
    let (mut shares, left) = pair_twins(beads, rules);
    let mut overlaps = overlaps(beads, &left, rules)?;
    overlaps.sort_by(|a, b| a.0.total_cmp(&b.0));
    // Spans that have a partner, in order, for each bead in `left`.
    let mut taken = [0, 1].map(|side| vec![Vec::new(); left[side].len()]);
    for (_, overlap) in overlaps {
        let [a, b] = overlap.beads;
        for free in free_parts(&overlap, [&taken[0][a], &taken[1][b]]) {
            let mut share = overlap.part(free);
            for side in 0..2 {
                let (spans, span) = (&mut taken[side][share.beads[side]], share.span(side));
                spans.insert(spans.partition_point(|other| other[0] < span[0]), span);
            }
            share.beads = [left[0][a], left[1][b]];
            shares.push(share);
        }
    }
    Ok(shares)
}

/// Pairs whole beads that are cut alike, which most are. Also gives the beads that are left.
fn pair_twins(beads: [&[Piece]; 2], rules: &Rules) -> (Vec<Share>, [Vec<usize>; 2]) {
    let [before, after] = beads;
    let index = LazyCell::new(|| SpatialIndex::numbered(after.iter().map(Piece::segment)));
    let mut is_taken = vec![false; after.len()];
    let (mut shares, mut left) = (Vec::with_capacity(before.len()), Vec::new());
    let mut last = usize::MAX;
    // How much longer the twins have been of late. Much of it would look like a change of flow.
    let mut gained_mm = 0.0;
    for (a, bead) in before.iter().enumerate() {
        // Ends must agree better for a short bead, or its neighbour would pass for its twin.
        let length = bead.length();
        let reach = rules.reach_mm().min(length * TWIN_SLACK);
        if a > 0 && before[a - 1].to != bead.from {
            gained_mm = 0.0;
        }
        let gained_with = move |other: &Piece| {
            let gained = gained_mm + other.length() - length;
            let forgiven = rules.tolerance.extrusion * length;
            (gained.abs() - forgiven).max(0.0).copysign(gained)
        };
        let twin = |b: usize| {
            let other = after.get(b).filter(|_| !is_taken[b])?;
            let meet = |p: &Axes, q: &Axes| (p - q).norm_squared() <= reach * reach;
            let span = if meet(&bead.from, &other.from) && meet(&bead.to, &other.to) {
                [0.0, 1.0]
            } else if meet(&bead.from, &other.to) && meet(&bead.to, &other.from) {
                [1.0, 0.0]
            } else {
                return None;
            };
            if gained_with(other).abs() > rules.reach_mm() {
                return None;
            }
            let allowed = rules.tolerance.extrusion * bead.e.abs() + 2.0 * reach * bead.flow;
            let (beads, spans) = ([a, b], [[0.0, 1.0], span]);
            let is_twin = are_laid_alike(bead, other, rules)
                && (bead.e - other.e).abs() <= allowed
                && Piece::departure([bead, other], spans, true, rules).is_none();
            is_twin.then_some(Share { beads, spans })
        };
        let mut found = twin(last.wrapping_add(1)).or_else(|| twin(last.wrapping_sub(1)));
        if found.is_none() {
            let middle = Segment::at_point(bead.segment().at(0.5));
            index.near(&middle, reach, |_, &b| found = found.or_else(|| twin(b)));
        }
        match found {
            Some(share) => {
                last = share.beads[1];
                (is_taken[last], gained_mm) = (true, gained_with(&after[last]));
                shares.push(share);
            }
            None => left.push(a),
        }
    }
    let untaken = (0..after.len()).filter(|b| !is_taken[*b]).collect();
    (shares, [left, untaken])
}

/// Every overlap between the beads in `left`, which it numbers by their places there, with a cost
/// that is lower for a likelier pair.
fn overlaps(
    beads: [&[Piece]; 2],
    left: &[Vec<usize>; 2],
    rules: &Rules,
) -> Result<Vec<(f64, Share)>> {
    let reach = rules.reach_mm();
    let index = SpatialIndex::numbered(left[1].iter().map(|b| beads[1][*b].segment()));
    let mut overlaps = Vec::new();
    for (a, bead) in left[0].iter().map(|a| &beads[0][*a]).enumerate() {
        index.near(&bead.segment(), reach, |_, &b| {
            let other = &beads[1][left[1][b]];
            if let Some(overlap) = bead.full_segment().overlap(&other.full_segment(), reach) {
                let (gap, spans) = (overlap.widest_gap, overlap.spans);
                let flows =
                    (bead.flow - other.flow).abs() / bead.flow.max(other.flow).max(MIN_FLOW);
                let departs = Piece::departure([bead, other], spans, true, rules).is_some();
                let unlike = f64::from(departs || !are_laid_alike(bead, other, rules));
                let beads = [a, b];
                overlaps.push((
                    gap / reach + flows + UNLIKE_COST * unlike,
                    Share { beads, spans },
                ));
            }
        });
        if overlaps.len() > MAX_OVERLAPS {
            let message = format!(
                "more than {MAX_OVERLAPS} pairs of beads lie within the tolerance of each other, \
                 the limit for `{}`",
                rules.mode.name()
            );
            return Err(Problem::new(message).help("use a tolerance well below the bead's width"));
        }
    }
    Ok(overlaps)
}

/// The parts of `overlap`, as fractions of it, that are not yet taken on either side.
fn free_parts(overlap: &Share, taken: [&Vec<[f64; 2]>; 2]) -> Vec<[f64; 2]> {
    let mut blocked = Vec::new();
    for (side, spans) in taken.into_iter().enumerate() {
        let ([start, end], [low, high]) = (overlap.spans[side], overlap.span(side));
        let first = spans.partition_point(|span| span[1] <= low);
        for span in spans[first..].iter().take_while(|span| span[0] < high) {
            let [p, q] = span.map(|t| (t - start) / (end - start));
            blocked.push([p.min(q), p.max(q)]);
        }
    }
    blocked.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let (mut parts, mut reached) = (Vec::new(), 0.0);
    for [low, high] in blocked.into_iter().chain([[1.0, 1.0]]) {
        if low.min(1.0) > reached + MIN_FRACTION {
            parts.push([reached, low.min(1.0)]);
        }
        reached = high.max(reached);
    }
    parts
}
