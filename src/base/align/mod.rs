//! Says which item of a list became which of another, in time near linear.
//!
//! Items that are once in each list and the same anchor the rest, as in a patience diff. What lies
//! between them is paired by likeness. Every item is in exactly one step, so an alignment can be
//! clumsy but never leaves a difference out.

mod band;
mod sketch;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

pub use self::band::Effort;
use self::band::{Stretches, UNPAIRED};
use self::sketch::MIN_DISTANCE;
pub use self::sketch::Sketch;

const NONE: u32 = u32::MAX;
/// An index fills this many bits beside a key. Longer lists get no anchors.
const INDEX_BITS: u32 = 24;
/// Just less than a changed item, so that two items that swap places have moved.
const MOVED: f64 = MIN_DISTANCE - 0.01;
/// So many numbers are a pose, a matrix or a robot's joints, and each keeps its place.
const MAX_TUPLE: usize = 16;
/// What it takes to believe that a longer tuple's values slid along it.
const SLID: f64 = 2.0;
/// An added item is held against this many lost ones.
const MAX_CANDIDATES: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Old,
    New,
}

pub trait Lists {
    /// Below 2³².
    fn len(&self, side: Side) -> usize;

    fn same(&self, old: usize, new: usize) -> bool;

    fn sketch(&self, side: Side, item: usize) -> Sketch;

    /// Whether a place in the list may well have a meaning, as in `[x, y, z]`.
    fn may_be_tuples(&self) -> bool {
        false
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step {
    /// They may or may not be the same.
    Paired {
        old: usize,
        new: usize,
    },
    /// They are the same.
    Moved {
        old: usize,
        new: usize,
    },
    Lost(usize),
    Added(usize),
}

/// Of the stretch between what both lists start with and end with.
pub struct Alignment {
    start: usize,
    old_len: usize,
    /// For each new item, its old one or [`NONE`]. Both count from `start`.
    sources: Vec<u32>,
    has_moved: Vec<bool>,
}

pub fn align(lists: &impl Lists, effort: &mut Effort) -> Alignment {
    let (old, new) = (lists.len(Side::Old), lists.len(Side::New));
    let both = old.min(new);
    let start = (0..both).take_while(|&at| lists.same(at, at)).count();
    let ends_alike = |back: &usize| lists.same(old - back, new - back);
    let end = (1..=both - start).take_while(ends_alike).count();
    let middle = Middle {
        lists,
        start,
        old: old - start - end,
        new: new - start - end,
    };
    middle.best(effort)
}

impl Alignment {
    /// In the order of the new list, with a lost item where it was.
    pub fn steps(&self) -> impl Iterator<Item = Step> {
        let mut is_lost = vec![true; self.old_len];
        for &old in self.sources.iter().filter(|&&it| it != NONE) {
            is_lost[old as usize] = false;
        }
        let (start, mut next_old, mut next_new) = (self.start, 0, 0);
        std::iter::from_fn(move || {
            let source = self.sources.get(next_new).copied();
            let is_in_order = source.is_some_and(|it| it != NONE && !self.has_moved[next_new]);
            let until = match source {
                None => self.old_len,
                Some(old) if is_in_order => old as usize + 1,
                Some(_) => next_old,
            };
            while next_old < until || is_lost.get(next_old) == Some(&true) && !is_in_order {
                next_old += 1;
                if is_lost[next_old - 1] {
                    return Some(Step::Lost(start + next_old - 1));
                }
            }
            let (source, new) = (source?, start + next_new);
            let old = start + source as usize;
            next_new += 1;
            Some(match source {
                NONE => Step::Added(new),
                _ if is_in_order => Step::Paired { old, new },
                _ => Step::Moved { old, new },
            })
        })
    }

    /// Whether nothing is added, lost or moved but what the lengths call for.
    fn is_plain(&self) -> bool {
        let kept = self.sources.iter().filter(|&&it| it != NONE).count();
        kept == self.old_len.min(self.sources.len()) && !self.has_moved.contains(&true)
    }
}

struct Middle<'a, L> {
    lists: &'a L,
    start: usize,
    old: usize,
    new: usize,
}

impl<L: Lists> Middle<'_, L> {
    fn same(&self, old: u32, new: u32) -> bool {
        let [old, new] = [old, new].map(|it| self.start + it as usize);
        self.lists.same(old, new)
    }

    fn sketch(&self, side: Side, item: u32) -> Sketch {
        self.lists.sketch(side, self.start + item as usize)
    }

    fn unpaired(&self) -> Alignment {
        Alignment {
            start: self.start,
            old_len: self.old,
            sources: vec![NONE; self.new],
            has_moved: vec![false; self.new],
        }
    }

    fn in_place(&self) -> Alignment {
        Alignment {
            sources: (0..self.new as u32).collect(),
            ..self.unpaired()
        }
    }

    fn best(&self, effort: &mut Effort) -> Alignment {
        let is_even = self.old == self.new;
        let is_tuple = is_even && self.lists.may_be_tuples();
        if self.old.min(self.new) == 0 {
            return self.unpaired();
        } else if is_even && self.old == 1 || is_tuple && self.lists.len(Side::Old) <= MAX_TUPLE {
            return self.in_place();
        }
        let twins = self.twins();
        let anchored = self.around(&twins, effort);
        if anchored.is_plain() {
            return anchored;
        }
        // Twins can be so by chance, as in a column of numbers that all changed.
        let unanchored = (!twins.is_empty()).then(|| self.around(&[], effort));
        let others = is_even
            .then(|| self.in_place())
            .into_iter()
            .chain(unanchored);
        let costed = |it: Alignment| {
            let doubt = if is_tuple && !it.is_plain() {
                SLID
            } else {
                0.0
            };
            (self.cost(&it) + doubt, it)
        };
        let cheaper = |a: (f64, _), b: (f64, _)| if b.0 < a.0 { b } else { a };
        let best = others.map(costed).reduce(cheaper);
        match best {
            Some(best) => cheaper(best, costed(anchored)).1,
            None => anchored,
        }
    }

    fn cost(&self, alignment: &Alignment) -> f64 {
        let cost = |step| match step {
            Step::Paired { old, new } => {
                let old = self.lists.sketch(Side::Old, old);
                old.distance(&self.lists.sketch(Side::New, new))
            }
            Step::Moved { .. } => MOVED,
            Step::Lost(_) | Step::Added(_) => UNPAIRED,
        };
        alignment.steps().map(cost).sum()
    }

    /// Each `[new, old]` that are the same and like no other item, in the new order.
    fn twins(&self) -> Vec<[u32; 2]> {
        if self.old.max(self.new) >> INDEX_BITS > 0 {
            return Vec::new();
        }
        let mut keys = Vec::with_capacity(self.old + self.new);
        for (side, count) in [(Side::Old, self.old), (Side::New, self.new)] {
            keys.extend((0..count as u32).map(|item| {
                let key = self.sketch(side, item).key() << 1 | side as u64;
                key << INDEX_BITS | u64::from(item)
            }));
        }
        keys.sort_unstable();
        let item = |packed: u64| packed as u32 & ((1 << INDEX_BITS) - 1);
        let alike = keys.chunk_by(|a, b| a >> (INDEX_BITS + 1) == b >> (INDEX_BITS + 1));
        let mut twins = Vec::from_iter(alike.filter_map(|alike| match *alike {
            [old, new] if old >> INDEX_BITS != new >> INDEX_BITS => Some([item(new), item(old)]),
            _ => None,
        }));
        twins.sort_unstable();
        twins.retain(|&[new, old]| self.same(old, new));
        twins
    }

    /// The most twins that are in one order stay, and the others have moved.
    fn around(&self, twins: &[[u32; 2]], effort: &mut Effort) -> Alignment {
        let (mut alignment, mut is_taken) = (self.unpaired(), vec![false; self.old]);
        for &[new, old] in twins {
            alignment.sources[new as usize] = old;
            alignment.has_moved[new as usize] = true;
            is_taken[old as usize] = true;
        }
        let anchors = longest_rising(twins)
            .into_iter()
            .map(|at| twins[at as usize]);
        let (mut next_old, mut next_new) = (0, 0);
        for [new, old] in anchors.chain([[self.new as u32, self.old as u32]]) {
            if let Some(has_moved) = alignment.has_moved.get_mut(new as usize) {
                *has_moved = false;
            }
            let olds = free(next_old..old, |it| !is_taken[it]);
            let news = free(next_new..new, |it| alignment.sources[it] == NONE);
            self.pair_up(&olds, &news, effort, |old, new| {
                alignment.sources[new as usize] = old;
                is_taken[old as usize] = true;
            });
            (next_old, next_new) = (old + 1, new + 1);
        }
        let lost = free(0..self.old as u32, |it| !is_taken[it]);
        self.find_moved(&lost, &mut alignment);
        alignment
    }

    fn pair_up(
        &self,
        olds: &[u32],
        news: &[u32],
        effort: &mut Effort,
        mut pair: impl FnMut(u32, u32),
    ) {
        let old = |at: usize| self.sketch(Side::Old, olds[at]);
        let new = |at: usize| self.sketch(Side::New, news[at]);
        match (olds, news) {
            ([], _) | (_, []) => {}
            ([old], [new]) => pair(*old, *new),
            _ if olds.len() <= news.len() => Stretches {
                short: (olds.len(), &old),
                long: (news.len(), &new),
            }
            .pair(effort, |old, new| pair(olds[old], news[new])),
            _ => Stretches {
                short: (news.len(), &new),
                long: (olds.len(), &old),
            }
            .pair(effort, |new, old| pair(olds[old], news[new])),
        }
    }

    /// An item that is there more than once, or whose key noise changed, is no twin.
    fn find_moved(&self, lost: &[u32], alignment: &mut Alignment) {
        let added = free(0..self.new as u32, |it| alignment.sources[it] == NONE);
        if lost.is_empty() || added.is_empty() {
            return;
        }
        let key = |side, item| (lost.len() > MAX_CANDIDATES).then(|| self.sketch(side, item).key());
        let mut by_key: HashMap<_, VecDeque<u32>> = HashMap::new();
        for &old in lost {
            by_key
                .entry(key(Side::Old, old))
                .or_default()
                .push_back(old);
        }
        for new in added {
            let Some(olds) = by_key.get_mut(&key(Side::New, new)) else {
                continue;
            };
            let mut candidates = olds.iter().take(MAX_CANDIDATES);
            let found = candidates.position(|&old| self.same(old, new));
            if let Some(old) = found.and_then(|at| olds.remove(at)) {
                alignment.sources[new as usize] = old;
                alignment.has_moved[new as usize] = true;
            }
        }
    }
}

fn free(items: Range<u32>, is_free: impl Fn(usize) -> bool) -> Vec<u32> {
    items.filter(|&it| is_free(it as usize)).collect()
}

/// The places of a longest run of `twins` whose old items rise.
fn longest_rising(twins: &[[u32; 2]]) -> Vec<u32> {
    let (mut ends, mut before) = (Vec::<u32>::new(), Vec::with_capacity(twins.len()));
    for (at, [_, old]) in twins.iter().enumerate() {
        let length = ends.partition_point(|&end| twins[end as usize][1] < *old);
        before.push(length.checked_sub(1).map_or(NONE, |it| ends[it]));
        match ends.get_mut(length) {
            Some(end) => *end = at as u32,
            None => ends.push(at as u32),
        }
    }
    let earlier = |&at: &u32| Some(before[at as usize]).filter(|&it| it != NONE);
    let mut run = Vec::from_iter(std::iter::successors(ends.last().copied(), earlier));
    run.reverse();
    run
}
