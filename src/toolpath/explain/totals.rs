//! How much of each feature there is in both jobs.

use std::collections::BTreeMap;

use crate::toolpath::step::Feature;

#[derive(Debug, Clone, Default)]
pub struct Totals {
    /// A bead that both jobs have counts under one label in both.
    pub features: BTreeMap<Feature, Total>,
    pub retractions: [usize; 2],
    /// How much of the beads has another label and nothing else.
    pub relabelled_mm: f64,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Total {
    pub sums: [Sum; 2],
    /// How far it strays at worst, if beyond the tolerance.
    pub deviation_mm: f64,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Sum {
    pub length_mm: f64,
    pub extrusion: f64,
    /// Of the moves that have a feed: their length, and how long they take at it.
    pub fed_mm: f64,
    pub minutes: f64,
}

impl Sum {
    #[inline]
    pub fn of(length_mm: f64, extrusion: f64, feed_mm_min: f64) -> Self {
        let (fed_mm, minutes) = match feed_mm_min > 0.0 {
            true => (length_mm, length_mm / feed_mm_min),
            false => (0.0, 0.0),
        };
        Self {
            length_mm,
            extrusion,
            fed_mm,
            minutes,
        }
    }

    #[inline]
    pub fn add(&mut self, other: &Self, times: f64) {
        self.length_mm += other.length_mm * times;
        self.extrusion += other.extrusion * times;
        self.fed_mm += other.fed_mm * times;
        self.minutes += other.minutes * times;
    }

    pub fn mean_feed_mm_min(&self) -> Option<f64> {
        (self.fed_mm > 1e-6).then(|| self.fed_mm / self.minutes)
    }
}

impl Totals {
    pub fn of(&mut self, feature: Feature) -> &mut Total {
        self.features.entry(feature).or_default()
    }

    /// Of all but travel.
    pub fn beads(&self) -> Total {
        let mut all = Total::default();
        let beads = self.features.iter().filter(|it| *it.0 != Feature::Travel);
        beads.for_each(|(_, total)| all.merge(total));
        all
    }

    pub fn merge(&mut self, later: &Self) {
        for (feature, total) in &later.features {
            self.of(*feature).merge(total);
        }
        self.retractions = [0, 1].map(|side| self.retractions[side] + later.retractions[side]);
        self.relabelled_mm += later.relabelled_mm;
    }
}

impl Total {
    fn merge(&mut self, other: &Self) {
        (0..2).for_each(|side| self.sums[side].add(&other.sums[side], 1.0));
        self.deviation_mm = self.deviation_mm.max(other.deviation_mm);
    }
}
