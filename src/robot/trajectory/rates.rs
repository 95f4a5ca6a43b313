//! The highest speed, acceleration and jerk of a joint, on the way to each point.
//!
//! A straight path has no acceleration but at its corners, and a curve through dense samples rings
//! wherever the sampled motion's jerk switches. There the measure is the least that any motion
//! through the points must have. It can never be more than the generator's own.

use std::ops::Range;

use super::{Interpolation, Trajectory, rounding};
use crate::robot::kinematics::{Configurations, JointKind, Rate};

/// Differences are taken over this many steps too, where rounding weighs less.
const STRIDES: [usize; 4] = [1, 4, 16, 64];

/// The share of a curve's speed that may be ringing, between samples.
pub const RINGING: f64 = 0.05;
/// Or else, the share of its change in speed.
const RINGING_OF_CHANGE: f64 = 0.25;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    /// A point states it.
    Stated,
    /// The motion between two points has it.
    Curve,
    /// No motion through the points has less.
    Points,
}

/// Without its sign.
#[derive(Debug, Clone, Copy)]
pub struct Peak {
    pub value: f64,
    /// How much of that may be rounding.
    pub doubt: f64,
    pub time: f64,
    pub evidence: Evidence,
}

impl Peak {
    pub fn certain(&self) -> f64 {
        self.value - self.doubt
    }
}

impl Trajectory {
    /// For each point; `None` where nothing is known.
    pub fn peaks(&self, joint: usize, kind: JointKind, rate: Rate) -> Vec<Option<Peak>> {
        let mut peaks: Vec<Option<Peak>> = vec![None; self.points()];
        let mut offer = |point: usize, peak: Peak| {
            if peaks[point].is_none_or(|it| peak.certain() > it.certain()) {
                peaks[point] = Some(peak);
            }
        };
        let stated = [
            Some(&self.positions),
            self.velocities.as_ref(),
            self.accelerations.as_ref(),
        ];
        for run in self.timed_runs() {
            let columns = stated.map(|rows| Some(Column::of(self, rows?, joint, kind, &run)));
            for (column, order) in columns.iter().zip((0..=rate.order()).rev()) {
                let Some(column) = column else { continue };
                for stride in STRIDES
                    .into_iter()
                    .take(if order == 0 { 1 } else { usize::MAX })
                {
                    for first in 0..column.values.len().saturating_sub(order * stride) {
                        let point = run.start + first + (order * stride).div_ceil(2);
                        offer(point, column.difference(first, stride, order));
                    }
                }
            }
            if let ([Some(positions), Some(velocities), _], Rate::Acceleration) = (&columns, rate) {
                (0..run.len())
                    .for_each(|it| offer(run.start + it + 1, positions.push(velocities, it)));
            }
            for step in run {
                let is_ringing =
                    self.is_sampled(step) && self.interpolation != Interpolation::Straight;
                if let Some(mut peak) = self.peak_of_curve(step, joint, kind, rate) {
                    match (is_ringing, rate) {
                        (false, _) => {}
                        (true, Rate::Speed) => {
                            let [from, to] =
                                [0.0, 1.0].map(|it| self.curve(step, joint).derivative().at(it));
                            let change = (to - from).abs() / self.duration(step);
                            peak.doubt += (RINGING * peak.value).max(RINGING_OF_CHANGE * change);
                        }
                        (true, _) => continue,
                    }
                    offer(step + 1, peak);
                }
            }
        }
        peaks
    }

    /// How far the joint's positions may be off for having been printed.
    pub fn rounding(&self, joint: usize, kind: JointKind) -> f64 {
        rounding::of_values(
            &Vec::from_iter(self.positions.column(joint).filter(|it| !it.is_nan())),
            kind,
        )
    }

    pub fn rounding_of_times(&self, run: &Range<usize>) -> f64 {
        rounding::of_times(&self.times[run.start..=run.end])
    }

    /// Of the motion in `step` as it is interpolated. `None` for a straight one.
    pub fn peak_of_curve(
        &self,
        step: usize,
        joint: usize,
        kind: JointKind,
        rate: Rate,
    ) -> Option<Peak> {
        let (time, order) = (self.duration(step), rate.order() as i32);
        let curve = (0..order).fold(self.curve(step, joint), |curve, _| curve.derivative());
        let [low, high] = curve.extremes();
        let (value, share) = if -low.0 > high.0 { low } else { high };
        (self.interpolation != Interpolation::Straight && time > 0.0).then(|| Peak {
            value: value.abs() / time.powi(order),
            doubt: 4.0 * rounding::usual(kind) * (4.0 / time).powi(order),
            time: self.time(step, share),
            evidence: Evidence::Curve,
        })
    }
}

/// One joint's positions, velocities or accelerations, over a run of steps.
pub(super) struct Column<'a> {
    pub times: &'a [f64],
    pub values: Vec<f64>,
    /// How far each may be off.
    pub doubts: Vec<f64>,
    /// How far each time may be off.
    pub of_times: f64,
}

impl<'a> Column<'a> {
    pub fn of(
        trajectory: &'a Trajectory,
        rows: &Configurations,
        joint: usize,
        kind: JointKind,
        run: &Range<usize>,
    ) -> Self {
        let times = &trajectory.times[run.start..=run.end];
        let values = Vec::from_iter((run.start..=run.end).map(|row| rows.row(row)[joint]));
        let slope =
            |step: usize| (values[step + 1] - values[step]).abs() / (times[step + 1] - times[step]);
        let (own, of_times) = (
            rounding::of_values(&values, kind),
            rounding::of_times(times),
        );
        // The lesser slope, so that a jump does not excuse itself.
        let doubt = |point: usize| {
            let steps = [point.checked_sub(1), (point < run.len()).then_some(point)];
            let slopes = steps.map(|it| it.map_or(0.0, slope));
            own + of_times * slopes[0].min(slopes[1])
        };
        let doubts = (0..values.len()).map(doubt).collect();
        Self {
            times,
            values,
            doubts,
            of_times,
        }
    }

    /// By the mean value theorem, the derivative of this order has this value somewhere.
    fn difference(&self, first: usize, stride: usize, order: usize) -> Peak {
        let points = || (0..=order).map(|it| first + it * stride);
        let factorial: f64 = (1..=order).map(|it| it as f64).product();
        let (mut value, mut doubt) = (0.0, 0.0);
        for point in points() {
            let others = points().filter(|&it| it != point);
            let weight = factorial
                / others
                    .map(|it| self.times[point] - self.times[it])
                    .product::<f64>();
            value += weight * (self.values[point] - self.values[first]);
            doubt += weight.abs() * self.doubts[point];
        }
        // The last step may be so short that its own length is in doubt.
        let shortest = points()
            .skip(1)
            .map(|it| self.times[it] - self.times[it - stride])
            .fold(f64::INFINITY, f64::min);
        doubt += value.abs() * (2.0 * order as f64 * self.of_times / shortest).min(RINGING);
        Peak {
            value: if order == 0 {
                self.values[first]
            } else {
                value
            }
            .abs(),
            doubt,
            time: points().map(|it| self.times[it]).sum::<f64>() / (order + 1) as f64,
            evidence: if order == 0 {
                Evidence::Stated
            } else {
                Evidence::Points
            },
        }
    }

    /// The least acceleration that joins two positions with their `velocities`: full one way, then
    /// full the other.
    fn push(&self, velocities: &Self, step: usize) -> Peak {
        let ends = |of: &[f64]| [of[step], of[step + 1]];
        let ([start, end], [from, to], [v0, v1]) = (
            ends(self.times),
            ends(&self.values),
            ends(&velocities.values),
        );
        let time = end - start;
        let surplus = 2.0 * ((to - from) / time - v0.midpoint(v1)).abs();
        let sum = |of: &[f64]| of[step] + of[step + 1];
        Peak {
            value: (surplus + surplus.hypot(v1 - v0)) / time,
            doubt: (4.0 * sum(&self.doubts) / time + 3.0 * sum(&velocities.doubts)) / time,
            time: start.midpoint(end),
            evidence: Evidence::Points,
        }
    }
}
