//! The least and the most of a feed or a flow, for moves that cannot be compared one by one.

use nalgebra::Point3;

use super::worst::{Changes, Site};
use crate::toolpath::compare::mismatch::Place;
use crate::toolpath::step::Feature;

/// One move's rate.
#[derive(Debug, Clone, Copy)]
pub struct Reading {
    pub value: f64,
    /// What it may really be, for all the rounding of a short move.
    pub bounds: [f64; 2],
    pub place: Place,
    pub at: Point3<f64>,
}

/// The reading that is surely the least, and the one that is surely the most.
#[derive(Debug, Clone, Copy, Default)]
pub struct Spread(Option<[Reading; 2]>);

/// Of the feed, and of the flow.
#[derive(Debug, Clone, Copy, Default)]
pub struct Spreads(pub [Spread; 2]);

impl Spreads {
    pub fn merge(&mut self, later: &Self) {
        for (own, later) in self.0.iter_mut().zip(later.0) {
            later
                .0
                .iter()
                .flatten()
                .for_each(|it| own.add(it.bounds, || *it));
        }
    }
}

impl Spread {
    #[inline]
    pub fn add(&mut self, bounds: [f64; 2], reading: impl Fn() -> Reading) {
        match &mut self.0 {
            Some([least, most]) => {
                if bounds[1] < least.bounds[1] {
                    *least = reading();
                }
                if bounds[0] > most.bounds[0] {
                    *most = reading();
                }
            }
            None => self.0 = Some([reading(); 2]),
        }
    }

    pub fn is_even(&self, tolerance: f64) -> bool {
        self.0
            .is_some_and(|[least, most]| !exceeds(&most, &least, tolerance))
    }

    /// Adds the ends of the spread of `side` that lie outside the other.
    pub fn outliers(
        spreads: [&Self; 2],
        side: usize,
        feature: Feature,
        tolerance: f64,
        changes: &mut Changes,
    ) {
        let (Some(own), Some(other)) = (spreads[side].0, spreads[1 - side].0) else {
            return;
        };
        let is_outside = [
            exceeds(&other[0], &own[0], tolerance),
            exceeds(&own[1], &other[1], tolerance),
        ];
        for end in (0..2).filter(|end| is_outside[*end]) {
            let mut pair = [other[end]; 2];
            pair[side] = own[end];
            changes.add(pair.map(|it| it.value), 0.0, || Site {
                places: pair.map(|it| it.place),
                at: own[end].at,
                feature,
            });
        }
    }
}

fn exceeds(more: &Reading, less: &Reading, tolerance: f64) -> bool {
    more.bounds[0] * (1.0 - tolerance) > less.bounds[1]
}
