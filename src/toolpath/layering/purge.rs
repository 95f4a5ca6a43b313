//! Tells a purge line from a first layer, in a file that marks neither.

use super::heights::MIN_STEP_MM;
use super::queue::Layers;
use crate::toolpath::segment::Bounds;
use crate::toolpath::step::{Move, Step};

/// How many depositing moves from the start of a file to judge by.
const MOVES_NEEDED: usize = 2000;

const MAX_PURGE_MOVES: usize = 32;
/// A purge is a stroke or two side by side.
const MAX_WIDTH_MM: f64 = 3.0;
/// More than a bead is wide, so that a stroke this far from the part does not touch it.
const MIN_APART_MM: f64 = 1.0;

/// The first depositing moves of a file that is layered by height.
#[derive(Default)]
pub struct FirstBeads(Vec<Move>);

impl FirstBeads {
    /// Takes the steps whose layer is final, for as long as `admits` their index and layer.
    pub fn take_from(&mut self, layers: &mut Layers, mut admits: impl FnMut(u64, u32) -> bool) {
        let (first, steps) = layers.settled();
        let admitted = (first..)
            .zip(steps)
            .take_while(|(index, step)| admits(*index, step.layer()));
        let count = admitted.count();
        if count > 0 {
            let beads = layers
                .take(count)
                .into_iter()
                .filter_map(|step| match step {
                    Step::Move(step) if step.deposit && step.layer > 0 => Some(step),
                    _ => None,
                });
            self.0.extend(beads);
        }
    }

    pub fn are_enough(&self) -> bool {
        self.0.len() >= MOVES_NEEDED
    }

    /// The last line of the purge: a thin stroke at the start, on which the part does not stand.
    pub fn last_purge_line(&self) -> Option<u64> {
        let beads = &self.0;
        let counts = (1..beads.len().min(MAX_PURGE_MOVES)).rev();
        let mut strokes = counts.filter(|count| beads[count - 1].to != beads[*count].from);
        let count = strokes.find(|count| self.is_purge(*count))?;
        Some(beads[count - 1].line)
    }

    fn is_purge(&self, count: usize) -> bool {
        let (first, rest) = self.0.split_at(count);
        let (purge, part) = (bounds(first), bounds(rest));
        let is_apart = (0..2).any(|axis| {
            purge.min[axis] > part.max[axis] + MIN_APART_MM
                || purge.max[axis] < part.min[axis] - MIN_APART_MM
        });
        let starts_lower = rest[0].to.z < first[count - 1].to.z - MIN_STEP_MM;
        let is_one_layer = part.max.z.max(purge.max.z) - part.min.z.min(purge.min.z) < MIN_STEP_MM;
        // A first layer may be larger than the moves at hand.
        let is_only_layer = is_one_layer && !self.are_enough();
        is_thin(&purge) && (starts_lower || is_apart && !is_thin(&part) && !is_only_layer)
    }
}

fn is_thin(bounds: &Bounds) -> bool {
    bounds.size().xy().min() <= MAX_WIDTH_MM
}

fn bounds(moves: &[Move]) -> Bounds {
    let points = |step: &Move| [step.from, step.point_at(0.25), step.point_at(0.5), step.to];
    Bounds::of(moves.iter().flat_map(points))
}
