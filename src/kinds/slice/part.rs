//! The keys of a `slice` case that are about the part: its file and its place.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::problem::Result;
use crate::base::units::{Dimension, Unit};
use crate::case::pose::Pose;
use crate::case::source::Source;
use crate::mesh;

pub type Stl = Source<StlOptions>;

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
pub struct StlOptions {
    /// Of the numbers in the file: mm by default, whatever the `units` of the case.
    units: Option<StlUnits>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[schemars(inline)]
struct StlUnits {
    length: String,
}

impl StlOptions {
    pub fn mm_per_unit(&self) -> Result<f64> {
        let unit = |units: &StlUnits| Ok(Unit::of(Dimension::Length, &units.length)?.factor);
        self.units.as_ref().map_or(Ok(1.0), unit)
    }
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
pub enum Placement {
    Scalar(NamedPlacement),
    /// The mesh's frame in the build plate's frame.
    Map(Pose),
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum NamedPlacement {
    /// X and Y as in the file, the lowest point at Z = 0.
    OnBed,
    /// The file's own coordinates.
    AsIs,
    /// The middle of the bounding box at the origin, Z included.
    Centered,
}

impl From<Placement> for mesh::Placement {
    fn from(placement: Placement) -> Self {
        match placement {
            Placement::Scalar(NamedPlacement::OnBed) => Self::OnBed,
            Placement::Scalar(NamedPlacement::AsIs) => Self::AsIs,
            Placement::Scalar(NamedPlacement::Centered) => Self::Centered,
            Placement::Map(Pose(pose)) => Self::Pose(pose),
        }
    }
}
