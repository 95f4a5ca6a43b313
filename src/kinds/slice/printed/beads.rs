//! From a bead's extrusion to its size.

use std::f64::consts::{FRAC_PI_4, PI};

use super::layer::Bead;

/// A bead with round sides is wider than a flat-sided one of the same area, by this share of its
/// thickness. Slicers reckon with one or the other.
pub const ROUND_SIDES: f64 = 1.0 - FRAC_PI_4;

/// What is known of the size of a job's beads.
#[derive(Debug, Clone, Copy)]
pub struct Beads {
    /// Of the usual outer wall: as the case states it, or else with round sides.
    pub width: f64,
    /// The same by its extrusion, with flat sides.
    pub flat_width: f64,
    /// From `filament`, or else what gives the usual wall its `width`. 0 with no extrusion values.
    pub mm3_per_e: f64,
    /// Whether `mm3_per_e` is from `filament`.
    pub are_measured: bool,
}

impl Beads {
    /// With flat sides, in a layer of this thickness.
    pub fn flat_width(&self, bead: &Bead, thickness: f64) -> f64 {
        match self.mm3_per_e {
            0.0 => self.width,
            mm3_per_e => bead.flow * mm3_per_e / thickness,
        }
    }

    /// In the air, where nothing presses it flat.
    pub fn radius(&self, flow: f64) -> f64 {
        (flow * self.mm3_per_e / PI).sqrt()
    }
}
