//! `ik`: the solver's joints go through forward kinematics, and must meet the targets.

use nalgebra::{UnitQuaternion, Vector3};

pub use super::joints::speed_limits;
use super::solution::Solution;
use super::targets::Targets;
use crate::base::parallel;
use crate::base::problem::Result;
use crate::base::text::counted;
use crate::findings::arm::series::{Series, Standing};
use crate::findings::arm::wording::point_mm;
use crate::findings::{Check, Draw, Findings};
use crate::robot::kinematics::{Chain, JointKind, Pose};

pub const ROW: &str = "waypoint";

/// One value for joints that turn and one for joints that slide.
#[derive(Debug, Clone, Copy, Default)]
pub struct PerKind<T> {
    pub angle: T,
    pub length: T,
}

impl<T> PerKind<T> {
    pub fn of(self, kind: JointKind) -> T {
        if kind == JointKind::Prismatic {
            self.length
        } else {
            self.angle
        }
    }
}

/// Limits in mm, radians and seconds.
#[derive(Debug, Default)]
pub struct Checks {
    pub position: f64,
    pub tool_axis: Option<f64>,
    /// With the orientation for the whole path, if the targets do not give theirs.
    pub orientation: Option<(f64, Option<UnitQuaternion<f64>>)>,
    pub joint_step: Option<PerKind<Option<f64>>>,
    pub midpoint: Option<f64>,
    /// For each joint.
    pub joint_speed: Option<Vec<Option<f64>>>,
    pub singularity: Option<f64>,
    pub reachable: bool,
}

pub struct Subject<'a> {
    /// Gives the tool in the plate's frame.
    pub chain: &'a Chain,
    /// `None` if the plate moves.
    pub base_from_plate: Option<Pose>,
    pub tool_mm: Vector3<f64>,
    pub targets: &'a Targets,
    pub solution: &'a Solution,
    pub tolerance: PerKind<f64>,
    pub draw: Draw,
}

/// A subject under examination.
pub struct Audit<'a> {
    pub subject: &'a Subject<'a>,
    /// The tool in the plate's frame, for each row of the solution; NaN for one that is not solved.
    pub poses: Vec<Pose>,
    pub findings: Findings,
}

impl<'a> std::ops::Deref for Audit<'a> {
    type Target = Subject<'a>;

    fn deref(&self) -> &Subject<'a> {
        self.subject
    }
}

pub fn examine(subject: &Subject, checks: &Checks) -> Result<Findings> {
    let configurations = &subject.solution.configurations;
    let mut poses = vec![Pose::identity(); configurations.len()];
    parallel::fill(&mut poses, 20_000, |row| {
        subject.chain.pose(configurations.row(row))
    });
    let mut audit = Audit {
        subject,
        poses,
        findings: Findings::default(),
    };
    if (0..audit.paired()).any(|row| subject.solution.is_solved(row)) {
        audit.position(checks.position)?;
        audit.joint_limits();
        audit.count();
        audit.optional(checks)?;
    } else {
        audit.count();
        audit.leave_open("all else: the solver gave no joints for any target");
    }
    audit.reachable(checks.reachable);
    audit.list_unchecked(checks);
    audit.draw_joints();
    Ok(audit.findings)
}

impl Audit<'_> {
    fn optional(&mut self, checks: &Checks) -> Result<()> {
        if let Some(limit) = checks.tool_axis {
            self.tool_axis(limit)?;
        }
        if let Some((limit, fixed)) = checks.orientation {
            self.orientation(limit, fixed)?;
        }
        if let Some(limits) = checks.joint_step {
            self.joint_step(limits)?;
        }
        if let Some(limit) = checks.midpoint {
            self.midpoint(limit)?;
        }
        if let Some(limits) = &checks.joint_speed {
            self.joint_speed(limits)?;
        }
        checks
            .singularity
            .map_or(Ok(()), |limit| self.singularity(limit))
    }

    /// How many rows have both a target and joints.
    pub fn paired(&self) -> usize {
        self.poses.len().min(self.targets.points.len())
    }

    pub fn leave_open(&mut self, what: impl Into<String>) {
        self.findings.not_verified.push(what.into());
    }

    pub fn place(&self, row: usize) -> String {
        match self.targets.lines.get(row) {
            Some(line) => format!("{ROW} {}, line {line}", row + 1),
            None => format!("{ROW} {}", row + 1),
        }
    }

    /// Completes `check` with the worst waypoint and how many fail. `lines` start with what is worst.
    pub fn report(
        &mut self,
        check: Check,
        standing: &Standing,
        noise: f64,
        mut lines: Vec<String>,
    ) {
        let (row, place) = (standing.row, self.place(standing.row));
        if let Some(first) = lines.first_mut() {
            *first = format!("{first} at {place}; this fails at {}.", standing.share(ROW));
        }
        let tool = self.solution.is_solved(row).then(|| {
            format!(
                "the tool is at {}",
                point_mm(&self.poses[row].translation.vector)
            )
        });
        let target = self
            .targets
            .points
            .get(row)
            .map(|it| format!("the target is at {}", point_mm(&it.coords)));
        let positions: Vec<_> = tool.into_iter().chain(target).collect();
        if !positions.is_empty() {
            lines.insert(
                lines.len().min(1),
                format!("There, in the plate's frame, {}.", positions.join(" and ")),
            );
        }
        let check = check.at(place).saying(lines.join("\n"));
        self.findings
            .checks
            .push(check.failing_in(standing.places(ROW), noise));
    }

    pub fn chart(&mut self, series: &Series, title: &str, unit: &str, limit: f64) {
        if self.draw == Draw::Figures {
            self.findings
                .figures
                .push(series.chart(title, ROW, unit, vec![limit]));
        }
    }

    /// How far the tool can turn while every joint stays within the tolerance.
    pub fn noise_deg(&self) -> f64 {
        (self.tolerance.angle * self.chain.joints().len() as f64).to_degrees()
    }

    /// How far it can move, near `row`.
    pub fn noise_mm(&self, row: usize) -> f64 {
        let mut columns = Vec::new();
        self.chain
            .jacobian(self.solution.configurations.row(row), &mut columns);
        let joints = self.chain.joints().iter().zip(columns);
        joints
            .map(|(joint, column)| self.tolerance.of(joint.variable.kind) * column.xyz().norm())
            .sum()
    }

    fn count(&mut self) {
        let (rows, targets) = (self.poses.len(), self.targets.points.len());
        let mut message = format!(
            "There are {} of joints for {}.",
            counted(rows, "row"),
            counted(targets, "target")
        );
        let mut check = Check::measured(
            "count",
            rows == targets,
            rows as f64,
            targets as f64,
            "waypoints",
        );
        if rows != targets {
            message += "\nThe other checks pair them off from the start.";
            check = check.at(self.place(self.paired()));
        }
        self.findings.checks.push(check.saying(message));
    }

    fn reachable(&mut self, is_checked: bool) {
        let solution = self.subject.solution;
        let flags = solution.reachable.iter().flatten();
        let series = Series(flags.map(|&flag| f64::from(u8::from(!flag))).collect());
        let Some(standing) = series.against(0.0) else {
            return;
        };
        let check = Check::at_most("reachable", standing.failing as f64, 0.0, "waypoints");
        match (is_checked, standing.failing) {
            (true, 0) => self.findings.checks.push(check.saying("The solver flags every waypoint as reachable.")),
            (true, _) => self.report(check, &standing, 0.0, vec!["The solver first gives up".to_owned()]),
            (false, 0) => {}
            (false, _) => self.findings.warnings.push(format!(
                "the solver flags {} as unreachable; the check `reachable: true` would fail on that",
                standing.share(ROW)
            )),
        }
    }

    fn list_unchecked(&mut self, checks: &Checks) {
        for (is_checked, what) in [
            (
                checks.tool_axis.is_some() || checks.orientation.is_some(),
                "which way the tool points (no `tool_axis` or `orientation`)",
            ),
            (
                checks.joint_step.is_some() || checks.midpoint.is_some(),
                "the motion between waypoints (no `midpoint` or `joint_step`)",
            ),
            (
                checks.joint_speed.is_some(),
                "joint speeds (no `joint_speed`)",
            ),
            (
                checks.singularity.is_some(),
                "nearness to singularities (no `singularity`)",
            ),
            (
                !self.targets.has_rotary_axes,
                "the G-code's A, B and C axes, which the targets leave out",
            ),
            (
                false,
                "collisions, and that the model matches the real robot",
            ),
        ] {
            if !is_checked {
                self.leave_open(what);
            }
        }
    }
}
