//! The keys of a `slice` case that are about the part: its file, its place and `follows_mesh`.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::problem::{Problem, Result};
use crate::base::units::{Dimension, Unit};
use crate::base::yaml::{At, Length, NonNegative};
use crate::case::pose::Pose;
use crate::case::source::Source;
use crate::mesh::{self, LARGEST_COORDINATE_MM};

const DEFAULT_WITHIN_MM: f64 = 0.1;
const NARROWEST_BEAD_MM: f64 = 0.001;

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

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct FollowsMesh {
    /// Of the outer wall.
    pub bead_width: Length,
    /// 0.1 mm by default.
    within: Option<NonNegative<Length>>,
    /// How far short of its start a loop may end; half a bead by default.
    seam_gap: Option<NonNegative<Length>>,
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
}

pub fn validate(
    stl: Option<&Stl>,
    placement: Option<&At<Placement>>,
    check: Option<&At<FollowsMesh>>,
) -> Result<()> {
    let users = [
        ("follows_mesh", check.map(|it| &it.key)),
        ("placement", placement.map(|it| &it.key)),
    ];
    if let (None, Some((name, Some(key)))) = (stl, users.iter().find(|user| user.1.is_some())) {
        let problem = Problem::new(format!("`{name}` needs the part's mesh"));
        return Err(problem.help("add `stl: PATH` beside `gcode`").at_key(key));
    }
    if let Some(At {
        value: Placement::Map(Pose(pose)),
        key,
        ..
    }) = placement
        && pose.translation.vector.amax() > LARGEST_COORDINATE_MM
    {
        return Err(Problem::new("`placement` is beyond 10 km, the limit for a mesh").at_key(key));
    }
    let Some(check) = check else {
        return Ok(());
    };
    for (name, length) in [
        ("bead_width", Some(check.bead_width)),
        ("first_layer_bead_width", check.first_layer_bead_width),
        ("first_layer_height", check.first_layer_height),
        ("max_layer_height", check.max_layer_height),
    ] {
        if length
            .is_some_and(|length| !(NARROWEST_BEAD_MM..=LARGEST_COORDINATE_MM).contains(&length.0))
        {
            let message =
                format!("`{name}` must be at least {NARROWEST_BEAD_MM} mm, and at most 10 km");
            return Err(Problem::new(message).at_key(&check.key.key(name)));
        }
    }
    Ok(())
}
