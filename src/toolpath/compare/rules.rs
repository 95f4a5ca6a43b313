//! What counts as the same toolpath.

use glob::Pattern;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::problem::{Problem, Result};
use crate::toolpath::step::{Command, DRAWING_ERROR_MM, Instruction};

// From the strictest to the most forgiving. What is said of each is shown in the schema.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Default, Deserialize, JsonSchema)]
#[serde(rename = "Compare", rename_all = "lowercase")]
pub enum Mode {
    /// The same moves in the same order.
    Moves,
    /// The same curve in the same order, however it is cut into segments or arcs.
    #[default]
    Path,
    /// The same beads at the same feed and in the same machine state, whatever their order.
    Beads,
    /// The same material in each layer, whatever the order, direction, seam, travel and feed.
    Shape,
}

impl Mode {
    pub const ALL: [Self; 4] = [Self::Moves, Self::Path, Self::Beads, Self::Shape];

    pub fn keeps_order(self) -> bool {
        self <= Self::Path
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Moves => "moves",
            Self::Path => "path",
            Self::Beads => "beads",
            Self::Shape => "shape",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tolerance {
    pub position_mm: f64,
    /// A fraction of the larger value, as is `extrusion`.
    pub feed: f64,
    pub extrusion: f64,
    /// Also of a robot's joints and external axes, in mm for one that slides.
    pub rotary_deg: f64,
    pub orientation_deg: f64,
}

impl Default for Tolerance {
    fn default() -> Self {
        Self {
            position_mm: 0.01,
            feed: 0.001,
            extrusion: 0.01,
            rotary_deg: 0.01,
            orientation_deg: 0.01,
        }
    }
}

/// What a comparison leaves out, besides progress reports.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Ignore {
    pub feed: bool,
    pub extrusion: bool,
    pub rotary: bool,
    pub commands: bool,
    pub orientation: bool,
    pub external: bool,
    pub frames: bool,
    pub zones: bool,
    pub configuration: bool,
    pub named_commands: Vec<Pattern>,
}

impl Ignore {
    /// Lower case names an aspect and upper case a command, so that a slip is never taken for one.
    pub fn add(&mut self, word: &str) -> Result<()> {
        match word {
            "feed" => self.feed = true,
            "extrusion" => self.extrusion = true,
            "rotary" => self.rotary = true,
            "commands" => self.commands = true,
            "orientation" => self.orientation = true,
            "external" => self.external = true,
            "frames" => self.frames = true,
            "zones" => self.zones = true,
            "configuration" => self.configuration = true,
            _ => self.named_commands.push(command_pattern(word)?),
        }
        Ok(())
    }

    pub fn words(&self) -> Vec<&str> {
        let aspects = [
            (self.feed, "feed"),
            (self.extrusion, "extrusion"),
            (self.rotary, "rotary"),
            (self.commands, "commands"),
            (self.orientation, "orientation"),
            (self.external, "external"),
            (self.frames, "frames"),
            (self.zones, "zones"),
            (self.configuration, "configuration"),
        ];
        let aspects = aspects
            .into_iter()
            .filter_map(|(is_ignored, word)| is_ignored.then_some(word));
        aspects
            .chain(self.named_commands.iter().map(Pattern::as_str))
            .collect()
    }

    pub fn passes_over(&self, command: &Instruction) -> bool {
        !command.acts()
            || self.commands
            || self
                .named_commands
                .iter()
                .any(|it| it.matches(&command.name))
    }
}

/// `*` stands for any characters, and `?` for one.
fn command_pattern(word: &str) -> Result<Pattern> {
    let fixed = word.replace(['*', '?'], "");
    let name = Command::spelled_name(&fixed)
        .map(|name| if fixed == word { name } else { word.to_owned() });
    name.and_then(|it| Pattern::new(&it).ok()).ok_or_else(|| {
        Problem::new(format!("`{word}` cannot be ignored")).help(
            "use `feed`, `extrusion`, `rotary`, `commands`, `orientation`, `external`, `frames`, \
             `zones`, `configuration`, or commands in upper case, such as `M106` or `EXCLUDE_OBJECT_*`",
        )
    })
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Rules {
    pub mode: Mode,
    pub tolerance: Tolerance,
    pub ignore: Ignore,
    /// The jobs are in two formats, so only what both can say counts. They come as
    /// [`common_ground`](crate::toolpath::common_ground) has them.
    pub is_across: bool,
    /// `beads` and `shape` take all layers as one, since a path in space has no sure place to cut.
    pub is_spatial: bool,
}

/// What arithmetic alone can add to a coordinate, so that a value right at its limit is within it.
pub const ROUNDING: f64 = 1e-9;

/// So that cutting arcs uses up only 2% of the tolerance.
const CHORD_ERRORS_IN_TOLERANCE: f64 = 50.0;
/// Keeps the count of chords finite under a tolerance of zero.
const MIN_CHORD_ERROR_MM: f64 = 1e-5;

impl Rules {
    pub fn under(&self, mode: Mode) -> Self {
        Self {
            mode,
            ..self.clone()
        }
    }

    /// Under which arcs are cut into chords, and each bead knows the state that counts.
    pub fn for_state(&self) -> Self {
        self.under(if self.mode == Mode::Shape {
            Mode::Shape
        } else {
            Mode::Beads
        })
    }

    pub fn within(&self, position_mm: f64) -> Self {
        let mut rules = self.clone();
        rules.tolerance.position_mm = position_mm;
        rules
    }

    /// In the same mode, with nothing ignored, and no tolerance above its default.
    pub fn no_looser_than_usual(&self) -> Self {
        let (own, usual) = (self.tolerance, Tolerance::default());
        Self {
            tolerance: Tolerance {
                position_mm: own.position_mm.min(usual.position_mm),
                feed: own.feed.min(usual.feed),
                extrusion: own.extrusion.min(usual.extrusion),
                rotary_deg: own.rotary_deg.min(usual.rotary_deg),
                orientation_deg: own.orientation_deg.min(usual.orientation_deg),
            },
            ignore: Ignore::default(),
            ..*self
        }
    }

    /// How far apart two points may be. Never zero.
    pub fn reach_mm(&self) -> f64 {
        self.tolerance.position_mm + ROUNDING
    }

    /// Of the feed and of the flow, where they are not ignored.
    pub fn rate_tolerances(&self) -> [Option<f64>; 2] {
        [
            (!self.ignore.feed).then_some(self.tolerance.feed + ROUNDING),
            (!self.ignore.extrusion).then_some(self.tolerance.extrusion + ROUNDING),
        ]
    }

    /// The length that stands for one degree, so that both tolerances are the same distance.
    pub fn mm_per_deg(&self) -> f64 {
        match self.ignore.rotary {
            true => 0.0,
            false => self.reach_mm() / (self.tolerance.rotary_deg + ROUNDING),
        }
    }

    /// How far a chord that stands for part of an arc may be from it.
    pub fn chord_error_mm(&self) -> f64 {
        (self.tolerance.position_mm / CHORD_ERRORS_IN_TOLERANCE)
            .clamp(MIN_CHORD_ERROR_MM, DRAWING_ERROR_MM)
    }
}
