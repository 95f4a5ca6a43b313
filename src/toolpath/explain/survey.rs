//! Reads two jobs side by side, a few layers at a time, and adds up how they differ.

use std::collections::VecDeque;

use super::align::LayerPair;
use super::differences::{Aspect, Differences, Mark};
use super::heights::{rise_mm, runs_of};
use super::layer;
use super::trace::tracer::{Tracer, Until};
use super::trace::{Position, Trace};
use crate::base::parallel;
use crate::base::problem::Result;
use crate::toolpath::compare::mismatch::Mismatch;
use crate::toolpath::compare::rules::Rules;
use crate::toolpath::compare::shape::Ledger;
use crate::toolpath::job::{Job, steps_of};
use crate::toolpath::profile::Profile;

/// About so many moves of each job are read before they are compared.
const BATCH: usize = 200_000;
/// What an empty trace counts for in that.
const OVERHEAD: usize = 50;

#[derive(Default)]
pub struct Survey {
    pub whole: Differences,
    /// Of the layers that differ, with their places in the list of pairs. Start and end code has none.
    pub marks: Vec<(Option<usize>, Mark)>,
    /// Each thing that the ledgers of `beads` and `shape` differ in, with its layer.
    pub in_ledgers: Vec<(Aspect, u32)>,
    /// A layer was too long to be held whole.
    pub was_cut: bool,
}

/// The start code, a pair of layers, or the end code.
struct Stage {
    place: Option<usize>,
    /// `None` for a job that lacks it. With how many moves to expect.
    until: [Option<(Until, usize)>; 2],
    /// How much higher the second job is: in the layer before, and in this.
    rises_mm: [f64; 2],
    position: Position,
}

struct Reader {
    side: usize,
    tracer: Tracer,
    next: usize,
    /// With their stages.
    traces: VecDeque<(usize, Trace)>,
    was_cut: bool,
}

impl Survey {
    pub fn of(
        jobs: [&Job; 2],
        profiles: [&Profile; 2],
        pairs: &[LayerPair],
        rules: &Rules,
    ) -> Result<Self> {
        let stages = stages(profiles, pairs, rules);
        let is_cutting = !profiles.iter().any(|profile| profile.deposits());
        let [before, after] = steps_of(jobs)?;
        let [mut before, mut after] = [(0, before), (1, after)].map(|(side, steps)| Reader {
            side,
            tracer: Tracer::new(steps, rules, is_cutting),
            next: 0,
            traces: VecDeque::new(),
            was_cut: false,
        });
        let mut survey = Self::default();
        loop {
            let read = parallel::both(|| before.read(&stages), || after.read(&stages));
            read.0.and(read.1)?;
            let batch = Vec::from_iter(std::iter::from_fn(|| {
                next_pair([&mut before, &mut after], stages.len())
            }));
            if batch.is_empty() {
                break;
            }
            let mut found = Vec::from_iter(batch.iter().map(|_| None));
            parallel::fill(&mut found, 1, |index| {
                let (stage, [before, after]) = &batch[index];
                Some(layer::compare(
                    [before, after],
                    stages[*stage].position,
                    rules,
                ))
            });
            for ((stage, _), found) in batch.iter().zip(found.into_iter().flatten()) {
                survey.add(stages[*stage].place, found, rules);
            }
        }
        for found in survey.whole.beyond_the_other_job(rules) {
            survey.add(None, found, rules);
        }
        survey.was_cut = before.was_cut || after.was_cut;
        survey.whole.commands.settle();
        survey.whole.close(rules.rate_tolerances());
        if let (Some(a), Some(b)) = (before.tracer.into_ledger(), after.tracer.into_ledger()) {
            // They go by the count of layers, so after a lone one they are out of step.
            let is_in_step = !stages.iter().any(|stage| stage.position.is_lone);
            Ledger::mismatches([&a, &b], rules, |mismatch: Mismatch| {
                if is_in_step
                    || mismatch.places[1].layer == 0
                    || Aspect::of(&mismatch) != Aspect::Commands
                {
                    survey
                        .in_ledgers
                        .push((Aspect::of(&mismatch), mismatch.places[1].layer));
                    survey.whole.add(mismatch);
                }
            })?;
        }
        Ok(survey)
    }

    fn add(&mut self, place: Option<usize>, found: Differences, rules: &Rules) {
        let marks = found.marks(rules.mode).into_iter();
        self.marks.extend(marks.map(|mark| (place, mark)));
        self.whole.merge(found);
    }
}

fn stages(profiles: [&Profile; 2], pairs: &[LayerPair], rules: &Rules) -> Vec<Stage> {
    let code = |until| Stage {
        place: None,
        until: [Some((until, 0)); 2],
        rises_mm: [0.0; 2],
        position: Position::default(),
    };
    let layers = pairs.iter().enumerate().map(|(place, pair)| {
        let runs = runs_of(profiles, pair);
        Stage {
            place: Some(place),
            until: [0, 1].map(|side| Some((Until::LastBeadOf(pair[side]?), runs[side]?.points))),
            rises_mm: [0.0, rise_mm(runs, rules.reach_mm()).unwrap_or(0.0)],
            position: Position {
                is_lone: pair.contains(&None) && runs.iter().flatten().all(|run| run.number > 0),
                ..Position::default()
            },
        }
    });
    let mut stages: Vec<_> = [code(Until::FirstBead)]
        .into_iter()
        .chain(layers)
        .chain([code(Until::End)])
        .collect();
    let (mut pairs_before, mut was_alone, mut last_mm) = (0, false, 0.0);
    let has_lone_layers = stages.iter().any(|stage| stage.position.is_lone);
    for stage in &mut stages {
        stage.position.has_lone_layers = has_lone_layers;
        let is_alone = stage.until.contains(&None);
        if stage.place.is_some() && !is_alone {
            stage.rises_mm[0] = std::mem::replace(&mut last_mm, stage.rises_mm[1]);
        }
        stage.position.pairs_before = pairs_before;
        stage.position.is_by_lone_run = is_alone || was_alone;
        (pairs_before, was_alone) = (pairs_before + usize::from(!is_alone), is_alone);
    }
    stages
}

impl Reader {
    fn read(&mut self, stages: &[Stage]) -> Result<()> {
        let size = |trace: &Trace| trace.len() + trace.commands.len() + OVERHEAD;
        let mut held: usize = self.traces.iter().map(|it| size(&it.1)).sum();
        while let Some(stage) = stages.get(self.next).filter(|_| held < BATCH) {
            let Some((until, expected)) = stage.until[self.side] else {
                self.next += 1;
                continue;
            };
            let (mut trace, is_whole) = self.tracer.next(until, expected)?;
            if self.side == 0 && stage.rises_mm != [0.0; 2] {
                trace.lift(stage.rises_mm);
            }
            held += size(&trace);
            self.traces.push_back((self.next, trace));
            self.next += usize::from(is_whole);
            self.was_cut |= !is_whole;
        }
        Ok(())
    }

    /// The stage of its next trace. `None` if that has yet to be read.
    fn due(&self, end: usize) -> Option<usize> {
        let front = self.traces.front().map(|it| it.0);
        front.or((self.next == end).then_some(end))
    }
}

/// The traces of the earliest stage. A job that has no more of it gets an empty one.
fn next_pair(mut readers: [&mut Reader; 2], end: usize) -> Option<(usize, [Trace; 2])> {
    let stage = readers[0].due(end)?.min(readers[1].due(end)?);
    let traces = readers
        .each_mut()
        .map(|reader| Some(reader.traces.pop_front_if(|it| it.0 == stage)?.1));
    let emptied = |side: usize, trace: &Trace| {
        readers[side]
            .traces
            .front()
            .map_or(trace, |it| &it.1)
            .emptied()
    };
    let traces = match traces {
        [Some(before), Some(after)] => [before, after],
        [Some(before), None] => {
            let after = emptied(1, &before);
            [before, after]
        }
        [None, after] => [emptied(0, after.as_ref()?), after?],
    };
    Some((stage, traces))
}
