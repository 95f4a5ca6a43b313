//! The check `envelope`: the tool stays inside a box, in travel too and where arcs bulge.

use std::collections::BTreeSet;

use super::watch::{State, Watch};
use crate::base::problem::{Problem, Result};
use crate::base::text::fixed;
use crate::findings::Check;
use crate::kinds::slice::places::{layer_and_line, layer_runs, listed};
use crate::toolpath::segment::Bounds;
use crate::toolpath::step::{Motion, Move};

/// What a conversion of units can add to a coordinate that is right on a face.
const ROUNDING_MM: f64 = 1e-6;

/// Watches the moves of one job.
pub struct Excursions {
    limits: Bounds,
    noise_mm: f64,
    worst: Option<Excursion>,
    layers_outside: BTreeSet<u32>,
    /// The first line that turns a rotary axis.
    turns_at: Option<u64>,
}

#[derive(Clone, Copy)]
struct Excursion {
    /// Negative inside.
    beyond_mm: f64,
    axis: usize,
    reached_mm: f64,
    face_mm: f64,
    line: u64,
    layer: u32,
}

impl Excursions {
    pub fn new(limits: Bounds, noise_mm: f64) -> Self {
        Self {
            limits,
            noise_mm,
            worst: None,
            layers_outside: BTreeSet::new(),
            turns_at: None,
        }
    }
}

impl Watch for Excursions {
    fn observe(&mut self, step: &Move, _: &State) {
        if step.motion == Motion::Home {
            return;
        }
        if step.rotary_deg != [0.0; 3] {
            self.turns_at.get_or_insert(step.line);
        }
        let mut reached = Bounds::reached_by(step);
        if step.deposit {
            reached.add(&step.from);
        }
        for axis in 0..3 {
            let (low, high) = (reached.min[axis], reached.max[axis]);
            // An axis that is not named was judged when it moved, or is where the machine homed it.
            if !step.deposit && !step.named.has(axis) && low == high && low == step.from[axis] {
                continue;
            }
            let (min, max) = (self.limits.min[axis], self.limits.max[axis]);
            let (beyond_mm, reached_mm, face_mm) = match min - low > high - max {
                true => (min - low, low, min),
                false => (high - max, high, max),
            };
            if beyond_mm > ROUNDING_MM {
                self.layers_outside.insert(step.layer);
            }
            if self.worst.is_none_or(|worst| beyond_mm > worst.beyond_mm) {
                self.worst = Some(Excursion {
                    beyond_mm,
                    axis,
                    reached_mm,
                    face_mm,
                    line: step.line,
                    layer: step.layer,
                });
            }
        }
    }

    /// Its value is how far the tool gets outside.
    fn finish(self: Box<Self>, not_verified: &mut Vec<String>) -> Result<Check> {
        not_verified.extend(self.turns_at.map(|line| {
            format!("where the rotary axes take the tool, from line {line} (`envelope` judges X, Y and Z)")
        }));
        let Some(worst) = self.worst else {
            let message = "`envelope` has nothing to measure: the tool never moves";
            return Err(Problem::new(message));
        };
        let (axis, places) = (["X", "Y", "Z"][worst.axis], layer_runs(self.layers_outside));
        let [reached, face, gap] =
            [worst.reached_mm, worst.face_mm, worst.beyond_mm.abs()].map(|mm| fixed(mm, 4));
        let (outside_mm, message) = match places.is_empty() {
            true => (
                0.0,
                format!("inside; nearest is {axis} = {reached} mm, {gap} mm from its limit"),
            ),
            false => {
                let places = listed(&places);
                let message = format!(
                    "{axis} reaches {reached} mm, {gap} mm past its limit of {face} mm ({places})"
                );
                (worst.beyond_mm, message)
            }
        };
        Ok(Check::at_most("envelope", outside_mm, 0.0, "mm")
            .at(layer_and_line(worst.layer, worst.line))
            .saying(message)
            .failing_in(places, self.noise_mm))
    }
}
