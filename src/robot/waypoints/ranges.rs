//! How near the joints come to the ends of their ranges.

use std::f64::consts::TAU;

use super::positions::{ROUNDING, Waypoints};
use crate::base::units::MM_PER_METRE;
use crate::robot::kinematics::{JointKind, Limits};
use crate::robot::series::WorstRow;

/// Where a joint is furthest outside its limits, or else nearest to them.
pub struct Excursion {
    pub joint: usize,
    pub position: f64,
    pub limits: Limits,
    pub worst: WorstRow,
}

impl Waypoints<'_> {
    /// The worst of any joint, with the rows in which any fails. `None` if no joint has limits.
    pub fn worst_excursion(&self) -> Option<Excursion> {
        let kinds = [JointKind::Revolute, JointKind::Prismatic].into_iter();
        let worst = kinds.filter_map(|kind| self.worst_of_kind(kind));
        let rank = |it: &Excursion| (it.worst.failing > 0, self.share_of_range(it));
        let mut worst = worst.reduce(|a, b| if rank(&b) > rank(&a) { b } else { a })?;
        let all = self.highest(|joint, row| self.excess(joint, row));
        worst.worst = WorstRow {
            row: worst.worst.row,
            value: worst.worst.value,
            ..all.at_most(ROUNDING)?
        };
        Some(worst)
    }

    fn worst_of_kind(&self, kind: JointKind) -> Option<Excursion> {
        let excess = |joint, row| match self.variable(joint).kind == kind {
            true => self.excess(joint, row),
            false => f64::NAN,
        };
        let worst = self.highest(excess).at_most(ROUNDING)?;
        self.excursion_at(self.culprit(&worst, excess)?, worst)
    }

    /// The one scale for degrees and mm. A range with one end counts as a turn, or a metre.
    fn share_of_range(&self, excursion: &Excursion) -> f64 {
        let (kind, limits) = (self.variable(excursion.joint).kind, excursion.limits);
        let range = match limits.upper - limits.lower {
            range if range.is_finite() => range,
            _ if kind == JointKind::Prismatic => MM_PER_METRE,
            _ => TAU,
        };
        excursion.worst.value / kind.shown(range).max(ROUNDING)
    }

    /// `None` if it has no limits.
    pub fn excursion_of(&self, joint: usize) -> Option<Excursion> {
        let excesses = self.series(|row| self.excess(joint, row));
        self.excursion_at(joint, excesses.at_most(ROUNDING)?)
    }

    fn excursion_at(&self, joint: usize, worst: WorstRow) -> Option<Excursion> {
        Some(Excursion {
            joint,
            position: self.position(joint, worst.row),
            limits: self.variable(joint).range()?,
            worst,
        })
    }

    /// In degrees or mm; negative inside the limits.
    fn excess(&self, joint: usize, row: usize) -> f64 {
        let (position, variable) = (self.position(joint, row), self.variable(joint));
        let excess = variable.range().map_or(f64::NAN, |it| it.excess(position));
        variable.kind.shown(excess)
    }
}
