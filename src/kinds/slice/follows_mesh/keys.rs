//! The keys of the check.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::problem::{KeyPath, Problem, Result};
use crate::base::yaml::{Length, NonNegative};
use crate::mesh::MAX_COORDINATE_MM;

const DEFAULT_WITHIN_MM: f64 = 0.1;
const MIN_BEAD_MM: f64 = 0.001;

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct FollowsMesh {
    /// Of the outer wall.
    pub bead_width: Length,
    /// 0.1 mm by default.
    pub within: Option<NonNegative<Length>>,
    /// How far short of its start a loop may end; half a bead by default.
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

impl FollowsMesh {
    pub fn within_mm(&self) -> f64 {
        self.within.map_or(DEFAULT_WITHIN_MM, NonNegative::get)
    }

    pub fn seam_gap_mm(&self) -> f64 {
        self.seam_gap
            .map_or(self.bead_width.0 / 2.0, NonNegative::get)
    }

    pub fn validate(&self, key: &KeyPath) -> Result<()> {
        for (name, length) in [
            ("bead_width", Some(self.bead_width)),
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
        Ok(())
    }
}
