//! The check `retraction`: how much filament is drawn back, or pushed out, between two beads.

use super::watch::{State, Watch, nothing_to_measure};
use crate::base::problem::Result;
use crate::base::text::fixed;
use crate::findings::Check;
use crate::kinds::slice::worst::{Measurement, Worst};
use crate::toolpath::order::Order;
use crate::toolpath::step::{Command, Move};

/// What the rounded moves of a wipe can add up to.
const ROUNDING_MM: f64 = 0.001;

#[derive(Default)]
pub struct Retractions {
    most_mm: f64,
    worst: Worst,
    /// How far back the filament is, and what has gone forward since it last went back.
    drawn_back: f64,
    pushed: f64,
    firmware_mm: Option<f64>,
    /// The first retraction whose length only the firmware knows.
    unstated_at: Option<u64>,
    /// Start and end code load, prime and unload. The most that they move, and where.
    outside: (f64, u64),
}

impl Retractions {
    pub fn new(most_mm: f64) -> Self {
        Self {
            most_mm,
            ..Self::default()
        }
    }

    fn note(&mut self, (layer, line): (u32, u64), value: f64, how: &str) {
        let limit = self.most_mm;
        if layer == 0 {
            if value > self.outside.0 {
                self.outside = (value, line);
            }
            return;
        }
        self.worst
            .note((layer, line), value - limit - ROUNDING_MM, || Measurement {
                value,
                limit,
                message: format!("{} mm of filament is {how}", fixed(value, 3)),
            });
    }
}

impl Watch for Retractions {
    fn observe(&mut self, step: &Move, _: &State) {
        let place = (step.layer, step.line);
        if step.e < 0.0 {
            (self.drawn_back, self.pushed) = (self.drawn_back - step.e, 0.0);
            self.note(place, self.drawn_back, "drawn back");
        } else if step.e > 0.0 && step.deposit {
            (self.drawn_back, self.pushed) = (0.0, 0.0);
            self.note(place, 0.0, "drawn back");
        } else if step.e > 0.0 {
            (self.drawn_back, self.pushed) =
                ((self.drawn_back - step.e).max(0.0), self.pushed + step.e);
            self.note(place, self.pushed, "pushed out on the spot");
        }
        if step.layer == 0 && step.e == 0.0 {
            self.pushed = 0.0;
        }
    }

    fn hear(&mut self, command: &Command, orders: &[Order], _: &State) {
        for order in orders {
            match (*order, self.firmware_mm) {
                (Order::Tool(_), _) => (self.drawn_back, self.pushed) = (0.0, 0.0),
                (Order::RetractionLength(mm), _) => self.firmware_mm = Some(mm),
                (Order::Retract, Some(mm)) => {
                    self.note(
                        (command.layer, command.line),
                        self.drawn_back + mm,
                        "drawn back",
                    );
                }
                (Order::Retract, None) => {
                    self.unstated_at = self.unstated_at.or(Some(command.line))
                }
                _ => {}
            }
        }
    }

    fn finish(self: Box<Self>, not_verified: &mut Vec<String>) -> Result<Check> {
        let unstated = |line| format!("how far the firmware retracts, from line {line}");
        not_verified.extend(self.unstated_at.map(unstated));
        let (mm, line) = self.outside;
        if mm > self.most_mm + ROUNDING_MM {
            not_verified.push(format!(
                "that start or end code may move {} mm of filament on the spot, at line {line}",
                fixed(mm, 3)
            ));
        }
        (self.worst.check("retraction", "mm", 0.01))
            .ok_or_else(|| nothing_to_measure("retraction", "no layer has extrusion values"))
    }
}
