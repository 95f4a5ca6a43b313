//! Whether the velocities and accelerations that the points state are those of their positions.

use super::Trajectory;
use super::rates::Column;
use crate::robot::kinematics::{JointKind, Rate};

/// Of the joint's greatest rate.
const SLACK: f64 = 0.02;
/// How many times a rate may differ from the means around it by as much as those differ.
const SWING: f64 = 2.0;
/// What may be a brief event at one point is a misfit if it is so at this many in a row.
const PERSISTENT: usize = 3;

#[derive(Debug, Clone, Copy)]
pub struct Misfit {
    pub point: usize,
    pub rate: Rate,
    pub stated: f64,
    /// Over the step before, and the step after.
    pub means: [f64; 2],
}

impl Misfit {
    /// How far it is outside the means, with its sign.
    pub fn excess(&self) -> f64 {
        let [a, b] = self.means;
        self.stated - self.stated.max(a.min(b)).min(a.max(b))
    }
}

impl Trajectory {
    /// The first and the last point may state anything.
    pub fn misfits(&self, joint: usize, kind: JointKind) -> Vec<Misfit> {
        let mut all = Vec::new();
        for run in self.timed_runs() {
            let column = |rows| Column::of(self, rows, joint, kind, &run);
            let positions = column(&self.positions);
            let [velocities, accelerations] =
                [&self.velocities, &self.accelerations].map(|it| it.as_ref().map(column));
            let mut found = Vec::new();
            if let Some(stated) = &velocities {
                found.push(positions.strays(stated, Rate::Speed, run.start));
            }
            if let Some(stated) = &accelerations {
                let velocities = velocities.unwrap_or_else(|| positions.slopes());
                found.push(velocities.strays(stated, Rate::Acceleration, run.start));
            }
            let is_coarse =
                |it: &Misfit| !self.is_sampled(it.point - 1) || !self.is_sampled(it.point);
            // Between points that are far apart, a joint may stop, and an acceleration switch at any time.
            let is_halt = |it: &Misfit| it.stated == 0.0 && is_coarse(it);
            let may_be_brief = |it: &Misfit| {
                it.rate == Rate::Acceleration || is_coarse(it) && it.stated * it.excess() < 0.0
            };
            for mut strays in found {
                strays.retain(|it| !is_halt(it));
                let goes_on = |a: &Misfit, b: &Misfit| {
                    a.point + 1 == b.point && a.excess() * b.excess() > 0.0
                };
                for stretch in strays.chunk_by(goes_on) {
                    let persists = stretch.len() >= (run.len() - 1).clamp(2, PERSISTENT);
                    all.extend(stretch.iter().filter(|it| persists || !may_be_brief(it)));
                }
            }
        }
        all
    }
}

impl Column<'_> {
    /// The mean rate over each step, and how far that may be off.
    fn means(&self) -> Vec<(f64, f64)> {
        let mean = |step: usize| {
            let time = self.times[step + 1] - self.times[step];
            let doubt = self.doubts[step] + self.doubts[step + 1];
            (
                (self.values[step + 1] - self.values[step]) / time,
                doubt / time,
            )
        };
        (0..self.values.len() - 1).map(mean).collect()
    }

    /// The rate at each point, from the steps on both sides of it.
    fn slopes(&self) -> Self {
        let means = self.means();
        let at = |point: usize| {
            let [a, b] = [point.saturating_sub(1), point.min(means.len() - 1)].map(|it| means[it]);
            (a.0.midpoint(b.0), a.1.max(b.1))
        };
        let (values, doubts) = (0..self.values.len()).map(at).unzip();
        Self {
            values,
            doubts,
            ..*self
        }
    }

    /// The points at which `stated` is far from the rate of these values. The first is `start`.
    fn strays(&self, stated: &Self, rate: Rate, start: usize) -> Vec<Misfit> {
        let means = self.means();
        let greatest = means.iter().map(|it| it.0.abs() - it.1).fold(0.0, f64::max);
        let stray = |point: usize| {
            let [before, after] = [means[point - 1], means[point]];
            let earlier = point.checked_sub(2).map(|it| means[it].0);
            let later = means.get(point + 1).map(|it| it.0);
            // Beyond its ends, a trajectory is at rest or goes on.
            let around = [
                earlier.unwrap_or(0.0),
                before.0,
                after.0,
                later.unwrap_or(0.0),
            ];
            let swing = around
                .array_windows()
                .map(|[a, b]| (b - a).abs())
                .fold(0.0, f64::max);
            let misfit = Misfit {
                point: start + point,
                rate,
                stated: stated.values[point],
                means: [before.0, after.0],
            };
            let slack =
                SWING * swing + SLACK * greatest + before.1.max(after.1) + stated.doubts[point];
            (misfit.excess().abs() > slack).then_some(misfit)
        };
        (1..means.len()).filter_map(stray).collect()
    }
}
