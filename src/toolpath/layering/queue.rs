//! Steps on their way to a layer.
//!
//! What follows a deposition may prove to be end code, or the way to the next layer, so it is held
//! until the next deposition shows which.

use std::collections::VecDeque;

use super::heights::{self, Heights, Rise};
use crate::toolpath::step::{Motion, Move, Step};

/// Bounds memory. Beyond it, held steps stay in the layer they follow.
const MAX_HELD: usize = 20_000;
/// About what one step takes in memory, for weighing the text of a command.
const STEP_BYTES: usize = 128;

#[derive(Default)]
pub struct Layers {
    queue: VecDeque<Step>,
    /// How many at the front of the queue have their final layer.
    settled: usize,
    /// How many come up to and with the last deposition.
    deposited: usize,
    /// In steps; a long command counts as several.
    held_weight: usize,
    popped: u64,
    count: u32,
    has_deposited: bool,
    /// The slicer has hinted that its last layer may be over.
    closed: bool,
    /// `None` where the file marks the layers.
    heights: Option<Heights>,
    start_code_lines: u64,
}

impl Layers {
    pub fn by_marks() -> Self {
        Self::default()
    }

    /// Deposition up to the line `start_code_lines` makes no layer.
    pub fn by_height(start_code_lines: u64) -> Self {
        Self {
            heights: Some(Heights::default()),
            start_code_lines,
            ..Self::default()
        }
    }

    pub fn count(&self) -> u32 {
        self.count
    }

    /// How many steps have gone in.
    pub fn pushed(&self) -> u64 {
        self.popped + self.queue.len() as u64
    }

    /// The file marks the start of a layer. From now on only marks start one.
    pub fn mark(&mut self) {
        self.settle();
        self.count = self.count.saturating_add(1);
        (self.heights, self.has_deposited, self.closed) = (None, false, false);
    }

    /// Whether the file hints that what follows is end code, should no further layer come.
    pub fn set_closed(&mut self, closed: bool) {
        self.closed = closed && self.heights.is_none();
    }

    /// Inlined, as copying steps took a quarter of the time of reading.
    #[inline(always)]
    pub fn push(&mut self, mut step: Step) {
        let (rise, weight) = match (&step, &mut self.heights) {
            (Step::Move(step), None) if step.deposit && !self.closed => (Some(Rise::Same), 1),
            (Step::Move(step), Some(heights))
                if step.deposit && step.line > self.start_code_lines =>
            {
                (Some(heights.observe(step)), 1)
            }
            (Step::Move(step), heights) => {
                heights
                    .iter_mut()
                    .for_each(|heights| heights.observe_pause(step));
                (None, 1)
            }
            (Step::Command(command), _) => (None, 1 + command.arguments.len() / STEP_BYTES),
        };
        match rise {
            Some(Rise::Jump) => self.begin_layer(self.start_of_approach()),
            Some(Rise::Turn) => self.begin_layer(self.settled),
            _ => {}
        }
        set_layer(&mut step, self.count);
        self.queue.push_back(step);
        self.held_weight += weight;
        if rise.is_some() {
            (self.has_deposited, self.deposited) = (true, self.queue.len());
        }
        let is_held = match rise {
            Some(rise) => rise == Rise::Undecided,
            None => self.has_deposited || self.closed || self.heights.is_some(),
        };
        if !is_held || self.held_weight > MAX_HELD {
            self.settle();
        }
    }

    /// The step just pushed, if it deposits, and if one like it would tell nothing new about layers
    /// and so need not be pushed.
    #[inline]
    pub fn last_deposit(&self) -> Option<&Move> {
        match self.queue.back()? {
            Step::Move(step) if step.deposit && self.heights.is_none() && !self.closed => {
                Some(step)
            }
            _ => None,
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    /// The next step whose layer is final, and how many came before it.
    #[inline]
    pub fn front(&self) -> Option<(u64, &Step)> {
        let step = self.queue.front().filter(|_| self.settled > 0)?;
        Some((self.popped, step))
    }

    /// Takes [`Self::front`] away.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<Step> {
        self.settled = self.settled.checked_sub(1)?;
        self.deposited -= 1;
        self.popped += 1;
        self.queue.pop_front()
    }

    /// The file is over, so what follows its last deposition is end code.
    pub fn finish(&mut self) {
        self.queue
            .range_mut(self.deposited..)
            .for_each(|step| set_layer(step, 0));
        self.settle();
    }

    #[inline]
    fn settle(&mut self) {
        (self.settled, self.deposited, self.held_weight) = (self.queue.len(), self.queue.len(), 0);
    }

    fn begin_layer(&mut self, start: usize) {
        self.count = self.count.saturating_add(1);
        self.queue
            .range_mut(start..)
            .for_each(|step| set_layer(step, self.count));
    }

    /// Where the way to a new height starts: with the first change of height after the layer below,
    /// or for the first layer after the last homing or process command.
    fn start_of_approach(&self) -> usize {
        let mut held = self.queue.range(self.deposited..);
        let offset = if self.count == 0 {
            let sets_up = |step: &Step| match step {
                Step::Move(step) => step.deposit || step.motion == Motion::Home,
                Step::Command(command) => command.acts(),
            };
            held.rposition(sets_up).map(|last| last + 1)
        } else {
            held.position(|step| matches!(step, Step::Move(step) if (step.to.z - step.from.z).abs() > heights::MIN_STEP_MM))
        };
        self.deposited + offset.unwrap_or(0)
    }
}

#[inline]
fn set_layer(step: &mut Step, layer: u32) {
    match step {
        Step::Move(step) => step.layer = layer,
        Step::Command(command) => command.layer = layer,
    }
}
