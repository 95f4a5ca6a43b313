//! Layers that are added, lost or at another height, in words.

use super::clause::Clause;
use crate::base::text::{counted, fixed};
use crate::kinds::slice::places::{layer_runs, length, listed};
use crate::toolpath::compare::mismatch::Place;
use crate::toolpath::explain::divergence::Divergence;

pub fn clauses(divergence: &Divergence, names: [&str; 2]) -> Vec<Clause> {
    let heights = &divergence.heights;
    let told = |text: String| Clause {
        brief: text.clone(),
        ..Clause::saying(text)
    };
    let mut clauses = Vec::from_iter(heights.step_mm.map(|[before, after]| {
        let text = format!(
            "the layer height went from {} to {} mm",
            length(before),
            length(after)
        );
        told(text)
    }));
    let mut has_place = false;
    for (side, verb) in [(0, "lost"), (1, "added")] {
        let Some(first) = heights.alone[side].first() else {
            continue;
        };
        let (brief, numbers) = (
            format!("{} {verb}", counted(heights.alone[side].len(), "layer")),
            layer_runs(heights.alone[side].iter().copied()),
        );
        let text = format!("{brief} ({} of {})", listed(&numbers), names[side]);
        let is_it =
            |place: &usize| divergence.runs(*place)[side].is_some_and(|run| run.number == *first);
        let place = (0..divergence.pairs.len())
            .find(is_it)
            .filter(|_| !has_place);
        has_place = true;
        clauses.push(Clause {
            brief: if heights.step_mm.is_some() {
                brief
            } else {
                text.clone()
            },
            places: place.map(|place| start(divergence, place)),
            ..Clause::saying(text)
        });
    }
    if let Some((mm, place)) = heights.worst.sized() {
        let (count, first) = (counted(heights.risen.len(), "layer"), heights.risen[0].1);
        let is_shared = heights
            .risen
            .iter()
            .all(|it| (it.1 - first).abs() <= divergence.rules.reach_mm());
        let text = match is_shared {
            true => format!("{count} moved by {} mm in Z", fixed(first, 4)),
            false => format!("{count} moved by up to {} mm in Z", length(mm)),
        };
        clauses.push(Clause::new(text.clone(), text, start(divergence, *place)).sized(mm, "mm"));
    }
    let [before, after] = heights.counts;
    clauses.extend(
        (before != after)
            .then(|| Clause::saying(format!("{}, not {before}", counted(after, "layer")))),
    );
    let top = |[before, after]: [f64; 2]| {
        format!(
            "the top is at {} mm, not {}",
            fixed(after, 4),
            fixed(before, 4)
        )
    };
    clauses.extend(heights.top_mm.map(|tops| {
        let (rise_mm, moved_mm) = ((tops[1] - tops[0]).abs(), heights.worst.size());
        // Layers that are alike can be paired in more than one way, but the top is a fact.
        match moved_mm.is_some_and(|mm| rise_mm > mm + divergence.rules.reach_mm()) {
            true => told(top(tops)),
            false => Clause::saying(top(tops)),
        }
    }));
    // The worst is how far a layer is from where it was, or else how many there are more or less.
    let value = heights.worst.size().map(|mm| (mm, "mm"));
    let alone = (heights.alone[0].len() + heights.alone[1].len()) as f64;
    if let Some(first) = clauses.first_mut() {
        let step = heights
            .step_mm
            .map(|[before, after]| ((after - before).abs(), "mm"));
        let larger = [value, step]
            .into_iter()
            .flatten()
            .reduce(|a, b| if b.0 > a.0 { b } else { a });
        first.value = larger.or(Some((alone, "layers")));
    }
    clauses
}

/// Where a pair of layers starts. A job that lacks the layer is at its next, or at the end of its last.
fn start(divergence: &Divergence, place: usize) -> [Place; 2] {
    [0, 1].map(|side| {
        let run = |place: usize| divergence.runs(place)[side];
        let next = (place..divergence.pairs.len())
            .find_map(run)
            .map(|run| (run.first_line, run.number));
        let last = || {
            (0..place)
                .rev()
                .find_map(run)
                .map(|run| (run.last_line, run.number))
        };
        let (line, layer) = next.or_else(last).unwrap_or((1, 0));
        Place { line, layer }
    })
}
