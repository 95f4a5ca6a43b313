//! `tool_speed`: how fast the tool goes against the base.

use nalgebra::Vector3;

use super::audit::MotionAudit;
use crate::base::problem::Result;
use crate::base::text::number;
use crate::findings::Check;
use crate::findings::series::nothing_measured;
use crate::robot::kinematics::Robot;
use crate::robot::series::Series;
use crate::robot::trajectory::Interpolation;

/// A step that shapes the motion is looked at in this many parts.
const PARTS: usize = 256;
/// How far the way between two points may be off, for their joints having been printed.
const ROUNDING_MM: f64 = 0.004;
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
        let places = Vec::from_iter(
            trajectory
                .positions
                .rows()
                .map(|it| chain.pose(it).translation.vector),
        );
        let mut columns = Vec::new();
        // For each point, the speed that is certain, the one that is measured, and its time.
        let mut peaks = vec![(f64::NAN, f64::NAN, 0.0); trajectory.points()];
        for run in trajectory.timed_runs() {
            for step in run.clone() {
                let peak = &mut peaks[step + 1];
                let mut offer = |speed: f64, doubt: f64, share: f64| {
                    if peak.0.is_nan() || speed - doubt > peak.0 {
                        *peak = (speed - doubt, speed, trajectory.time(step, share));
                    }
                };
                for first in [step, step.saturating_sub(STRIDE).max(run.start)] {
                    let time = trajectory.times[step + 1] - trajectory.times[first];
                    offer(
                        (places[step + 1] - places[first]).norm() / time,
                        ROUNDING_MM / time,
                        1.0,
                    );
                }
                let parts = match (trajectory.is_sampled(step), trajectory.interpolation) {
                    (true, Interpolation::Straight) => continue,
                    (true, _) => 1,
                    (false, _) => PARTS,
                };
                for share in (0..=parts).map(|it| it as f64 / parts as f64) {
                    chain.jacobian(&trajectory.at(step, share), &mut columns);
                    let shares = columns.iter().zip(trajectory.velocities_at(step, share));
                    offer(
                        shares
                            .map(|(column, rate)| column.xyz() * rate)
                            .sum::<Vector3<f64>>()
                            .norm(),
                        0.0,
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
