//! The least gap between bodies over a trajectory, proved by bounding it on ever shorter spans.

#[cfg(test)]
mod tests;

use std::ops::Range;
use std::rc::Rc;

use super::capsule::Capsule;
use super::pair::Pair;
use super::speed::{self, Mover};
use crate::base::bisect::{self, Goal, Least, Objective, Proof};
use crate::robot::kinematics::{JointKind, Pose, Tree};
use crate::robot::trajectory::Trajectory;

/// A long trajectory is first looked at in this many places, to learn what is near.
const GLANCES: usize = 64;

pub struct Swept {
    /// Its `function` is an index into the pairs, and its `time` counts steps.
    pub least: Least,
    /// The steps in which the limit is not proved.
    pub failing: Vec<usize>,
}

/// `trajectory` has every variable of `tree`. The least gap is found to within `precision`, and on
/// which side of `limit` it is. `None` if there are no pairs, or no steps that are known.
pub fn least_clearance(
    tree: &Tree,
    pairs: &[Pair],
    trajectory: &Trajectory,
    limit: f64,
    precision: f64,
) -> Option<Swept> {
    let watched = |pair: &Pair| {
        let pair = pair.larger_first();
        let way = tree.way(pair.links[1], pair.links[0]).map(|(link, _)| link);
        Watched {
            reach: pair.reach(),
            way: way.collect(),
            pair,
        }
    };
    let mut sweep = Sweep {
        tree,
        trajectory,
        pairs: pairs.iter().map(watched).collect(),
        limit: pairs
            .iter()
            .map(|it| it.least_allowed(limit))
            .reduce(f64::max)?,
        precision,
        least: Least {
            proof: Proof::Holds,
            floor: f64::INFINITY,
            found: f64::INFINITY,
            function: 0,
            time: 0.0,
        },
        failing: Vec::new(),
    };
    let runs = trajectory.known_runs();
    runs.iter().for_each(|steps| sweep.glance(steps));
    for steps in &runs {
        sweep.prove(steps.clone(), &Vec::from_iter(0..pairs.len()));
    }
    let Sweep {
        mut least, failing, ..
    } = sweep;
    least.floor = least.floor.min(least.found);
    (!runs.is_empty()).then_some(Swept { least, failing })
}

struct Watched {
    pair: Pair,
    reach: Capsule,
    /// The links whose joints lead from the second body back to the first.
    way: Vec<usize>,
}

/// The robot at one time.
struct Stand {
    time: f64,
    configuration: Vec<f64>,
    root_from_link: Vec<Pose>,
}

struct Sweep<'a> {
    tree: &'a Tree,
    trajectory: &'a Trajectory,
    pairs: Vec<Watched>,
    limit: f64,
    precision: f64,
    least: Least,
    failing: Vec<usize>,
}

impl Sweep<'_> {
    /// `share` of the way through `step`.
    fn stand(&self, step: usize, share: f64) -> Stand {
        let (configuration, mut root_from_link) = (self.trajectory.at(step, share), Vec::new());
        self.tree.link_poses(&configuration, &mut root_from_link);
        Stand {
            time: step as f64 + share,
            configuration,
            root_from_link,
        }
    }

    fn glance(&mut self, steps: &Range<usize>) {
        for step in steps.clone().step_by(steps.len().div_ceil(GLANCES)).skip(1) {
            let stand = self.stand(step, 0.0);
            for (index, watched) in self.pairs.iter().enumerate() {
                if let Some(gap) = watched
                    .pair
                    .gap_below(&stand.root_from_link, self.least.found)
                {
                    (self.least.found, self.least.function, self.least.time) =
                        (gap.mm, index, stand.time);
                }
            }
        }
    }

    /// Many steps at once for the pairs that stay far enough apart, and one at a time for the rest.
    fn prove(&mut self, steps: Range<usize>, pairs: &[usize]) {
        if steps.len() == 1 {
            return self.search(steps.start, pairs);
        }
        let ends = [self.stand(steps.start, 0.0), self.stand(steps.end - 1, 1.0)];
        let detours = self.trajectory.detours(steps.clone(), [0.0, 1.0]);
        let enough = self.limit.max(self.least.found - self.precision);
        let mut near = Vec::new();
        for &pair in pairs {
            match self.floor(pair, ends.each_ref(), &detours, enough) {
                floor if floor >= enough => self.least.floor = self.least.floor.min(floor),
                _ => near.push(pair),
            }
        }
        if !near.is_empty() {
            let middle = steps.start.midpoint(steps.end);
            self.prove(steps.start..middle, &near);
            self.prove(middle..steps.end, &near);
        }
    }

    fn search(&mut self, step: usize, pairs: &[usize]) {
        let goal = Goal {
            limit: self.limit,
            precision: self.precision,
            known: self.least.found,
        };
        let mut objective = Step {
            sweep: self,
            step,
            pairs,
            last: None,
        };
        let Some(own) = bisect::least(&mut objective, pairs.len(), goal) else {
            return;
        };
        let least = &mut self.least;
        (least.proof, least.floor) = (least.proof.max(own.proof), least.floor.min(own.floor));
        if own.found < least.found || own.found.is_nan() {
            (least.found, least.function, least.time) =
                (own.found, pairs[own.function], step as f64 + own.time);
        }
        if own.proof != Proof::Holds {
            self.failing.push(step);
        }
        // It fails already, and every further step along the limit would take as long.
        if own.proof == Proof::Undecided {
            self.limit -= self.precision;
        }
    }

    fn floor(&self, pair: usize, ends: [&Stand; 2], detours: &[f64], enough: f64) -> f64 {
        let Watched { pair, reach, way } = &self.pairs[pair];
        let mover = |&link: &usize| {
            let joint = self.tree.links()[link].joint.as_ref()?;
            let [from, to] = ends.map(|it| joint.drive.value(&it.configuration));
            let terms = joint.drive.terms.iter();
            let detour: f64 = terms
                .map(|&(variable, factor)| factor.abs() * detours[variable])
                .sum();
            (from != to || detour != 0.0).then(|| Mover {
                slides: joint.kind == JointKind::Prismatic,
                axis: ends[0].root_from_link[link] * joint.axis.into_inner(),
                travel: to - from,
                detour,
                anchor: ends.map(|it| it.root_from_link[link].translation.vector.into()),
            })
        };
        let reach = ends.map(|it| reach.moved(&it.root_from_link[pair.links[1]]));
        let bounds = speed::bounds(way.iter().filter_map(mover), &reach);
        pair.floor(ends.map(|it| it.root_from_link.as_slice()), bounds, enough)
    }
}

/// Some of the pairs, over one step.
struct Step<'a> {
    sweep: &'a Sweep<'a>,
    step: usize,
    pairs: &'a [usize],
    /// The next pair may be asked for at the same share of the step.
    last: Option<(f64, Rc<Stand>)>,
}

impl Objective for Step<'_> {
    type Sample = Rc<Stand>;

    fn sample(&mut self, pair: usize, share: f64, enough: f64) -> (f64, Rc<Stand>) {
        let known = self.last.take().filter(|it| it.0 == share).map(|it| it.1);
        let stand = known.unwrap_or_else(|| Rc::new(self.sweep.stand(self.step, share)));
        self.last = Some((share, stand.clone()));
        let gap = self.sweep.pairs[self.pairs[pair]]
            .pair
            .gap_below(&stand.root_from_link, enough);
        (gap.map_or(f64::INFINITY, |it| it.mm), stand)
    }

    fn floor(&mut self, pair: usize, span: [f64; 2], ends: [&Rc<Stand>; 2], enough: f64) -> f64 {
        let detours = self
            .sweep
            .trajectory
            .detours(self.step..self.step + 1, span);
        self.sweep
            .floor(self.pairs[pair], ends.map(Rc::as_ref), &detours, enough)
    }
}
