//! How near the joints come to the ends of their ranges.

use super::positions::{ROUNDING, Waypoints};
use crate::robot::kinematics::Limits;
use crate::robot::series::WorstRow;

/// Where a joint is furthest outside its limits, or else nearest to them.
pub struct Excursion {
    pub joint: usize,
    pub position: f64,
    pub limits: Limits,
    pub worst: WorstRow,
}

impl Excursion {
    pub fn nearest_limit(&self) -> f64 {
        let Limits { lower, upper } = self.limits;
        match lower - self.position > self.position - upper {
            true => lower,
            false => upper,
        }
    }
}

impl Waypoints<'_> {
    /// `None` unless one end is finite.
    pub fn range(&self, joint: usize) -> Option<Limits> {
        let limits = self.variable(joint).limits;
        limits.filter(|it| it.lower.is_finite() || it.upper.is_finite())
    }

    /// The worst of any joint, with the rows in which any fails. `None` if no joint has limits.
    pub fn worst_excursion(&self) -> Option<Excursion> {
        let excess = |joint, row| self.excess(joint, row);
        let worst = self.highest(excess).at_most(ROUNDING)?;
        self.excursion_at(self.culprit(&worst, excess)?, worst)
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
            limits: self.range(joint)?,
            worst,
        })
    }

    /// In degrees or mm; negative inside the limits.
    fn excess(&self, joint: usize, row: usize) -> f64 {
        let (value, kind) = (self.position(joint, row), self.variable(joint).kind);
        self.range(joint).map_or(f64::NAN, |it| {
            kind.shown((it.lower - value).max(value - it.upper))
        })
    }
}
