//! Whether two stretches of path carry the same extrusion.
//!
//! One move cannot be judged alone: it may be so short that the position tolerance, or the rounding
//! of E, changes its flow severalfold. A total cannot be judged either, since it hides one bad bead.
//! So a running balance is kept, which the extrusion tolerance drains.

use super::rules::{ROUNDING, Rules};

/// Flow is averaged over this many position tolerances, so that a blob on a tiny move does not
/// count as an enormous flow.
const SMOOTHING: f64 = 20.0;

/// The rounding of E that is forgiven, as a part of the position tolerance.
pub const E_ROUNDING: f64 = 0.02;

/// Measures extrusion per mm along a job.
pub struct FlowGauge {
    window_mm: f64,
    last: f64,
}

impl FlowGauge {
    pub fn new(rules: &Rules) -> Self {
        Self {
            window_mm: SMOOTHING * rules.reach_mm(),
            last: 0.0,
        }
    }

    pub fn measure(&mut self, e: f64, length_mm: f64, deposit: bool) -> f64 {
        if e == 0.0 {
            return 0.0;
        }
        if !deposit {
            // A retraction on the spot has no length for the position tolerance to change.
            return match length_mm > 0.0 {
                true => e.abs() / (length_mm + self.window_mm),
                false => 0.0,
            };
        }
        self.last = (e.abs() + self.last * self.window_mm) / (length_mm + self.window_mm);
        self.last
    }
}

/// How much more one job has extruded than the other of late, where 1 is all that moving both ends
/// of a stretch within the position tolerance could explain.
#[derive(Debug, Clone, Copy, Default)]
pub struct Balance(f64);

impl Balance {
    pub fn is_even(&self) -> bool {
        self.0 == 0.0
    }

    /// Adds a stretch of both jobs. False if they have now drifted too far apart.
    pub fn add(&mut self, e: [f64; 2], flow: f64, rules: &Rules) -> bool {
        let slack = rules.reach_mm() * (2.0 * flow + E_ROUNDING) + ROUNDING;
        let allowed = rules.tolerance.extrusion * e[0].abs().max(e[1].abs());
        let owed = self.0 + (e[0] - e[1]) / slack;
        let left = owed.abs() - allowed / slack;
        self.0 = left.max(0.0).copysign(owed);
        left <= 1.0
    }
}
