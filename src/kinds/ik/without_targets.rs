//! At review, where only a command has the targets: the checks of the joints alone.

use super::checks::{list_unchecked, reachable};
use super::motion::{SolvedMotion, TIMED};
use super::targets::Targets;

use crate::base::problem::Result;
use crate::findings::{Draw, Findings};
use crate::sources::Sources;

pub const FORGONE: [&str; 5] = ["position", "count", "tool_axis", "orientation", "midpoint"];
const OF_JOINTS: [&str; 4] = ["joint_limits", "joint_step", "joint_speed", "singularity"];

pub fn run(motion: &SolvedMotion, sources: &mut Sources, draw: Draw) -> Result<Findings> {
    let (case, cell, solution) = (motion.case, motion.cell, motion.solution);
    let (keys, configurations) = (&case.checks, &solution.configurations);
    let mut checks = motion.waypoint_checks(&[], &|_| None, draw)?;
    if (0..configurations.len()).any(|row| configurations.is_known(row)) {
        let joints = cell.chain.joints();
        if !keys.timing() {
            checks.joint_limits();
        }
        if let Some(key) = &keys.joint_step {
            checks.joint_step(&key.limits(joints)?)?;
        }
        match (&keys.joint_speed, &solution.durations) {
            _ if keys.timing() => {}
            (Some(key), Some(durations)) => {
                checks.joint_speed(&key.speed_limits(joints)?, durations)?
            }
            _ => _ = sources.forgoes(&case.targets, &["joint_speed"]),
        }
        if let Some(limit) = keys.singularity {
            checks.singularity(limit.get())?;
        }
        // The targets' feeds may be all the times that there are.
        match &solution.durations {
            None if keys.motion.names().iter().any(|it| TIMED.contains(it)) => {
                _ = sources.forgoes(&case.targets, &keys.motion.names())
            }
            durations => motion.run(
                durations.as_deref().unwrap_or_default(),
                &[],
                draw,
                &mut checks.findings,
            )?,
        }
    } else {
        sources.forgoes(
            &case.targets,
            &[&OF_JOINTS[..], &["timing"], &keys.motion.names()].concat(),
        );
    }
    reachable(keys.reachable, solution, &mut checks);
    list_unchecked(keys, &Targets::default(), &mut checks);
    checks.draw_joints();
    let mut findings = checks.findings;
    findings.warnings.extend_from_slice(&solution.warnings);
    findings.not_verified.extend(cell.unchecked_followers());
    Ok(findings)
}
