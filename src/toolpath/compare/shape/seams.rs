//! Some slicers stop each loop just short of its start. When the seam moves, that gap moves with it.
//!
//! A bead may therefore lie in the other job's gap, as long as its own loop leaves as much open.

use std::ops::Range;

use nalgebra::Point3;

use crate::toolpath::compare::piece::Piece;
use crate::toolpath::compare::rules::Rules;
use crate::toolpath::index::SpatialIndex;
use crate::toolpath::profile::Amount;
use crate::toolpath::segment::Segment;

/// The widest opening that is a seam, and the largest part of its loop.
const MAX_GAP_MM: f64 = 3.0;
const MAX_GAP_SHARE: f64 = 0.05;

/// The loops of both layers that are left open, and what has been found in their gaps.
pub struct Seams {
    loops: [Vec<OpenLoop>; 2],
    gaps: [SpatialIndex; 2],
}

struct OpenLoop {
    beads: Range<usize>,
    gap: Segment,
    filling: Option<Filling>,
}

/// The part of a loop that lies in the gap of a loop of the other layer.
#[derive(Clone, Copy)]
struct Filling {
    partner: usize,
    /// From its first point to its last.
    ends: Segment,
    amount: Amount,
}

impl Seams {
    /// `None` unless both layers have open loops.
    pub fn of(beads: [&[Piece]; 2]) -> Option<Self> {
        let loops = beads.map(open_loops);
        let gaps =
            [0, 1].map(|side| SpatialIndex::numbered(loops[side].iter().map(|open| open.gap)));
        (!loops.iter().any(Vec::is_empty)).then_some(Self { loops, gaps })
    }

    /// If a stretch of bead number `bead`, which has no partner, lies in a gap of the other layer: the
    /// numbers of the beads at the ends of that gap.
    pub fn excuse(
        &mut self,
        side: usize,
        bead: usize,
        stretch: &Segment,
        e: f64,
        reach_mm: f64,
    ) -> Option<[usize; 2]> {
        let place = self.loops[side].partition_point(|open| open.beads.end <= bead);
        let own = self.loops[side]
            .get(place)
            .filter(|own| own.beads.contains(&bead))?;
        let mut partner = None;
        self.gaps[1 - side].near(stretch, MAX_GAP_MM, |_, &number| {
            let gap = self.loops[1 - side][number].gap;
            let (middle, radius_mm) = (gap.at(0.5), gap.length_mm() / 2.0 + 2.0 * reach_mm);
            // A ball with the gap for its diameter has room for a right-angled corner.
            let is_inside = |end: Point3<f64>| (end - middle).norm() <= radius_mm;
            if is_inside(stretch.from)
                && is_inside(stretch.to)
                && gap.length_mm() <= 2.0 * (own.gap.length_mm() + reach_mm)
                && own.filling.is_none_or(|filling| filling.partner == number)
            {
                partner = Some(number);
            }
        });
        let partner = partner?;
        let filling = self.loops[side][place].filling.get_or_insert(Filling {
            partner,
            ends: *stretch,
            amount: Amount::default(),
        });
        filling.ends.to = stretch.to;
        filling.amount += Amount {
            length_mm: stretch.length_mm(),
            extrusion: e,
        };
        let beads = &self.loops[1 - side][partner].beads;
        Some([beads.start, beads.end - 1])
    }

    /// Whether each loop runs through the other's gap, and gains as much there as it lacks at its own.
    pub fn are_even(&self, rules: &Rules) -> bool {
        (0..2)
            .all(|side| (0..self.loops[side].len()).all(|number| self.is_even(side, number, rules)))
    }

    fn is_even(&self, side: usize, number: usize, rules: &Rules) -> bool {
        let own = &self.loops[side][number];
        let Some(Filling {
            partner,
            ends,
            amount,
        }) = own.filling
        else {
            return true;
        };
        let (other, reach_mm) = (&self.loops[1 - side][partner], rules.reach_mm());
        let is_on_gap = |end: Point3<f64>| other.gap.distance_to(&end) <= 2.0 * reach_mm;
        // Each of the four ends of the two gaps may have been paired a tolerance off.
        let slack_mm = 4.0 * reach_mm;
        let is_matched = match other.filling.filter(|filling| filling.partner == number) {
            Some(Filling { amount: lacked, .. }) => {
                let share = rules.tolerance.extrusion + slack_mm / amount.length_mm;
                (amount.length_mm - lacked.length_mm).abs() <= slack_mm
                    && (amount.extrusion - lacked.extrusion).abs() <= share * amount.extrusion.abs()
            }
            None => {
                let growth_mm = (own.gap.length_mm() - other.gap.length_mm()).abs();
                amount.length_mm <= slack_mm && growth_mm <= reach_mm
            }
        };
        is_matched && is_on_gap(ends.from) && is_on_gap(ends.to)
    }
}

/// Whether a chain of beads of `length_mm` is a loop, but for this `gap` from its end to its start.
pub fn is_seam(gap: &Segment, length_mm: f64) -> bool {
    gap.from != gap.to && gap.length_mm() <= MAX_GAP_MM.min(MAX_GAP_SHARE * length_mm)
}

fn open_loops(beads: &[Piece]) -> Vec<OpenLoop> {
    let (mut loops, mut start) = (Vec::new(), 0);
    for chain in beads.chunk_by(|a, b| a.to == b.from) {
        let gap = Segment {
            from: chain[chain.len() - 1].segment().to,
            to: chain[0].segment().from,
        };
        let length_mm: f64 = chain.iter().map(Piece::length).sum();
        if is_seam(&gap, length_mm) {
            loops.push(OpenLoop {
                beads: start..start + chain.len(),
                gap,
                filling: None,
            });
        }
        start += chain.len();
    }
    loops
}
