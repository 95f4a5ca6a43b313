//! The ways in which a job can differ from its mesh.

use crate::base::text::fixed;
use crate::kinds::slice::printed::layer::Bead;
use crate::toolpath::planar::Point;
use crate::toolpath::step::Feature;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fault {
    pub kind: Kind,
    pub mm: f64,
    pub at: Option<Point>,
    /// The layer and line of the bead at fault.
    pub bead: Option<(u32, u64)>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    /// A wall beside its line; `depth` is how far inside the material it is, and `width` what its
    /// extrusion makes it.
    OffLine { depth: f64, width: Option<f64> },
    /// Any other bead that is not deep enough inside.
    SticksOut { depth: f64, feature: Feature },
    /// A bead at a height where the mesh has nothing.
    InThinAir,
    /// A wall that is laid before the one under it, which is of this layer.
    TooEarly { under: u32 },
    /// A bead above or below the rest of its layer.
    OffLevel,
    /// The first layer is at `z`, but as thick as one that belongs at `expected`.
    FirstLayerOff { z: f64, expected: f64 },
    /// A stretch of the wall line with no bead on it.
    Bare,
    /// Heights of the part that no layer fills.
    Unfilled { from: f64, to: f64 },
}

impl Fault {
    pub fn new(kind: Kind, mm: f64) -> Self {
        Self {
            kind,
            mm,
            at: None,
            bead: None,
        }
    }

    pub fn of(bead: &Bead, at: Point, kind: Kind, mm: f64) -> Self {
        Self {
            kind,
            mm,
            at: Some(at),
            bead: Some((bead.layer, bead.line)),
        }
    }

    /// A layer that is missing, out of turn, or has no part at its height, is wrong however thin it is.
    pub fn exceeds(&self, within: f64) -> bool {
        matches!(
            self.kind,
            Kind::Unfilled { .. } | Kind::InThinAir | Kind::TooEarly { .. }
        ) || self.mm.is_nan()
            || self.mm > within
    }

    /// The greater is the worse, to a micrometre.
    pub fn rank(&self, within: f64) -> (bool, i64) {
        (self.exceeds(within), (self.mm * 1e3).round() as i64)
    }

    pub fn describe(&self) -> String {
        let mm = |value: f64| format!("{} mm", fixed(value.abs(), 3));
        let side = |depth: f64| if depth < 0.0 { "outside" } else { "inside" };
        let size = mm(self.mm);
        match self.kind {
            Kind::OffLine {
                depth,
                width: Some(width),
            } => format!(
                "the edge of the outer wall is {size} off: it is {} wide, and its middle is {} {} the part",
                mm(width),
                mm(depth),
                side(depth)
            ),
            Kind::OffLine { depth, width: None } => {
                format!(
                    "the outer wall is {size} off its line, {} {} the part",
                    mm(depth),
                    side(depth)
                )
            }
            Kind::SticksOut { depth, feature } => {
                let of = match feature {
                    Feature::Unknown => String::new(),
                    _ => format!(" of {}", feature.name().replace('_', " ")),
                };
                format!(
                    "a bead{of} sticks out by {size}; its middle is {} {} the part",
                    mm(depth),
                    side(depth)
                )
            }
            Kind::InThinAir => "a layer is laid at a height where the part has nothing".to_owned(),
            Kind::TooEarly { under } => {
                format!("a wall is laid in the air: the one under it comes later, in layer {under}")
            }
            Kind::OffLevel => format!("a bead is {size} above or below the rest of its layer"),
            Kind::FirstLayerOff { z, expected } => format!(
                "the first layer is at Z = {} but {} thick: a shift in Z, or else give its `first_layer_height`",
                mm(z),
                mm(expected)
            ),
            Kind::Bare => format!("a contour lacks its wall; there is none within {size}"),
            Kind::Unfilled { from, to } => {
                format!(
                    "no layer fills the part from Z = {} to {} mm",
                    fixed(from, 3),
                    fixed(to, 3)
                )
            }
        }
    }
}

/// Keeps the larger.
pub fn keep_worst(worst: &mut Option<Fault>, other: Fault) {
    if worst.is_none_or(|worst| other.mm.total_cmp(&worst.mm).is_gt()) {
        *worst = Some(other);
    }
}
