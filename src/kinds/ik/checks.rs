//! Which checks run, and those of what the solver says of itself.

use super::keys::IkChecks;
use super::motion::SolvedMotion;
use super::solution::Solution;
use super::targets::Targets;
use super::tool::ToolPoses;

use crate::base::problem::Result;
use crate::base::text::counted;
use crate::findings::waypoints::{ROW, WaypointChecks};
use crate::findings::{Check, Draw, Findings};
use crate::robot::series::Series;

pub fn run(motion: &SolvedMotion, targets: &Targets, draw: Draw) -> Result<Findings> {
    let (case, cell, solution) = (motion.case, motion.cell, motion.solution);
    let (keys, configurations) = (&case.checks, &solution.configurations);
    let tool = ToolPoses::new(cell, configurations, targets);
    let remark = |row| tool.whereabouts(row);
    let mut checks = motion.waypoint_checks(&targets.lines, &remark, draw)?;
    if (0..tool.paired()).any(|row| configurations.is_known(row)) {
        tool.position(keys.position_mm(), &mut checks)?;
        if !keys.timing() {
            checks.joint_limits();
        }
        count(targets, &mut checks);
        let durations = solution.durations.as_ref().unwrap_or(&targets.durations);
        optional(keys, &tool, durations, &mut checks)?;
        motion.run(durations, &targets.lines, draw, &mut checks.findings)?;
    } else {
        count(targets, &mut checks);
        checks.leave_open("all else: the solver gave no joints for any target");
    }
    reachable(keys.reachable, solution, &mut checks);
    list_unchecked(keys, targets, &mut checks);
    checks.draw_joints();
    Ok(checks.findings)
}

fn optional(
    keys: &IkChecks,
    tool: &ToolPoses,
    durations: &[f64],
    checks: &mut WaypointChecks,
) -> Result<()> {
    let joints = checks.waypoints.joints();
    if let Some(limit) = keys.tool_axis {
        tool.tool_axis(limit.get(), checks)?;
    }
    if let Some(key) = &keys.orientation {
        tool.orientation(key.limit_rad(), key.fixed()?, checks)?;
    }
    if let Some(key) = &keys.joint_step {
        checks.joint_step(&key.limits(joints)?)?;
    }
    if let Some(limit) = keys.midpoint {
        tool.midpoint(limit.get(), checks)?;
    }
    if let Some(key) = keys.joint_speed.as_ref().filter(|_| !keys.timing()) {
        checks.joint_speed(&key.speed_limits(joints)?, durations)?;
    }
    if let Some(limit) = keys.singularity {
        checks.singularity(limit.get())?;
    }
    Ok(())
}

fn count(targets: &Targets, checks: &mut WaypointChecks) {
    let (rows, targets) = (checks.waypoints.configurations.len(), targets.points.len());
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
        check = check.at(checks.place(rows.min(targets)));
    }
    checks.findings.checks.push(check.saying(message));
}

pub fn reachable(is_checked: bool, solution: &Solution, checks: &mut WaypointChecks) {
    let flags = solution.reachable.iter().flatten();
    let given_up = Series(flags.map(|&flag| f64::from(!flag)).collect());
    let Some(first) = given_up.at_most(0.0) else {
        return;
    };
    let check = Check::at_most("reachable", first.failing as f64, 0.0, "waypoints");
    match (is_checked, first.failing) {
        (true, 0) => {
            let check = check.saying("The solver flags every waypoint as reachable.");
            checks.findings.checks.push(check);
        }
        (true, _) => {
            let lines = vec!["The solver first gives up".to_owned()];
            checks.report(check, &first, 0.0, lines);
        }
        (false, 0) => {}
        (false, _) => checks.findings.warnings.push(format!(
            "the solver flags {} as unreachable; the check `reachable: true` would fail on that",
            first.share(ROW)
        )),
    }
}

pub fn list_unchecked(keys: &IkChecks, targets: &Targets, checks: &mut WaypointChecks) {
    for (is_checked, what) in [
        (
            keys.tool_axis.is_some() || keys.orientation.is_some(),
            "which way the tool points (no `tool_axis` or `orientation`)",
        ),
        (
            keys.joint_step.is_some() || keys.midpoint.is_some(),
            "the motion between waypoints (no `midpoint` or `joint_step`)",
        ),
        (
            keys.joint_speed.is_some(),
            "joint speeds (no `joint_speed`)",
        ),
        (
            keys.singularity.is_some(),
            "nearness to singularities (no `singularity`)",
        ),
        (
            !targets.has_rotary_axes,
            "the G-code's A, B and C axes, which the targets leave out",
        ),
        (
            !targets.has_external_axes,
            "the external axes, which the targets leave out",
        ),
        (
            keys.motion.clearance.is_some(),
            "collisions, and that the model matches the real robot",
        ),
        (
            keys.motion.clearance.is_none(),
            "that the model matches the real robot",
        ),
    ] {
        if !is_checked {
            checks.leave_open(what);
        }
    }
}
