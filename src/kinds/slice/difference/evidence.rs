//! All that is measured about two jobs that are known to differ.

use std::collections::BTreeSet;
use std::mem::discriminant;

use crate::base::problem::{Problem, Result};
use crate::kinds::slice::job::{Job, for_both, steps_of};
use crate::toolpath::align::{LayerPair, align};
use crate::toolpath::mismatch::{Cause, Mismatch, Place};
use crate::toolpath::ordered;
use crate::toolpath::profile::{LayerProfile, Profile};
use crate::toolpath::rules::{Mode, Rules};
use crate::toolpath::survey::{Deviation, Measured, survey};
use crate::toolpath::unmodelled_mismatch;

/// How many mismatches of one kind are shown, and how many in all.
const OF_A_KIND: usize = 3;
const IN_ALL: usize = 6;

pub struct Evidence<'a> {
    pub jobs: [&'a Job; 2],
    pub rules: &'a Rules,
    pub profiles: [Profile; 2],
    pub pairs: Vec<LayerPair>,
    /// One for each of `pairs`.
    measured: Vec<Measured>,
    /// The worst mismatch, and a few of the next.
    pub chief: Mismatch,
    pub others: Vec<Mismatch>,
    pub count: usize,
    /// The layers that differ, by their numbers in the second job where it has them.
    pub layers: BTreeSet<u32>,
}

pub type Surveyed<'a> = (LayerPair, [Option<&'a LayerProfile>; 2], &'a Measured);

impl<'a> Evidence<'a> {
    pub fn gather(jobs: [&'a Job; 2], rules: &'a Rules) -> Result<Self> {
        let profiles = for_both(|side| jobs[side].profile())?;
        let pairs = align(profiles.each_ref(), rules.reach_mm());
        let measured = survey(steps_of(jobs)?, &pairs, rules)?;
        let mut tally = Tally::default();
        let mut add = |mismatch| tally.add(mismatch, &profiles[1]);
        if rules.mode == Mode::Shape {
            lone_layers(&profiles, &pairs)
                .into_iter()
                .for_each(&mut add);
            let mismatches = measured.iter().filter_map(|it| it.mismatch.clone());
            mismatches.for_each(&mut add);
            unmodelled_mismatch(steps_of(jobs)?, rules)?
                .into_iter()
                .for_each(&mut add);
        } else {
            ordered::mismatches(steps_of(jobs)?, rules, add)?;
        }
        let mut shown = tally.kept.into_iter().take(IN_ALL);
        let changed = || Problem::new("a file changed while it was being compared");
        Ok(Self {
            jobs,
            rules,
            profiles,
            pairs,
            measured,
            chief: shown.next().ok_or_else(changed)?,
            others: shown.collect(),
            count: tally.count,
            layers: tally.layers,
        })
    }

    pub fn surveyed(&self) -> impl Iterator<Item = Surveyed<'_>> {
        let pairs = self.pairs.iter().zip(&self.measured);
        pairs.map(|(pair, measured)| {
            let run = |side: usize| Some(&self.profiles[side].runs[pair[side]?]);
            (*pair, [run(0), run(1)], measured)
        })
    }

    /// With its layer.
    pub fn worst_deviation(&self) -> Option<(u32, Deviation)> {
        let surveyed = self.surveyed();
        let all = surveyed.filter_map(|(_, runs, it)| Some((runs[1]?.number, it.worst()?)));
        all.reduce(|a, b| if is_larger(b.1.mm, a.1.mm) { b } else { a })
    }

    pub fn deviation_mm(&self) -> Option<f64> {
        let surveyed = self.worst_deviation().map(|(_, deviation)| deviation.mm);
        match self.chief.cause {
            Cause::Stray { mm, .. } => Some(mm.max(surveyed.unwrap_or(0.0))),
            _ => surveyed.or(Some(distance_mm(&self.chief)).filter(|mm| *mm > 0.0)),
        }
    }
}

/// By more than rounding, so that the first of equals stays first.
pub fn is_larger(a: f64, b: f64) -> bool {
    a > b * 1.001
}

pub fn distance_mm(mismatch: &Mismatch) -> f64 {
    match mismatch.cause {
        Cause::Position { mm }
        | Cause::Moves { mm }
        | Cause::Route { mm }
        | Cause::Stray { mm, .. } => mm,
        _ => 0.0,
    }
}

#[derive(Default)]
struct Tally {
    /// Worst first.
    kept: Vec<Mismatch>,
    count: usize,
    layers: BTreeSet<u32>,
}

impl Tally {
    fn add(&mut self, mismatch: Mismatch, after: &Profile) {
        self.count += 1;
        if let Cause::Layers { side: 0, count } = mismatch.cause {
            self.layers.extend((mismatch.places[0].layer..).take(count));
        } else {
            let (first, last) = (mismatch.places[1].line, mismatch.last_lines[1]);
            let runs = &after.runs[after.runs.partition_point(|run| run.last_line < first)..];
            let runs = runs.iter().take_while(|run| run.first_line <= last);
            self.layers.insert(mismatch.places[1].layer);
            self.layers.extend(runs.map(|run| run.number));
        }
        let size = |mismatch: &Mismatch| match mismatch.cause {
            Cause::Layers { .. } => f64::INFINITY,
            _ => distance_mm(mismatch),
        };
        let kind = discriminant(&mismatch.cause);
        let is_smaller = |kept: &Mismatch| is_larger(size(&mismatch), size(kept));
        let place = self.kept.iter().position(is_smaller);
        self.kept.insert(place.unwrap_or(self.kept.len()), mismatch);
        let mut of_this_kind = 0;
        self.kept.retain(|kept| {
            let is_this_kind = discriminant(&kept.cause) == kind;
            of_this_kind += usize::from(is_this_kind);
            !is_this_kind || of_this_kind <= OF_A_KIND
        });
    }
}

/// One mismatch for each block of layers that only one job has.
fn lone_layers(profiles: &[Profile; 2], pairs: &[LayerPair]) -> Vec<Mismatch> {
    let mut mismatches = Vec::new();
    // Where the job that lacks the block has got to.
    let mut reached = [Place { line: 1, layer: 0 }; 2];
    let sides = |pair: &LayerPair| pair.map(|place| place.is_some());
    for block in pairs.chunk_by(|a, b| sides(a) == sides(b)) {
        let mut places = reached;
        for side in 0..2 {
            let run = |pair: Option<&LayerPair>| Some(&profiles[side].runs[pair?[side]?]);
            if let (Some(first), Some(last)) = (run(block.first()), run(block.last())) {
                (places[side].line, places[side].layer) = (first.first_line, first.number);
                (reached[side].line, reached[side].layer) = (last.last_line, last.number);
            }
        }
        let [in_before, in_after] = sides(&block[0]);
        if in_before != in_after {
            let (side, count) = (usize::from(in_after), block.len());
            mismatches.push(Mismatch {
                cause: Cause::Layers { side, count },
                places,
                last_lines: reached.map(|place| place.line),
            });
        }
    }
    mismatches
}
