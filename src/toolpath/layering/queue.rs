//! Steps on their way to a layer.
//!
//! What follows a deposition may prove to be end code, or the way to the next layer, so it is held
//! until the next deposition shows which.

use super::heights::{self, Heights, Rise};
use crate::toolpath::step::{Motion, Step};

/// Bounds memory. Beyond it, held steps stay in the layer they follow.
const MAX_HELD: usize = 20_000;
/// About what one step takes in memory, for weighing the text of a command.
const STEP_BYTES: usize = 128;

#[derive(Default)]
pub struct Layers {
    queue: Vec<Step>,
    /// How many at the front of the queue have their final layer.
    settled: usize,
    /// How many come up to and with the last deposition.
    deposited: usize,
    /// In steps; a long command counts as several.
    held_weight: usize,
    /// How many have left the queue.
    taken: u64,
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
        self.taken + self.queue.len() as u64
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

    /// Inlined, so that a step is built where it stays: copying it would take a quarter of the time.
    #[inline(always)]
    pub fn push(&mut self, step: Step) {
        self.queue.push(step);
        self.place(self.queue.len() - 1);
    }

    #[inline(always)]
    fn place(&mut self, last: usize) {
        let (rise, weight) = match (&self.queue[last], &mut self.heights) {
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
            Some(Rise::Jump) => self.begin_layer(self.start_of_approach(last)),
            Some(Rise::Turn) => self.begin_layer(self.settled),
            _ => {}
        }
        set_layer(&mut self.queue[last], self.count);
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

    pub fn last(&self) -> Option<&Step> {
        self.queue.last()
    }

    /// The steps whose layer is final, and how many came before them.
    #[inline]
    pub fn settled(&self) -> (u64, &[Step]) {
        (self.taken, &self.queue[..self.settled])
    }

    /// The first `count` of [`Self::settled`].
    pub fn take(&mut self, count: usize) -> Vec<Step> {
        let mut rest = Vec::with_capacity(self.queue.len().next_power_of_two());
        rest.extend(self.queue.drain(count..));
        self.taken += count as u64;
        (self.settled, self.deposited) = (self.settled - count, self.deposited - count);
        std::mem::replace(&mut self.queue, rest)
    }

    /// The file is over, so what follows its last deposition is end code.
    pub fn finish(&mut self) {
        self.queue[self.deposited..]
            .iter_mut()
            .for_each(|step| set_layer(step, 0));
        self.settle();
    }

    #[inline]
    fn settle(&mut self) {
        (self.settled, self.deposited, self.held_weight) = (self.queue.len(), self.queue.len(), 0);
    }

    fn begin_layer(&mut self, start: usize) {
        self.count = self.count.saturating_add(1);
        self.queue[start..]
            .iter_mut()
            .for_each(|step| set_layer(step, self.count));
    }

    /// Where the way to a new height starts: with the first change of height after the layer below,
    /// or for the first layer after the last homing or process command.
    fn start_of_approach(&self, arrival: usize) -> usize {
        let mut held = self.queue[self.deposited..arrival].iter();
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
