//! The keys of a `slice` case that are about the part: its file, its place and its material.

use std::f64::consts::FRAC_PI_4;

use nalgebra::UnitQuaternion;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::problem::{Problem, Result};
use crate::base::units::{Dimension, Quantity, Unit};
use crate::base::yaml::{Angle, At, Length, Text};
use crate::case::pose::Pose;
use crate::case::source::Source;
use crate::mesh;

pub type Stl = Source<StlOptions>;

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
pub struct StlOptions {
    /// Of the numbers in an STL or OBJ: mm by default, whatever the `units` of the case.
    units: Option<StlUnits>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[schemars(inline)]
struct StlUnits {
    length: String,
}

impl StlOptions {
    pub fn mm_per_unit(&self) -> Result<Option<f64>> {
        let unit = |units: &StlUnits| Ok(Unit::of(Dimension::Length, &units.length)?.factor);
        self.units.as_ref().map(unit).transpose()
    }
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
pub enum Placement {
    Scalar(NamedPlacement),
    #[serde(rename = "Map:center")]
    Over(Over),
    /// The mesh's frame in the build plate's frame.
    Map(Pose),
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Over {
    /// The part stands on the bed, with the middle of its outline at this X and Y.
    pub center: [Length; 2],
    /// How it is turned first: roll, pitch and yaw about the fixed X, Y and Z axes.
    rpy: Option<[Angle; 3]>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Placed {
    pub stl: Stl,
    /// `on_bed` by default.
    pub placement: Option<At<Placement>>,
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
            Placement::Over(Over { center, rpy }) => {
                let [roll, pitch, yaw] = rpy.unwrap_or_default().map(f64::from);
                Self::Over(
                    center.map(f64::from).into(),
                    UnitQuaternion::from_euler_angles(roll, pitch, yaw),
                )
            }
            Placement::Map(Pose(pose)) => Self::Pose(pose),
        }
    }
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "At<Text>")]
#[schemars(with = "Text", inline)]
pub enum Filament {
    Diameter(f64),
    Volumetric,
}

impl Filament {
    pub const USUAL_MM: [f64; 2] = [1.75, 2.85];

    pub fn mm3_per_e(self) -> f64 {
        match self {
            Self::Diameter(mm) => FRAC_PI_4 * mm * mm,
            Self::Volumetric => 1.0,
        }
    }
}

impl TryFrom<At<Text>> for Filament {
    type Error = Problem;

    fn try_from(text: At<Text>) -> Result<Self> {
        if text.0 == "volumetric" {
            return Ok(Self::Volumetric);
        }
        let quantity = Quantity::parse(&text)
            .map_err(|it| it.help("write a diameter, such as `1.75 mm`, or `volumetric`"))?;
        match quantity.resolve(Dimension::Length, text.units)? {
            mm @ 0.01..=1000.0 => Ok(Self::Diameter(mm)),
            _ => Err(Problem::new(
                "`filament` must be from 0.01 mm to 1 m across",
            )),
        }
    }
}
