//! The keys of the checks of the machine.

use nalgebra::Point3;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::problem::{Problem, Result};
use crate::base::yaml::{At, Flow, Length, NonNegative, Speed};
use crate::toolpath::segment::Bounds;

#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct MachineChecks {
    /// A box that the tool must stay in, in travel too.
    pub envelope: Option<At<Envelope>>,
    /// The least and the most speed.
    pub feed: Option<At<Feed>>,
    /// The most that the nozzle can melt. Needs `filament`.
    pub flow: Option<At<Flow>>,
    /// The most filament that is drawn back, or pushed out on the spot.
    pub retraction: Option<Retraction>,
    /// Every set point but off is in its range, and no bead is laid before the wait for the nozzle.
    pub temperature: Option<At<Temperature>>,
    /// Where the beads of the layers must be: a rectangle, a circle or an outline.
    pub bed: Option<At<Bed>>,
    /// No move passes through what is already printed.
    #[serde(default)]
    pub clear_travel: bool,
    /// The spindle turns during every feed move.
    #[serde(default)]
    pub spindle: bool,
    /// Below this height a rapid only rises.
    pub rapids_above: Option<Length>,
    /// How far an arc's two radii may differ.
    pub arcs: Option<Arcs>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Envelope {
    /// X, Y and Z.
    pub min: [Length; 3],
    pub max: [Length; 3],
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Feed {
    /// Of the moves that deposit or cut.
    pub beads: Option<[Speed; 2]>,
    pub travel: Option<[Speed; 2]>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
pub enum Retraction {
    Scalar(NonNegative<Length>),
    Map(RetractionKeys),
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct RetractionKeys {
    pub max: NonNegative<Length>,
    /// The limit around a change of tool; `max` by default.
    pub tool_change: Option<NonNegative<Length>>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Temperature {
    /// In °C.
    pub nozzle: Option<[f64; 2]>,
    pub bed: Option<[f64; 2]>,
    /// The start macro that heats and waits.
    pub heated_by: Option<HeatedBy>,
    /// All tools feed one nozzle, as with a filament changer.
    #[serde(default)]
    pub shared_nozzle: bool,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
pub enum HeatedBy {
    Scalar(String),
    Map(Macro),
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Macro {
    #[serde(rename = "macro")]
    pub name: String,
    /// The argument that holds the nozzle's temperature, such as `EXTRUDER`.
    pub nozzle: Option<String>,
    /// The argument that holds the bed's.
    pub bed: Option<String>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
pub enum Bed {
    #[serde(rename = "Map:outline")]
    Outline(BedOutline),
    #[serde(rename = "Map:radius", alias = "Map:center")]
    Circle(Circle),
    Map(Rectangle),
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct BedOutline {
    /// Its corners in turn, as X and Y.
    pub outline: Vec<[Length; 2]>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Circle {
    pub center: [Length; 2],
    pub radius: NonNegative<Length>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Rectangle {
    /// X and Y.
    pub min: [Length; 2],
    pub max: [Length; 2],
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
pub enum Arcs {
    Scalar(NonNegative<Length>),
    Map(ArcKeys),
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct ArcKeys {
    /// How far the two radii may differ.
    pub radii: NonNegative<Length>,
    /// Whether the program writes full circles. If not, one is a short arc that was rounded shut.
    pub full_circles: Option<bool>,
}

impl Retraction {
    pub fn keys(self) -> RetractionKeys {
        match self {
            Self::Map(keys) => keys,
            Self::Scalar(max) => RetractionKeys {
                max,
                tool_change: None,
            },
        }
    }
}

impl Arcs {
    pub fn keys(self) -> ArcKeys {
        match self {
            Self::Map(keys) => keys,
            Self::Scalar(radii) => ArcKeys {
                radii,
                full_circles: None,
            },
        }
    }
}

impl HeatedBy {
    pub fn keys(&self) -> Macro {
        match self {
            Self::Map(keys) => keys.clone(),
            Self::Scalar(name) => Macro {
                name: name.clone(),
                nozzle: None,
                bed: None,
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

impl MachineChecks {
    /// Each check's name, and whether the case asks for it.
    pub fn asked(&self) -> [(&'static str, bool); 10] {
        [
            ("envelope", self.envelope.is_some()),
            ("feed", self.feed.is_some()),
            ("flow", self.flow.is_some()),
            ("retraction", self.retraction.is_some()),
            ("temperature", self.temperature.is_some()),
            ("bed", self.bed.is_some()),
            ("clear_travel", self.clear_travel),
            ("spindle", self.spindle),
            ("rapids_above", self.rapids_above.is_some()),
            ("arcs", self.arcs.is_some()),
        ]
    }

    pub fn validate(&self) -> Result<()> {
        if let Some(envelope) = &self.envelope {
            corners(envelope, &envelope.min, &envelope.max)?;
        }
        if let Some(feed) = &self.feed {
            if feed.beads.or(feed.travel).is_none() {
                return Err(feed.problem("`feed` needs `beads` or `travel`"));
            }
            range(feed, "beads", feed.beads)?;
            range(feed, "travel", feed.travel)?;
        }
        if let Some(flow) = self.flow.as_ref().filter(|it| it.0 <= 0.0) {
            return Err(flow.problem("`flow` must be above zero"));
        }
        if let Some(keys) = &self.temperature {
            range(keys, "nozzle", keys.nozzle)?;
            range(keys, "bed", keys.bed)?;
        }
        match self.bed.as_ref().map(|it| (it, &it.value)) {
            Some((bed, Bed::Map(it))) => corners(bed, &it.min, &it.max),
            Some((bed, Bed::Outline(it))) if it.outline.len() < 3 => {
                Err(bed.problem("an `outline` needs at least three corners"))
            }
            _ => Ok(()),
        }
    }
}

fn corners<T>(keys: &At<T>, min: &[Length], max: &[Length]) -> Result<()> {
    let mut axes = min.iter().zip(max).zip(["X", "Y", "Z"]);
    match axes.find(|((min, max), _)| min > max) {
        Some((_, name)) => Err(keys.problem(format!("`min` is above `max` in {name}"))),
        None => Ok(()),
    }
}

fn range<K, T: PartialOrd>(keys: &At<K>, name: &str, range: Option<[T; 2]>) -> Result<()> {
    match range {
        Some([least, most]) if least > most => {
            let problem = Problem::new(format!("`{name}` starts above its end"));
            Err(problem
                .help("write the least first")
                .at_key(&keys.key.key(name)))
        }
        _ => Ok(()),
    }
}
