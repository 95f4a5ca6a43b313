//! Checks of where the tool is and which way it points.

use nalgebra::{UnitQuaternion, Vector3};

use super::checks::Audit;
use crate::base::problem::Result;
use crate::base::text::{fixed, number};
use crate::findings::Check;
use crate::findings::arm::diagnosis::Evidence;
use crate::findings::arm::series::Series;
use crate::robot::kinematics::{angle_between, angle_between_vectors};

/// How near to level, up or down a direction must be to be called so.
const ROUGHLY_DEG: f64 = 2.0;

impl Audit<'_> {
    pub(super) fn position(&mut self, limit_mm: f64) -> Result<()> {
        let points = &self.subject.targets.points;
        let errors = Series::of(self.paired(), |row| {
            (self.poses[row].translation.vector - points[row].coords).norm()
        });
        let standing = errors.judged(limit_mm, "position", "a waypoint")?;
        let mut lines = vec![format!(
            "The tool is {} mm from its target",
            number(standing.value)
        )];
        if standing.failing > 0 {
            let evidence = Evidence {
                chain: self.chain,
                configurations: &self.solution.configurations,
                poses: &self.poses,
                points,
                noun: "the targets",
                base_from_frame: self.base_from_plate,
                tool_mm: self.tool_mm,
                worst_mm: standing.value,
                limit_mm,
            };
            lines.extend(evidence.diagnosis());
        }
        let check = Check::at_most("position", standing.value, limit_mm, "mm");
        self.report(check, &standing, self.noise_mm(standing.row), lines);
        self.chart(&errors, "position error", "mm", limit_mm);
        Ok(())
    }

    pub(super) fn tool_axis(&mut self, limit: f64) -> Result<()> {
        let axis = |row: usize| self.poses[row] * Vector3::z();
        let errors = Series::of(self.paired(), |row| {
            angle_between_vectors(&axis(row), &-self.targets.normal(row)).to_degrees()
        });
        let limit = limit.to_degrees();
        let standing = errors.judged(limit, "tool_axis", "a waypoint")?;
        let (worst, wanted) = (axis(standing.row), -self.targets.normal(standing.row));
        let mut lines = vec![
            format!(
                "The tool's +Z is {} deg from its direction",
                number(standing.value)
            ),
            format!(
                "It points along {}, and should along {}.",
                direction(&worst),
                direction(&wanted)
            ),
        ];
        let tilt = |base| angle_between_vectors(&(base * worst), &Vector3::z()).to_degrees();
        let tilt = self
            .base_from_plate
            .map(tilt)
            .filter(|_| standing.value > 2.0 * ROUGHLY_DEG);
        for (angle, text) in [
            (0.0, "The tool points straight up."),
            (90.0, "The tool is horizontal."),
        ] {
            lines.extend(
                tilt.filter(|tilt| (tilt - angle).abs() < ROUGHLY_DEG)
                    .map(|_| text.to_owned()),
            );
        }
        self.report(
            Check::at_most("tool_axis", standing.value, limit, "deg"),
            &standing,
            self.noise_deg(),
            lines,
        );
        self.chart(&errors, "tool axis error", "deg", limit);
        Ok(())
    }

    pub(super) fn orientation(
        &mut self,
        limit: f64,
        fixed: Option<UnitQuaternion<f64>>,
    ) -> Result<()> {
        let errors = Series::of(self.paired(), |row| {
            let wanted = fixed.as_ref().or(self.targets.rotations.get(row));
            wanted.map_or(f64::NAN, |it| {
                angle_between(it, &self.poses[row].rotation).to_degrees()
            })
        });
        let limit = limit.to_degrees();
        let needs = "targets with `qw`, `qx`, `qy` and `qz`, or one orientation, as in `{within: 1 deg, rpy: [180 deg, 0, 0]}`";
        let standing = errors.judged(limit, "orientation", needs)?;
        let lines = vec![format!(
            "The tool is turned {} deg from its orientation",
            number(standing.value)
        )];
        self.report(
            Check::at_most("orientation", standing.value, limit, "deg"),
            &standing,
            self.noise_deg(),
            lines,
        );
        self.chart(&errors, "orientation error", "deg", limit);
        Ok(())
    }

    /// The line joins the tool's own positions, so that a position error does not count twice.
    pub(super) fn midpoint(&mut self, limit_mm: f64) -> Result<()> {
        let (all, mut half_way) = (&self.subject.solution.configurations, Vec::new());
        let errors = Series::of(self.poses.len(), |row| {
            let Some(before) = row.checked_sub(1) else {
                return f64::NAN;
            };
            half_way.clear();
            half_way.extend(
                all.row(before)
                    .iter()
                    .zip(all.row(row))
                    .map(|(a, b)| (a + b) / 2.0),
            );
            let start = self.poses[before].translation.vector;
            let line = self.poses[row].translation.vector - start;
            let tool = self.chain.pose(&half_way).translation.vector - start;
            let along = tool.dot(&line) / line.norm_squared().max(f64::MIN_POSITIVE);
            (tool - line * along.clamp(0.0, 1.0)).norm()
        });
        let standing = errors.judged(limit_mm, "midpoint", "two waypoints in a row")?;
        let mut lines = vec![format!(
            "The tool leaves the straight line by {} mm half way to its target",
            number(standing.value)
        )];
        lines.extend(self.jump_into(standing.row));
        let check = Check::at_most("midpoint", standing.value, limit_mm, "mm");
        self.report(check, &standing, 2.0 * self.noise_mm(standing.row), lines);
        self.chart(
            &errors,
            "distance from the straight line, half way",
            "mm",
            limit_mm,
        );
        Ok(())
    }
}

fn direction(vector: &Vector3<f64>) -> String {
    format!(
        "({})",
        [vector.x, vector.y, vector.z]
            .map(|part| fixed(part, 3))
            .join(", ")
    )
}
