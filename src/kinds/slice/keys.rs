//! The keys of a `slice` case.

use nalgebra::Point3;
use schemars::JsonSchema;
use serde::Deserialize;

use super::part::{self, FollowsMesh, Placement, Stl};
use crate::base::problem::{KeyPath, Problem, Result};
use crate::base::yaml::{Angle, At, Length, NonNegative, OneOrMore, Ratio};
use crate::case::gcode::{self, Gcode};
use crate::toolpath::read::gcode::Code;
use crate::toolpath::rules::{self, Ignore, Mode, Rules};
use crate::toolpath::segment::Bounds;

const MAX_RUNS: u32 = 100;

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
    compare: Option<Compare>,
    /// A length, or a tolerance for each quantity.
    tolerance: Option<SliceTolerance>,
    /// What comparisons leave out: `feed`, `extrusion`, `rotary`, `commands`, or a command such as
    /// `M106`.
    ignore: Option<OneOrMore<At<String>>>,
    #[serde(default)]
    pub checks: SliceChecks,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Compare {
    /// The same moves in the same order.
    Moves,
    /// The same curve in the same order, however it is cut into segments or arcs.
    Path,
    /// The same material in each layer, whatever the order, direction, seam and travel.
    Shape,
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
    allowed_commands: Option<At<OneOrMore<At<String>>>>,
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
    min: [Length; 3],
    max: [Length; 3],
}

impl Slice {
    pub fn validate_keys(&self, _: &KeyPath) -> Result<()> {
        self.rules()?;
        for source in self.reference.iter().chain([&self.gcode]) {
            source.options.resolve()?;
        }
        let follows_mesh = self.checks.follows_mesh.as_ref();
        part::validate(self.stl.as_ref(), self.placement.as_ref(), follows_mesh)?;
        if let Some(reference) = &self.reference
            && !reference.is_command()
            && reference.origin == self.gcode.origin
        {
            return Err(
                Problem::new("`reference` is the output itself, so it could never differ")
                    .help("name another file, or remove `reference`")
                    .at_key(&reference.key),
            );
        }
        self.checks.validate(self.gcode.is_command())
    }

    pub fn rules(&self) -> Result<Rules> {
        let mut ignore = Ignore::default();
        for word in self.ignore.iter().flat_map(|words| words.iter()) {
            ignore
                .add(word)
                .map_err(|problem| problem.at_key(&word.key))?;
        }
        let mode = match self.compare {
            None => Mode::default(),
            Some(Compare::Moves) => Mode::Moves,
            Some(Compare::Path) => Mode::Path,
            Some(Compare::Shape) => Mode::Shape,
        };
        Ok(Rules {
            mode,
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

impl SliceChecks {
    pub fn allowed_commands(&self) -> Result<Option<Vec<Code>>> {
        self.allowed_commands.as_ref().map(gcode::codes).transpose()
    }

    fn validate(&self, runs_a_command: bool) -> Result<()> {
        self.allowed_commands()?;
        if let Some(count) = self.layer_count.as_ref().filter(|count| count.value == 0) {
            return Err(count.problem("`layer_count` must be at least 1"));
        }
        if let Some(given) = self
            .layer_height
            .as_ref()
            .filter(|it| it.heights().height.0 <= 0.0)
        {
            return Err(given.problem("`layer_height` must be above zero"));
        }
        if let Some(envelope) = &self.envelope
            && let Some(axis) = (0..3).find(|axis| envelope.min[*axis] > envelope.max[*axis])
        {
            let name = ["X", "Y", "Z"][axis];
            return Err(envelope.problem(format!("`min` is above `max` in {name}")));
        }
        match &self.repeatable {
            Some(runs) if !runs_a_command => Err(runs
                .problem("`repeatable` needs a command, and `gcode` is a file")
                .help("write `gcode: {run: [PROGRAM, …]}`")),
            Some(runs) if !(2..=MAX_RUNS).contains(&runs.value) => {
                Err(runs.problem(format!("`repeatable` takes from 2 to {MAX_RUNS} runs")))
            }
            _ => Ok(()),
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
