//! Which checks run, and what they leave open.

use super::keys::Trajectory;
use super::plan::{POINT, Plan};
use crate::base::problem::Result;

use crate::findings::bodies::listed;
use crate::findings::motion::{Motion, MotionAudit, idle_keys};
use crate::findings::{Draw, Findings};
use crate::robot::description::limits::Dynamics;
use crate::robot::kinematics::{Rate, Robot};
use crate::sources::motion::Surroundings;

pub fn run(
    case: &Trajectory,
    (robot, dynamics): &(Robot, Dynamics),
    surroundings: &Surroundings,
    plan: &Plan,
    draw: Draw,
) -> Result<Findings> {
    let motion = Motion {
        keys: &case.motion,
        checks: &case.checks.motion,
        robot,
        dynamics,
        surroundings,
        trajectory: &plan.trajectory,
        given: &plan.given,
        tolerance: case.tolerance()?,
        noun: POINT,
        lines: &plan.lines,
    };
    let mut findings = Findings::default();
    let names = Vec::from_iter(
        plan.given
            .iter()
            .map(|&it| robot.tree.variables()[it].name.as_str()),
    );
    findings
        .detected
        .push(("joints".to_owned(), names.join(", ")));
    let mut audit = MotionAudit::new(&motion, draw, &mut findings);
    audit.timing();
    audit.joint_limits();
    if let Some(key) = &case.checks.joint_speed {
        audit.rate(Rate::Speed, key)?;
    }
    audit.optional()?;
    audit.draw_joints();
    warn(&motion, plan, &mut findings);
    leave_open(case, &motion, &mut findings);
    Ok(findings)
}

fn warn(motion: &Motion, plan: &Plan, findings: &mut Findings) {
    findings
        .warnings
        .extend(idle_keys(motion.keys, motion.checks, motion.dynamics));
    if !plan.unread.is_empty() {
        findings.warnings.push(format!(
            "columns that are not read: {}",
            listed(&plan.unread)
        ));
    }
}

fn leave_open(case: &Trajectory, motion: &Motion, findings: &mut Findings) {
    let (checks, tree) = (motion.checks, &motion.robot.tree);
    let unasked = [
        (
            case.checks.joint_speed.is_none(),
            "joint speeds (no `joint_speed`)",
        ),
        (
            checks.joint_acceleration.is_none(),
            "joint accelerations (no `joint_acceleration`)",
        ),
        (checks.clearance.is_none(), "collisions (no `clearance`)"),
        (
            checks.starts_at.is_none(),
            "how the robot gets to the first point (no `starts_at`)",
        ),
        (true, "torques, and that the model matches the real robot"),
    ];
    findings
        .not_verified
        .extend(unasked.iter().filter(|it| it.0).map(|it| it.1.to_owned()));
    let followers = tree.all_joints().filter(|it| tree.is_follower(it));
    for (what, names) in [
        (
            "the own limits of joints that follow another",
            listed(followers.map(|it| &it.name)),
        ),
        (
            "floating or planar joints, which stay at their origins",
            listed(tree.all_joints().filter(|it| it.is_free).map(|it| &it.name)),
        ),
    ] {
        findings
            .not_verified
            .extend((!names.is_empty()).then(|| format!("{what}: {names}")));
    }
}
