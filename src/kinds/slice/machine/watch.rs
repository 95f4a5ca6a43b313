//! What a check of the machine is, and the state that they all share.

use std::collections::BTreeMap;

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
    /// The one in force, and the one that is saved.
    speed_factors: [f64; 2],
    /// By tool; `None` is for all others.
    flow_factors: BTreeMap<Option<u16>, f64>,
    /// The axes that the file has named since the tool was last away. A macro is taken to come back.
    pub placed: AxisSet,
    /// The move's numbers are in the machine's own frame.
    pub is_leaving: bool,
    rotary_deg: [f64; 3],
}

impl Default for State {
    fn default() -> Self {
        Self {
            tool: 0,
            speed_factors: [1.0; 2],
            flow_factors: BTreeMap::new(),
            placed: AxisSet::NONE,
            is_leaving: false,
            rotary_deg: [0.0; 3],
        }
    }
}

impl State {
    pub fn obey(&mut self, order: &Order) {
        let [speed_factor, saved] = &mut self.speed_factors;
        match *order {
            Order::Tool(tool) => self.tool = tool,
            Order::SpeedFactor(factor) => *speed_factor = factor,
            Order::SaveSpeedFactor => *saved = *speed_factor,
            Order::RestoreSpeedFactor => *speed_factor = *saved,
            Order::FlowFactor(tool, factor) => {
                self.flow_factors.retain(|_, _| tool.is_some());
                self.flow_factors.insert(tool, factor);
            }
            Order::Leave => self.placed = AxisSet::NONE,
            _ => {}
        }
    }

    pub fn follow(&mut self, step: &Move) {
        self.rotary_deg = step.rotary_deg;
        self.placed = match step.motion {
            Motion::Home => self.placed.without(step.named),
            _ if step.deposit && step.layer > 0 => AxisSet::ALL,
            _ => self.placed.and(step.named),
        };
    }

    pub fn speed_mm_s(&self, step: &Move) -> f64 {
        step.feed_mm_min / 60.0 * self.speed_factors[0]
    }

    pub fn flow_factor(&self) -> f64 {
        let of = |tool| self.flow_factors.get(&tool).copied();
        of(Some(self.tool)).or(of(None)).unwrap_or(1.0)
    }

    /// Whether the move takes the tool anywhere over the work but straight up or down.
    pub fn goes_across(&self, step: &Move) -> bool {
        !is_upright(step) || step.rotary_deg != self.rotary_deg
    }
}

pub fn is_upright(step: &Move) -> bool {
    step.from.xy() == step.to.xy() && !matches!(step.motion, Motion::Arc(_))
}

pub fn goes_somewhere(step: &Move) -> bool {
    step.from != step.to || matches!(step.motion, Motion::Arc(_))
}

pub fn nothing_to_measure(check: &str, why: &str) -> Problem {
    Problem::new(format!("`{check}` has nothing to measure: {why}"))
        .help("`goldpath moves FILE` shows how the file is read")
}
