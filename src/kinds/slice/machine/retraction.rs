//! The check `retraction`: how much filament is drawn back, or pushed out, between two beads.

use super::keys::RetractionKeys;
use super::watch::{State, Watch, is_upright, nothing_to_measure};
use crate::base::problem::Result;
use crate::base::text::fixed;
use crate::findings::Check;
use crate::kinds::slice::worst::{Measurement, Worst};
use crate::toolpath::order::Order;
use crate::toolpath::step::{Command, Feature, Move};

/// What the rounded moves of a wipe can add up to.
const ROUNDING_MM: f64 = 0.001;

#[derive(Default)]
pub struct Retractions {
    most_mm: f64,
    at_tool_change_mm: Option<f64>,
    worst: Worst,
    /// How far back the filament is, and what has gone forward since it last went back.
    drawn_back: f64,
    pushed: f64,
    /// The most since the part's last bead: how far, which way, and where.
    most: Option<(f64, &'static str, (u32, u64))>,
    tool: u16,
    has_changed_tool: bool,
    firmware_mm: Option<f64>,
    firmware_prime_mm: f64,
    /// The first retraction whose length only the firmware knows.
    unstated_at: Option<u64>,
    /// Start and end code load, prime and unload. The most that they move, and where.
    outside: (f64, u64),
}

const BACK: &str = "drawn back";
const OUT: &str = "pushed out on the spot";

impl Retractions {
    pub fn new(keys: RetractionKeys) -> Self {
        Self {
            most_mm: keys.max.get(),
            at_tool_change_mm: keys.tool_change.map(|it| it.get()),
            ..Self::default()
        }
    }

    fn note(&mut self, (layer, line): (u32, u64), mm: f64, way: &'static str) {
        if layer == 0 && mm > self.outside.0 {
            self.outside = (mm, line);
        } else if layer > 0 && self.most.is_none_or(|it| mm > it.0) {
            self.most = Some((mm, way, (layer, line)));
        }
    }

    fn judge_gap(&mut self) {
        let (limit, hint) = match (
            std::mem::take(&mut self.has_changed_tool),
            self.at_tool_change_mm,
        ) {
            (true, Some(limit)) => (limit, " at a change of tool"),
            (true, None) => (
                self.most_mm,
                "\nif a change of tool needs more, write `retraction: {max: …, tool_change: …}`",
            ),
            (false, _) => (self.most_mm, ""),
        };
        let Some((value, way, place)) = self.most.take() else {
            return;
        };
        let excess = value - limit - ROUNDING_MM;
        let hint = if excess > 0.0 { hint } else { "" };
        self.worst.note(place, excess, || Measurement {
            value,
            limit,
            message: format!("{} mm of filament is {way}{hint}", fixed(value, 3)),
        });
    }
}

impl Watch for Retractions {
    fn observe(&mut self, step: &Move, _: &State) {
        let place = (step.layer, step.line);
        if step.e < 0.0 {
            (self.drawn_back, self.pushed) = (self.drawn_back - step.e, 0.0);
            self.note(place, self.drawn_back, BACK);
        } else if step.e > 0.0 && step.deposit && !is_upright(step) {
            (self.drawn_back, self.pushed) = (0.0, 0.0);
            self.note(place, 0.0, BACK);
            // A change of tool takes in the tower that it purges on.
            if step.feature != Feature::Purge {
                self.judge_gap();
            }
        } else if step.e > 0.0 {
            (self.drawn_back, self.pushed) =
                ((self.drawn_back - step.e).max(0.0), self.pushed + step.e);
            self.note(place, self.pushed, OUT);
        }
        if step.layer == 0 && step.e == 0.0 {
            self.pushed = 0.0;
        }
    }

    fn hear(&mut self, command: &Command, orders: &[Order], _: &State) {
        let place = (command.layer, command.line);
        for order in orders {
            match (*order, self.firmware_mm) {
                (Order::Tool(tool), _) if tool != self.tool => {
                    (self.drawn_back, self.pushed, self.tool) = (0.0, 0.0, tool);
                    self.has_changed_tool = true;
                }
                (Order::RetractionLength(mm), _) => self.firmware_mm = Some(mm),
                (Order::PrimeLength(mm), _) => self.firmware_prime_mm = mm,
                (Order::Retract, stated) => {
                    let mm = stated.unwrap_or(0.0);
                    self.note(place, self.drawn_back + mm, BACK);
                    self.note(place, mm + self.firmware_prime_mm, OUT);
                    self.unstated_at = self
                        .unstated_at
                        .or(stated.is_none().then_some(command.line));
                }
                _ => {}
            }
        }
    }

    fn finish(mut self: Box<Self>, not_verified: &mut Vec<String>) -> Result<Check> {
        self.judge_gap();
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
