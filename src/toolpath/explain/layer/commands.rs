//! Which command of one layer is which of the other. Its place is between two moves that have partners.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

use super::pair::Pair;
use super::partners::Partners;
use crate::toolpath::compare::mismatch::{Cause, Mismatch};
use crate::toolpath::explain::commands::Use;
use crate::toolpath::explain::differences::Differences;
use crate::toolpath::explain::trace::{Position, Said};
use crate::toolpath::step::AxisSet;

/// Those before and after a command, by their numbers in the second layer. With each, whether no
/// other move lies between.
type Anchors = [(usize, bool); 2];

struct Matching<'a> {
    said: [Vec<&'a Said>; 2],
    /// For each command of the first layer, its match.
    matches: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

pub fn compare(pair: &Pair, partners: &Partners, position: Position, found: &mut Differences) {
    if !position.is_lone && pair.rules.mode.keeps_order() {
        compare_arrivals(pair, found);
    }
    let events = pair.traces.map(|trace| &trace.commands);
    if events.iter().all(|it| it.is_empty()) {
        return;
    }
    let anchors = [0, 1].map(|side| anchors(pair, partners, side));
    let at = |side: usize, index: usize| pair.traces[side].segment(events[side][index].after).to;
    let mut matching = Matching {
        said: events.map(|events| events.iter().map(|it| &*it.what).collect()),
        matches: vec![None; events[0].len()],
        is_taken: vec![false; events[1].len()],
    };
    let is_in_place = |[a, b]: [usize; 2], end: usize| {
        let is_adjacent = anchors[0][a][end].1 && anchors[1][b][end].1;
        // The partner may be longer, so that the command comes part of the way along it.
        !is_adjacent
            || (at(0, a) - at(1, b)).norm() <= pair.reach_mm
            || partners.is_adopted(events[0][a].after + end)
    };
    for end in [0, 1] {
        matching.pass(
            |side, index, said| (&said.text, anchors[side][index][end].0),
            |both| is_in_place(both, end),
        );
    }
    let mut has_stayed: Vec<bool> = matching.matches.iter().map(Option::is_some).collect();
    // Two that have changed places between the same moves.
    let mut previous: Option<[usize; 2]> = None;
    for (a, b) in matching
        .matches
        .iter()
        .enumerate()
        .filter_map(|(a, b)| Some((a, (*b)?)))
    {
        let is_together = |[p, q]: [usize; 2]| {
            events[0][p].after == events[0][a].after && events[1][q].after == events[1][b].after
        };
        match previous.is_some_and(|it| b < it[1] && is_together(it)) {
            true => has_stayed[a] = false,
            false => previous = Some([a, b]),
        }
    }
    for end in [0, 1] {
        matching.pass(
            |side, index, said| (&said.command.name, anchors[side][index][end].0),
            |both| is_in_place(both, end),
        );
    }
    matching.pass(|_, _, said| &said.text, |_| true);

    let use_of = |side: usize, index: usize| {
        let (event, other) = (&events[side][index], pair.traces[1 - side]);
        let beside = if side == 0 {
            anchors[0][index][0].0
        } else {
            event.after
        };
        let mut places = [other.place(pair.beside(side, beside + 1)); 2];
        places[side] = event.place;
        Use {
            said: event.what.clone(),
            at: at(side, index),
            places,
            position,
        }
    };
    for (a, b) in matching
        .matches
        .iter()
        .enumerate()
        .filter(|(a, _)| !has_stayed[*a])
    {
        match b {
            Some(b) => found
                .commands
                .add([Some(&use_of(0, a)), Some(&use_of(1, *b))]),
            None => found.commands.add_unmatched(0, use_of(0, a)),
        }
    }
    for b in (0..events[1].len()).filter(|b| !matching.is_taken[*b]) {
        found.commands.add_unmatched(1, use_of(1, b));
    }
}

impl<'a> Matching<'a> {
    /// Matches in order those that are left and have the same `key`, if they `fit`.
    fn pass<K: Hash + Eq>(
        &mut self,
        key: impl Fn(usize, usize, &'a Said) -> K,
        fit: impl Fn([usize; 2]) -> bool,
    ) {
        let mut free = HashMap::<K, VecDeque<usize>>::new();
        for b in (0..self.is_taken.len()).filter(|b| !self.is_taken[*b]) {
            free.entry(key(1, b, self.said[1][b]))
                .or_default()
                .push_back(b);
        }
        for (a, found) in self
            .matches
            .iter_mut()
            .enumerate()
            .filter(|it| it.1.is_none())
        {
            let queue = free.get_mut(&key(0, a, self.said[0][a]));
            if let Some(queue) = queue.filter(|queue| queue.front().is_some_and(|b| fit([a, *b]))) {
                *found = queue.pop_front().inspect(|b| self.is_taken[*b] = true);
            }
        }
    }
}

fn anchors(pair: &Pair, partners: &Partners, side: usize) -> Vec<Anchors> {
    let (trace, mut around) = (pair.traces[side], [0, 0]);
    let in_second = |number: usize, end: usize| match side {
        _ if number == trace.len() => pair.traces[1].len(),
        0 => partners.ends(number).map_or(0, |ends| ends[end]),
        _ => number,
    };
    let anchors = trace.commands.iter().map(|event| {
        while around[1] <= event.after {
            let next = (around[1] + 1..trace.len()).find(|it| partners.is_matched(side, *it));
            around = [around[1], next.unwrap_or(trace.len())];
        }
        let [before, after] = around;
        [
            (in_second(before, 1), before == event.after && before > 0),
            (
                in_second(after, 0),
                after == event.after + 1 && after < trace.len(),
            ),
        ]
    });
    anchors.collect()
}

/// A move to a stated position from an unknown one may go anywhere, though it seems to go nowhere.
fn compare_arrivals(pair: &Pair, found: &mut Differences) {
    let lists = pair.traces.map(|trace| &trace.arrivals);
    let named = |n: usize| lists.map(|list| list.get(n).map_or(AxisSet::NONE, |it| it.what));
    let mut all = 0..lists[0].len().max(lists[1].len());
    let Some(first) = all.find(|n| named(*n)[0] != named(*n)[1]) else {
        return;
    };
    // The same axes that arrive by another way are told as that travel.
    let times = |side: usize, axis| lists[side].iter().filter(|it| it.what.has(axis)).count();
    if found.travel.worst.get().is_some() && (0..8).all(|axis| times(0, axis) == times(1, axis)) {
        return;
    }
    let mut alone = [0, 1].map(|side| named(first)[side].without(named(first)[1 - side]));
    let side = usize::from(alone[1].names().count() > alone[0].names().count());
    alone[1 - side] = AxisSet::NONE;
    let (arrival, other) = (&lists[side][first], pair.traces[1 - side]);
    let mut places = [other.place(pair.beside(side, arrival.after)); 2];
    places[side] = arrival.place;
    found.add(Mismatch::at(places, Cause::Arrival(alone)));
}
