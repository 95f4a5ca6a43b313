//! Which layer of one job is which layer of the other.

use super::profile::{LayerProfile, Profile};

/// How many layers in a row can be found added or lost in the middle of a job.
const LOOKAHEAD: usize = 500;

/// Places in each job's [`Profile::runs`]. `None` where a job lacks the layer.
pub type LayerPair = [Option<usize>; 2];

/// Pairs the runs that deposit by their heights, or else in order. Jobs that deposit nothing have
/// all their runs paired.
pub fn align(profiles: [&Profile; 2], reach_mm: f64) -> Vec<LayerPair> {
    let deposits = |profile: &&Profile| profile.runs.iter().any(LayerProfile::deposits);
    let any_deposits = profiles.iter().any(deposits);
    let layers = profiles.map(|profile| {
        let runs = profile.runs.iter().enumerate();
        let runs = runs.filter(|(_, run)| run.deposits() || !any_deposits);
        runs.map(|(place, run)| Key::of(place, run))
            .collect::<Vec<_>>()
    });
    let mut rest = [layers[0].as_slice(), layers[1].as_slice()];
    let mut pairs = Vec::new();
    while rest.iter().any(|layers| !layers.is_empty()) {
        let alone = unpartnered(rest, reach_mm);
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

struct Key {
    place: usize,
    /// `None` for the start and end code.
    z: Option<f64>,
}

impl Key {
    fn of(place: usize, run: &LayerProfile) -> Self {
        let z = (run.number > 0).then(|| run.z());
        Self { place, z }
    }
}

/// The side whose next layer has no partner.
fn unpartnered(rest: [&[Key]; 2], reach_mm: f64) -> Option<usize> {
    let next = [rest[0].first()?.z, rest[1].first()?.z];
    let [Some(before), Some(after)] = next else {
        // Start or end code that deposits in one job only.
        let is_code = next.map(|z| z.is_none());
        let side = usize::from(is_code[1]);
        let is_end = rest[side].len() == 1;
        return (is_code[0] != is_code[1]).then_some(if is_end { 1 - side } else { side });
    };
    let distance = |side: usize, wanted: f64| {
        let mut heights = rest[side].iter().take(LOOKAHEAD).map(|key| key.z);
        heights.position(|z| z.is_some_and(|z| (z - wanted).abs() <= reach_mm))
    };
    match (distance(0, after), distance(1, before)) {
        (Some(0), _) | (None, None) => None,
        (Some(lost), Some(added)) => Some(usize::from(added < lost)),
        (Some(_), None) => Some(0),
        (None, Some(_)) => Some(1),
    }
}
