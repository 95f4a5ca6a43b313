//! One line for each sort of difference: its worst, where that is, and how far it reaches.

use std::collections::BTreeSet;

use super::clause::Clause;
use super::wording::cause;
use super::{commands, layers, paths, postures, rates};
use crate::base::text::counted;
use crate::findings::Sort;
use crate::kinds::slice::places::{layer_and_line, layer_name, layer_runs, length};
use crate::toolpath::compare::departure::Departure;
use crate::toolpath::compare::mismatch::{Cause, Mismatch, Place, SpotKind, StepKind};
use crate::toolpath::explain::differences::{Aspect, Departed};
use crate::toolpath::explain::divergence::Divergence;
use crate::toolpath::explain::worst::Site;

/// More runs of layers than this are counted, and not listed.
const MAX_RUNS: usize = 3;

pub struct Account {
    pub aspect: Aspect,
    /// Whether it fails the comparison.
    pub counts: bool,
    pub brief: String,
    /// Of the worst.
    pub places: [Place; 2],
    pub sort: Sort,
}

pub fn name(aspect: Aspect) -> &'static str {
    match aspect {
        Aspect::Layers => "layers",
        Aspect::Geometry => "geometry",
        Aspect::Feed => "feed",
        Aspect::Flow => "flow",
        Aspect::Commands => "commands",
        Aspect::Rotary => "rotary",
        Aspect::Orientation => "orientation",
        Aspect::Frames => "frames",
        Aspect::Settings => "settings",
        Aspect::External => "external",
        Aspect::Travel => "travel",
        Aspect::Order => "order",
        Aspect::Moves => "moves",
    }
}

pub fn accounts(divergence: &Divergence) -> Vec<Account> {
    let names = divergence.jobs.map(|job| format!("`{}`", job.name));
    let names = names.each_ref().map(String::as_str);
    let aspects = divergence.aspects().into_iter();
    aspects
        .filter_map(|(aspect, counts)| account(divergence, aspect, counts, names))
        .collect()
}

fn account(
    divergence: &Divergence,
    aspect: Aspect,
    counts: bool,
    names: [&str; 2],
) -> Option<Account> {
    let whole = divergence.whole();
    let (mut clauses, amount) = findings(divergence, aspect, names);
    clauses.extend(departures(divergence, aspect, counts, names));
    let has_own = !clauses.is_empty();
    let mismatches = whole
        .mismatches
        .iter()
        .filter(|it| Aspect::of(it) == aspect);
    for mismatch in mismatches.filter(|it| !has_own || !is_echo(it, divergence)) {
        let text = cause(&mismatch.cause, names);
        let clause = Clause::new(text.clone(), text, mismatch.places);
        clauses.push(Clause {
            value: mismatch.cause.distance_mm().map(|mm| (mm, "mm")),
            ..clause
        });
    }
    let first = clauses.iter().position(|it| it.places.is_some())?;
    let (places, value) = (
        clauses[first].places?,
        clauses.iter().find_map(|it| it.value),
    );
    let layers = which_layers(divergence, divergence.layers(aspect));
    let extent = amount.map_or(layers.clone(), |amount| format!("{amount}, {layers}"));
    let mut parts: Vec<_> = clauses
        .iter()
        .enumerate()
        .map(|(index, it)| it.words(index == first, names))
        .collect();
    let at = layer_and_line(places[1].layer, places[1].line);
    // One layer is no news after the place, and the layers are told by their numbers.
    let is_told = at.starts_with(&format!("{extent},")) || extent == layer_name(0);
    let is_news = !is_told && aspect != Aspect::Layers;
    parts.extend(is_news.then(|| extent.clone()));
    let mut message = parts.join("; ");
    if !counts {
        message += &format!(" (not counted under `{}`)", divergence.rules.mode.name());
    }
    let briefs = clauses
        .iter()
        .map(|it| it.brief.as_str())
        .filter(|it| !it.is_empty());
    Some(Account {
        aspect,
        counts,
        brief: briefs.collect::<Vec<_>>().join(", "),
        places,
        sort: Sort {
            name: name(aspect),
            message,
            value: value.map(|it| it.0),
            unit: value.map_or("", |it| it.1),
            at: Some(at),
            extent: Some(extent),
        },
    })
}

/// Those that do not count say so, unless none of their aspect does.
fn departures(
    divergence: &Divergence,
    aspect: Aspect,
    counts: bool,
    names: [&str; 2],
) -> Vec<Clause> {
    let all = divergence.whole().departed.iter();
    let mut own = Vec::from_iter(all.filter(|it| Aspect::of_departure(&it.departure) == aspect));
    own.sort_by_key(|it| !it.counts);
    let clause = |found: &Departed| {
        let words = postures::words(&found.departure, names);
        let mut text = match found.lines {
            1 => words.clone(),
            lines => format!("{} differ: {words}", counted(lines, "move")),
        };
        let is_aside = counts && !found.counts;
        if is_aside {
            text.insert_str(0, "in travel, which is not counted, ");
        }
        let brief = if is_aside { String::new() } else { words };
        let clause = Clause::new(brief, text, found.site.places);
        match found.departure {
            Departure::Orientation { deg, .. } => clause.sized(deg, "deg"),
            Departure::Frame {
                gap: Some((mm, _)), ..
            } => clause.sized(mm, "mm"),
            _ => clause,
        }
    };
    own.into_iter().map(clause).collect()
}

pub fn which_layers(divergence: &Divergence, layers: BTreeSet<u32>) -> String {
    let (runs, mut inside) = (layer_runs(layers.iter().copied()), layers.range(1..));
    let (count, all) = (
        inside.clone().count(),
        divergence.heights.counts[0].max(divergence.heights.counts[1]),
    );
    match (inside.next(), inside.next_back()) {
        (Some(first), Some(last)) if runs.len() > MAX_RUNS => {
            let outside = if layers.contains(&0) {
                ", and outside them"
            } else {
                ""
            };
            format!(
                "{count} of {} layers, from {first} to {last}{outside}",
                all.max(count)
            )
        }
        _ => runs.join(", "),
    }
}

/// Whether it only says again what has been measured.
fn is_echo(mismatch: &Mismatch, divergence: &Divergence) -> bool {
    let whole = divergence.whole();
    match mismatch.cause {
        Cause::Commands(_)
        | Cause::State { .. }
        | Cause::Steps([StepKind::Home, _] | [_, StepKind::Home]) => {
            whole.commands.tells_all(divergence.rules.mode)
        }
        Cause::Spot {
            kind: SpotKind::Hole,
            gap_mm,
            amounts,
            ..
        } => {
            amounts.contains(&0.0)
                && gap_mm.is_some_and(|mm| Some(mm * 0.999) <= whole.beads.worst.size())
        }
        Cause::Posture(ref departure) => (whole.departed.iter()).any(|it| {
            it.counts
                && it.departure.is_of_the_sort_of(departure)
                && it.departure.size() >= departure.size() * 0.999
        }),
        _ => false,
    }
}

/// With how much there is of it.
fn findings(
    divergence: &Divergence,
    aspect: Aspect,
    names: [&str; 2],
) -> (Vec<Clause>, Option<String>) {
    let whole = divergence.whole();
    match aspect {
        Aspect::Layers => (layers::clauses(divergence, names), None),
        Aspect::Geometry => (
            paths::beads(whole, names),
            paths::alone(&whole.beads, names),
        ),
        Aspect::Feed => (
            rates::feed(whole),
            rates::share_of_beads(&whole.feed, whole),
        ),
        Aspect::Flow => (
            rates::flow(whole),
            rates::share_of_beads(&whole.flow, whole),
        ),
        Aspect::Commands => {
            let count = Some(whole.commands.count()).filter(|count| *count > 1);
            (
                commands::clauses(whole),
                count.map(|count| counted(count, "command")),
            )
        }
        Aspect::Rotary => {
            let clause = |(deg, site): (f64, &Site)| {
                let text = cause(&Cause::Rotary { deg }, names);
                Clause::new(text.clone(), text, site.places).sized(deg, "deg")
            };
            (Vec::from_iter(whole.rotary.sized().map(clause)), None)
        }
        Aspect::Orientation | Aspect::Frames | Aspect::Settings | Aspect::External => {
            (Vec::new(), None)
        }
        Aspect::Travel => (paths::travel(whole, names), paths::travel_in_all(whole)),
        Aspect::Order => (
            Vec::from_iter(paths::order(whole)),
            Some(counted(whole.order.breaks, "place")).filter(|_| whole.order.breaks > 1),
        ),
        Aspect::Moves => {
            let text = format!("{} cut otherwise", counted(whole.recut.0, "move"));
            let clause = |(mm, site): (f64, &Site)| {
                Clause::new(
                    text.clone(),
                    format!("{text}, the longest of {} mm", length(mm)),
                    site.places,
                )
                .sized(mm, "mm")
            };
            (Vec::from_iter(whole.recut.1.sized().map(clause)), None)
        }
    }
}
