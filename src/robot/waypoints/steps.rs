//! How far and how fast the joints move from one waypoint to the next.

use super::positions::{ROUNDING, Waypoints};
use crate::robot::kinematics::JointKind;
use crate::robot::series::{Series, WorstRow};

pub const FULL_PERCENT: f64 = 100.0;
/// Stands for no time at all: a step in it is too fast for any limit, yet stays a number.
pub const MIN_DURATION_S: f64 = 1e-9;
/// Relative. Rounding in a change of unit must not tip a value that is just at its limit.
const LIMIT_SLACK: f64 = 1e-12;
/// A joint that turns this near to a half or a whole turn has jumped to another solution.
const JUMP_SLACK_DEG: f64 = 30.0;

/// How much of their limits the joints use.
pub struct LimitUse {
    /// The highest of any joint, in each row.
    pub percentages: Series,
    pub worst: WorstRow,
    /// The joint that uses most, with its value and its limit.
    pub joint: usize,
    pub value: f64,
    pub limit: f64,
}

/// A step to another solution for the same pose, with the joints that show it.
#[derive(Debug, PartialEq)]
pub enum Jump {
    WristFlip([usize; 2]),
    WrappedAngle(usize),
}

impl Waypoints<'_> {
    /// How far the joint moves to arrive at `row`; NaN for the first.
    pub fn step(&self, joint: usize, row: usize) -> f64 {
        row.checked_sub(1).map_or(f64::NAN, |before| {
            (self.position(joint, row) - self.position(joint, before)).abs()
        })
    }

    /// With a limit, or none, for each joint. `None` if nothing was measured.
    pub fn steps(&self, limits: &[Option<f64>]) -> Option<LimitUse> {
        self.limit_use(limits, |joint, row| self.step(joint, row))
    }

    /// As [`Self::steps`]. `duration` gives the seconds to arrive at a row, or NaN.
    pub fn speeds(
        &self,
        limits: &[Option<f64>],
        duration: impl Fn(usize) -> f64,
    ) -> Option<LimitUse> {
        self.limit_use(limits, |joint, row| match self.step(joint, row) {
            step if duration(row) != 0.0 => step / duration(row),
            step if self.variable(joint).kind.shown(step) <= ROUNDING => 0.0,
            step => step / MIN_DURATION_S,
        })
    }

    fn limit_use(
        &self,
        limits: &[Option<f64>],
        value: impl Fn(usize, usize) -> f64,
    ) -> Option<LimitUse> {
        let percentage = |joint: usize, row| {
            limits[joint].map_or(f64::NAN, |limit| {
                FULL_PERCENT * value(joint, row)
                    / (limit * (1.0 + LIMIT_SLACK)).max(f64::MIN_POSITIVE)
            })
        };
        let percentages = self.highest(percentage);
        let worst = percentages.at_most(FULL_PERCENT)?;
        let joint = self.culprit(&worst, percentage)?;
        Some(LimitUse {
            value: value(joint, worst.row),
            limit: limits[joint]?,
            percentages,
            worst,
            joint,
        })
    }

    pub fn jump_into(&self, row: usize) -> Option<Jump> {
        let turning = |degrees: f64| -> Vec<usize> {
            let is_it = |&joint: &usize| {
                self.variable(joint).kind == JointKind::Revolute
                    && (self.step(joint, row).to_degrees() - degrees).abs() < JUMP_SLACK_DEG
            };
            (0..self.joints().len()).filter(is_it).collect()
        };
        match (&turning(180.0)[..], &turning(360.0)[..]) {
            (&[.., first, second], _) => Some(Jump::WristFlip([first, second])),
            (_, &[joint, ..]) => Some(Jump::WrappedAngle(joint)),
            _ => None,
        }
    }
}
