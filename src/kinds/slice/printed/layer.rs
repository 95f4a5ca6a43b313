//! What one layer of the job deposits.

use std::f64::consts::SQRT_2;
use std::ops::Range;

use nalgebra::Vector2;

use crate::toolpath::planar::{Point, Segment};
use crate::toolpath::step::{Feature, Move};

/// Heights this near are the same: half a step of the coarsest G-code, 0.0001 in.
pub const SAME_Z_MM: f64 = 0.0015;
const ARC_ERROR_MM: f64 = 0.0002;
/// Rounding swamps the flow of a shorter bead, so it shares one with its neighbours.
pub const SHORTEST_MM: f64 = 0.1;
/// A loop that travels interrupt may close on the start of any of this many earlier strokes.
const STROKES_IN_A_LOOP: usize = 64;

/// A straight piece of a move that deposits.
#[derive(Debug, Clone, Copy)]
pub struct Bead {
    pub path: Segment,
    pub z: [f64; 2],
    pub layer: u32,
    pub line: u64,
    pub tool: u16,
    pub feature: Feature,
    /// Extrusion for each mm; 0 if the file gives none.
    pub flow: f64,
}

impl Bead {
    fn is_upright(&self) -> bool {
        self.path.from == self.path.to
    }

    fn length_mm(&self) -> f64 {
        self.path.along().push(self.z[1] - self.z[0]).norm()
    }

    pub fn may_be_outer_wall(&self) -> bool {
        matches!(
            self.feature,
            Feature::OuterWall | Feature::Wall | Feature::Unknown
        )
    }
}

/// What may lie outside the part.
pub fn is_aid(feature: Feature) -> bool {
    use Feature::*;
    matches!(feature, Skirt | Brim | Raft | Support | Purge)
}

/// From the end of a loop to its start, and the longest way between them that is still in the gap.
pub type Seam = (Segment, f64);

/// The beads of the part in one layer, without the aids.
#[derive(Debug, Clone, Default)]
pub struct Printed {
    pub number: u32,
    pub beads: Vec<Bead>,
    /// Runs of beads with no break, either all of which may be outer wall, or none.
    strokes: Vec<Range<usize>>,
    /// The points that the nozzle coasts through after a wall: the stroke, the point, how far it is.
    coasts: Vec<(usize, Point, f64)>,
    is_coasting: bool,
}

/// The heights of the nozzle in a layer.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Level {
    pub top: f64,
    /// Where a spiral's turn begins.
    pub rises_from: Option<f64>,
    /// The turn follows a level loop at that height, as Cura's first does.
    pub has_level_start: bool,
}

impl Printed {
    pub fn new(number: u32) -> Self {
        Self {
            number,
            ..Self::default()
        }
    }

    pub fn push(&mut self, step: &Move, tool: u16) {
        let flow = step.e.max(0.0) / step.length_mm();
        for [from, to] in step.chords(ARC_ERROR_MM) {
            let path = Segment::new(from.xy(), to.xy());
            let bead = Bead {
                path,
                z: [from.z, to.z],
                layer: self.number,
                line: step.line,
                tool,
                feature: step.feature,
                flow,
            };
            let goes_on = self.beads.last().is_some_and(|last| {
                last.path.to == path.from && last.may_be_outer_wall() == bead.may_be_outer_wall()
            });
            match self.strokes.last_mut().filter(|_| goes_on) {
                Some(stroke) => stroke.end += 1,
                None => self.strokes.push(self.beads.len()..self.beads.len() + 1),
            }
            self.beads.push(bead);
            self.is_coasting = bead.may_be_outer_wall();
        }
    }

    /// Takes each move that deposits nothing.
    pub fn pause(&mut self, step: &Move) {
        self.is_coasting &= step.e == 0.0 && (step.to.z - step.from.z).abs() <= SAME_Z_MM;
        if self.is_coasting {
            let stroke = self.strokes.len() - 1;
            let so_far = self
                .coasts
                .last()
                .filter(|it| it.0 == stroke)
                .map_or(0.0, |it| it.2);
            self.coasts
                .push((stroke, step.to.xy(), so_far + step.length_mm()));
        }
    }

    /// Evens out the flow of beads that are too short to have their own.
    pub fn smooth(&mut self) {
        for stroke in &self.strokes {
            let mut rest = &mut self.beads[stroke.clone()];
            while !rest.is_empty() {
                let (mut count, mut length, mut e) = (0, 0.0, 0.0);
                // What is left at the end of the stroke joins in, if it is too short by itself.
                let is_scrap = |beads: &[Bead]| {
                    let mut length = 0.0;
                    beads.iter().all(|bead| {
                        length += bead.length_mm();
                        length < SHORTEST_MM
                    })
                };
                while count < rest.len() && (length < SHORTEST_MM || is_scrap(&rest[count..])) {
                    length += rest[count].length_mm();
                    e += rest[count].length_mm() * rest[count].flow;
                    count += 1;
                }
                let (together, later) = rest.split_at_mut(count);
                together
                    .iter_mut()
                    .for_each(|it| it.flow = e / length.max(SHORTEST_MM));
                rest = later;
            }
        }
    }

    /// Adds another layer at the same height.
    pub fn append(&mut self, other: Self) {
        let (beads, strokes) = (self.beads.len(), self.strokes.len());
        self.beads.extend(other.beads);
        (self.strokes).extend(
            other
                .strokes
                .iter()
                .map(|it| it.start + beads..it.end + beads),
        );
        (self.coasts).extend(other.coasts.iter().map(|it| (it.0 + strokes, it.1, it.2)));
    }

    /// None is empty.
    pub fn strokes(&self) -> impl Iterator<Item = &[Bead]> {
        self.strokes
            .iter()
            .map(|stroke| &self.beads[stroke.clone()])
    }

    /// With those that may be one, where the file does not say.
    pub fn outer_walls(&self) -> impl Iterator<Item = &Bead> {
        self.beads.iter().filter(|bead| bead.may_be_outer_wall())
    }

    pub fn shifted(&self, by: Vector2<f64>) -> Self {
        let mut layer = self.clone();
        for Bead { path, .. } in &mut layer.beads {
            *path = Segment::new(path.from + by, path.to + by);
        }
        layer
    }

    /// A layer is a turn of a spiral if it never falls, and rises for much of its length.
    pub fn level(&self) -> Level {
        // A bead that only moves in Z is held against the others.
        let goes_across = self.beads.iter().any(|bead| !bead.is_upright());
        let counts = |bead: &&Bead| !goes_across || !bead.is_upright();
        let heights = || self.beads.iter().filter(counts).flat_map(|bead| bead.z);
        let (low, high) = (
            heights().fold(f64::MAX, f64::min),
            heights().fold(f64::MIN, f64::max),
        );
        let level = |top| Level {
            top,
            rises_from: None,
            has_level_start: false,
        };
        if high - low <= SAME_Z_MM {
            return level(high);
        }
        let share = |test: &dyn Fn([f64; 2]) -> bool| {
            length(self.beads.iter().filter(|bead| test(bead.z))) / length(&self.beads)
        };
        let at_top = share(&|[from, to]| from.min(to) >= high - SAME_Z_MM);
        let at_bottom = share(&|[from, to]| from.max(to) <= low + SAME_Z_MM);
        let falls = share(&|[from, to]| to < from - SAME_Z_MM) > 0.0;
        if !falls && share(&|[from, to]| to > from) > at_top.max(0.25) {
            return Level {
                top: high,
                rises_from: Some(low),
                has_level_start: at_bottom > 0.4,
            };
        }
        let tops = self
            .beads
            .iter()
            .map(|bead| (bead.z[0].max(bead.z[1]), bead.path.length_mm()));
        level(median(tops).unwrap_or(high))
    }

    /// The usual flow of the outer walls, or else of what there is.
    pub fn flow(&self) -> f64 {
        let weighted = |bead: &Bead| (bead.flow, bead.path.length_mm());
        let of_all = || median(self.beads.iter().map(weighted));
        let of_walls = median(self.outer_walls().map(weighted));
        of_walls.or_else(of_all).unwrap_or(0.0)
    }

    /// The gap of each loop that ends no more than `gap` short of its start, or that gets there
    /// within `glide`: by coasting or, in a spiral, in its next turn.
    pub fn seams(&self, gap: f64, glide: f64, is_spiral: bool) -> Vec<Seam> {
        let (mut starts, mut seams): (Vec<Point>, _) = (Vec::new(), Vec::new());
        let strokes = self.strokes().enumerate();
        for (index, stroke) in strokes.filter(|it| it.1[0].may_be_outer_wall()) {
            let end = stroke[stroke.len() - 1].path.to;
            starts.push(stroke[0].path.from);
            let coasts = &self.coasts[self.coasts.partition_point(|it| it.0 < index)..];
            let longest_to = |start: Point| {
                let mut near = coasts
                    .iter()
                    .take_while(|it| it.0 == index && it.2 <= glide);
                let coasted = near.find(|it| (it.1 - start).norm() <= gap);
                let chord = (start - end).norm();
                let direct = (chord <= gap).then_some(gap);
                // Round a corner, the wall is longer than the chord.
                let onward = (is_spiral && chord <= glide).then_some(chord * SQRT_2 + gap);
                direct
                    .or(onward)
                    .or(coasted.map(|it| it.2 + (it.1 - start).norm() + SAME_Z_MM))
            };
            // A stroke shorter than a seam is no loop by itself.
            let last = starts.len() - usize::from(length(stroke) <= gap);
            let recent = starts.len().saturating_sub(STROKES_IN_A_LOOP)..last;
            if let Some((first, longest)) = recent
                .rev()
                .find_map(|it| Some((it, longest_to(starts[it])?)))
            {
                seams.push((Segment::new(end, starts[first]), longest));
                starts.truncate(first);
            }
        }
        seams
    }
}

pub fn length<'a>(beads: impl IntoIterator<Item = &'a Bead>) -> f64 {
    beads.into_iter().map(|bead| bead.path.length_mm()).sum()
}

/// Of values with weights; the lower of two that tie.
pub fn median(weighted: impl Iterator<Item = (f64, f64)>) -> Option<f64> {
    let mut weighted: Vec<_> = weighted.collect();
    weighted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = weighted.iter().map(|pair| pair.1).sum::<f64>() / 2.0;
    let middle = weighted.into_iter().find(|(_, weight)| {
        left -= weight;
        left <= 0.0
    });
    middle.map(|pair| pair.0)
}
