//! The check `rapids_above`: below a height, a rapid only rises.

use super::watch::{State, Watch, goes_somewhere};
use crate::base::problem::Result;
use crate::base::text::fixed;
use crate::findings::Check;
use crate::kinds::slice::worst::{Measurement, Worst};
use crate::toolpath::order::Order;
use crate::toolpath::step::{Command, Motion, Move};

pub struct Rapids {
    height_mm: f64,
    noise_mm: f64,
    worst: Worst,
    /// The last rapid and its lowest Z. Its line may yet say that it went by the machine's own frame.
    last: Option<(Move, f64)>,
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
            last: None,
            drilled_z: f64::INFINITY,
            unplaced_at: None,
        }
    }

    fn judge_last(&mut self) {
        let Some((step, z)) = self.last.take() else {
            return;
        };
        let limit = self.height_mm;
        let way = if step.from.xy() == step.to.xy() {
            "down to"
        } else {
            "across at"
        };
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
        self.judge_last();
        let crosses = step.from.xy() != step.to.xy() || matches!(step.motion, Motion::Arc(_));
        let knows_start = state.placed.has(2);
        if crosses || !knows_start {
            self.drilled_z = f64::INFINITY;
        }
        if step.motion != Motion::Rapid {
            if !crosses && step.motion == Motion::Linear && step.to.z < step.from.z {
                self.drilled_z = self.drilled_z.min(step.to.z);
            }
            return;
        }
        let lowest = match (knows_start, crosses) {
            (false, _) if step.named.has(2) => step.to.z,
            (false, _) => {
                self.unplaced_at = self
                    .unplaced_at
                    .or((crosses && goes_somewhere(step)).then_some(step.line));
                return;
            }
            (true, true) => step.from.z.min(step.to.z),
            // A drill that pecks goes back down the hole that it has made.
            (true, false) if step.to.z >= step.from.z.min(self.drilled_z) => return,
            (true, false) => step.to.z,
        };
        self.last = Some((*step, lowest));
    }

    fn hear(&mut self, command: &Command, orders: &[Order], _: &State) {
        if orders.contains(&Order::Leave) {
            self.last
                .take_if(|(step, _)| step.line == command.line && step.from.xy() == step.to.xy());
            // Across, it is as high as it was.
            if let Some((step, z)) = self.last.as_mut().filter(|it| it.0.line == command.line) {
                *z = step.from.z;
            }
        }
    }

    fn finish(mut self: Box<Self>, not_verified: &mut Vec<String>) -> Result<Check> {
        self.judge_last();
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
