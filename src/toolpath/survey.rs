//! Measures two jobs against each other layer by layer, whatever the order within a layer.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use nalgebra::Point3;

use super::align::LayerPair;
use super::index::Index;
use super::layer::{Layer, layers};
use super::mismatch::Mismatch;
use super::piece::{Kind, Piece, pieces};
use super::rules::{Mode, Rules};
use super::shape;
use super::step::Feature;
use super::stream::{Steps, Stream, read_ahead};
use crate::base::problem::Result;

/// Larger layers are not measured under `moves` and `path`, whose memory is bounded.
pub const MAX_PIECES: usize = 250_000;

/// What was measured in one pair of layers.
#[derive(Debug, Clone, Default)]
pub struct Measured {
    /// Those beyond the tolerance. What does not deposit counts as travel.
    pub deviations: BTreeMap<Feature, Deviation>,
    /// False if a job lacks the layer, or it is too large.
    pub is_measured: bool,
    /// Only under `shape`.
    pub mismatch: Option<Mismatch>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Deviation {
    pub mm: f64,
    pub at: Point3<f64>,
}

impl Measured {
    /// Travel counts only where no bead has moved.
    pub fn worst(&self) -> Option<Deviation> {
        let key = |(feature, deviation): &(&Feature, &Deviation)| {
            (**feature != Feature::Travel, deviation.mm.to_bits())
        };
        self.deviations.iter().max_by_key(key).map(|worst| *worst.1)
    }
}

/// One result for each of `pairs`.
pub fn survey(jobs: [Steps; 2], pairs: &[LayerPair], rules: &Rules) -> Result<Vec<Measured>> {
    let (cutting, limit) = match rules.mode {
        Mode::Shape => (rules.clone(), shape::MAX_BEADS),
        _ => (rules.under(Mode::Path), MAX_PIECES),
    };
    let mut runs = jobs.map(|steps| Runs::new(steps, &cutting, limit));
    let measure = |pair: &LayerPair| {
        let [Some(before), Some(after)] = *pair else {
            return Ok(Measured::default());
        };
        match (runs[0].get(before)?, runs[1].get(after)?) {
            (Some(before), Some(after)) => measure([before, after], rules),
            _ => Ok(Measured::default()),
        }
    };
    pairs.iter().map(measure).collect()
}

/// The runs of a job, taken in rising order.
pub struct Runs {
    layers: Stream<Layer>,
    next: usize,
}

impl Runs {
    pub fn new(steps: Steps, rules: &Rules, limit: usize) -> Self {
        Self {
            layers: read_ahead(layers(pieces(steps, rules), limit), 1),
            next: 0,
        }
    }

    pub fn get(&mut self, place: usize) -> Result<Option<Layer>> {
        let mut layer = None;
        while self.next <= place {
            layer = self.layers.next().transpose()?;
            self.next += 1;
        }
        Ok(layer)
    }
}

fn measure(mut layers: [Layer; 2], rules: &Rules) -> Result<Measured> {
    let mut measured = Measured {
        is_measured: layers.iter().all(|layer| layer.is_whole),
        ..Measured::default()
    };
    let travels = layers.each_mut().map(|layer| {
        let others = layer.pieces.extract_if(.., |piece| !shape::is_bead(piece));
        let is_travel = |piece: &Piece| piece.goes_somewhere() && !matches!(piece.kind, Kind::Home);
        others.filter(is_travel).collect::<Vec<_>>()
    });
    let beads = layers.each_ref().map(|layer| layer.pieces.as_slice());
    if rules.mode == Mode::Shape {
        if beads.iter().all(|beads| !beads.is_empty()) {
            measured.mismatch = shape::judge(layers.each_ref(), rules)?.mismatch;
        }
        if measured.mismatch.is_some() {
            measured.add_deviations(beads, rules);
        }
    } else if measured.is_measured {
        measured.add_deviations(beads, rules);
        measured.add_deviations([&travels[0], &travels[1]], rules);
    }
    Ok(measured)
}

impl Measured {
    fn add_deviations(&mut self, pieces: [&[Piece]; 2], rules: &Rules) {
        let reach_mm = rules.reach_mm();
        // A gap can only have moved if both layers have gaps.
        let has_gaps = |beads: &&[Piece]| shape::seam_gaps(beads).next().is_some();
        let gaps_move = rules.mode == Mode::Shape && pieces.iter().all(has_gaps);
        for (own, others) in [(pieces[0], pieces[1]), (pieces[1], pieces[0])] {
            let index = LazyCell::new(|| {
                let gaps = gaps_move.then(|| shape::seam_gaps(others));
                Index::new(
                    others
                        .iter()
                        .map(Piece::segment)
                        .chain(gaps.into_iter().flatten()),
                )
            });
            for (number, piece) in own.iter().enumerate() {
                let feature = match piece.deposit {
                    true => piece.feature,
                    false => Feature::Travel,
                };
                let so_far = self.deviations.get(&feature);
                let beyond_mm = so_far.map_or(reach_mm, |deviation| deviation.mm * 1.0001);
                let segment = piece.segment();
                // Most pieces are close to the one in the same place, and need no search.
                let is_close = others.get(number).is_some_and(|other| {
                    let ends = [segment.from, segment.to];
                    ends.iter()
                        .all(|end| other.segment().distance_to(end) <= beyond_mm)
                });
                if !is_close && let Some(farthest) = index.farthest(&segment, beyond_mm) {
                    let (mm, at) = (farthest.distance_mm, farthest.point);
                    self.deviations.insert(feature, Deviation { mm, at });
                }
            }
        }
    }
}
