//! All that is measured about two jobs that are known to differ.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::align::{LayerPair, align};
use super::differences::{Aspect, Differences};
use super::heights::{self, Heights, runs_of};
use super::survey::Survey;
use crate::base::problem::Result;
use crate::toolpath::compare::rules::Rules;
use crate::toolpath::job::{Job, for_both};
use crate::toolpath::profile::{LayerProfile, Profile};

pub struct Divergence<'a> {
    pub jobs: [&'a Job; 2],
    pub rules: &'a Rules,
    pub profiles: [Arc<Profile>; 2],
    pub pairs: Vec<LayerPair>,
    pub heights: Heights,
    pub survey: Survey,
}

impl<'a> Divergence<'a> {
    pub fn gather(jobs: [&'a Job; 2], rules: &'a Rules) -> Result<Self> {
        let profiles = for_both(|side| jobs[side].profile())?;
        let both = [&*profiles[0], &*profiles[1]];
        let pairs = align(both, rules.reach_mm());
        Ok(Self {
            jobs,
            rules,
            heights: Heights::of(both, &pairs, rules.reach_mm()),
            survey: Survey::of(jobs, both, &pairs, rules)?,
            pairs,
            profiles,
        })
    }

    pub fn whole(&self) -> &Differences {
        &self.survey.whole
    }

    pub fn runs(&self, place: usize) -> [Option<&LayerProfile>; 2] {
        runs_of([&self.profiles[0], &self.profiles[1]], &self.pairs[place])
    }

    /// Those that differ, and for each whether the comparison counts that.
    pub fn aspects(&self) -> Vec<(Aspect, bool)> {
        let (whole, mode) = (self.whole(), self.rules.mode);
        let marks = whole
            .marks(mode)
            .into_iter()
            .map(|mark| (mark.aspect, mark.counts));
        let mismatches = whole.mismatches.iter().map(|it| (Aspect::of(it), true));
        let mut found: Vec<_> = marks.chain(mismatches).collect();
        found.extend((!self.heights.is_empty()).then_some((Aspect::Layers, true)));
        found
            .extend((whole.commands.count() > 0).then_some((Aspect::Commands, mode.keeps_order())));
        let is_found = |aspect: &Aspect| found.iter().any(|it| it.0 == *aspect);
        let aspects = Aspect::ALL.into_iter().filter(is_found);
        aspects
            .map(|aspect| (aspect, found.contains(&(aspect, true))))
            .collect()
    }

    /// Those in which an aspect differs, by their numbers in the second job where it has them.
    pub fn layers(&self, aspect: Aspect) -> BTreeSet<u32> {
        let (whole, heights) = (self.whole(), &self.heights);
        let own = whole.marks(self.rules.mode);
        let marks = self
            .survey
            .marks
            .iter()
            .map(|it| &it.1)
            .chain(&own)
            .filter(|it| it.aspect == aspect);
        let mut layers: BTreeSet<u32> = marks.map(|mark| mark.site.places[1].layer).collect();
        let mismatches = whole
            .mismatches
            .iter()
            .filter(|it| Aspect::of(it) == aspect);
        layers.extend(mismatches.map(|it| it.places[1].layer));
        let in_ledgers = self.survey.in_ledgers.iter().filter(|it| it.0 == aspect);
        layers.extend(in_ledgers.map(|it| it.1));
        match aspect {
            Aspect::Commands => layers.extend(&whole.commands.layers),
            Aspect::Layers => {
                layers.extend(heights.alone.iter().flatten());
                layers.extend(heights.risen.iter().map(|it| it.0));
            }
            _ => {}
        }
        layers
    }

    /// How many stretches differ; where order does not count, how many layers and spots.
    pub fn count(&self) -> usize {
        let (whole, heights) = (self.whole(), &self.heights);
        let found = match self.rules.mode.keeps_order() {
            true => whole.stretches + whole.commands.count(),
            false => {
                let marks = self.survey.marks.iter().filter(|it| it.1.counts);
                let places: BTreeSet<_> = marks.map(|it| it.0).collect();
                places.len() + self.survey.in_ledgers.len()
            }
        };
        (found + heights.blocks.max(heights.risen.len().min(1))).max(1)
    }

    /// How far the beads are apart at worst, or else the travel. `None` if they are not.
    pub fn deviation_mm(&self) -> Option<f64> {
        let rise_mm = |place: Option<usize>| {
            let runs = self.runs(place?);
            heights::rise_mm(runs, self.rules.reach_mm())
        };
        let worst = |aspect| {
            let marks = self
                .survey
                .marks
                .iter()
                .filter(|it| it.1.aspect == aspect && it.1.counts);
            let marks = marks.filter_map(|(place, mark)| {
                Some(mark.distance_mm()?.hypot(rise_mm(*place).unwrap_or(0.0)))
            });
            let mismatches = self
                .whole()
                .mismatches
                .iter()
                .filter(|it| Aspect::of(it) == aspect);
            marks
                .chain(mismatches.filter_map(|it| it.cause.distance_mm()))
                .reduce(f64::max)
        };
        let beads = worst(Aspect::Geometry)
            .into_iter()
            .chain(self.heights.worst.size());
        let others = [Aspect::Travel, Aspect::Order, Aspect::Moves]
            .into_iter()
            .find_map(worst);
        beads.reduce(f64::max).or(others)
    }
}
