//! The check `rapids_above`: below a height, a rapid only rises.

use super::watch::{State, Watch};
use crate::base::problem::Result;
use crate::base::text::fixed;
use crate::findings::Check;
use crate::kinds::slice::worst::{Measurement, Worst};
use crate::toolpath::step::{Motion, Move};

pub struct Rapids {
    height_mm: f64,
    noise_mm: f64,
    worst: Worst,
    /// How deep the tool has been fed straight down since it last moved across.
    drilled_z: f64,
    /// The first rapid that crosses at an unknown height.
    unplaced_at: Option<u64>,
}

impl Rapids {
    pub fn new(height_mm: f64, noise_mm: f64) -> Self {
        Self {
            height_mm,
            noise_mm,
            worst: Worst::default(),
            drilled_z: f64::INFINITY,
            unplaced_at: None,
        }
    }

    fn note(&mut self, step: &Move, way: &str, z: f64) {
        let limit = self.height_mm;
        self.worst
            .note((step.layer, step.line), limit - z, || Measurement {
                value: z,
                limit,
                message: format!(
                    "a rapid goes {way} Z = {} mm, where the least is {} mm",
                    fixed(z, 4),
                    fixed(limit, 4)
                ),
            });
    }
}

impl Watch for Rapids {
    fn observe(&mut self, step: &Move, state: &State) {
        let is_home = step.motion == Motion::Home;
        // The numbers of these moves say nothing of how far they go. Homing takes Z up first.
        let crosses = match is_home {
            true => !step.named.has(2),
            false => {
                state.goes_across(step)
                    || state.is_leaving && (step.named.has(0) || step.named.has(1))
            }
        };
        let knows_start = state.placed.has(2);
        if crosses || !knows_start {
            self.drilled_z = f64::INFINITY;
        }
        if step.motion != Motion::Rapid && !is_home {
            if !crosses && step.to.z < step.from.z {
                self.drilled_z = self.drilled_z.min(step.to.z);
            }
            return;
        }
        let is_away = is_home || state.is_leaving;
        let end = (!is_away && (knows_start || step.named.has(2))).then_some(step.to.z);
        let start = knows_start.then_some(step.from.z);
        match (crosses, start.into_iter().chain(end).reduce(f64::min), end) {
            (true, Some(lowest), _) => self.note(step, "across at", lowest),
            (true, None, _) if !is_away => self.unplaced_at = self.unplaced_at.or(Some(step.line)),
            // A drill that pecks goes back down the hole that it has made.
            (false, _, Some(z)) if start.is_none_or(|it| z < it.min(self.drilled_z)) => {
                self.note(step, "down to", z);
            }
            _ => {}
        }
    }

    fn finish(self: Box<Self>, not_verified: &mut Vec<String>) -> Result<Check> {
        let unplaced =
            |line| format!("the height of rapids before the file gives Z, first at line {line}");
        not_verified.extend(self.unplaced_at.map(unplaced));
        let none = Check {
            name: "rapids_above",
            passed: true,
            ..Check::default()
        };
        let check = self.worst.check("rapids_above", "mm", self.noise_mm);
        Ok(check.unwrap_or(none.saying("no rapid goes across or down")))
    }
}
