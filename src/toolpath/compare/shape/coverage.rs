//! Goes along each bead of both layers, and reports what has no partner or the wrong one.

use std::cell::OnceCell;

use super::pairing::{MIN_FRACTION, Share, are_laid_alike};
use super::seams::Seams;
use crate::toolpath::compare::flow::Balance;
use crate::toolpath::compare::mismatch::{Cause, Mismatch, Place, StepKind};
use crate::toolpath::compare::piece::{Piece, position};
use crate::toolpath::compare::rules::{ROUNDING, Rules};
use crate::toolpath::index::SpatialIndex;
use crate::toolpath::segment::Segment;

/// How many tolerances of bead in a row may lack a partner. Both ends of it may have moved.
const SLIVER: f64 = 2.0;

pub struct Coverage {
    /// The first way in which the layers are found to differ.
    pub mismatch: Option<Mismatch>,
    /// No point of either layer is farther than this from the other.
    pub widest_mm: f64,
}

pub fn coverage(
    beads: [&[Piece]; 2],
    shares: &[Share],
    mut seams: Option<&mut Seams>,
    rules: &Rules,
) -> Coverage {
    let gaps = shares.iter().flat_map(|share| {
        [0, 1].map(|end| {
            let [a, b] = [0, 1].map(|side| {
                let bead = beads[side][share.beads[side]].segment();
                bead.at(share.spans[side][end])
            });
            (a - b).norm_squared()
        })
    });
    let (mut mismatch, mut widest_mm) = (None, gaps.fold(0.0, f64::max).sqrt());
    for side in 0..2 {
        let mut shares: Vec<&Share> = shares.iter().collect();
        shares.sort_by(|a, b| {
            let by_bead = a.beads[side].cmp(&b.beads[side]);
            by_bead.then_with(|| a.span(side)[0].total_cmp(&b.span(side)[0]))
        });
        let mut follower = Follower {
            side,
            own: beads[side],
            others: beads[1 - side],
            index: OnceCell::new(),
            seams: seams.as_deref_mut(),
            rules,
            extrusion: Balance::default(),
            unpaired_mm: 0.0,
            mismatch,
            widest_mm,
        };
        follower.follow(&shares);
        (mismatch, widest_mm) = (follower.mismatch, follower.widest_mm);
    }
    Coverage {
        mismatch,
        widest_mm,
    }
}

/// Goes along the beads of one side.
struct Follower<'a> {
    side: usize,
    own: &'a [Piece],
    others: &'a [Piece],
    /// Of `others`.
    index: OnceCell<SpatialIndex>,
    seams: Option<&'a mut Seams>,
    rules: &'a Rules,
    extrusion: Balance,
    /// How much bead has lacked a partner of late.
    unpaired_mm: f64,
    mismatch: Option<Mismatch>,
    widest_mm: f64,
}

impl Follower<'_> {
    fn follow(&mut self, shares: &[&Share]) {
        let (side, own) = (self.side, self.own);
        let mut shares = shares.iter().peekable();
        for (number, bead) in own.iter().enumerate() {
            if self.mismatch.is_some() {
                return;
            }
            if number > 0 && own[number - 1].to != bead.from {
                (self.extrusion, self.unpaired_mm) = (Balance::default(), 0.0);
            }
            let mut reached = 0.0;
            while let Some(share) = shares.next_if(|share| share.beads[side] == number) {
                let [start, end] = share.span(side);
                self.unpaired(number, reached, start);
                self.paired(bead, share);
                reached = end;
            }
            self.unpaired(number, reached, 1.0);
        }
    }

    fn paired(&mut self, bead: &Piece, share: &Share) {
        let other = &self.others[share.beads[1 - self.side]];
        let pair = self.in_order(bead, other);
        let parts = [0, 1].map(|side| share.span(side)[1] - share.span(side)[0]);
        let length = || bead.length() * parts[self.side];
        let is_long = || length() > self.rules.reach_mm().min(bead.length() / 2.0);
        if !are_laid_alike(bead, other, self.rules) && is_long() {
            self.report(unlikeness(pair), pair);
        } else if let Some(departure) = Piece::departure(pair, share.spans, true, self.rules)
            && is_long()
        {
            self.report(Cause::Posture(departure), pair);
        } else if self.unpaired_mm > 0.0 {
            self.unpaired_mm = (self.unpaired_mm - length()).max(0.0);
        }
        let e = [0, 1].map(|side| pair[side].e * parts[side]);
        if !self.extrusion.add(e, bead.flow.max(other.flow), self.rules) {
            self.extrusion = Balance::default();
            self.report(Cause::Extrusion { e }, pair);
        }
    }

    fn unpaired(&mut self, number: usize, start: f64, end: f64) {
        if end - start <= MIN_FRACTION || self.mismatch.is_some() {
            return;
        }
        let (side, others, reach) = (self.side, self.others, self.rules.reach_mm());
        let bead = &self.own[number];
        let stretch = Segment::new(position(&bead.at(start)), position(&bead.at(end)));
        if let Some(seams) = &mut self.seams
            && let Some(ends) = seams.excuse(side, number, &stretch, bead.e * (end - start), reach)
        {
            // It has no partner, so it is held against the beads on both sides of the gap.
            if !ends
                .iter()
                .any(|end| are_laid_alike(bead, &others[*end], self.rules))
            {
                let pair = self.in_order(bead, &others[ends[0]]);
                self.report(unlikeness(pair), pair);
            }
            let departures = ends.map(|number| {
                let (other, middle) = (&others[number], start.midpoint(end));
                let nearest = other.segment().foot(stretch.at(0.5));
                let mut spans = [[nearest; 2]; 2];
                spans[side] = [middle; 2];
                Piece::departure(self.in_order(bead, other), spans, false, self.rules)
            });
            if let [Some(departure), Some(_)] = departures {
                self.report(
                    Cause::Posture(departure),
                    self.in_order(bead, &others[ends[0]]),
                );
            }
            return;
        }
        let index = self
            .index
            .get_or_init(|| SpatialIndex::numbered(others.iter().map(Piece::segment)));
        if let Some(farthest) = index.farthest(&stretch, self.widest_mm) {
            let (mm, nearest) = (farthest.distance_mm, &others[farthest.nearest]);
            self.widest_mm = mm;
            if mm > reach + ROUNDING {
                return self.report(Cause::Stray { side, mm }, self.in_order(bead, nearest));
            }
        }
        // A blob on a tiny move counts as the length of bead that it would make.
        let laid_mm = match bead.flow > 0.0 {
            true => bead.length().max(bead.e.abs() / bead.flow / 2.0),
            false => bead.length(),
        };
        self.unpaired_mm += laid_mm * (end - start);
        if self.unpaired_mm > SLIVER * reach && self.widest_mm <= reach + ROUNDING {
            let nearest = index.nearest_item(&stretch.at(0.5));
            let other = &others[nearest.map_or(0, |(_, number)| *number)];
            let length_mm = self.unpaired_mm;
            self.report(
                Cause::Surplus { side, length_mm },
                self.in_order(bead, other),
            );
        }
    }

    fn in_order<'p>(&self, own: &'p Piece, other: &'p Piece) -> [&'p Piece; 2] {
        match self.side {
            0 => [own, other],
            _ => [other, own],
        }
    }

    fn report(&mut self, cause: Cause, pair: [&Piece; 2]) {
        self.mismatch
            .get_or_insert(Mismatch::at(pair.map(Place::of), cause));
    }
}

fn unlikeness(pair: [&Piece; 2]) -> Cause {
    match pair {
        [a, b] if a.tool != b.tool => Cause::Tool([a.tool, b.tool]),
        [a, b] if a.state != b.state => Cause::state([a.state, b.state], false),
        [a, b] if a.is_rapid() != b.is_rapid() => Cause::Steps(pair.map(StepKind::of)),
        _ => Cause::Feed {
            mm_min: pair.map(|bead| bead.feed_mm_min),
        },
    }
}
