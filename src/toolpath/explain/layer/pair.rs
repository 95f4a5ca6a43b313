//! Two layers side by side, with what finds a move in them.

use crate::toolpath::compare::rules::Rules;
use crate::toolpath::explain::trace::{Role, Selection, Trace};
use crate::toolpath::explain::worst::Site;
use crate::toolpath::index::Grid;
use crate::toolpath::step::Feature;

pub struct Pair<'a> {
    pub traces: [&'a Trace; 2],
    pub rules: &'a Rules,
    pub reach_mm: f64,
    /// For each side, of its travel and of its beads.
    grids: [[Grid<Selection<'a>>; 2]; 2],
}

impl<'a> Pair<'a> {
    pub fn new(traces: [&'a Trace; 2], rules: &'a Rules) -> Self {
        let grid =
            |trace: &'a Trace, is_of_beads| Grid::new(trace.select(0..trace.len(), is_of_beads));
        Self {
            traces,
            rules,
            reach_mm: rules.reach_mm(),
            grids: traces.map(|trace| [grid(trace, false), grid(trace, true)]),
        }
    }

    /// The one in which a move of this `role` is.
    pub fn grid(&self, side: usize, role: Role) -> &Grid<Selection<'a>> {
        &self.grids[side][usize::from(role == Role::Bead)]
    }

    /// A move of the other layer that is about where move `number` of `side` is.
    pub fn beside(&self, side: usize, number: usize) -> usize {
        number.min(self.traces[1 - side].len() - 1)
    }

    /// The label that two partners go by.
    #[inline]
    pub fn feature(&self, moves: [usize; 2]) -> Feature {
        match self.traces[1].manner(moves[1]).feature {
            Feature::Unknown => self.traces[0].manner(moves[0]).feature,
            feature => feature,
        }
    }

    pub fn site(&self, moves: [usize; 2]) -> Site {
        Site {
            places: [0, 1].map(|side| self.traces[side].place(moves[side])),
            at: self.traces[1].segment(moves[1]).at(0.5),
            feature: self.feature(moves),
        }
    }

    /// That of move `own` of `side`, which is held against move `other`.
    pub fn site_of(&self, side: usize, own: usize, other: usize) -> Site {
        let mut moves = [other; 2];
        moves[side] = own;
        Site {
            at: self.traces[side].segment(own).at(0.5),
            feature: self.traces[side].manner(own).feature,
            ..self.site(moves)
        }
    }
}
