//! The keys of the check.

use schemars::JsonSchema;
use serde::Deserialize;

use super::outline::Outline;
use crate::base::problem::{KeyPath, Problem, Result};
use crate::base::yaml::{Length, NonNegative};
use crate::kinds::slice::printed::beads::{Beads, ROUND_SIDES};
use crate::kinds::slice::printed::survey::UsualWall;
use crate::mesh::{MAX_COORDINATE_MM, Part, Section};
use crate::toolpath::region::Region;

const DEFAULT_WITHIN_MM: f64 = 0.1;
const MIN_BEAD_MM: f64 = 0.001;
/// No slicer moves an outline by a metre.
const MAX_OFFSET_MM: f64 = 1000.0;

#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct FollowsMesh {
    /// Of the outer wall. With `filament`, each bead has its own, and this is not needed.
    pub bead_width: Option<Length>,
    /// 0.1 mm by default.
    pub within: Option<NonNegative<Length>>,
    /// The slicer closes gaps up to twice this wide; PrusaSlicer's is 0.049 mm by default.
    pub closing_radius: Option<NonNegative<Length>>,
    /// The slicer shrinks the first layer by this.
    pub elephant_foot: Option<NonNegative<Length>>,
    /// The slicer grows every layer by this, or shrinks it if it is negative.
    pub xy_compensation: Option<Length>,
    /// Where in a layer the slicer cuts the mesh.
    #[serde(default)]
    pub cut_at: CutAt,
    /// How far short of its start a loop may end; half a bead by default, or as far as it coasts.
    pub seam_gap: Option<NonNegative<Length>>,
    /// `bead_width` by default.
    pub first_layer_bead_width: Option<Length>,
    /// Holds the first layer to this Z. Needed on a raft if it is not the height of the other layers.
    pub first_layer_height: Option<Length>,
    /// A larger step is a lost layer. Without it, steps are held against each other and the flow.
    pub max_layer_height: Option<Length>,
    /// In a file that names no features, takes strokes wholly outside the part for support.
    #[serde(default)]
    pub unnamed_support: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum CutAt {
    #[default]
    Middle,
    Top,
}

impl CutAt {
    /// Of a layer's thickness, from its bottom.
    pub fn share(self) -> f64 {
        match self {
            Self::Middle => 0.5,
            Self::Top => 1.0,
        }
    }
}

impl FollowsMesh {
    pub fn within_mm(&self) -> f64 {
        self.within.map_or(DEFAULT_WITHIN_MM, NonNegative::get)
    }

    /// `None` if neither the case nor the file says how wide they are.
    pub fn beads(&self, usual: UsualWall, mm3_per_e: Option<f64>) -> Option<Beads> {
        let mm3_per_e = mm3_per_e.filter(|_| usual.e_per_mm2 > 0.0);
        let (stated, flat) = (
            self.bead_width.map(f64::from),
            mm3_per_e.map(|it| it * usual.e_per_mm2),
        );
        let width = stated.or(flat.map(|flat| flat + ROUND_SIDES * usual.thickness))?;
        let by_width = (usual.e_per_mm2 > 0.0).then(|| width / usual.e_per_mm2);
        Some(Beads {
            width,
            flat_width: flat.unwrap_or(width),
            mm3_per_e: mm3_per_e.or(by_width).unwrap_or(0.0),
            are_measured: mm3_per_e.is_some(),
        })
    }

    /// As the slicer was told to make it.
    pub fn section(&self, part: &Part, z: f64) -> Section {
        let closed = part
            .section(z)
            .closed(self.closing_radius.map_or(0.0, NonNegative::get));
        closed.grown(self.xy_compensation.map_or(0.0, f64::from))
    }

    pub fn needs_wall(&self, part: &Part, z: f64, beads: Beads) -> bool {
        let Section { contours, open } = self.section(part, z);
        Outline::new(
            Region::new(contours),
            &open,
            beads.width,
            beads.are_measured,
        )
        .needs_wall()
    }

    pub fn validate(&self, key: &KeyPath) -> Result<()> {
        for (name, length) in [
            ("bead_width", self.bead_width),
            ("first_layer_bead_width", self.first_layer_bead_width),
            ("first_layer_height", self.first_layer_height),
            ("max_layer_height", self.max_layer_height),
        ] {
            if length.is_some_and(|length| !(MIN_BEAD_MM..=MAX_COORDINATE_MM).contains(&length.0)) {
                let message =
                    format!("`{name}` must be at least {MIN_BEAD_MM} mm, and at most 10 km");
                return Err(Problem::new(message).at_key(&key.key(name)));
            }
        }
        for (name, length) in [
            ("closing_radius", self.closing_radius.map(|it| it.0)),
            ("elephant_foot", self.elephant_foot.map(|it| it.0)),
            ("xy_compensation", self.xy_compensation),
        ] {
            if length.is_some_and(|length| length.0.abs() > MAX_OFFSET_MM) {
                return Err(
                    Problem::new(format!("`{name}` must be at most 1 m")).at_key(&key.key(name))
                );
            }
        }
        Ok(())
    }
}
