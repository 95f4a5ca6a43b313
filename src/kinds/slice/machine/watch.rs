//! What a check of the machine is, and the state that they all share.

use crate::base::problem::{Problem, Result};
use crate::findings::Check;
use crate::toolpath::order::Order;
use crate::toolpath::step::{AxisSet, Command, Motion, Move};

pub trait Watch {
    /// `state` is as the move begins.
    fn observe(&mut self, step: &Move, state: &State);

    /// `state` is after the command.
    fn hear(&mut self, _command: &Command, _orders: &[Order], _state: &State) {}

    fn finish(self: Box<Self>, not_verified: &mut Vec<String>) -> Result<Check>;
}

pub struct State {
    pub tool: u16,
    pub speed_factor: f64,
    pub flow_factor: f64,
    /// The axes that the file has named since the tool was last away. A macro is taken to come back.
    pub placed: AxisSet,
}

impl Default for State {
    fn default() -> Self {
        Self {
            tool: 0,
            speed_factor: 1.0,
            flow_factor: 1.0,
            placed: AxisSet::NONE,
        }
    }
}

impl State {
    pub fn obey(&mut self, order: &Order) {
        match *order {
            Order::Tool(tool) => self.tool = tool,
            Order::SpeedFactor(factor) => self.speed_factor = factor,
            Order::FlowFactor(factor) => self.flow_factor = factor,
            Order::Leave => self.placed = AxisSet::NONE,
            _ => {}
        }
    }

    pub fn follow(&mut self, step: &Move) {
        self.placed = match step.motion {
            Motion::Home => self.placed.without(step.named),
            _ if step.deposit && step.layer > 0 => AxisSet::ALL,
            _ => self.placed.and(step.named),
        };
    }

    pub fn speed_mm_s(&self, step: &Move) -> f64 {
        step.feed_mm_min / 60.0 * self.speed_factor
    }
}

pub fn goes_somewhere(step: &Move) -> bool {
    step.from != step.to || matches!(step.motion, Motion::Arc(_))
}

pub fn nothing_to_measure(check: &str, why: &str) -> Problem {
    Problem::new(format!("`{check}` has nothing to measure: {why}"))
        .help("`goldpath moves FILE` shows how the file is read")
}
