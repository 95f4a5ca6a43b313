//! How far the path that has no partner is from the other layer, and how much of it there is.

use std::collections::BTreeMap;
use std::ops::Range;

use super::pair::Pair;
use super::partners::{Gap, Partners};
use crate::toolpath::compare::shape::is_seam;
use crate::toolpath::explain::differences::{Differences, Stray, Strays};
use crate::toolpath::explain::trace::{Role, Selection, Trace};
use crate::toolpath::index::{Grid, Path, Search};
use crate::toolpath::segment::Segment;
use crate::toolpath::step::Feature;

/// How many tolerances of path in a row may lack a partner: both ends, in both jobs.
const SLIVER: f64 = 4.0;
/// Of a long stretch, so many moves are measured first. The worst of them spares most of the rest.
const SAMPLES: usize = 64;

/// Moves of one role in a row that lack a partner, at least in part.
struct Stretch<'a> {
    moves: Range<usize>,
    role: Role,
    bare_mm: f64,
    gap: Option<&'a Gap>,
    /// A move of the other layer that is there or thereabouts.
    beside: usize,
}

pub fn measure(
    pair: &Pair,
    partners: &Partners,
    gaps: &[Gap],
    found: &mut Differences,
    touched: &mut [Vec<bool>; 2],
) {
    let seam_mm = moved_seam_mm(pair, found);
    let stretches = [0, 1].map(|side| stretches(pair, partners, gaps, side));
    for role in [Role::Bead, Role::Travel] {
        let mut gauge = Gauge {
            pair,
            strays: Strays::default(),
            by_feature: BTreeMap::new(),
        };
        let (mut is_surplus, mut replaced_mm) = (false, [0.0; 2]);
        // The second job comes first, so that of equals the place is in the file at hand.
        for side in [1, 0] {
            for stretch in stretches[side].iter().filter(|it| it.role == role) {
                let sliver_mm = SLIVER * pair.reach_mm;
                let is_seam = role == Role::Bead
                    && seam_mm > 0.0
                    && stretch.bare_mm <= 1.5 * seam_mm + sliver_mm;
                gauge.measure(
                    side,
                    stretch,
                    pair.reach_mm + if is_seam { seam_mm / 2.0 } else { 0.0 },
                );
                if stretch.bare_mm > sliver_mm && !is_seam {
                    gauge.count(side, stretch);
                    match stretch.gap {
                        Some(_) => replaced_mm[side] += stretch.bare_mm,
                        None => is_surplus = true,
                    }
                }
            }
        }
        let allowed_mm = SLIVER * pair.reach_mm + 0.1 * replaced_mm[0];
        is_surplus |= (replaced_mm[0] - replaced_mm[1]).abs() > allowed_mm;
        if gauge.strays.worst.get().is_none() && !is_surplus {
            continue;
        }
        for (feature, mm) in gauge.by_feature {
            found.totals.of(feature).deviation_mm = mm;
        }
        for (flags, stretches) in touched.iter_mut().zip(&stretches) {
            let own = stretches
                .iter()
                .filter(|it| it.role == role && it.bare_mm > 0.0);
            own.for_each(|it| flags[it.moves.clone()].fill(true));
        }
        *(if role == Role::Bead {
            &mut found.beads
        } else {
            &mut found.travel
        }) = gauge.strays;
    }
    for side in [1, 0] {
        for stretch in stretches[side].iter().filter(|it| it.role == Role::InPlace) {
            for number in stretch
                .moves
                .clone()
                .filter(|it| !partners.is_matched(side, *it))
            {
                let e = pair.traces[side].e(number);
                if e != 0.0 {
                    found
                        .lone_retraction
                        .offer(e.abs(), || pair.site_of(side, number, stretch.beside));
                    touched[side][number] = true;
                }
            }
        }
    }
}

fn stretches<'a>(
    pair: &Pair,
    partners: &Partners,
    gaps: &'a [Gap],
    side: usize,
) -> Vec<Stretch<'a>> {
    let trace = pair.traces[side];
    let mut gaps: Vec<&Gap> = gaps
        .iter()
        .filter(|gap| gap.is_move_for_move || gap.is_small())
        .collect();
    gaps.sort_by_key(|gap| gap.moves[side].start);
    let (mut gaps, mut stretches) = (gaps.into_iter().peekable(), Vec::<Stretch>::new());
    for number in (1..trace.len()).filter(|number| !partners.is_covered(side, *number)) {
        while gaps.next_if(|gap| gap.moves[side].end <= number).is_some() {}
        let gap = gaps
            .peek()
            .copied()
            .filter(|gap| gap.moves[side].contains(&number));
        let (role, bare_mm) = (trace.role(number), partners.bare_mm(pair, side, number));
        let is_same_gap =
            |other: Option<&Gap>| other.map(std::ptr::from_ref) == gap.map(std::ptr::from_ref);
        match stretches.last_mut() {
            Some(last)
                if last.moves.end == number && last.role == role && is_same_gap(last.gap) =>
            {
                (last.moves.end, last.bare_mm) = (number + 1, last.bare_mm + bare_mm);
            }
            _ => stretches.push(Stretch {
                moves: number..number + 1,
                role,
                bare_mm,
                gap,
                beside: gap.map_or(pair.beside(side, number), |gap| gap.moves[1 - side].start),
            }),
        }
    }
    stretches
}

struct Gauge<'a> {
    pair: &'a Pair<'a>,
    strays: Strays,
    by_feature: BTreeMap<Feature, f64>,
}

impl Gauge<'_> {
    fn count(&mut self, side: usize, stretch: &Stretch) {
        self.strays.alone_mm[side] += stretch.bare_mm;
        self.strays.longest.offer(stretch.bare_mm, || Stray {
            side,
            site: self.pair.site_of(side, stretch.moves.start, stretch.beside),
            has_counterpart: stretch.gap.is_some(),
        });
    }

    /// A bead that is moved onto its neighbours is still far from the one whose place it takes.
    fn measure(&mut self, side: usize, stretch: &Stretch, beyond_mm: f64) {
        let (pair, is_bead) = (self.pair, stretch.role == Role::Bead);
        let counterpart = stretch.gap.map(|gap| {
            let moves = &gap.moves[1 - side];
            match gap.is_move_for_move {
                true => {
                    let start = moves.start + (stretch.moves.start - gap.moves[side].start);
                    start..start + stretch.moves.len()
                }
                false => moves.clone(),
            }
        });
        let counterpart =
            counterpart.map(|moves| (moves.start, pair.traces[1 - side].select(moves, is_bead)));
        match counterpart.filter(|(_, path)| path.segments().next().is_some()) {
            Some((start, path)) => {
                self.search(side, stretch, beyond_mm, &Grid::new(path), Some(start))
            }
            None => self.search(
                side,
                stretch,
                beyond_mm,
                pair.grid(1 - side, stretch.role),
                None,
            ),
        }
    }

    fn search(
        &mut self,
        side: usize,
        stretch: &Stretch,
        beyond_mm: f64,
        grid: &Grid<Selection>,
        start: Option<usize>,
    ) {
        let (trace, moves) = (self.pair.traces[side], &stretch.moves);
        let stride = moves.len() / SAMPLES;
        let samples = moves.clone().step_by(stride.max(1)).filter(|_| stride > 1);
        let (mut search, mut last) = (Search::new(grid), None);
        for number in samples.chain(moves.clone()) {
            let feature = trace.manner(number).feature;
            let so_far = match last {
                Some((own, mm)) if own == feature => mm,
                _ => self
                    .by_feature
                    .get(&feature)
                    .map_or(beyond_mm, |mm| mm.max(beyond_mm)),
            };
            last = Some((feature, so_far));
            let Some(farthest) = search.farthest(&trace.segment(number), so_far) else {
                continue;
            };
            last = Some((feature, farthest.distance_mm));
            self.by_feature.insert(feature, farthest.distance_mm);
            self.strays.worst.offer(farthest.distance_mm, || {
                let other = match start {
                    Some(start) if stretch.gap.is_some_and(|gap| gap.is_move_for_move) => {
                        start + number - moves.start
                    }
                    _ => start.unwrap_or(0) + farthest.nearest,
                };
                let mut site = self.pair.site_of(side, number, other);
                site.at = farthest.point;
                Stray {
                    side,
                    site,
                    has_counterpart: start.is_some(),
                }
            });
        }
    }
}

/// The opening that loops leave, if it is the same in both layers and may have moved. Or else zero.
fn moved_seam_mm(pair: &Pair, found: &Differences) -> f64 {
    if found.order.breaks == 0 {
        return 0.0;
    }
    let [before, after] = pair.traces.map(widest_seam_mm);
    if (before - after).abs() <= 2.0 * pair.reach_mm {
        before.max(after)
    } else {
        0.0
    }
}

fn widest_seam_mm(trace: &Trace) -> f64 {
    let (mut widest_mm, mut chain) = (0.0, None::<(Segment, f64)>);
    for number in 1..=trace.len() {
        if number < trace.len() && trace.role(number) == Role::Bead {
            let bead = trace.segment(number);
            let (gap, length_mm) = chain.get_or_insert((bead, 0.0));
            (gap.to, *length_mm) = (bead.to, *length_mm + bead.length_mm());
        } else if let Some((gap, _)) = chain.take().filter(|(gap, mm)| is_seam(gap, *mm)) {
            widest_mm = gap.length_mm().max(widest_mm);
        }
    }
    widest_mm
}
