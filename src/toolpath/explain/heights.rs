//! The layers that only one job has, and the heights of the rest.

use super::align::LayerPair;
use super::worst::Worst;
use crate::toolpath::profile::{LayerProfile, Profile};

#[derive(Default)]
pub struct Heights {
    pub counts: [usize; 2],
    /// For each job, the layers that only it has.
    pub alone: [Vec<u32>; 2],
    /// How many blocks those form.
    pub blocks: usize,
    /// The usual step from one layer to the next, if it has changed.
    pub step_mm: Option<[f64; 2]>,
    /// The highest layer's, if it has changed.
    pub top_mm: Option<[f64; 2]>,
    /// The layers that are at another height: their numbers in the second job, and how much higher.
    pub risen: Vec<(u32, f64)>,
    /// Sized by how far it has moved: a place in the list of pairs.
    pub worst: Worst<usize>,
}

/// How much higher the second layer is, if both are flat.
pub fn rise_mm(runs: [Option<&LayerProfile>; 2], reach_mm: f64) -> Option<f64> {
    let [before, after] = runs.map(|run| run.filter(|run| run.number > 0)?.level());
    Some(after? - before?).filter(|mm| mm.abs() > reach_mm)
}

pub fn runs_of<'a>(profiles: [&'a Profile; 2], pair: &LayerPair) -> [Option<&'a LayerProfile>; 2] {
    [0, 1].map(|side| Some(&profiles[side].runs[pair[side]?]))
}

impl Heights {
    pub fn of(profiles: [&Profile; 2], pairs: &[LayerPair], reach_mm: f64) -> Self {
        let mut heights = Self {
            counts: profiles.map(|profile| profile.layers().count()),
            ..Self::default()
        };
        let mut last_alone = None;
        for (place, pair) in pairs.iter().enumerate() {
            let runs = runs_of(profiles, pair);
            let alone = (0..2).filter(|side| runs[1 - side].is_none());
            let mut alone = alone.filter_map(|side| Some((side, runs[side]?.number)));
            let alone = alone.find(|(_, number)| *number > 0);
            if let Some((side, number)) = alone {
                heights.alone[side].push(number);
                heights.blocks += usize::from(last_alone != Some(side));
            }
            last_alone = alone.map(|it| it.0);
            if let Some((mm, after)) = rise_mm(runs, reach_mm).zip(runs[1]) {
                heights.risen.push((after.number, mm));
                heights.worst.offer(mm.abs(), || place);
            }
        }
        let changed = |[before, after]: [Option<f64>; 2], limit_mm: f64| {
            Some([before?, after?]).filter(|[before, after]| (before - after).abs() > limit_mm)
        };
        if !heights.is_empty() {
            // A step that is only a little off adds up.
            heights.step_mm = changed(profiles.map(usual_step_mm), reach_mm / 10.0);
            let tops = profiles.map(|it| it.layers().map(LayerProfile::z).reduce(f64::max));
            heights.top_mm = changed(tops, reach_mm);
        }
        heights
    }

    pub fn is_empty(&self) -> bool {
        self.risen.is_empty() && self.blocks == 0
    }
}

/// The median.
fn usual_step_mm(profile: &Profile) -> Option<f64> {
    let layers = profile.layers().map(LayerProfile::z);
    let steps = layers.clone().zip(layers.skip(1)).map(|(a, b)| b - a);
    let mut steps: Vec<f64> = steps.filter(|mm| *mm > 0.0).collect();
    steps.sort_by(f64::total_cmp);
    steps.get(steps.len() / 2).copied()
}
