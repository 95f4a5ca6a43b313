//! What can be said of a layer with no partners to go by: its totals, and its extremes.

use std::collections::BTreeMap;

use nalgebra::Vector3;

use super::pair::Pair;
use super::partners::Partners;
use crate::toolpath::compare::flow::{Balance, E_ROUNDING};
use crate::toolpath::compare::rules::ROUNDING;
use crate::toolpath::explain::differences::Differences;
use crate::toolpath::explain::spread::{Reading, Spread, Spreads};
use crate::toolpath::explain::totals::Sum;
use crate::toolpath::explain::trace::{Role, Trace};
use crate::toolpath::explain::worst::{Change, Worst};
use crate::toolpath::step::Feature;

#[derive(Default, Clone, Copy)]
struct Rates {
    all: Spreads,
    unmatched: Option<Spreads>,
}

/// Of the ways from one bead to the next. Each is sized by an extrusion, and holds a move.
#[derive(Default)]
struct Ways {
    retractions: usize,
    deepest: Worst<usize>,
    /// More put back than was taken, and less.
    uneven: [Worst<usize>; 2],
}

pub fn add_up(pair: &Pair, partners: &Partners, is_lone: bool, found: &mut Differences) {
    let [before, after] = [0, 1].map(|side| by_feature(pair, partners, side, found));
    found
        .known
        .extend(before.iter().map(|(feature, rates)| (*feature, rates.all)));
    for (&feature, new) in &after {
        let Some(unmatched) = new.unmatched else {
            continue;
        };
        let Some(old) = before.get(&feature) else {
            found.novel.insert(feature, unmatched);
            continue;
        };
        let rates = found
            .rates(feature)
            .into_iter()
            .zip(pair.rules.rate_tolerances());
        for (which, (rate, tolerance)) in rates.enumerate() {
            let Some(tolerance) = tolerance else {
                continue;
            };
            let mut compare = |spreads, side| {
                Spread::outliers(spreads, side, feature, tolerance, &mut rate.unpaired)
            };
            let (lost, gained) = (
                old.unmatched.unwrap_or_default().0[which],
                unmatched.0[which],
            );
            if lost.is_even(tolerance) && gained.is_even(tolerance) && feature != Feature::Travel {
                compare([&lost, &gained], 1);
            } else {
                compare([&old.all.0[which], &gained], 1);
                compare([&lost, &new.all.0[which]], 0);
            }
        }
    }
    let ways = pair
        .traces
        .map(|trace| ways(trace, pair.reach_mm * E_ROUNDING));
    found.totals.retractions = ways.each_ref().map(|it| it.retractions);
    if !is_lone {
        compare_ways(pair, &ways, found);
        compare_turns(pair, found);
    }
}

fn by_feature(
    pair: &Pair,
    partners: &Partners,
    side: usize,
    found: &mut Differences,
) -> BTreeMap<Feature, Rates> {
    let (trace, mut all, mut number) = (pair.traces[side], BTreeMap::<_, Rates>::new(), 1);
    let (slack_mm, slack) = (2.0 * pair.reach_mm, pair.reach_mm * E_ROUNDING);
    while number < trace.len() {
        let (manner, moves) = (trace.manner(number), trace.moves_alike(number));
        number = moves.end;
        if !matches!(manner.role, Role::Bead | Role::Travel) {
            continue;
        }
        let (rates, feed) = (all.entry(manner.feature).or_default(), manner.feed_mm_min);
        let (mut length_mm, mut extrusion) = (0.0, 0.0);
        for number in moves {
            let (segment, e) = (trace.segment(number), trace.e(number));
            let mm = segment.length_mm();
            (length_mm, extrusion) = (length_mm + mm, extrusion + e);
            let reading = |value, bounds| {
                move || Reading {
                    value,
                    bounds,
                    place: trace.place(number),
                    at: segment.at(0.5),
                }
            };
            let add = |spreads: &mut Spreads| {
                if feed > 0.0 {
                    spreads.0[0].add([feed; 2], reading(feed, [feed; 2]));
                }
                if manner.role == Role::Bead && e != 0.0 {
                    let bounds = [
                        (e - slack) / (mm + slack_mm),
                        (e + slack) / (mm - slack_mm).max(0.0),
                    ];
                    spreads.0[1].add(bounds, reading(e / mm, bounds));
                }
            };
            add(&mut rates.all);
            if !partners.is_matched(side, number) {
                add(rates.unmatched.get_or_insert_default());
            }
        }
        let sum = Sum::of(length_mm, extrusion, feed);
        found.totals.of(manner.feature).sums[side].add(&sum, 1.0);
    }
    all
}

fn ways(trace: &Trace, rounding: f64) -> Ways {
    let (mut ways, mut net, mut depth, mut last) = (Ways::default(), 0.0, (0.0, 0), None);
    for number in 1..=trace.len() {
        if number < trace.len() && trace.role(number) != Role::Bead {
            if trace.e(number) != 0.0 {
                (net, last) = (net + trace.e(number), Some(number));
            }
            if -net > depth.0 {
                depth = (-net, number);
            }
        } else if let Some(last) = last.take() {
            if depth.0 > rounding {
                ways.retractions += 1;
                ways.deepest.offer(depth.0, || depth.1);
            }
            ways.uneven[usize::from(net < 0.0)].offer(f64::abs(net), || last);
            (net, depth) = (0.0, (0.0, 0));
        }
    }
    ways
}

fn compare_ways(pair: &Pair, ways: &[Ways; 2], found: &mut Differences) {
    let offer = |worst: &mut Worst<Change>, sides: [&Worst<usize>; 2], sign: f64| {
        let values = sides.map(|it| sign * it.size().unwrap_or(0.0));
        if !Balance::default().add(values, 0.0, pair.rules) {
            let side = usize::from(values[1].abs() > values[0].abs());
            let [own, other] = [side, 1 - side].map(|side| sides[side].get().copied());
            let own = own.unwrap_or(0);
            let site = pair.site_of(
                side,
                own,
                other.unwrap_or(own.min(pair.traces[1 - side].len() - 1)),
            );
            worst.offer((values[0] - values[1]).abs(), || Change { values, site });
        }
    };
    if ways.iter().all(|it| it.retractions > 0) {
        offer(
            &mut found.retraction,
            ways.each_ref().map(|it| &it.deepest),
            -1.0,
        );
    }
    // The other modes keep a ledger of these. Start and end code is uneven by as much as it retracts.
    let is_layer = |trace: &&Trace| trace.role(trace.len() - 1) == Role::Bead;
    if pair.rules.mode.keeps_order() && pair.traces.iter().all(is_layer) {
        for (which, sign) in [1.0, -1.0].into_iter().enumerate() {
            offer(
                &mut found.blob,
                ways.each_ref().map(|it| &it.uneven[which]),
                sign,
            );
        }
    }
}

/// How far each rotary axis gets, either way.
fn compare_turns(pair: &Pair, found: &mut Differences) {
    if !pair.traces.iter().any(|trace| trace.has_turned())
        || pair.traces.iter().any(|trace| trace.len() < 2)
    {
        return;
    }
    for way in [Vector3::x(), Vector3::y(), Vector3::z()]
        .into_iter()
        .flat_map(|way| [way, -way])
    {
        let [(a, before), (b, after)] = pair.traces.map(|trace| {
            let turns =
                (1..trace.len()).map(|number| (number, trace.turn_deg(number, 1.0).dot(&way)));
            turns.fold(
                (0, f64::MIN),
                |most, it| if it.1 > most.1 { it } else { most },
            )
        });
        if (before - after).abs() > pair.rules.tolerance.rotary_deg + ROUNDING {
            found
                .rotary
                .offer((before - after).abs(), || pair.site([a, b]));
        }
    }
}
