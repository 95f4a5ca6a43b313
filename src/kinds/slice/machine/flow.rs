//! The check `flow`: no bead takes more material a second than the nozzle can melt.

use super::watch::{State, Watch, nothing_to_measure};
use crate::base::problem::Result;
use crate::base::text::fixed;
use crate::findings::Check;
use crate::kinds::slice::worst::{Measurement, Worst};
use crate::toolpath::step::{Feature, Move};

/// Shorter beads are taken together. Over this length, three decimals are good to [`ROUNDING`].
const STRETCH_MM: f64 = 0.2;
const ROUNDING: f64 = 0.01;

pub struct Flows {
    most_mm3_s: f64,
    mm3_per_e: f64,
    worst: Worst,
    stretch: Stretch,
    /// What the next extrusion only puts back.
    drawn_back: f64,
    /// The first bead with no feed.
    unstated_at: Option<u64>,
}

#[derive(Default)]
struct Stretch {
    length_mm: f64,
    mm3: f64,
    seconds: f64,
    /// The most that one of its beads holds, and that bead's layer and line.
    fullest: (f64, (u32, u64)),
}

impl Flows {
    pub fn new(most_mm3_s: f64, mm3_per_e: f64) -> Self {
        Self {
            most_mm3_s,
            mm3_per_e,
            worst: Worst::default(),
            stretch: Stretch::default(),
            drawn_back: 0.0,
            unstated_at: None,
        }
    }

    fn end_stretch(&mut self) {
        let Stretch {
            length_mm,
            mm3,
            seconds,
            fullest,
        } = std::mem::take(&mut self.stretch);
        if length_mm == 0.0 {
            return;
        }
        // A stroke that is too short to measure may be so much longer than it reads.
        let value = mm3 / seconds * length_mm
            / length_mm
                .max(STRETCH_MM)
                .min(length_mm + STRETCH_MM * ROUNDING);
        let limit = self.most_mm3_s;
        self.worst
            .note(fullest.1, value - limit * (1.0 + ROUNDING), || {
                Measurement {
                    value,
                    limit,
                    message: format!(
                        "a bead takes {} mm3/s, where the most is {} mm3/s",
                        fixed(value, 2),
                        fixed(limit, 2)
                    ),
                }
            });
    }
}

impl Watch for Flows {
    fn observe(&mut self, step: &Move, state: &State) {
        let e = step.e - self.drawn_back;
        // A changer loads its filament over a tower. By the part's next bead it is all back.
        let is_loaded = step.deposit && step.feature != Feature::Purge;
        self.drawn_back = if is_loaded { 0.0 } else { (-e).max(0.0) };
        if !step.deposit || e <= 0.0 {
            return self.end_stretch();
        }
        let (length_mm, speed) = (step.length_mm(), state.speed_mm_s(step));
        if speed <= 0.0 {
            self.unstated_at.get_or_insert(step.line);
            return;
        }
        // A long bead must not thin out the short ones before it.
        if length_mm >= STRETCH_MM {
            self.end_stretch();
        }
        let (stretch, mm3) = (&mut self.stretch, e * self.mm3_per_e * state.flow_factor());
        stretch.length_mm += length_mm;
        stretch.mm3 += mm3;
        stretch.seconds += length_mm / speed;
        if mm3 >= stretch.fullest.0 {
            stretch.fullest = (mm3, (step.layer, step.line));
        }
        if stretch.length_mm >= STRETCH_MM {
            self.end_stretch();
        }
    }

    fn finish(mut self: Box<Self>, not_verified: &mut Vec<String>) -> Result<Check> {
        self.end_stretch();
        let unstated = |line| format!("the flow of beads before the first feed, from line {line}");
        not_verified.extend(self.unstated_at.map(unstated));
        (self
            .worst
            .check("flow", "mm3/s", self.most_mm3_s * ROUNDING))
        .ok_or_else(|| nothing_to_measure("flow", "no bead has both extrusion and a feed"))
    }
}
