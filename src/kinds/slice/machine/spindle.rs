//! The check `spindle`: it turns during every feed move.

use std::collections::BTreeSet;

use super::watch::{State, Watch, goes_somewhere, nothing_to_measure};
use crate::base::problem::Result;
use crate::base::text::{counted, fixed};
use crate::findings::Check;
use crate::kinds::slice::places::{layer_and_line, layer_runs};
use crate::toolpath::order::Order;
use crate::toolpath::step::{Command, Motion, Move};

#[derive(Default)]
pub struct Spindle {
    is_on: bool,
    speed: f64,
    /// The last line that stopped it.
    stopped_at: Option<u64>,
    feeds: usize,
    /// How far the tool is fed while it stands.
    standing_mm: f64,
    layers: BTreeSet<u32>,
    /// The first such move, and why.
    first: Option<(String, String)>,
}

impl Watch for Spindle {
    fn observe(&mut self, step: &Move, _: &State) {
        if matches!(step.motion, Motion::Rapid | Motion::Home) || !goes_somewhere(step) {
            return;
        }
        self.feeds += 1;
        if self.is_on && self.speed > 0.0 {
            return;
        }
        self.standing_mm += step.length_mm();
        self.layers.insert(step.layer);
        self.first.get_or_insert_with(|| {
            let why = match self.stopped_at {
                _ if self.is_on => "it is on, but has no speed".to_owned(),
                Some(line) => format!("line {line} stops it"),
                None => "nothing has started it".to_owned(),
            };
            (layer_and_line(step.layer, step.line), why)
        });
    }

    fn hear(&mut self, command: &Command, orders: &[Order], _: &State) {
        for order in orders {
            match *order {
                Order::Spindle { is_on } if is_on != self.is_on => {
                    (self.is_on, self.stopped_at) = (is_on, Some(command.line));
                }
                Order::SpindleSpeed(speed) => self.speed = speed,
                _ => {}
            }
        }
    }

    fn finish(self: Box<Self>, _: &mut Vec<String>) -> Result<Check> {
        if self.feeds == 0 {
            return Err(nothing_to_measure("spindle", "there is no feed move"));
        }
        let check = Check::at_most("spindle", self.standing_mm, 0.0, "mm");
        let Some((place, why)) = self.first else {
            return Ok(check.saying(format!(
                "it turns during {}",
                counted(self.feeds, "feed move")
            )));
        };
        let mm = fixed(self.standing_mm, 3);
        let message = format!("the tool is fed {mm} mm while the spindle stands; {why}");
        Ok(check
            .at(place)
            .saying(message)
            .failing_in(layer_runs(self.layers), self.standing_mm / 100.0))
    }
}
