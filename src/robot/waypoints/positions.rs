//! Where each joint stands at each waypoint.

use crate::robot::kinematics::{Chain, ChainJoint, Configurations, Variable};
use crate::robot::series::{Series, WorstRow};

/// In degrees or mm. A value that was clamped to a limit and then printed may be past it by this.
pub const ROUNDING: f64 = 1e-4;

/// The configurations that a chain passes through. One that is not known is not measured.
#[derive(Clone, Copy)]
pub struct Waypoints<'a> {
    pub chain: &'a Chain,
    pub configurations: &'a Configurations,
}

impl<'a> Waypoints<'a> {
    pub fn joints(&self) -> &'a [ChainJoint] {
        self.chain.joints()
    }

    pub fn variable(&self, joint: usize) -> &'a Variable {
        &self.joints()[joint].variable
    }

    /// The joint's real position, with its coupling.
    pub fn position(&self, joint: usize, row: usize) -> f64 {
        self.joints()[joint]
            .position
            .value(self.configurations.row(row))
    }

    pub fn series(&self, value: impl FnMut(usize) -> f64) -> Series {
        Series::of(self.configurations.len(), value)
    }

    /// The highest `score(joint, row)` in each row.
    pub(super) fn highest(&self, score: impl Fn(usize, usize) -> f64) -> Series {
        let joints = 0..self.joints().len();
        self.series(|row| {
            joints
                .clone()
                .map(|joint| score(joint, row))
                .fold(f64::NAN, f64::max)
        })
    }

    /// The joint that has the worst of the [`Self::highest`] scores.
    pub(super) fn culprit(
        &self,
        worst: &WorstRow,
        score: impl Fn(usize, usize) -> f64,
    ) -> Option<usize> {
        (0..self.joints().len()).find(|&joint| score(joint, worst.row) == worst.value)
    }
}
