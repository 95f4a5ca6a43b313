//! Which layer of one job is which layer of the other.

use crate::toolpath::profile::{LayerProfile, Profile};

/// How many layers in a row can be found added or lost by their heights.
const LOOKAHEAD: usize = 500;

/// The part of its length by which a layer may differ, and still be taken for the same one.
const SAME_LENGTH: f64 = 0.01;

/// Places in each job's [`Profile::runs`]. `None` where a job lacks the layer.
pub type LayerPair = [Option<usize>; 2];

#[derive(Clone, Copy)]
struct Run<'a> {
    place: usize,
    layer: &'a LayerProfile,
    z: f64,
}

/// Pairs the runs that deposit, from the bottom up. Where neither job deposits, all runs are paired.
pub fn align(profiles: [&Profile; 2], reach_mm: f64) -> Vec<LayerPair> {
    let any_deposits = profiles.iter().any(|profile| profile.deposits());
    let runs = profiles.map(|profile| {
        let runs = profile.runs.iter().enumerate();
        let runs = runs.map(|(place, layer)| Run {
            place,
            layer,
            z: layer.z(),
        });
        runs.filter(|run| run.layer.deposits() || !any_deposits)
            .collect::<Vec<_>>()
    });
    let mut rest = [runs[0].as_slice(), runs[1].as_slice()];
    let block = inserted_block(rest, reach_mm);
    let mut pairs = Vec::new();
    while rest.iter().any(|runs| !runs.is_empty()) {
        let alone = match &block {
            Some((side, places)) => places.contains(&pairs.len()).then_some(*side),
            None => unpartnered(rest, reach_mm),
        };
        pairs.push([0, 1].map(|side| {
            let (first, others) = rest[side].split_first()?;
            if alone == Some(1 - side) {
                return None;
            }
            rest[side] = others;
            Some(first.place)
        }));
    }
    pairs
}

/// The side and the places of one block of runs without which both jobs have the same outlines. The
/// layers above it may have moved up or down, and it may be empty.
fn inserted_block(runs: [&[Run]; 2], reach_mm: f64) -> Option<(usize, std::ops::Range<usize>)> {
    let alike = |a: &LayerProfile, b: &LayerProfile| {
        let corners = [a.bounds.min - b.bounds.min, a.bounds.max - b.bounds.max];
        let lengths = [a, b].map(|run| run.total().length_mm);
        corners.iter().all(|gap| gap.xy().norm() <= reach_mm)
            && (lengths[0] - lengths[1]).abs() <= SAME_LENGTH * lengths[0]
    };
    let rise_mm = |(a, b): (&Run, &Run)| b.z - a.z;
    let stays =
        |pair: (&Run, &Run)| alike(pair.0.layer, pair.1.layer) && rise_mm(pair).abs() <= reach_mm;
    let from_below = || runs[0].iter().zip(runs[1]);
    let from_above = runs[0].iter().rev().zip(runs[1].iter().rev());
    let above = Vec::from_iter(
        from_above
            .take_while(|(a, b)| alike(a.layer, b.layer))
            .map(rise_mm),
    );
    let (mut start, counts) = (
        from_below().take_while(|it| stays(*it)).count(),
        runs.map(<[Run]>::len),
    );
    let (both, extra) = (counts[0].min(counts[1]), counts[0].abs_diff(counts[1]));
    if start + above.len() < both {
        // On a raft the first layers are laid otherwise, but most of the part has only risen.
        let lift_mm = *above
            .first()
            .filter(|mm| extra > 0 && mm.abs() > reach_mm)?;
        let lifted = above
            .iter()
            .take_while(|mm| (*mm - lift_mm).abs() <= reach_mm);
        if 2 * lifted.count() < both {
            return None;
        }
        start = from_below().rposition(stays).map_or(0, |last| last + 1);
    }
    Some((usize::from(counts[1] > counts[0]), start..start + extra))
}

/// The side whose next run has no partner at its height.
fn unpartnered(rest: [&[Run]; 2], reach_mm: f64) -> Option<usize> {
    let next = [rest[0].first()?.layer, rest[1].first()?.layer];
    match next.map(|run| run.number == 0) {
        [false, false] => {}
        [true, true] => return None,
        // Start code that deposits has no partner; end code waits for its own.
        [_, is_after] => {
            let side = usize::from(is_after);
            let is_end = rest[side].len() == 1;
            return Some(if is_end { 1 - side } else { side });
        }
    }
    let distance = |side: usize| {
        let (mut runs, wanted) = (rest[side].iter().take(LOOKAHEAD), rest[1 - side][0].z);
        runs.position(|run| run.layer.number > 0 && (run.z - wanted).abs() <= reach_mm)
    };
    match (distance(0), distance(1)) {
        (Some(0), _) => None,
        // At another layer height, the job with more layers keeps level by passing one over.
        (None, None) => {
            let side = usize::from(rest[1].len() > rest[0].len());
            let off = |run: &Run| (run.z - rest[1 - side][0].z).abs();
            let is_behind = |following: &Run| off(following) < off(&rest[side][0]);
            (rest[0].len() != rest[1].len() && rest[side].get(1).is_some_and(is_behind))
                .then_some(side)
        }
        (Some(lost), Some(added)) => Some(usize::from(added < lost)),
        (Some(_), None) => Some(0),
        (None, Some(_)) => Some(1),
    }
}
