//! How wide each bead of a layer is, and so how deep in the section its middle belongs.

use super::narrows::Room;
use crate::kinds::slice::printed::beads::Beads;
use crate::kinds::slice::printed::layer::Bead;
use crate::toolpath::step::Feature;

/// A bead's width explains its place only if it is within this factor of the usual one, or of what
/// fills a narrow room. Otherwise any wall would be right, given the flow to match.
pub const CREDIT: f64 = 1.2;
/// Of the thickness of a layer. In a bead that is thinner, rounding swamps the extrusion.
const FEATHER_EDGE: f64 = 0.1;

#[derive(Debug, Clone, Copy)]
pub struct Widths {
    pub beads: Beads,
    /// Half the width of the usual wall in this layer.
    pub half: f64,
    /// What round sides add to a width, if the slicer reckons with them.
    pub sides: f64,
    /// Of the layer, and the nozzle's Z at its top.
    pub thickness: f64,
    pub top: f64,
    /// How far the slicer draws the layer in, where there is room to.
    pub inset: f64,
}

impl Widths {
    /// Half the width of `bead`.
    pub fn own(&self, bead: &Bead) -> f64 {
        match bead.feature {
            _ if self.beads.are_measured => {
                (self.beads.flat_width(bead, self.thickness) + self.sides) / 2.0
            }
            // These are narrower than a wall by their nature.
            Feature::GapFill | Feature::Ironing => 0.0,
            _ => self.half,
        }
    }

    /// How far to each side `bead` counts as giving the boundary material.
    pub fn reach(&self, bead: &Bead) -> f64 {
        if !self.beads.are_measured {
            return self.half;
        }
        // A bead that rises through its layer, as in a scarf seam, is thinner and so wider.
        let (own, thickness) = (
            self.own(bead),
            self.thickness - self.top + bead.z[0].min(bead.z[1]),
        );
        if thickness < FEATHER_EDGE * self.thickness {
            return self.half;
        }
        own.max(self.half.min(own * self.thickness / thickness))
    }

    /// The ranges of depth in which the middle of a bead puts its edge on the boundary, if half its
    /// width is `own`. A range runs backwards if no place does. `varies` is whether the flow of the
    /// stroke does.
    pub fn depths(&self, own: f64, room: Option<Room>, varies: bool) -> [[f64; 2]; 3] {
        let (half, inset) = (self.half, self.inset);
        let credited = |widest: f64| [own.max(half / CREDIT), own.min(widest * CREDIT).max(half)];
        match room {
            None if self.beads.are_measured => [credited(half).map(|it| it + inset); 3],
            None => [[own + inset, half + inset]; 3],
            // A slicer may print such a feature wider than it is, and not only leave it out.
            Some(room) if room.is_thin() => {
                [[(own - half * CREDIT).max(0.0), 2.0 * (half + inset)]; 3]
            }
            Some(room) if self.beads.are_measured => {
                let [least, most] = credited(room.widest_half().max(half));
                [[least, most + inset]; 3]
            }
            Some(room) => {
                let [two, one] = room
                    .depths(varies)
                    .map(|[least, most]| [least - inset, most + inset]);
                [[own, half + inset], two, one]
            }
        }
    }
}
