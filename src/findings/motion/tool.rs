//! `tool_speed`: how fast the tool goes against the base.

use nalgebra::Vector3;

use super::audit::MotionAudit;
use crate::base::problem::Result;
use crate::base::text::number;
use crate::findings::Check;
use crate::findings::series::nothing_measured;
use crate::robot::kinematics::Robot;
use crate::robot::series::Series;
use crate::robot::trajectory::{Interpolation, RINGING};

/// A step that shapes the motion is looked at in this many parts.
const PARTS: usize = 256;
/// And a step between samples, in this many.
const SAMPLED_PARTS: usize = 4;
/// The mean is taken over this many samples too, where that weighs less.
const STRIDE: usize = 32;
const SLACK: f64 = 1e-6;

impl MotionAudit<'_> {
    pub(super) fn tool_speed(&mut self, limit: f64) -> Result<()> {
        if self.lacks_times("tool_speed") {
            return Ok(());
        }
        let (robot, trajectory) = (self.motion.robot, self.motion.trajectory);
        let Robot {
            tree,
            base,
            tip_from_tool,
            ..
        } = robot;
        let chain = tree.chain(
            *base,
            robot.tip()?,
            *tip_from_tool,
            &Vec::from_iter(0..tree.variables().len()),
        );
        let mut columns = Vec::new();
        let variables = tree.variables().iter().enumerate();
        let rounding =
            Vec::from_iter(variables.map(|(joint, it)| trajectory.rounding(joint, it.kind)));
        // With how far each may be off, for its joints having been printed.
        let places = Vec::from_iter(trajectory.positions.rows().map(|row| {
            let place = chain.jacobian(row, &mut columns).translation.vector;
            (
                place,
                columns
                    .iter()
                    .zip(&rounding)
                    .map(|(column, by)| column.xyz().norm() * by)
                    .sum::<f64>(),
            )
        }));
        // For each point, the speed that is certain, the one that is measured, and its time.
        let mut peaks = vec![(f64::NAN, f64::NAN, 0.0); trajectory.points()];
        for run in trajectory.timed_runs() {
            let of_times = trajectory.rounding_of_times(&run);
            for step in run.clone() {
                let peak = &mut peaks[step + 1];
                let mut offer = |speed: f64, doubt: f64, share: f64| {
                    if peak.0.is_nan() || speed - doubt > peak.0 {
                        *peak = (speed - doubt, speed, trajectory.time(step, share));
                    }
                };
                for first in [step, step.saturating_sub(STRIDE).max(run.start)] {
                    let (time, from, to) = (
                        trajectory.times[step + 1] - trajectory.times[first],
                        places[first],
                        places[step + 1],
                    );
                    let speed = (to.0 - from.0).norm() / time;
                    offer(speed, (from.1 + to.1 + 2.0 * of_times * speed) / time, 1.0);
                }
                let is_sampled = trajectory.is_sampled(step);
                let parts = if is_sampled { SAMPLED_PARTS } else { PARTS };
                let is_straight = trajectory.interpolation == Interpolation::Straight;
                let (time, off) = (
                    trajectory.duration(step),
                    places[step].1 + places[step + 1].1,
                );
                for share in (0..=parts).map(|it| it as f64 / parts as f64) {
                    chain.jacobian(&trajectory.at(step, share), &mut columns);
                    let shares = columns.iter().zip(trajectory.velocities_at(step, share));
                    let speed = shares
                        .map(|(column, rate)| column.xyz() * rate)
                        .sum::<Vector3<f64>>()
                        .norm();
                    let is_stated = !is_straight && share.fract() == 0.0;
                    let doubt = RINGING * speed + (off + 2.0 * of_times * speed) / time;
                    offer(
                        speed,
                        if is_sampled && !is_stated { doubt } else { 0.0 },
                        share,
                    );
                }
            }
        }
        let speeds = Series::of(peaks.len(), |point| peaks[point].0);
        let rows = speeds
            .at_most(limit * (1.0 + SLACK))
            .ok_or_else(|| nothing_measured("tool_speed", "two points in time"))?;
        let (_, speed, time) = peaks[rows.row];
        let check = Check::measured("tool_speed", rows.failing == 0, speed, limit, "mm/s");
        let lines = vec![format!("The tool moves at {} mm/s", number(speed))];
        self.report(
            check,
            &rows,
            self.when(time, rows.row),
            speed / 100.0,
            lines,
        );
        self.chart(
            &speeds,
            |point| trajectory.times[point],
            ["tool speed", "mm/s"],
            vec![limit],
        );
        Ok(())
    }
}
