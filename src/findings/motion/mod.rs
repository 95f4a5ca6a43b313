//! Checks on a motion in time, for any kind of case that has one.

mod audit;
mod clearance;
mod ends;
mod ranges;
mod rates;
mod timing;
mod tool;

pub use self::audit::{Motion, MotionAudit, completed};
use super::bodies::listed;
use crate::base::problem::Result;
use crate::case::motion::{MotionChecks, MotionKeys};
use crate::robot::description::limits::Dynamics;
use crate::robot::kinematics::Rate;

impl MotionAudit<'_> {
    /// Those of the checks that `trajectory` and `ik` share, and that the case asks for.
    pub fn optional(&mut self) -> Result<()> {
        let (checks, motion) = (self.motion.checks, self.motion);
        self.warn_of_moving_ends();
        for (rate, key) in [
            (Rate::Acceleration, &checks.joint_acceleration),
            (Rate::Jerk, &checks.joint_jerk),
        ] {
            if let Some(key) = key {
                self.rate(rate, key)?;
            }
        }
        if let Some(limit) = checks.tool_speed {
            self.tool_speed(limit.get())?;
        }
        let last = motion.trajectory.points() - 1;
        for (name, key, point) in [
            ("starts_at", &checks.starts_at, 0),
            ("ends_at", &checks.ends_at, last),
        ] {
            if let Some(key) = key {
                self.end(name, key, point)?;
            }
        }
        checks
            .clearance
            .iter()
            .try_for_each(|limit| self.clearance(limit))
    }
}

/// Warnings of what the case says in vain.
pub fn idle_keys(keys: &MotionKeys, checks: &MotionChecks, dynamics: &Dynamics) -> Vec<String> {
    let mut warnings = Vec::new();
    if !dynamics.unknown.is_empty() {
        warnings.push(format!(
            "`limits` names joints that the robot lacks: {}",
            listed(&dynamics.unknown)
        ));
    }
    if !keys.obstacles.is_empty() && checks.clearance.is_none() {
        warnings.push("`obstacles` has no effect without the check `clearance`".to_owned());
    }
    warnings
}
