//! Checks of where the tool is and which way it points.

use nalgebra::{UnitQuaternion, Vector3};

use super::targets::Targets;
use super::workcell::Workcell;
use crate::base::parallel;
use crate::base::problem::Result;
use crate::base::text::number;
use crate::findings::Check;
use crate::findings::robot::{diagnosis, point_mm, triple};
use crate::findings::series::nothing_measured;
use crate::findings::waypoints::WaypointChecks;
use crate::robot::diagnosis::Mismatch;
use crate::robot::kinematics::{
    Configurations, Pose, Tolerance, angle_between, angle_between_vectors,
};
use crate::robot::series::Series;

/// A few milliseconds of work, beside which starting a thread is cheap.
const MIN_POSES_FOR_A_THREAD: usize = 20_000;
/// How near to level, up or down a direction must be to be called so.
const ROUGHLY_DEG: f64 = 2.0;

/// Where a solver's joints put the tool, beside where it should be.
pub struct ToolPoses<'a> {
    cell: &'a Workcell,
    configurations: &'a Configurations,
    targets: &'a Targets,
    /// In the plate's frame, for each configuration; NaN for one that is not known.
    poses: Vec<Pose>,
}

impl<'a> ToolPoses<'a> {
    pub fn new(
        cell: &'a Workcell,
        configurations: &'a Configurations,
        targets: &'a Targets,
    ) -> Self {
        let mut poses = vec![Pose::identity(); configurations.len()];
        parallel::fill(&mut poses, MIN_POSES_FOR_A_THREAD, |row| {
            cell.chain.pose(configurations.row(row))
        });
        Self {
            cell,
            configurations,
            targets,
            poses,
        }
    }

    /// How many rows have both a target and joints.
    pub fn paired(&self) -> usize {
        self.poses.len().min(self.targets.points.len())
    }

    pub fn whereabouts(&self, row: usize) -> Option<String> {
        let tool = Some(&self.poses[row]).filter(|_| self.configurations.is_known(row));
        let tool = tool.map(|it| format!("the tool is at {}", point_mm(&it.translation.vector)));
        let target = self.targets.points.get(row);
        let target = target.map(|it| format!("the target is at {}", point_mm(&it.coords)));
        let known: Vec<_> = tool.into_iter().chain(target).collect();
        (!known.is_empty())
            .then(|| format!("There, in the plate's frame, {}.", known.join(" and ")))
    }

    /// How far the tool can move, near `row`, while every joint stays within the tolerance.
    fn noise_mm(&self, row: usize, tolerance: Tolerance) -> f64 {
        let (chain, mut columns) = (&self.cell.chain, Vec::new());
        chain.jacobian(self.configurations.row(row), &mut columns);
        let joints = chain.joints().iter().zip(columns);
        joints
            .map(|(joint, column)| tolerance.of(joint.variable.kind) * column.xyz().norm())
            .sum()
    }

    pub fn position(&self, limit_mm: f64, checks: &mut WaypointChecks) -> Result<()> {
        let points = &self.targets.points;
        let errors = Series::of(self.paired(), |row| {
            (self.poses[row].translation.vector - points[row].coords).norm()
        });
        let worst = errors
            .at_most(limit_mm)
            .ok_or_else(|| nothing_measured("position", "a waypoint"))?;
        let mut lines = vec![format!(
            "The tool is {} mm from its target",
            number(worst.value)
        )];
        if worst.failing > 0 {
            let mismatch = Mismatch {
                chain: &self.cell.chain,
                configurations: self.configurations,
                poses: &self.poses,
                points,
                base_from_frame: self.cell.base_from_plate,
                tool_mm: self.cell.robot.tool_offset_mm(),
                worst: &worst,
                limit_mm,
            };
            lines.extend(diagnosis(&mismatch, "the targets"));
        }
        let check = Check::at_most("position", worst.value, limit_mm, "mm");
        let noise = self.noise_mm(worst.row, checks.tolerance);
        checks.report(check, &worst, noise, lines);
        checks.chart(&errors, "position error", "mm", limit_mm);
        Ok(())
    }

    pub fn tool_axis(&self, limit_rad: f64, checks: &mut WaypointChecks) -> Result<()> {
        let axis = |row: usize| self.poses[row] * Vector3::z();
        let errors = Series::of(self.paired(), |row| {
            angle_between_vectors(&axis(row), &-self.targets.normal(row)).to_degrees()
        });
        let limit = limit_rad.to_degrees();
        let worst = errors
            .at_most(limit)
            .ok_or_else(|| nothing_measured("tool_axis", "a waypoint"))?;
        let (found, wanted) = (axis(worst.row), -self.targets.normal(worst.row));
        let mut lines = vec![
            format!(
                "The tool's +Z is {} deg from its direction",
                number(worst.value)
            ),
            format!(
                "It points along {}, and should along {}.",
                triple(&found, 3),
                triple(&wanted, 3)
            ),
        ];
        let tilt = |base| angle_between_vectors(&(base * found), &Vector3::z()).to_degrees();
        let tilt = self
            .cell
            .base_from_plate
            .map(tilt)
            .filter(|_| worst.value > 2.0 * ROUGHLY_DEG);
        for (angle, text) in [
            (0.0, "The tool points straight up."),
            (90.0, "The tool is horizontal."),
        ] {
            lines.extend(
                tilt.filter(|tilt| (tilt - angle).abs() < ROUGHLY_DEG)
                    .map(|_| text.to_owned()),
            );
        }
        checks.report(
            Check::at_most("tool_axis", worst.value, limit, "deg"),
            &worst,
            checks.noise_deg(),
            lines,
        );
        checks.chart(&errors, "tool axis error", "deg", limit);
        Ok(())
    }

    pub fn orientation(
        &self,
        limit_rad: f64,
        fixed: Option<UnitQuaternion<f64>>,
        checks: &mut WaypointChecks,
    ) -> Result<()> {
        let errors = Series::of(self.paired(), |row| {
            let wanted = fixed.as_ref().or(self.targets.rotations.get(row));
            wanted.map_or(f64::NAN, |it| {
                angle_between(it, &self.poses[row].rotation).to_degrees()
            })
        });
        let limit = limit_rad.to_degrees();
        let needs = "targets with `qw`, `qx`, `qy` and `qz`, or one orientation, as in `{within: 1 deg, rpy: [180 deg, 0, 0]}`";
        let worst = errors
            .at_most(limit)
            .ok_or_else(|| nothing_measured("orientation", needs))?;
        let lines = vec![format!(
            "The tool is turned {} deg from its orientation",
            number(worst.value)
        )];
        checks.report(
            Check::at_most("orientation", worst.value, limit, "deg"),
            &worst,
            checks.noise_deg(),
            lines,
        );
        checks.chart(&errors, "orientation error", "deg", limit);
        Ok(())
    }

    /// The line joins the tool's own positions, so that a position error does not count twice.
    pub fn midpoint(&self, limit_mm: f64, checks: &mut WaypointChecks) -> Result<()> {
        let (all, mut half_way) = (self.configurations, Vec::new());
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
            let tool = self.cell.chain.pose(&half_way).translation.vector - start;
            let along = tool.dot(&line) / line.norm_squared().max(f64::MIN_POSITIVE);
            (tool - line * along.clamp(0.0, 1.0)).norm()
        });
        let worst = errors
            .at_most(limit_mm)
            .ok_or_else(|| nothing_measured("midpoint", "two waypoints in a row"))?;
        let mut lines = vec![format!(
            "The tool leaves the straight line by {} mm half way to its target",
            number(worst.value)
        )];
        lines.extend(checks.jump_into(worst.row));
        let check = Check::at_most("midpoint", worst.value, limit_mm, "mm");
        // Both the tool and the line may move.
        let noise = 2.0 * self.noise_mm(worst.row, checks.tolerance);
        checks.report(check, &worst, noise, lines);
        checks.chart(
            &errors,
            "distance from the straight line, half way",
            "mm",
            limit_mm,
        );
        Ok(())
    }
}
