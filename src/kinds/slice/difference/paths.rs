//! Where the tool goes otherwise, in words: beads, travel and order.

use super::clause::Clause;
use super::wording::{by_how_much, feature};
use crate::base::text::{counted, fixed, number};
use crate::kinds::slice::places::{length, vector};
use crate::toolpath::explain::differences::{Differences, Strays};
use crate::toolpath::explain::totals::Total;
use crate::toolpath::explain::worst::Change;
use crate::toolpath::step::Feature;

/// A feature's length is worth a word in the first lines if it changes by this part.
const NOTABLE: f64 = 0.05;

/// A wall more or less is never far from another bead, so the length that changes most is told too.
pub fn beads(whole: &Differences, names: [&str; 2]) -> Vec<Clause> {
    let Some(stray) = stray(&whole.beads, "beads", names) else {
        return Vec::new();
    };
    let lengths = |total: &Total| total.sums.map(|sum| sum.length_mm.max(0.0));
    let features = whole
        .totals
        .features
        .iter()
        .filter(|it| *it.0 != Feature::Travel);
    let features = features.map(|(feature, total)| (*feature, lengths(total)));
    let notable = features.filter(|(_, [a, b])| (a - b).abs() > (NOTABLE * a).max(1.0));
    // Between the largest in mm and the largest in percent.
    let weight = |[a, b]: [f64; 2]| (a - b).powi(2) / a.max(b);
    let most = notable.max_by(|a, b| weight(a.1).total_cmp(&weight(b.1)));
    let most = most.map(|(own, lengths)| {
        let has_labels = whole
            .totals
            .features
            .keys()
            .any(|it| ![Feature::Unknown, Feature::Travel].contains(it));
        let own = match own {
            Feature::Unknown if has_labels => "unlabelled beads",
            own => feature(own),
        };
        let [before, after] = lengths.map(|mm| fixed(mm, 1));
        let (brief, amount) = match by_how_much(lengths).filter(|_| before != "0" && after != "0") {
            Some(amount) => (format!("length of {own} {amount}"), format!(" ({amount})")),
            None if before == "0" => (format!("{after} mm of {own} added"), String::new()),
            None => (format!("no {own} left"), String::new()),
        };
        let text = format!("there is {after} mm of {own}, not {before}{amount}");
        Clause {
            brief,
            ..Clause::saying(text)
        }
    });
    [stray].into_iter().chain(most).collect()
}

fn stray(strays: &Strays, what: &str, names: [&str; 2]) -> Option<Clause> {
    let Some((mm, stray)) = strays.worst.sized() else {
        let (mm, stray) = strays.longest.sized()?;
        let (own, other, all_mm) = (
            names[stray.side],
            names[1 - stray.side],
            strays.alone_mm[0] + strays.alone_mm[1],
        );
        let text = format!(
            "{} mm of {} in {own} is not in {other}, or not as often",
            length(mm),
            feature(stray.site.feature)
        );
        return Some(Clause::new(
            format!("{} mm of {what} added or lost", length(all_mm)),
            text,
            stray.site.places,
        ));
    };
    let (own, other, at) = (
        names[stray.side],
        names[1 - stray.side],
        vector(&stray.site.at.coords),
    );
    let subject = match stray.site.feature {
        Feature::Unknown => "a bead",
        feature => feature.name(),
    };
    let text = match (stray.has_counterpart, stray.site.feature) {
        (true, _) => format!("{subject} is {} mm off, near {at},", length(mm)),
        (false, Feature::Travel) => format!(
            "travel of {own} is {} mm from any of {other}, near {at},",
            length(mm)
        ),
        (false, _) => format!(
            "{subject} of {own} is {} mm from any bead of {other}, near {at},",
            length(mm)
        ),
    };
    let brief = format!("{what} up to {} mm off", length(mm));
    Some(Clause::new(brief, text, stray.site.places).sized(mm, "mm"))
}

pub fn alone(strays: &Strays, names: [&str; 2]) -> Option<String> {
    let sides = [1, 0]
        .into_iter()
        .filter(|side| strays.alone_mm[*side] > 0.0);
    let sides = sides.map(|side| {
        format!(
            "{} mm only in {}",
            fixed(strays.alone_mm[side], 1),
            names[side]
        )
    });
    Some(sides.collect::<Vec<_>>().join(" and ")).filter(|text| !text.is_empty())
}

pub fn travel(whole: &Differences, names: [&str; 2]) -> Vec<Clause> {
    let mut clauses = Vec::from_iter(stray(&whole.travel, "travel", names));
    let [before, after] = whole.totals.retractions;
    if let Some((e, change)) = whole
        .retraction
        .sized()
        .filter(|_| (before == 0) != (after == 0))
    {
        let some = format!(
            "{} of up to {}",
            counted(before + after, "retraction"),
            number(e)
        );
        let text = match after {
            0 => format!("no retraction, where there were {some}"),
            _ => format!("{some}, where there was none"),
        };
        clauses.push(Clause::new(text.clone(), text, change.site.places));
        return clauses;
    }
    clauses.extend(whole.retraction.get().map(|change| match change.values {
        [before, after] if before <= 0.0 && after <= 0.0 => Clause::of_amount(
            "a retraction",
            &Change {
                values: [before.abs(), after.abs()],
                ..*change
            },
        ),
        _ => Clause::of_amount("the extrusion off the beads", change),
    }));
    let count = format!("{}, not {before}", counted(after, "retraction"));
    match whole.lone_retraction.sized() {
        Some((e, site)) if clauses.is_empty() => {
            let text = format!(
                "a retraction or its undoing, of {}, is added, gone or moved",
                number(e)
            );
            let brief = if before == after {
                "retractions moved".to_owned()
            } else {
                count.clone()
            };
            clauses.push(Clause::new(brief, text, site.places));
            clauses.extend((before != after).then(|| Clause::saying(count)));
        }
        _ if before != after && !clauses.is_empty() => {
            let is_notable = 2 * before.abs_diff(after) >= before;
            clauses.push(Clause {
                brief: if is_notable {
                    count.clone()
                } else {
                    String::new()
                },
                ..Clause::saying(count)
            });
        }
        _ => {}
    }
    clauses
}

pub fn travel_in_all(whole: &Differences) -> Option<String> {
    let [before, after] = whole
        .totals
        .features
        .get(&Feature::Travel)?
        .sums
        .map(|it| fixed(it.length_mm, 1));
    (before != after).then(|| format!("{after} mm in all, not {before}"))
}

pub fn order(whole: &Differences) -> Option<Clause> {
    let (mm, site) = whole.order.worst.sized()?;
    let backwards = Some(whole.order.backwards_mm).filter(|mm| *mm > 0.0);
    let backwards = backwards.map(|mm| format!("{} mm of beads run the other way", fixed(mm, 1)));
    let elsewhere = format!("the tool goes on with a bead {} mm away", length(mm));
    let (brief, text) = match backwards {
        Some(backwards) if mm == 0.0 => ("another direction", backwards),
        Some(backwards) => (
            "another order and direction",
            format!("{backwards}, and {elsewhere}"),
        ),
        None => ("another order", elsewhere),
    };
    Some(Clause::new(brief.to_owned(), text, site.places).sized(mm, "mm"))
}
