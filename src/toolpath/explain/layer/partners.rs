//! Which move of one layer lies along which of the other, whatever their order, feed and flow.

use std::ops::{ControlFlow, Range};

use super::pair::Pair;
use crate::toolpath::explain::trace::Role;
use crate::toolpath::segment::Segment;

const NONE: u32 = u32::MAX;
/// Where along a move a partner is looked for. Not the middle, where a move is often cut in two.
const PROBE: f64 = 0.4;
/// The part of a move's length by which its twin's ends may be off, so that no neighbour will do.
const TWIN_SLACK: f64 = 0.25;
/// How many moves that lie along one are followed up.
const MAX_SEEDS: usize = 4;
/// So few moves between the same two partners stand for each other, however they are cut.
const SMALL_GAP: usize = 8;

/// Two stretches that are within the tolerance of each other all along.
#[derive(Debug, Clone, Copy)]
pub struct Share {
    pub moves: [usize; 2],
    /// From where to where on each move, as fractions. The second may run backwards.
    pub spans: [[f64; 2]; 2],
    pub is_whole: bool,
}

impl Share {
    pub fn whole(moves: [usize; 2], is_backwards: bool) -> Self {
        let second = if is_backwards { [1.0, 0.0] } else { [0.0, 1.0] };
        Self {
            moves,
            spans: [[0.0, 1.0], second],
            is_whole: true,
        }
    }

    #[inline]
    pub fn part(&self, side: usize) -> f64 {
        (self.spans[side][1] - self.spans[side][0]).abs()
    }

    pub fn is_backwards(&self) -> bool {
        self.spans[1][0] > self.spans[1][1]
    }
}

/// Runs of moves without partners that lie between the same partners in both layers.
pub struct Gap {
    pub moves: [Range<usize>; 2],
    /// The same roles and labels follow each other in both.
    pub is_move_for_move: bool,
}

impl Gap {
    pub fn is_small(&self) -> bool {
        self.moves.iter().all(|moves| moves.len() <= SMALL_GAP)
    }
}

pub struct Partners {
    /// The part of each move that has a partner.
    covered: [Vec<f32>; 2],
    /// Whether most of a move has a partner, or a counterpart stands for one.
    is_matched: [Vec<bool>; 2],
    /// For each move of the first layer, its first and its last partner.
    ends: Vec<[u32; 2]>,
}

impl Partners {
    /// Shows every share to `visit`, in the order of the first layer.
    pub fn find(pair: &Pair, mut visit: impl FnMut(&Share)) -> Self {
        let counts = pair.traces.map(|trace| trace.len());
        let mut partners = Self {
            covered: counts.map(|count| vec![0.0; count]),
            is_matched: [Vec::new(), Vec::new()],
            ends: vec![[NONE; 2]; counts[0]],
        };
        let mut seeds = Vec::new();
        let is_backwards = partners.pair_twins(pair, &mut seeds);
        for b in (1..counts[1]).filter(|b| partners.covered[1][*b] == 0.0) {
            partners.look_beside(pair, 1, b, 0, &mut seeds, |_| false);
        }
        seeds.sort_unstable();
        seeds.dedup();
        let (mut seeds, mut shares, mut last) = (seeds.as_slice(), Vec::new(), 0);
        for (a, is_backwards) in is_backwards.into_iter().enumerate().skip(1) {
            let own = seeds
                .iter()
                .take_while(|seed| seed[0] as usize <= a)
                .count();
            let (own, rest) = seeds.split_at(own);
            seeds = rest;
            if partners.ends[a][0] != NONE {
                last = partners.ends[a][0] as usize;
                visit(&Share::whole([a, last], is_backwards));
                continue;
            }
            if own.is_empty() && partners.covered[0][a - 1] == 0.0 {
                continue;
            }
            let starts = [last, last + 1]
                .into_iter()
                .chain(own.iter().map(|seed| seed[1] as usize));
            partners.pair_parts(pair, a, starts, &mut shares);
            if let (Some(first), Some(end)) = (shares.first(), shares.last()) {
                last = end.moves[1];
                partners.ends[a] = [first.moves[1] as u32, last as u32];
            }
            shares.iter().for_each(&mut visit);
        }
        partners.is_matched = [0, 1].map(|side| {
            let is_matched = |n| {
                partners.is_covered(side, n)
                    || partners.covered[side][n] > 0.0 && partners.bare_mm(pair, side, n) == 0.0
            };
            (0..counts[side]).map(is_matched).collect()
        });
        partners
    }

    /// Pairs the moves that are cut alike, which most are, and says which run backwards.
    fn pair_twins(&mut self, pair: &Pair, seeds: &mut Vec<[u32; 2]>) -> Vec<bool> {
        let [before, after] = pair.traces;
        let mut is_backwards = vec![false; before.len()];
        self.join([0, 0]);
        let mut last = 0;
        for (a, is_backwards) in is_backwards.iter_mut().enumerate().skip(1) {
            let (own, role) = (before.segment(a), before.role(a));
            let limit = match role {
                Role::Bead | Role::Travel => {
                    (own.along().norm_squared() * TWIN_SLACK.powi(2)).min(pair.reach_mm.powi(2))
                }
                _ => pair.reach_mm.powi(2),
            };
            let is_twin = |b: usize, backwards: bool| {
                if b >= after.len() || self.covered[1][b] > 0.0 || after.role(b) != role {
                    return false;
                }
                let Segment { from, to } = after.segment(b);
                let (from, to) = if backwards { (to, from) } else { (from, to) };
                (to - own.to).norm_squared() <= limit
                    && (role == Role::Jump || (from - own.from).norm_squared() <= limit)
                    && (role == Role::Bead || !backwards)
                    && (role != Role::InPlace || before.e(a) * after.e(b) >= 0.0)
            };
            let guesses = [
                (last + 1, false),
                (last + 2, false),
                (usize::wrapping_sub(last, 1), true),
            ];
            let mut twin = guesses.into_iter().find(|it| is_twin(it.0, it.1));
            if twin.is_none() && role != Role::Jump {
                self.look_beside(pair, 0, a, last, seeds, |b| {
                    let is_forwards = is_twin(b, false);
                    if is_forwards || twin.is_none() && is_twin(b, true) {
                        twin = Some((b, !is_forwards));
                    }
                    is_forwards
                });
            }
            if let Some((b, backwards)) = twin {
                (last, *is_backwards) = (b, backwards);
                self.join([a, b]);
            }
        }
        is_backwards
    }

    fn join(&mut self, [a, b]: [usize; 2]) {
        (self.covered[0][a], self.covered[1][b], self.ends[a]) = (1.0, 1.0, [b as u32; 2]);
    }

    /// Notes the free moves of the other layer that lie along `number`, until one `will_do`.
    fn look_beside(
        &self,
        pair: &Pair,
        side: usize,
        number: usize,
        first: usize,
        seeds: &mut Vec<[u32; 2]>,
        mut will_do: impl FnMut(usize) -> bool,
    ) {
        let (own, known) = (pair.traces[side], seeds.len());
        let grid = pair.grid(1 - side, own.role(number));
        let point = own.segment(number).at(PROBE);
        let _ = grid.near(&point, pair.reach_mm, first, |other, _| {
            if self.covered[1 - side][other] > 0.0 {
                return ControlFlow::Continue(());
            }
            if will_do(other) {
                seeds.truncate(known);
                return ControlFlow::Break(());
            }
            let mut moves = [other; 2];
            moves[side] = number;
            if seeds.len() < known + MAX_SEEDS && share(pair, moves).is_some() {
                seeds.push(moves.map(|it| it as u32));
            }
            ControlFlow::Continue(())
        });
    }

    /// Shares move `a` out, from each of the `starts` along the second layer in both directions.
    fn pair_parts(
        &mut self,
        pair: &Pair,
        a: usize,
        starts: impl Iterator<Item = usize>,
        shares: &mut Vec<Share>,
    ) {
        shares.clear();
        let mut walked: Vec<Range<usize>> = Vec::new();
        for start in starts {
            if self.is_covered(0, a) || walked.iter().any(|it| it.contains(&start)) {
                continue;
            }
            let mut take = |b: &usize| {
                let Some(share) = (!walked.iter().any(|it| it.contains(b)))
                    .then(|| share(pair, [a, *b]))
                    .flatten()
                else {
                    return false;
                };
                let has_room = |side: usize| {
                    f64::from(self.covered[side][share.moves[side]]) + share.part(side) / 2.0 <= 1.0
                };
                let is_free = has_room(0) && has_room(1);
                if is_free && !is_sliver(pair, &share) && !is_chance(pair, &share) {
                    (0..2).for_each(|side| {
                        self.covered[side][share.moves[side]] += share.part(side) as f32
                    });
                    shares.push(share);
                }
                is_free
            };
            let ahead = (start..pair.traces[1].len()).take_while(&mut take).count();
            if ahead > 0 {
                let behind = (1..start).rev().take_while(&mut take).count();
                walked.push(start - behind..start + ahead);
            }
        }
        shares.sort_by(|a, b| a.spans[0][0].total_cmp(&b.spans[0][0]));
    }

    /// All of it has a partner, so none of it can stray.
    #[inline]
    pub fn is_covered(&self, side: usize, number: usize) -> bool {
        self.covered[side][number] >= 1.0 - f32::EPSILON * 4.0
    }

    #[inline]
    pub fn is_matched(&self, side: usize, number: usize) -> bool {
        self.is_matched[side][number]
    }

    /// How much of a move has no partner, if that is more than the tolerance explains.
    pub fn bare_mm(&self, pair: &Pair, side: usize, number: usize) -> f64 {
        let part = 1.0 - f64::from(self.covered[side][number]);
        let mm = part * pair.traces[side].segment(number).length_mm();
        if part > 0.5 || mm > 2.0 * pair.reach_mm {
            mm
        } else {
            0.0
        }
    }

    /// The first and the last move of the second layer that lie along `a`.
    pub fn ends(&self, a: usize) -> Option<[usize; 2]> {
        Some(self.ends[a])
            .filter(|ends| ends[0] != NONE)
            .map(|ends| ends.map(|it| it as usize))
    }

    /// Takes two moves that stand for each other as partners, though they lie apart.
    pub fn adopt(&mut self, [a, b]: [usize; 2]) {
        (self.is_matched[0][a], self.is_matched[1][b], self.ends[a]) = (true, true, [b as u32; 2]);
    }

    pub fn is_adopted(&self, a: usize) -> bool {
        self.is_matched[0].get(a) == Some(&true) && self.covered[0][a] < 0.5
    }

    pub fn gaps(&self, pair: &Pair) -> Vec<Gap> {
        let [before, after] = pair.traces;
        let run = |side: usize, start: usize| {
            start
                ..start
                    + self.is_matched[side][start..]
                        .iter()
                        .take_while(|it| !**it)
                        .count()
        };
        let (mut gaps, mut next) = (Vec::new(), 1);
        while next < before.len() {
            let own = run(0, next);
            next = own.end + 1;
            let Some([_, previous]) = self.ends(own.start - 1).filter(|_| !own.is_empty()) else {
                continue;
            };
            let other = run(1, previous + 1);
            let following = match own.end < before.len() {
                true => self.ends(own.end).map(|ends| ends[0]),
                false => Some(after.len()),
            };
            let is_alike = |(a, b): (usize, usize)| {
                let (a, b) = (before.manner(a), after.manner(b));
                (a.role, a.feature) == (b.role, b.feature)
            };
            let is_move_for_move =
                own.len() == other.len() && own.clone().zip(other.clone()).all(is_alike);
            if following == Some(other.end) && !other.is_empty() {
                gaps.push(Gap {
                    moves: [own, other],
                    is_move_for_move,
                });
            }
        }
        gaps
    }
}

/// Where two moves run beside each other until one of them ends.
fn share(pair: &Pair, moves: [usize; 2]) -> Option<Share> {
    let [a, b] = [0, 1].map(|side| pair.traces[side].segment(moves[side]));
    let role = pair.traces[0].role(moves[0]);
    if role != pair.traces[1].role(moves[1]) || role == Role::Jump {
        return None;
    }
    let mut spans = a
        .overlap(&b, pair.reach_mm)
        .filter(|it| !it.diverges)?
        .spans;
    if spans[0][0] > spans[0][1] {
        spans = spans.map(|[from, to]| [to, from]);
    }
    let share = Share {
        moves,
        spans,
        is_whole: false,
    };
    (role == Role::Bead || !share.is_backwards()).then_some(share)
}

/// One move ends a little later than its partner, and so lies beside the next.
fn is_sliver(pair: &Pair, share: &Share) -> bool {
    let length_mm = pair.traces[0].segment(share.moves[0]).length_mm() * share.part(0);
    length_mm <= pair.reach_mm && share.part(0).max(share.part(1)) < 0.5
}

/// Travel along a row of holes that has shifted lies on a little of the next travel too.
fn is_chance(pair: &Pair, own: &Share) -> bool {
    let [a, b] = own.moves;
    let goes_on = |b: usize| b < pair.traces[1].len() && share(pair, [a, b]).is_some();
    pair.traces[0].role(a) == Role::Travel
        && own.part(0).max(own.part(1)) < 0.5
        && ![b - 1, b + 1].into_iter().any(goes_on)
}
