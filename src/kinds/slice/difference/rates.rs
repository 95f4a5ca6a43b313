//! Feeds and flows that differ, in words.

use super::clause::Clause;
use super::wording::{by_how_much, changed};
use crate::base::text::{fixed, number};
use crate::toolpath::explain::differences::{Differences, Rate};
use crate::toolpath::explain::worst::Change;
use crate::toolpath::step::Feature;

/// So much of the beads is all of them, but for the slivers between partners.
const ALL: f64 = 0.9999;
/// Two factors within this one of each other are the same change.
const ALIKE: f64 = 1.01;

pub fn feed(whole: &Differences) -> Vec<Clause> {
    let subject = if is_uniform(&whole.feed, whole) {
        "every bead's feed"
    } else {
        "feed"
    };
    let mut clauses = changes(&whole.feed, "feed", subject, " mm/min");
    clauses.extend(changes(
        &whole.travel_feed,
        "travel feed",
        "travel feed",
        " mm/min",
    ));
    worst_first(clauses)
}

pub fn flow(whole: &Differences) -> Vec<Clause> {
    let subject = if is_uniform(&whole.flow, whole) {
        "every bead's flow"
    } else {
        "flow"
    };
    let mut clauses = worst_first(changes(&whole.flow, "flow", subject, " per mm"));
    let blob = whole.blob.get();
    clauses.extend(blob.map(|it| Clause::of_amount("the extrusion on the spot", it)));
    clauses
}

/// The largest rise and fall among partners, and any that is worse among the rest.
fn changes(rate: &Rate, what: &str, in_brief: &str, unit: &str) -> Vec<Clause> {
    let ways = [
        (&rate.paired.rise, &rate.unpaired.rise),
        (&rate.paired.fall, &rate.unpaired.fall),
    ];
    let mut clauses = Vec::new();
    for (paired, unpaired) in ways {
        let is_worse = unpaired.size() > paired.size().map(|factor| factor * ALIKE);
        let unpaired = unpaired.get().filter(|_| is_worse);
        let unpaired = unpaired.map(|it| (it, ", where the path has changed too,"));
        let both = unpaired.into_iter().chain(paired.get().map(|it| (it, "")));
        for (index, (&Change { values, site }, note)) in both.enumerate() {
            let subject = match site.feature {
                Feature::Unknown | Feature::Travel => format!("the {what}"),
                feature => format!("the {what} of {}", feature.name()),
            };
            let [before, after] = values.map(number);
            let size = by_how_much(values).unwrap_or(format!("{after}, not {before}"));
            let brief = if index == 0 {
                format!("{in_brief} {size}")
            } else {
                String::new()
            };
            let text = format!("{subject}{note} {}", changed(values, unit));
            clauses
                .push(Clause::new(brief, text, site.places).sized(values[1] / values[0], "times"));
        }
    }
    // A change of sign is a rise and a fall.
    clauses.dedup_by(|a, b| a.text == b.text);
    clauses
}

fn worst_first(mut clauses: Vec<Clause>) -> Vec<Clause> {
    let factor = |clause: &Clause| clause.value.map_or(0.0, |it| it.0.abs().ln().abs());
    clauses.sort_by(|a, b| factor(b).total_cmp(&factor(a)));
    clauses
}

fn part_of_beads(rate: &Rate, whole: &Differences) -> f64 {
    rate.paired.length_mm / whole.totals.beads().sums[1].length_mm
}

/// Every bead has changed by the same factor.
fn is_uniform(rate: &Rate, whole: &Differences) -> bool {
    let factors = rate.paired.both().map(|it| it.0).collect::<Vec<_>>();
    let is_one = matches!((&factors[..], rate.paired.mildest), ([worst], Some(mildest)) if *worst <= mildest * ALIKE);
    is_one && rate.unpaired.is_empty() && part_of_beads(rate, whole) >= ALL
}

pub fn share_of_beads(rate: &Rate, whole: &Differences) -> Option<String> {
    let mm = rate.paired.length_mm;
    let more = if rate.unpaired.is_empty() {
        ""
    } else {
        "at least "
    };
    (mm > 0.0).then(|| match part_of_beads(rate, whole) {
        ALL.. => "every bead".to_owned(),
        ..0.001 => format!("{more}{} mm of beads", fixed(mm, 3)),
        part => format!(
            "{more}{} mm of beads ({}%)",
            fixed(mm, 1),
            fixed((100.0 * part).min(99.9), 1)
        ),
    })
}
