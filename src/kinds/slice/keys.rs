//! The keys of a `slice` case.

use nalgebra::Point3;
use schemars::JsonSchema;
use serde::Deserialize;

use super::follows_mesh::FollowsMesh;
use super::part::{Placement, Stl};
use crate::base::problem::Result;
use crate::base::yaml::{Angle, At, Length, NonNegative, OneOrMore, Ratio};
use crate::case::gcode::Gcode;
use crate::toolpath::compare::rules::{self, Ignore, Mode, Rules};
use crate::toolpath::segment::Bounds;

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Slice {
    /// The part. Commands get its path as `{stl}`.
    pub stl: Option<Stl>,
    /// Where the slicer puts the part; `on_bed` by default.
    pub placement: Option<At<Placement>>,
    /// The output under test.
    pub gcode: Gcode,
    /// G-code that the output must equal. Adds the check `reference`.
    pub reference: Option<Gcode>,
    /// What counts as the same toolpath; `path` by default.
    compare: Option<Mode>,
    /// A length, or a tolerance for each quantity.
    tolerance: Option<SliceTolerance>,
    /// What comparisons leave out: `feed`, `extrusion`, `rotary`, `commands`, or a command such as
    /// `M106`.
    ignore: Option<OneOrMore<At<String>>>,
    #[serde(default)]
    pub checks: SliceChecks,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
enum SliceTolerance {
    Scalar(NonNegative<Length>),
    Map(Tolerances),
}

#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
#[schemars(inline)]
struct Tolerances {
    /// 0.01 mm by default.
    position: Option<NonNegative<Length>>,
    /// 0.1% by default.
    feed: Option<NonNegative<Ratio>>,
    /// 1% by default.
    extrusion: Option<NonNegative<Ratio>>,
    /// Of the A, B and C axes; 0.01 deg by default.
    rotary: Option<NonNegative<Angle>>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct SliceChecks {
    /// How many layers deposit.
    pub layer_count: Option<At<u32>>,
    /// How far each layer that deposits is above the one before it.
    pub layer_height: Option<At<LayerHeight>>,
    /// A box that the tool must stay in, in travel too.
    pub envelope: Option<At<Envelope>>,
    /// The outer wall must lie half a bead inside the sections of `stl`.
    pub follows_mesh: Option<At<FollowsMesh>>,
    /// Every G, M and T code and every macro must be on this list. `T*` stands for all tools.
    pub allowed_commands: Option<At<OneOrMore<At<String>>>>,
    /// Runs the command this often; the results must compare equal.
    pub repeatable: Option<At<u32>>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
pub enum LayerHeight {
    Scalar(Length),
    Map(Heights),
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Heights {
    pub height: Length,
    /// Of the first layer above Z = 0. Not judged unless given.
    pub first: Option<Length>,
    /// The case's position tolerance by default.
    pub within: Option<NonNegative<Length>>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Envelope {
    /// X, Y and Z.
    pub min: [Length; 3],
    pub max: [Length; 3],
}

impl Slice {
    pub fn rules(&self) -> Result<Rules> {
        let mut ignore = Ignore::default();
        for word in self.ignore.iter().flat_map(|words| words.iter()) {
            ignore
                .add(word)
                .map_err(|problem| problem.at_key(&word.key))?;
        }
        Ok(Rules {
            mode: self.compare.unwrap_or_default(),
            tolerance: self.tolerance(),
            ignore,
        })
    }

    fn tolerance(&self) -> rules::Tolerance {
        let given = match self.tolerance {
            None => Tolerances::default(),
            Some(SliceTolerance::Map(given)) => given,
            Some(SliceTolerance::Scalar(position)) => Tolerances {
                position: Some(position),
                ..Tolerances::default()
            },
        };
        let usual = rules::Tolerance::default();
        rules::Tolerance {
            position_mm: given.position.map_or(usual.position_mm, NonNegative::get),
            feed: given.feed.map_or(usual.feed, NonNegative::get),
            extrusion: given.extrusion.map_or(usual.extrusion, NonNegative::get),
            rotary_deg: given
                .rotary
                .map_or(usual.rotary_deg, |angle| angle.get().to_degrees()),
        }
    }
}

impl LayerHeight {
    pub fn heights(&self) -> Heights {
        match *self {
            Self::Map(heights) => heights,
            Self::Scalar(height) => Heights {
                height,
                first: None,
                within: None,
            },
        }
    }
}

impl Envelope {
    pub fn bounds(&self) -> Bounds {
        let [min, max] = [self.min, self.max].map(|corner| Point3::from(corner.map(f64::from)));
        Bounds { min, max }
    }
}
