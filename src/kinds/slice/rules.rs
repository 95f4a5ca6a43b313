//! The keys that say which toolpaths count as the same: a case's, and those of its `reference`.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::problem::Result;
use crate::base::yaml::{Angle, At, Length, NonNegative, OneOrMore, Ratio};
use crate::toolpath::compare::rules::{Ignore, Mode, Rules, Tolerance};

/// `Rest` are the keys beside them.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[schemars(rename = "RulesAnd{Rest}")]
pub struct RuleKeys<Rest> {
    /// What counts as the same toolpath; `path` by default.
    compare: Option<Mode>,
    /// A length, or a tolerance for each quantity.
    tolerance: Option<SliceTolerance>,
    /// What comparisons leave out: `feed`, `extrusion`, `rotary`, `commands`, `orientation`,
    /// `external`, `frames`, `zones`, `configuration`, or commands such as `M106` and `EXCLUDE_OBJECT_*`.
    ignore: Option<OneOrMore<At<String>>>,
    #[serde(rename = "$rest")]
    #[schemars(flatten)]
    pub rest: Rest,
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
    /// Of the A, B and C axes, and of a robot's joints and external axes; 0.01 deg by default.
    rotary: Option<NonNegative<Angle>>,
    /// Of a robot's tool, as one angle; 0.01 deg by default.
    orientation: Option<NonNegative<Angle>>,
}

impl<Rest> RuleKeys<Rest> {
    /// Each key, and each quantity of `tolerance`, that is not given is as in `outer`.
    pub fn within(&self, outer: &Rules) -> Result<Rules> {
        let mut ignore = Ignore::default();
        for word in self.ignore.iter().flat_map(|words| words.iter()) {
            ignore
                .add(word)
                .map_err(|problem| problem.at_key(&word.key))?;
        }
        Ok(Rules {
            mode: self.compare.unwrap_or(outer.mode),
            tolerance: self.tolerance(outer.tolerance),
            ignore: if self.ignore.is_some() {
                ignore
            } else {
                outer.ignore.clone()
            },
            ..Rules::default()
        })
    }

    fn tolerance(&self, outer: Tolerance) -> Tolerance {
        let given = match self.tolerance {
            None => Tolerances::default(),
            Some(SliceTolerance::Map(given)) => given,
            Some(SliceTolerance::Scalar(position)) => Tolerances {
                position: Some(position),
                ..Tolerances::default()
            },
        };

        Tolerance {
            position_mm: given.position.map_or(outer.position_mm, NonNegative::get),
            feed: given.feed.map_or(outer.feed, NonNegative::get),
            extrusion: given.extrusion.map_or(outer.extrusion, NonNegative::get),
            rotary_deg: given
                .rotary
                .map_or(outer.rotary_deg, |angle| angle.get().to_degrees()),
            orientation_deg: (given.orientation)
                .map_or(outer.orientation_deg, |angle| angle.get().to_degrees()),
        }
    }
}
