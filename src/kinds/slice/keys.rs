//! The keys of a `slice` case.

use schemars::JsonSchema;
use serde::Deserialize;

use super::fills_mesh::FillsMesh;
use super::follows_mesh::FollowsMesh;
use super::machine::keys::MachineChecks;
use super::part::{Filament, Placed, Placement, Stl};
use super::rules::RuleKeys;
use crate::base::problem::Result;
use crate::base::yaml::{At, Length, NonNegative, OneOrMore};
use crate::case::source::{NoOptions, Source};
use crate::case::toolpath::{Toolpath, ToolpathOptions};
use crate::kinds::kind::those_set;
use crate::toolpath::compare::rules::Rules;

pub type Reference = Source<RuleKeys<ToolpathOptions>>;

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(transform = with_alias)]
pub struct Slice {
    /// The part, as STL, OBJ or 3MF. Commands get its path as `{stl}`.
    pub stl: Option<Stl>,
    /// Where the slicer puts the part; `on_bed` by default.
    pub placement: Option<At<Placement>>,
    /// In place of `stl`, several parts or copies. Commands get their paths as `{stl1}`, `{stl2}` and so on.
    pub parts: Option<At<Vec<Placed>>>,
    /// The diameter of the filament that E measures, or `volumetric` if E is in mm³.
    pub filament: Option<Filament>,
    /// The output under test: G-code, a robot program or a table.
    #[serde(alias = "toolpath")]
    pub gcode: Toolpath,
    /// A toolpath, in any format, that the output must equal. Adds the check `reference`. It may have its own
    /// `compare`, `tolerance` and `ignore`.
    pub reference: Option<Reference>,
    #[serde(rename = "$rest")]
    #[schemars(flatten)]
    rules: RuleKeys<NoOptions>,
    #[serde(default)]
    pub checks: SliceChecks,
}

/// schemars knows nothing of serde's aliases.
fn with_alias(schema: &mut schemars::Schema) {
    if let Some(properties) = schema.get_mut("properties") {
        properties["toolpath"] = properties["gcode"].clone();
    }
    let one_of = ["gcode", "toolpath"].map(|key| serde_json::json!({"required": [key]}));
    schema.remove("required");
    schema.insert("oneOf".to_owned(), one_of.to_vec().into());
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct SliceChecks {
    /// How many layers deposit.
    pub layer_count: Option<At<LayerCount>>,
    /// How far each layer that deposits is above the one before it: a height, or the least and the most.
    pub layer_height: Option<At<LayerHeight>>,
    /// No material lies outside the sections of `stl`, and their boundary has material.
    pub follows_mesh: Option<At<FollowsMesh>>,
    /// Surfaces are closed by solid layers, and the rest of each layer holds its share of material.
    pub fills_mesh: Option<At<FillsMesh>>,
    /// Every G, M and T code and every macro must be on this list. `T*` stands for all tools.
    pub allowed_commands: Option<At<OneOrMore<At<String>>>>,
    /// Runs the command this often; the results must compare equal.
    pub repeatable: Option<At<u32>>,
    #[serde(rename = "$rest", default)]
    #[schemars(flatten)]
    pub machine: MachineChecks,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
pub enum LayerCount {
    Scalar(u32),
    Map(PartLayers),
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct PartLayers {
    /// Layers of only support, raft, brim, skirt or purge are left out.
    pub part: u32,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
pub enum LayerHeight {
    Scalar(Length),
    List([Length; 2]),
    Map(Heights),
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
pub enum Height {
    Scalar(Length),
    /// The least and the most, for adaptive layers.
    List([Length; 2]),
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Heights {
    pub height: Height,
    /// Of the first layer above Z = 0. Not judged unless given.
    pub first: Option<Length>,
    /// The case's position tolerance by default.
    pub within: Option<NonNegative<Length>>,
}

impl Slice {
    /// The meshes on the plate, whether from `stl` or from `parts`.
    pub fn parts(&self) -> Vec<(&Stl, Option<&At<Placement>>)> {
        let listed = self.parts.iter().flat_map(|parts| parts.iter());
        let listed = listed.map(|it| (&it.stl, it.placement.as_ref()));
        (self.stl.iter().map(|stl| (stl, self.placement.as_ref())))
            .chain(listed)
            .collect()
    }

    pub fn rules(&self) -> Result<Rules> {
        self.rules.within(&Rules::default())
    }
}

impl SliceChecks {
    /// Those of them that read the mesh.
    pub fn of_material(&self) -> Vec<&'static str> {
        those_set([
            ("follows_mesh", self.follows_mesh.is_some()),
            ("fills_mesh", self.fills_mesh.is_some()),
        ])
    }
}

impl LayerCount {
    pub fn expected(self) -> u32 {
        let (Self::Scalar(count) | Self::Map(PartLayers { part: count })) = self;
        count
    }
}

impl LayerHeight {
    pub fn heights(&self) -> Heights {
        let height = match *self {
            Self::Map(heights) => return heights,
            Self::Scalar(height) => Height::Scalar(height),
            Self::List(range) => Height::List(range),
        };
        Heights {
            height,
            first: None,
            within: None,
        }
    }
}

impl Heights {
    /// The least and the most, in mm.
    pub fn range(&self) -> [f64; 2] {
        match self.height {
            Height::Scalar(height) => [height.0; 2],
            Height::List(range) => range.map(f64::from),
        }
    }
}
