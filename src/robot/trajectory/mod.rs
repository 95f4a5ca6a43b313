//! Joint values in time, and how the joints move from each point to the next.

mod bezier;
mod distance;
mod fit;
mod rates;
mod rounding;
#[cfg(test)]
mod tests;

use std::ops::Range;

use self::bezier::Bezier;
pub use self::distance::Apart;
pub use self::fit::Misfit;
pub use self::rates::{Evidence, Peak, RINGING};
use super::kinematics::{Configurations, Drive};

/// Points that are no further apart are taken for samples of a smooth motion, in seconds.
pub const SAMPLED_BELOW_S: f64 = 0.05;

/// As the joint trajectory controller of ROS does it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Interpolation {
    Straight,
    /// Through the velocities too.
    Cubic,
    /// And through the accelerations.
    Quintic,
}

/// Step `n` leads from point `n` to the next. A step that takes no time is straight.
#[derive(Debug, Clone)]
pub struct Trajectory {
    /// In seconds, for each point.
    pub times: Vec<f64>,
    pub positions: Configurations,
    pub velocities: Option<Configurations>,
    pub accelerations: Option<Configurations>,
    /// Never more than [`Self::implied`].
    pub interpolation: Interpolation,
    pub sampled_below: f64,
}

impl Trajectory {
    pub fn straight(times: Vec<f64>, positions: Configurations) -> Self {
        Self {
            times,
            positions,
            velocities: None,
            accelerations: None,
            interpolation: Interpolation::Straight,
            sampled_below: SAMPLED_BELOW_S,
        }
    }

    /// From one configuration to another, in one second.
    pub fn line(from: &[f64], to: &[f64]) -> Self {
        let (values, joints) = ([from, to].concat(), from.len());
        Self::straight(vec![0.0, 1.0], Configurations { values, joints })
    }

    /// By what the points state.
    pub fn implied(&self) -> Interpolation {
        match (&self.velocities, &self.accelerations) {
            (None, _) => Interpolation::Straight,
            (Some(_), None) => Interpolation::Cubic,
            (Some(_), Some(_)) => Interpolation::Quintic,
        }
    }

    /// With a joint for each of `drives`, which are functions of these joints.
    pub fn driving(&self, drives: &[Drive]) -> Self {
        let mapped = |rows: &Configurations, is_position: bool| {
            let row = |row| {
                drives.iter().map(move |it| {
                    if is_position {
                        it.value(row)
                    } else {
                        it.rate(row)
                    }
                })
            };
            Configurations {
                values: rows.rows().flat_map(row).collect(),
                joints: drives.len(),
            }
        };
        Self {
            times: self.times.clone(),
            positions: mapped(&self.positions, true),
            velocities: self.velocities.as_ref().map(|it| mapped(it, false)),
            accelerations: self.accelerations.as_ref().map(|it| mapped(it, false)),
            ..*self
        }
    }

    pub fn points(&self) -> usize {
        self.times.len()
    }

    pub fn steps(&self) -> Range<usize> {
        0..self.points().saturating_sub(1)
    }

    pub fn duration(&self, step: usize) -> f64 {
        self.times[step + 1] - self.times[step]
    }

    /// In seconds, `share` of the way through `step`.
    pub fn time(&self, step: usize, share: f64) -> f64 {
        self.times[step] + self.duration(step) * share
    }

    /// Whether the step is so short that it only samples a motion, and does not shape it.
    pub fn is_sampled(&self, step: usize) -> bool {
        self.duration(step) <= self.sampled_below * (1.0 + 1e-6)
    }

    /// The runs of steps whose ends are known.
    pub fn known_runs(&self) -> Vec<Range<usize>> {
        self.runs(|_| true)
    }

    /// Those that also take time.
    pub fn timed_runs(&self) -> Vec<Range<usize>> {
        self.runs(|step| self.duration(step) > 0.0)
    }

    fn runs(&self, admits: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
        let is_known = |point| !self.positions.row(point).iter().any(|it| it.is_nan());
        let mut runs: Vec<Range<usize>> = Vec::new();
        for step in self
            .steps()
            .filter(|&it| is_known(it) && is_known(it + 1) && admits(it))
        {
            match runs.last_mut() {
                Some(run) if run.end == step => run.end += 1,
                _ => runs.push(step..step + 1),
            }
        }
        runs
    }

    /// The joint's position, as a function of the share of the step.
    fn curve(&self, step: usize, joint: usize) -> Bezier {
        let (time, [from, to]) = (
            self.duration(step),
            [step, step + 1].map(|it| self.positions.row(it)[joint]),
        );
        let stated = |rates: &Option<Configurations>, needs: Interpolation| {
            let rates = rates
                .as_ref()
                .filter(|_| self.interpolation >= needs && time > 0.0)?;
            Some([step, step + 1].map(|it| rates.row(it)[joint]))
        };
        let velocities = stated(&self.velocities, Interpolation::Cubic);
        match (
            velocities,
            stated(&self.accelerations, Interpolation::Quintic),
        ) {
            (None, _) => Bezier::new(&[from, to]),
            (Some(v), None) => {
                Bezier::new(&[from, from + v[0] * time / 3.0, to - v[1] * time / 3.0, to])
            }
            (Some(v), Some(a)) => {
                let (v, a) = (
                    v.map(|it| it * time / 5.0),
                    a.map(|it| it * time * time / 20.0),
                );
                Bezier::new(&[
                    from,
                    from + v[0],
                    from + 2.0 * v[0] + a[0],
                    to - 2.0 * v[1] + a[1],
                    to - v[1],
                    to,
                ])
            }
        }
    }

    pub fn at(&self, step: usize, share: f64) -> Vec<f64> {
        (0..self.positions.joints)
            .map(|joint| self.position(step, joint, share))
            .collect()
    }

    pub fn position(&self, step: usize, joint: usize, share: f64) -> f64 {
        self.curve(step, joint).at(share)
    }

    pub fn velocities_at(&self, step: usize, share: f64) -> Vec<f64> {
        let velocity = |joint| self.curve(step, joint).derivative().at(share) / self.duration(step);
        (0..self.positions.joints).map(velocity).collect()
    }

    /// The lowest and the highest position in the step, each with the share at which it is reached.
    pub fn extremes(&self, step: usize, joint: usize) -> [(f64, f64); 2] {
        self.curve(step, joint).extremes()
    }

    /// For each joint, a bound on how far it leaves the straight line that joins the ends of
    /// `steps`, each of which counts as equally long. Of a single step, `span` is the part meant.
    pub fn detours(&self, steps: Range<usize>, span: [f64; 2]) -> Vec<f64> {
        let detour = |joint: usize| {
            let part = |step| self.curve(step, joint).part(span);
            let (from, to) = (part(steps.start).at(0.0), part(steps.end - 1).at(1.0));
            let mut furthest: f64 = 0.0;
            for step in steps.clone() {
                let curve = part(step);
                let degree = (curve.points().len() - 1) as f64;
                for (index, point) in curve.points().iter().enumerate() {
                    let share =
                        ((step - steps.start) as f64 + index as f64 / degree) / steps.len() as f64;
                    furthest = furthest.max((point - from - (to - from) * share).abs());
                }
            }
            furthest
        };
        match self.interpolation == Interpolation::Straight && steps.len() == 1 {
            true => vec![0.0; self.positions.joints],
            false => (0..self.positions.joints).map(detour).collect(),
        }
    }
}
