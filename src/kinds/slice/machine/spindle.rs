//! The check `spindle`: it turns during every feed move.

use std::collections::BTreeSet;

use super::watch::{State, Watch, nothing_to_measure};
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
    /// Until the next feed across, a tapping cycle turns it.
    is_tapping: bool,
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
    fn observe(&mut self, step: &Move, state: &State) {
        let crosses = state.goes_across(step);
        if matches!(step.motion, Motion::Rapid | Motion::Home) || !crosses && step.from == step.to {
            return;
        }
        self.feeds += 1;
        self.is_tapping &= !crosses;
        if (self.is_on || self.is_tapping) && self.speed > 0.0 {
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
                Order::RigidTapping => self.is_tapping = true,
                Order::Leave => self.is_tapping = false,
                _ => {}
            }
        }
    }

    fn finish(self: Box<Self>, _: &mut Vec<String>) -> Result<Check> {
        if self.feeds == 0 {
            return Err(nothing_to_measure("spindle", "there is no feed move"));
        }
        let check = Check::measured("spindle", self.first.is_none(), self.standing_mm, 0.0, "mm");
        let Some((place, why)) = self.first else {
            return Ok(check.saying(format!(
                "it turns during {}",
                counted(self.feeds, "feed move")
            )));
        };
        let what = match self.standing_mm {
            0.0 => "a rotary axis is fed".to_owned(),
            mm => format!("the tool is fed {} mm", fixed(mm, 3)),
        };
        let message = format!("{what} while the spindle stands; {why}");
        Ok(check
            .at(place)
            .saying(message)
            .failing_in(layer_runs(self.layers), self.standing_mm / 100.0))
    }
}
