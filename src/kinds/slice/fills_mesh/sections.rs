//! The sections of the layers around the one in hand, each cut once.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::raster::{Runs, runs};
use crate::kinds::slice::printed::layer::SAME_Z_MM;
use crate::kinds::slice::printed::stack::{Slab, key};
use crate::mesh::Part;
use crate::toolpath::planar::Point;

/// A skin may fall short of its thickness by this share of a layer, as 3 × 0.33 mm does of 1 mm.
const SHORT_SHARE: f64 = 0.1;

pub struct Cut {
    pub contours: Vec<Vec<Point>>,
    pub runs: Runs,
    pub is_open: bool,
}

/// A flat face at the height of a cut may count as above it or below, so each is made on both sides.
#[derive(Clone)]
pub struct Cuts {
    pub below: Arc<Cut>,
    pub above: Arc<Cut>,
}

pub struct Sections<'a> {
    part: &'a Part,
    cell_mm: f64,
    cut_share: f64,
    /// Of all the job's layers, rising.
    tops: Vec<f64>,
    made: BTreeMap<i64, Cuts>,
    /// The top of each layer so far, and its cut, as far down as was last asked for.
    past: Vec<(f64, Arc<Cut>)>,
}

impl<'a> Sections<'a> {
    pub fn new(part: &'a Part, cell_mm: f64, cut_share: f64, tops: Vec<f64>) -> Self {
        Self {
            part,
            cell_mm,
            cut_share,
            tops,
            made: BTreeMap::new(),
            past: Vec::new(),
        }
    }

    /// Of the layer from `bottom` to `top`.
    pub fn of(&mut self, bottom: f64, top: f64) -> Cuts {
        let z = (bottom + (top - bottom) * self.cut_share).min(top - 2.0 * SAME_Z_MM);
        let cut = |z| {
            let section = self.part.section(z);
            Cut {
                runs: runs(&section.contours, self.cell_mm),
                contours: section.contours,
                is_open: !section.open.is_empty(),
            }
        };
        let cuts = || Cuts {
            below: Arc::new(cut(z - SAME_Z_MM)),
            above: Arc::new(cut(z + SAME_Z_MM)),
        };
        self.made.entry(key(z)).or_insert_with(cuts).clone()
    }

    /// Of the layers that start less than `mm` over `slab`. Where the job has none, they are made up.
    pub fn over(&mut self, slab: Slab, mm: f64) -> Vec<Arc<Cut>> {
        let (mut bottom, mut step, mut found) = (slab.top, slab.bead_thickness(), Vec::new());
        while bottom - slab.top < mm - SHORT_SHARE * step {
            let next = self
                .tops
                .get(self.tops.partition_point(|it| *it <= bottom + SAME_Z_MM));
            let next = next.copied();
            step = next
                .map(|top| top - bottom)
                .filter(|it| *it <= self.cell_mm.max(step))
                .unwrap_or(step);
            let is_laid = next.is_some_and(|top| top <= bottom + step + SAME_Z_MM);
            let cuts = self.of(bottom, bottom + step);
            found.push(if is_laid { cuts.below } else { cuts.above });
            if bottom > self.part.bounds()[1].z {
                break;
            }
            bottom += step;
        }
        found
    }

    /// Of the layers that end less than `mm` under `slab`. `None` if air or the bed is that near.
    pub fn under(&self, slab: Slab, mm: f64) -> Option<Vec<Arc<Cut>>> {
        let lowest = slab.bottom - mm + SHORT_SHARE * slab.bead_thickness();
        let near = &self.past[self.past.partition_point(|it| it.0 <= lowest)..];
        let mut spans = self.part.spans().iter();
        let is_in_part = spans.any(|it| it[0].max(0.0) <= lowest && slab.bottom <= it[1]);
        (is_in_part || lowest >= slab.bottom).then(|| near.iter().map(|it| it.1.clone()).collect())
    }

    /// Moves on from `slab`, and keeps what is within `mm` under it.
    pub fn pass(&mut self, slab: Slab, cut: Arc<Cut>, mm: f64) {
        self.past.push((slab.top, cut));
        self.past.retain(|it| it.0 >= slab.top - mm);
        self.made = self.made.split_off(&key(slab.top));
    }
}
